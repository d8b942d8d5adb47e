"""A colour for every class."""

from colorsys import hls_to_rgb
from itertools import count

# Okabe and Ito's colours, which colour-blind readers can tell apart. Their black is softened.
_SAFE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#4d4d4d")
_GOLDEN_TURN = 0.381966  # Each hue lands in one of the widest gaps so far.
_LIGHTNESSES = (0.32, 0.78, 0.55)


def class_colours(n_classes: int) -> list[str]:
    """No two are equal, and a class's colour depends only on its position."""
    colours, steps = dict.fromkeys(_SAFE[:n_classes]), count()
    while len(colours) < n_classes:
        step = next(steps)
        hue, saturation = (0.75 + step * _GOLDEN_TURN) % 1, 0.7 - (step * 0.0113) % 0.5
        rgb = hls_to_rgb(hue, _LIGHTNESSES[step % 3], saturation)
        colours["#" + bytes(round(255 * part) for part in rgb).hex()] = None
    return list(colours)


def tint(colour: str) -> str:
    """The colour made pale enough to write on."""
    return "#" + bytes(255 - (255 - part) // 6 for part in bytes.fromhex(colour[1:])).hex()
