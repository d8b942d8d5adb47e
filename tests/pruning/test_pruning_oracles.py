"""Each method against its definition, written out plainly and recursively."""

import math

import numpy as np
import plain_pruning as plain
import pytest
from plain_pruning import TIE, children, from_above, from_below, grown_tree, leaves, outline, total
from scipy import optimize, stats

from c45.growth import grow
from c45.pruning import CCP, CVP, EBP, MDL, MEP, PEP, Bootstrap, EarlyStopping
from c45.schema import Resampler
from c45.tree.evidence import training_cases
from support.oracle_pruning import extra_errors


@pytest.fixture(scope="module")
def typed():
    return [plain.typed_tree(seed, n_tests=10) for seed in range(20)]


@pytest.fixture(scope="module")
def grown():
    return [grown_tree(seed, rows=100) for seed in range(12)]


@pytest.fixture(scope="module")
def trees(typed, grown):
    return typed + [tree for tree, _, _ in grown]


def assert_agree(trees, pruner, oracle):
    """`oracle` prunes nested dicts. Some tree must be pruned in part, or nothing was shown."""
    pruned = [tree.prune(pruner) for tree in trees]
    assert list(map(outline, pruned)) == [outline(oracle(tree.to_dict())) for tree in trees]
    assert any(1 < new.n_nodes < old.n_nodes for new, old in zip(pruned, trees, strict=True))


@pytest.mark.parametrize("correction", [0.5, 0.2])
@pytest.mark.parametrize("variant", ["binomial", "sqrt_errors", "none"])
def test_pep(trees, variant, correction):
    def cut(node):
        n, errors = node["cases"], total(node, "errors")
        charged = errors + correction * len(leaves(node))
        binomial = charged * (n - charged) / n if n > charged else 0
        variance = {"binomial": binomial, "sqrt_errors": errors, "none": 0}[variant]
        return node["errors"] + correction <= charged + math.sqrt(variance) + TIE

    assert_agree(trees, PEP(variant, correction), lambda root: from_above(root, cut))


@pytest.mark.parametrize("m", [None, 0, 2, 10])
def test_mep(trees, m):
    def oracle(root):
        def static(node):
            n, k = node["cases"], len(node["distribution"])
            if m is None:
                return (node["errors"] + k - 1) / (n + k)
            priors = np.array(root["distribution"]) / root["cases"]
            return 1 - max(node["distribution"] + m * priors) / (n + m)

        def error(node):
            parts = [c["cases"] / node["cases"] * error(c) for c in children(node) if c["cases"]]
            return sum(parts) if parts else static(node)

        return from_below(root, lambda node: not node["cases"] or static(node) <= error(node) + TIE)

    assert_agree(trees, MEP(m), oracle)


def wilson(n, e, z):
    """The upper root p of (e - n p)^2 = z^2 n p (1 - p), times n."""
    return n * max(np.roots([n * n + z * z * n, -2 * e * n - z * z * n, e * e]).real)


def j48(n, e):
    if e < 0.9999:
        none = n * (1 - 0.25 ** (1 / n))
        return e + none + e * (j48(n, 1) - 1 - none)
    return n if e + 0.5 >= n else wilson(n, e + 0.5, stats.norm.ppf(0.75))


def binomial(n, e):
    if n == round(n) and e == round(e):
        return n * optimize.brentq(lambda p: stats.binom.cdf(e, n, p) - 0.25, 0, 1, xtol=1e-13)
    return n * stats.beta.ppf(0.75, e + 1, n - e)


BOUNDS = {
    "release8": lambda n, e: e + extra_errors(n, e, 0.25),
    "j48": j48,
    "binomial": binomial,
    "normal": lambda n, e: wilson(n, e, stats.norm.ppf(0.75)),
}


@pytest.mark.parametrize("slack", [0, 0.1])
@pytest.mark.parametrize("bound", BOUNDS)
def test_ebp_without_raising(trees, bound, slack):
    known = {}

    def estimate(node):
        key = node["cases"], node["errors"]
        if key not in known:
            known[key] = BOUNDS[bound](*key) if node["cases"] else 0
        return known[key]

    def cut(node):
        return estimate(node) <= sum(map(estimate, leaves(node))) + slack + TIE

    pruner = EBP(bound=bound, slack=slack, raising=False)
    assert_agree(trees, pruner, lambda root: from_below(root, cut))


def entropy(node):
    return stats.entropy(node["distribution"], base=2) if node["cases"] else 0


def leaf_bits(node, code):
    n, e, k = node["cases"], node["errors"], len(node["distribution"])
    if code == "stochastic":
        model = (k - 1) / 2 * math.log2(n / 2) + math.log2(math.pi ** (k / 2) / math.gamma(k / 2))
        return n * entropy(node) + max(model, 0)
    ways = math.gamma(n + 1) / math.gamma(e + 1) / math.gamma(n - e + 1)
    return math.log2(k * (n * (k - 1) / k + 1) * ways * (k - 1) ** e)


@pytest.mark.parametrize("code", ["exceptions", "stochastic"])
def test_mdl(trees, code):
    def prune(tree, number, node, available):
        bits = 1 + (leaf_bits(node, code) if node["cases"] else 0)
        if not children(node):
            return [], bits
        numeric = "threshold" in node
        pairs = zip(tree.shape.children(number), children(node), strict=True)
        below = [prune(tree, *pair, available - (not numeric)) for pair in pairs]
        test = 1 + math.log2(available * (tree.tests.n_cuts[number] if numeric else 1))
        subtree = test + sum(bits for _, bits in below)
        return ([], bits) if bits <= subtree + TIE else ([shape for shape, _ in below], subtree)

    expected = [prune(tree, 0, tree.to_dict(), len(tree.schema.attributes))[0] for tree in trees]
    assert [outline(tree.prune(MDL(code))) for tree in trees] == expected
    assert any(expected)


