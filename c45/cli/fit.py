"""`c45 fit` and `c45 rules`: read, learn, save, test, cross-validate and report.

Their flags follow from the learners in the registry.
"""

import inspect
from collections import ChainMap
from dataclasses import replace
from functools import partial
from typing import Any

import click

from c45.cli.flags import (
    CLASS_WEIGHT,
    COST,
    EVENT,
    SEED,
    as_flag,
    costs_by_class,
    flag,
    flags_for,
    read_setting,
    take_typed,
    weights_by_class,
)
from c45.cli.help import GroupedCommand
from c45.errors import unwarned
from c45.learners import LEARNERS, Learner
from c45.options.reading import ReadingOptions

_DATA = (
    "DATA is an ARFF, C4.5, CSV, Excel or Parquet file, - for standard input, or the name of a "
    "bundled set such as vote."
)
_FOR_ANY_LEARNER = [
    flag("--save model_file", "Write the model, for c45 predict.", metavar="FILE"),
    flag("--full", "Save the unpruned tree, the trace and every category too.", is_flag=True),
    flag("--test", "Count the errors on this file too.", metavar="FILE"),
    flag("--cv n_folds", "Cross-validate too.", type=int, metavar="FOLDS"),
    SEED,
    flag("--jobs n_jobs", "Threads; -1 for one per processor.", default=1, show_default=True),
]
_TRACE = flag("--trace", "Print the figures behind each decision.", flag_value=True, default=None)
PRUNE_WITH = flag(
    "--prune-with",
    "Another setting of the method. Repeatable.",
    metavar="NAME=VALUE",
    multiple=True,
)
# These go only with the learners that have a stage or an option of the given name.
_FOR_SOME_LEARNERS = {
    "tree_": [
        flag("--draw picture", "Draw the tree as .svg, .html or .dot.", metavar="FILE"),
        flag("--segments", "Write each leaf's rule, rows and rate as CSV.", metavar="FILE"),
        flag("--unpruned", "Print the tree before pruning too.", flag_value=True, default=None),
        EVENT,
    ],
    "unpruned_tree_": [_TRACE],
    "pruning": [
        PRUNE_WITH,
        flag("--holdout", "Prune on these rows, and grow on all of DATA.", metavar="FILE"),
    ],
    "cost_matrix": [COST],
    "class_weight": [CLASS_WEIGHT],
}
PRUNING = [
    flag(
        "--prune pruning",
        "A method such as pep, ccp or rep, or none.  [default: ebp]",
        metavar="NAME",
        type=str.lower,
    ),
    flag("--confidence", "For ebp; lower prunes more.  [default: 0.25]", type=float),
]


def learning_commands() -> list[click.Command]:
    names = dict.fromkeys(learner.command for learner in LEARNERS.values())
    return [
        _command(name, [kind for kind in LEARNERS.values() if kind.command == name])
        for name in names
    ]


def _command(name: str, learners: list[type[Learner]]) -> click.Command:
    """The first learner is the command's default. Each other one has a flag of its name."""
    default, *others = learners
    options = ChainMap(*(learner.declarations() for learner in learners))
    chosen_by_flag = {learner.flag_sets for learner in others}
    flags = [
        *_FOR_ANY_LEARNER,
        *map(_choosing_flag, others),
        *(PRUNING if "pruning" in options else ()),
        *(flag for learner in learners for flag in _extra_flags(learner)),
        *flags_for(ReadingOptions.declarations()),
        *flags_for(
            {
                name: options[name]
                for learner in learners
                for name in learner.declarations()
                if name not in chosen_by_flag
            }
        ),
    ]
    first_of_each = {flag.name: flag for flag in reversed(flags)}
    return GroupedCommand(
        name,
        callback=partial(_fit, learners),
        params=[
            click.Argument(["data"]),
            *dict.fromkeys(first_of_each[flag.name] for flag in flags),
        ],
        help=f"{_summary(default).removesuffix('.')}, and report the errors.\n\n{_DATA}",
    )


def _summary(learner: type[Learner]) -> str:
    return str(inspect.getdoc(learner)).partition("\n")[0]


def _choosing_flag(learner: type[Learner]) -> click.Option:
    if learner.flag_sets is None:
        return flag(f"--{learner.name}", _summary(learner), flag_value=True, default=None)
    parse = learner.declarations()[learner.flag_sets].allowed.parse
    names, bare = f"--{learner.name} {learner.flag_sets}", getattr(learner, learner.flag_sets)

    def read(text: str) -> Any:
        try:
            return parse(text)
        except ValueError:
            raise click.BadParameter(
                f"{text!r} is not a whole number. Name the data before --{learner.name}."
            ) from None

    return flag(names, _summary(learner), type=read, metavar="[N]", is_flag=False, flag_value=bare)


def _extra_flags(learner: type[Learner]) -> list[click.Option]:
    has = {*learner.stages, *learner.declarations()}
    return [flag for needed, flags in _FOR_SOME_LEARNERS.items() if needed in has for flag in flags]


