"""A tree as SVG. It has no style sheet, ids or scripts, so it can be pasted into any page."""

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

from c45.options.declaration import FLAG, whole
from c45.tree.picture.cards import MOST_ROWS, Card, depth_that_fits, make_cards
from c45.tree.picture.elements import GREY, PALE, RED, RULE, document, rect, tag, text_lines
from c45.tree.picture.layout import BAR, FORK, LINE, PADDING, Box, Layout, arrange
from c45.tree.picture.style import (
    class_colours,
    legible,
    text_width,
    tint,
    wrap,
)
from c45.tree.picture.view import View, remarks, size

if TYPE_CHECKING:
    from c45.tree.tree import Tree

_WIDEST, _DEEPEST = 1700, 12  # unless a depth is given
_FADED = 0.45


def picture(
    tree: "Tree",
    depth: int | None = None,
    root: int = 0,
    pruning: bool = False,
    event: Any = None,
    font: str | None = None,
) -> str:
    """See `c45.export.to_svg`."""
    FLAG.check("pruning", pruning)
    view = View(tree, pruning=pruning, event=event)
    root = view.before.shape.check(root)
    if depth is None:
        depth = depth_that_fits(view.before, root, _DEEPEST)
        while (
            layout := arrange(make_cards(view, root, depth, MOST_ROWS))
        ).width > _WIDEST and depth > 1:
            depth -= 1
    else:
        whole().check("depth", depth)
        layout = arrange(make_cards(view, root, depth, None))

    colours = class_colours(len(view.classes))
    caption = list(_caption(view, layout, root, depth))
    width = max(layout.width, *map(text_width, caption))
    legend, width, top = _legend(view, layout, colours, width)
    bottom = top + layout.height + LINE
    height = bottom + LINE * len(caption)
    parts = [
        *legend,
        f'<g transform="translate(0 {top:g})">',
        *(_branch(layout, card, child) for card in layout.boxes for child in card.children),
        *(_node(card, box, colours) for card, box in layout.boxes.items()),
        "</g>",
        *text_lines(caption, 0, bottom + LINE, fill=GREY),
    ]
    return document(parts, width, height, f"Decision tree: {size(view.after)}", font)


def _caption(view: View, layout: Layout, root: int, depth: int) -> Iterator[str]:
    if view.before is not view.after:
        yield wrap(legible(view.after.pruned_by[-1]), 1, cells=100)[0]
        yield f"Before: {size(view.before)}. After: {size(view.after)}."
    else:
        yield f"{size(view.before)}. Leaves show cases/errors."
    yield from remarks(view.after)
    if root:
        yield f"This is the part under #{root}."
    if any(card.folded for card in layout.boxes):
        yield f"Folded at depth {depth}."


def _legend(
    view: View, layout: Layout, colours: list[str], width: float
) -> tuple[list[str], float, float]:
    """The classes in the drawing, in rows of about `width`, and the room that they take."""
    drawn = {k for card in layout.boxes for k, _ in card.face.shares}
    parts, x, y = [], 0.0, 0
    for k in sorted(drawn):
        name = wrap(view.classes[k], 1, cells=60)[0]
        length = 15 + text_width(name)
        if x and x + length > width:
            x, y = 0, y + LINE + 4
        parts += [rect(x, y, 11, 11, colours[k], rx=2), *text_lines([name], x + 15, y + 10)]
        x, width = x + length + 14, max(width, length)
    return parts, width, y + 2 * LINE


def _branch(layout: Layout, parent: Card, child: Card) -> str:
    start, end = layout.boxes[parent], layout.boxes[child]
    fork, rise = start.right + FORK, end.y - start.y
    bend = max(-6, min(6, rise))
    path = (
        f"M{start.right:.1f} {start.y:.1f}H{fork:.1f}V{end.y - bend:.1f}"
        f"q0 {bend:.1f} 6 {bend:.1f}H{end.x:.1f}"
    )
    gone = child.fate == "gone"
    stroke = {"stroke": RED if parent.fate == "replaced" and not gone else RULE}
    line = tag("path", d=path, fill="none", stroke_dasharray="3 3" if gone else None, **stroke)
    label = text_lines(end.branch, fork + PADDING, end.y - 5 - LINE * (len(end.branch) - 1))
    faded = gone or parent.fate == "replaced"
    return line + tag("g", "".join(label), opacity=_FADED if faded else None)


def _node(card: Card, box: Box, colours: list[str]) -> str:
    face, top = card.face, box.y - box.height / 2
    left, right = box.x + PADDING, box.right - PADDING
    is_leaf, colour = face.test is None, colours[face.label]
    fill = tint(colour) if is_leaf and face.shares else "#fff"
    outline: dict[str, Any] = {
        "rx": 6,
        "stroke": RED if card.verdict else colour if is_leaf else RULE,
        "stroke_dasharray": "3 3" if card.fate == "replaced" or not face.shares else None,
    }
    parts = [tag("title", escape(card.tooltip or card.title))]
    if card.folded:
        parts.append(rect(box.x + 3, top + 3, box.width, box.height, PALE, **outline))
        parts += text_lines([card.folded], box.right + PADDING + 3, box.y + 5, fill=GREY)
    parts.append(rect(box.x, top, box.width, box.height, fill, **outline))
    parts += text_lines(box.title, left, top + LINE + 1, font_weight="bold" if is_leaf else None)
    parts += text_lines([face.counts], right, top + LINE + 1, fill=GREY, text_anchor="end")

    x, y = left, top + LINE * len(box.title) + 6
    parts.append(rect(left, y, right - left, BAR, PALE))
    for k, share in face.shares:
        parts.append(rect(x, y, share * (right - left), BAR, colours[k]))
        x += share * (right - left)
    parts += text_lines([face.note], left, y + BAR + LINE, fill=GREY)
    for row, (name, value) in enumerate(box.verdict, 2 if face.note else 1):
        baseline = y + BAR + LINE * row
        parts += text_lines([name], left, baseline, fill=GREY if value else RED)
        parts += text_lines([value], right, baseline, text_anchor="end")
    return tag("g", "".join(parts), opacity=_FADED if card.fate == "gone" else None)
