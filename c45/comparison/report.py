"""A comparison as one HTML page, which runs no script and loads nothing."""

import io
import warnings
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING

from c45._util.text import printable
from c45.comparison import markup, plots
from c45.comparison.conclusion import conclusion
from c45.comparison.summary import T_TESTS, Summary
from c45.errors import InputError
from c45.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Comparison of learners</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 88rem; margin: 2rem auto; padding: 0 1rem }
div { overflow-x: auto; margin-bottom: 2rem }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
caption { text-align: left; font-size: 15px; padding-bottom: .4rem }
th, td { padding: .2rem .6rem; text-align: right }
th { vertical-align: bottom; max-width: 14rem; overflow-wrap: break-word }
th:first-child { text-align: left; min-width: 7rem }
td { white-space: nowrap }
thead, tbody { border-bottom: 1px solid #888 }
tbody tr:nth-child(even) { background: #f3f5f7 }
p { margin: .4rem 0; max-width: 60rem; overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: fit-content(30%) 1fr; gap: .2rem 1rem }
dt, dd { margin: 0; overflow-wrap: anywhere }
dt { font-weight: bold }
img { display: block; max-width: 100%; margin: 1rem 0 }
.curves img { display: inline; width: 28rem }
</style>
<h1>Comparison of learners</h1>"""
_SPREADS = {
    "corrected": "Splits share training rows, so the standard errors and t-tests have Nadeau and "
    "Bengio's (2003) correction, which widens them.",
    "plain": "The tables' standard errors and t-tests take the splits to be independent, so they "
    "find too many differences. The conclusion uses Nadeau and Bengio's (2003) corrected test.",
}


def page(summaries: Sequence[Summary], curves: Mapping[str, Tree]) -> str:
    """The conclusion, each summary with its tests, errors against sizes, and pruning curves."""
    parts = [_HEAD, *_opening(summaries), *(part for each in summaries for part in _section(each))]
    result = summaries[0].comparison
    sizes = result.scores.dropna(subset="nodes")
    if not sizes.empty:
        parts.append("<h2>Error against size</h2>")
        with suppress(InputError):  # Failures have left no set that all the trees share.
            shared = sizes[sizes["dataset"].isin(result.summary()._complete.index)]  # As the table.
            parts.append(_image(plots.error_against_size(shared), "Mean error against size"))
        if sizes["dataset"].nunique() > 1:
            panels = plots.error_against_size(sizes, by_dataset=True)
            parts.append(_image(panels, "Error against size on each data set"))
    if curves:
        images = (_image(plots.pruning_curve(tree, name), name) for name, tree in curves.items())
        parts += ['<h2>Pruning curves</h2><div class="curves">', *images, "</div>"]
    return "\n".join([*parts, "</html>\n"])


def _opening(summaries: Sequence[Summary]) -> Iterator[str]:
    result = summaries[0].comparison
    yield "<h2>Conclusion</h2>"
    for summary in summaries:
        yield f"<p><strong>{_plain(summary.metric)}.</strong> {_plain(conclusion(summary))}</p>"
    if result.optimal:
        names = _plain(", ".join(result.optimal))
        yield f"<p>Having seen the test rows, {names} is a yardstick and never counts as best.</p>"
    yield "<h2>Learners and method</h2><dl>"
    for name, words in result._about.items():
        yield f"<dt>{_plain(name)}</dt><dd>{_plain(words)}</dd>"
    yield f"</dl><p>Every learner was scored on the same rows, in {_plain(result.method)}."
    yield f"{_SPREADS[summaries[0].t_test]}</p>"


def _section(summary: Summary) -> Iterator[str]:
    yield f"<h2>{_plain(summary.metric)}</h2>"
    yield summary.to_html()
    if summary.friedman:
        figure = plots.critical_difference(summary.ranks, summary.critical_difference)
        yield _image(figure, "Critical-difference diagram")
    p_values = summary.p_values.map("{:.3g}".format, na_action="ignore").fillna("n/a")
    if not p_values.empty:
        title = f"{T_TESTS[summary.t_test].capitalize()} against {summary.baseline}"
        rows = [list(map(str, row)) for row in p_values.itertuples()]
        table = markup.html(markup.Page(title, ["dataset", *p_values.columns], rows, [], []))
        yield f"<details><summary>p-values by data set</summary>{table}</details>"


def _image(figure: "Figure", description: str) -> str:
    """Text stays text in the SVG, so the reader's browser finds a font for any script."""
    from matplotlib import rc_context

    settings = rc_context({"svg.fonttype": "none", "svg.hashsalt": "c45"})
    with settings, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
    return f'<img alt="{_plain(description)}" src="{source}">'


def _plain(text: str) -> str:
    return escape(printable(str(text)))
