"""The record of dropped conditions. It is kept as arrays, and becomes a table when asked for."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from c45.tree import Condition, Floats

REASONS = ("bound", "observed", "fisher")
COLUMNS = (
    *("leaf", "dropped", "reason"),
    *("right", "wrong", "right_added", "wrong_added", "bound_with", "bound_without"),
)


@dataclass(frozen=True, eq=False)
class Drops:
    """`dropped` is a position in `conditions`, and `reason` one in `REASONS`."""

    conditions: tuple[Condition, ...] = ()
    table: Floats = field(default_factory=lambda: np.empty((0, len(COLUMNS))))

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.table, columns=COLUMNS).astype({"leaf": int})
        for name, choices in (("dropped", self.conditions), ("reason", REASONS)):
            frame[name] = np.array(list(map(str, choices)), object)[frame[name].to_numpy(int)]
        return frame.sort_values("leaf", kind="stable", ignore_index=True)
