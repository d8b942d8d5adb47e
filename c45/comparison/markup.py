"""A table with its title and notes, in each format. Users' names stay text in all of them."""

import re
from html import escape
from typing import NamedTuple

import pandas as pd

from c45._util.escapes import for_latex, for_markdown
from c45._util.text import inert, printable, table


class Page(NamedTuple):
    title: str
    head: list[str]
    body: list[list[str]]
    foot: list[list[str]]
    notes: list[str]
    best: frozenset[tuple[int, int]] = frozenset()  # Positions in `rows`. HTML has them in bold.

    @property
    def rows(self) -> list[list[str]]:
        return [self.head, *self.body, *self.foot]


def text(page: Page) -> str:
    # Cells without a mark get room for one, so that the figures line up.
    rows = [
        [name, *(cell if cell.endswith((" +", " -")) else f"{cell}  " for cell in cells)]
        for name, *cells in page.rows
    ]
    notes = "\n".join(map(printable, page.notes))
    return f"{printable(page.title)}\n\n{table(rows, gap=' ')}\n\n{notes}".rstrip()


def markdown(page: Page) -> str:
    lines = [f"| {' | '.join(map(for_markdown, row))} |" for row in page.rows]
    lines.insert(1, "|---|" + "--:|" * (len(page.head) - 1))
    return (
        "\n\n".join([for_markdown(page.title), "\n".join(lines), *map(for_markdown, page.notes)])
        + "\n"
    )


def latex(page: Page) -> str:
    """A table that needs no package."""

    def line(name: str, *cells: str) -> str:
        # A mark takes no room, so that the figures line up.
        figures = (re.sub(r" ([+-])$", r"\\rlap{$^\1$}", for_latex(cell)) for cell in cells)
        return " & ".join([for_latex(name), *figures]) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering",
        # At the usual size, more than four learners run into the margin of an article.
        *[r"\footnotesize\setlength{\tabcolsep}{5pt}"] * (len(page.head) - 1 > 4),
        rf"\caption{{{for_latex(' '.join([f'{page.title}.', *page.notes]))}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(page.head) - 1)}}}",
        r"\hline",
    ]
    for rows in filter(None, ([page.head], page.body, page.foot)):
        lines += [*(line(*row) for row in rows), r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}", ""])


def html(page: Page) -> str:
    def element(tag: str, words: str) -> str:
        return f"<{tag}>{escape(printable(words))}</{tag}>"

    def cell(row: int, column: int, words: str) -> str:
        if (row, column) in page.best:
            return f"<td>{element('strong', words)}</td>"
        return element("td" if row and column else "th", words)

    head, *lines = (
        f"<tr>{''.join(cell(row, *each) for each in enumerate(cells))}</tr>"
        for row, cells in enumerate(page.rows)
    )
    bold = ["Bold marks the best figure in a row, whether or not its lead is significant."]
    parts = [
        # The classes keep a notebook from reading dollar signs as mathematics.
        '<div class="tex2jax_ignore mathjax_ignore"><table>',
        element("caption", page.title),
        f"<thead>{head}</thead>",
        f"<tbody>{''.join(lines[: len(page.body)])}</tbody>",
        f"<tfoot>{''.join(lines[len(page.body) :])}</tfoot>",
        "</table>",
        *(element("p", note) for note in bold * bool(page.best) + page.notes),
        "</div>",
    ]
    return "\n".join(parts)


def csv(frame: pd.DataFrame) -> str:
    """A name that a spreadsheet would run as a formula gets an apostrophe in front."""
    names = {column: frame[column].map(inert) for column in ("dataset", "learner")}
    return frame.assign(**names).to_csv(index=False, lineterminator="\n")
