"""How an option is declared. Its check, its flag and its entry in the reference all follow."""

import inspect
import math
import textwrap
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple, Self, TypeVar

from c45.errors import InputError, refuse

Group = TypeVar("Group", bound="Options")


class Allowed(NamedTuple):
    """The values that an option can take."""

    words: str  # For errors and for the reference.
    accepts: Callable[[Any], bool] = lambda _: True  # By default, the code that uses it checks.
    parse: Any = None  # What a flag's text is read as: a type, or a tuple of choices.

    def check(self, name: str, value: object) -> None:
        if not self.accepts(value):
            refuse(name, value, self.words)


FLAG = Allowed("True or False", lambda value: value in (True, False), bool)


def one_of(choices: Collection[str]) -> Allowed:
    words = "one of " + ", ".join(map(repr, choices))
    return Allowed(words, lambda value: isinstance(value, str) and value in choices, tuple(choices))


def number(least: float = 0, most: float = math.inf) -> Allowed:
    def accepts(value: object) -> bool:
        return isinstance(value, Real) and least <= float(value) <= most and math.isfinite(value)

    limits = f"of {least} or more" if most == math.inf else f"from {least} to {most}"
    return Allowed(f"a number {limits}", accepts, float)


def whole(least: int = 0) -> Allowed:
    words = f"a whole number of {least} or more"
    return Allowed(words, lambda value: isinstance(value, Integral) and int(value) >= least, int)


def fraction(*, up_to_one: bool = False) -> Allowed:
    def accepts(value: object) -> bool:
        return isinstance(value, Real) and (0 < float(value) < 1 or (up_to_one and value == 1))

    return Allowed(
        f"a fraction above 0 and {'at most' if up_to_one else 'below'} 1", accepts, float
    )


def or_auto(allowed: Allowed) -> Allowed:
    """For an option that the learner can choose by itself."""

    def number_or_auto(text: str) -> Any:
        return text if text == "auto" else allowed.parse(text)

    return Allowed(
        f"{allowed.words}, or 'auto'",
        lambda value: (isinstance(value, str) and value == "auto") or allowed.accepts(value),
        number_or_auto,
    )


class Declaration(NamedTuple):
    default: Any
    allowed: Allowed
    help: str  # Its first sentence is the help of its flag.
    may_be_none: bool = False


def option(default: Any, allowed: Allowed, help: str, *, may_be_none: bool = False) -> Any:
    """A field of `Options`. None is allowed if it is the default, or with `may_be_none`."""
    declaration = Declaration(default, allowed, help, may_be_none or default is None)
    return field(default=default, metadata={"declaration": declaration})


def same_as(group: type["Options"], name: str, **changes: Any) -> Any:
    """A field that borrows another group's declaration, perhaps with another `default`."""
    default, allowed, help, may_be_none = group.declarations()[name]._replace(**changes)
    return option(default, allowed, help, may_be_none=may_be_none)


@dataclass(frozen=True)
class Options:
    """A group of options, which are checked when the group is made."""

    def __post_init__(self) -> None:
        for name, (default, allowed, _, may_be_none) in self.declarations().items():
            value = getattr(self, name)
            if value is not default and not (value is None and may_be_none):
                allowed.check(name, value)

    @classmethod
    @cache
    def declarations(cls) -> dict[str, Declaration]:
        """By name. A subclass that only gives an option a new default keeps its declaration."""
        found = {
            member.name: member.metadata["declaration"]
            for base in reversed(cls.__mro__)
            if issubclass(base, Options)
            for member in fields(base)
            if member.metadata
        }
        return {name: item._replace(default=getattr(cls, name)) for name, item in found.items()}

    @classmethod
    def from_names(cls, owner: str, given: dict[str, Any]) -> Self:
        """Like the constructor, but a wrong name gets an error that lists the right ones."""
        check_names(owner, given, cls.declarations())
        return cls(**given)

    def changed(self) -> dict[str, Any]:
        """The options that do not have their defaults."""
        defaults = {name: repr(item.default) for name, item in self.declarations().items()}
        return {name: value for name, value in vars(self).items() if repr(value) != defaults[name]}

    def group(self, kind: type[Group], **changes: Any) -> Group:
        """Another group, with those of these options that it has. The rest take their defaults."""
        shared = vars(self).keys() & kind.declarations()
        return kind(**{name: getattr(self, name) for name in shared} | changes)

    @classmethod
    def document(cls, owner: type, order: Collection[str] = ()) -> None:
        """Add these options to the docstring of `owner`, as NumPy's section of parameters."""
        declarations, entries = cls.declarations(), ["Parameters", "----------"]
        for name in order or declarations:
            default, allowed, help, may_be_none = declarations[name]
            entries.append(
                f"{name} : {allowed.words}{', or None' * may_be_none}, default={default!r}"
            )
            entries.append(textwrap.indent(textwrap.fill(help, 92), "    "))
        prose, heading, rest = (inspect.getdoc(owner) or "").partition("\n\nAttributes\n")
        if not heading:
            prose, heading, rest = prose.partition("\n\nExamples\n")
        owner.__doc__ = prose + "\n\n" + "\n".join(entries) + heading + rest


def check_names(owner: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f"{owner} has no option {name!r}. It has {', '.join(map(repr, known))}."
            )
