"""A page for exploring a tree. Every figure is worked out here; `page.js` only shows them."""

import json
from collections.abc import Sequence
from dataclasses import fields
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from c45._util.text import counted
from c45.export.models import tree_of
from c45.pruning import CCP, CVP, EBP, MDL, MEP, PEP, REP, Pruner, make_pruner
from c45.pruning.weakest_link import weakest_link_path
from c45.tree import Mask, Tree
from c45.tree.explanation import leaf_reason
from c45.tree.picture.cards import depth_that_fits
from c45.tree.picture.style import class_colours, figure, legible, tally, wrap
from c45.tree.picture.view import View, remarks

_OPEN_LEVELS = 12


def to_html(
    model: Any,
    *,
    pruners: str | Pruner | Sequence[str | Pruner] | None = None,
    train: tuple[Any, ...] | None = None,
    holdout: tuple[Any, ...] | None = None,
    event: Any = None,
) -> str:
    """A page for exploring a tree, as the text of an HTML file that loads nothing else.

    It shows the tree before its last pruning pass, and what that pass, each of `pruners` and each
    step of the cost-complexity path make of it.

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    pruners : str, Pruner or a list of them, optional
        The methods to offer. By default, the usual ones that can work with the rows given.
    train, holdout : (X, y) or (X, y, weights), optional
        As in `Tree.prune`. No row is written into the page.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    """
    if isinstance(pruners, str | Pruner):
        pruners = [pruners]
    tree = tree_of(model)
    own = View(tree, pruning=tree.history.trace is not None, event=event)
    full, shown = View(own.before, final=tree, event=event), ~own.withheld
    methods = [_method("Full tree", "Before any of these methods.", full, shown)]
    if tree.history.trace is not None:
        methods.append(_method("This model", tree.pruned_by[-1], own, shown))
    for choice in _usual_pruners(train, holdout) if pruners is None else pruners:
        if pruner := make_pruner(choice):
            pruned = full.before.prune(pruner, train=train, holdout=holdout)
            view = View(pruned, pruning=True, final=tree, event=event)
            about = f"{pruner!r}\n\n{pruner.describe()}"
            methods.append(_method(_name(pruner), about, view, shown))
    data = {
        "classes": full.classes,
        "colours": class_colours(len(full.classes)),
        "parents": full.before.shape.parent.tolist(),
        "nodes": [_describe(full, node) if shown[node] else None for node in range(len(shown))],
        "openLevels": depth_that_fits(full.before, 0, _OPEN_LEVELS),
        "methods": methods,
        "firstMethod": int(tree.history.trace is not None),
        "path": _path(full.before, shown),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    page, style, script = (
        (files(__package__) / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    # With no "<" in the data, nothing in it can end its element.
    return Template(page).substitute(style=style, script=script, data=text.replace("<", r"\u003c"))


def _usual_pruners(train: object, holdout: object) -> list[Pruner]:
    pruners = [EBP(raising=train is not None), PEP(), MEP(), MDL()]
    return pruners if holdout is None else [*pruners, REP(), CVP(), CCP()]


def _name(pruner: Pruner) -> str:
    """The method, with the settings that are not its defaults."""
    defaults = {field.name: repr(field.default) for field in fields(pruner)}
    changed = [f"{k}={v!r}" for k, v in pruner.get_params().items() if repr(v) != defaults[k]]
    return wrap(legible(" ".join([type(pruner).__name__, *changed])), 1)[0]


def _describe(view: View, node: int) -> dict[str, Any]:
    tree, at = view.locate(node)
    weights = tree.distribution[at].tolist()
    if tree.is_leaf[at]:
        note = legible(leaf_reason(tree, at) if at else tree.why_leaf())
    else:
        scores = f", with gain {tree.gain[at]:.3g} and split info {tree.split_info[at]:.3g}"
        note = f"It tests {view.test(node)}{scores if tree.growth else ''}."
        if view.tests_private(node):
            note += " Its branches are left out, because they may name people."
    face, parent = view.face(node), int(view.before.shape.parent[node])
    if face.test and face.note:
        note += f" Threshold: {face.note}."
    return {
        "branch": f"{view.test(parent)} {view.outcome(node)}" if node else "All cases",
        "label": face.label,
        "counts": tally(float(tree.weight[at]), float(tree.errors[at])),
        "rate": "" if face.test else face.note,
        "classes": [(k, figure(weights[k]), f"{share:.1%}") for k, share in face.shares],
        "note": note if node else " ".join([note, *remarks(tree)]),
    }


def _method(name: str, about: str, view: View, shown: Mask) -> dict[str, Any]:
    before, after = view.before, view.after
    nodes = np.flatnonzero(shown & [view.survives(node) for node in range(before.n_nodes)])
    places = np.array(view.place)[nodes]
    # Raising moves cases, tidying narrows subsets, and thresholds are softened after pruning.
    changed = (before.distribution[nodes] != after.distribution[places]).any(axis=1)
    changed |= before.is_leaf[nodes] != after.is_leaf[places]
    changed |= (before.tests.subset_start[before.shape.parent[nodes]] >= 0) | (
        after.tests.soft is not before.tests.soft
    )
    return {
        "name": name,
        "about": "\n".join(map(legible, about.splitlines())),
        "summary": _summary(after.n_leaves, float(after.errors[after.is_leaf].sum()), after),
        "fates": "".join(fate[0] for fate in view.fate),
        "figures": {node: view.figures(node) for node in view.judgement if shown[node]},
        "changed": {node: _describe(view, node) for node in nodes[changed].tolist()},
    }


def _path(tree: Tree, shown: Mask) -> dict[str, Any]:
    path = weakest_link_path(tree)
    table = path.table()
    alphas, leaves, errors = (table[name].tolist() for name in ("alpha", "leaves", "errors"))
    return {
        "about": CCP.describe(),
        "steps": [
            f"alpha {alpha:.4g}: {_summary(n, wrong, tree)}"
            for alpha, n, wrong in zip(alphas, leaves, errors, strict=True)
        ],
        "cutAt": path.step_of_node.tolist(),
        "figures": {
            node: [(name, figure(values.item(node))) for name, values in path.figures.items()]
            for node in np.flatnonzero(shown & ~tree.is_leaf).tolist()
        },
    }


def _summary(n_leaves: int, errors: float, tree: Tree) -> str:
    errors = round(errors, 2) + 0.0
    rate = errors / tree.weight[0]
    return f"{counted(n_leaves, 'leaf', 'leaves')}, training errors {figure(errors)} ({rate:.1%})"
