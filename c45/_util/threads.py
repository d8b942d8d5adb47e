"""Spreading work over threads. The kernel and Arrow release the GIL, so plain threads scale."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, ThreadPoolExecutor, wait
from contextlib import suppress
from numbers import Integral
from threading import Condition
from typing import Any, Generic, TypeVar

from c45.errors import refuse

Task = TypeVar("Task")
Result = TypeVar("Result")
Worker = Callable[[Task], Iterable[Task] | None]


def count_threads(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is one thread, and -1 is one per processor."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        refuse("n_jobs", n_jobs, "1 or more, or -1 for all")
    if n_jobs > 0:
        return int(n_jobs)
    from joblib import cpu_count  # It knows of CPU affinity and of containers' limits.

    return max(int(cpu_count()) + 1 + n_jobs, 1)


def work_through(
    tasks: Iterable[Task], workers: Sequence[Worker[Task]], cancel: Callable[[], object]
) -> None:
    """Do the tasks, and those that they return. A worker does its own newest task first.

    No worker runs twice at once, so each may keep scratch space. After Ctrl-C or an error in
    this thread, `cancel` is called to make the others give up their tasks.
    """
    stack = list(tasks)
    if len(workers) == 1:
        while stack:
            stack += workers[0](stack.pop()) or ()
        return
    shared = _SharedStacks([deque(stack), *(deque() for _ in workers[1:])])
    with ThreadPoolExecutor(len(workers) - 1) as pool:
        others = [pool.submit(shared.serve, i, worker) for i, worker in enumerate(workers) if i]
        try:
            shared.serve(0, workers[0])
        except BaseException:
            cancel()
            raise
    for other in others:
        other.result()


class _SharedStacks(Generic[Task]):
    """A worker that has no task of its own takes another's oldest, which is usually the largest."""

    def __init__(self, stacks: list[deque[Task]]) -> None:
        self._stacks, self._n_busy, self._over = stacks, 0, False
        self._changed = Condition()

    def serve(self, position: int, worker: Worker[Task]) -> None:
        """Work until all tasks are done, or until any thread fails."""
        stacks, own = self._stacks, self._stacks[position]
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: any(stacks) or self._over or not self._n_busy)
                    if self._over or not any(stacks):
                        return
                    task = own.pop() if own else max(stacks, key=len).popleft()
                    self._n_busy += 1
                more = worker(task)
                with self._changed:
                    own += more or ()
                    self._n_busy -= 1
                    self._changed.notify_all()
        finally:
            with self._changed:
                self._over = True
                self._changed.notify_all()


class Errands:
    """Calls that other threads may make in the meantime. An errand can start and await others."""

    def __init__(self, n_threads: int) -> None:
        self._pool = ThreadPoolExecutor(n_threads - 1) if n_threads > 1 else None
        self._waiting: deque[tuple[Callable[[], object], Future[object]]] = deque()
        # It gets the first error. That ends every wait, even for an errand that Ctrl-C has lost.
        self._failure = Future[object]()

    def start(self, call: Callable[[], object]) -> Callable[[], object]:
        """Returns a function that waits for the call to end, and does errands while it waits."""
        if self._pool is None:
            return call
        self._waiting.append((call, done := Future[object]()))
        self._pool.submit(self._do_one, self._waiting.popleft)

        def finish() -> object:
            while not done.done() and self._do_one(self._waiting.pop):
                pass
            wait([done, self._failure], return_when=FIRST_COMPLETED)
            return (self._failure if self._failure.done() else done).result()

        return finish

    def fail(self, error: BaseException) -> None:
        """Have every wait raise this error, unless there was an earlier one."""
        with suppress(InvalidStateError):
            self._failure.set_exception(error)

    def close(self) -> None:
        """Wait for the errands that have begun."""
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

    def _do_one(self, take: Callable[[], tuple[Callable[[], object], Future[object]]]) -> bool:
        """Returns whether to look for another."""
        try:
            call, done = take()
        except IndexError:
            return False
        try:
            done.set_result(call())
        except BaseException as error:
            self.fail(error)
        return not self._failure.done()


def for_each_range(work: Callable[[int, int], None], n: int, step: int, n_threads: int) -> None:
    """Call `work(start, stop)` on consecutive ranges that cover 0 to `n`."""
    if 0 < n <= step:
        work(0, n)
    else:
        Team(min(n_threads, math.ceil(n / step))).for_each_range(work, n, step)


class Team:
    """The calling thread and some others, which wait between loops and end with the team."""

    def __init__(self, n_threads: int) -> None:
        self._n_others = max(n_threads - 1, 0)
        self._pool = ThreadPoolExecutor(self._n_others) if self._n_others else None

    def for_each_range(self, work: Callable[[int, int], None], n: int, step: int) -> None:
        starts = iter(range(0, n, step))

        def take_ranges() -> None:
            for start in starts:
                work(start, min(start + step, n))

        others = [self._pool.submit(take_ranges) for _ in range(self._n_others) if self._pool]
        try:
            take_ranges()
        finally:
            deque(starts, maxlen=0)  # After Ctrl-C, leave the others nothing more to take.
            started = [other for other in others if not other.cancel()]
            if started:
                wait(started)
        for other in started:
            other.result()


def in_threads(work: Callable[..., Result], jobs: Iterable[Iterable[Any]]) -> Iterator[Result]:
    """The results in order, with only a few jobs begun ahead."""
    n_threads = min(count_threads(-1), 4)
    with ThreadPoolExecutor(n_threads) as pool:
        pending: deque[Future[Result]] = deque()
        for arguments in jobs:
            pending.append(pool.submit(work, *arguments))
            if len(pending) > n_threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
