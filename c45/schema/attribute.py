"""What a tree knows about one column."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

Kind = Literal["numeric", "categorical", "boolean", "ordered", "date"]

UNKNOWN = -1


@dataclass(frozen=True)
class Attribute:
    """A column's name, kind and categories.

    Categorical and boolean columns are encoded as int32 positions in `values`, -1 if unknown.
    The others get threshold tests and are encoded as float64, NaN if unknown: an ordered column
    as positions in `values`, a date as microseconds since 1970.

    >>> size = Attribute("size", "ordered", ("small", "medium", "large"))
    >>> size.format_threshold(1.5), size.encode_threshold("medium")
    ('medium', 1.0)
    """

    name: str
    kind: Kind
    values: tuple[Any, ...] = ()
    utc: bool = False  # Whether dates came with a time zone.

    @property
    def is_categorical(self) -> bool:
        return self.kind in ("categorical", "boolean")

    @cached_property
    def codes(self) -> dict[Any, int]:
        """The position of each category in `values`."""
        return {value: code for code, value in enumerate(self.values)}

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
