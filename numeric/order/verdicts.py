"""The verdict on one lineup. Floats and sampling only suggest it: every outcome comes from the kernel."""

import time
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import ctx, fmpq

from ...proofs.claims import read_formula
from ...proofs.kernel.algebra import TooLarge
from ...proofs.kernel.exact import PRECISION, Exact, Point, value_at
from ...proofs.kernel.rules import is_at
from ...proofs.kernel.terms import Formula, Term, lift
from . import boundaries
from .lineups import Lineup
from .regions import Place, Region, point_at, rational_place
from .tiling import Prover

OUTCOMES = {1: "size-first", -1: "color-first", 0: "tie"}  # by the sign of ratio − 1
CLEAR = 1e-13  # a gap that rounding is unlikely to explain
MAX_FACTORED_BETA = 3
ROUND_PLACES = 16
SHARE_FOR_SHORT_CONDITION = 1 / 4  # of the time left
SECONDS_FOR_REAL_POWERS = 1.0  # more has never helped


class _Mixed(Exception):
    """Two points differ."""


class _WrongGuess(Exception):
    """A short condition fails at some point."""


def settle(lineup: Lineup, region: Region, seconds: float) -> dict[str, Any]:
    """The fields of a result, as JSON. Solvers can overrun `seconds`, so call this through `run_isolated`."""
    # By `ordering_ratio_is_first_word_ratio`, β only raises the sequence speaker's ratio to a power.
    decided = replace(lineup, beta=Fraction(1)) if lineup.speaker == "sequence" else lineup
    fields = _Inquiry(decided, region, seconds).verdict()
    if not region.variables:
        ratio = Exact.of(1) if fields["verdict"] == "tie" else _ratio_to_print(lineup, region.axes)
        fields |= {"ratio": _as_json(ratio), "p_size_first": _as_json(ratio / (1 + ratio))}
    return fields


class _Inquiry:
    def __init__(self, lineup: Lineup, region: Region, seconds: float) -> None:
        self.lineup, self.region = lineup, region
        self.polynomial = lineup.beta.denominator == 1
        allowed = seconds if self.polynomial else min(seconds, SECONDS_FOR_REAL_POWERS)
        self.prover = Prover(region.variables, region.given, region.points, time.monotonic() + allowed)
        self.seen: dict[int, Place] = {}
        self.signs: set[int] = set()  # at any point, rational or not

    @cached_property
    def ratio(self) -> Term:
        return lift(self.lineup.ratio(*self.region.axes.values()))

    @cached_property
    def boundary(self) -> boundaries.Boundary:
        return boundaries.Boundary(self.lineup, self.region)

    @cached_property
    def factors(self) -> list[Term]:
        with suppress(TooLarge):
            if self.polynomial and self.region.variables:
                return self.boundary.large_factors()
        return []

    def verdict(self) -> dict[str, Any]:
        try:
            for place in self._promising():
                self._look_at(point_at(place))
            prover = replace(self.prover, on_doubt=self._look_at)
            for sign, holds in {1: self.ratio > 1, -1: self.ratio < 1, 0: self.ratio == 1}.items():
                if self.signs <= {sign} and prover.prove(holds, self.factors):
                    return {"verdict": OUTCOMES[sign]}
        except _Mixed:
            witnesses = [
                {"s": str(self.seen[sign][0]), "c": str(self.seen[sign][1]), "order": outcome}
                for sign, outcome in OUTCOMES.items()
                if sign in self.seen
            ]
            return {"verdict": "mixed", "witnesses": witnesses, **self._condition()}
        if len(self.signs) > 1:
            return {"verdict": "unknown", "reason": "the order varies, but no two rational points showed it"}
        sampled = "".join(f"every point tried is {OUTCOMES[sign]}, but " for sign in self.signs)
        cause = "no proof was found" if self.polynomial else "no proof was found at a β that is not whole"
        return {"verdict": "unknown", "reason": sampled + cause}

    def _promising(self) -> list[Place]:
        """The first place that looks size-first, color-first or tied, of each that there is."""
        if len(self.region.places) < 2:
            return self.region.places
        s, c = self.region.coordinates
        gap = self.lineup.ratio(s, c, float(self.lineup.beta)) - 1
        looks = [gap > CLEAR, gap < -CLEAR, abs(gap) <= CLEAR]
        return [self.region.places[np.argmax(look)] for look in looks if look.any()]

    def _look_at(self, point: Point) -> None:
        point = self.region.completed(point)
        if self.region.holds(point):
            sign, *doubt = (_exact_ratio(self.lineup, point) - 1).signs()
            if sign is not None and not doubt:
                self.signs.add(sign)
                if place := rational_place(point):
                    self.seen.setdefault(sign, place)
        if len(self.seen) > 1:
            raise _Mixed

    def _condition(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        with suppress(TooLarge, _WrongGuess):
            if self.polynomial and self.lineup.beta <= MAX_FACTORED_BETA:
                gap = self.boundary.gap
                if len(self.region.variables) == 1:
                    fields["crossings"] = [x for x in boundaries.crossings(gap) if self._is_inside(x)]
                short = boundaries.short_condition(
                    gap, [*self.seen.values(), *self.region.places[:ROUND_PLACES]]
                )
                if short and self._is_size_first_exactly_where(read_formula(short, self.region.axes)):
                    return fields | {"condition": short}
        return fields | {"condition": self.boundary.written_out()}

    def _is_size_first_exactly_where(self, condition: Formula) -> bool:
        guess = (self.ratio > 1).iff(condition)

        def test(point: Point) -> None:
            point = self.region.completed(point)
            if self.region.holds(point) and is_at(guess, point, False):
                raise _WrongGuess

        # The verdict is already known, and must not be lost to a time-out for the sake of a shorter text.
        now = time.monotonic()
        deadline = now + (self.prover.deadline - now) * SHARE_FOR_SHORT_CONDITION
        return bool(replace(self.prover, deadline=deadline, on_doubt=test).prove(guess, self.factors))

    def _is_inside(self, value: float) -> bool:
        near = Fraction(value).limit_denominator(10**6)
        return self.region.holds(point_at((near, near)))


def _exact_ratio(lineup: Lineup, point: Point) -> Exact:
    """Rational where the point is and β is whole, and otherwise a ball that encloses the ratio."""
    if (place := rational_place(point)) and lineup.beta.denominator == 1:
        return Exact(lineup.ratio(*(fmpq(*value.as_integer_ratio()) for value in place)))
    with ctx.workprec(PRECISION):
        ratio: Exact = lineup.ratio(value_at(point["s"], {}), value_at(point["c"], {}))
    return ratio


def _ratio_to_print(lineup: Lineup, point: Point) -> Exact:
    """The sequence speaker's is rational too where its value at β = 1 has an exact root."""
    if lineup.speaker == "sequence":
        base = _exact_ratio(replace(lineup, beta=Fraction(1)), point).value
        top, bottom = lineup.beta.as_integer_ratio()
        if bottom <= base.height_bits():
            root = fmpq(base.p.root(bottom), base.q.root(bottom))
            if root**bottom == base:
                return Exact(root**top)
    return _exact_ratio(lineup, point)


def _as_json(number: Exact) -> str | float | None:
    if isinstance(number.value, fmpq):
        return str(number.value)
    return float(number.value) if np.isfinite(float(number.value)) else None
