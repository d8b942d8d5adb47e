"""Class histograms from typed-in tallies, each a node's cases and errors, and hold-out counts."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError, listing
from c45.tree.shape import Floats, Mask, Shape
from c45.tree.typed import CASES, CLASS_COUNTS, ERRORS

Node = Mapping[str, Any]
Place = Callable[[int], str]  # Where a node was typed, to start an error with.

UNNAMED, OTHER = "?", "(other)"
INFERRED = "_inferred"  # A key of the root, if its classes were not the caller's own words.
_MOST_CLASSES = 1000


class Histograms(NamedTuple):
    counts: Floats
    classes: list[Any]
    known: NDArray[np.int8] | None  # As in `Typed`.


def is_tally(node: Node) -> bool:
    return "cases" in node and "distribution" not in node


def from_tallies(
    nodes: list[Node], shape: Shape, classes: Sequence[Any] | None, place: Place
) -> Histograms:
    """For a tree in which some leaf is a tally.

    Errors belong to the other class if there are just two. Otherwise they are spread evenly, which
    keeps each node's class, cases and errors, and the histogram is marked as a stand-in.
    """
    tallies = {i: _tally(node, place, i) for i, node in enumerate(nodes) if is_tally(node)}
    slack = _rounding(list(tallies.values()))
    names = _named_classes(nodes, classes, place)
    leaves = {i: tally for i, tally in tallies.items() if shape.is_leaf[i]}
    if any(nodes[i].get("label") is None for i in leaves) and UNNAMED not in names:
        names.append(UNNAMED)
    if classes is None or UNNAMED in names or nodes[0].get(INFERRED):
        _add_other_classes(names, tallies, slack)

    two = len(names) == 2 and not any(map(_is_made_up, names))
    vague = np.zeros(shape.n_nodes, int)
    for i, (_, errors) in leaves.items():
        vague[i] = nodes[i].get("label") in (None, UNNAMED) or (errors > 0 and not two)
    known = np.where(shape.sum_over_leaves(vague), CASES, CLASS_COUNTS).astype(np.int8)
    stated = [i for i in tallies if shape.is_leaf[i] or known[i] == CASES]
    if any(nodes[i].get("label") is None for i in stated) and UNNAMED not in names:
        names.append(UNNAMED)

    def row(i: int) -> Floats:
        if i not in tallies:
            return by_class(nodes[i].get("distribution"), len(names), place, i, "the distribution")
        label = nodes[i].get("label")
        position = names.index(UNNAMED if label is None else label)
        return _spread(*tallies[i], position, len(names), slack, lambda: place(i))

    counts = np.zeros((shape.n_nodes, len(names)))
    for i in np.flatnonzero(shape.is_leaf).tolist():
        counts[i] = row(i)
    least_errors = shape.sum_over_leaves(counts.sum(axis=1) - counts.max(axis=1))
    counts = shape.sum_over_leaves(counts)
    room = slack * (1 + shape.sum_over_leaves(np.ones(shape.n_nodes)))
    for i in shape.inner.tolist():
        if i not in tallies and "distribution" not in nodes[i]:
            continue
        cases, errors = tallies.get(i) or (row(i).sum(), row(i).sum() - row(i).max())
        total, exact = counts[i].sum(), known[i] == CLASS_COUNTS
        expected = total - counts[i].max() if exact else max(errors, least_errors[i])
        if max(abs(cases - total), abs(errors - expected)) > room[i]:
            raise InputError(
                f"{place(i)} has {cases:g} cases and {errors:g} errors, but its leaves give it "
                f"{total:g} and {'' if exact else 'at least '}{expected:g}. Correct the counts or, "
                f"if there are more classes than {listing(names)}, name them all."
            )
        if not exact:
            counts[i], known[i] = row(i), ERRORS
    known[shape.is_leaf & (known == CASES)] = ERRORS
    if not counts[0].any():
        raise InputError(f"{place(0)} has no cases. Give it some.")
    return Histograms(counts, names, known if vague.any() else None)


def holdout_counts(
    nodes: list[Node], shape: Shape, training: Histograms, labels: NDArray[np.int32], place: Place
) -> Floats | None:
    """See `Typed.holdout`. A test with none gets the sum of its children's, if that is known."""
    if not any("holdout" in node for node in nodes):
        return None
    k = len(training.classes)
    rows = np.zeros((shape.n_nodes, k + 1))
    given: Mask = np.array(["holdout" in node for node in nodes])
    for i in np.flatnonzero(given | shape.is_leaf).tolist():
        if isinstance(held := nodes[i].get("holdout"), Mapping):
            cases, errors = _tally(held, place, i)
            other = 1 - labels[i] if k == 2 and training.known is None else k
            rows[i, labels[i]], rows[i, other] = cases - errors, errors
        else:
            rows[i, :k] = by_class(held, k, place, i, "the hold-out counts")
    sums = shape.sum_over_leaves(rows)
    exact = (sums[:, k] == 0) & (UNNAMED not in training.classes)
    rights = (np.arange(shape.n_nodes), labels)
    wrong = ~np.isclose(rows.sum(axis=1), sums.sum(axis=1))
    wrong |= exact & ~np.isclose(rows[rights], sums[rights])
    if len(faults := np.flatnonzero(wrong & given)):
        raise InputError(
            f"{place(int(faults[0]))} has hold-out counts that are not the sum of its leaves'. "
            "Correct them, or leave them out."
        )
    if not sums[0].any():
        raise InputError("The hold-out counts are all 0. Give some rows, or leave them out.")
    rows[~given] = np.nan
    return np.where(exact[:, None], sums, rows)


