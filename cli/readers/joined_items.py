"""Telling several items in one cell, "dax wug", from one item of several words, "ice cream"."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...numeric.labels import label_key
from ...numeric.learner.conditions import fault

_GAP = re.compile(r"[\s,;|+/、]+")


def check_single_items(label: str, trials: Sequence[tuple[Any, Any]], listed: bool = False) -> None:
    """Refuse a label that reads as a list. `listed` says that the file brackets each trial's items."""
    parts: dict[str, list[str]] = {}
    for item in dict.fromkeys(x for trial in trials for side in trial for x in side if isinstance(x, str)):
        parts[item] = [part for part in _GAP.split(label_key(item)) if part]
    joined = [item for item in parts if len(parts[item]) > 1]
    if not joined:
        return
    # A label that stands beside another was not typed by someone who lists a trial in one cell.
    beside = {x for trial in trials for side in trial if len(side) > 1 for x in side if isinstance(x, str)}
    uses = Counter(part for each in set(map(tuple, parts.values())) for part in set(each))
    for axis in 0, 1:
        sides = [trial[axis] for trial in trials]
        shown = dict.fromkeys(x for side in sides for x in side if isinstance(x, str))
        one_a_trial = all(len(side) <= 1 for side in sides)
        all_joined = len(shown) > 1 and all(len(parts[item]) > 1 for item in shown)
        for item in filter(shown.__contains__, joined):
            shared = [uses[part] > 1 for part in parts[item]]
            reads_as_list = any(shared) or (all_joined and not listed) if one_a_trial else all(shared)
            if all(map(str.isdigit, parts[item])) or (reads_as_list and item not in beside):
                raise fault(
                    label,
                    f"{reprlib.repr(item)} could be one item or several.",
                    "Give each item its own row or, in JSON, its own string in the trial's list. "
                    "If it is one item, join its parts with _.",
                )
