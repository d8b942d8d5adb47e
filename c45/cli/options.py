"""The options that subcommands share. Each parameter has the name that the library uses."""

import ast
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from c45.checks import check_choice
from c45.errors import InputError, Option
from c45.options import CATEGORICAL_SPLITS, CRITERIA, ID3, SMOOTHINGS, THRESHOLDS, GrowthOptions

if TYPE_CHECKING:
    from c45.pruning import Pruner

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def _bundle(name: str, build: Callable[..., Any], options: Sequence[click.Option]) -> Decorator:
    """A decorator that adds the options and hands their command one argument, built from them."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            built = build(**{str(option.name): given.pop(str(option.name)) for option in options})
            command(**given, **{name: built})

        vars(run).setdefault("__click_params__", []).extend(reversed(options))
        return run

    return decorate


def _option(flags: str, help: str, **settings: Any) -> click.Option:
    return click.Option(flags.split(), help=help, **settings)


def _columns(flag: str, help: str) -> click.Option:
    return _option(flag, f"{help} Repeatable.", metavar="COLUMN", multiple=True)


_COLUMNS = [
    _option("--target", "The column of classes.  [default: the last]", metavar="COLUMN"),
    _columns("--ignore", "Leave a column out."),
    _columns("--categorical", "Read a column as categories."),
    _columns("--numeric", "Read a column as numbers."),
]
_LAYOUT = [
    _option("--missing", "A cell that means unknown. Repeatable.", multiple=True),
    _option("--encoding", "Such as cp1252 or gbk.  [default: UTF-8]", metavar="NAME"),
    _option("--separator", r"What stands between cells; \t is a tab.", metavar="CHARACTER"),
    _option("--decimal", "The decimal mark.", metavar="[.|,]"),
    _option("--header/--no-header", "Whether the first row holds names.", default=None),
    _option("--skip", "The lines above the table.", type=int),
    _option("--date-format", "Such as %d/%m/%Y.", metavar="FORMAT"),
    _option("--sheet", "The sheet of a workbook.", metavar="NAME"),
]
reading_options = _bundle("reading", dict, [*_COLUMNS, *_LAYOUT])
layout_options = _bundle("reading", dict, _LAYOUT)  # For when a model settles the columns.


def number(text: str) -> float:
    """As in Python, 1 is one case and 1.0 is a share."""
    return int(text) if str(text).isdecimal() else float(text)


_GROWTH: dict[str, tuple[Any, str]] = {
    "criterion": (click.Choice(CRITERIA), "The score that chooses a test."),
    "min_cases": (float, "The cases that two branches of a test must get."),
    "categorical_splits": (click.Choice(CATEGORICAL_SPLITS), "How categories are divided."),
    "threshold": (click.Choice(THRESHOLDS), "Where a cut lies between two values."),
    "min_gap": (float, "Do not cut between values this close."),
    "mdl_correction": (bool, "Charge a threshold for the cuts it was chosen from."),
    "average_gain_filter": (bool, "Consider only tests of at least average gain."),
    "scale_min_cases": (bool, "At large nodes, ask for up to 25 cases on each side of a cut."),
    "collapse": (bool, "Drop subtrees that save no training errors."),
    "max_depth": (int, "The most tests on any path."),
    "min_samples_split": (number, "The cases that a node needs to be split, or their share."),
    "min_samples_leaf": (number, "The cases that every branch with any must get, or their share."),
    "min_weight_fraction_leaf": (float, "The same, as a share of all cases."),
    "min_impurity_decrease": (float, "The least gain, times the node's share of the cases."),
    "chi_square": (float, "Use only tests significant at this level."),
    "soft_thresholds": (bool, "Send a value near a threshold down both branches."),
    "smoothing": (click.Choice(SMOOTHINGS), "Draw probabilities toward equal or the parent's."),
    "smoothing_weight": (float, "The cases that this adds.  [default: 1 a class; parent: 2]"),
    "window_trials": (int, "Grow from a sample that takes in its errors; keep the best trial."),
    "window_size": (int, "The rows in each trial's first sample."),
}


def _growth_option(name: str, default: Any) -> click.Option:
    kind, help = _GROWTH[name]
    word = name.replace("_", "-")
    flags = f"--{word}/--no-{word}" if kind is bool else f"--{word}"
    return _option(flags, help, type=kind, default=default, show_default=True)


_GROWTH_FLAGS = [_growth_option(f.name, f.default) for f in fields(GrowthOptions)]
growth_options = _bundle("growth", GrowthOptions, _GROWTH_FLAGS)
_FOR_TREES_ONLY = ("soft_thresholds", "smoothing", "smoothing_weight")
hard_growth_options = _bundle(
    "growth", GrowthOptions, [flag for flag in _GROWTH_FLAGS if flag.name not in _FOR_TREES_ONLY]
)


def _pruner(pruning: str, confidence: float | None, prune_with: Sequence[str]) -> "Pruner | None":
    from c45.pruning import METHODS

    check_choice("pruning", pruning, [*METHODS, "none"])
    settings = dict(map(read_setting, prune_with))
    if confidence is not None:
        settings["confidence"] = confidence
    if pruning != "none":
        return METHODS[pruning]().with_params(**settings)
    if settings:
        unused = Option(*settings.popitem())
        raise InputError(unused, " has no effect with ", Option("pruning", pruning), ". Drop one.")
    return None


def read_setting(text: str) -> tuple[str, Any]:
    """Read NAME=VALUE. The value is a Python literal, true or false, or else a word."""
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(Option("prune_with", text), " has no value. Write NAME=VALUE.")
    try:
        return name, ast.literal_eval(value.title() if value in ("true", "false") else value)
    except (ValueError, SyntaxError, TypeError):
        return name, value


pruning_options = _bundle(
    "pruner",
    _pruner,
    [
        _option(
            "--prune pruning",
            "A method such as pep, ccp or rep, or none.  [default: ebp]",
            metavar="NAME",
            type=str.lower,
            default="ebp",
        ),
        _option("--confidence", "For ebp; lower prunes more.  [default: 0.25]", type=float),
        _option(
            "--prune-with",
            "Another setting of the method. Repeatable.",
            metavar="NAME=VALUE",
            multiple=True,
        ),
    ],
)

cost_options = _bundle(
    "typed_costs",
    lambda cost: {(actual, predicted): amount for actual, predicted, amount in cost} or None,
    [
        _option(
            "--cost",
            "What one kind of error costs; the others cost 1. Repeatable.",
            type=(str, str, float),
            metavar="ACTUAL PREDICTED COST",
            multiple=True,
        )
    ],
)


def _default_to_id3(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        context.default_map = vars(ID3) | {"pruning": "none"}


id3_option = click.option(
    "--id3",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_default_to_id3,
    help="Start from the textbooks' ID3: gain, midpoints, no least size, no pruning.",
)
save_option = click.option(
    "--save", "model_file", metavar="FILE", help="Write the model, for c45 predict."
)
full_option = click.option(
    "--full", is_flag=True, help="Save the unpruned tree, the trace and every category too."
)
weight_kind_option = click.option(
    "--weight-kind",
    type=click.Choice(["auto", "counts", "importance"]),
    default="auto",
    help="Whether a file's weights count copies of a row, or say how much it matters.",
)
output_option = click.option(
    "--output", metavar="FILE", help="Write here instead of to standard output."
)
test_option = click.option("--test", metavar="FILE", help="Count the errors on this file too.")
cv_option = click.option("--cv", "n_folds", type=int, metavar="FOLDS", help="Cross-validate too.")
seed_option = click.option(
    "--seed",
    "random_state",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help="For folds and held-out rows.",
)
jobs_option = click.option(
    "--jobs", "n_jobs", default=1, show_default=True, help="Threads; -1 for one per processor."
)


def as_flag(option: Option, params: Iterable[click.Parameter]) -> str:
    """Spell an option that an error suggests as it would be typed in a shell."""
    name = option.name.removesuffix("_features")
    param = next((param for param in params if param.name == name), None)
    if param is None:
        return f"--prune-with {shlex.quote(f'{name}={option.value}')}"
    if isinstance(param, click.Option) and param.is_flag:
        return (param.opts if option.value else param.secondary_opts)[0]
    values = option.value if isinstance(option.value, list) else [option.value]
    return " ".join(f"{param.opts[0]} {shlex.quote(str(value))}" for value in values)
