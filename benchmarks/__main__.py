"""The `python -m benchmarks` command."""

import click

from benchmarks.compare import compare
from benchmarks.features import features
from benchmarks.fit import fit, real, shapes
from benchmarks.quality import quality
from benchmarks.reading import reading
from benchmarks.rules import rules
from benchmarks.scaling import scaling
from benchmarks.shapley import shapley
from benchmarks.streaming import streaming
from benchmarks.threads import threads


@click.group(
    commands=[
        compare,
        features,
        fit,
        quality,
        reading,
        real,
        rules,
        scaling,
        shapes,
        shapley,
        streaming,
        threads,
    ]
)
def main() -> None:
    """Time c45 beside other tree learners. Needs Linux.

    A time is the best of several runs, by the wall clock unless a subcommand says otherwise, so
    use an idle machine.
    """


if __name__ == "__main__":
    main()
