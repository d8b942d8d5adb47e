"""Every feature, with the call that reaches it through each of its interfaces."""

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import export_graphviz, export_text

import c45
from benchmarks.features.sample import CLASSES, ESTIMATORS, Sample
from benchmarks.peers.python import scikit_learn_tree
from benchmarks.reading import liac_arff
from c45.cli import main
from c45.pruning import CCP, EBP, METHODS, PEP

# Prepares what a call needs, and returns the call. Only the call is timed.
Job = Callable[[Sample], Callable[[], object]]

FIT_OPTIONS: list[dict[str, Any]] = [
    {"criterion": "gain"},
    {"criterion": "gini"},
    {"categorical_splits": "subsets"},
    {"categorical_splits": "binary"},
    {"criterion": "error"},
    {"unknowns": "branch"},
    {"category_cost": 1},
    {"min_gain": 0.05},
    {"threshold": "midpoint"},
    {"threshold": "node"},
    {"min_gap": 0.001},
    {"min_cases": 20},
    {"max_depth": 5},
    {"min_samples_split": 20, "min_samples_leaf": 5},
    {"min_weight_fraction_leaf": 0.001},
    {"min_impurity_decrease": 0.0001},
    {"chi_square": 0.05},
    {"mdl_correction": False},
    {"average_gain_filter": False, "scale_min_cases": False, "collapse": False},
    {"smoothing": "parent"},
    {"smoothing": "shrinkage"},
    {"soft_thresholds": True},
    {"window_trials": 1},
]
COSTS = [[0, 1, 1], [1, 0, 1], [5, 1, 0]]


@dataclass(frozen=True)
class Feature:
    name: str
    python: Job  # From a data frame, or from the model or file that the feature is about.
    array: Job | None = None
    command: Job | None = None
    peer: tuple[str, Job] | None = None


def run_command(*arguments: object) -> None:
    """Run `c45` in this process, so that its start-up is left out."""
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        if main([str(argument) for argument in arguments]):
            raise RuntimeError(f"c45 {arguments} failed.")


def on_csv(command: str, *flags: object) -> Job:
    return lambda s: partial(run_command, command, s.file("csv"), *flags)


def on_tree(call: Callable[[Any], object], which: str = "tree_") -> Job:
    """Each run gets a copy, which has none of the figures that a tree works out once and keeps."""
    return lambda s: partial(lambda tree: call(replace(tree)), getattr(s.model("tree"), which))


def fit(name: str, make: Callable[..., Any], command: Job | None) -> Feature:
    return Feature(
        name,
        lambda s: partial(make().fit, *s.frame),
        lambda s: partial(make(categorical_features=s.categorical).fit, *s.arrays),
        command,
    )


def peer_fit(name: str, model: Any) -> tuple[str, Job]:
    return name, lambda s: partial(model.fit, *s.arrays)


def as_flag(name: str, value: object) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag}={value}"


def fitting() -> Iterator[Feature]:
    tree = c45.C45Classifier
    yield replace(fit("fit", tree, on_csv("fit")), peer=peer_fit("tree", scikit_learn_tree()))
    yield fit("fit ID3", c45.ID3Classifier, on_csv("fit", "--id3"))
    yield fit("fit CART", c45.CARTClassifier, on_csv("fit", "--cart"))
    for options in FIT_OPTIONS:
        name = ", ".join(f"{name}={value}" for name, value in options.items())
        flags = [as_flag(name, value) for name, value in options.items()]
        yield fit(f"fit {name}", partial(tree, **options), on_csv("fit", *flags))
    balanced = on_csv("fit", "--class-weight", "balanced")
    yield fit("fit class_weight=balanced", partial(tree, class_weight="balanced"), balanced)
    yield Feature(
        "fit with survey weights",
        lambda s: partial(tree().fit, *s.frame, s.weights),
        lambda s: partial(tree(categorical_features=s.categorical).fit, *s.arrays, s.weights),
        peer=("tree", lambda s: partial(scikit_learn_tree().fit, *s.arrays, s.weights)),
    )
    yield Feature("fit, columns of text", lambda s: partial(tree().fit, s.texts, s.y))
    cost = on_csv("fit", "--cost", CLASSES[2], CLASSES[0], 5)
    yield replace(
        fit("fit cost_matrix", partial(tree, cost_matrix=COSTS), cost),
        python=lambda s: partial(tree(cost_matrix={(CLASSES[2], CLASSES[0]): 5}).fit, *s.frame),
    )
    for name in [None, *(name for name in METHODS if name != "ebp")]:
        command = on_csv("fit", "--prune", name or "none")
        yield fit(f"fit pruning={name}", partial(tree, pruning=name), command)
    yield fit("auto", c45.AutoTreeClassifier, on_csv("fit", "--auto"))
    eight = on_csv("fit", "--auto", "--max-leaves", 8)
    yield fit("auto max_leaves=8", partial(c45.AutoTreeClassifier, max_leaves=8), eight)
    yield fit("boost", c45.C45BoostClassifier, on_csv("fit", "--boost"))
    yield fit("rules", c45.C45RulesClassifier, on_csv("rules"))


def pruning() -> Iterator[Feature]:
    yield Feature("prune, PEP", on_tree(lambda tree: tree.prune(PEP()), "unpruned_tree_"))
    yield Feature("prune, CCP path", on_tree(CCP().path, "unpruned_tree_"))
    yield Feature(
        "prune, EBP with raising",
        lambda s: on_tree(lambda tree: tree.prune(EBP(), train=s.frame), "unpruned_tree_")(s),
    )


