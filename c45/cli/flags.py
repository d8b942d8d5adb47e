"""Flags: those that follow from declared options, and those that several commands share."""

import ast
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import click

from c45.errors import InputError, Option, listing, refuse
from c45.options.declaration import Declaration


def flag(names: str, help: str, **settings: Any) -> click.Option:
    """`names` has the flag, and then the option's name in the library if that differs."""
    return click.Option(names.split(), help=help, **settings)


def flags_for(declarations: Mapping[str, Declaration]) -> list[click.Option]:
    """A flag for each option that can be typed. One that is not typed has no value."""
    flags = []
    for name, (default, allowed, help, _) in declarations.items():
        if (parse := allowed.parse) is None:
            continue
        word, help = name.replace("_", "-"), help.partition(". ")[0].removesuffix(".") + "."
        if default not in (None, ()):
            help += f"  [default: {default}]"
        if parse is bool:
            flags.append(flag(f"--{word}/--no-{word}", help, default=None))
        elif parse is list:
            flags.append(flag(f"--{word}", f"{help} Repeatable.", multiple=True))
        elif isinstance(parse, tuple):
            flags.append(flag(f"--{word}", help, type=click.Choice(parse)))
        else:
            metavar = None if isinstance(parse, type) else "NUMBER"
            flags.append(flag(f"--{word}", help, type=parse, metavar=metavar))
    return flags


def take_typed(values: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Remove some flags' values from a command's, and return those that were typed."""
    taken = {name: values.pop(name, None) for name in names}
    return {name: value for name, value in taken.items() if value not in (None, ())}


COST = flag(
    "--cost",
    "What one kind of error costs; the others cost 1. Repeatable.",
    type=(str, str, float),
    metavar="ACTUAL PREDICTED COST",
    multiple=True,
)
CLASS_WEIGHT = flag(
    "--class-weight",
    "A factor for the weight of one class's rows. Repeatable. Or balanced.",
    metavar="CLASS=WEIGHT",
    multiple=True,
)
EVENT = flag("--event", "The class whose rate each leaf shows.", metavar="CLASS")
OUTPUT = flag("--output", "Write here instead of to standard output.", metavar="FILE")
SEED = flag(
    "--seed random_state",
    "For folds and held-out rows.",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
)


def costs_by_class(
    typed: Iterable[tuple[str, str, float]], classes: Iterable[Any]
) -> dict[tuple[Any, Any], float]:
    """The values of `--cost` as a cost matrix."""
    find = partial(_class_printed_as, "--cost", classes)
    return {(find(actual), find(predicted)): cost for actual, predicted, cost in typed}


def weights_by_class(typed: Sequence[str], classes: Iterable[Any]) -> Any:
    """The values of `--class-weight` as the option `class_weight`."""
    if list(typed) == ["balanced"]:
        return "balanced"
    weights = {}
    for text in typed:
        word, _, number = text.rpartition("=")
        if not word or not re.fullmatch(r"\d+\.?\d*|\.\d+", number):
            refuse("class_weight", text, "balanced, or CLASS=WEIGHT")
        weights[_class_printed_as("--class-weight", classes, word)] = float(number)
    return weights


def _class_printed_as(flag: str, classes: Iterable[Any], word: str) -> Any:
    by_word = {str(label): label for label in classes}
    if word not in by_word:
        raise InputError(
            f"{flag} has {word!r}, but the classes are {listing([*by_word])}. Use those."
        )
    return by_word[word]


def read_setting(text: str) -> tuple[str, Any]:
    """Read NAME=VALUE. The value is a Python literal, true or false, or else a word."""
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(Option("prune_with", text), " has no value. Write NAME=VALUE.")
    try:
        return name, ast.literal_eval(value.title() if value in ("true", "false") else value)
    except (ValueError, SyntaxError, TypeError):
        return name, value


def as_flag(option: Option, params: Iterable[click.Parameter]) -> str:
    """Spell an option that an error suggests as it would be typed in a shell."""
    name = option.name.removesuffix("_features")
    param = next((param for param in params if param.name == name), None)
    if param is None:
        return f"--prune-with {shlex.quote(f'{name}={option.value}')}"
    if isinstance(param, click.Option) and param.is_flag:
        return (param.opts if option.value else param.secondary_opts)[0]
    values = option.value if isinstance(option.value, list) else [option.value]
    return " ".join(f"{param.opts[0]} {_as_word(str(value))}" for value in values)


def _as_word(text: str) -> str:
    """A final point is quoted too, or it would pass for the end of the sentence."""
    return f"'{text}'" if text.endswith(".") and shlex.quote(text) == text else shlex.quote(text)
