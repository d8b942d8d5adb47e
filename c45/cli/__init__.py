"""The `c45` command. Each subcommand imports the library only when it runs, so help is instant."""

import io
import re
import shlex
import sys
import warnings
from collections.abc import Callable, Sequence

import click

from c45._util.text import printable
from c45.cli.catalogues import list_datasets, textbook
from c45.cli.compare import compare
from c45.cli.export import export
from c45.cli.fit import learning_commands
from c45.cli.flags import as_flag
from c45.cli.predict import predict
from c45.cli.prune import prune
from c45.cli.segments import segments
from c45.cli.work import work
from c45.errors import InputError

FAILED, INTERRUPTED = 1, 130
_OTHER_COMMANDS = (work, prune, predict, segments, export, compare, list_datasets, textbook)


@click.group(
    "c45",
    commands=[*learning_commands(), *_OTHER_COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="c45", message="%(package)s %(version)s")
def command() -> None:
    """Quinlan's C4.5 decision trees. Try: c45 fit vote"""


def main(args: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Whatever goes wrong is told in one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _warning_printer()
            return command.main(args, "c45", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        _tell("Error", error.format_message())
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    except InputError as error:
        params = [param for each in command.commands.values() for param in each.params]
        typed = shlex.join(["c45", *(sys.argv[1:] if args is None else args)])
        _tell("Error", error.message(lambda option: as_flag(option, params), typed))
    except MemoryError:
        _tell("Error", "Out of memory. Use fewer rows or columns, or a lower --max-depth.")
    except OSError as error:
        _tell("Error", f"{error.filename}: {error.strerror}." if error.filename else str(error))
    return FAILED


def _warning_printer() -> Callable[..., None]:
    """Rows are read in chunks, so what is wrong with a column is told only the first time."""
    told = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        subject = re.sub(" has .*(, which training never saw)", r"\1", str(message))
        if subject not in told:
            told.add(subject)
            _tell("Warning", str(message))

    return show


def _tell(kind: str, message: str) -> None:
    print(printable(f"{kind}: {message}"), file=sys.stderr)
