"""The boxes of a drawing: which nodes get one, and what each says."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from c45._util.text import counted
from c45.tree.picture.view import Face, Fate, View

if TYPE_CHECKING:
    from c45.tree.tree import Tree

MOST_ROWS = 48


@dataclass(eq=False, repr=False)
class Card:
    branch: str
    title: str
    face: Face
    fate: Fate
    tooltip: str = ""
    verdict: list[tuple[str, str]] = field(default_factory=list)
    folded: str = ""  # what is hidden behind it
    children: list["Card"] = field(default_factory=list)


def depth_that_fits(tree: "Tree", root: int, deepest: int) -> int:
    """The most levels below `root` that end in few enough rows. It is never less than one."""
    level, rows = np.array([root]), 1
    for depth in range(deepest):
        tests = level[~tree.is_leaf[level]]
        level = np.flatnonzero(np.isin(tree.shape.parent[1:], tests)) + 1
        empty = level[tree.weight[level] == 0]
        rows += len(level) - len(tests) - len(empty) + len(np.unique(tree.shape.parent[empty]))
        if rows > MOST_ROWS or not len(tests):
            return max(depth, 1)
    return deepest


def make_cards(view: View, root: int, depth: int, most_branches: int | None) -> list[Card]:
    """The cards for `depth` levels below `root`, parents first."""
    tree = view.before
    n_leaves = tree.shape.sum_over_leaves(np.ones(tree.n_nodes, int))
    cards = [_card(view, root, "")]
    pending = [(cards[0], root, 0)]
    while pending:
        card, node, level = pending.pop()
        if level == depth:
            if not tree.is_leaf[node]:
                card.folded = f"{counted(n_leaves[node], 'leaf', 'leaves')} under #{node}"
            continue
        children = [child for child in tree.shape.children(node) if not view.withheld[child]]
        if n_withheld := tree.shape.n_children[node] - len(children):
            title = f"{counted(n_withheld, 'branch', 'branches')} not shown"
            card.children.append(Card("…", title, Face(title, 0, "", []), "gone"))
        empty = [child for child in children if _is_empty_leaf(view, child)]
        others = sorted(set(children) - set(empty), key=lambda c: (-tree.weight[c], c))
        shown = sorted(others[:most_branches])
        for child in shown:
            card.children.append(_card(view, child, view.outcome(child)))
            pending.append((card.children[-1], child, level + 1))
        if hidden := len(others) - len(shown):
            title = counted(hidden, "smaller branch", "smaller branches")
            card.children.append(Card("…", title, Face(title, 0, "", []), view.fate[others[-1]]))
        if empty:  # They all predict as their parent does, so one card serves.
            first, *rest = map(view.outcome, empty)
            branch = ", ".join([first, *(outcome.removeprefix("= ") for outcome in rest)])
            card.children.append(_card(view, empty[0], branch))
        cards += card.children
    return cards


def _is_empty_leaf(view: View, node: int) -> bool:
    tree, at = view.locate(node)
    return bool(view.before.is_leaf[node] and tree.weight[at] == 0)


def _card(view: View, node: int, branch: str) -> Card:
    face, fate = view.face(node), view.fate[node]
    title = view.classes[face.label] if face.test is None else face.test
    shares = (f"{view.classes[k]}: {share:.1%}" for k, share in face.shares)
    figures = (f"{name}: {value}" for name, value in view.figures(node))
    card = Card(branch, title, face, fate)
    card.tooltip = "\n".join([f"#{node} {branch}".strip(), title, *shares, *figures])
    if fate == "pruned":
        card.verdict = [(f"pruned: {view.test(node)}", ""), *view.figures(node)]
    elif fate == "replaced":
        card.verdict = [("replaced by a branch", ""), *view.figures(node)]
    return card
