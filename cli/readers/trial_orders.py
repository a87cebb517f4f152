"""A trial order as text: a line lists one trial's items, each a word and its object."""

import re
import reprlib
from pathlib import Path

from ...numeric.learner import Condition, condition
from ...numeric.learner.conditions import MAX_TRIALS
from ...proofs.errors import InputError
from .order_margins import Line, without_margins

BLANKS = frozenset({"", "NA", "N/A", "#N/A", "NaN", "NULL"})  # in this case only: "na" can be a word

_ITEM = re.compile(r'"[^"]*"|[^\s,;，、]+')
_WHOLE = re.compile(r"[0-9]{1,15}(\.0*)?")
_NUMBER = re.compile(r"[-+−]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")
# As in "Trial 1", "1:", "1)", "1." (but not NumPy's "1. 2.") and R's "[1,]".
_ROW_LABEL = re.compile(
    r"\s*(trial[ _]?\d+[:.)]?|\d+ ?[:：)]|\d+\.(?!.*\d\.(\s|$))|\[\d+,\])(?=[\s,;])", re.IGNORECASE
)
_R_HEADER = re.compile(r"(\s*\[,\d+\])+\s*")
# Half of a bracketed list, or a range or a label run into its item.
_FRAGMENT = re.compile(r"c?[(\[{][^)\]}]*|[^(\[{]*[)\]}]|\d+:.*")
_TWO_NAMES = re.compile(r"[^\W\d] +[^\W\d]")


def parse_order(text: str, path: Path) -> Condition:
    """Spaces, tabs, commas or semicolons part the items; `words | objects` shows the two apart."""
    rows = text.splitlines()
    if len(rows) > 2 * MAX_TRIALS:
        raise InputError(f"{path} is over the limit of {MAX_TRIALS:,} trials.", "Use a part of it.")
    lines = [line for n, row in enumerate(rows, 1) if (line := _parse_line(row, n, path)).items]
    if not lines:
        raise InputError(f"{path} lists no trials.", "Put each trial's items on a line, such as: 1 4 7")
    trials = without_margins(lines, path)
    for line in trials:
        _check_gaps(line, path)
    return condition(path.stem, ((w, w if o is None else o) for _, _, w, o in trials))


def _parse_line(row: str, number: int, path: Path) -> Line:
    text = "" if _R_HEADER.fullmatch(row) else row.partition("#")[0]
    if label := _ROW_LABEL.match(text):
        text = text[label.end() :]
    sides = text.split("|", 2)
    if len(sides) > 2:
        raise InputError(f"{path}, line {number} has more than one `|`.", "Write: words | objects")
    items = [[_item(each, number, path) for each in _ITEM.findall(side)] for side in sides]
    words, *objects = ([item for item in side if item not in BLANKS] for side in items)
    return Line(number, text, words, objects[0] if objects else None)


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


def _check_gaps(line: Line, path: Path) -> None:
    """Refuse a line whose items may not end where they were cut."""
    if line.is_numbered:
        return
    bare = re.sub(r'"[^"]*"', '""', line.text)
    for item in filter(_FRAGMENT.fullmatch, _ITEM.findall(bare.replace("|", " "))):
        raise InputError(
            f"{path}, line {line.number}: {reprlib.repr(item)} is not an item.",
            "List a trial's items with no brackets or colons, such as: 1 4 7",
        )
    if _TWO_NAMES.search(bare) and any(re.search(r"[,;\t]", side.strip(" ,;\t")) for side in bare.split("|")):
        raise InputError(
            f"{path}, line {line.number} mixes separators, so a space could be part of a name.",
            'Part the items in one way, and put quotes around a name such as "teddy bear".',
        )
