"""C4.5's rules, slowly and plainly: one rule, one row and one subset at a time."""

from collections import Counter
from functools import cache
from math import ceil, factorial, log2

import numpy as np
from scipy.stats import fisher_exact

from support.oracle_pruning import extra_errors

TIE = 1e-9


def meets(value, condition):
    _, op, wanted, or_unknown = condition
    if value != value:
        return or_unknown
    if op == "is":
        return wanted == "known"
    if op in ("==", "in"):
        return value in (wanted if op == "in" else [wanted])
    return value <= wanted if op == "<=" else value > wanted


def first_least(items, key):
    costs = [key(item) for item in items]
    return next(item for item, cost in zip(items, costs, strict=True) if cost <= min(costs) + TIE)


def entropy(amounts, total):
    return sum(amount / total * log2(total / amount) for amount in amounts if amount)


def marking(n, e, x):
    if x == 0 or x >= n:
        return 0 if e == (0 if x == 0 else n) else 1e6
    return -e * log2(x / n) - (n - e) * log2(1 - x / n)


def subset_cost(bits, covers, members, everyone):
    covered, n = set().union(*covers), len(everyone)
    c, fp, fn = len(covered), len(covered - members), len(members - covered)
    h = (fp + fn) / 2
    inside, outside = (h, fn) if c > n / 2 else (fp, h)
    theory = (sum(bits) - log2(factorial(len(bits)))) / 2
    return theory + marking(c, fp, inside) + marking(n - c, fn, outside)


def cheapest_subset(bits, covers, members, everyone, random, group_size=64):
    n, n_groups = len(bits), ceil(len(bits) / group_size)

    def cost(chosen):
        return subset_cost(*([x[i] for i in chosen] for x in (bits, covers)), members, everyone)

    if n <= 10:
        return first_least([{i for i in range(n) if k >> i & 1} for k in range(2**n)], cost)
    ends = []
    for density in np.linspace(0, 1, 11):
        now, best = None, set(np.flatnonzero(random.random(n) < density).tolist())
        while best != now:
            now = best
            for group in range(n_groups):
                flips = (best ^ {i} for i in range(group, n, n_groups))
                best = first_least([best, *flips], cost)
        ends.append(now)
    return first_least(ends, cost)


class PlainRules:
    """`rules` has (set of conditions, label, pessimistic rate) in order."""

    def __init__(self, tree, X, y, confidence=0.25, fisher=None, redundancy=1, seed=0):
        self.X, self.y, self.everyone = X, list(y), frozenset(range(len(y)))
        self.confidence, self.fisher = confidence, fisher
        self.meeting = cache(
            lambda c: {i for i, value in enumerate(X[c.attribute]) if meets(value, c)}
        )
        classes = tree.schema.classes[tree.schema.class_order].tolist()
        self.members = {c: {i for i in self.everyone if self.y[i] == c} for c in classes}
        self.value_bits = {a.name: self.bits_of(a) for a in tree.schema.attributes}
        amounts = self.value_bits.values()
        self.naming = entropy(amounts, sum(amounts)) / redundancy

        found = {c: {} for c in classes}
        for node, _ in tree.shape.depth_first():
            if tree.is_leaf[node] and tree.weight[node] >= 1 - TIE:
                label = tree.schema.classes[tree.label[node]]
                body = self.generalised(tree.conditions(node), label)
                rate = self.rates(body, label)[0]
                if body and rate < self.prior_error(label) - TIE:
                    found[label].setdefault(frozenset(body), rate)
        random = np.random.default_rng(seed)
        self.arrange({c: self.selected(found[c], c, random) for c in classes})

    def cover(self, body):
        return self.everyone.intersection(*map(self.meeting, body))

    def prior_error(self, label):
        return 1 - (len(self.members[label]) + 1) / (len(self.y) + 2)

    def counts(self, body, label):
        rows = self.cover(body)
        return len(rows & self.members[label]), len(rows - self.members[label])

    def rates(self, body, label):
        right, wrong = map(np.float64, self.counts(body, label))
        n = right + wrong
        if not n:
            return self.prior_error(label), 0
        return (wrong + extra_errors(n, wrong, self.confidence)) / n, wrong / n

    def by_chance(self, body, shorter, label):
        inside = np.array(self.counts(body, label))
        table = [inside, self.counts(shorter, label) - inside]
        return fisher_exact(table, alternative="greater").pvalue > self.fisher + TIE

    def generalised(self, body, label):
        while body:
            shorter = [body[:i] + body[i + 1 :] for i in reversed(range(len(body)))]
            now = np.array(self.rates(body, label))
            no_worse = any((self.rates(s, label) <= now + TIE).any() for s in shorter)
            doubts = (self.by_chance(body, s, label) for s in shorter if self.fisher)
            if not (no_worse or any(doubts)):
                break
            body = first_least(shorter, lambda s: self.rates(s, label)[0])
        return body

    def bits_of(self, attribute):
        column = self.X[attribute.name]
        if attribute.is_categorical:
            return entropy(column.value_counts(), len(column))
        n = column.nunique(dropna=False)
        return 1 + log2(n) / 2 if n > 1 else 0

    def rule_bits(self, body):
        values = (
            len(c.column.values) if c.op == "in" else self.value_bits[c.attribute] for c in body
        )
        return sum(values) + len(body) * self.naming + log2(len(body) / factorial(len(body)))

    def selected(self, rates, label, random):
        bodies = list(rates)
        covers = [self.cover(body) if rates[body] <= 0.7 else set() for body in bodies]
        bits = list(map(self.rule_bits, bodies))
        chosen = cheapest_subset(bits, covers, self.members[label], self.everyone, random)
        rules = [(bodies[i], label, rates[bodies[i]]) for i in sorted(chosen) if covers[i]]
        return sorted(rules, key=lambda rule: round(rule[2], 9))

    def arrange(self, by_class):
        self.rules, left = [], set(self.everyone)
        rows = {c: set().union(*(self.cover(r[0]) for r in by_class[c])) for c in by_class}
        while rows:
            label = min(rows, key=lambda c: len((rows[c] & left) - self.members[c]))
            self.rules += by_class[label]
            left -= rows.pop(label)
        uncovered = Counter(self.y[i] for i in left)
        self.default = max(by_class, key=lambda c: (uncovered[c], len(self.members[c])))
        while True:
            fewer = (self.rules[:i] + self.rules[i + 1 :] for i in range(len(self.rules)))
            now = self.errors(self.rules)
            if (better := next((r for r in fewer if self.errors(r) < now), None)) is None:
                return
            self.rules = better

    def predictions(self, rules):
        labels = {i: label for body, label, _ in reversed(rules) for i in self.cover(body)}
        return [labels.get(i, self.default) for i in range(len(self.y))]

    def errors(self, rules):
        return sum(a != b for a, b in zip(self.predictions(rules), self.y, strict=True))