def score(node, kind):
    weights = [child["cases"] for child in children(node)]
    left = sum(child["cases"] * entropy(child) for child in children(node))
    gain = entropy(node) - left / node["cases"] if node["cases"] else 0
    if kind == "gain_ratio":
        return gain / stats.entropy(weights, base=2) if gain > TIE else 0
    return 2 * node["cases"] * gain * math.log(2) if kind == "G" else gain


def below_critical(root, kind, critical):
    def cut(node):
        return not any(map(children, children(node))) and score(node, kind) < critical - TIE

    return from_below(root, cut)


@pytest.mark.parametrize(("kind", "critical"), [("G", 6.63), ("gain", 0.5), ("gain_ratio", 0.5)])
def test_cvp(typed, kind, critical):
    by_gini = [grown_tree(seed, criterion="gini")[0] for seed in (0, 2, 4)]
    trees = typed + by_gini + [grown_tree(seed)[0] for seed in (0, 2, 4)]
    assert_agree(trees, CVP(critical, kind), lambda root: below_critical(root, kind, critical))


def test_cvp_chooses_on_a_holdout_set(grown):
    for tree, _, holdout in grown[:8:2]:
        root = plain.with_wrong(tree, *holdout)
        values = [0, *(score(node, "G") for node in plain.tests(root))]
        nested = [below_critical(root, "G", value + 1e-6) for value in values]
        best = plain.smallest_best(nested, lambda pruning: total(pruning, "wrong"))
        assert outline(tree.prune(CVP(), holdout=holdout)) == outline(best)


def test_early_stopping(grown):
    def cut(node):
        return node["wrong"] <= sum(child["wrong"] for child in children(node)) + TIE

    for tree, _, holdout in grown:
        expected = from_above(plain.with_wrong(tree, *holdout), cut)
        assert outline(tree.prune(EarlyStopping(), holdout=holdout)) == outline(expected)


def weakest_links(root):
    """Breiman's sequence of (alpha, tree)."""

    def g(node):
        return (node["errors"] - total(node, "errors")) / (len(leaves(node)) - 1) / root["cases"]

    path, alpha, tree = [], 0, root
    while True:
        tree = from_above(tree, lambda node, alpha=alpha: g(node) <= alpha + 1e-12)
        path.append((alpha, tree))
        if not children(tree):
            return path
        alpha = min(map(g, plain.tests(tree)))


def test_the_weakest_link_path(trees):
    for tree in trees:
        path = weakest_links(tree.to_dict())
        expected = [(alpha, len(leaves(t)), total(t, "errors")) for alpha, t in path]
        np.testing.assert_allclose(CCP().path(tree), expected, atol=1e-9)


def regrown_errors(tree, path, rows, copies, scored):
    """At each step's geometric mean alpha, the errors of a tree grown on some of the rows."""
    X, y, given = rows
    regrown = grow(training_cases(tree, rows).drawn(copies), tree.growth)
    steps = weakest_links(plain.with_wrong(regrown, X, y, given * scored))
    alphas = [alpha for alpha, _ in path]
    betas = [*np.sqrt(np.multiply(alphas[:-1], alphas[1:])), np.inf]
    return np.array([total([t for a, t in steps if a <= b + 1e-12][-1], "wrong") for b in betas])


def assert_chosen(pruned, path, rates, n, standard_errors):
    np.testing.assert_allclose(pruned.candidates.estimate, rates, atol=1e-9)
    limit = min(rates) + standard_errors * math.sqrt(min(rates) * (1 - min(rates)) / n)
    allowed = [tree for (_, tree), rate in zip(path, rates, strict=True) if rate <= limit + TIE]
    assert outline(pruned) == outline(allowed[-1])
    assert pruned.candidates.query("chosen").leaves.tolist() == [pruned.n_leaves]


@pytest.mark.parametrize(("seed", "rule"), [(0, 1), (1, 0), (2, 0), (3, 1), (4, 1)])
def test_ccp_by_cross_validation(grown, seed, rule):
    tree, rows, _ = grown[seed]
    path, n = weakest_links(tree.to_dict()), rows[2].sum()
    folds = Resampler.of(training_cases(tree, rows), seed).folds(4)
    errors = [regrown_errors(tree, path, rows, 1 - held, held) for held in folds]
    pruned = tree.prune(CCP(folds=4, standard_errors=rule), train=rows, random_state=seed)
    assert_chosen(pruned, path, sum(errors) / n, n, rule)


@pytest.mark.parametrize("rule", [None, 1])
def test_ccp_on_a_holdout_set(grown, rule):
    for tree, _, holdout in grown[:6]:
        path, n = weakest_links(plain.with_wrong(tree, *holdout)), holdout[2].sum()
        pruned = tree.prune(CCP(standard_errors=rule), holdout=holdout)
        assert_chosen(pruned, path, [total(t, "wrong") / n for _, t in path], n, rule or 0)


@pytest.mark.parametrize("seed", range(4))
def test_bootstrap(grown, seed):
    tree, rows, _ = grown[seed]
    path, weights = weakest_links(tree.to_dict()), rows[2]
    resampler = Resampler.of(training_cases(tree, rows), seed)
    samples = [resampler.bootstrap()[0] for _ in range(4)]
    errors = sum(regrown_errors(tree, path, rows, d, d == 0) for d in samples)
    left_out = errors / sum(weights[draws == 0].sum() for draws in samples)
    training = np.array([total(t, "errors") for _, t in path]) / weights.sum()
    pruned = tree.prune(Bootstrap(4), train=rows, random_state=seed)
    assert_chosen(pruned, path, 0.368 * training + 0.632 * left_out, weights.sum(), 1)
