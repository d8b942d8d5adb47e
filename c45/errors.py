"""The error and the warning that c45 gives for input it cannot use as it stands."""

import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, NoReturn

_MOST_LISTED, _MOST_PROBLEMS_LISTED = 8, 30


class Option(NamedTuple):
    """A setting that an error suggests. Python and the command line each spell it their way."""

    name: str
    value: Any

    def __str__(self) -> str:
        return f"{self.name}={self.value!r}"


class InputError(ValueError):
    """Bad data or a bad option. The message says where, what was found and what to do.

    >>> str(InputError("Line 3 has 'n.a.'. Pass ", Option("missing", ["n.a."]), "."))
    "Line 3 has 'n.a.'. Pass missing=['n.a.']."
    """

    def __init__(self, *parts: str | Option) -> None:
        super().__init__(*parts)

    def __str__(self) -> str:
        return self.message(str)

    @property
    def remedy(self) -> Option | None:
        """The first option that it advises, unless the user has yet to fill in its value."""
        first = next((part for part in self.args if isinstance(part, Option)), None)
        return first if first and first.value != "NAME" and first is not self.args[0] else None

    def message(self, spell: Callable[[Option], str], command: str = "") -> str:
        """The message, with options written by `spell`. `command` is the one that failed."""
        return "".join(spell(part) if isinstance(part, Option) else part for part in self.args)


class SeveralErrors(InputError):
    """All the faults of one table, and the options that mend them."""

    remedies: Sequence[Option] = ()
    mends: str = ""

    def message(self, spell: Callable[[Option], str], command: str = "") -> str:
        spelled = list(map(spell, self.remedies))
        how = f"run: {' '.join([command, *spelled])}" if command else f"pass {', '.join(spelled)}."
        return super().message(spell) + (f" To mend {self.mends}, {how}" if spelled else "")


def all_together(owner: str, errors: Sequence[InputError]) -> InputError:
    """One error that lists the faults of a file or a table."""
    if len(errors) == 1:
        return errors[0]
    parts: list[str | Option] = [f"{owner} has {len(errors)} problems."]
    remedies: dict[str, Any] = {}
    for number, error in enumerate(errors, 1):
        where, *rest = error.args
        if number <= _MOST_PROBLEMS_LISTED:
            parts += [f" ({number}) ", str(where).removeprefix(f"{owner}, "), *rest]
        if error.remedy and isinstance(error.remedy.value, list):
            name, values = error.remedy
            remedies[name] = list(dict.fromkeys([*remedies.get(name, ()), *values]))
        elif error.remedy:
            remedies.setdefault(*error.remedy)
    together = SeveralErrors(*parts)
    together.remedies = [Option(*pair) for pair in remedies.items()]
    together.mends = "them all" if all(error.remedy for error in errors) else "those with an option"
    return together


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    """Raise the error for an option's value."""
    raise InputError(Option(name, value), f" is not allowed. Give {allowed}.") from None


class InputWarning(UserWarning):
    """The data can be used, but probably is not what its owner meant."""


def warn(message: str, category: type[Warning] = InputWarning) -> None:
    """Give a warning that points at the line which called c45, however deep it arose."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "c45":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def unwarned() -> AbstractContextManager[object]:
    """A block with no `InputWarning`, for rows that are encoded more than once."""
    return warnings.catch_warnings(action="ignore", category=InputWarning)


def shown(value: object) -> str:
    """Someone's value, quoted if it is text, and short enough for a one-line message."""
    return repr(value[:57] + "..." if isinstance(value, str) and len(value) > 60 else value)


def listing(items: Sequence[object]) -> str:
    """The first few items, for a message."""
    first, n_more = ", ".join(map(shown, items[:_MOST_LISTED])), len(items) - _MOST_LISTED
    return f"{first} and {n_more:,} more" if n_more > 0 else first
