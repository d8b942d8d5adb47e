"""The working at one node: its impurity, each column's test, and the choice among them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from c45 import _core
from c45._util.text import counted
from c45.growth import IndexedCases
from c45.growth.scores import score_table
from c45.options.growth import CRITERIA
from c45.schema import Attribute
from c45.schema.attribute import MOST_PUBLIC_CATEGORIES
from c45.tree import Condition, Floats, Tree
from c45.tree.explanation import leaf_reason
from c45.tree.routing import weights_at
from c45.tree.shape import sum_by
from c45.tree.tests import members
from c45.tree.working import Formula, Step, figure, sum_of

MOST_COLUMNS, _MOST_TO_GROUP_IN_EVERY_WAY = 12, 4
_MANY_VALUES = 0.3  # Categories for each case, as in the kernel's `average_gain`.
_NO_CHOICE_WAS_MADE = {"ONE_CLASS", "TOO_FEW_CASES", "EMPTY", "MAX_DEPTH", "FRAGMENTS"}


class NodeWorking:
    """The figures at one node of a tree that was grown on these cases."""

    def __init__(self, tree: Tree, indexed: IndexedCases, node: int = 0) -> None:
        self.tree, self.indexed, self.node = tree, indexed, node
        self.cases, self.growth = indexed.cases, indexed.options
        self.weights, self.total = weights_at(tree, node, self.cases), float(tree.weight[node])
        self.classes = [str(tree.schema.classes[k]) for k in tree.schema.class_order]
        impurity, self.is_ratio = CRITERIA[self.growth.criterion]
        self.measure = "entropy" if callable(self.growth.criterion) else impurity.lower()

    @cached_property
    def scored(self) -> list[dict[str, Any]]:
        """For each column, the kernel's score and the table of its best test."""
        return self.indexed.score(self.weights)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """As `split_scores` gives them."""
        return score_table(self.indexed, self.weights, self.scored)

    @property
    def impurity(self) -> Formula:
        return self._impurity(self.measure, self._in_order(self.tree.distribution[self.node]))

    def impurities(self, table: Floats) -> Floats:
        """For each row of class weights, its impurity times its weight."""
        measure = _core.Impurity[self.measure.upper()]
        return _core.impurities(np.ascontiguousarray(table, float), measure)

    def cuts(self, name: str) -> pd.DataFrame:
        """Every cut between two values of a number, with the impurity that it leaves."""
        attribute, values, by_value = self._by_value(name)
        sides = np.cumsum(by_value, axis=0)[:-1]
        if attribute.kind == "ordered":
            places = values[:-1]
        else:
            places = [float(f"{cut:.15g}") for cut in (values[:-1] + values[1:]) / 2]
        tests = [f"{name} <= {attribute.format_threshold(place)}" for place in places]
        return self._two_way(tests, sides, by_value.sum(axis=0))

    def groupings(self, name: str) -> pd.DataFrame:
        """Ways to part categories in two: all of them for a few, else each against the rest."""
        attribute, codes, by_value = self._by_value(name)
        n = len(codes)
        sizes = range(1, n // 2 + 1) if n <= _MOST_TO_GROUP_IN_EVERY_WAY else [1]
        groups = [g for k in sizes for g in combinations(range(n), k) if 2 * k < n or g[0] == 0]
        listed = (tuple(attribute.values[codes[i]] for i in group) for group in groups)
        tests = [str(Condition(attribute, "in", values)) for values in listed]
        sides = np.array([by_value[list(group)].sum(axis=0) for group in groups])
        return self._two_way(tests, sides.reshape(-1, len(self.classes)), by_value.sum(axis=0))

    def _by_value(self, name: str) -> tuple[Attribute, Any, Floats]:
        """A column, its known values at this node in order, and the class weights of each."""
        j, n = self.cases.schema.names.index(name), len(self.classes)
        attribute, column = self.cases.schema.attributes[j], self.cases.columns[j]
        rows = (self.weights > 0) & (column >= 0 if attribute.is_categorical else ~np.isnan(column))
        values, positions = np.unique(column[rows], return_inverse=True)
        cells = sum_by(positions * n + self.cases.labels[rows], self.weights[rows], len(values) * n)
        return attribute, values, cells.reshape(-1, n)

    def _two_way(self, tests: list[str], sides: Floats, known: Floats) -> pd.DataFrame:
        others = (known - sides).clip(0)
        after = self.impurities(sides) + self.impurities(others)
        figures = {
            "met": sides.sum(axis=1),
            "not met": others.sum(axis=1),
            self.measure: after / known.sum(),
            "gain": (self.impurities(known[None]) - after).clip(0) / self.total,
        }
        return pd.DataFrame(figures, pd.Index(tests, name="test"))

    def steps(self, most_cuts: int) -> Iterator[Step]:
        tree, node = self.tree, self.node
        path = " and ".join(map(str, tree.conditions(node))) or "the root"
        counts = self._in_order(tree.distribution[node])
        classes = (f"{figure(n)} {name}" for name, n in zip(self.classes, counts, strict=True) if n)
        text = f"It has {_cases(self.total)}: {', '.join(classes)}." if self.total else ""
        has_choice = _core.Stop(tree.tests.stop[node]).name not in _NO_CHOICE_WAS_MADE
        own = [self.impurity] if has_choice else []
        yield Step(text, *own, title=f"Node {node}: {path}")
        if has_choice:
            yield from self._columns(most_cuts)
        if tree.is_leaf[node]:
            label = tree.schema.classes[tree.prediction[node]]
            is_tie = self.total and np.isclose(counts, counts.max()).sum() > 1
            tie = " The classes tie, and it comes first." if is_tie else ""
            reason = leaf_reason(tree, node)
            if tree.tests.stop[node] == _core.Stop.NO_TEST:
                reason = "Growth stopped because no column gives a test, as the verdicts say."
            yield Step(f"It is a leaf of the class {label}.{tie} {reason}")
        else:
            yield self._sharing()

    def _in_order(self, table: Floats) -> Floats:
        """With the classes in their declared order, as books list them."""
        return table[..., self.tree.schema.class_order]

    def _impurity(self, name: str, counts: Floats) -> Formula:
        n = counts.sum()
        shares = [f"{figure(count)}/{figure(n)}" for count in counts if count > 0]
        terms = {
            "entropy": "-" + sum_of((f"{share} * log2({share})" for share in shares), "-"),
            "gini": "1 - " + sum_of((f"({share})^2" for share in shares), "-"),
        }.get(self.measure, f"1 - {figure(counts.max())}/{figure(n)}")
        return Formula(name, terms, self.impurities(counts[None])[0] / n)

    def _columns(self, most_cuts: int) -> Iterator[Step]:
        attributes = self.cases.schema.attributes
        with_test = [j for j, score in enumerate(self.scored) if "table" in score]
        best_first = sorted(
            with_test, key=lambda j: (self.scored[j]["verdict"], -self.scored[j]["gain"])
        )
        shown = sorted(best_first[:MOST_COLUMNS])
        for j in shown:
            yield from self._column(attributes[j], self.scored[j], most_cuts)
        names = [a.name for j, a in enumerate(attributes) if j in shown or a.kind != "ignored"]
        table = self.scores.loc[names if len(names) <= MOST_COLUMNS else self.scores.index[shown]]
        gains = dict(zip(self.cases.schema.names, (s["gain"] for s in self.scored), strict=True))
        wanted = [self.measure] * (self.measure != "entropy") + ["gain"]
        wanted = ["score"] if callable(self.growth.criterion) else wanted
        wanted += ["split_info", "gain_ratio"] * self.is_ratio
        wanted += ["chi_square", "p_value"] * (self.growth.chi_square is not None)
        summary = table.assign(gain=pd.Series(gains)).reindex(columns=[*wanted, "verdict"])
        summary["verdict"] = summary["verdict"].replace("a worse gini", "a worse gain")
        text = "The columns compare as follows."
        if len(table) < len(names):
            text = f"These are the best {len(table)} of the {len(names):,} columns."
        yield Step(
            text, summary.dropna(axis=1, how="all").rename_axis("column"), *self._average_gain()
        )

    def _average_gain(self) -> Iterator[Formula]:
        """As in Release 8, columns with very many categories count only if no others do."""
        pairs = zip(self.cases.schema.attributes, self.scored, strict=True)
        usable = {a: s["gain"] for a, s in pairs if s["verdict"] <= _core.Verdict.NO_SPLIT_INFO}
        if not (self.is_ratio and self.growth.average_gain_filter and len(usable) > 1):
            return
        many = _MANY_VALUES * self.cases.total_weight - _core.TIE_TOLERANCE
        many = many if self.growth.categorical_splits == "multiway" else np.inf
        in_mean = [a for a in usable if not a.is_categorical or len(a.values) < many] or [*usable]
        gains, name = [usable[a] for a in in_mean], "average gain"
        if left_out := ", ".join(a.name for a in usable if a not in in_mean):
            name += f", without the columns of many values for so few rows ({left_out})"
        yield Formula(name, f"({sum_of(map(figure, gains))}) / {len(gains)}", float(np.mean(gains)))

    def _column(
        self, attribute: Attribute, score: dict[str, Any], most_cuts: int
    ) -> Iterator[Step]:
        name, table = attribute.name, self._in_order(score["table"])
        if attribute.is_categorical and len(attribute.values) > MOST_PUBLIC_CATEGORIES:
            text = f"{name} has {len(attribute.values):,} categories, which are too many to list."
            yield Step(text, *self.formulas(name))
            return
        is_cut = "threshold" in score
        is_two_way = is_cut or self.growth.categorical_splits == "binary"
        if is_two_way and not callable(self.growth.criterion):
            tests = self.cuts(name) if is_cut else self.groupings(name)
            text = f"{name} can be {'cut' if is_cut else 'parted'} in {counted(len(tests), 'way')}."
            if not is_cut and len(self._by_value(name)[1]) > _MOST_TO_GROUP_IN_EVERY_WAY:
                text = (
                    f"Each category of {name} can be set against the rest, or grouped with others."
                )
            if is_cut and score["n_cuts"] < len(tests) and self.growth.unknowns != "branch":
                text += f" Only {score['n_cuts']:,} of them leave enough cases on each side."
            if len(tests) > most_cuts:
                tests = tests.iloc[np.sort(np.argsort(-tests["gain"], kind="stable")[:most_cuts])]
                text += f" These are the {most_cuts:,} best."
            if len(tests) > 1:
                yield Step(text, tests)
        sizes = table.sum(axis=1)
        each = np.divide(self.impurities(table), sizes, out=np.zeros(len(sizes)), where=sizes > 0)
        branches = pd.DataFrame(
            np.column_stack([table, sizes, each]),
            pd.Index(self._branches(attribute, score), name="branch"),
            [*self.classes, "cases", self.measure],
        )
        has_cases = np.asarray(table.any(axis=0))
        if len(has_cases) > MOST_COLUMNS:
            branches = branches.iloc[:, [*np.flatnonzero(has_cases)[:MOST_COLUMNS], -2, -1]]
        text = f"The test on {name}:"
        if (unknown := self.total - sizes.sum()) > _core.TIE_TOLERANCE * self.total:
            text = f"The test on {name}, which is unknown in {_cases(unknown)}:"
        yield Step(text, branches, *self.formulas(name))

    def _branches(self, attribute: Attribute, score: dict[str, Any]) -> list[str]:
        _, values, by_value = self._by_value(attribute.name)
        n_branches = len(score["table"])
        if "threshold" in score:
            branch_of_value = (values > score["threshold"]).astype(int)
            cut = attribute.decode_threshold(min(score["threshold"], values[-1]))
            conditions = [Condition(attribute, op, cut) for op in ("<=", ">")]
        else:
            groups = score.get("branch_of_value", np.arange(n_branches))[: len(attribute.values)]
            branch_of_value = groups[values]
            listed = (members(attribute, groups, branch) for branch in range(n_branches))
            conditions = [Condition(attribute, "in", categories) for categories in listed]
        # With unknowns="branch", the branch that takes them holds more than its known cases.
        known = sum_by(branch_of_value, by_value.sum(axis=1), n_branches)
        extra = ~np.isclose(score["table"].sum(axis=1), known)
        return [
            str(
                Condition.on_gaps(attribute, True)
                if more and not n
                else c._replace(or_unknown=more)
            )
            for c, n, more in zip(conditions, known, extra, strict=True)
        ]

    def formulas(self, name: str) -> Iterator[Formula]:
        """The score of a column's best test, with the numbers put in."""
        score = self.scored[self.cases.schema.names.index(name)]
        table = self._in_order(score["table"])
        sizes, total = table.sum(axis=1), self.total
        known, used = sizes.sum(), sizes > 0
        is_complete = np.isclose(known, total)
        before = self._impurity(f"{self.measure} of the known cases", table.sum(axis=0))
        if not is_complete:
            yield before
        pairs = zip(sizes[used], self.impurities(table[used]) / sizes[used], strict=True)
        terms = sum_of(f"{figure(n)}/{figure(known)} * {figure(each)}" for n, each in pairs)
        after = self.impurities(table).sum() / known
        yield Formula(f"{self.measure} after {name}", terms, after)
        if callable(self.growth.criterion):
            yield Formula("score", "", score["score"])
            return
        fall = f"{figure(before.value)} - {figure(after)}"
        fall = fall if is_complete else f"{figure(known)}/{figure(total)} * ({fall})"
        if cost := score["threshold_cost"]:
            yield Formula("gain before the charge", fall, score["gain"] + cost)
            terms = f"log2({score['n_cuts']}) / {figure(total)}" if "threshold" in score else ""
            yield Formula("charge", terms, cost)
            fall = f"{figure(score['gain'] + cost)} - {figure(cost)}"
        yield Formula("gain", fall, score["gain"])
        if self.is_ratio and score["split_info"] > 0:
            parts = sizes[used] if is_complete else np.append(sizes[used], total - known)
            yield self._impurity("split info", parts)._replace(value=score["split_info"])
            terms = f"{figure(score['gain'])} / {figure(score['split_info'])}"
            yield Formula("gain ratio", terms, score["gain"] / score["split_info"])

    def _sharing(self) -> Step:
        """The winner, and how the cases whose value it does not know are divided."""
        tree, test = self.tree, self.tree.test(self.node)
        name, verdicts = test.column.name, self.scores["verdict"]
        merit = "score" if callable(self.growth.criterion) else "gain" + " ratio" * self.is_ratio
        text = f"{name} has the highest {merit}"
        knowns = [score["table"].sum() for score in self.scored if "table" in score]
        if self.measure != "entropy" and np.allclose(knowns, self.total):
            least = "lowest Gini index" if self.measure == "gini" else "fewest errors"
            text = f"{name} leaves the {least}"
        if (verdicts == "gain below the average").any():
            text += " among the tests with at least the average gain"
        if tied := verdicts.index[verdicts == "ties with an earlier column"].tolist():
            text += f". It ties with {', '.join(tied)}, and comes first"
        text += ", so it is tested."
        sizes = self.scored[tree.tests.attribute[self.node]]["table"].sum(axis=1)
        if np.isclose(sizes.sum(), self.total) or len(sizes) > MOST_PUBLIC_CATEGORIES:
            return Step(text)
        shares = (
            Formula(
                f"share ({tree.condition(child)})",
                f"{figure(n)}/{figure(sizes.sum())}",
                tree.share[child],
            )
            for child, n in zip(tree.shape.children(self.node), sizes, strict=False)
        )
        return Step(
            f"{text} A case that lacks it goes down every branch, in these shares.", *shares
        )


def _cases(weight: float) -> str:
    return f"{figure(weight)} case{'s' * (figure(weight) != '1')}"
