"""From a claim to its verdict. Every verdict but `unknown` is confirmed by the kernel."""

import random
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from flint import ctx

from ..kernel import rules
from ..kernel.exact import PRECISION, Point, evaluate
from ..kernel.rules import Claim, Context, Proof, Step
from ..kernel.terms import FALSE, Formula, Term, conjunction, everything_in
from .points import RandomPoint
from .steps import Search


@dataclass
class Decision:
    verdict: str
    point: Point = field(default_factory=dict)  # where the hypotheses hold, or where the claim fails
    reason: str = ""
    proof: Proof | None = None
    steps: Sequence[Step] = ()


class _Found(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


class _Hunt:
    """The search for an exact point at which a formula has a given outcome."""

    def __init__(self, statement: Formula, outcome: bool | None) -> None:
        self.statement, self.outcome, self.draw = statement, outcome, random.Random(0)
        written = {node.data for node in everything_in(statement) if node.op == "const"}
        self.favourites = sorted(written | {Fraction(n) for n in (-1, 0, 1, 2)} | {Fraction(1, 2)})

    def at(self, preset: Mapping[str, Term] | None = None) -> None:
        candidate = RandomPoint(self.draw, self.favourites, preset)
        with ctx.workprec(PRECISION), suppress(ValueError):
            outcomes = evaluate(self.statement, candidate, lambda node: False, {}).outcomes
            by_chance = preset is None and bool(candidate.values)
            worth_checking = outcomes == {self.outcome} or (self.outcome in outcomes and not by_chance)
            if worth_checking and rules.is_at(self.statement, candidate.point(), self.outcome):
                raise _Found(candidate.point())

    def settle(self, context: Context, goal: Formula, search: Search) -> Step | None:
        """A step that proves the goal, or None. Raises _Found at a point that shows it false."""
        search.on_model = self.at
        if step := search.at_once(context, goal):
            return step
        for _ in range(20):
            self.at()
        if step := search.find(context, goal):
            return step
        for _ in range(2000):
            if time.monotonic() < search.deadline + 0.5:
                self.at(None if self.draw.random() < 0.98 else {})
        return None


def decide(claim: Claim, seconds: float, lemmas: Sequence[Proof] = ()) -> Decision:
    """Solvers can overrun `seconds`, so call this through `run_isolated`."""
    search = Search(time.monotonic() + seconds)
    try:
        if step := _Hunt(conjunction(claim.hypotheses), True).settle(rules.where_met(claim), FALSE, search):
            rules.confirm_vacuous(claim, step)
            return Decision("vacuous", reason="no point meets the hypotheses")
        return Decision(
            "unknown", reason="found no point that meets the hypotheses, nor a proof that there is none"
        )
    except _Found as found:
        witness = found.point

    *definedness, conclusion = rules.obligations(claim, lemmas)
    try:
        hunt = _Hunt(claim.as_formula(), None)
        steps = [hunt.settle(context, goal, search) for context, goal in definedness]
    except _Found as found:
        rules.confirm_undefined(claim, found.point)
        return Decision(
            "undefined",
            found.point,
            "it divides by zero, or a log, root or power leaves its domain "
            "(a power needs a positive base, unless its exponent is written as an integer)",
        )
    if not all(steps):
        return Decision(
            "unknown", reason="could not show that every division, log, root and power is defined"
        )

    try:
        steps.append(_Hunt(claim.as_formula(), False).settle(*conclusion, search))
    except _Found as found:
        rules.confirm_refuted(claim, found.point)
        return Decision("refuted", found.point, "the conclusion is false at this point")
    if not steps[-1]:
        return Decision("unknown", reason="found neither a proof nor a counterexample")
    found_steps = [step for step in steps if step]
    return Decision(
        "proved", witness, proof=rules.prove(claim, witness, found_steps, lemmas), steps=found_steps
    )
