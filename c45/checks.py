"""Checks on the value of an option. Each error names the option and what it allows."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import NoReturn

from c45.errors import InputError, Option


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        refuse(name, value, "one of " + ", ".join(map(repr, choices)))


def check_flag(name: str, value: object) -> None:
    if value not in (True, False):
        refuse(name, value, "True or False")


def check_number(name: str, value: object, least: float = 0, most: float = math.inf) -> None:
    if not (isinstance(value, Real) and least <= float(value) < math.inf):
        refuse(name, value, f"a number of {least} or more")
    if float(value) > most:
        refuse(name, value, f"a number of at most {most}")


def check_whole(name: str, value: object, least: int = 0) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        refuse(name, value, f"a whole number of {least} or more")


def check_fraction(name: str, value: object, *, allow_one: bool = False) -> None:
    if not (isinstance(value, Real) and (0 < float(value) < 1 or (allow_one and value == 1))):
        refuse(name, value, f"a fraction above 0 and {'at most' if allow_one else 'below'} 1")


def check_names(owner: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f"{owner} has no option {name!r}. It has {', '.join(map(repr, known))}."
            )


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    raise InputError(Option(name, value), f" is not allowed. Give {allowed}.") from None
