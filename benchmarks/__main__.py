"""The `python -m benchmarks` command. Each subcommand has a file of its own."""

import click

from benchmarks.boost import boost
from benchmarks.compare import compare
from benchmarks.features import features
from benchmarks.fit import fit
from benchmarks.quality import quality
from benchmarks.reading import reading
from benchmarks.real import real
from benchmarks.rules import rules
from benchmarks.scaling import scaling
from benchmarks.shapes import shapes
from benchmarks.streaming import streaming
from benchmarks.threads import threads


@click.group(
    commands=[
        boost,
        compare,
        features,
        fit,
        quality,
        reading,
        real,
        rules,
        scaling,
        shapes,
        streaming,
        threads,
    ]
)
def main() -> None:
    """Time c45 beside other tree learners, each in a process of its own. Needs Linux.

    Times are the best wall-clock time of several runs, so use an idle machine.
    """


if __name__ == "__main__":
    main()
