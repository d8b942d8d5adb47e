"""Users' text made safe for Markdown and LaTeX, so that it stays text."""

import re

from c45._util.text import printable

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # After \\, these start its options.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


def for_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#@]|:(?=//))", r"\\\1", printable(text))


def for_latex(text: str) -> str:
    return printable(text).translate(_LATEX)
