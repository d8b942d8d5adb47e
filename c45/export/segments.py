"""A table of segments as CSV, and its charts of gains and calibration as SVG."""

from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from c45._util.text import inert
from c45.errors import InputError
from c45.tree.picture.elements import GREY, PALE, RULE, document, rect, tag, text_lines
from c45.tree.picture.layout import LINE
from c45.tree.picture.style import class_colours, legible, text_width, wrap

_SIDE, _LEFT, _TOP = 300, 52, 44  # Of the square plot, in pixels.
_MOST_POINTS = 30  # More leaves than this are not marked in gains, and are pooled in calibration.
_POOLS = 10
_TEXT_COLUMNS = ("rule", "prediction", "event")


def as_csv(segments: pd.DataFrame) -> bytes:
    """Text that is not ASCII gets a byte order mark, without which Excel misreads it."""
    cells = {name: segments[name].astype(str).map(inert) for name in _TEXT_COLUMNS}
    text = segments.assign(**cells).to_csv(lineterminator="\n")
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")


def to_gains_svg(segments: pd.DataFrame, *, font: str | None = None) -> str:
    """Draw the share of the events that the best segments hold, against their share of the rows.

    Parameters
    ----------
    segments : DataFrame
        From `Tree.segments`, for one event. Other rows are drawn beside the training rows.
    font : str, optional
        As in `to_svg`.
    """
    samples = _samples(segments)
    if segments["event"].nunique() > 1:
        raise InputError("A gains chart is for one class. Choose it as the segments' event.")
    marks = []
    for _, colour, table in samples:
        points = table[["cumulative_share", "cumulative_gain"]].dropna()
        xs, ys = _place(points["cumulative_share"], points["cumulative_gain"], top=1)
        corners = dict.fromkeys(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        line = " ".join([f"{_LEFT},{_TOP + _SIDE}", *corners])
        marks.append(tag("polyline", points=line, fill="none", stroke=colour, stroke_width=2))
        if len(points) <= _MOST_POINTS:
            for (leaf, share, gain), x, y in zip(points.itertuples(), xs, ys, strict=True):
                note = f"Up to leaf {leaf}: {gain:.1%} of the events in {share:.1%} of the rows"
                marks.append(_dot(x, y, colour, note))
    event = _event(segments)
    axes = ("Share of the rows, best segments first", f"Share of all {event}")
    caption = ["A better tree rises sooner.", "Rows picked at random would follow the dashed line."]
    return _chart(f"Gains for {event}", axes, 1, marks, samples, caption, font)


def to_calibration_svg(segments: pd.DataFrame, *, font: str | None = None) -> str:
    """Draw each segment's rate, with its interval, against the model's probability.

    Parameters
    ----------
    segments : DataFrame
        From `Tree.segments`. More than 30 are pooled by probability, into up to 10 points. If it
        has other rows, only those are drawn, since training rows flatter a tree.
    font : str, optional
        As in `to_svg`.
    """
    _, colour, table = sample = _samples(segments)[-1]
    table = table.dropna(subset="rate")
    caption = "A point is a leaf, with its 95% interval."
    if len(table) > _MOST_POINTS:
        table, caption = _pooled(table), "A point pools leaves of similar probability."
    highest = table.filter(["probability", "rate", "rate_high"]).to_numpy().max()
    top = next(limit for limit in (0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1) if highest <= limit)
    marks = []
    for name, point in table.iterrows():
        x, y = _place(point["probability"], point["rate"], top)
        if "rate_low" in point:
            _, (low, high) = _place(0, point[["rate_low", "rate_high"]].to_numpy(float), top)
            marks.append(tag("path", d=f"M{x:.1f} {low:.1f}V{high:.1f}", stroke=colour))
            name = f"Leaf {name}"
        note = f"{name}: probability {point['probability']:.1%}, rate {point['rate']:.1%}"
        marks.append(_dot(x, y, colour, note))
    lines = [caption, "On the dashed line, the probability is right."]
    axes = ("The model's probability", "Observed rate")
    return _chart(f"Calibration for {_event(segments)}", axes, top, marks, [sample], lines, font)


def _samples(segments: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame]]:
    """The name, colour and figures of the training rows, and then of any others."""
    if not isinstance(segments, pd.DataFrame) or "cumulative_gain" not in segments:
        raise InputError(f"This {type(segments).__name__} is no table from tree.segments().")
    blue, orange = class_colours(2)
    training = segments.filter(regex="^training_").rename(columns=lambda name: name[9:])
    if training.empty:
        return [(_named("Training", segments), blue, segments)]
    return [
        (_named("Training", training), blue, training),
        (_named("Test", segments), orange, segments),
    ]


