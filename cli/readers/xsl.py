"""XSLmodels' `xslData` lists, from R's own files or from JSON."""

import json
import re
import reprlib
from pathlib import Path
from typing import Any

from ...numeric.learner import Condition, condition
from ...numeric.learner.conditions import fault, is_number
from ...proofs.errors import InputError
from . import names
from .joined_items import check_single_items

FIELDS = ("train", "test", "accuracy", "n_subj", "label")
ALIASES = names.ALIASES | {"tests": "test", "testing": "test", "objs": "objects"}
MAX_NESTING = 4  # of lists around the conditions
SHAPE = "Give each condition `train`, with lists `words` and `objects` that have an entry for each trial."


def read_json(path: Path, text: str) -> list[Condition]:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.", SHAPE) from None
    except ValueError as error:
        cause = error.cause if isinstance(error, InputError) else error
        raise InputError(
            f"{path} is not valid JSON: {cause}.", "Mend it there, or export it again."
        ) from None
    return conditions_in(content, path)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for name, _ in pairs:
        if name in seen:
            raise InputError(f"an object has the key {reprlib.repr(name)} twice", "Delete one.")
        seen.add(name)
    return dict(pairs)


def conditions_in(content: Any, path: Path) -> list[Condition]:
    """From one `xslData`, a list of them, or a workspace that holds such a list."""
    found = _records(content, "", 0)
    if not found:
        raise InputError(f"{path} holds no condition.", SHAPE)
    return [_condition(record, name or f"{number}") for number, (name, record) in enumerate(found, 1)]


def _records(content: Any, name: str, depth: int) -> list[tuple[str, Any]]:
    """The conditions, each with the name that its list gives it."""
    if _is_record(content):
        return [(name, content)]
    if depth == MAX_NESTING or not isinstance(content, dict | list):
        return []
    parts = list(content.items()) if isinstance(content, dict) else [("", part) for part in content]
    if any(_is_record(part) for _, part in parts):
        # Whatever could be a condition is taken for one, so that a broken one is refused and not passed over.
        return [(key, part) for key, part in parts if isinstance(part, dict) or isinstance(content, list)]
    return [record for key, part in parts for record in _records(part, key, depth + 1)]


def _is_record(content: Any) -> bool:
    return isinstance(content, dict) and bool({"train", "accuracy"} & set(map(_name, content)))


def _name(key: str) -> str:
    name = re.sub(r"[\s.-]+", "_", key.strip().casefold())
    return ALIASES.get(name, name)


def _fields(content: Any) -> dict[str, Any]:
    keys: dict[str, str] = {}
    for key in content if isinstance(content, dict) else ():
        if (first := keys.setdefault(_name(key), key)) != key:
            raise InputError(f"A condition has both `{first}` and `{key}`.", "Delete one.")
    return {name: content[key] for name, key in keys.items()}


def _condition(record: Any, name: str) -> Condition:
    fields = _fields(record)
    label = _single(fields.get("label"))
    label = f"{label:.15g}" if is_number(label) else label if isinstance(label, str) and label else name
    trials, tests = _trials(fields.get("train"), label, "train"), None
    names.check_names(fields, FIELDS, f"Condition `{label}`")
    bare = (side for part in ("words", "objects") for side in _rows(_fields(fields["train"])[part]))
    check_single_items(label, trials, listed=not any(isinstance(side, str) for side in bare))
    # R writes "no test" as NULL or as list(). A test with lists of no trials is an empty test.
    if (test := fields.get("test")) not in (None, [], {}):
        tests = [(_single(words), objects) for words, objects in _trials(test, label, "test")]
    accuracy = fields.get("accuracy")
    return condition(
        label.strip(), trials, tests=tests, accuracy=accuracy, n_subj=_single(fields.get("n_subj"))
    )


def _trials(phase: Any, label: str, name: str) -> list[tuple[list[Any], list[Any]]]:
    fields = _fields(phase)
    words, objects = fields.get("words"), fields.get("objects")
    if not isinstance(words, list | dict) or not isinstance(objects, list | dict):
        raise fault(label, f"`{name}` lacks its list of words or of objects.", SHAPE)
    for field in filter(fields.__contains__, FIELDS[:-1]):
        raise fault(label, f"`{field}` is inside `{name}`.", f"Put it beside `{name}`.")
    if len(words) != len(objects):
        raise fault(
            label, f"`{name}` has words for {len(words)} trials and objects for {len(objects)}.", SHAPE
        )
    return [(_items(w), _items(o)) for w, o in zip(_rows(words), _rows(objects), strict=True)]


def _rows(side: Any) -> list[Any]:
    return list(side.values()) if isinstance(side, dict) else list(side)


def _items(side: Any) -> list[Any]:
    """R writes one item with no brackets, a data frame's row inside a list, and NA to pad a matrix."""
    side = _single(side)
    items = _rows(side) if isinstance(side, list | dict) else [side]
    return [item for item in map(_single, items) if item is not None and item == item and item != "NA"]


def _single(value: Any) -> Any:
    """R has no scalars, only vectors of length one; one of length zero is no value."""
    if isinstance(value, list | dict) and len(value) <= 1:
        return next(iter(_rows(value)), None)
    return value
