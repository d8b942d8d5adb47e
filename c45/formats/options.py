"""What a user can say about a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45.checks import check_choice, check_whole, refuse
from c45.formats.notation import composed


@dataclass
class Options:
    """How to read a file. An error says so when one of the last six is needed.

    Parameters
    ----------
    target : str or None, default=None
        The column of classes. By default, the last.
    ignore : list of str, default=()
        Columns to leave out.
    categorical : list of str, default=()
        Columns that hold categories, whatever they look like.
    numeric : list of str, default=()
        Columns that hold numbers.
    missing : list of str, default=()
        Cells that mean unknown, besides `?` and an empty cell.
    encoding : str or None, default=None
        The text's encoding. By default, UTF-8.
    separator : str or None, default=None
        The character between cells. A space stands for any white space.
    decimal : str or None, default=None
        The decimal mark, `.` or `,`. The other one may then group thousands.
    header : bool or None, default=None
        Whether the table starts with the columns' names.
    skip : int or None, default=None
        How many lines stand above the table.
    date_format : str or None, default=None
        How dates are written, in the codes of `datetime.strptime`.
    sheet : str or None, default=None
        The name of a workbook's sheet.
    """

    target: str | None = None
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    numeric: Sequence[str] = ()
    missing: Sequence[str] = ()
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    date_format: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name in ("ignore", "categorical", "numeric", "missing"):
            given = getattr(self, name)
            items = [given] if isinstance(given, str | int | float) else given
            setattr(self, name, [] if items is None else [str(item) for item in items])
        self.missing = [composed(mark.strip()) for mark in self.missing]
        if self.separator == r"\t":  # A tab is hard to type in a shell.
            self.separator = "\t"
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n'):
            refuse("separator", mark, "one character, other than a quote or a line end")
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))
        if not isinstance(self.header, bool | None):  # To pandas, 0 says that there is one.
            refuse("header", self.header, "True or False")
        if self.skip is not None:
            check_whole("skip", self.skip)
