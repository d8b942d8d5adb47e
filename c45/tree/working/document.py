"""A whole working, as text, Markdown, HTML or LaTeX."""

import textwrap
from dataclasses import dataclass
from html import escape

from c45._util.escapes import for_markdown
from c45._util.text import printable, width
from c45.tree.working import latex
from c45.tree.working.steps import Step, wrapped


@dataclass(frozen=True, repr=False)
class Working:
    """A calculation, step by step. It prints as text, and has tables and pictures in a notebook.

    Attributes
    ----------
    title : str
        What it works out.
    source : str
        The method and its settings, or where an example comes from.
    steps : tuple of Step
        The working, in order.
    """

    title: str
    source: str
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        blocks = [f"{printable(self.title)}\n{wrapped(self.source)}"]
        has_parts = any(step.title for step in self.steps)
        for number, step in enumerate(self.steps, 1):
            if step.title:
                title = wrapped(step.title)
                blocks.append(f"{title}\n{'-' * max(map(width, title.splitlines()))}")
            numbered = f"{number}. {textwrap.indent(str(step), '   ').lstrip()}"
            blocks.append(str(step) if has_parts else numbered)
        return "\n\n".join(filter(None, blocks))

    def to_markdown(self) -> str:
        """The working as Markdown, with its formulas and trees as preformatted text."""
        blocks = [f"# {for_markdown(self.title)}", for_markdown(self.source)]
        for step in self.steps:
            blocks += [step.title and f"## {for_markdown(step.title)}", step.to_markdown()]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def to_latex(self) -> str:
        """A whole LaTeX document, with its trees drawn. Compile it with `xelatex`."""
        return latex.document(self.title, self.source, self.steps)

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading dollar signs as mathematics.
        blocks = ['<div class="tex2jax_ignore mathjax_ignore">']
        blocks += [f"<h3>{escape(self.title)}</h3>", f"<p>{escape(self.source)}</p>"]
        if not any(step.title for step in self.steps):
            items = "".join(f"<li>{step._repr_html_()}</li>" for step in self.steps)
            return "\n".join([*blocks, f"<ol>{items}</ol></div>"])
        for step in self.steps:
            blocks += [step.title and f"<h4>{escape(step.title)}</h4>", step._repr_html_()]
        return "\n".join([*filter(None, blocks), "</div>"])
