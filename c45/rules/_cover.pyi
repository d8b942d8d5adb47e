import numpy as np
from numpy.typing import NDArray

from c45.tree import Floats, Indices, Mask

def tabulate(
    meeting: NDArray[np.uint64],
    classes: NDArray[np.uint64],
    weights: Floats | None,
    starts: Indices,
    conditions: Indices,
    labels: Indices,
    covered: Floats,
    excluded: Floats,
    first: int,
    stop: int,
) -> None: ...
def rows_at_most(column: Floats, thresholds: Floats, sets: NDArray[np.uint64]) -> None: ...
def rows_meeting(meeting: NDArray[np.uint64], conditions: Indices) -> Indices: ...

class Search:
    def __init__(
        self, starts: Indices, rows: Indices, bits: Floats, weights: Floats, wrong: Mask
    ) -> None: ...
    def move_to(self, wanted: Mask) -> float: ...
    def descend(self, n_groups: int) -> tuple[float, Mask]: ...
