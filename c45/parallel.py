"""Spreading kernel calls over threads. The kernel releases the GIL, so plain threads scale."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from numbers import Integral
from typing import TypeVar

from c45.errors import InputError, Option

Task = TypeVar("Task")
Worker = Callable[[Task], Iterable[Task] | None]


def count_threads(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is one thread, and -1 is one per processor."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(
            Option("n_jobs", n_jobs), " is not allowed. Give 1 or more, or -1 for all."
        )
    return int(n_jobs) if n_jobs > 0 else max((os.cpu_count() or 1) + 1 + n_jobs, 1)


def work_through(tasks: Iterable[Task], workers: Sequence[Worker[Task]]) -> None:
    """Do the tasks, and those that they return, the newest first.

    No worker runs twice at once, so each may keep scratch space. Tasks should be short: Ctrl-C
    and errors take effect between them.
    """
    stack = list(tasks)
    if len(workers) == 1:
        while stack:
            stack += workers[0](stack.pop()) or ()
        return
    idle = list(workers)
    busy: dict[Future[Iterable[Task] | None], Worker[Task]] = {}
    with ThreadPoolExecutor(len(workers)) as pool:
        while stack or busy:
            while stack and idle:
                worker = idle.pop()
                busy[pool.submit(worker, stack.pop())] = worker
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                stack += future.result() or ()
                idle.append(busy.pop(future))


def for_each_range(work: Callable[[int, int], None], n: int, step: int, n_threads: int) -> None:
    """Call `work(start, stop)` on consecutive ranges that cover 0 to `n`."""
    starts = range(0, n, step)
    n_workers = max(min(n_threads, len(starts)), 1)
    work_through(starts, [lambda start: work(start, min(start + step, n))] * n_workers)
