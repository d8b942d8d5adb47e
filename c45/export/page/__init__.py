"""A page for exploring a tree: one file, with the tree as data and the scripts that show it."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from c45.export.models import tree_of
from c45.export.page.errors import Scorer, named_rows
from c45.export.page.nodes import NodeTables
from c45.export.page.segments import segments_html
from c45.export.page.verdicts import Method
from c45.pruning import CCP, CVP, EBP, MDL, MEP, PEP, REP, Pruner, make_pruner
from c45.pruning.weakest_link import weakest_link_path
from c45.tree import Tree
from c45.tree.advice import advice
from c45.tree.picture.cards import depth_that_fits
from c45.tree.picture.style import class_colours, legible
from c45.tree.picture.view import View, remarks

_OPEN_LEVELS = 12
_MOST_CLASSES_IN_A_TITLE = 3
_SCRIPTS = ("prunings.js", "elements.js", "outline.js", "inspector.js", "form.js", "page.js")


def to_html(
    model: Any,
    *,
    pruners: str | Pruner | Sequence[str | Pruner] | None = None,
    train: tuple[Any, ...] | None = None,
    holdout: tuple[Any, ...] | None = None,
    rows: Mapping[str, tuple[Any, ...]] | None = None,
    event: Any = None,
    name: str | None = None,
) -> str:
    """A page for exploring a tree, as the text of an HTML file that loads nothing else.

    It shows the tree and its segments. It also shows the tree before its last pruning pass, and
    what each of `pruners` and each step of the cost-complexity path make of that.

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    pruners : str, Pruner or a list of them, optional
        The methods to offer. By default, the usual ones that can work with the rows given.
    train, holdout : (X, y) or (X, y, weights), optional
        As in `Tree.prune`. The errors on them are shown. No row is written into the page.
    rows : dict, optional
        More rows to show the errors on, by name, such as `{"test": (X, y)}`. The segments describe
        the last that is not named "training".
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    name : str, optional
        The name of the data, for the title.
    """
    if isinstance(pruners, str | Pruner):
        pruners = [pruners]
    tree = tree_of(model)
    own = View(tree, pruning=tree.history.trace is not None)
    full, made_by = own.before, Method.last_of(tree)
    tables = NodeTables(own, event)
    scorer = Scorer(own, named_rows(train, holdout, rows), made_by.holds_out)

    def pruning(label: str, view: View, method: Method) -> dict[str, Any]:
        return {
            "name": label,
            "summary": scorer.summary(view.after),
            **method.wording(),
            **tables.pruning(view),
        }

    prunings = [pruning("This model", own, made_by)]
    if full is not tree:
        prunings.insert(0, pruning("Full tree", View(full), Method(None, "")))
    first = len(prunings) - 1
    for choice in _usual_pruners(train, holdout) if pruners is None else pruners:
        if pruner := make_pruner(choice):
            pruned = full.prune(pruner, train=train, holdout=holdout)
            method = Method.last_of(pruned, pruner)
            prunings.append(pruning(method.label, View(pruned, pruning=True), method))
    said = [*scorer.remarks(), *remarks(tree), advice(tree) if tree.n_nodes == 1 else ""]
    data = {
        "classes": own.classes,
        "colours": class_colours(len(own.classes)),
        "tieOrder": tree.schema.class_order.tolist(),
        "costs": None if (costs := tree.decision_rule.unit_costs) is None else costs.tolist(),
        "smoothed": _smoothed(tree),
        "openLevels": depth_that_fits(tree, 0, _OPEN_LEVELS),
        "prunings": prunings,
        "model": first,
        "path": _path(full, tables, scorer),
        **tables.full_tree(),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Template(_read("page.html")).substitute(
        title=escape(_title(tree, name)),
        remarks=escape(legible(" ".join(said))),
        segments=segments_html(tree, rows or {}, event),
        style=_read("page.css"),
        script="\n".join(map(_read, _SCRIPTS)),
        data=text.replace("<", r"\u003c"),  # With no "<" in it, nothing can end its element.
    )


def _read(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _title(tree: Tree, name: str | None) -> str:
    classes, target = list(map(str, tree.schema.classes.tolist())), tree.schema.target
    few = len(classes) <= _MOST_CLASSES_IN_A_TITLE
    choices = " or ".join(classes) if few else f"{len(classes):,} classes"
    subject = choices if target is None else f"{target} ({choices})"
    return legible(
        f"{name}: a tree that predicts {subject}" if name else f"A tree that predicts {subject}"
    )


def _smoothed(tree: Tree) -> dict[int, list[float]] | None:
    """Each leaf's probabilities, if they do not follow from its counts."""
    if tree.smoothing.smoothing is None:
        return None
    leaves = np.flatnonzero(tree.is_leaf)
    return dict(zip(leaves.tolist(), tree.probabilities[leaves].round(12).tolist(), strict=True))


def _usual_pruners(train: object, holdout: object) -> list[Pruner]:
    pruners = [EBP(raising=train is not None), PEP(), MEP(), MDL()]
    return pruners if holdout is None else [*pruners, REP(), CVP(), CCP()]


def _path(tree: Tree, tables: NodeTables, scorer: Scorer) -> dict[str, Any]:
    path = weakest_link_path(tree)
    table = path.table()
    sizes = zip(table["leaves"].tolist(), table["errors"].tolist(), strict=True)
    return {
        "name": "CCP path",
        **Method(CCP(), "CCP", ("cut_at", "alpha")).wording(),
        "alphas": [float(f"{alpha:.4g}") for alpha in path.values.tolist()],
        "summaries": [scorer.summary_of_leaves(*size) for size in sizes],
        "cutAt": np.where(tree.is_leaf, 0, path.step_of_node)[tables.shown].tolist(),
    }
