from typing import Any

import numpy as np
from numpy.typing import NDArray

def cut(
    text: bytes, separator: int, quoted: bool, n_rows: int, width: int
) -> NDArray[np.int64] | None: ...
def numbers(
    text: bytes, ends: NDArray[np.int64], columns: NDArray[np.int64], width: int, point: int
) -> NDArray[np.float64]: ...
def words(
    text: bytes, before: NDArray[np.int64], after: NDArray[np.int64]
) -> tuple[NDArray[np.int32], list[str]]: ...
def recode(codes: NDArray[Any], table: NDArray[Any], out: NDArray[Any]) -> None: ...
