"""One tree, grown and pruned as its options say: C4.5, and the defaults of ID3 and CART."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from c45.errors import InputError, Option
from c45.learners.base import Learner, seed_option
from c45.options.data import CostOptions
from c45.options.declaration import Allowed, one_of, option
from c45.options.growth import BOOK_METHODS, GrowthOptions, ProbabilityOptions, WindowOptions

if TYPE_CHECKING:
    from c45.pruning import Pruner
    from c45.schema import Cases
    from c45.tree import Evidence, Tree

_ID3, _CART = BOOK_METHODS["id3"], BOOK_METHODS["cart"]


class Trees(NamedTuple):
    unpruned: Tree
    pruned: Tree


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Learner, CostOptions, ProbabilityOptions, WindowOptions, GrowthOptions):
    """Grow and prune a tree."""

    name = "c45"
    estimator = "C45Classifier"
    stages = ("unpruned_tree_", "tree_")
    also_takes = ("confidence",)

    pruning: str | Pruner | None = option(
        "ebp",
        Allowed("a name or a pruner"),
        'A method of `c45.pruning`, by a name such as "ebp", "pep", "rep" or "ccp", or as an '
        "object such as `EBP(confidence=0.1)`.",
        may_be_none=True,
    )
    random_state: Any = seed_option("windowing, and for pruning methods that draw rows")

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """The learner with these settings. Any that it lacks go to its pruning method."""
        from c45.pruning import METHODS, make_pruner

        own = {name: value for name, value in settings.items() if name in cls.declarations()}
        others = {name: value for name, value in settings.items() if name not in own}
        if isinstance(pruning := own.get("pruning", cls.pruning), str):
            one_of([*METHODS, "none"]).check("pruning", pruning)
        if (pruner := make_pruner(None if pruning == "none" else pruning)) is None and others:
            unused = Option(*others.popitem())
            raise InputError(
                unused, " has no effect with ", Option("pruning", "none"), ". Drop one."
            )
        own["pruning"] = pruner and (pruner.with_params(**others) if others else pruning)
        return cls(**own)

    def fit(
        self, cases: Cases, holdout: Cases | None = None, grow: Callable[..., Tree] | None = None
    ) -> Trees:
        """Grow and prune. `compare` passes its own `grow`, so that learners can share a tree."""
        from c45 import growth
        from c45.pruning import EBP

        pruner, evidence = self._pruner_and_evidence(cases, holdout)
        assert evidence.train is not None
        # A pruner that weighs an impurity values the tests that change only the probabilities.
        # Collapsing would throw those away.
        collapse = self.collapse and not getattr(pruner, "impurity", None)
        cases, options = evidence.train, self.group(GrowthOptions, collapse=collapse)
        if not self.window_trials:
            if grow is not None:
                return self._finish(grow(cases, options, self.n_jobs), pruner, evidence)
            indexed = growth.IndexedCases(growth.merged(cases), options, self.n_jobs)
            grown = indexed.grow(indexed.cases.weights)
            if type(pruner) is EBP:  # Other methods may draw rows, which merging would change.
                evidence = evidence._replace(train=indexed.cases, ranks=indexed.ranks())
            del indexed  # Pruning can use its memory.
            return self._finish(grown, pruner, evidence)
        # Each trial of windowing gives a tree. The one with the fewest estimated errors wins.
        trees = growth.windowed_trees(cases, options, self, self.random_state, self.n_jobs)
        judge = pruner if isinstance(pruner, EBP) else EBP()
        return min(
            (self._finish(tree, pruner, evidence) for tree in trees),
            key=lambda trial: judge.estimated_errors(trial.pruned)[trial.pruned.is_leaf].sum(),
        )

    def _pruner_and_evidence(
        self, cases: Cases, holdout: Cases | None
    ) -> tuple[Pruner | None, Evidence]:
        """The pruning method, and the cases to grow on and to hold out.

        If the method needs a hold-out set and none is given, some of the cases are set aside.
        If the table is too small to spare a row, the tree is not pruned.
        """
        from c45.pruning import make_pruner
        from c45.schema import Resampler
        from c45.tree import Evidence

        pruner = make_pruner(self.pruning)
        if holdout is not None and not (pruner and pruner.uses_holdout):
            method = f"{pruner!r} does not use it" if pruner else "there is no pruning"
            raise InputError(
                f"A hold-out set was given, but {method}. Leave it out, or choose a method that "
                "needs one, such as ",
                Option("pruning", "rep"),
                ".",
            )
        if pruner and pruner.share_to_hold_out and holdout is None:
            held = Resampler.of(cases, self.random_state).holdout(pruner.share_to_hold_out)
            if held.any():
                cases, holdout = cases.drawn(cases.copies - held), cases.drawn(held)
            else:
                pruner = None
        return pruner, Evidence(cases, holdout, self.random_state, self.n_jobs)

    def _finish(self, tree: Tree, pruner: Pruner | None, evidence: Evidence) -> Trees:
        """Prune a grown tree and, if the options say so, soften and smooth the result."""
        from c45.growth import soften

        pruned = tree if pruner is None else pruner.prune(tree, evidence)
        if self.soft_thresholds and evidence.train:
            pruned = soften(pruned, evidence.train)
        return Trees(*(t.smoothed(self.smoothing, self.smoothing_weight) for t in (tree, pruned)))


@dataclass(frozen=True, kw_only=True)
class ID3Learner(TreeLearner):
    """Start from the textbooks' ID3: gain, midpoints, no least size, no pruning."""

    name = "id3"
    estimator = "ID3Classifier"

    criterion: Any = _ID3["criterion"]
    min_cases: float = _ID3["min_cases"]
    threshold: str = _ID3["threshold"]
    mdl_correction: bool = _ID3["mdl_correction"]
    scale_min_cases: bool = _ID3["scale_min_cases"]
    collapse: bool = _ID3["collapse"]
    pruning: str | Pruner | None = None


@dataclass(frozen=True, kw_only=True)
class CARTLearner(ID3Learner):
    """Start from CART: Gini, binary tests, midpoints and cost-complexity pruning."""

    name = "cart"
    estimator = "CARTClassifier"

    criterion: Any = _CART["criterion"]
    categorical_splits: str = _CART["categorical_splits"]
    pruning: str | Pruner | None = "ccp"
