"""Finding the trials of an order among its title, its header and its row numbers."""

import re
import reprlib
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...proofs.errors import InputError

_TRIAL = re.compile(r"(trial|row|index|t|id|no|nr|n)[_.]?(no|nr|num|number|id|index|n)?\.?")
_WORD = re.compile(r"(word|w|label|name)s?[_.]?(\d*|[a-d])")
_OBJECT = re.compile(r"(object|obj|o|image|picture|referent)s?[_.]?(\d*|[a-d])")
_ITEM = re.compile(
    r"(item|pair|stim|stimulus|col|column|pos|slot|var)s?[_.]?\d*|[vx]\d+|first|second|third|fourth|left|right"
)
_NO_ITEM = re.compile(r"accuracy|acc|correct|rt|block|session|condition|group|subject|participant|phase")
_TITLE = re.compile(r"exp|expt|experiment|study|pilot|order|list|condition|group|version|training|trials")


class Line(NamedTuple):
    number: int
    text: str
    words: list[str]
    objects: list[str] | None  # None where each word comes with its own object

    @property
    def items(self) -> list[str]:
        return self.words + (self.objects or [])

    @property
    def names(self) -> list[str]:
        return [item.casefold() for item in self.items]

    @property
    def is_numbered(self) -> bool:
        return all(map(str.isdecimal, self.items))


def without_margins(lines: list[Line], path: Path) -> list[Line]:
    in_numbers = 2 * sum(line.is_numbered for line in lines) >= len(lines)
    start = _after_titles(lines, path) if in_numbers else 0
    if len(lines) > start + 1 and _is_header(lines[start], lines[start + 1 :], path):
        start += 1
    above, trials = lines[start - 1] if start else None, lines[start:]
    if above:
        _check_header(above, trials, path)
    if _has_row_labels(above, trials, path):
        trials = [line._replace(words=line.words[1:]) for line in trials]
    if not above:
        _check_first_line(trials, path)
    return trials


def _after_titles(lines: list[Line], path: Path) -> int:
    """Where an order in numbers begins."""
    start = next(index for index, line in enumerate(lines) if line.is_numbered)
    width = _width(lines[start:])
    for index, line in enumerate(lines):
        numbers = sum(map(str.isdecimal, line.items))
        is_prose = len(line.items) > width and 2 * numbers < len(line.items)
        is_title = not numbers or is_prose or any(_TITLE.fullmatch(name.rstrip(":")) for name in line.names)
        if not line.is_numbered and not (index < start and is_title):
            stray = next(item for item in line.items if not item.isdecimal())
            raise InputError(
                f"{path}, line {line.number}: {reprlib.repr(stray)} stands among numbered items.",
                "Correct it, or begin a title or a comment with #.",
            )
    return start


def _is_header(line: Line, below: list[Line], path: Path) -> bool:
    used = {name for each in below for name in each.names}
    if line.items != list(map(str, range(len(line.items)))):
        # Items may be called w1, w2, … too.
        return all(map(_is_heading, line.names)) and not _stems(line.names) & _stems(list(used))
    # pandas numbers its columns from 0.
    if len(line.items) == _width(below) - 1:
        return _counts(below) or (line.text[0] in ",;\t" and below[0].text[0] != line.text[0])
    if len(line.items) == _width(below) > 1 and "0" not in used and "1" in used:
        raise InputError(
            f"{path}, line {line.number} could be a trial, or the column numbers that pandas writes.",
            "Save it with header=False. If it is a trial, swap two of its items.",
        )
    return not any(map(str.isdecimal, used))


def _check_header(header: Line, trials: list[Line], path: Path) -> None:
    """Refuse columns that are not all items, each a word and its object."""
    if len(header.items) < _width(trials) - 1 or not all(map(_is_heading, header.names[-1:])):
        return
    if header.objects is None and all(any(map(kind.fullmatch, header.names)) for kind in (_WORD, _OBJECT)):
        raise InputError(
            f"{path}, line {header.number} heads columns of words and of objects.",
            "Write each line as: words | objects",
        )
    for index, name in enumerate(header.names):
        if _NO_ITEM.fullmatch(name) or (index and name.startswith("trial")):
            raise InputError(
                f"{path} has a column `{name}`, and an order lists only items.",
                "Delete the column, or give a table with `trial`, `word` and a row for each item shown.",
            )


def _has_row_labels(above: Line | None, trials: list[Line], path: Path) -> bool:
    """Whether the first item of each line only labels the line."""
    if not all(line.words for line in trials) or (width := _width(trials)) < 2:
        return False
    firsts, others = [line.words[0] for line in trials], {x for line in trials for x in line.items[1:]}
    numbered, distinct = all(map(str.isdecimal, firsts)), len(set(firsts)) == len(firsts)
    is_header = above and (above.is_numbered or all(map(_is_heading, above.names)))
    if above and _TRIAL.fullmatch(above.names[0]) and (is_header or len(above.items) == width):
        if not distinct or (numbered and any(int(a) > int(b) for a, b in pairwise(firsts))):
            raise InputError(
                f"The trial numbers in the first column of {path} repeat or go back.",
                "Give each trial one line, in the order shown.",
            )
        return True
    if above and is_header:
        # R and pandas give the column of row names no name.
        if len(above.items) == width - 1 and distinct:
            return True
        if len(above.items) == width:
            return False
    if len(trials) < 2:
        return False
    quoted = numbered and all(re.fullmatch(r'\s*"\d+"[^"]+', line.text) for line in trials)
    other_kind = {x.isdecimal() for x in firsts}.isdisjoint(x.isdecimal() for x in others)
    if all(first.endswith(":") for first in firsts) or (numbered and distinct and (quoted or other_kind)):
        return True
    if other_kind or (_counts(trials) and _seems_apart(above, trials, others)):
        raise InputError(
            f"The first column of {path} {'is unlike the others' if other_kind else 'counts the lines'}, "
            "so it could be trial numbers or items.",
            "Delete it, or give it the header `trial`. If they are items, swap two on the first line.",
        )
    return False


def _seems_apart(above: Line | None, trials: list[Line], others: set[str]) -> bool:
    """Whether a first column that counts is unlike items, which count too in the design 1 2, 2 3, 3 1."""
    return (
        (above is not None and _width(trials) - len(above.items) in (0, 1) and len(trials) > 2)
        or any(line.words[0] in line.words[1:] for line in trials)
        or (len(trials) > 3 and trials[-1].words[0] not in others and len(others) < len(trials) - 1)
    )


def _check_first_line(lines: list[Line], path: Path) -> None:
    """Refuse a first line that alone has nothing in common with the others."""
    first, *others = lines
    if len(others) < 3 or first.is_numbered or first.objects is not None:
        return
    uses = Counter(name for line in lines for name in set(line.names))
    linked = (any(uses[name] > 1 for name in line.names) for line in lines)
    if not next(linked) and all(linked):
        raise InputError(
            f"{path}, line {first.number} shares no item with the rest, and could be a header or a trial.",
            "Begin a header or a title with #. If it is a trial, write it as: words | objects",
        )


def _is_heading(name: str) -> bool:
    return any(kind.fullmatch(name) for kind in (_TRIAL, _WORD, _OBJECT, _ITEM, _NO_ITEM))


def _stems(names: list[str]) -> set[str]:
    return {name.rstrip("0123456789") for name in names}


def _counts(lines: list[Line]) -> bool:
    return any(all(line.words[:1] == [str(n)] for n, line in enumerate(lines, start)) for start in (0, 1))


def _width(lines: list[Line]) -> int:
    return max(len(line.items) for line in lines)
