"""A trial order as text: a line lists one trial's items, each a word and its object."""

import re
import reprlib
from pathlib import Path
from typing import NamedTuple

from ...numeric.learner import Condition, condition
from ...numeric.learner.conditions import MAX_TRIALS
from ...proofs.errors import InputError

BLANKS = frozenset({"", "NA", "N/A", "#N/A", "NaN", "NULL"})  # in this case only: "na" can be a word

_ITEM = re.compile(r'"[^"]*"|[^\s,;，、]+')
_WHOLE = re.compile(r"[0-9]{1,15}(\.0+)?")
_NUMBER = re.compile(r"[-+−]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")


class _Line(NamedTuple):
    number: int
    words: list[str]
    objects: list[str] | None  # None where each word comes with its own object

    @property
    def items(self) -> list[str]:
        return self.words + (self.objects or [])


def parse_order(text: str, path: Path) -> Condition:
    """Spaces, tabs, commas or semicolons part the items; `words | objects` shows the two apart."""
    rows = text.splitlines()
    if len(rows) > 2 * MAX_TRIALS:
        raise InputError(f"{path} is over the limit of {MAX_TRIALS:,} trials.", "Use a part of it.")
    lines = [line for n, row in enumerate(rows, 1) if (line := _parse_line(row, n, path)).items]
    if not lines:
        raise InputError(f"{path} lists no trials.", "Put each trial's items on a line, such as: 1 4 7")
    numbered = [all(map(_WHOLE.fullmatch, line.items)) for line in lines]
    if 2 * sum(numbered) >= len(lines):
        lines = _numbered_trials(lines, numbered, path)
    return condition(path.stem, ((w, w if o is None else o) for _, w, o in lines))


def _parse_line(row: str, number: int, path: Path) -> _Line:
    sides = row.partition("#")[0].split("|", 2)
    if len(sides) > 2:
        raise InputError(f"{path}, line {number} has more than one `|`.", "Write: words | objects")
    items = [[_item(text, number, path) for text in _ITEM.findall(side)] for side in sides]
    words, *objects = ([item for item in side if item not in BLANKS] for side in items)
    return _Line(number, words, objects[0] if objects else None)


def _item(text: str, line: int, path: Path) -> str:
    item = text.strip('"').strip()
    if _WHOLE.fullmatch(item):
        return item.partition(".")[0]
    if len(item) > 1_000 or _NUMBER.fullmatch(item) or text.count('"') % 2 or "\0" in item:
        raise InputError(
            f"{path}, line {line}: {reprlib.repr(text)} is not an item.",
            "An item is a name or a whole number.",
        )
    return item


def _numbered_trials(lines: list[_Line], numbered: list[bool], path: Path) -> list[_Line]:
    """The trials of an order in numbers, without its title, its header or R's row names."""
    start = numbered.index(True)
    for index, line in enumerate(lines):
        numbers = sum(bool(_WHOLE.fullmatch(item)) for item in line.items)
        is_title = index < start and (2 * numbers < len(line.items) or not line.items[0].isdigit())
        if not numbered[index] and not is_title:
            stray = next(item for item in line.items if not _WHOLE.fullmatch(item))
            raise InputError(
                f"{path}, line {line.number}: {reprlib.repr(stray)} stands among numbered items.",
                "Correct it, or begin a comment with #.",
            )
    trials = lines[start:]
    if len(trials) < 2 or any(line.words[:1] != [str(n)] for n, line in enumerate(trials, 1)):
        return trials
    header, width = lines[start - 1].items if start else [], max(len(line.items) for line in trials)
    if header and (len(header) == width - 1 or header[0].casefold() == "trial"):
        return [line._replace(words=line.words[1:]) for line in trials]
    others = {item for line in trials for item in line.items[1:]}
    if width > 1 and len(trials) > 5 and str(len(trials)) not in others and len(others) < len(trials) - 1:
        raise InputError(
            f"The first column of {path} counts the lines, so it could be trial numbers or items.",
            "Delete it, or give it the header `trial`. If they are items, swap two on the first line.",
        )
    return trials
