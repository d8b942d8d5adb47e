"""Predictions as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from c45._util.text import inert
from c45.tree import Floats, Predictor

_CELLS_AT_ONCE = 1 << 18
_NEEDS_QUOTES = re.compile(r'[",;]|^\s*$')


def as_csv(model: Predictor, chunks: Iterable[pd.DataFrame], *, proba: bool) -> Iterator[str]:
    """Pieces of text, with a line for each row. There is none until some rows have been read."""
    classes = list(map(str, model.schema.classes))
    names = [model.schema.target or "class", *(f"P({name})" for name in classes if proba)]
    header = ",".join(map(as_cell, names)) + "\n"
    cells = np.array(list(map(as_cell, classes)), object)
    step = _CELLS_AT_ONCE // len(names) + 1
    for chunk in chunks:
        for start in range(0, len(chunk), step):
            columns = model._encode(chunk.iloc[start : start + step])
            lines = cells[model._classify(columns)].tolist()
            if proba:
                lines = list(
                    map(",".join, zip(lines, *_spelled(model._estimate(columns)), strict=True))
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


def _spelled(probabilities: Floats) -> list[list[str]]:
    """By class, in full. Most rows share a leaf, so each value is spelled only once."""
    codes, values = pd.factorize(probabilities.ravel(), use_na_sentinel=False)
    texts = np.array(list(map(repr, values.tolist())), object)
    return list(texts[codes].reshape(probabilities.shape).T.tolist())
