"""One tree as indented text, as SVG, or in Graphviz's DOT language."""

from typing import Any

from c45.export.models import tree_of
from c45.tree.picture.style import class_colours, font_name, tint, wrap
from c45.tree.picture.svg import picture
from c45.tree.picture.view import View
from c45.tree.text import indented_text

# In a label, Graphviz reads both backslash escapes and HTML entities.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "&": "&amp;"})


def to_text(model: Any, *, node_numbers: bool = False, event: Any = None) -> str:
    """The tree as it prints: a line for each branch, and each leaf's class and (cases/errors).

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    node_numbers : bool, default=False
        End each line with its node's number.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    """
    return indented_text(tree_of(model), node_numbers, event)


def to_svg(
    model: Any,
    *,
    depth: int | None = None,
    root: int = 0,
    pruning: bool = False,
    event: Any = None,
    font: str | None = None,
) -> str:
    """A picture of a tree, as the text of an SVG file.

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    depth : int, optional
        The levels to draw. By default, as many as stay easy to read.
    root : int, default=0
        The node to start from.
    pruning : bool, default=False
        Draw the tree before its last pruning pass, with the cut parts faded and the figures that
        decided each cut.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    font : str, optional
        The name of a font that the viewer has, such as "Noto Sans CJK SC".
    """
    return picture(tree_of(model), depth, root, pruning, event, font)


def to_dot(model: Any, *, event: Any = None, font: str | None = None) -> str:
    """A tree as Graphviz text, with every node named by its number.

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    font : str, optional
        The name of a font that the viewer has, such as "Noto Sans CJK SC".
    """
    face = "Helvetica" if font is None else f'"{font_name(font)}"'
    view = View(tree_of(model), event=event)
    colours = class_colours(len(view.classes))
    lines = [
        "digraph tree {",
        f'node [shape=box, style="rounded,filled", fillcolor=white, fontname={face}];',
        f"edge [fontname={face}, fontsize=12];",
        "ordering=out;",
    ]
    for node, parent in enumerate(view.before.shape.parent.tolist()):
        test, label, counts, _, note = view.face(node)
        if test is None:
            paint = f'color="{colours[label]}", fillcolor="{tint(colours[label])}"'
            lines.append(f"{node} [label={_label(view.classes[label], counts, note)}, {paint}];")
        else:
            lines.append(f"{node} [label={_label(test, counts, note)}];")
        if node:
            lines.append(f"{parent} -> {node} [label={_label(view.outcome(node))}];")
    return "\n  ".join(lines) + "\n}\n"


def _label(*texts: str) -> str:
    lines = (line for text in texts if text for line in wrap(text, None, cells=48))
    return '"' + r"\n".join(line.translate(_ESCAPES) for line in lines) + '"'
