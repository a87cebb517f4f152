"""Word-learning data as a long table, with a row for each item shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from ...numeric.labels import label_key
from ...numeric.learner import Condition, condition
from ...numeric.learner.conditions import Item, fault, item_key
from ...proofs.errors import InputError
from .joined_items import check_single_items
from .long_columns import ALIASES, PEOPLE, PHASES, Shown, choice, read_columns, shown_in
from .table import Table, read_table
from .trial_orders import BLANKS
from .trial_rows import trial_rows

Value = TypeVar("Value")


def read_long(path: Path) -> list[Condition]:
    table = read_columns(path)
    groups: dict[str, list[int]] = defaultdict(list)
    labels = table.columns.get("condition", [path.stem] * len(table))
    for row, label in enumerate(labels):
        if not label:
            raise InputError(f"{table.where(row)} names no condition.", "Fill in the column on every row.")
        groups[label_key(label)].append(row)
    shown = shown_in(table)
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


def _condition(table: Table, label: str, rows: list[int], shown: Shown) -> Condition:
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

    for column in filter(PEOPLE.fullmatch, table.columns):
        if not _classes_words(table, column, rows):
            hint = "Give each set of people its own label in a column `condition`"
            agreed(column, rows, table.word, f"{hint} or, if all saw all these trials, delete `{column}`.")
    phases: dict[str, list[int]] = {"train": [], "test": []}
    by_word: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        phases[choice(table, "phase", row, PHASES)].append(row)
    for column in {"accuracy", "referent"} & table.columns.keys():
        for row in rows:
            if words[row] and _filled(table, column, row):
                by_word[item_key(words[row])].append(row)

    trials = _training(table, trial_rows(table, phases["train"], shown), shown)
    check_single_items(label, trials)
    referents: dict[Item, Item] = {
        word: thing
        for word, among in by_word.items()
        if (thing := agreed("referent", among, table.word, "Give each word one referent."))
    }
    tests: list[tuple[Item, list[str] | None]] = []
    given: list[float | None] = []
    for trial in trial_rows(table, phases["test"], shown):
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


def _classes_words(table: Table, column: str, rows: list[int]) -> bool:
    """Whether `group` sorts a named condition's words, as by frequency, and not its people."""
    if column != "group" or "condition" not in table.columns:
        return False
    pairs = {
        (table.word("word", row), table.word(column, row)) for row in rows if _filled(table, "word", row)
    }
    return len(pairs) == len(dict(pairs))


def _training(table: Table, trials: list[list[int]], shown: Shown) -> list[tuple[list[str], list[str]]]:
    """Each trial's words and objects. Rows that pair every word with every object show each once."""
    crossed = not shown.implied and _is_crossed(table, trials, shown)

    def side(items: list[str], trial: list[int]) -> list[str]:
        listed = [items[row] for row in trial if items[row]]
        return list({item_key(item): item for item in listed}.values()) if crossed else listed

    return [(side(shown.words, trial), side(shown.objects, trial)) for trial in trials]


def _is_crossed(table: Table, trials: list[list[int]], shown: Shown) -> bool:
    """Whether every trial has a row for each pair of a word and an object."""
    grids: list[int] = []
    strips: list[int] = []  # with one word, or one object, on all their rows
    plain = False
    for trial in trials:
        pairs = [(shown.words[row].casefold(), shown.objects[row].casefold()) for row in trial]
        if len(pairs := list(filter(all, pairs))) > 1:
            n_words, n_objects = (len(set(side)) for side in zip(*pairs, strict=True))
            if is_full := len(set(pairs)) == n_words * n_objects > 1:
                (grids if min(n_words, n_objects) > 1 else strips).append(trial[0])
            plain |= not is_full or len(set(pairs)) < len(pairs)
    if doubtful := grids if plain else [] if grids else strips:
        raise InputError(
            f"The trial at {table.where(doubtful[0])} has a row for each pair of a word and an object, "
            "so an item on several rows could be shown once or several times.",
            "Write an item as often as it is shown, on rows that leave `word` or `object` empty.",
        )
    return bool(grids)
