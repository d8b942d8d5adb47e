"""A working as a LaTeX document, with its formulas set as mathematics and its trees drawn."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from c45._util.escapes import for_latex
from c45._util.text import width
from c45.tree.text import format_cases
from c45.tree.working.steps import Formula, Step, figure, rows_of

if TYPE_CHECKING:
    from c45.tree.tree import Tree

_PREAMBLE = r"""% Compile with xelatex.
\documentclass{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{amsmath,booktabs,iftex,tikz}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
% A table or a tree is shrunk if it is wider than the page.
\newsavebox{\exhibit}
\newcommand{\fit}[1]{\sbox{\exhibit}{#1}\nopagebreak{\centering\ifdim\wd\exhibit>\linewidth
\resizebox{\linewidth}{!}{\usebox{\exhibit}}\else\usebox{\exhibit}\fi\par}}
"""
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_AS_MATHEMATICS = {
    r"sqrt\((.*)\)$": r"\\sqrt{\1}",
    r"([\d.]+)/([\d.]+)": r"\\tfrac{\1}{\2}",  # A slash between spaces stays a slash.
    r" \* log2": r" \\log_2",
    r"log2": r"\\log_2",
    r"\*": r"\\times",
    r"\.\.\.": r"\\cdots",
}
_ROWS_ON_A_PAGE = 40
_MOST_LEVELS, _LONGEST_LABEL = 10, 40
_WIDEST = 90  # In em, which is almost twice the page.
_EM_PER_CELL, _EM_PER_LEVEL = 0.5, 6.5


def document(title: str, source: str, steps: Iterable[Step]) -> str:
    blocks = [rf"\section*{{{_text(title)}}}", _text(source)]
    for step in steps:
        blocks += [step.title and rf"\subsection*{{{_text(step.title)}}}", _text(step.text)]
        for part in step.parts():
            if isinstance(part, list):
                blocks.append(_indented(map(_formula, part)))
            elif isinstance(part, str):
                blocks.append(_indented(rf"\texttt{{{_text(line)}}}" for line in part.splitlines()))
            else:
                blocks.append(_table(part) if isinstance(part, pd.DataFrame) else _picture(part))
    body = "\n\n".join(filter(None, blocks))
    fonts = "\\usepackage[scheme=plain]{ctex}\n" if _CHINESE.search(body) else ""
    return f"{_PREAMBLE}{fonts}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _text(text: str) -> str:
    escaped = for_latex(text).replace(r"\textless{}=", r"$\le$").replace('"', r"\textquotedbl{}")
    escaped = escaped.replace(r"\textgreater{}=", r"$\ge$").replace("'", r"\textquotesingle{}")
    return re.sub(r"([-`!?,])(?=[-`,])", r"\1{}", escaped)  # Or TeX would join them into one sign.


def _indented(lines: Iterable[str]) -> str:
    paragraphs = "\n".join(rf"\hangindent=3em {line}\par" for line in lines)
    return f"{{\\raggedright\\leftskip=2em\\parskip=0.5ex\n{paragraphs}}}"


def _formula(formula: Formula) -> str:
    terms = formula.terms
    for plain, mathematics in _AS_MATHEMATICS.items():
        terms = re.sub(plain, mathematics, terms)
    sides = filter(None, dict.fromkeys([terms, figure(formula.value)]))
    return f"{_text(formula.name)} ${{}}= {' = '.join(sides)}$"


def _table(frame: pd.DataFrame) -> str:
    head, *rows = (" & ".join(map(_text, row)) + r" \\" for row in rows_of(frame))
    top = [rf"\fit{{\begin{{tabular}}{{l{'r' * frame.shape[1]}}}\toprule", head, r"\midrule"]
    return "\n\n".join(
        "\n".join([*top, *rows[start : start + _ROWS_ON_A_PAGE], r"\bottomrule\end{tabular}}"])
        for start in range(0, len(rows), _ROWS_ON_A_PAGE)
    )


class _Layout(NamedTuple):
    """Each node has a strip of the page, as wide as its labels or as its children's strips."""

    depths: dict[int, int]  # Of the nodes that are drawn, parents first.
    labels: dict[int, list[str]]
    centres: dict[int, float]
    width: float


def _layout(tree: "Tree", last_level: int) -> _Layout:
    depths = {0: 0}
    for node in (waiting := [0]):
        if depths[node] < last_level:
            depths |= dict.fromkeys(tree.shape.children(node), depths[node] + 1)
            waiting += tree.shape.children(node)
    children = {node: [c for c in tree.shape.children(node) if c in depths] for node in depths}
    labels = {node: _labels(tree, node, is_end=not children[node]) for node in depths}
    room: dict[int, float] = {}
    needed: dict[int, float] = {}
    for node in reversed(depths):
        needed[node] = sum(room[child] for child in children[node])
        room[node] = max(_EM_PER_CELL * max(map(width, labels[node])) + 2, needed[node])
    centres = {0: room[0] / 2}
    for node in depths:
        edge = centres[node] - needed[node] / 2
        for child in children[node]:
            centres[child], edge = edge + room[child] / 2, edge + room[child]
    return _Layout(depths, labels, centres, room[0])


def _picture(tree: "Tree") -> str:
    """From the root down, as books draw it. A large tree ends at the last level that is legible."""
    layouts = (_layout(tree, level) for level in range(1, min(tree.depth, _MOST_LEVELS) + 1))
    *_, layout = _layout(tree, 0), *takewhile(lambda deeper: deeper.width <= _WIDEST, layouts)
    lines, labels = [], layout.labels
    for node, depth in layout.depths.items():
        outcome, *inside = (_text(label) for label in labels[node])
        place = f"({layout.centres[node]:.2f},{-_EM_PER_LEVEL * depth:.1f})"
        style = "rounded corners,fill=black!7" if tree.is_leaf[node] else "sharp corners"
        content = r"\\".join(f"{{{label}}}" for label in inside)
        lines.append(rf"\node[draw,align=center,{style}] (n{node}) at {place} {{{content}}};")
        if node:
            lines.append(
                rf"\draw (n{tree.shape.parent[node]}.south) -- ++(0,-0.7) -| (n{node}.north) "
                rf"node[pos=0.76,fill=white,inner sep=1pt] {{{outcome}}};"
            )
    start = r"\fit{\small\begin{tikzpicture}[x=1em,y=1em]"
    return "\n".join([start, *lines, r"\end{tikzpicture}}"])


def _labels(tree: "Tree", node: int, is_end: bool) -> list[str]:
    """The outcome that leads to a node, and then the lines in its box."""
    outcome = tree.condition(node).outcome.removeprefix("= ") if node else ""
    if tree.is_leaf[node]:
        cases = format_cases(tree.weight[node], tree.errors[node])
        inside = [str(tree.schema.classes[tree.prediction[node]]), f"({cases})"]
    else:
        n_leaves = tree.shape.sum_over_leaves(np.ones(tree.n_nodes, int))[node] if is_end else 0
        inside = [tree.test(node).column.name, f"{n_leaves:,} leaves" if is_end else f"node {node}"]
    texts = [outcome, *inside]
    return [t if len(t) <= _LONGEST_LABEL else f"{t[: _LONGEST_LABEL - 3]}..." for t in texts]
