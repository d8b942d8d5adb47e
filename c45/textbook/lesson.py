"""A book's example: a working with the book's own figures beside it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from c45.tree.working import Step, Working

__all__ = ["Example", "Lesson", "Step", "Steps", "example"]

Steps = Iterator[Step]


class Lesson(Working):
    """A computed example. Its `source` names the book."""


class Example(NamedTuple):
    """An example that is yet to be computed."""

    name: str
    title: str
    source: str
    steps: Callable[[], Steps]


def example(title: str, source: str) -> Callable[[Callable[[], Steps]], Example]:
    """Make an example of a generator of steps, under the generator's name."""
    return lambda steps: Example(steps.__name__, title, source, steps)
