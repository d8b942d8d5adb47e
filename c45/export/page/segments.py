"""The page's table of segments, with its charts."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import pandas as pd

from c45.errors import InputError
from c45.export.page.errors import TRAINING
from c45.export.segments import to_calibration_svg, to_gains_svg
from c45.tree import Tree
from c45.tree.picture.style import legible
from c45.tree.segments import Census, segment_table

_MOST_LEAVES = 2000  # Beyond this, wording the rules would take most of the page's time.
_MOST_LISTED = 500
_LONGEST_RULE = 1000


def segments_html(tree: Tree, rows: Mapping[str, tuple[Any, ...]], event: Any) -> str:
    """The segments in training and, beside that, in the last of any other rows."""
    if tree.n_leaves > _MOST_LEAVES:
        return _paragraph(
            f"The page shows the segments of up to {_MOST_LEAVES:,} leaves, and this tree has "
            f"{tree.n_leaves:,}. Get them from tree.segments(), or from c45 fit --segments FILE."
        )
    name = next((name for name in reversed(list(rows)) if name != TRAINING), TRAINING)
    try:
        training = (
            Census.of_rows(tree, *rows[TRAINING]) if TRAINING in rows else Census.of_training(tree)
        )
        others = [] if name == TRAINING else [Census.of_rows(tree, *rows[name])]
        segments = segment_table(tree, event, training, *others)
    except (InputError, UnicodeEncodeError) as error:
        # A typed-in tree may lack the counts, or a name may be no Unicode. The rest still works.
        return _paragraph(str(error))
    has_one_event = segments["event"].nunique() == 1
    subject = f"the class {segments['event'].iloc[0]}" if has_one_event else "the leaf's own class"
    said = [
        f"Each leaf of the model is a segment. Its rate is the share of its {name} rows that have "
        f"{subject}, and its lift is that rate over the rate in all of them."
    ]
    if name == TRAINING:
        said.append("Training rows flatter a tree, so expect less extreme rates on new ones.")
    listed = segments
    if len(segments) > _MOST_LISTED:
        listed = segments[segments.index.isin(_largest(tree, segments.index))]
        said.append(f"The table has the {_MOST_LISTED} largest of {len(segments):,} segments.")
    charts = [to_gains_svg(segments)] if has_one_event else []
    charts.append(to_calibration_svg(segments))
    table = _table(listed, has_one_event)
    return f'{_paragraph(" ".join(said))}<div class="charts">{"".join(charts)}</div>{table}'


def _largest(tree: Tree, leaves: pd.Index) -> pd.Index:
    return pd.Series(tree.weight[leaves], leaves).nlargest(_MOST_LISTED).index


def _table(segments: pd.DataFrame, has_one_event: bool) -> str:
    intervals = segments["rate_low"].map(_percent) + " to " + segments["rate_high"].map(_percent)
    segments = segments.assign(interval=intervals.where(segments["rate"].notna()))
    columns: dict[str, tuple[str, Callable[[Any], str]]] = {
        "rule": ("Rule", _text),
        "prediction": ("Predicts", _text),
        "rows": ("Rows", _count),
        "weight": ("Weight", _count),
        "events": ("Events", _count),
        "event_weight": ("Event weight", _count),
        "rate": ("Rate", _percent),
        "interval": ("95% interval", str),
        "training_rate": ("Training rate", _percent),
        "lift": ("Lift", "{:.2f}".format),
    }
    if has_one_event:
        columns["cumulative_share"] = ("Rows so far", _percent)
        columns["cumulative_gain"] = ("Events so far", _percent)
    names = [name for name in columns if name in segments]
    lines = ["<th>Leaf" + "".join(f'<th class="{name}">{columns[name][0]}' for name in names)]
    for leaf, *values in segments[names].itertuples(name=None):
        cells = (
            f'<td class="{name}">{"" if pd.isna(value) else columns[name][1](value)}'
            for name, value in zip(names, values, strict=True)
        )
        lines.append(f'<td><button value="{leaf}">{leaf}</button>{"".join(cells)}')
    return f"<table><thead><tr>{lines[0]}<tbody><tr>{'<tr>'.join(lines[1:])}</table>"


def _text(value: object) -> str:
    text = legible(value)
    return escape(text if len(text) <= _LONGEST_RULE else f"{text[:_LONGEST_RULE]} …")


def _paragraph(text: str) -> str:
    return f"<p>{escape(legible(text))}</p>"


def _count(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def _percent(share: float) -> str:
    return f"{share:.1%}"
