"""A tree's tests: all of them as arrays, one of them on its own, and one of its outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45._core import Stop, TestKind
from c45.schema import Attribute
from c45.tree.shape import Floats, Indices, Mask, ReadOnly


class Condition(NamedTuple):
    """One outcome of a test, such as `outlook = sunny`.

    Attributes
    ----------
    column : Attribute
        The column that is tested.
    op : {"==", "in", "<=", ">", "is"}
        The comparison.
    value : object
        A category, a tuple of them for "in", a threshold, or "known" or "unknown" for "is".
    or_unknown : bool
        Whether an unknown value meets it.
    """

    column: Attribute
    op: Literal["==", "in", "<=", ">", "is"]
    value: Any
    or_unknown: bool = False

    @classmethod
    def on_gaps(cls, column: Attribute, unknown: bool) -> "Condition":
        return cls(column, "is", "unknown" if unknown else "known", unknown)

    @property
    def attribute(self) -> str:
        """The column's name."""
        return self.column.name

    @property
    def outcome(self) -> str:
        """The condition without its column."""
        column, op, value, or_unknown = self
        if op == "is":
            return f"is {value}"
        if op in ("<=", ">"):
            text = f"{op} {column.format_threshold(column.encode_threshold(value))}"
        elif op == "in" and len(value) != 1:
            text = f"in {{{', '.join(map(str, value))}}}"
        else:
            text = f"= {value[0] if op == 'in' else value}"
        return f"{text} or unknown" if or_unknown else text

    def __str__(self) -> str:
        return f"{self.attribute} {self.outcome}"

    def __repr__(self) -> str:
        return f"<Condition {self}>"


class Test(NamedTuple):
    """The test at one node. Exports and drawings learn from this where a row goes."""

    kind: TestKind
    column: Attribute
    threshold: float  # NaN unless the kind is THRESHOLD.
    soft: tuple[float, float]  # Values between these take both branches. A hard test has no width.
    groups: Indices | None  # In a SUBSET test, the branch of each category, or -1 for none.
    unknown_branch: int  # For a value that is unknown or in no branch. With -1 it takes them all.
    had_unknowns: bool  # Whether that branch was learned. If not, it is just the largest.

    @property
    def branch_of_category(self) -> Indices:
        """For any column with categories, ordered or not. With -1, a category counts as unknown."""
        if self.groups is not None:
            return self.groups
        codes = np.arange(len(self.column.values))
        return codes if self.kind == TestKind.MULTIWAY else (codes > self.threshold).astype(int)

    @property
    def aliases(self) -> tuple[float, float]:
        return self.column.aliases(self.threshold)

    @property
    def is_soft(self) -> bool:
        return self.soft[0] < self.soft[1]

    @property
    def is_on_gaps(self) -> bool:
        """Whether its only question is if the value is known."""
        if not self.had_unknowns or self.kind == TestKind.MULTIWAY:
            return False
        if self.groups is None:
            return self.threshold == np.inf
        return set(self.groups.tolist()) - {-1} == {1 - self.unknown_branch}

    def condition(self, branch: int, *, in_full: bool = False) -> Condition:
        """What a case must meet to take a branch.

        Unless it is given `in_full`, it speaks of unknown values only if training met some here.
        """
        column = self.column
        or_unknown = branch == self.unknown_branch and (self.had_unknowns or in_full)
        if self.is_on_gaps:
            return Condition.on_gaps(column, or_unknown)
        if self.kind == TestKind.THRESHOLD:
            value = column.decode_threshold(self.threshold)
            return Condition(column, ">" if branch else "<=", value, or_unknown)
        if self.kind == TestKind.MULTIWAY and branch < len(column.values):
            return Condition(column, "==", column.values[branch], or_unknown)
        value = members(column, self.branch_of_category, branch)
        if or_unknown and not value:
            return Condition.on_gaps(column, unknown=True)
        return Condition(column, "in", value, or_unknown)


def members(attribute: Attribute, branch_of_value: Indices, branch: int) -> tuple[Any, ...]:
    """The categories that a test sends down one branch."""
    return tuple(attribute.values[i] for i in (branch_of_value == branch).nonzero()[0])


