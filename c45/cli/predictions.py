"""Predictions as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from c45.errors import listing, warn
from c45.export.spreadsheet import inert
from c45.schema import Schema
from c45.tree import Floats, Predictor

_CELLS_AT_ONCE = 1 << 18
_WITH_CATEGORIES = ("categorical", "ordered")
_NEEDS_QUOTES = re.compile(r'[",;]|^\s*$')


def as_csv(model: Predictor, chunks: Iterable[pd.DataFrame], *, proba: bool) -> Iterator[str]:
    """Pieces of text, with a line for each row. There is none until some rows have been read."""
    classes = list(map(str, model.schema.classes))
    names = [model.schema.target or "class", *(f"P({name})" for name in classes if proba)]
    header = ",".join(map(as_cell, names)) + "\n"
    cells = np.array(list(map(as_cell, classes)), object)
    step = _CELLS_AT_ONCE // len(names) + 1
    for chunk in _warning_of_unseen(model.schema, chunks):
        for start in range(0, len(chunk), step):
            rows = chunk.iloc[start : start + step]
            lines = cells[model.classify(model.encode(rows))].tolist()
            if proba:
                lines = list(
                    map(",".join, zip(lines, *_spelled(model.predict_proba(rows)), strict=True))
                )
            yield header + "\n".join(lines) + "\n"
            header = ""


def as_cell(text: str) -> str:
    """Inert, and quoted if need be.

    >>> [as_cell(label) for label in ("=1+1", "+", "-1", "<=50K", "a,b")]
    ["'=1+1", '+', '-1', '<=50K', '"a,b"']
    """
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _warning_of_unseen(schema: Schema, chunks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The chunks, with one warning for each column that has new categories."""
    known = {a.name: len(a.values) for a in schema.attributes if a.kind in _WITH_CATEGORIES}
    for chunk in chunks:
        for name in list(known):
            if unseen := chunk[name].cat.categories[known[name] :].tolist():  # They come last.
                message = f"Column {name!r} has {listing(unseen)}, which training never saw."
                warn(f"{message} That counts as unknown.")
                del known[name]
        yield chunk


def _spelled(probabilities: Floats) -> list[list[str]]:
    """By class, in full. Most rows share a leaf, so each value is spelled only once."""
    codes, values = pd.factorize(probabilities.ravel(), use_na_sentinel=False)
    texts = np.array(list(map(repr, values.tolist())), object)
    return list(texts[codes].reshape(probabilities.shape).T.tolist())
