"""What a tree knows about one column."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from c45 import _core
from c45.schema.values import PADDED, UNKNOWN_MARKS, to_category, to_number

Kind = Literal["numeric", "categorical", "boolean", "ordered", "date", "ignored"]
# A numeric column came as 32-bit floats, needs all 64 bits to tell its values apart, or neither.
Precision = Literal["single", "double", "either"]

UNKNOWN = -1
MOST_PUBLIC_CATEGORIES = 30  # A column with more may name people, as e-mail addresses do.
SPACES = " \t\r\n"

# Libraries and databases read a column of these words as booleans, and write those in any of the
# ways below.
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y"], ("true", "1", "1.0")),
    **dict.fromkeys(["false", "f", "no", "n"], ("false", "0", "0.0")),
}
_KERNEL_PRECISIONS = {member.name.lower(): int(member) for member in _core.Precision}
_WHOLE_NUMBER = re.compile(r"(0|-?[1-9][0-9]*)(\.0)?")


@dataclass(frozen=True)
class Attribute:
    """A column's name, kind and categories.

    Categorical and boolean columns are encoded as int32 positions in `values`, -1 if unknown.
    The others get threshold tests and are encoded as float64, NaN if unknown: an ordered column
    as positions in `values`, a date as microseconds since 1970. An ignored column is encoded
    as one with no categories, so every row is unknown there and no test can use it.

    >>> size = Attribute("size", "ordered", ("small", "medium", "large"))
    >>> size.format_threshold(1.5), size.encode_threshold("medium")
    ('medium', 1.0)
    """

    name: str
    kind: Kind
    values: tuple[Any, ...] = ()
    utc: bool = False  # Whether dates came with a time zone.
    precision: Precision = "either"
    # The decimal mark or date format, if the training cells were text that is not plain, such as
    # "1,5" or "1/31/2024". It is "" if they settled none, as with "9:30".
    notation: str | None = field(default=None, compare=False)

    @property
    def is_categorical(self) -> bool:
        return self.kind in ("categorical", "boolean", "ignored")

    @cached_property
    def codes(self) -> dict[Any, int]:
        """The position of each category in `values`."""
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def plain_cells(self) -> dict[Any, int]:
        """The codes of the cells that need no closer look: categories, and marks for unknown."""
        return dict.fromkeys(UNKNOWN_MARKS, UNKNOWN) | self.codes

    @cached_property
    def holds_truths(self) -> bool:
        """Whether the categories are booleans, or words such as yes and no."""
        return all(_loosely(value) in _TRUTHS for value in self.values)

    @cached_property
    def loose_codes(self) -> dict[str, int]:
        """By spelling in lower case and without outer spaces, the only category that has it."""
        codes: dict[str, int] = {}
        for code, value in enumerate(self.values):
            spellings = {word := _loosely(value)}
            if self.holds_truths:
                spellings.update(_TRUTHS[word])
            elif whole := _WHOLE_NUMBER.fullmatch(word):
                spellings.update([whole[1], f"{whole[1]}.0"])
            for spelling in sorted(spellings):
                codes[spelling] = UNKNOWN if spelling in codes else code
        for number, code in self.numbered_codes.items():  # SQL sees a number only as its text.
            for spelling in (str(number), str(number).removesuffix(".0")):
                codes.setdefault(spelling, code)
        return {spelling: code for spelling, code in codes.items() if code != UNKNOWN}

    @cached_property
    def numbered_codes(self) -> dict[float, int]:
        """Libraries read the code 02134 as 2134. Empty if two codes are the same number."""
        if not self.holds_text or not any(PADDED.fullmatch(str(value)) for value in self.values):
            return {}
        numbers = enumerate(map(to_number, self.values))
        pairs = [(float(number), code) for code, number in numbers if number is not None]
        return dict(pairs) if len(dict(pairs)) == len(pairs) else {}

    def code_of(self, value: Any) -> int:
        """The position of the category that a value stands for, or -1.

        >>> answer = Attribute("answer", "categorical", ("No", "Yes"))
        >>> [answer.code_of(value) for value in ("Yes", " yes", False, "maybe")]
        [1, 1, 0, -1]
        """
        value = to_category(value)
        if value in self.codes:
            return self.codes[value]
        if self.holds_truths or (isinstance(value, str) and self.holds_text):
            return self.loose_code(value)
        return self.numbered_codes.get(value, UNKNOWN)

    def loose_code(self, value: Any) -> int:
        return self.loose_codes.get(_loosely(value), UNKNOWN)

    @property
    def holds_text(self) -> bool:
        return bool(self.values) and isinstance(self.values[0], str)

    @property
    def kernel_precision(self) -> int:
        return _KERNEL_PRECISIONS[self.precision if self.kind == "numeric" else "double"]

    def aliases(self, threshold: float) -> tuple[float, float]:
        """The range of values that count as equal to a threshold: they are it at another width.

        >>> Attribute("x", "numeric").aliases(0.1)
        (0.10000000149011612, 0.10000000149011612)
        """
        return _core.aliases(threshold, self.kernel_precision)

    def decode_threshold(self, threshold: float) -> Any:
        """The threshold in the user's terms: a float, a category or a timestamp."""
        if self.kind == "ordered":
            return self.values[math.floor(threshold)]
        if self.kind == "date":
            moment = np.datetime64(math.floor(threshold), "us")
            return pd.Timestamp(moment, tz="UTC" if self.utc else None)
        return float(threshold)

    def encode_threshold(self, threshold: Any) -> float:
        """The inverse of `decode_threshold`. It also reads a date from its printed form."""
        if self.kind == "ordered":
            return float(self.codes[threshold])
        if self.kind == "date":
            return float(pd.Timestamp(threshold).as_unit("us").to_datetime64().astype(np.int64))
        return float(threshold)

    def format_threshold(self, threshold: float) -> str:
        """The shortest text that sends every row the way the threshold does."""
        text = str(self.decode_threshold(threshold + 0.0))  # Adding zero turns -0.0 into 0.0.
        if self.kind == "ordered":
            return text
        return text.removesuffix(" 00:00:00" if self.kind == "date" else ".0")


def _loosely(value: Any) -> str:
    return str(value).strip(SPACES).lower()