def predict_command(kind: str, *flags: str) -> Job:
    return lambda s: partial(run_command, "predict", s.saved(kind), s.file("csv"), *flags)


def on_rows(name: str, method: str, rows: slice, command: Job | None = None) -> Feature:
    peer_method = method.replace("explain", "decision_path")
    return Feature(
        name,
        lambda s: partial(getattr(s.model("tree"), method), s.X[rows]),
        lambda s: partial(getattr(s.array_model, method), s.arrays[0][rows]),
        command,
        (peer_method, lambda s: partial(getattr(s.peer_model, peer_method), s.arrays[0][rows])),
    )


def predicting() -> Iterator[Feature]:
    every, first = slice(None), slice(1)
    yield on_rows("predict", "predict", every, predict_command("tree"))
    yield on_rows("predict_proba", "predict_proba", every, predict_command("tree", "--proba"))
    yield on_rows("predict, one row", "predict", first)
    yield on_rows("decision_path", "decision_path", every)
    yield replace(on_rows("explain, one row", "explain", first), peer=None)
    for kind in ("rules", "boosted"):
        yield Feature(
            f"predict, {kind}",
            lambda s, kind=kind: partial(s.model(kind).predict, s.X),
            command=predict_command(kind),
        )
    yield Feature(
        "split_scores",
        lambda s: partial(c45.split_scores, *s.frame),
        lambda s: partial(c45.split_scores, *s.arrays, categorical_features=s.categorical),
    )
    yield Feature("rules.from_tree", on_tree(c45.rules.from_tree))


def handing_over() -> Iterator[Feature]:
    yield Feature(
        "segments",
        lambda s: partial(s.model("tree").tree_.segments, *s.frame),
        lambda s: partial(s.array_model.tree_.segments, *s.arrays),
        lambda s: partial(
            run_command,
            "segments",
            s.saved("tree"),
            s.file("csv"),
            "--output",
            s.folder / "segments",
        ),
    )
    yield Feature(
        "recount",
        lambda s: partial(s.model("tree").tree_.recount, *s.frame),
        lambda s: partial(s.array_model.tree_.recount, *s.arrays),
    )
    root = {"column": "age", "threshold": 40, "grow": True}
    yield Feature("with_test", lambda s: partial(s.model("tree").with_test, *s.frame, **root))
    yield replace(on_rows("shap_values, 100 rows", "shap_values", slice(100)), peer=None)
    yield Feature(
        "working, two levels",
        lambda s: partial(c45.working, *s.frame, method="c45", depth=2),
        command=on_csv("work", "--method", "c45", "--depth", 2),
    )
    yield Feature(
        "Tree.from_text", lambda s: partial(c45.Tree.from_text, str(s.model("tree").tree_))
    )


def reader(name: str, suffix: str, peer: str, read: Callable[[Path], object]) -> Feature:
    return Feature(
        f"read {name}",
        lambda s: partial(c45.read, s.file(suffix)),
        peer=(peer, lambda s: partial(read, s.file(suffix))),
    )


def files() -> Iterator[Feature]:
    yield reader("CSV", "csv", "read_csv", pd.read_csv)
    yield reader("ARFF", "arff", "liac-arff", liac_arff)
    yield reader("C4.5", "data", "read_csv", partial(pd.read_csv, header=None, na_values="?"))
    yield reader("Parquet", "parquet", "read_parquet", pd.read_parquet)
    yield reader("Excel", "xlsx", "read_excel", partial(pd.read_excel, engine="calamine"))
    for kind in ESTIMATORS:
        yield Feature(
            f"save {kind}",
            lambda s, kind=kind: partial(c45.save, s.model(kind), s.folder / "copy.json"),
        )
        yield Feature(f"load {kind}", lambda s, kind=kind: partial(c45.load, s.saved(kind)))
    yield Feature(
        "pickle and unpickle",
        lambda s: partial(pickle_and_unpickle, s.model("tree")),
        peer=("tree", lambda s: partial(pickle_and_unpickle, s.peer_model)),
    )


def pickle_and_unpickle(model: object) -> object:
    return pickle.loads(pickle.dumps(model))


def exports() -> Iterator[Feature]:
    whole_text = partial(export_text, max_depth=1000)
    peers: dict[str, tuple[str, Job]] = {
        "text": ("export_text", lambda s: partial(whole_text, s.peer_model)),
        "dot": ("export_graphviz", lambda s: partial(export_graphviz, s.peer_model)),
    }
    for form in ("text", "dot", "svg", "html", "sql", "python", "onnx"):
        yield Feature(
            f"export {form}",
            on_tree(getattr(c45.export, f"to_{form}")),
            command=lambda s, form=form: partial(
                run_command, "export", s.saved("tree"), "--to", form, "--output", s.folder / form
            ),
            peer=peers.get(form),
        )


def comparing() -> Iterator[Feature]:
    def compare(data: object, **options: Any) -> object:
        learners = {"c45": c45.C45Classifier(**options)}
        return c45.compare(learners, {"loans": data}, repeats=1, progress=False)

    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    yield Feature(
        "compare, 10 folds",
        lambda s: partial(compare, s.frame),
        lambda s: partial(compare, s.arrays, categorical_features=s.categorical),
        on_csv("compare", "--learner", "ebp", "--repeats", 1),
        (
            "cross_val_score",
            lambda s: partial(cross_val_score, scikit_learn_tree(), *s.arrays, cv=folds),
        ),
    )


def every_feature() -> list[Feature]:
    groups = (fitting, pruning, predicting, handing_over, files, exports, comparing)
    return [feature for group in groups for feature in group()]
