"""What is asked about every scene: the speaker, its parameters, the region and the extra words."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from ...proofs.claims import MAX_CONDITIONS, read_formula
from ...proofs.errors import InputError
from ...proofs.kernel.ranges import Domain
from ...proofs.kernel.terms import Formula, Term, constant, variable, within
from ...proofs.notation import label, show_domain
from ...proofs.statements import between
from .scenes import exact, spelled

MAX_WORDS = 1_000
RELIABILITY = between("1/2", 1)
AXES = {name: variable(name, RELIABILITY) for name in ("s", "c")}
DOMAINS: dict[str, Domain] = {
    "s": RELIABILITY,
    "c": RELIABILITY,
    "epsilon": between(0, 1, "[)"),
    "k": between(0, 100, "[]"),
    "w": between(0, 100, "[]"),
    "stevens": between(0, 10, "(]"),
    "beta": between(0, 100, "(]"),
    "alpha": between(0, 100, "(]"),
    "b": between(0, 10**9, "(]"),
}
_SIMPLE = {"s": None, "c": None, "beta": "1", "k": "50"}
DEFAULTS: dict[str, Mapping[str, str | None]] = {
    "sequence": _SIMPLE,
    "stepwise": _SIMPLE,
    "paper": {"epsilon": "0.02", "k": "50", "w": "0.5", "stevens": "1", "beta": "1", "alpha": "1", "b": "1"},
}


@dataclass(frozen=True)
class Question:
    """Made by `ask`."""

    speaker: str
    parameters: dict[str, Fraction]  # s and c are here only where they are set
    given: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def axes(self) -> dict[str, Term]:
        """s and c: each its value, or a variable."""
        return {
            name: constant(self.parameters[name]) if name in self.parameters else AXES[name] for name in AXES
        }

    def conditions(self, axes: Mapping[str, Term]) -> tuple[Formula, ...]:
        return tuple(read_formula(text, axes) for text in self.given)


def ask(speaker: str, given: Iterable[str], words: Iterable[str], parameters: Mapping[str, Any]) -> Question:
    known = parameters_of(speaker)
    values = {name: Fraction(value) for name, value in known.items() if value}
    for name, value in parameters.items():
        if name not in known:
            raise InputError(
                f"Unknown parameter `{name}`.", f"The {speaker} speaker's parameters are {', '.join(known)}."
            )
        values[name] = exact(value, f"`{name}`")
        if not all(within(values[name], DOMAINS[name])):
            raise InputError(
                f"`{name}` is {value}, so the region is empty." if name in AXES else f"`{name}` is {value}.",
                f"It must meet {show_domain(label(name), DOMAINS[name]).text}.",
            )
    conditions = (given,) if isinstance(given, str) else tuple(given)
    if conditions and speaker == "paper":
        raise InputError("The paper speaker has no region for a condition to narrow.", "Set its parameters.")
    extra = extra_words(words)
    if len(extra) > MAX_WORDS or len(conditions) > MAX_CONDITIONS:
        raise InputError(f"There are over {MAX_WORDS:,} words or {MAX_CONDITIONS} conditions.", "Give fewer.")
    question = Question(speaker, values, conditions, extra)
    question.conditions(AXES)
    return question


def extra_words(words: Iterable[str]) -> tuple[str, ...]:
    """Each word once, from a list or from a text with commas."""
    if isinstance(words, str):
        text, words = words, re.split("[,;，；、]", words)
        if len(words) == 1 and len(text.split()) > 1:
            raise InputError(
                f"{text!r:.60} could be one word or several.",
                'Part words with commas: "red,tiny". For one word with a space, add one: "light blue,".',
            )
    return tuple(dict.fromkeys(spelled(word, "A word") for word in words if str(word).strip()))


def parameters_of(speaker: str) -> Mapping[str, str | None]:
    if speaker not in DEFAULTS:
        close = get_close_matches(str(speaker).casefold(), DEFAULTS, n=1)
        raise InputError(
            f"There is no speaker {speaker!r}.",
            f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(DEFAULTS)}.",
        )
    return DEFAULTS[speaker]
