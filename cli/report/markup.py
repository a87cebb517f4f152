"""Text and mathematics in each format. Whatever a user wrote comes out as text."""

import html
import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from ...proofs.notation import IN_MATH, printable

_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0326": "c", "\u0327": "c",
    "\u0328": "k",
}  # fmt: skip
_LETTERS = {
    "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i",
    "ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "đ": "dj", "Đ": "DJ", "«": "guillemotleft",
    "»": "guillemotright", "„": "quotedblbase", "¿": "textquestiondown", "¡": "textexclamdown",
    "§": "S", "£": "pounds", "€": "texteuro",
}  # fmt: skip
_NOT_IN_COMPUTER_MODERN = "łŁðÐþÞđĐ«»„\u0328"
_IN_TEX = (
    {character: rf"\ensuremath{{{command.strip()}}}" for character, command in IN_MATH.items()}
    | {character: rf"\{character}" for character in "#%&_"}
    | {character: f"{{{character}}}" for character in "[]-`'"}  # no option of a command, and no ligature
    | {"$": r"\ensuremath{\mathdollar}", "^": r"\^{}", "ˆ": r"\^{}", '"': "{''}", "–": "{--}", "—": "{---}"}
    | {"‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "°": r"\ensuremath{^\circ}"}
    | {raised: rf"\ensuremath{{^{unicodedata.normalize('NFKD', raised)}}}" for raised in "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ"}
    | {lowered: rf"\ensuremath{{_{unicodedata.normalize('NFKD', lowered)}}}" for lowered in "₀₁₂₃₄₅₆₇₈₉ₖₙ"}
)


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
    math = convert_to_element(latex, display="block")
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
    decomposed = unicodedata.normalize("NFD", character)
    base, marks = decomposed[0], decomposed[1:]
    if not (base in _LETTERS or (base.isascii() and base.isalpha())) or set(marks) - set(_ACCENTS):
        return rf"\lexproofchar{{{ord(character):04X}}}{{{character}}}"
    letter = rf"{{\{_LETTERS[base]}}}" if base in _LETTERS else base
    for mark in marks:
        letter = rf"\{_ACCENTS[mark]}{{{letter}}}"
    if set(decomposed) & set(_NOT_IN_COMPUTER_MODERN):
        return rf"\lexprooflatin{{{letter}}}"
    return letter
