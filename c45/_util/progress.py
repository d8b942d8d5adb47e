"""A progress bar for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing import parent_process
from typing import TypeVar

Item = TypeVar("Item")

_SECONDS_UNSEEN = 2


@contextmanager
def progress(task: str, total: float) -> Iterator[Callable[[float], object]]:
    """A function to call with each amount done. Only a terminal gets a bar, and it is wiped."""
    if not _has_terminal() or parent_process():  # The bars of workers would overwrite each other.
        yield lambda _: None
        return
    from tqdm import tqdm

    form = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=task, total=total, delay=_SECONDS_UNSEEN, leave=False, bar_format=form) as bar:
        yield bar.update


def tracked(items: Iterable[Item], task: str, total: int) -> Iterator[Item]:
    with progress(task, total) as advance:
        for item in items:
            yield item
            advance(1)


def _has_terminal() -> bool:
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # A service may close the stream, or put a logger there.
        return False
