"""Reading text and writing files, the same way everywhere."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..proofs.errors import InputError

MAX_BYTES = 200_000_000


def check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"There is no file {path}.", "Check the path.")
    if path.is_dir():
        raise InputError(f"{path} is a folder.", "Name a file in it.")
    if not path.is_file():
        raise InputError(f"{path} is a device or a pipe, not a regular file.", "Save the data as a file.")


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before the work, an output that cannot be written or would destroy something."""
    taken = list(filter(None, inputs))
    for path in filter(None, outputs):
        if path.is_dir():
            raise InputError(f"{path} is a folder.", "Name a file to write.")
        if any(_is_same(path, other) for other in taken):
            raise InputError(f"{path} is also an input or another output.", "Give each its own file.")
        taken.append(path)


def _is_same(one: Path, other: Path) -> bool:
    # On macOS, names that differ in letter case are one file.
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    check_file(path)
    if path.stat().st_size > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes:,} bytes.", "Split it into smaller files.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text.",
            'Save it again as UTF-8: "CSV UTF-8" in Excel, or fileEncoding = "UTF-8" in R.',
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write a file or a folder, which takes the place of `path` only once it is whole.

    An old folder is replaced with all that it holds, so the caller must know that it is ours.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is not a regular file.", "Name a file to write.")
    scratch = Path(tempfile.mkdtemp(prefix=".lexproof-", dir=path.parent))
    new, old = scratch / f"new{path.suffix}", scratch / "old"
    try:
        yield new
        if new.is_dir() and path.is_dir():
            os.replace(path, old)
        os.replace(new, path)
    finally:
        if old.exists() and not path.exists():
            os.replace(old, path)
        shutil.rmtree(scratch)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as new:
        new.write_text(text, encoding="utf-8", newline="\n")
