"""The one reader of tables, as spreadsheets, R and people save them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import filter as matching
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...numeric.files import read_text
from ...numeric.labels import label_key
from ...proofs.errors import InputError

SEPARATORS = ",;\t| "
MAX_TITLE_ROWS = 50
MAX_COLUMNS = 10_000
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null"})
YES = frozenset({"1", "true", "t", "yes", "y", "x"})
NO = frozenset({"0", "false", "f", "no", "n"}) | MISSING

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Table:
    """Cells by column. A row is an index from 0; `where` words it as the line that the user sees."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, row: int) -> str:
        return f"{self.path}, row {self.lines[row]}"

    def word(self, column: str, row: int) -> str:
        """A cell in which letter case and width mean nothing."""
        return label_key(self.columns[column][row])

    def is_missing(self, column: str, row: int) -> bool:
        return self.word(column, row) in MISSING

    def is_number(self, column: str, row: int) -> bool:
        return bool(_NUMBER.fullmatch(self.columns[column][row].replace("−", "-")))

    def number(self, column: str, row: int) -> float:
        cell = self.columns[column][row].replace("−", "-")
        if self.is_missing(column, row):
            raise InputError(f"{self.where(row)}: `{column}` has no value.", "Fill it in, or delete the row.")
        if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
            raise InputError(
                f"{self.where(row)}: `{column}` is {cell!r}, not a number.", "Write it like 0.25."
            )
        if _MAYBE_THOUSANDS.fullmatch(cell) and not self._is_decimal(column, cell[-4], value):
            raise InputError(
                f"{self.where(row)}: `{column}` is {cell!r}, which could be a decimal or thousands.",
                f"Write {cell[:-4]}{cell[-3:]} for thousands, or {cell[:-4]}.{cell[-3:]}0 for a decimal.",
            )
        return value

    def flag(self, column: str, row: int) -> bool:
        word = self.word(column, row)
        if word in YES or word in NO:
            return word in YES
        if self.is_number(column, row) and self.number(column, row) in (0, 1):
            return self.number(column, row) == 1
        raise InputError(f"{self.where(row)}: `{column}` is {word!r}.", "Write 1 or 0, or TRUE or FALSE.")

    def _is_decimal(self, column: str, mark: str, value: float) -> bool:
        """Whether the rest of the table shows that 1.250, or 1,250, is not in the thousands."""
        # Semicolons are what spreadsheets write where a point marks thousands.
        marks = self._decimal_marks or ({"."} if self.separator != ";" else set())
        own_marks, largest_whole = self._numbers[column]
        return marks == {mark} and (mark in own_marks or largest_whole**2 < 1000 * value**2)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return {mark for marks, _ in self._numbers.values() for mark in marks}

    @cached_property
    def _numbers(self) -> dict[str, tuple[set[str], int]]:
        """For each column, the marks that some cell shows to be decimal, and its largest count below 1000."""
        found = {}
        for name, cells in self.columns.items():
            clear = [c for c in set(cells) if _NUMBER.fullmatch(c) and not _MAYBE_THOUSANDS.fullmatch(c)]
            wholes = [int(cell) for cell in clear if cell.isdecimal() and len(cell) <= 3]
            found[name] = {mark for mark in ".," if mark in "".join(clear)}, max(wholes, default=0)
        return found


def read_table(
    path: Path, required: Sequence[str], aliases: Mapping[str, str] | None = None, hint: str = ""
) -> Table:
    """Read the table whose header has the required columns, which may be patterns such as `target_*`.

    Column names come back in lower case with `_` for spaces, and with each alias under its own name.
    `hint` is for a file with no such header.
    """
    text = unicodedata.normalize("NFC", read_text(path)).replace("\0", "")  # as fixed-width exports pad
    separator, header_line, names = _find_header(path, text, required, aliases or {}, hint)
    body = [(line, cells) for line, cells in _rows(path, text, separator) if line > header_line]
    if not body:
        raise InputError(f"{path} has a header and no rows.", "Add the rows below the header.")
    if _has_row_names([cells for _, cells in body], len(names), separator):
        names = ["", *names]
    width = max(i for i, name in enumerate(names) if name) + 1
    for line, cells in body:
        if any(cells[len(names) :]):
            raise InputError(
                f"{path}, row {line} has {len(cells)} cells, and the header has {len(names)}.",
                f"Put quotes around a cell that holds {separator!r}, such as a decimal comma.",
            )
        cells += [""] * (width - len(cells))
    columns = {name: [cells[i] for _, cells in body] for i, name in enumerate(names) if name}
    return Table(path, columns, [line for line, _ in body], separator)


def _has_row_names(rows: list[list[str]], width: int, separator: str) -> bool:
    """R's write.table numbers each row and gives that column no name."""
    if any(len(cells) != width + 1 for cells in rows) or not any(cells[-1] for cells in rows):
        return False
    first = [cells[0] for cells in rows]
    if separator == "," and all(cells[1].isdigit() for cells in rows):
        # These could be the two halves of a decimal comma.
        return first == [str(k + 1) for k in range(len(rows))]
    return len(set(first)) == len(rows) and all(name.isdigit() for name in first)


def _find_header(
    path: Path, text: str, required: Sequence[str], aliases: Mapping[str, str], hint: str
) -> tuple[str, int, list[str]]:
    """The separator and the row that give the required columns."""
    lacking = list(required)
    for separator in SEPARATORS:
        for line, cells in islice(_rows(path, text, separator, strict=False), MAX_TITLE_ROWS):
            if len(cells) > MAX_COLUMNS:
                hint = f"Give it at most {MAX_COLUMNS:,} columns."
                continue
            spelled = [re.sub(r"[\s.-]+", "_", label_key(cell)).replace("colour", "color") for cell in cells]
            names = [aliases.get(name, name) for name in spelled]
            absent = [pattern for pattern in required if not matching(names, pattern)]
            if not absent:
                if len({*names, ""}) <= sum(map(bool, names)):
                    twice = next(name for name in names if name and names.count(name) > 1)
                    raise InputError(f"{path} has two columns `{twice}`.", "Rename or delete one.")
                return separator, line, names
            lacking = min(lacking, absent, key=len)
    raise InputError(
        f"{path} has no column {' or '.join(f'`{name}`' for name in lacking)}.",
        hint or f"Give it a header row with {', '.join(required)}.",
    )


def _rows(path: Path, text: str, separator: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            # A quote that is never closed swallows every row below it.
            if strict and reader.line_num > line and any(_holds_rows(cell, separator) for cell in row):
                raise csv.Error("a quote is not closed")
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"{path}, row {line}: {error}.", "Check the quotes on that row.") from None


def _holds_rows(cell: str, separator: str) -> bool:
    return cell.partition("\n")[2].count(separator) >= 2 and separator != " "
