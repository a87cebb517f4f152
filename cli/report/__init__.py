"""The theorem report. `report_text` is its Python API."""

from pathlib import Path

from ...numeric.suite import SECONDS
from .contents import report_contents
from .formats import check_format, render

__all__ = ["render", "report_contents", "report_text"]


def report_text(
    file: str | Path | None = None, format: str = "md", *, seconds: float = SECONDS, seed: int = 0
) -> str:
    """Prove lexproof's theorems, or those of a Python file, and give the report as md, html, tex or json."""
    check_format(format)
    return render(report_contents(file, seconds=seconds, seed=seed), format)
