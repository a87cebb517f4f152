"""A report on disk: whether it may be replaced, and whether it is current."""

from pathlib import Path

from ...numeric.files import write_text
from ...proofs.errors import InputError
from .contents import Contents, stamp
from .formats import picture_paths, render, save_pictures, without_pictures

_OPENING = 2000  # bytes, within which a report has its stamp


def check_replaceable(path: Path, file: Path | None) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is not a regular file.", "Give --out the name of a file to write.")
    with path.open("rb") as old:
        opening = old.read(_OPENING)
    if opening and stamp(file).encode() not in opening:
        theorems = file.name if file else "lexproof's own theorems"
        raise InputError(
            f"{path} exists and is not a report of {theorems}, so it was left alone.",
            "Name another file with --out, or delete this one first.",
        )


def write_report(contents: Contents, format: str, path: Path) -> None:
    text = render(contents, format)
    save_pictures(picture_paths(contents, format), path.parent)
    write_text(path, text)


def is_current(contents: Contents, format: str, path: Path) -> bool:
    """Line endings do not count, since Git may change them on checkout."""
    return path.is_file() and without_pictures(
        path.read_text(encoding="utf-8-sig", errors="replace")
    ) == without_pictures(render(contents, format))
