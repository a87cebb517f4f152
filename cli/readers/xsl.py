"""XSLmodels' `xslData` lists, from R's own files or from JSON."""

import bz2
import gzip
import io
import json
import lzma
import reprlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ...numeric.learner import Condition, condition
from ...numeric.learner.conditions import fault, is_number
from ...proofs.errors import InputError

MAX_R_BYTES = 100_000_000  # once unpacked
MAX_NESTING = 4  # of lists around the conditions
SHAPE = "Give each condition `train`, with lists `words` and `objects` that have an entry for each trial."

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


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
    return _conditions(content, path)


def read_r(path: Path) -> list[Condition]:
    from rdata.conversion import convert
    from rdata.parser import parse_data

    if not path.is_file():
        raise InputError(f"There is no file {path}.", "Check the path.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            # Unpacked here because rdata would unpack any amount.
            data = _UNPACKERS.get(file.peek(2)[:2], io.BufferedReader)(file).read(MAX_R_BYTES + 1)
            if len(data) > MAX_R_BYTES or data[:2] in _UNPACKERS:
                raise ValueError(f"it is over the limit of {MAX_R_BYTES:,} bytes, or packed twice")
            content = _plain(convert(parse_data(data), constructor_dict={"factor": _levels}))
        except Exception as error:  # rdata has no error class of its own
            raise InputError(
                f"Cannot read {path} as R data: {str(error)[:200] or type(error).__name__}.",
                "In R, save a list of conditions with save() or saveRDS().",
            ) from None
    return _conditions(content, path)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for name, _ in pairs:
        if name in seen:
            raise InputError(f"an object has the key {reprlib.repr(name)} twice", "Delete one.")
        seen.add(name)
    return dict(pairs)


def _levels(codes: Any, attributes: Any) -> list[Any]:
    return [None if code is None else attributes["levels"][code - 1] for code in codes.tolist()]


def _plain(value: Any) -> Any:
    """What rdata gives, as the lists and dicts that JSON would."""
    if isinstance(value, dict):
        return {str(name): _plain(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_plain(part) for part in value]
    if hasattr(value, "dims"):  # xarray's, for a matrix with names
        value = value.to_numpy()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _conditions(content: Any, path: Path) -> list[Condition]:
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
    if isinstance(content, list) and any(map(_is_record, content)):
        return parts  # all of them, so that a broken one is refused and not passed over
    return [record for key, part in parts for record in _records(part, key, depth + 1)]


def _is_record(content: Any) -> bool:
    return isinstance(content, dict) and bool({"train", "accuracy"} & _fields(content).keys())


def _fields(content: Any) -> dict[str, Any]:
    return (
        {name.strip().casefold(): part for name, part in content.items()} if isinstance(content, dict) else {}
    )


def _condition(record: Any, name: str) -> Condition:
    fields = _fields(record)
    label = _single(fields.get("label"))
    label = f"{label:.15g}" if is_number(label) else label if isinstance(label, str) and label else name
    trials, tests = _trials(fields.get("train"), label, "train"), None
    # R writes "no test" as NULL or as list(). A test with lists of no trials is an empty test.
    if (test := fields.get("test")) not in (None, [], {}):
        tests = [(_single(words), objects) for words, objects in _trials(test, label, "test")]
    accuracy = fields.get("accuracy")
    return condition(label, trials, tests=tests, accuracy=accuracy, n_subj=_single(fields.get("n_subj")))


def _trials(phase: Any, label: str, name: str) -> list[tuple[list[Any], list[Any]]]:
    fields = _fields(phase)
    words, objects = fields.get("words"), fields.get("objects", fields.get("objs"))
    if not isinstance(words, list | dict) or not isinstance(objects, list | dict):
        raise fault(label, f"`{name}` lacks its list of words or of objects.", SHAPE)
    if len(words) != len(objects):
        raise fault(
            label, f"`{name}` has words for {len(words)} trials and objects for {len(objects)}.", SHAPE
        )
    return [(_items(w), _items(o)) for w, o in zip(_rows(words), _rows(objects), strict=True)]


def _rows(side: Any) -> list[Any]:
    return list(side.values()) if isinstance(side, dict) else list(side)


def _items(side: Any) -> list[Any]:
    """R writes one item with no brackets, a row of a data frame by column, and NA to pad a matrix."""
    items = _rows(side) if isinstance(side, list | dict) else [side]
    return [item for item in map(_single, items) if item is not None and item == item and item != "NA"]


def _single(value: Any) -> Any:
    """R has no scalars, only vectors of length one; one of length zero is no value."""
    if isinstance(value, list | dict) and len(value) <= 1:
        return next(iter(_rows(value)), None)
    return value
