"""Word-learning data as a long table, with a row for each item shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...numeric.learner import Condition, condition
from ...numeric.learner.conditions import Item, fault, item_key
from ...proofs.errors import InputError
from .table import Table, read_table
from .trial_orders import BLANKS

Value = TypeVar("Value")

ALIASES = {
    "item": "word",
    "words": "word",
    "objects": "object",
    "obj": "object",
    "cond": "condition",
    "acc": "accuracy",
    "n_subjects": "n_subj",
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


class _Shown(NamedTuple):
    """Each row's word and object; "" where it shows none."""

    words: list[str]
    objects: list[str]
    implied: bool = False  # the table lists no objects, so each word comes with its own


def read_long(path: Path) -> list[Condition]:
    table = read_table(path, ["trial", "word"], ALIASES)
    groups: dict[str, list[int]] = defaultdict(list)
    labels = table.columns.get("condition", table.columns.get("label", [path.stem] * len(table)))
    for row, label in enumerate(labels):
        if not label:
            raise InputError(f"{table.where(row)} names no condition.", "Fill in the column on every row.")
        groups[label.casefold()].append(row)
    shown = _shown(table)
    return [_condition(table, labels[rows[0]], rows, shown) for rows in groups.values()]


def read_start_matrix(path: Path) -> dict[tuple[Item, Item], float]:
    """Strengths by (word, object), from a table with a row for each cell that is not zero."""
    table = read_table(path, ["word", "object", "strength"], ALIASES)
    cells: dict[tuple[Item, Item], float] = {}
    for row, pair in enumerate(zip(table.columns["word"], table.columns["object"], strict=True)):
        if not all(pair):
            raise InputError(f"{table.where(row)} lacks its word or its object.", "Fill it in.")
        if (cell := (item_key(pair[0]), item_key(pair[1]))) in cells:
            raise InputError(
                f"{table.where(row)} repeats the cell {' / '.join(pair)}.", "Give each cell once."
            )
        cells[cell] = table.number("strength", row)
    return cells


def _labels(table: Table, column: str) -> list[str]:
    return ["" if cell in BLANKS else cell for cell in table.columns.get(column, [""] * len(table))]


def _shown(table: Table) -> _Shown:
    items = _labels(table, "word")
    if "object" in table.columns:
        return _Shown(items, _labels(table, "object"))
    for column, cells in table.columns.items():
        # Whatever it is called, a column of "word" and "object" says which each row's item is.
        if column != "word" and (
            column == "kind" or {"word", "object"} <= {cell.casefold() for cell in set(cells)}
        ):
            kinds = [_choice(table, column, row, KINDS) for row in range(len(table))]
            words, objects = (
                [item if kind == side else "" for item, kind in zip(items, kinds, strict=True)]
                for side in ("word", "object")
            )
            return _Shown(words, objects)
    if "" in items:
        raise InputError(
            f"{table.where(items.index(''))} shows no word, and there is no column `object`.",
            "Name the column of objects `object`, or delete the row.",
        )
    referents = {
        item_key(w): thing for w, thing in zip(items, _labels(table, "referent"), strict=True) if thing
    }
    return _Shown(items, [referents.get(item_key(w), w) for w in items] if referents else items, implied=True)


def _choice(table: Table, column: str, row: int, choices: dict[str, str]) -> str:
    word = table.word(column, row) if column in table.columns else ""
    if word not in choices:
        names = " or ".join(dict.fromkeys(choices.values()))
        raise InputError(f"{table.where(row)}: `{column}` is {word!r}.", f"Write {names}.")
    return choices[word]


def _condition(table: Table, label: str, rows: list[int], shown: _Shown) -> Condition:
    words, objects, implied = shown

    def agreed(
        column: str, among: Iterable[int], read: Callable[[str, int], Value], hint: str
    ) -> Value | None:
        """The one value that the rows give a column, where any of them fills it in."""
        if column not in table.columns:
            return None
        spellings = {table.columns[column][row]: row for row in among if _filled(table, column, row)}
        try:
            found = {read(column, row): row for row in spellings.values()}
        except InputError as error:
            raise fault(label, error.cause, error.hint) from None
        if len(found) > 1:
            one, other = (table.lines[row] for row in list(found.values())[:2])
            raise fault(label, f"rows {one} and {other} of {table.path} differ in `{column}`.", hint)
        return next(iter(found), None)

    def accuracy_of(among: Iterable[int]) -> float | None:
        return agreed("accuracy", among, table.number, "Give each word one accuracy, the mean over people.")

    agreed(
        "subject",
        rows,
        table.word,
        "Give one order of trials for a condition, or a condition for each person.",
    )
    phases: dict[str, list[int]] = {"train": [], "test": []}
    by_word: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        phases[_choice(table, "phase", row, PHASES)].append(row)
    for column in {"accuracy", "referent"} & table.columns.keys():
        for row in rows:
            if words[row] and _filled(table, column, row):
                by_word[item_key(words[row])].append(row)

    trials = (
        ([words[row] for row in trial if words[row]], [objects[row] for row in trial if objects[row]])
        for trial in _trials(table, phases["train"])
    )
    referents: dict[Item, Item] = {
        word: thing
        for word, among in by_word.items()
        if (thing := agreed("referent", among, table.word, "Give each word one referent."))
    }
    tests: list[tuple[Item, list[str] | None]] = []
    given: list[float | None] = []
    for trial in _trials(table, phases["test"]):
        asked = list({item_key(words[row]): words[row] for row in trial if words[row]}.values())
        if len(asked) != 1:
            cause = f"the test at {table.where(trial[0])} has {len(asked)} words."
            raise fault(label, cause, "Give each test trial its own number and one word.")
        offered = [objects[row] for row in trial if objects[row] and not implied]
        if len(offered) == 1:
            cause = f"the test at {table.where(trial[0])} offers one object, so it cannot be failed."
            raise fault(
                label, cause, "Add a row for each object on offer, or leave `object` empty to offer all."
            )
        tests.append((asked[0], offered or None))
        given.append(accuracy_of(trial))
    accuracy: Any = given
    if all(value is None for value in given):
        accuracy = {
            word: value for word, among in by_word.items() if (value := accuracy_of(among)) is not None
        }
    return condition(
        label,
        trials,
        tests=tests or None,
        accuracy=accuracy or None,
        n_subj=agreed("n_subj", rows, table.number, "Give each condition one number of participants."),
        referents=referents,
    )


def _filled(table: Table, column: str, row: int) -> bool:
    return table.columns[column][row] not in BLANKS


def _trials(table: Table, rows: list[int]) -> list[list[int]]:
    """Each trial's rows: in numeric order where trials and blocks have numbers, and else as they come."""
    columns = [column for column in ("block", "trial") if column in table.columns]
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row in rows:
        groups[tuple(table.word(column, row) for column in columns)].append(row)
    for first, *_ in groups.values():
        if table.is_missing("trial", first):
            raise InputError(f"{table.where(first)} names no trial.", "Fill in `trial` on every row.")
    ranks = [_ranks(table, column, [first for first, *_ in groups.values()]) for column in columns]
    trials: dict[tuple[float, ...], list[int]] = defaultdict(list)
    for rank, trial in zip(zip(*ranks, strict=True), groups.values(), strict=True):
        trials[rank] += trial
    return [trials[rank] for rank in sorted(trials)]


def _ranks(table: Table, column: str, rows: list[int]) -> list[float]:
    if all(table.is_number(column, row) for row in rows):
        return [table.number(column, row) for row in rows]
    order: dict[str, float] = {}
    return [order.setdefault(table.word(column, row), len(order)) for row in rows]
