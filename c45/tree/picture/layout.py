"""Where the cards go. The tree runs from left to right, so a long label costs no height.

Every subtree has a horizontal band to itself, which is why nothing can overlap.
"""

from dataclasses import dataclass

from c45.tree.picture.cards import Card
from c45.tree.picture.style import text_width, wrap

LINE = 15
PADDING = 8
BAR = 6
FORK = 14  # from a box to where its branches part
_ROW_GAP = 9
_NARROWEST = 76
_BOLD = 1.12  # how much wider a leaf's class can be


@dataclass
class Box:
    """A card's lines of text and its measures. `y` is its middle."""

    title: list[str]
    branch: list[str]
    verdict: list[tuple[str, str]]
    width: float
    height: float
    x: float = 0
    y: float = 0

    @classmethod
    def of(cls, card: Card) -> "Box":
        title = wrap(card.title)
        verdict = [(wrap(name, 1, cells=44)[0], value) for name, value in card.verdict]
        rows = [*((line, card.face.counts) for line in title), *verdict]
        rows += [(card.face.note, "")] if card.face.note else []
        scale = _BOLD if card.face.test is None else 1
        widest = max(scale * text_width(left) + PADDING + text_width(right) for left, right in rows)
        height = LINE * len(rows) + BAR + 13 + (4 if len(rows) > len(title) else 0)
        return cls(title, wrap(card.branch), verdict, max(widest + 2 * PADDING, _NARROWEST), height)

    @property
    def right(self) -> float:
        return self.x + self.width


@dataclass
class Layout:
    boxes: dict[Card, Box]
    width: float
    height: float


def arrange(cards: list[Card]) -> Layout:
    boxes = {card: Box.of(card) for card in cards}
    band: dict[Card, float] = {}
    drop: dict[Card, float] = {}  # from the top of the parent's band to the top of its own
    for card in reversed(cards):
        box, filled = boxes[card], 0.0
        for child in card.children:
            drop[child], filled = filled, filled + band[child]
        # The branch's label stands on the line that enters the box.
        above = max(box.height / 2, LINE * len(box.branch) + 2)
        middles = [drop[child] + boxes[child].y for child in card.children] or [0]
        middle = (middles[0] + middles[-1]) / 2
        box.y = max(middle, above)
        for child in card.children:
            drop[child] += box.y - middle
        band[card] = max(box.y + box.height / 2 + _ROW_GAP, filled + box.y - middle)

    top = {cards[0]: 0.0}
    for card in cards:
        boxes[card].y += top[card]
        siblings = [boxes[child] for child in card.children]
        labels = max((text_width(line) for box in siblings for line in box.branch), default=0)
        leaves = [boxes[child] for child in card.children if not child.children]
        widest = max((box.width for box in leaves), default=0)
        for box in leaves:
            box.width = widest
        for child in card.children:
            top[child] = top[card] + drop[child]
            boxes[child].x = boxes[card].right + FORK + labels + 2 * PADDING
    ends = (
        box.right + (2 * PADDING + text_width(card.folded) if card.folded else 0)
        for card, box in boxes.items()
    )
    return Layout(boxes, max(ends), band[cards[0]] - _ROW_GAP)
