"""A tree in Graphviz's DOT language."""

from typing import Any

from c45.export.models import tree_of
from c45.tree.picture.style import class_colours, tint, wrap
from c45.tree.picture.view import View

# In a label, Graphviz reads both backslash escapes and HTML entities.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "&": "&amp;"})


def to_dot(model: Any, *, event: Any = None) -> str:
    """A tree as Graphviz text, with every node named by its number.

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    """
    view = View(tree_of(model), event=event)
    colours = class_colours(len(view.classes))
    lines = [
        "digraph tree {",
        'node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica];',
        "edge [fontname=Helvetica, fontsize=12];",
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
