"""Reading scenes: one object a row."""

from collections import defaultdict
from pathlib import Path

from ...numeric.labels import label_key
from ...numeric.order.scenes import STARTS_LIKE_NUMBER, Scene, scene
from ...proofs.errors import InputError
from .table import Table, read_table

MAX_SCENES = 100_000
ALIASES = {"is_target": "target", "scene_id": "scene", "scene_name": "scene"}
ONLY_SCENE = "1"


def read_scenes(path: str | Path) -> list[Scene]:
    """The scenes of a table with `size`, `color` and `target`, and optionally `scene` and `object`."""
    table = read_table(Path(path), ["size", "color", "target"], ALIASES)
    rows: dict[str, list[int]] = defaultdict(list)
    for row in range(len(table)):
        rows[label_key(scene_label(table, row))].append(row)
    if len(rows) > MAX_SCENES:
        raise InputError(f"{path} has over {MAX_SCENES:,} scenes.", "Split it into smaller files.")
    return [_scene(table, members) for members in rows.values()]


def scene_label(table: Table, row: int) -> str:
    if "scene" not in table.columns:
        return ONLY_SCENE
    if table.columns["scene"][row] in ("", "NA", "#N/A"):
        raise InputError(f"{table.where(row)}: `scene` has no value.", "Name the scene on every row.")
    return " ".join(table.columns["scene"][row].split())


def _scene(table: Table, rows: list[int]) -> Scene:
    name = scene_label(table, rows[0])
    try:
        objects = [(_size(table, row), _word(table, "color", row)) for row in rows]
        targets = [index for index, row in enumerate(rows) if table.flag("target", row)]
    except InputError as error:
        raise InputError(f"Scene {name!r}, {error.cause}", error.hint) from None
    if len(targets) != 1:
        shown = [rows[index] for index in targets] or rows
        lines = ", ".join(str(table.lines[row]) for row in shown[:12]) + ", …" * (len(shown) > 12)
        raise InputError(
            f"Scene {name!r}, {table.path}, row{'s' * (len(shown) > 1)} {lines}: "
            + (f"there are {len(targets)} targets." if targets else "there is no target."),
            "Put 1 under `target` on just one row of each scene."
            + " To give several scenes, add a column `scene`." * ("scene" not in table.columns),
        )
    return scene(objects, targets[0], name, where=lambda index: table.where(rows[index]))


def _word(table: Table, column: str, row: int) -> str:
    if table.is_missing(column, row):
        raise InputError(f"{table.where(row)}: `{column}` has no value.", "Fill it in, or delete the row.")
    return table.columns[column][row]


def _size(table: Table, row: int) -> str | float:
    cell = _word(table, "size", row)
    return table.number("size", row) if STARTS_LIKE_NUMBER.match(cell) else cell
