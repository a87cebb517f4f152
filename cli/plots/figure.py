"""Making and saving a figure, with no display and no global state."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from ...numeric.files import replacing
from ...proofs.errors import InputError

FORMATS = (".png", ".svg", ".pdf")


def figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def literal(text: str) -> str:
    """Users' text, which matplotlib would otherwise read as mathematics between dollar signs."""
    return text.replace("$", r"\$")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot tell what kind of picture {path} is.", f"End it in {', '.join(FORMATS)}.")


def save(drawing: Figure, path: Path) -> None:
    check_format(path)
    undated = {"Date": None} if path.suffix.lower() == ".svg" else None
    with replacing(path) as new, rc_context({"svg.hashsalt": "lexproof"}):
        drawing.savefig(new, dpi=150, metadata=undated)
