"""C4.5's way from an unpruned tree to a rule set: generalise, select, order."""

from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from c45 import _core
from c45.options.rules import RuleOptions
from c45.rules.coverage import Coverage
from c45.rules.dropping import TIE, Candidate, Drops, Generaliser
from c45.rules.leaves import Paths, paths
from c45.rules.ordering import default_class, order_classes, without_harmful
from c45.rules.ruleset import Rule, RuleSet
from c45.rules.selection import condition_bits, rule_bits, select
from c45.rules.spans import spans_of
from c45.schema import Cases
from c45.schema.resampling import generator
from c45.tree import Floats, Indices, Tree
from c45.tree.premises import simplest
from c45.tree.shape import sum_by

_WORST_RATE = 0.7  # A rule that may be wrong more often than this covers nothing.


def make_rules(
    tree: Tree,
    cases: Cases,
    options: RuleOptions,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> RuleSet:
    """The rules of a tree, judged on the cases that grew it."""
    schema = tree.schema
    source = paths(tree, least_weight=1 - TIE if tree.depth else np.inf)
    cases = _arranged(cases, tree, source.leaves)
    weights = cases.row_weights
    coverage = Coverage(spans_of(schema, source.conditions), cases.columns)
    generaliser = Generaliser(coverage, cases, options, n_jobs)
    rivals = _candidates(tree, source, generaliser)
    bits = condition_bits(cases, source.conditions, options.redundancy)
    chosen, covers = _selected(rivals, coverage, cases, bits, generator(random_state))

    order, uncovered = order_classes(covers, cases.labels, weights)
    totals = tree.distribution[0]
    left_over = sum_by(cases.labels, weights * uncovered, len(totals))
    default = default_class(left_over, totals, schema.class_order)
    listed = [rule for label in order for rule in chosen[label]]
    rows = [cover for label in order for cover in covers[label]]
    labels = np.append(tree.label[source.leaves[[rule.source for rule in listed]]], [default])
    kept = without_harmful(rows, labels, cases.labels, weights)

    prior, names = tree.proportions[0], schema.classes.tolist()
    decided = np.tile(prior, (len(kept) + 1, 1))  # One case more, so that none is empty.
    fired = coverage.first_met([listed[i].body for i in kept])
    np.add.at(decided, (fired, cases.labels), weights)

    def finished(rule: Candidate, label: int) -> Rule:
        conditions = simplest(source.conditions[i] for i in rule.body)
        lift, leaf = float((1 - rule.rate) / prior[label]), int(source.leaves[rule.source])
        return Rule(conditions, names[label], rule.cover, rule.errors, 1 - rule.rate, lift, leaf)

    rules = tuple(finished(listed[i], labels[i]) for i in kept)
    labels = labels[[*kept, -1]].astype(np.int32)
    drops = np.concatenate(generaliser.drops)
    drops[:, 0] = source.leaves[drops[:, 0].astype(int)]
    record = Drops(tuple(source.conditions), drops)
    return RuleSet(schema, rules, labels, _favouring(decided, labels), record)


def _candidates(tree: Tree, source: Paths, generaliser: Generaliser) -> dict[int, list[Candidate]]:
    """By class, the distinct generalised rules that beat always predicting it."""
    labels = tree.label[source.leaves]
    order = tree.schema.class_order.tolist()
    found: dict[int, dict[frozenset[int], Candidate]] = {c: {} for c in order}
    for rule in sorted(generaliser.generalise(source.bodies, labels)):
        label = labels[rule.source]
        if rule.cover and rule.rate < generaliser.prior_error[label] - TIE:
            found[label].setdefault(frozenset(rule.body), rule)
    return {label: list(rules.values()) for label, rules in found.items() if rules}


def _selected(
    by_class: dict[int, list[Candidate]],
    coverage: Coverage,
    cases: Cases,
    bits: list[float],
    random: np.random.Generator,
) -> tuple[dict[int, list[Candidate]], dict[int, list[Indices]]]:
    """By class, the rules that are worth their bits, the surest first, and the rows they cover."""
    every_cover = coverage.covers([rule.body for rule in chain(*by_class.values())])
    chosen, covers = {}, {}
    for label, rivals in by_class.items():
        rows = list(islice(every_cover, len(rivals)))
        rows = [r[:0] if c.rate > _WORST_RATE else r for r, c in zip(rows, rivals, strict=True)]
        costs = np.array([rule_bits(rule.body, bits) for rule in rivals])
        best = np.flatnonzero(select(rows, costs, cases.row_weights, cases.labels != label, random))
        useful = sorted((i for i in best if len(rows[i])), key=lambda i: round(rivals[i].rate, 9))
        chosen[label], covers[label] = [rivals[i] for i in useful], [rows[i] for i in useful]
    return chosen, covers


def _favouring(weights: Floats, labels: Indices) -> Floats:
    """Class probabilities from rows of weights, with each label lifted just above any rival."""
    weights, at_label = weights.copy(), (np.arange(len(labels)), labels)
    own, weights[at_label] = weights[at_label], 0
    weights[at_label] = np.maximum(own, weights.max(axis=1) * (1 + 1e-12))
    probabilities: Floats = weights / weights.sum(axis=1, keepdims=True)
    return probabilities


def _arranged(cases: Cases, tree: Tree, leaves: Indices) -> Cases:
    """The cases by leaf, so that those near a rule share few words.

    Weights are rounded in about the 15th digit of their total, which makes every sum exact.
    """
    reached, rank = np.empty(len(cases), np.int32), np.zeros(tree.n_nodes, np.intp)
    tree._router.route(_core.ColumnView(cases.columns), 0, len(cases), leaves=reached)
    rank[leaves] = np.arange(len(leaves))
    order = np.argsort(rank[reached])
    weights = cases.weights
    if weights is not None:
        unit = 2 * np.spacing(cases.total_weight)
        weights = np.maximum(np.rint(weights[order] / unit), 1) * unit
    columns = [column[order] for column in cases.columns]
    return replace(cases, columns=columns, labels=cases.labels[order], weights=weights, counts=None)
