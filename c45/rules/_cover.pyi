import numpy as np
from numpy.typing import NDArray

from c45.tree import Floats, Indices, Mask

def sort_between(column: Floats, least_known: float, edges: Floats) -> tuple[Indices, Indices]: ...
def flip_spans(
    order: Indices, below: Indices, ends: Indices, places: Indices, sets: NDArray[np.uint64]
) -> None: ...
def flip_ends(
    above: NDArray[np.uint64], ends: Indices, places: Indices, sets: NDArray[np.uint64]
) -> None: ...

class Sieve:
    def __init__(
        self,
        meeting: NDArray[np.uint64],
        rows: NDArray[np.uint64],
        starts: Indices,
        conditions: Indices,
    ) -> None: ...
    def rows(self, rule: int) -> Indices: ...
    def fire(self, first: int, waiting: NDArray[np.uint64], fired: Indices) -> None: ...
    def tabulate(
        self,
        classes: NDArray[np.uint64],
        weights: Floats | None,
        labels: Indices,
        covered: Floats,
        excluded: Floats,
    ) -> None: ...

class Search:
    def __init__(
        self, starts: Indices, rows: Indices, bits: Floats, weights: Floats, wrong: Mask
    ) -> None: ...
    def move_to(self, wanted: Mask) -> float: ...
    def descend(self, n_groups: int) -> tuple[float, Mask]: ...