def _fit(learners: list[type[Learner]], **values: Any) -> None:
    job = {name: values.pop(name) for name in ["data", *(str(f.name) for f in _FOR_ANY_LEARNER)]}
    reading = take_typed(values, ReadingOptions.declarations())
    settings = take_typed(values, list(values))
    chosen = (kind for kind in learners[1:] if (kind.flag_sets or kind.name) in settings)
    learner = next(chosen, learners[0])
    settings.pop(learner.name, None)
    extras = take_typed(settings, (str(flag.name) for flag in _extra_flags(learner)))
    for typed in click.get_current_context().command.params:
        if typed.name in settings.keys() - {*learner.declarations(), *learner.also_takes}:
            raise _misplaced(typed, learner, learners)
    if job["full"] and job["model_file"] is None:
        raise click.UsageError("--full goes only with --save.")

    settings |= dict(map(read_setting, extras.pop("prune_with", ())))
    settings |= {name: job[name] for name in job.keys() & learner.declarations()}
    _run(learner.from_settings(settings), reading, **job, **extras)


def _misplaced(
    typed: click.Parameter, chosen: type[Learner], learners: list[type[Learner]]
) -> click.UsageError:
    if chosen is not learners[0]:
        return click.UsageError(f"{typed.opts[0]} does not go with --{chosen.name}. Drop one.")
    owners = (f"--{kind.name}" for kind in learners if typed.name in kind.declarations())
    return click.UsageError(f"{typed.opts[0]} goes only with {' or '.join(owners)}.")


def _run(
    learner: Learner,
    reading: dict[str, Any],
    *,
    data: str,
    model_file: str | None,
    full: bool,
    test: str | None,
    n_folds: int | None,
    random_state: int,
    n_jobs: int,
    picture: str | None = None,
    segments: str | None = None,
    unpruned: bool = False,
    trace: bool = False,
    event: Any = None,
    holdout: str | None = None,
    cost: tuple[tuple[str, str, float], ...] = (),
    class_weight: tuple[str, ...] = (),
) -> None:
    from c45.cli import outputs, report
    from c45.comparison.confusion import Confusion, cross_validate
    from c45.datasets.sources import read_rows
    from c45.schema import encode_cases
    from c45.tree.text import class_position

    outputs.check_picture(picture)
    outputs.check_ending("segments", segments, ".csv")
    files = {"model_file": model_file, "picture": picture, "segments": segments}
    outputs.check_outputs(files, data, test, holdout)
    train, summary = read_rows(data, reading)
    train, summaries = train.settled(learner.weight_kind), summary
    costs = costs_by_class(cost, train.y.cat.categories)
    learner = learner.group(type(learner), **{"cost_matrix": costs} if costs else {})
    if class_weight:
        factors = weights_by_class(class_weight, train.y.cat.categories)
        learner = replace(learner, class_weight=factors)
    settled = replace(learner, weight_kind=train.weight_kind)

    def read_like(file: str, schema: Any) -> Any:
        rows, summary = read_rows(file, reading, like=schema)
        summaries.extend(["\n", *summary])
        return rows

    def encode(rows: Any) -> Any:
        kinds = rows.kinds_with(learner.categorical_features)
        return replace(settled, categorical_features=kinds).encode(*rows)

    def learn(cases: Any) -> Any:
        extra = {} if held is None else {"holdout": encode_cases(cases.schema, *held)}
        return learner.fit(cases, **extra)

    cases = encode(train)
    if event is not None:  # A misspelt class is refused before a long fit.
        class_position(cases.schema, event)
    held = None if holdout is None else read_like(holdout, cases.schema)
    models = learn(cases)
    if model_file is not None:  # At once, so that a bad test file or a closed pipe loses nothing.
        from c45.persistence import Model, save

        fitted = dict(zip(learner.stages, models, strict=True))
        options = vars(learner) | {"n_jobs": None}  # The model may be used on another machine.
        save(Model(learner.estimator, options, fitted), model_file, full=full)
    event = report.event_to_show(models[-1]) if event is None else event
    samples = {"training": train}
    results = {"training": [Confusion.of(model, train, n_jobs) for model in models]}
    if test is not None:
        rows = samples["test"] = read_like(test, cases.schema)
        results["test"] = [
            Confusion.of(model, rows, n_jobs, scored=model is models[-1]) for model in models
        ]
    if picture is not None:
        outputs.draw(models[-1], picture, data, samples, with_cuts=unpruned, event=event)
    if segments is not None:
        outputs.write_segments(models[-1], segments, event, samples)
    if n_folds is not None:
        with unwarned():  # The whole table has given its warnings.
            results[f"{n_folds}-fold"] = cross_validate(
                lambda rows: learn(encode(rows)),
                train,
                n_folds,
                random_state=random_state,
                n_jobs=n_jobs,
            )
    growth_working = []
    if trace and vars(learner).get("pruning", True) is None:
        from c45.textbook import working

        kinds = train.kinds_with(learner.categorical_features)
        growth_working = [str(working(*train, method=replace(settled, categorical_features=kinds)))]
    params = click.get_current_context().command.params
    report.show(
        "".join(part if isinstance(part, str) else as_flag(part, params) for part in summaries),
        *growth_working,
        *report.describe(learner, models, results, unpruned=unpruned, trace=trace, event=event),
        *report.probability_scores(results),
        *([report.mean_costs(costs, results)] if costs else []),
        *report.confusions(results, train.y.cat.categories),
    )
