"""Upper confidence limits on the errors of a leaf with `n` cases and `e` errors (n > 0)."""

from statistics import NormalDist

import numpy as np

from c45 import _core

BOUNDS = ("release8", "j48", "binomial", "normal")

# C4.5 interpolates z in this table, which gives 0.6925 at 0.25 where the true quantile is 0.6745.
_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1)
_DEVIATIONS = (4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)


def error_bound(name: str, confidence: float, z: float | None = None) -> _core.ErrorBound:
    """The function from cases and errors to estimated errors, n * U(e, n)."""
    if name == "binomial":
        return _BinomialBound(confidence)
    if z is None and name == "release8":
        z = float(np.interp(confidence, _CONFIDENCES, _DEVIATIONS))
    elif z is None:
        z = -NormalDist().inv_cdf(min(confidence, 0.5))
    if name == "normal":
        return _core.WilsonBound(z)
    return _core.QuinlanBound(z, confidence, crowded=0.67 if name == "release8" else 1)


class _BinomialBound(_core.ErrorBound):
    """The rate at which `e` errors or fewer have the chance `confidence`."""

    def __init__(self, confidence: float) -> None:
        from scipy.special import betaincinv

        self._inverse, self._level = betaincinv, 1 - confidence

    def limit(self, n: float, e: float) -> float:
        return n * float(self._inverse(e + 1, n - e, self._level)) if e < n else n
