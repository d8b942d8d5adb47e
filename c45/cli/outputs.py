"""The files that a command writes."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from pathlib import Path

from c45 import export
from c45._util.files import check_writable, replacing
from c45.errors import InputError, Option
from c45.export.segments import as_csv
from c45.formats.files import beside
from c45.schema.rows import Rows
from c45.tree import Tree
from c45.tree.segments import Census, segment_table


def check_outputs(outputs: Mapping[str, str | None], *inputs: str | None) -> None:
    """Before any work, refuse a file that cannot be written, or that the command reads or writes.

    `outputs` has the file, if any, that each option names.
    """
    taken: dict[str | int | Path, Option | None] = {
        file: None for data in filter(None, inputs) for file in _files_behind(data)
    }
    for name, path in outputs.items():
        if path is None:
            continue
        output = Option(name, path)
        for other, its_option in taken.items():
            if _is_same_file(path, other):
                fault = ("the file of ", its_option) if its_option else ("a file being read",)
                raise InputError(output, " would overwrite ", *fault, ". Choose another name.")
        check_writable(path)
        taken[path] = output


def _is_same_file(path: str, other: str | int | Path) -> bool:
    if os.path.exists(path):  # Pipes and devices can be shared.
        with suppress(OSError):
            return os.path.isfile(path) and os.path.samestat(os.stat(path), os.stat(other))
    if isinstance(other, int) or os.path.exists(other):
        return False
    # Whether a folder tells letter cases apart cannot be known until the file is there.
    return os.path.realpath(path).lower() == os.path.realpath(other).lower()


def write(pieces: Iterable[bytes], path: str | None) -> None:
    """Write to a file, whole or not at all, or else to standard output."""
    with nullcontext(sys.stdout.buffer) if path is None else replacing(path) as file:
        for piece in pieces:
            file.write(piece)
            file.flush()


def _files_behind(data: str) -> list[str | int | Path]:
    """The descriptor of standard input, or a file with those of the C4.5 set that it may name."""
    if data == "-":
        return [0]
    stem = re.sub(r"\.(data|test|names)(\.gz)?$", "", data, flags=re.IGNORECASE)
    return [data, *filter(None, (beside(Path(stem), end) for end in (".data", ".names")))]


def check_ending(name: str, path: str | None, ending: str) -> None:
    """Refuse a file whose name promises another format. One with no ending may be a device."""
    if path is not None and Path(path).suffix.lower() not in ("", ".txt", ending):
        kind = ending[1:].upper()
        raise InputError(Option(name, path), f" would hold {kind}. End its name with {ending}.")


def check_picture(path: str | None) -> None:
    if path is not None and Path(path).suffix.lower() not in (".svg", ".html", ".dot", ".gv"):
        picture = Option("picture", path)
        raise InputError(picture, " names no drawing format. End it with .svg, .html or .dot.")


def write_segments(tree: Tree, path: str, event: object, samples: Mapping[str, Rows]) -> None:
    """The samples are the training rows and any test rows."""
    training, *others = (
        Census.of_rows(tree, r.X, r.y, r.weights, r.weight_kind) for r in samples.values()
    )
    write([as_csv(segment_table(tree, event, training, *others))], path)


def draw(
    tree: Tree, path: str, data: str, samples: Mapping[str, Rows], *, with_cuts: bool, event: object
) -> None:
    """Write a drawing in the format that the file's name asks for."""
    if (suffix := Path(path).suffix.lower()) == ".svg":
        text = export.to_svg(tree, pruning=with_cuts and bool(tree.pruned_by), event=event)
    elif suffix == ".html":
        rows = {name: tuple(sample) for name, sample in samples.items()}
        name = None if data == "-" else Path(data).stem
        text = export.to_html(tree, rows=rows, event=event, name=name)
    else:
        text = export.to_dot(tree, event=event)
    write([text.encode()], path)
