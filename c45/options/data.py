"""How a table in memory is read and weighted. `c45.schema` checks these against the table."""

from dataclasses import dataclass
from typing import Any

from c45.options.declaration import Allowed, Options, one_of, option

WEIGHT_KINDS = one_of(["auto", "counts", "importance"])


@dataclass(frozen=True, kw_only=True)
class DataOptions(Options):
    categorical_features: Any = option(
        None,
        Allowed('a list, a dict or "all"'),
        "Columns to read as categories, by name, position or mask; or a dict from columns to "
        '"numeric", "categorical", "ordered", "ignored", "inferred" or a list of the categories '
        "in order. The other columns go by their type.",
    )
    weight_kind: str = option(
        "auto",
        WEIGHT_KINDS,
        "Whether the rows' weights count copies, or say how much each row matters. "
        '"auto" decides from the weights, and stops with an error if they could be either.',
    )
    class_weight: Any = option(
        None, Allowed('a dict or "balanced"'), "A factor for the weight of each class's rows."
    )


@dataclass(frozen=True, kw_only=True)
class CostOptions(Options):
    cost_matrix: Any = option(
        None,
        Allowed("a dict, a DataFrame or an array"),
        "The cost of each error, by actual class (rows) and predicted class (columns). `predict` "
        'then gives the class of least expected cost. In a dict such as `{("bad", "good"): 5}`, '
        "the other errors cost 1. An array is in the order of `classes_`.",
    )
