"""Run scikit-learn's checks of an estimator."""

import pytest

import c45

# The second column of their table is the class itself.
_WITH_A_COPY = {"check_sample_weights_shape", "check_sample_weights_not_overwritten"}


def run_check(estimator, check):
    if check.func.__name__ in _WITH_A_COPY:
        with pytest.warns(c45.InputWarning, match="copy of the classes"):
            check(estimator)
    else:
        check(estimator)
