"""What holds for all pruning methods, on a bare tree and inside the estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
from plain_pruning import children, grown_tree, outline
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from c45 import C45Classifier, ID3Classifier, InputError, Tree, datasets
from c45.pruning import CCP, CVP, EBP, MDL, MEP, METHODS, PEP, REP, Bootstrap, MaxLeaves
from support.estimator_checks import run_check
from support.tables import random_table

NEED_NO_ROWS = [PEP(), MEP(), MDL(), EBP(raising=False), CCP(0.01), CVP(4), MaxLeaves(5)]
WITHOUT_RAISING = NEED_NO_ROWS + [method() for method in METHODS.values() if method is not EBP]
every_name = pytest.mark.parametrize("name", METHODS)


def is_pruning(part, whole):
    same = all(whole[key] == value for key, value in part.items() if key != "children")
    return same and all(map(is_pruning, children(part), children(whole)))


@pytest.mark.parametrize("pruner", WITHOUT_RAISING, ids=repr)
def test_the_result_is_a_pruning_and_the_input_is_unchanged(pruner):
    for seed, splits in enumerate(["multiway", "binary"] * 2):
        tree, train, holdout = grown_tree(seed, categorical_splits=splits)
        before = tree.to_dict()
        pruned = tree.prune(pruner, train=train, holdout=holdout)
        assert is_pruning(pruned.to_dict(), before)
        assert (tree.to_dict(), tree.pruned_by) == (before, ())
        marked = np.isin(range(tree.n_nodes), pruned.trace.query("decision == 'prune'").node)
        assert pruned.n_nodes == (~tree.shape.below(marked)).sum()
        paths = [" and ".join(map(str, tree.conditions(node))) for node in pruned.trace.node]
        assert pruned.trace.conditions.tolist() == [path or "(root)" for path in paths]


@pytest.mark.parametrize("pruner", NEED_NO_ROWS, ids=repr)
def test_a_lone_leaf_stays(pruner):
    pruned = Tree.from_dict({"distribution": [3, 1]}).prune(pruner)
    assert (str(pruned), len(pruned.trace)) == ("0 (4.0/1.0)", 0)


@pytest.mark.parametrize("pruner", [*NEED_NO_ROWS, REP()], ids=repr)
def test_a_weight_counts_as_copies(pruner):
    X, y, weights = random_table(5, rows=200, weights="whole")
    halves = np.arange(100), np.arange(100, 200)
    weighted = [(X.iloc[rows], y.iloc[rows], weights[rows]) for rows in halves]
    copied = [(X.iloc[r := rows.repeat(weights[rows])], y.iloc[r]) for rows in halves]
    a, b = (
        ID3Classifier().fit(*train).tree_.prune(pruner, holdout=holdout)
        for train, holdout in (weighted, copied)
    )
    pd.testing.assert_frame_equal(a.trace, b.trace)


@every_name
def test_in_the_estimator_with_weights_and_unknowns(name):
    X, y = datasets.load("vote")
    weights = np.random.default_rng(0).uniform(0.5, 3, len(y))
    model = C45Classifier(pruning=name, class_weight="balanced").fit(X, y, weights)
    assert 1 < model.tree_.n_nodes < model.unpruned_tree_.n_nodes
    assert np.allclose(model.predict_proba(X).sum(axis=1), 1)
    by_object = clone(model.set_params(pruning=METHODS[name]())).fit(X, y, weights)
    for twin in (by_object, pickle.loads(pickle.dumps(model))):
        assert twin.tree_.to_dict() == model.tree_.to_dict()
        pd.testing.assert_frame_equal(twin.tree_.trace, model.tree_.trace)


@every_name
@pytest.mark.parametrize("labels", ["a", "ab", "aaa", "abc", "aaaab", "aabba"])
def test_tiny_tables(name, labels):
    X = np.arange(len(labels))[:, None]
    model = ID3Classifier(pruning=name).fit(X, list(labels))
    assert model.tree_.distribution[0].all()  # No class is lost to the hold-out set.
    assert np.allclose(model.predict_proba(X).sum(axis=1), 1)
    assert set(model.tree_.trace.node) <= set(model.unpruned_tree_.shape.inner)


def test_a_grid_search_reaches_methods_and_their_settings():
    X, y = datasets.load("vote")
    grid = [
        {"pruning": list(METHODS)},
        {"pruning": ["ccp"], "pruning__alpha": [0, 1]},
        {"pruning": [MEP(priors=dict.fromkeys(y, 0.5))], "pruning__m": [2, 8]},
    ]
    search = GridSearchCV(C45Classifier(), grid, cv=2, error_score="raise").fit(X, y)
    scores = search.cv_results_["mean_test_score"]
    assert scores[len(METHODS)] > scores[len(METHODS) + 1]  # Alpha 1 leaves only the root.


def test_min_weight_fraction_leaf_is_a_share_of_the_training_weight():
    X, y = datasets.load("iris")
    by_share = ID3Classifier(min_weight_fraction_leaf=0.1).fit(X, y, np.full(150, 2)).tree_
    by_cases = ID3Classifier(min_samples_leaf=30).fit(X, y, np.full(150, 2)).tree_
    assert by_share.to_dict() == by_cases.to_dict()
    assert by_share.weight.min() >= 30


@parametrize_with_checks([ID3Classifier()])
def test_id3_passes_the_estimator_checks(estimator, check):
    run_check(estimator, check)


@pytest.mark.parametrize("pruner", [REP(), CVP(), CCP(holdout_share=1 / 3)], ids=repr)
def test_fit_holds_out_a_share_of_each_class(pruner):
    model = C45Classifier(pruning=pruner).fit(np.arange(91)[:, None], [0] * 60 + [1] * 30 + [2])
    assert model.unpruned_tree_.distribution[0].tolist() == [40, 20, 1]


@pytest.mark.parametrize("name", ["rep", "cvp", "ccp", "early_stopping"])
def test_fit_takes_the_users_holdout_set(name):
    _, train, holdout = grown_tree(1)
    model = ID3Classifier(pruning=name, class_weight={"class0": 3}).fit(*train, holdout=holdout)
    full = ID3Classifier(class_weight={"class0": 3}).fit(*train).tree_
    assert model.unpruned_tree_.to_dict() == full.to_dict()
    expected = full.prune(METHODS[name](), holdout=holdout)
    pd.testing.assert_frame_equal(model.tree_.trace, expected.trace)


@pytest.mark.parametrize("pruning", [None, "ebp", "pep", "bootstrap", CCP(0.1), CVP(3)], ids=repr)
def test_fit_refuses_a_holdout_set_that_it_would_ignore(pruning):
    _, train, holdout = grown_tree(0)
    with pytest.raises(InputError, match=r"hold-out set was given.*pruning='rep'"):
        C45Classifier(pruning=pruning).fit(*train, holdout=holdout)


def test_holdout_rows_carry_class_weights_and_unseen_classes_are_always_wrong():
    tree = ID3Classifier(class_weight={"a": 2}).fit([[0], [1]], ["a", "b"]).tree_
    trace = tree.prune(REP(), holdout=([[1], [1], [0]], ["a", "b", "new"])).trace
    assert trace[["as_leaf", "as_subtree"]].values.tolist() == [[2, 3]]
    with pytest.raises(InputError, match="Spell the classes as in training"):
        tree.prune(REP(), holdout=([[0], [1]], ["A", "B"]))


@pytest.mark.parametrize(
    ("pruner", "advice"),
    [
        (EBP(), r"Pass train=\(X, y\), or use EBP\(raising=False\)"),
        (REP(), r"Pass holdout=\(X, y\)"),
        (CVP(), r"Pass holdout=\(X, y\)"),
        (CCP(), r"train=\(X, y\).*holdout=\(X, y\).*alpha="),
        (Bootstrap(), r"Pass train=\(X, y\)"),
        ("pepp", "pep"),
        (PEP, "c45.pruning"),
    ],
)
def test_a_pass_that_lacks_something_says_what_to_pass(pruner, advice):
    with pytest.raises(InputError, match=advice):
        grown_tree(0)[0].prune(pruner)


def test_other_rows_are_not_taken_for_the_training_rows():
    tree, train, holdout = grown_tree(0)
    with pytest.raises(InputError, match="Pass the rows and weights that grew it"):
        tree.prune(EBP(), train=holdout)
    with pytest.raises(InputError, match="typed in cannot be grown again"):
        Tree.from_dict(tree.to_dict()).prune(CCP(), train=train)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("pep", {"standard_error": "exact"}),
        ("mep", {"m": -1}),
        ("rep", {"holdout_share": 1}),
        ("ccp", {"alpha": -0.1}),
        ("ccp", {"folds": 1}),
        ("bootstrap", {"n_samples": 0}),
        ("cvp", {"score": "chi"}),
        ("mdl", {"code": "short"}),
        ("max_leaves", {"n_leaves": 2.5}),
    ],
)
def test_a_bad_setting_is_named(name, setting):
    with pytest.raises(InputError, match=f"{next(iter(setting))}=.* is not allowed. Give"):
        METHODS[name](**setting)


@every_name
def test_each_method_names_its_source(name):
    title, formula = METHODS[name].describe().split("\n\n")
    assert "19" in title or "20" in title
    assert "Parameters" not in formula


def test_pruning_again_and_again_keeps_no_old_trees():
    tree = once = grown_tree(2)[0].prune(MEP())
    for _ in range(500):
        tree = tree.prune(MEP())
    assert outline(tree) == outline(once)
    assert len(pickle.dumps(tree)) < 2 * len(pickle.dumps(once)) + 500 * len(repr(MEP())) * 2


@pytest.fixture(scope="module")
def chain():
    """5,000 levels, each of which splits off one pure leaf."""
    node = {"distribution": np.array([0, 50])}
    for depth in range(5000):
        leaf = {"distribution": np.array([0, 50] if depth % 2 else [50, 0])}
        counts = node["distribution"] + leaf["distribution"]
        node = {
            "distribution": counts,
            "attribute": "x",
            "threshold": -depth,
            "children": [leaf, node],
        }
    return Tree.from_dict(node)


@pytest.mark.parametrize("pruner", [*NEED_NO_ROWS[:4], CCP(0), CVP(4)], ids=repr)
def test_a_tree_of_5000_levels(chain, pruner):
    pruned = pickle.loads(pickle.dumps(chain.prune(pruner)))
    assert pruned.depth == 5000
