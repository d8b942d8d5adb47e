"""Sentences that say what a pruning method compared at a node, and why one side won."""

import ast
from contextlib import suppress
from dataclasses import fields
from typing import Any, NamedTuple, Self

from c45 import pruning
from c45.pruning import Pruner
from c45.tree import Tree
from c45.tree.picture.style import legible, wrap

_MEASURES = {
    "EBP": "the errors expected on new rows",
    "PEP": "the training errors, with a charge for each leaf",
    "MEP": "the expected error rate",
    "MDL": "the bits needed to describe the cases",
    "REP": "the errors on the held-out rows",
    "EarlyStopping": "the errors on the held-out rows",
    "LeafPrice": "the cost, with a price for each leaf",
}


class Method(NamedTuple):
    """A pruning pass. The page puts a node's figures in place of the names in braces."""

    pruner: Pruner | None  # None if there was no pass, or only its name is known.
    name: str
    figures: tuple[str, ...] = ()
    has_costs: bool = False

    @classmethod
    def last_of(cls, tree: Tree, pruner: Pruner | None = None) -> Self:
        """The pass that made a tree."""
        if not tree.pruned_by:
            return cls(None, "")
        trace, text = tree.history.trace, tree.pruned_by[-1]
        figures = tuple(trace.figures) if trace else ()
        return cls(pruner or _read(text), _name(text), figures, tree.cost_matrix is not None)

    @property
    def holds_out(self) -> bool:
        """Whether it judges on rows that the tree was not grown on."""
        return self.pruner is not None and self.pruner.share_to_hold_out is not None

    @property
    def label(self) -> str:
        """The name, with the settings that are not its defaults."""
        return wrap(legible(" ".join([self.name, *self._settings])), 1)[0]

    @property
    def _settings(self) -> list[str]:
        if self.pruner is None:
            return []
        defaults = {field.name: repr(field.default) for field in fields(self.pruner)}
        changed = ((k, v) for k, v in self.pruner.get_params().items() if repr(v) != defaults[k])
        return [f"without {k}" if v is False else f"{k}={v!r}" for k, v in changed]

    def wording(self) -> dict[str, Any]:
        """What the page says of the method, and of a node by its fate."""
        described = self.pruner.describe() if self.pruner else self.name and f"{self.name}."
        title, _, rule = (" ".join(part.split()) for part in described.partition("\n\n"))
        settings = f" Settings: {', '.join(self._settings)}." if self._settings else ""
        return {
            "about": legible(title + settings) or "No pruning has been done.",
            "rule": legible(rule),
            "verdicts": self._verdicts(),
        }

    def _verdicts(self) -> dict[str, str]:
        compared, stays, goes = self._comparison()
        return {
            "kept": f"{compared} {stays}the test stays.",
            "pruned": f"{compared} {goes}the node became a leaf.",
            "replaced": f"{compared} That branch did well enough, so it took the test's place and "
            "all its cases.",
        }

    def _comparison(self) -> tuple[str, str, str]:
        """What was compared, and the starts of sentences on a test that stays and one that goes."""
        name, has = legible(self.name), set(self.figures).issuperset
        if has(["cut_at", "alpha"]):
            prices = f"{name} charges {{alpha}} for each leaf. This subtree pays its way at any "
            return f"{prices}charge below {{cut_at}}.", "So ", "So "
        if has(["cut_at", "score"]):
            limit = "critical_value" if has(["critical_value"]) else "highest_cut"
            best = f"{name} compared the best score of this test and those under it, {{cut_at}}, "
            return f"{best}with a limit of {{{limit}}}.", "It is enough, so ", "It falls short, so "
        if has(["leaves", "as_leaf"]):
            best = f"{name} found the best tree of the size allowed. The number of leaves that it "
            return f"{best}gives this node is {{leaves}}.", "So ", "So "
        other = "as_split" if has(["as_split"]) else "as_subtree"
        if not has(["as_leaf", other]):
            listed = ", ".join(f"{legible(figure)} {{{figure}}}" for figure in self.figures)
            return f"{name} judged this node{listed and ' on '}{listed}.", "So ", "So "
        measure = _MEASURES.get(name, "the cost")
        measure += ", weighed by their costs" * (self.has_costs and "error" in measure)
        text = f"{name} compared {measure}: {{as_leaf}} as one leaf, {{{other}}} with the test"
        text += " and {as_branch} with only its largest branch." if has(["as_branch"]) else "."
        slack = getattr(self.pruner, "slack", 0)
        margin = "one standard error, {standard_error}" if has(["standard_error"]) else slack
        if margin:
            stays = f"The test does better by more than {margin}, so "
            return text, stays, f"The leaf wins unless it is worse by more than {margin}, so "
        if getattr(self.pruner, "strict", False):
            return text, "The leaf does no better, so ", "The leaf does better, so "
        return text, "The test does better, so ", "The leaf does no worse, so "


def without_settings(text: str, tree: Tree) -> str:
    """A sentence that calls the tree's pruning passes by their names alone."""
    for method in tree.pruned_by:
        text = text.replace(method, _name(method))
    return text


def _name(method: str) -> str:
    return method.partition("(")[0]


def _read(method: str) -> Pruner | None:
    """A built-in method from its record in `pruned_by`, which is all that a saved tree has."""
    kind = getattr(pruning, _name(method), None)
    with suppress(SyntaxError, ValueError, TypeError):
        call = ast.parse(method, mode="eval").body
        if isinstance(kind, type) and issubclass(kind, Pruner) and isinstance(call, ast.Call):
            return kind(**{str(word.arg): ast.literal_eval(word.value) for word in call.keywords})
    return None
