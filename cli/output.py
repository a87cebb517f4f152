"""What commands print. Results go to stdout and everything else to stderr."""

import csv
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..numeric.files import write_text


def plain(text: object) -> str:
    """Users' text with no character that could steer a terminal."""
    return "".join(c if c.isprintable() or c in "\n\u200c\u200d" else repr(c)[1:-1] for c in str(text))


def say(text: str = "") -> None:
    print(plain(text))


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(result: dict[str, object]) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns that are never cut short, so that they survive a pipe."""
    from rich.cells import cell_len

    cells = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip())


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def as_text(cell: object) -> object:
        """A spreadsheet would run a cell that begins like a formula."""
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in (header, *rows))
    write_text(path, text.getvalue())


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A function to call with (done, total). It draws a bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread and no redirection, since solver processes are forked while the bar is up.
    with Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
