"""Time and memory, measured in a fresh process under limits."""

import ctypes
import re
import resource
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks.peers import LEARNERS
from benchmarks.peers.learner import AbsentError
from benchmarks.tables import Source, Workload

Figures = dict[str, Any]
MIB = 2**20
SHORTEST_TOTAL = 0.3  # Seconds. Quick calls are repeated until they fill this.
LONGEST_TOTAL = 5  # Seconds. Slow calls are not repeated beyond this.


@dataclass(frozen=True)
class Settings:
    scale: float
    seed: int
    repeats: int
    memory_cap: int  # GiB.
    time_limit: int  # Seconds of processor time.

    def sources(self, workloads: dict[str, Workload], names: list[str]) -> dict[str, Source]:
        return {name: workloads[name].source(self.scale, self.seed) for name in names}

    def isolated(self, job: Callable[..., Figures], *arguments: Any, **options: Any) -> Figures:
        """The figures of a job run in a process of its own, or a note on why there are none."""
        with ProcessPoolExecutor(1, initializer=self.impose, max_tasks_per_child=1) as pool:
            try:
                return pool.submit(job, *arguments, **options).result()
            except AbsentError:
                return {"note": "absent"}
            except (BrokenExecutor, ChildProcessError, MemoryError):
                return {"note": f"crashed, or over {self.time_limit} s or {self.memory_cap} GiB"}

    def impose(self) -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (self.memory_cap * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (self.time_limit,) * 2)
        threadpool_limits(1)


def best_time(
    timed_call: Callable[[], float], repeats: int, *earlier: float, enough: float = SHORTEST_TOTAL
) -> float:
    """The fewest seconds that a call reports, counting any `earlier` runs."""
    times = [*earlier] or [timed_call()]
    while sum(times) < (LONGEST_TOTAL if len(times) < repeats else enough):
        times.append(timed_call())
    return min(times)


def peak_memory(pid: int) -> int:
    """The most bytes that a process has held since its peak was last reset."""
    [kibibytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) * 1024


def reset_peak_memory(pid: int) -> int:
    ctypes.CDLL(None).malloc_trim(0)  # Freed memory that a fit could reuse would hide its needs.
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return peak_memory(pid)


def measure_fit(name: str, source: Source, repeats: int) -> Figures:
    train, test = source()
    learner = LEARNERS[name](train, test)
    before = reset_peak_memory(learner.pid)
    first = learner.timed_fit()
    extra = peak_memory(learner.pid) - before
    return {
        "seconds": best_time(learner.timed_fit, repeats, first),
        "extra MiB": extra / MIB,
        "x table": extra / (8 * train.X.size),
        "leaves": learner.leaves(),
        "error %": 100 * learner.test_error(),
    }
