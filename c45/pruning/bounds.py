"""Upper confidence limits on the errors of a leaf with `n` cases and `e` errors (n > 0)."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from c45 import _core
from c45.tree import Floats

Bound = Callable[[Floats, Floats], Floats]

BOUNDS = ("release8", "j48", "binomial", "normal")

# C4.5 interpolates z in this table, which gives 0.6925 at 0.25 where the true quantile is 0.6745.
_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1)
_DEVIATIONS = (4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)


def error_bound(name: str, confidence: float, z: float | None = None) -> Bound:
    """The function from cases and errors to estimated errors, n * U(e, n)."""
    if name == "binomial":
        return lambda n, e: _binomial(n, e, confidence)
    if z is None and name == "release8":
        z = float(np.interp(confidence, _CONFIDENCES, _DEVIATIONS))
    elif z is None:
        z = -NormalDist().inv_cdf(min(confidence, 0.5))
    if name == "normal":
        return lambda n, e: _core.wilson_limits(n, e, z)
    crowded = 0.67 if name == "release8" else 1
    return lambda n, e: _core.quinlan_limits(n, e, confidence, z, crowded)


def _binomial(n: Floats, e: Floats, confidence: float) -> Floats:
    """The rate at which `e` errors or fewer have the chance `confidence`."""
    from scipy.special import betaincinv

    rate: Floats = np.where(e < n, betaincinv(e + 1, n - e, 1 - confidence), 1)
    return n * rate
