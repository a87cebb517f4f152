"""Which rows of a long table are one trial, and in what order the trials come."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from ...proofs.errors import InputError
from .long_columns import PARTS, Shown
from .table import Table

_DOTTED = re.compile(r"(\d{1,15})(?:[.,](\d{1,15}))?")
_RESTART = (
    "Where trial numbers start again, name the column that parts them `condition` (other people) "
    "or `block` (the same people, later)."
)


def trial_rows(table: Table, rows: list[int], shown: Shown) -> list[list[int]]:
    """Each trial's rows: in numeric order where trials and blocks have numbers, and else as they come."""
    for row in rows:
        if table.is_missing("trial", row):
            raise InputError(f"{table.where(row)} names no trial.", "Fill in `trial` on every row.")
    blocks = _parted(table, "block", rows) if "block" in table.columns else [rows]
    trials = []
    for block in blocks:
        trials += (parts := _parted(table, "trial", block))
        _check_parts(table, parts)
        _check_restarts(table, parts, shown)
    return trials


def _check_parts(table: Table, trials: list[list[int]]) -> None:
    """Refuse a trial that spans two sessions, or the like."""
    for column in filter(PARTS.fullmatch, table.columns):
        for first, *others in trials:
            for row in others:
                if len({table.word(column, first), table.word(column, row)} - {""}) > 1:
                    raise InputError(
                        f"{_both(table, first, row)}, but differ in `{column}`.",
                        f"{_RESTART} If they are one trial, delete the column.",
                    )


def _parted(table: Table, column: str, rows: list[int]) -> list[list[int]]:
    """The rows of each value in a column."""
    cells = table.columns[column]
    firsts = {cells[row]: row for row in reversed(rows)}
    spellings = sorted(firsts.values())
    rank = dict(zip((cells[row] for row in spellings), _ranks(table, column, spellings), strict=True))
    parts: dict[Any, list[int]] = defaultdict(list)
    for row in rows:
        parts[rank[cells[row]]].append(row)
    return [parts[each] for each in sorted(parts)]


def _ranks(table: Table, column: str, rows: list[int]) -> Sequence[Any]:
    if not all(table.is_number(column, row) for row in rows):
        order: dict[str, int] = {}
        return [order.setdefault(table.word(column, row), len(order)) for row in rows]
    numbers = [table.number(column, row) for row in rows]
    dotted = [match for row in rows if (match := _DOTTED.fullmatch(table.word(column, row)))]
    if len(dotted) < len(rows):
        return numbers
    # 1.10 may be a decimal, or the tenth trial of part 1.
    sections = [(int(match[1]), int(match[2] or 0)) for match in dotted]
    distinct = dict.fromkeys(zip(numbers, sections, strict=True))
    # The order of the rows settles it, where they follow one reading.
    if _rises([number for number, _ in distinct]):
        return numbers
    if _rises([section for _, section in distinct]):
        return sections
    for (x, a, one), (y, b, other) in pairwise(sorted(zip(numbers, sections, rows, strict=True))):
        if (x < y, x == y) != (a < b, a == b):
            raise InputError(
                f"{table.path}: `{column}` has {table.word(column, one)} and {table.word(column, other)}, "
                "whose order depends on whether they are decimals.",
                "Use whole numbers, with the part before the point under `block`.",
            )
    return numbers


def _rises(values: Sequence[Any]) -> bool:
    return all(one < other for one, other in pairwise(values))


def _check_restarts(table: Table, trials: list[list[int]], shown: Shown) -> None:
    """Refuse a trial whose rows lie apart, unless the table is sorted some other way, or shuffled."""
    trial_of = {row: number for number, trial in enumerate(trials) for row in trial}
    # Words may be listed apart from objects.
    kinds: dict[tuple[bool, bool], list[int]] = defaultdict(list)
    for row in sorted(trial_of):
        kinds[bool(shown.words[row]), bool(shown.objects[row])].append(row)
    for rows in kinds.values():
        pieces = [list(piece) for _, piece in groupby(rows, trial_of.get)]
        numbers = [trial_of[piece[0]] for piece in pieces]
        distinct = len(set(numbers))
        if distinct == len(numbers) or _sorted_by(shown.words, rows) or _sorted_by(shown.objects, rows):
            continue
        steps = sum(other == one + 1 for one, other in pairwise(numbers))
        counts_again = 2 * steps >= len(numbers) - 1 and (numbers[0] == 0 or len(numbers) > distinct + 1)
        if counts_again or min(map(len, pieces)) > 1:
            firsts: dict[int, int] = {}
            again = next(row for row, *_ in pieces if firsts.setdefault(trial_of[row], row) != row)
            raise InputError(
                f"{_both(table, firsts[trial_of[again]], again)}, with other trials between them.",
                f"{_RESTART} If they are one trial, sort the table by `trial`.",
            )


def _sorted_by(items: list[str], rows: list[int]) -> bool:
    """Whether each item's rows are together. Where none has two, that shows nothing."""
    runs = [item for item, _ in groupby(items[row].casefold() for row in rows)]
    return 1 < len(runs) == len(set(runs)) < len(rows)


def _both(table: Table, one: int, other: int) -> str:
    trial = table.columns["trial"][one]
    return f"Rows {table.lines[one]} and {table.lines[other]} of {table.path} are both trial {trial}"
