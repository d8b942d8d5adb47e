"""Saving and loading estimators, and the bare trees, rule sets and committees that they hold."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from textwrap import shorten
from typing import Any, NamedTuple

from c45._util.files import FileName
from c45.boosting import Committee
from c45.errors import InputError, Option, warn
from c45.learners import LEARNERS, Learner
from c45.persistence.checks import TooLargeError, require
from c45.persistence.envelope import ForeignFileError, read_content, write_content
from c45.persistence.lean import lean
from c45.persistence.rules import read_rules, write_rules
from c45.persistence.trees import TreeReader, TreeWriter
from c45.persistence.values import read_options, write_options
from c45.rules import RuleSet
from c45.tree import Predictor, Tree

_BARE: dict[str, tuple[str, ...]] = {
    "Tree": ("tree_",),
    "RuleSet": ("rules_",),
    "Committee": ("committee_",),
}
# The only classes that a file can name, with their fitted attributes. The last of those predicts.
_STAGES = _BARE | {learner.estimator: learner.stages for learner in LEARNERS.values()}
_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


class Model(NamedTuple):
    """An estimator as plain data, which can be saved and used without scikit-learn."""

    class_name: str
    params: dict[str, Any]
    fitted: Mapping[str, Predictor]

    @property
    def predictor(self) -> Predictor:
        return self.fitted[_STAGES[self.class_name][-1]]


def save(model: Any, path: FileName, *, full: bool = False) -> None:
    """Write a model as JSON that holds no code and no training rows.

    Parameters
    ----------
    model : estimator, Tree, RuleSet or Committee
        An estimator of c45 must have been fitted.
    path : str or path
        A file that is there already is replaced only once the new one is complete.
    full : bool, default=False
        Also keep the unpruned tree, the trace, and every category of the columns that the model
        does not test. Those may name people, and the file may be far larger.

    Raises
    ------
    InputError
        If the model is of another kind, not fitted, or too large.

    Warns
    -----
    InputWarning
        If a part is left out, such as an option that is a function.
    """
    model = _as_model(model)
    if not full:
        model = model._replace(fitted={_STAGES[model.class_name][-1]: lean(model.predictor)})
    try:
        _write(model, path)
    except TooLargeError as error:
        remedy = ("Save it without ", Option("full", True)) if full else ("Prune it further",)
        found = f"{path}: not saved, because the model is too large: {error}. "
        raise InputError(found, *remedy, ".") from None


def load(path: FileName) -> Any:
    """Read a model that `save` wrote. No code from the file is run.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    estimator, Tree, RuleSet or Committee
        What was saved. Its predictions are the same to the last bit.

    Raises
    ------
    InputError
        If the file is not a model, or is damaged, too large or of a newer version.
    """
    with _reading(path):
        model = _read(path)
        if model.class_name in _BARE:
            return model.predictor
        from c45.estimators import classifiers  # Late, because scikit-learn is slow to import.

        estimator = getattr(classifiers, model.class_name)(**model.params)
    vars(estimator).update(model.fitted)
    return estimator


def load_predictor(path: FileName) -> Predictor:
    """Read what a saved model predicts with, without importing scikit-learn.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Tree, RuleSet or Committee
    """
    with _reading(path):
        return _read(path).predictor


def load_grown_tree(path: FileName) -> Tree:
    """A saved model's unpruned tree if the file has it, and otherwise its final tree."""
    with _reading(path):
        model = _read(path)
    tree = model.fitted.get("unpruned_tree_", model.predictor)
    if not isinstance(tree, Tree):
        raise InputError(f"{path}: this model is not one tree. Give one from c45 fit --save.")
    if tree.pruned_by:
        warn(
            f"{path} holds only a tree that is pruned already. To keep the unpruned one, save "
            "with c45 fit --full, or with full=True."
        )
    return tree


def _as_model(model: Any) -> Model:
    if isinstance(model, Model):
        return model
    name = type(model).__name__
    if isinstance(model, Tree | RuleSet | Committee):
        return Model(name, {}, dict.fromkeys(_BARE[name], model))
    learner: type[Learner] | None = getattr(model, "_learner_class", None)
    if learner is None:
        raise InputError(f"Cannot save a {name}. Call save(model, path) with a c45 model or Tree.")
    if not hasattr(model, learner.stages[-1]):
        raise InputError(f"This {name} is not fitted yet. Call fit before you save it.")
    if not type(model).__module__.startswith("c45."):
        warn(f"A model file holds no code, so this {name} will load as a {learner.estimator}.")
    state = vars(model)
    params = {option: state[option] for option in learner.declarations() if option in state}
    fitted = {stage: state[stage] for stage in learner.stages if stage in state}
    return Model(learner.estimator, params, fitted)


def _write(model: Model, path: FileName) -> None:
    writer = TreeWriter()

    def write(part: Any) -> dict[str, Any]:
        if isinstance(part, Tree):
            return writer.tree(part)
        if isinstance(part, Committee):
            return writer.committee(part)
        return {"schema": writer.schema(part.schema), **write_rules(part)}

    content = {
        "class": model.class_name,
        "params": write_options(model.params),
        "fitted": {name: write(part) for name, part in model.fitted.items()},
        "schemas": writer.schemas,
        "nodes": writer.nodes,
    }
    write_content(content, path)


def _read(path: FileName) -> Model:
    content = read_content(path)
    require(content["class"] in _STAGES, "class of model")
    reader = TreeReader(content["schemas"], content["nodes"])

    def read(name: str, data: Any) -> Predictor:
        if name == "committee_":
            return reader.committee(data)
        if name == "rules_":
            return read_rules(data, reader.schemas[data["schema"]])
        return reader.tree(data)

    *others, predictor = _STAGES[content["class"]]
    names = [predictor, *(name for name in others if name in content["fitted"])]
    fitted = {name: read(name, content["fitted"][name]) for name in names}
    return Model(content["class"], read_options(content["params"]), fitted)


@contextmanager
def _reading(path: FileName) -> Iterator[None]:
    """Tell any fault of the file in one way, whichever line it trips."""
    try:
        yield
    except (TooLargeError, ForeignFileError) as error:
        raise InputError(f"{path}: {error}.") from None
    except _SIGNS_OF_DAMAGE as error:
        reason = f"missing or unknown {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"{path}: the model is damaged or altered ({shorten(reason, 120)}). "
            "Restore it from a copy, or fit it again."
        ) from error