def _named(name: str, table: pd.DataFrame) -> str:
    size = f" ({table['rows'].sum():,.0f})" if "rows" in table else ""
    return f"{name} rows{size}{', weighted' if 'weight' in table else ''}"


def _event(segments: pd.DataFrame) -> str:
    if segments["event"].nunique() > 1:
        return "each leaf's class"
    return f"class {wrap(legible(segments['event'].iloc[0]), 1, cells=24)[0]}"


def _pooled(table: pd.DataFrame) -> pd.DataFrame:
    """Runs of leaves by probability, each with about the same weight."""
    table = table.sort_values("probability", kind="stable")
    weight = table["weight" if "weight" in table else "rows"]
    so_far = weight.cumsum().groupby(table["probability"]).transform("mean")  # Ties stay together.
    pool = (so_far / weight.sum() * _POOLS).astype(int).clip(upper=_POOLS - 1)
    sums = table[["probability", "rate"]].mul(weight, axis=0).groupby(pool).sum()
    means = sums.div(weight.groupby(pool).sum(), axis=0)
    return means.set_axis([f"{n:,} leaves" for n in weight.groupby(pool).size()])


def _place(x: Any, y: Any, top: float) -> tuple[Any, Any]:
    return _LEFT + _SIDE * x / top, _TOP + _SIDE * (1 - y / top)


def _dot(x: float, y: float, colour: str, note: str) -> str:
    return tag("circle", tag("title", escape(note)), cx=x, cy=y, r=3.5, fill=colour)


def _chart(
    title: str,
    axes: tuple[str, str],
    top: float,
    marks: list[str],
    samples: list[tuple[str, str, Any]],
    caption: list[str],
    font: str | None,
) -> str:
    bottom, right = _TOP + _SIDE, _LEFT + _SIDE
    parts, x = text_lines([title], 0, 10, font_weight="bold"), 0.0
    for name, colour, _ in samples:
        parts += [rect(x, 20, 11, 11, colour, rx=2), *text_lines([name], x + 15, 30)]
        x += 20 + text_width(name)
    parts += _grid(top)
    diagonal = f"M{_LEFT} {bottom}L{right} {_TOP}"
    parts += [tag("path", d=diagonal, stroke=RULE, stroke_dasharray="4 4"), *marks]
    parts += text_lines([axes[0]], _LEFT + _SIDE / 2, bottom + 36, text_anchor="middle")
    upright = {"transform": "rotate(-90)", "text_anchor": "middle"}
    parts += text_lines([axes[1]], -_TOP - _SIDE / 2, 8, **upright)
    parts += text_lines(caption, 0, bottom + 60, fill=GREY)
    return document(parts, max(right + 10, x), bottom + 48 + LINE * len(caption), title, font)


def _grid(top: float) -> Iterator[str]:
    for value in np.linspace(0, top, 6).tolist():
        (x, y), label = _place(value, value, top), [f"{round(100 * value, 1):g}%"]
        yield tag("path", d=f"M{x:g} {_TOP}v{_SIDE}M{_LEFT} {y:g}h{_SIDE}", stroke=PALE)
        yield from text_lines(label, x, _TOP + _SIDE + 17, fill=GREY, text_anchor="middle")
        yield from text_lines(label, _LEFT - 6, y + 4, fill=GREY, text_anchor="end")
