"""Reading rounds of a reference game."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...numeric.game.reranking import Floats
from ...numeric.game.rounds import Rounds, check_size
from ...proofs.errors import InputError
from .table import Table, read_table

TARGET, DISTRACTOR = "target_", "first_"
TRUTH = {"true": 1.0, "false": 0.0}
# As R and spreadsheets write them. In lower case, "na", "nan" and "null" are words of some language.
NOTHING_SAID = frozenset({"NA", "N/A", "#N/A", "NaN", "NULL"})


def read_rounds(path: str | Path) -> Rounds:
    """Rounds to train on: `target_*`, `first_*`, `description` and, if it is there, `game`."""
    table = read_table(Path(path), [f"{TARGET}*", f"{DISTRACTOR}*", "description"])
    columns = [name for name in table.columns if name.startswith((TARGET, DISTRACTOR))]
    features = sorted({name.partition("_")[2] for name in columns})
    descriptions = ["" if text in NOTHING_SAID else text for text in table.columns["description"]]
    games = [_game(table, row) for row in range(len(table))] if "game" in table.columns else None
    return Rounds(features, *_referents(table, features), descriptions, games)


def read_pairs(path: str | Path, features: Sequence[str]) -> Rounds:
    """Targets and distractors to describe, with a model's features. Every other column is ignored."""
    table = read_table(Path(path), [f"{TARGET}*", f"{DISTRACTOR}*"])
    return Rounds(features, *_referents(table, features))


def _referents(table: Table, features: Sequence[str]) -> tuple[Floats, Floats]:
    check_size(len(table), len(features))
    for name in (side + feature for feature in features for side in (TARGET, DISTRACTOR)):
        if name not in table.columns:
            raise InputError(
                f"{table.path} has no column `{name}`.",
                f"Each feature needs a `{TARGET}` and a `{DISTRACTOR}` column: "
                f"{', '.join(features[:10])}{', …' * (len(features) > 10)}.",
            )
    targets, distractors = (
        np.column_stack([_numbers(table, side + feature) for feature in features])
        for side in (TARGET, DISTRACTOR)
    )
    return targets, distractors


def _numbers(table: Table, column: str) -> Floats:
    values: dict[str, float] = {}
    for row, cell in enumerate(table.columns[column]):
        if cell not in values:
            word = table.word(column, row)
            values[cell] = TRUTH[word] if word in TRUTH else table.number(column, row)
    return np.array([values[cell] for cell in table.columns[column]])


def _game(table: Table, row: int) -> str:
    if table.is_missing("game", row):
        raise InputError(f"{table.where(row)}: `game` has no value.", "Fill it in, or delete the column.")
    return table.word("game", row)
