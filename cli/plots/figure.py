"""Making and saving a figure, with no display and no global state."""

import warnings
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.text import Text

from ...numeric.files import replacing
from ...proofs.errors import InputError
from ..output import warn

FORMATS = (".png", ".svg", ".pdf")
# For the scripts that matplotlib's own font lacks: what Linux and macOS usually have.
WIDER_FONTS = ("Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Arial Unicode MS")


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
    fonts = get_font_names()
    installed = [name for name in WIDER_FONTS if name in fonts]
    for text in drawing.findobj(Text):
        text.set_fontfamily([*text.get_fontfamily(), *installed])
    with (
        replacing(path) as new,
        rc_context({"svg.hashsalt": "lexproof"}),
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        drawing.savefig(new, dpi=150, metadata=undated)
    if any("missing from font" in str(warning.message) for warning in caught):
        warn(f"Some letters in {path} show as boxes. Name a font that has them in your matplotlibrc.")