def by_class(value: Any, n_classes: int, place: Place, node: int, what: str) -> Floats:
    try:
        row = np.array(value, dtype=float)
    except (TypeError, ValueError):
        row = np.array(np.nan)
    if row.shape != (n_classes,) or not ((row >= 0) & (row < np.inf)).all():
        raise InputError(
            f"{place(node)} has {what} {value!r}. Give a list with a count of 0 or more for each "
            f"class: {n_classes} in all."
        )
    return row


def _tally(node: Node, place: Place, i: int) -> tuple[float, float]:
    cases, errors = node.get("cases"), node.get("errors", 0)
    numbers = isinstance(cases, Real) and isinstance(errors, Real)
    if not (numbers and 0 <= float(errors) <= float(cases or 0) < math.inf):
        raise InputError(
            f"{place(i)} has {cases!r} cases and {errors!r} errors. Give two numbers of 0 or more, "
            "with no more errors than cases."
        )
    return float(cases or 0), float(errors)


def _rounding(tallies: list[tuple[float, float]]) -> float:
    """How far a printed count may be off. C4.5 prints one decimal, and c45 and J48 print two."""
    figures = np.array(tallies)
    tenths = (figures == figures.round(1)).all() and (figures % 1).any()
    return 0.0499 if tenths else 0.00499


def _named_classes(nodes: list[Node], classes: Sequence[Any] | None, place: Place) -> list[Any]:
    labels = {node["label"]: i for i, node in enumerate(nodes) if node.get("label") is not None}
    if classes is not None:
        for label in labels.keys() - {*classes, UNNAMED}:
            raise InputError(
                f"{place(labels[label])} has the class {label!r}, but the classes are "
                f"{listing(list(classes))}. Correct one or the other."
            )
        return list(dict.fromkeys([*classes, *labels]))
    for i, node in enumerate(nodes):
        if "distribution" in node or not isinstance(node.get("holdout", {}), Mapping):
            raise InputError(
                f"{place(i)} has counts by class, but nothing says which count is whose. "
                "Name the classes in order."
            )
    return sorted(labels, key=str)


def _is_made_up(name: Any) -> bool:
    return isinstance(name, str) and (name == UNNAMED or name.startswith(OTHER))


def _add_other_classes(
    names: list[Any], tallies: dict[int, tuple[float, float]], slack: float
) -> None:
    """A tree names only the classes that it predicts. Its errors may show that there are more."""
    needed = 1
    for cases, errors in tallies.values():
        if errors > (len(names) - 1) * (cases - errors + 2 * slack) + slack:
            needed = max(needed, 1 + math.ceil(errors / max(cases - errors, slack) - 1e-9))
        needed = max(needed, 1 + (errors > 0))
    if needed <= _MOST_CLASSES:
        names += [f"{OTHER} {n}" if n else OTHER for n in range(needed - len(names))]


def _spread(
    cases: float, errors: float, label: int, k: int, slack: float, place: Callable[[], str]
) -> Floats:
    def outnumbered(n: float, e: float) -> bool:
        return e > (k - 1) * (n - e) + 1e-9

    if outnumbered(cases, errors):
        if outnumbered(cases + slack, errors - slack):
            raise InputError(
                f"{place()} has {errors:g} errors in {cases:g} cases, so its class is not the "
                f"commonest of {k}. Correct the counts, or name all the classes."
            )
        cases, errors = cases + slack, errors - slack  # It was rounding, as in (0.03/0.02).
    row = np.full(k, errors / max(k - 1, 1))
    row[label] = cases - errors
    return row
