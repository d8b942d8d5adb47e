"""The loops over the rows that rules cover. A set of rows has a bit for each, 64 to a word.

Rule i's items stand at `starts[i]:starts[i + 1]` of a flat array. Python has checked every index.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport log2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

include "spans.pxi"
include "bits.pxi"
include "sieve.pxi"
include "search.pxi"
