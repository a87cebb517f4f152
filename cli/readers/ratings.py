"""Reading people's mean preferences: one scene a row."""

from pathlib import Path

from ...numeric.labels import label_key
from ...proofs.errors import InputError
from .scenes import ALIASES, scene_label
from .table import read_table

SYNONYMS = ALIASES | dict.fromkeys(["p_size_first", "sizefirst"], "size_first")


def read_ratings(path: str | Path) -> dict[str, float]:
    """Each scene's preference for size-first, from 0 to 1, in a table with `scene` and `size_first`."""
    table = read_table(Path(path), ["scene", "size_first"], SYNONYMS)
    ratings: dict[str, float] = {}
    first_rows: dict[str, int] = {}
    for row in range(len(table)):
        name = scene_label(table, row)
        try:
            ratings[name] = table.number("size_first", row)
        except InputError as error:
            raise InputError(f"Scene {name!r}, {error.cause}", error.hint) from None
        place = f"Scene {name!r}, {table.where(row)}"
        if not 0 <= ratings[name] <= 1:
            raise InputError(
                f"{place}: `size_first` is {ratings[name]:g}.",
                "Scale the ratings from 0 (always color-first) to 1 (always size-first).",
            )
        if (first := first_rows.setdefault(label_key(name), row)) != row:
            raise InputError(
                f"{place}: it is rated on row {table.lines[first]} too.", "Give one mean for each scene."
            )
    return ratings
