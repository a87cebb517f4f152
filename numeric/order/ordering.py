"""The preferred order of adjectives in each of a user's scenes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq

from ...proofs.errors import InputError
from ...proofs.isolated import Stopped
from ...proofs.kernel.algebra import fraction
from .batches import Progress, in_batches
from .lineups import Lineup
from .paper import Viewing
from .perception import load_libraries
from .questions import Question, ask
from .regions import region_of
from .scenes import Scene, as_list
from .verdicts import settle

SECONDS = 20.0


@dataclass(frozen=True)
class Witness:
    s: Fraction
    c: Fraction
    order: str


@dataclass(frozen=True)
class Order:
    """A Fraction is exact, and a float is computed."""

    scene: str
    verdict: str  # size-first, color-first, tie, mixed, unknown or computed
    size: str  # the target's own two words
    color: str
    condition: str | None = None  # where a mixed scene is size-first
    witnesses: list[Witness] = field(default_factory=list)
    crossings: list[float] = field(default_factory=list)  # the boundary, where only s or only c is free
    ratio: Fraction | float | None = None
    p_size_first: Fraction | float | None = None
    error: float | None = None  # of a computed p_size_first
    reason: str = ""  # why a verdict is unknown


def order(
    scenes: Scene | Iterable[Scene],
    speaker: str = "sequence",
    *,
    given: Iterable[str] = (),
    words: Iterable[str] = (),
    seconds: float = SECONDS,
    progress: Progress = lambda done, total: None,
    **parameters: Any,
) -> list[Order]:
    """For each scene, which of its target's two adjectives comes first. `seconds` is allowed for each."""
    question, listed = ask(speaker, given, words, parameters), as_list(scenes)
    if not 0 < seconds <= 86_400:
        raise InputError(f"`seconds` is {seconds}.", "Allow more than 0, and at most 86,400.")
    answers = (_computed if speaker == "paper" else _decided)(listed, question, seconds, progress)
    return [_result(*pair) for pair in zip(listed, answers, strict=True)]


def _decided(
    scenes: list[Scene], question: Question, seconds: float, progress: Progress
) -> list[dict[str, Any]]:
    import z3

    z3.main_ctx()  # once here, rather than in every process
    lineups = [Lineup.of(scene, question) for scene in scenes]
    region, distinct = region_of(question, seconds), list(dict.fromkeys(lineups))
    jobs = [partial(settle, lineup, region, seconds * 0.8) for lineup in distinct]
    answers = dict(zip(distinct, in_batches(jobs, seconds, progress), strict=True))
    sizes = (scene.in_words(question.parameters["k"])(scene.target).size for scene in scenes)
    return [_fields(answers[lineup], size) for lineup, size in zip(lineups, sizes, strict=True)]


def _computed(
    scenes: list[Scene], question: Question, seconds: float, progress: Progress
) -> list[dict[str, Any]]:
    def compute(viewing: Viewing) -> dict[str, Any]:
        if not viewing.is_understood(question.parameters["epsilon"]):
            return {}
        size_first, color_first = viewing.choice(question.parameters)
        odds = float(size_first / color_first)
        return {
            "verdict": "computed",
            "p_size_first": float(size_first),
            "ratio": odds if math.isfinite(odds) else None,
            "error": viewing.error(question.parameters),
        }

    viewings = [Viewing(scene, question.parameters) for scene in scenes]
    load_libraries()
    answers = in_batches([partial(compute, viewing) for viewing in viewings], seconds, progress)
    for scene, viewing, answer in zip(scenes, viewings, answers, strict=True):
        if answer == {}:
            raise InputError(
                f"Scene {scene.name!r}: at epsilon = 0, nothing is {viewing.size_word} among the "
                f"{scene.target.color} things, so the listener's belief is 0/0.",
                "Set epsilon a little above 0, such as 1e-9.",
            )
    return [_fields(answer, viewing.size_word) for answer, viewing in zip(answers, viewings, strict=True)]


def _fields(answer: dict[str, Any] | Stopped, size: str) -> dict[str, Any]:
    return {"size": size} | (
        {"verdict": "unknown", "reason": answer.reason} if isinstance(answer, Stopped) else answer
    )


def _result(scene: Scene, fields: dict[str, Any]) -> Order:
    # FLINT reads a number of any length, and Python does not.
    exact: dict[str, Any] = {
        key: fraction(fmpq(fields[key]))
        for key in ("ratio", "p_size_first")
        if isinstance(fields.get(key), str)
    }
    witnesses = [Witness(Fraction(w["s"]), Fraction(w["c"]), w["order"]) for w in fields.get("witnesses", [])]
    return Order(scene.name, color=scene.target.color, **{**fields, **exact, "witnesses": witnesses})
