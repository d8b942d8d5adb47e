"""Pictures of a comparison. Each is a matplotlib Figure that pyplot does not hold on to."""

import io
import math
import textwrap
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from c45._util.text import printable, width
from c45.comparison.statistics import geometric_means
from c45.errors import InputError
from c45.tree import Tree

try:
    from matplotlib import rcParams
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.font_manager import get_font_names
    from matplotlib.ticker import PercentFormatter
except ModuleNotFoundError as error:
    raise InputError("Plots and reports need an extra. Run: pip install 'c45[plot]'") from error

# Matplotlib's own font has no Chinese. These come with Linux, macOS and Windows.
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"),
    *("PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei"),
)
_MARKERS = "os^Dv<>PXp*"  # Eleven, so that with ten colours no pair repeats before 110 learners.
_LINE_CELLS, _LINE_INCHES, _PANELS_ACROSS = 34, 0.19, 4


class Picture(Figure):
    """A Figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := io.BytesIO(), format="png")
        return png.getvalue()


def critical_difference(ranks: pd.Series, difference: float) -> Figure:
    """Average ranks on a line, with bars over those within `difference` (Demšar, 2006)."""
    if math.isnan(difference):
        raise InputError("Ranks need two learners with results on the same two sets. Add more.")
    ranks, last = ranks.sort_values(kind="stable"), len(ranks)
    labels = [_label(f"{name} ({rank:.2f})") for name, rank in ranks.items()]
    bars = _alike(ranks.to_list(), difference)
    # Heights are inches below the line of ranks.
    pitch = 0.08 + _LINE_INCHES * max(map(_lines, labels))
    first_label = 0.1 * (len(bars) + 1) + pitch / 2
    depth = first_label + pitch * (math.ceil(last / 2) - 0.5)
    figure = Picture(figsize=(5.2 + 2 * _inches(labels), depth + 0.9), layout="constrained")
    axes = figure.add_subplot(xlim=(1, last), ylim=(depth, 0), yticks=[])
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.xaxis.tick_top()
    axes.set_xticks(range(1, last + 1, math.ceil(last / 15)))
    axes.set_title(
        f"Average rank; 1 is the best\nA bar joins ranks within {difference:.2f} "
        "of each other, the critical difference",
        fontsize="medium",
    )
    for place, (label, rank) in enumerate(zip(labels, ranks, strict=True)):
        side, row, edge = (-1, place, 1) if place < last / 2 else (1, last - 1 - place, last)
        x, y = edge + side * 0.03 * (last - 1), first_label + pitch * row
        axes.plot([rank, rank, x], [0, y, y], color="0.4", linewidth=1, clip_on=False)
        x += side * 0.01 * (last - 1)
        axes.text(x, y, label, ha="right" if side < 0 else "left", va="center", **_as_text())
    for row, ends in enumerate(bars, 1):
        axes.plot(ends, [0.1 * row] * 2, color="C0", linewidth=3.5, clip_on=False)
    return figure


def _alike(ranks: list[float], difference: float) -> list[tuple[float, float]]:
    """The ends of the longest runs of sorted ranks that span no more than `difference`."""
    first_by_last: dict[int, int] = {}
    for first, rank in enumerate(ranks):
        last = max(place for place, other in enumerate(ranks) if other - rank <= difference)
        first_by_last.setdefault(last, first)
    return [(ranks[first], ranks[last]) for last, first in first_by_last.items() if first < last]


def error_against_size(scores: pd.DataFrame, by_dataset: bool = False) -> Figure:
    """Each learner's mean error against its mean number of nodes, over all sets or on each."""
    trees = scores.dropna(subset="nodes").astype({"nodes": float})
    if trees.empty:
        raise InputError("No learner has a size to plot. Compare at least one tree.")
    means = trees.groupby(["dataset", "learner"], sort=False, observed=True)[["nodes", "error"]]
    panels = _by_dataset(means.mean()) if by_dataset else _over_all(means.mean())
    styles: dict[Any, dict[str, Any]] = {
        learner: {"color": f"C{number}", "marker": marker, "markersize": 8, "alpha": 0.8}
        for (number, learner), marker in zip(enumerate(trees["learner"].unique()), cycle(_MARKERS))
    }
    labels = list(map(_label, styles))
    across = min(len(panels), _PANELS_ACROSS)
    down = math.ceil(len(panels) / across)
    wide, high = (6, 4.2) if len(panels) == 1 else (2.6 * across, 2.3 * down + 0.4)
    high = max(high, (_LINE_INCHES + 0.05) * sum(map(_lines, labels)))
    figure = Picture(figsize=(wide + 0.7 + _inches(labels), high), layout="constrained")
    handles = {}
    for position, (title, points) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, position)
        axes.set_title(_label(title, 24 if by_dataset else 60), fontsize="medium", **_as_text())
        for learner, nodes, error in points.itertuples():
            [handles[learner]] = axes.plot(nodes, error, linestyle="", **styles[learner])
        _scale(axes)
    figure.supxlabel("Nodes (log scale)", fontsize="medium")
    figure.supylabel("Error", fontsize="medium")
    legend = figure.legend(
        [handles[learner] for learner in styles], labels, loc="outside right upper", frameon=False
    )
    for text in legend.get_texts():
        text.set(**_as_text())
    return figure


