"""Text and mathematics in each format. Whatever a user wrote comes out as text."""

import html
import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from ...proofs.notation import IN_MATH, printable

_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True))  # fmt: skip
# Only what Computer Modern has, so that the appendix needs no font package.
_IN_TEX = (
    {character: rf"\ensuremath{{{command.strip()}}}" for character, command in IN_MATH.items()}
    | {character: rf"\{character}" for character in "#%&_"}
    | {character: f"{{{character}}}" for character in "[]-`'"}  # no option of a command, and no ligature
    | dict(zip("ßæÆœŒøØłŁıåÅ", (rf"{{\{n}}}" for n in "ss ae AE oe OE o O l L i aa AA".split()), strict=True))  # noqa: SIM905
    | {"$": r"\ensuremath{\mathdollar}", "^": r"\^{}", "ˆ": r"\^{}", '"': "{''}", "–": "{--}", "—": "{---}"}
    | {"‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "„": ",,", "¿": "?`", "¡": "!`", "§": r"\ensuremath{\mathsection}"}
    | {"²": r"\ensuremath{^2}", "³": r"\ensuremath{^3}", "ⁿ": r"\ensuremath{^n}", "°": r"\ensuremath{^\circ}"}
    | {chr(0x2080 + digit): rf"\ensuremath{{_{digit}}}" for digit in range(10)}
)  # fmt: skip


def anchor(name: str) -> str:
    """A theorem's link target. The report's own targets have a hyphen, so none can clash with it."""
    return re.sub(r"[^A-Za-z0-9_]", lambda match: f".{ord(match[0]):x}.", name)


def _with_code(text: str, as_text: Callable[[str], str], as_code: Callable[[str], str]) -> str:
    """A docstring's `name` in backticks is code in every format."""
    pieces = re.split(r"`([\w-][\w ./-]*)`", printable(text))
    return "".join((as_code if k % 2 else as_text)(piece) for k, piece in enumerate(pieces))


def markdown(text: str) -> str:
    def as_text(piece: str) -> str:
        active = r"[\\`*\[\]|~#]|<(?! )|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])"
        # GitHub finds mathematics after it has undone backslashes, but not across a tag.
        return re.sub(active, r"\\\g<0>", piece).replace("\\<", "&lt;").replace("$", r"<span>\$</span>")

    written = _with_code(text, as_text, markdown_code).replace("``", "`<!-- -->`")
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=>:]))", r"\1\\", written)  # no list, rule or quotation


def markdown_code(text: str) -> str:
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def mermaid(text: str) -> str:
    return re.sub(r"[^\w.]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"#{ord(match[0])};", printable(text))


def html_text(text: str) -> Markup:
    return Markup(_with_code(text, escape, lambda code: f"<code>{escape(code)}</code>"))


def mathml(latex: str) -> Markup:
    math = convert_to_element(latex)
    math.attrib = {"displaystyle": "true"}
    for element in math.iter():
        # The converter's text holds entities, and its own serialiser would undo the escaping of `<`.
        element.text = element.text and html.unescape(element.text)
        if (
            element.tag == "mo"
            and element.text in ("(", ")", "[", "]", "|")
            and "fence" not in element.attrib
        ):
            element.set("stretchy", "false")
    return Markup(tostring(math, encoding="unicode", short_empty_elements=False))


def tex(text: str) -> str:
    def as_text(piece: str) -> str:
        return _in_tex(re.sub(r'(?<![^\s(])"(?=\S)', "“", piece), ".")

    return _with_code(text, as_text, tex_code)


def tex_code(text: str) -> str:
    pieces = (_in_tex(piece, ".") for piece in printable(text).split("_"))
    return r"\texttt{" + r"\char95\allowbreak{}".join(pieces) + "}"


def tex_math(latex: str) -> str:
    """`notation` leaves characters past ASCII inside \\text only."""
    return _in_tex(latex, r"[^\x00-\x7f]")


def _in_tex(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda match: _tex_character(match[0]), unicodedata.normalize("NFC", text))


def _tex_character(character: str) -> str:
    if character in _IN_TEX or character.isascii():
        return _IN_TEX.get(character, character)
    base, *marks = unicodedata.normalize("NFD", character)
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = rf"\{_ACCENTS[mark]}{{{base}}}"
        return base
    return rf"\lexproofchar{{{ord(character):04X}}}{{{character}}}"
