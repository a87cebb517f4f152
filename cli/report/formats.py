"""The report's text in each format."""

import base64
import json
import re
import tempfile
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...proofs.errors import InputError
from ...proofs.notation import label, printable
from . import markup
from .contents import Contents
from .graph import layout

FORMATS = ("md", "html", "tex", "json")
_PICTURES = {"md": ".png", "tex": ".pdf"}  # these formats keep their figures beside them
_EMBEDDED = "data:image/png;base64,"


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}.", f"Choose from {', '.join(FORMATS)}.")


def render(contents: Contents, format: str = "md") -> str:
    check_format(format)
    if format == "json":
        return json.dumps(contents, indent=2) + "\n"
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=format == "html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        # LaTeX and CSS are full of Jinja's usual braces.
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    templates.filters |= {
        "text": {"md": markup.markdown, "html": markup.html_text, "tex": markup.tex}[format],
        "code": markup.tex_code if format == "tex" else markup.markdown_code,
        "math": markup.mathml if format == "html" else markup.tex_math,
        "anchor": markup.anchor,
        "mermaid": markup.mermaid,
        "printable": printable,
        "label": lambda name: label(name).latex,
        "layout": layout,
    }
    return templates.get_template(f"report.{format}.jinja").render(
        contents,
        by_name={entry["name"]: entry for entry in contents["theorems"]},
        pictures=_embedded(contents) if format == "html" else picture_paths(contents, format),
    )


def picture_paths(contents: Contents, format: str) -> dict[str, str]:
    """Where each diagram goes, from the report's folder."""
    return {
        name: f"docs/figures/report_{name}{_PICTURES[format]}"
        for section in contents["sections"]
        for name in section["diagrams"]
        if format in _PICTURES
    }


def save_pictures(paths: dict[str, str], folder: Path) -> None:
    if paths:
        from ..plots.figure import save
        from ..plots.order import published_diagrams

        diagrams = published_diagrams()
        for name, path in paths.items():
            save(diagrams[name], folder / path)


def _embedded(contents: Contents) -> dict[str, str]:
    paths = picture_paths(contents, "md")
    with tempfile.TemporaryDirectory() as folder:
        save_pictures(paths, Path(folder))
        return {
            name: _EMBEDDED + base64.b64encode(Path(folder, path).read_bytes()).decode()
            for name, path in paths.items()
        }


def without_pictures(text: str) -> str:
    """A picture's bytes vary with the install, so they are no part of a comparison."""
    return re.sub(rf'<img src="{_EMBEDDED}[^"]*"', "<img", text)
