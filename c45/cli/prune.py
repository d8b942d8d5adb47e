"""`c45 prune`: prune a printed or saved tree, and show the working."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from c45.cli.fit import PRUNE_WITH, PRUNING
from c45.cli.flags import COST, SEED, costs_by_class, flag, flags_for, read_setting, take_typed
from c45.cli.help import GroupedCommand
from c45.cli.work import FORMAT, show_working
from c45.errors import InputError, Option
from c45.options.reading import LayoutOptions

if TYPE_CHECKING:
    from c45.tree import Tree

_FLAGS = [
    *PRUNING,
    PRUNE_WITH,
    flag("--holdout", "Rows that did not grow the tree.", metavar="FILE"),
    flag("--train", "The rows that grew it. Without them, ebp raises no subtree.", metavar="FILE"),
    flag("--classes", "All the classes, in the order of the counts.", metavar="A,B,..."),
    COST,
    SEED,
    FORMAT,
    flag("--quiet", "Print only the pruned tree.", is_flag=True),
    *flags_for(LayoutOptions.declarations()),
]


@click.command(cls=GroupedCommand, params=[click.Argument(["source"], metavar="TREE"), *_FLAGS])
def prune(source: str, to: str, quiet: bool, random_state: int, **values: Any) -> None:
    """Prune a tree, and show the calculation.

    TREE is a text file with a tree as c45, C4.5 or J48 prints it, - for standard input, or a file
    from c45 fit --save. The flags for reading apply to the files of rows, and --encoding to a
    printed tree too.
    """
    from c45.cli.report import show
    from c45.datasets.sources import read_rows
    from c45.learners.tree import TreeLearner
    from c45.pruning import CCP, EBP, make_pruner

    if quiet and to != "text":
        raise click.UsageError(f"--quiet does not go with --to {to}. Drop one.")
    settings = take_typed(values, ["pruning", "confidence"])
    settings |= dict(map(read_setting, values["prune_with"]))
    # The learner would take these for itself, and nothing is grown here.
    for name in settings.keys() & TreeLearner.declarations().keys() - {"pruning"}:
        raise click.UsageError(f"{name} is not a setting of a pruning method. Leave it out.")
    pruner = make_pruner(TreeLearner.from_settings(settings).pruning)
    if isinstance(pruner, EBP) and values["train"] is None and "raising" not in settings:
        pruner = pruner.with_params(raising=False)

    reading = take_typed(values, LayoutOptions.declarations())
    tree = _read_tree(source, values["classes"], reading.get("encoding"))
    if values["cost"]:
        tree = tree.with_costs(costs_by_class(values["cost"], tree.schema.classes.tolist()))
    if pruner is None:
        return show(str(tree))
    files = take_typed(values, ["train", "holdout"])
    if "holdout" in files and not pruner.uses_holdout:
        raise click.UsageError(f"{pruner.name} does not use --holdout. Try --prune rep.")
    rows: dict[str, Any] = {
        name: tuple(read_rows(file, reading, like=tree.schema)[0]) for name, file in files.items()
    }
    has_no_rows = not rows and tree.typed.holdout is None
    if isinstance(pruner, CCP) and pruner.alpha is None and has_no_rows and not quiet:
        pruner = pruner.with_params(alpha=0)  # The working still shows the whole path.
    try:
        pruned = tree.prune(pruner, random_state=random_state, **rows)
    except InputError as error:
        raise InputError(*map(_for_the_shell, error.args)) from None
    return show(str(pruned)) if quiet else show_working(pruned.working(), to)


def _read_tree(source: str, classes: str | None, encoding: str | None) -> "Tree":
    from c45.formats.text import open_text
    from c45.persistence.envelope import is_model_file
    from c45.persistence.models import load_grown_tree
    from c45.tree import Tree

    if source != "-" and is_model_file(source):
        if classes is not None:
            raise click.UsageError("A saved model knows its classes. Leave out --classes.")
        return load_grown_tree(source)
    with open_text(Path(source), encoding) as file:
        text = b"".join(piece for _, piece in file.pieces()).decode()
    names = None if classes is None else [name.strip() for name in classes.split(",")]
    return Tree.from_text(text, classes=names)


def _for_the_shell(part: str | Option) -> str | Option:
    """The methods advise in Python's words."""
    for python, shell in {
        "train=(X, y)": "--train FILE",
        "holdout=(X, y)": "--holdout FILE",
        "CCP(alpha=...)": "--prune-with alpha=NUMBER",
        "EBP(raising=False)": "--prune-with raising=false",
    }.items():
        part = part.replace(python, shell) if isinstance(part, str) else part
    return part