_KINDS = tuple(TestKind)
NODE_TYPES = {
    "stop": np.uint8,
    "attribute": np.int32,
    "threshold": np.float64,
    "subset_start": np.int64,
    "gain": np.float64,
    "split_info": np.float64,
    "n_cuts": np.int32,
    "unknown_branch": np.int32,
    "had_unknowns": np.bool_,
}
_IN_A_PRUNED_LEAF = {
    "stop": Stop.PRUNED,
    "attribute": -1,
    "threshold": np.nan,
    "soft": np.nan,
    "subset_start": -1,
    "gain": 0,
    "split_info": 0,
    "n_cuts": 0,
    "unknown_branch": -1,
    "had_unknowns": False,
}


@dataclass(frozen=True, eq=False, repr=False)
class Tests(ReadOnly):
    """Arrays with an item for each node: its test, or why it has none."""

    stop: NDArray[np.uint8]  # Why it is a leaf, as a `Stop`.
    attribute: NDArray[np.int32]  # A position in the schema; -1 in a leaf.
    threshold: Floats
    subset_start: NDArray[np.int64]  # Where a SUBSET test's part of the next array starts, or -1.
    subset_branches: NDArray[np.int32]  # Not by node: the `groups` of all such tests, end to end.
    gain: Floats  # As the test scored during growth.
    split_info: Floats
    n_cuts: NDArray[np.int32]  # The candidates that its threshold was chosen from.
    unknown_branch: NDArray[np.int32]  # These two are as in `Test`.
    had_unknowns: Mask
    soft: Floats | None = None  # The two ends of each soft threshold, if the tree has any.

    @cached_property
    def kind(self) -> NDArray[np.uint8]:
        """Each node's `TestKind`."""
        kind = np.full(len(self.stop), int(TestKind.MULTIWAY), np.uint8)
        kind[self.attribute < 0] = int(TestKind.LEAF)
        kind[self.subset_start >= 0] = int(TestKind.SUBSET)
        kind[~np.isnan(self.threshold)] = int(TestKind.THRESHOLD)
        return kind

    def at(self, node: int, attributes: tuple[Attribute, ...]) -> Test:
        kind, threshold = _KINDS[self.kind.item(node)], self.threshold.item(node)
        column, start = attributes[self.attribute.item(node)], self.subset_start.item(node)
        low, high = (threshold, threshold) if self.soft is None else self.soft[node].tolist()
        is_subset = kind == TestKind.SUBSET
        groups = self.subset_branches[start : start + len(column.values)] if is_subset else None
        unknowns = self.unknown_branch.item(node), self.had_unknowns.item(node)
        return Test(kind, column, threshold, (low, high), groups, *unknowns)

    def take(self, nodes: Indices, pruned: Mask) -> "Tests":
        """The tests of some nodes. Those that are marked as `pruned` become leaves."""
        cut, taken = np.flatnonzero(pruned & (self.attribute[nodes] >= 0)), {}
        for name, blank in _IN_A_PRUNED_LEAF.items():
            if (values := getattr(self, name)) is not None:
                taken[name] = values[nodes]
                taken[name][cut] = blank
        return replace(self, **taken)

    @classmethod
    def of_one(cls, n_branches: int, groups: Indices | None, **root: Any) -> "Tests":
        """For a root with the given fields, and the leaves below it."""
        blanks = _IN_A_PRUNED_LEAF | {"stop": Stop.GIVEN}
        arrays: dict[str, Any] = {
            name: np.array([root.get(name, blanks[name]), *[blanks[name]] * n_branches], kind)
            for name, kind in NODE_TYPES.items()
        }
        tests = cls(**arrays, subset_branches=np.empty(0, np.int32))
        return tests if groups is None else tests.with_groups({0: groups.astype(np.int32)})

    @classmethod
    def end_to_end(cls, parts: Sequence["Tests"]) -> "Tests":
        """The tests of several trees, as if they were one tree's."""
        arrays = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in (*NODE_TYPES, "subset_branches")
        }
        offsets = np.cumsum([0, *(len(part.subset_branches) for part in parts[:-1])])
        starts = arrays["subset_start"]
        starts += offsets.repeat([len(part.stop) for part in parts]) * (starts >= 0)
        if any(part.soft is not None for part in parts):
            ranges = [np.c_[p.threshold, p.threshold] if p.soft is None else p.soft for p in parts]
            arrays["soft"] = np.concatenate(ranges)
        return cls(**arrays)

    def with_groups(self, groups: dict[int, Indices]) -> "Tests":
        """The tests with new `groups` at each SUBSET test, by node."""
        tables = [np.empty(0, np.int32), *groups.values()]
        starts = np.full(len(self.stop), -1)
        starts[list(groups)] = np.cumsum(list(map(len, tables)))[:-1]
        return replace(self, subset_start=starts, subset_branches=np.concatenate(tables))
