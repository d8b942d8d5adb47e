"""Help that lists a command's flags in groups, with the everyday ones first."""

import click

from c45.options.reading import ReadingOptions

_READING = " ".join(f"--{name}".replace("_", "-") for name in ReadingOptions.declarations())
# A flag belongs to the first group that names it. Those that none names are for growth.
_GROUPS = {
    "Everyday options": "--learner --metric --baseline --table --report --method --to "
    "--target --ignore --test --cv --draw --event --save --help",
    "Splits and tests": "--folds --repeats --test-share --pruning-share --splits --t-test",
    "Other learners": "--auto --max-leaves --size-penalty --boost --learning-rate --id3 --cart",
    "Pruning": "--prune --confidence --prune-with --holdout --train --classes "
    "--fisher --redundancy",
    "More output": "--segments --unpruned --trace --full --quiet --depth --cuts "
    "--scores --save-splits",
    "Costs and weights": "--cost --class-weight --weights --weight-kind",
    "Reading the file": _READING,
    "Stopping early": "--max-depth --min-cases --scale-min-cases --min-samples-leaf "
    "--min-samples-split --min-weight-fraction-leaf --min-impurity-decrease --min-gain "
    "--chi-square --collapse",
    "Probabilities": "--smoothing --smoothing-weight --soft-thresholds",
    "Running": "--seed --jobs --results --scheduler",
}


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        lines = {
            max(param.opts, key=len): line
            for param in self.get_params(ctx)
            if isinstance(param, click.Option) and (line := param.get_help_record(ctx))
        }
        groups = {
            title: [lines.pop(name) for name in names.split() if name in lines]
            for title, names in _GROUPS.items()
        }
        for title, group in (groups | {"Growing the tree": [*lines.values()]}).items():
            if group:
                with formatter.section(title):
                    formatter.write_dl(group)
