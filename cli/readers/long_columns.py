"""What the columns of a long table mean. None is ignored that seems to change the experiment."""

import re
from pathlib import Path
from typing import NamedTuple

from ...numeric.labels import label_key
from ...numeric.learner.conditions import item_key
from ...proofs.errors import InputError
from . import names
from .table import NO, YES, Table, read_table
from .trial_orders import BLANKS

KNOWN = ("trial", "word", "object", "kind", "accuracy", "condition", "n_subj", "block", "referent", "phase")
ALIASES = names.ALIASES | {
    "item": "word",
    "words": "word",
    "objects": "object",
    "obj": "object",
    "cond": "condition",
    "participant": "subject",
    "subj": "subject",
}
PHASES = {
    "": "train",
    "train": "train",
    "training": "train",
    "study": "train",
    "test": "test",
    "testing": "test",
}
KINDS = {"word": "word", "object": "object", "obj": "object"}
LAYOUTS = (
    "A table needs a header and a row for each item shown: trial, word and, optionally, object. "
    'With a line for each trial, save it as .txt, and put quotes around a name such as "teddy bear".'
)

_TAG = "_?(id|no|nr|num|number|name|label|code|index)"
# Columns that part one set of people from another, and one stretch of their training from another.
PEOPLE = re.compile(
    f"(subj|subject|participant|(age_)?group|cohort|exp|expt|experiment|study)({_TAG})?|cond(ition)?{_TAG}"
)
PARTS = re.compile(f"(session|run|day|round|part|stage|epoch|list)({_TAG})?|block{_TAG}")
_OBJECTS = re.compile(
    f"(obj|object|image|img|picture|pic|photo|shape|thing|visual|stim|stimulus)s?({_TAG}|_?file(name)?)?"
)
_MORE_ITEMS = re.compile(r"(word|object|obj)_?\d+|(foil|distractor)s?_?\d*")
_PICTURE = re.compile(r".*\.(png|jpe?g|gif|bmp|svg)")


class Shown(NamedTuple):
    """Each row's word and object; "" where it shows none."""

    words: list[str]
    objects: list[str]
    implied: bool = False  # the table lists no objects, so each word comes with its own


def read_columns(path: Path) -> Table:
    table = read_table(path, ["trial", "word"], ALIASES, LAYOUTS)
    columns = table.columns
    if "condition" not in columns and "label" in columns:
        columns["condition"] = columns.pop("label")
    for column in [column for column in columns if column not in KNOWN]:
        values = {label_key(cell) for cell in set(columns[column])}
        # Whatever it is called, a column of "word" and "object", or of "train" and "test", says which.
        if {"word", "object"} <= values and not {"kind", "object"} & columns.keys():
            columns["kind"] = columns.pop(column)
        elif "phase" not in columns and {PHASES.get(value) for value in values - {""}} == {"train", "test"}:
            columns["phase"] = columns.pop(column)
        elif _MORE_ITEMS.fullmatch(column) and not values <= YES | NO:
            raise InputError(
                f"{path} has more items in the column `{column}`.",
                "Give each its own row, under `word` or `object`, or delete the column.",
            )
    names.check_names(columns, KNOWN, str(path))
    return table


def shown_in(table: Table) -> Shown:
    items = _labels(table, "word")
    if "object" in table.columns:
        return Shown(items, _labels(table, "object"))
    if "kind" in table.columns:
        kinds = [choice(table, "kind", row, KINDS) for row in range(len(table))]
        words, objects = (
            [item if kind == side else "" for item, kind in zip(items, kinds, strict=True)]
            for side in ("word", "object")
        )
        return Shown(words, objects)
    if "" in items:
        raise InputError(
            f"{table.where(items.index(''))} shows no word, and there is no column `object`.",
            "Name the column of objects `object`, or delete the row.",
        )
    for column in table.columns:
        is_known = column in KNOWN or PEOPLE.fullmatch(column) or PARTS.fullmatch(column)
        if not is_known and _holds_other_objects(table, column):
            raise InputError(
                f"{table.path} has no column `object`, and `{column}` seems to hold the objects.",
                "Rename it `object` or, if each word comes with its own object, delete it.",
            )
    referents = {
        item_key(w): thing for w, thing in zip(items, _labels(table, "referent"), strict=True) if thing
    }
    return Shown(items, [referents.get(item_key(w), w) for w in items] if referents else items, implied=True)


def choice(table: Table, column: str, row: int, choices: dict[str, str]) -> str:
    word = table.word(column, row) if column in table.columns else ""
    if word not in choices:
        listed = " or ".join(dict.fromkeys(choices.values()))
        raise InputError(f"{table.where(row)}: `{column}` is {word!r}.", f"Write {listed}.")
    return choices[word]


def _labels(table: Table, column: str) -> list[str]:
    return ["" if cell in BLANKS else cell for cell in table.columns.get(column, [""] * len(table))]


def _holds_other_objects(table: Table, column: str) -> bool:
    """Whether a column seems to list objects, and not just each word's own."""
    spelled = set(zip(table.columns["word"], _labels(table, column), strict=True))
    pairs = {(label_key(word), label_key(cell)) for word, cell in spelled}
    words, cells = map(set, zip(*pairs, strict=True))
    one_each = len(pairs) == len(words) == len(cells) and not words & cells and "" not in cells
    if one_each or cells == {""} or all(word == cell for word, cell in pairs):
        return False
    like_objects = [
        cell for cell in cells if _PICTURE.fullmatch(cell) or (cell in words and not cell.isdigit())
    ]
    return bool(_OBJECTS.fullmatch(column)) or 2 * len(like_objects) >= len(cells)
