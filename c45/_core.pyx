"""The kernel: everything that touches rows one by one.

Python checks and the kernel trusts. Its parts are compiled as one unit, so that the small
functions inline across files. Each part uses only those above it; docs/architecture.md has a map.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, NAN, copysign, fabs, isnan, log2, nextafter, nextafterf, pow, sqrt
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport atof, free, malloc, qsort, realloc
from libc.string cimport memcpy, memset

import numpy as np

from c45.parallel import Team

include "kernel/memory.pxi"
include "kernel/arithmetic.pxi"
include "kernel/interrupts.pxi"
include "kernel/precision.pxi"
include "kernel/labelling.pxi"
include "kernel/sharing.pxi"
include "kernel/impurity.pxi"
include "kernel/limits.pxi"
include "kernel/cases.pxi"

include "kernel/sorting.pxi"
include "kernel/coding.pxi"
include "kernel/slots.pxi"
include "kernel/table.pxi"
include "kernel/nodes.pxi"
include "kernel/tasks.pxi"
include "kernel/dividing.pxi"
include "kernel/tally.pxi"
include "kernel/marks.pxi"
include "kernel/thresholds.pxi"
include "kernel/categories.pxi"
include "kernel/subsets.pxi"
include "kernel/choice.pxi"
include "kernel/growing.pxi"

include "kernel/routing.pxi"
include "kernel/classifying.pxi"
include "kernel/softness.pxi"
include "kernel/placing.pxi"
include "kernel/flowing.pxi"
include "kernel/raising.pxi"