def _by_dataset(means: pd.DataFrame) -> dict[Any, pd.DataFrame]:
    return {name: means.loc[name] for name in means.index.unique("dataset")}


def _over_all(means: pd.DataFrame) -> dict[Any, pd.DataFrame]:
    shared = means.unstack("learner").dropna()
    if shared.empty:
        raise InputError("No data set has results for every tree. Pass by_dataset=True.")
    nodes = geometric_means(shared["nodes"])
    title = f"Mean error and geometric mean size on {len(shared)} data sets"
    points = pd.DataFrame({"nodes": nodes, "error": shared["error"].mean()})
    return {title if len(shared) > 1 else shared.index[0]: points}


def pruning_curve(tree: Tree, title: str = "") -> Figure:
    """Plot the estimated error, or cost, of each pruning that a tree was chosen from.

    Parameters
    ----------
    tree : Tree
        One that a method such as CCP chose from a sequence of prunings.
    title : str, default=""

    Returns
    -------
    matplotlib.figure.Figure
    """
    steps = tree.candidates
    if "standard_error" not in steps:
        raise InputError(
            "This tree was not chosen from a sequence of prunings. "
            "Fit with pruning='ccp', on rows that grow more than one leaf."
        )
    leaves, estimate, spread = (steps[name] for name in ("leaves", "estimate", "standard_error"))
    costly = "cost" in steps
    figure = Picture(figsize=(6, 4.2), layout="constrained")
    axes = figure.add_subplot(xlabel="Leaves (log scale)", ylabel="Cost" if costly else "Error")
    axes.set_title(_label(title, 60), fontsize="medium", **_as_text())
    axes.plot(leaves, estimate, marker=".", label="Estimated, ± 1 SE")
    axes.fill_between(leaves, estimate - spread, estimate + spread, alpha=0.2, linewidth=0)
    training = steps["cost" if costly else "errors"] / tree.weight[0]
    axes.plot(leaves, training, color="0.5", linewidth=1, label="On the training rows")
    limit = (estimate + spread).iloc[int(estimate.argmin())]
    axes.axhline(limit, color="C1", linestyle="--", linewidth=1, label="Least estimate + 1 SE")
    chosen = steps[steps["chosen"]].iloc[0]
    label = f"Chosen: size {chosen['leaves']}, {steps.columns[0]} {chosen.iloc[0]:.3g}"
    axes.plot(chosen["leaves"], chosen["estimate"], "o", color="C3", label=label)
    _scale(axes, percent=not costly)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _scale(axes: Axes, percent: bool = True) -> None:
    """Sizes across, on a log scale but in plain numbers."""
    axes.set_xscale("log")
    axes.margins(0.08)
    least, most = axes.get_xlim()
    digits = 1 if most > 5 * least else 2
    evenly = np.geomspace(least, most, 9)[1::2]
    axes.set_xticks(np.unique([round(float(f"{size:.{digits}g}")) for size in evenly]))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.minorticks_off()
    if percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")


def _label(name: object, cells: int = _LINE_CELLS) -> str:
    """A name folded into lines of about so many cells; a Chinese character fills two."""
    text = printable(str(name))
    return textwrap.fill(text, max(1, cells * len(text) // max(1, width(text))))


def _lines(label: str) -> int:
    return label.count("\n") + 1


def _inches(labels: list[str]) -> float:
    return 0.085 * max(width(line) for label in labels for line in label.split("\n"))


def _as_text() -> dict[str, Any]:
    """Settings for a user's name: never read as a formula, and in a font that has its letters."""
    installed = set(get_font_names())
    family = [*rcParams["font.family"], *(font for font in _CHINESE_FONTS if font in installed)]
    return {"parse_math": False, "usetex": False, "fontfamily": family}
