"""Writes api.md from the docstrings: `python docs/build_api.py`. A test keeps the page current."""

import inspect
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from docstring_parser import Docstring, DocstringParam, DocstringStyle, parse

from c45 import export, pruning
from c45.tree import Predictor, Tree

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# API reference

`python docs/build_api.py` builds this page from the docstrings. Names that no page of the manual
mentions are internal, and may change."""

PRUNERS = [
    name
    for name, member in vars(pruning).items()
    if name[0] != "_" and isinstance(member, type) and not inspect.isabstract(member)
]
TREE_MEMBERS = [
    name
    for owner in (Tree, Predictor)
    for name in vars(owner)
    if name[0] != "_" and name not in Tree.__dataclass_fields__
]
# By section, each public name under `c45`, followed by its public members.
SECTIONS = {
    "Estimators": [
        "C45Classifier fit predict predict_proba predict_log_proba apply decision_path explain "
        "with_test shap_values shap_base_values shap_explanation get_n_leaves get_depth set_params",
        "ID3Classifier",
        "CARTClassifier",
        "AutoTreeClassifier",
        "C45BoostClassifier explain raw_scores",
        "C45RulesClassifier apply decision_path explain",
    ],
    "Trees": [
        " ".join(["Tree", *dict.fromkeys(TREE_MEMBERS)]),
        "split_scores",
    ],
    "Pruning": [f"pruning.{name}{' path' * (name == 'CCP')}" for name in PRUNERS],
    "Rules and committees": [
        "rules.from_tree",
        "rules.Rule",
        "rules.RuleSet apply matches to_frame trace",
        "boosting.Committee rounds explain raw_scores",
    ],
    "Data and models": [
        "read",
        "formats.read_table",
        "formats.read_chunks",
        *(f"datasets.{name}" for name in ("load", "names", "listing", "entry", "locate")),
        "save",
        "load",
        "persistence.load_predictor",
    ],
    "Exports": [f"export.{name}" for name in export.__all__],
    "Comparing": [
        "compare",
        "comparison.Comparison summary plot_critical_difference plot_error_against_size to_html",
        "comparison.Summary to_frame to_markdown to_latex to_csv",
        "comparison.mean_cost",
        "comparison.Optimal",
        "comparison.plots.pruning_curve",
    ],
    "Textbook examples": [
        "working",
        "tree.working.Working to_markdown to_latex",
        "textbook.names",
        "textbook.run",
    ],
    "Errors": ["InputError", "InputWarning"],
}


def page() -> str:
    contents = " · ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in SECTIONS)
    parts = [INTRODUCTION, contents]
    for title, entries in SECTIONS.items():
        parts.append(f"## {title}")
        for entry in entries:
            parts += _entry(*entry.split())
    return "\n\n".join(filter(None, parts)) + "\n"


def _entry(name: str, *members: str) -> Iterator[str]:
    thing = resolve_name(f"c45.{name}")
    doc = _docstring(name, thing)
    yield f"### c45.{name}"
    if not isinstance(thing, type) or hasattr(thing, "get_params"):
        yield f"`{thing.__name__}{_signature(thing)}`"
    yield _prose(doc)
    for kind, heading in (("param", "Parameter"), ("attribute", "Attribute")):
        items = [item for item in doc.params if item.args[0] == kind]
        yield _table(heading, map(_field, items))
    yield _table("Member", [_member(thing, member) for member in members])
    for item in (*doc.many_returns, *doc.raises):
        yield f"{item.args[0].title()} `{item.type_name}`. {item.description or ''}".strip()


def _field(item: DocstringParam) -> tuple[str, str]:
    """The signature shows the default."""
    kind = (item.type_name or "").partition(", default")[0]
    return item.arg_name, f"{kind and f'*{kind}.*'} {item.description or ''}"


def _member(owner: type, name: str) -> tuple[str, str]:
    member = getattr(owner, name)
    call = "" if isinstance(member, property | cached_property) else _signature(member)
    doc = _docstring(name, member)
    details = (f"`{item.arg_name}`: {item.description}" for item in doc.params if item.description)
    returns = (f"Returns: {item.description}" for item in doc.many_returns if item.description)
    return name + call, "<br>".join([_prose(doc), *details, *returns])


def _docstring(name: str, thing: Any) -> Docstring:
    if not (text := inspect.getdoc(thing)):
        raise ValueError(f"{name} is public, so it needs a docstring.")
    return parse(text, DocstringStyle.NUMPYDOC)


def _prose(doc: Docstring) -> str:
    """Without examples, and with the stars of formulas kept from becoming emphasis."""
    text = re.sub(r"^>>>.*", "", doc.description or "", flags=re.MULTILINE | re.DOTALL)
    return text.strip().replace(" ** ", r" \*\* ")


def _signature(function: Any) -> str:
    """Names and defaults. Annotations would differ from one version of Python to the next."""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _table(heading: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = [(name, " ".join(text.split()).replace("|", r"\|")) for name, text in rows]
    lines = [f"| `{name}` | {text} |" for name, text in cells]
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *lines]) if lines else ""


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
