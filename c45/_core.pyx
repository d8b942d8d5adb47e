"""The kernel: everything that touches rows one by one.

Python checks and the kernel trusts. Its parts are compiled as one unit, so that the small
functions inline across files. Each part uses only those above it; docs/architecture.md has a map.
"""

cimport cython
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.float cimport FLT_MAX
from libc.math cimport (
    INFINITY, NAN, copysign, exp2, fabs, isnan, log2, nextafter, nextafterf, pow, sqrt,
)
from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport atof, calloc, free, malloc, qsort, realloc
from libc.string cimport memcmp, memcpy, memset

import numpy as np

from c45._util.threads import Errands, Team

include "kernel/base/memory.pxi"
include "kernel/base/threads.pxi"
include "kernel/base/arithmetic.pxi"
include "kernel/base/precision.pxi"
include "kernel/base/class_sums.pxi"
include "kernel/base/decision.pxi"
include "kernel/base/impurity.pxi"
include "kernel/base/cases.pxi"
include "kernel/base/lookups.pxi"

include "kernel/index/sorting.pxi"
include "kernel/index/coding.pxi"
include "kernel/index/merging.pxi"
include "kernel/index/records.pxi"
include "kernel/index/table.pxi"

include "kernel/grow/nodes.pxi"
include "kernel/grow/tasks.pxi"
include "kernel/grow/branching.pxi"
include "kernel/grow/partition.pxi"
include "kernel/split/own_criterion.pxi"
include "kernel/split/counting.pxi"
include "kernel/split/tally.pxi"
include "kernel/split/cut_bounds.pxi"
include "kernel/split/thresholds.pxi"
include "kernel/split/categories.pxi"
include "kernel/split/subsets.pxi"
include "kernel/split/choice.pxi"
include "kernel/grow/unknowns.pxi"
include "kernel/grow/finishing.pxi"
include "kernel/grow/grower.pxi"
include "kernel/grow/boosting.pxi"

include "kernel/predict/routing.pxi"
include "kernel/predict/classifying.pxi"
include "kernel/predict/soft_thresholds.pxi"
include "kernel/predict/shapley.pxi"

include "kernel/prune/confidence_limits.pxi"
include "kernel/prune/dividing.pxi"
include "kernel/prune/walking.pxi"
include "kernel/prune/raising.pxi"
include "kernel/prune/delegating.pxi"
