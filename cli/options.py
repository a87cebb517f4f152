"""Options that several commands share."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Annotated

import typer

from ..proofs.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The seed of everything random.")]
Seconds = Annotated[
    float, typer.Option("--timeout", min=0.01, max=86_400, help="Seconds allowed for each job.")
]
Given = Annotated[
    list[str] | None, typer.Option("--given", metavar="CONDITION", help="A hypothesis. May be repeated.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter to a decimal or a fraction."),
]

_DECIMAL = r"[+-]?(\d{1,100}([.,]\d{0,100})?|\.\d{1,100})(e[+-]?\d{1,2})?"


def exact_number(text: str, what: str) -> Fraction:
    """A decimal or a fraction, exactly as typed."""
    parts = [part.strip() for part in text.split("/")]
    if len(parts) > 2 or not all(re.fullmatch(_DECIMAL, part, re.IGNORECASE) for part in parts):
        raise InputError(f"{what} is {text!r}, not a number.", "Write a decimal or a fraction: 0.75 or 3/4.")
    if any(re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", part) for part in parts):
        raise InputError(
            f"{what} is {text!r}, which could be a decimal or thousands.", "Leave out the comma."
        )
    top, *bottom = (Fraction(part.replace(",", ".")) for part in parts)
    if bottom == [0]:
        raise InputError(f"{what} is {text!r}, which divides by zero.", "Write a fraction such as 3/4.")
    return top / bottom[0] if bottom else top


def assignments(texts: list[str] | None, known: Collection[str]) -> dict[str, str]:
    """NAME=VALUE options, with each name spelled as in `known`."""
    spelling = {name.casefold(): name for name in known}
    found: dict[str, str] = {}
    for text in texts or []:
        typed, equals, value = (part.strip() for part in text.partition("="))
        name = spelling.get(typed.casefold())
        if not equals:
            raise InputError(f"{text!r} gives no value.", "Write NAME=VALUE, with no spaces.")
        if name is None:
            raise InputError(f"Unknown parameter `{typed}`.", f"The parameters are {', '.join(known)}.")
        if name in found:
            raise InputError(f"`{name}` is given twice.", "Give each parameter once.")
        found[name] = value
    return found


def settings(texts: list[str] | None, known: Collection[str]) -> dict[str, Fraction]:
    return {name: exact_number(value, f"`{name}`") for name, value in assignments(texts, known).items()}
