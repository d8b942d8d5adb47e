"""Predictions as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pandas as pd

from c45._util.text import inert
from c45.errors import InputError, Option, shown
from c45.formats import Table
from c45.rules import RuleSet
from c45.schema import Columns
from c45.tree import Floats, Predictor, Tree
from c45.tree.premises import premise_text, rule_texts

_CELLS_AT_ONCE = 1 << 18
_NEEDS_QUOTES = re.compile(r'[",;]|^\s*$')


def as_csv(
    model: Predictor,
    chunks: Iterable[Table],
    *,
    name: str | None = None,
    proba: bool = False,
    leaf: bool = False,
    rule: bool = False,
) -> Iterator[str]:
    """Pieces of text, with a line for each row. There is none until some rows have been read."""
    classes = list(map(str, model.schema.classes))
    names = [name or model.schema.target or "class", *(f"P({c})" for c in classes if proba)]
    names += ["leaf"] * leaf + ["rule"] * rule
    reasons = _reasons(model, leaf, rule) if leaf or rule else None
    cells = np.array(list(map(as_cell, classes)), object)
    step, header = _CELLS_AT_ONCE // len(names) + 1, None
    for chunk in chunks:
        header = _header([*chunk.copied], names) if header is None else header
        for start in range(0, len(chunk.X), step):
            rows = slice(start, start + step)
            columns = model._encode(chunk.X.iloc[rows])
            parts = [[t and as_cell(t) for t in texts[rows]] for texts in chunk.copied.values()]
            parts.append(cells[model._classify(columns)].tolist())
            parts += _spelled(model._estimate(columns)) if proba else []
            parts += [reasons(columns)] if reasons else []
            lines = map(",".join, zip(*parts, strict=True)) if len(parts) > 1 else parts[0]
            yield header + "\n".join(lines) + "\n"
            header = ""


def _header(copied: list[str], added: list[str]) -> str:
    label, *others = added
    if label in copied or label in others:
        raise InputError(
            f"Two columns would be called {shown(label)}. Give the predicted class another name, "
            "as in ",
            Option("name", f"predicted_{label}"),
            ".",
        )
    if clash := next((name for name in copied if name in others), None):
        fault = " has the name of a column that is being added. Drop it, or rename it in the file."
        raise InputError(Option("copy", [clash]), fault)
    return ",".join(map(as_cell, [*copied, *added])) + "\n"


def _reasons(model: Predictor, leaf: bool, rule: bool) -> Callable[[Columns], list[str]]:
    """A function from rows to the cells for their leaves, their rules or both."""
    if isinstance(model, RuleSet) and not leaf:
        premises = [*(premise_text(each.conditions) for each in model), "otherwise"]
        cells = np.array(list(map(as_cell, premises)), object)
        return lambda columns: cells[model._fire(columns, None)].tolist()
    if isinstance(model, RuleSet):
        raise InputError("A rule set has no leaves. Pass only ", Option("rule", True), ".")
    if not isinstance(model, Tree):
        raise InputError(
            "This model is a vote of boosted trees, so a row has no single leaf or rule. Drop ",
            Option("leaf" if leaf else "rule", True),
            ", or fit one tree.",
        )
    leaves, cells = np.flatnonzero(model.is_leaf), np.empty(model.n_nodes, object)
    parts = [map(str, leaves)] if leaf else []
    parts += [map(as_cell, rule_texts(model, leaves))] if rule else []
    cells[leaves] = list(map(",".join, zip(*parts, strict=True)))
    return lambda columns: cells[model._leaves(columns)].tolist()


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
