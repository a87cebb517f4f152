"""The verdict on one lineup. Floats and sampling only suggest it: every outcome comes from the kernel."""

import time
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from ...proofs.claims import read_formula
from ...proofs.kernel.algebra import TooLarge
from ...proofs.kernel.exact import Exact, Point, value_at
from ...proofs.kernel.rules import is_at
from ...proofs.kernel.terms import Term, conjunction, lift
from . import boundaries
from .lineups import Lineup
from .regions import Place, Region, point_at, rational_place
from .tiling import Prover

OUTCOMES = {1: "size-first", -1: "color-first", 0: "tie"}  # by the sign of ratio − 1
CLEAR = 1e-13  # a gap that rounding is unlikely to explain
MAX_FACTORED_BETA = 3
SECONDS_FOR_REAL_POWERS = 1.0  # more has never helped


class _Mixed(Exception):
    """Two points differ."""


def settle(lineup: Lineup, region: Region, seconds: float) -> dict[str, Any]:
    """The fields of a result, as JSON. Solvers can overrun `seconds`, so call this through `run_isolated`."""
    # By `ordering_ratio_is_first_word_ratio`, β only raises the sequence speaker's ratio to a power.
    decided = replace(lineup, beta=Fraction(1)) if lineup.speaker == "sequence" else lineup
    fields = _Inquiry(decided, region, seconds).verdict()
    if not region.variables:
        ratio = Exact.of(1) if fields["verdict"] == "tie" else _ratio_at(lineup, region)
        fields |= {"ratio": _as_json(ratio), "p_size_first": _as_json(ratio / (1 + ratio))}
    return fields


class _Inquiry:
    def __init__(self, lineup: Lineup, region: Region, seconds: float) -> None:
        self.lineup, self.region = lineup, region
        self.polynomial = lineup.beta.denominator == 1
        allowed = seconds if self.polynomial else min(seconds, SECONDS_FOR_REAL_POWERS)
        self.prover = Prover(region.variables, region.given, time.monotonic() + allowed)
        self.ratio: Term = lift(lineup.ratio(*region.axes.values()))
        self.seen: dict[int, Place] = {}
        self.signs: set[int] = set()  # at any point, rational or not

    def verdict(self) -> dict[str, Any]:
        try:
            for place in self._promising():
                self._look_at(point_at(place))
            prover = replace(self.prover, on_doubt=self._look_at)
            for sign, holds in {1: self.ratio > 1, -1: self.ratio < 1, 0: self.ratio == 1}.items():
                if self.signs <= {sign} and prover.prove(holds):
                    return {"verdict": OUTCOMES[sign]}
        except _Mixed:
            witnesses = [
                {"s": str(self.seen[sign][0]), "c": str(self.seen[sign][1]), "order": outcome}
                for sign, outcome in OUTCOMES.items()
                if sign in self.seen
            ]
            return {"verdict": "mixed", "witnesses": witnesses, **self._boundary()}
        if len(self.signs) > 1:
            return {"verdict": "unknown", "reason": "the order varies, but no two rational points showed it"}
        sampled = "".join(f"every point tried is {OUTCOMES[sign]}, but " for sign in self.signs)
        cause = "no proof was found" if self.polynomial else "no proof was found at a β that is not whole"
        return {"verdict": "unknown", "reason": sampled + cause}

    def _promising(self) -> list[Place]:
        """The first place that looks size-first, color-first or tied, of each that there is."""
        if len(self.region.places) < 2:
            return self.region.places
        gap = self.lineup.ratio(*self.region.coordinates, float(self.lineup.beta)) - 1
        looks = [gap > CLEAR, gap < -CLEAR, abs(gap) <= CLEAR]
        return [self.region.places[np.argmax(look)] for look in looks if look.any()]

    def _look_at(self, point: Point) -> None:
        point = self.region.completed(point)
        if is_at(conjunction(self.region.given), point, True):
            sign, *doubt = value_at(self.ratio - 1, point).signs()
            if not doubt:
                self.signs.add(sign)
                if place := rational_place(point):
                    self.seen.setdefault(sign, place)
        if len(self.seen) > 1:
            raise _Mixed

    def _boundary(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        with suppress(TooLarge):
            if self.polynomial and self.lineup.beta <= MAX_FACTORED_BETA:
                (gap,) = boundaries.in_lowest_terms(self.ratio - 1)
                if len(self.region.variables) == 1:
                    fields["crossings"] = [x for x in boundaries.crossings(gap) if self._is_inside(x)]
                short = boundaries.short_condition(gap, [*self.seen.values(), *self.region.places])
                if short and self.prover.prove((self.ratio > 1).iff(read_formula(short, self.region.axes))):
                    return fields | {"condition": short}
        return fields | {"condition": boundaries.long_condition(self.lineup, self.region)}

    def _is_inside(self, value: float) -> bool:
        near = Fraction(value).limit_denominator(10**6)
        return is_at(conjunction(self.region.given), point_at((near, near)), True)


def _ratio_at(lineup: Lineup, region: Region) -> Exact:
    """Rational where β is whole, or where the sequence speaker's ratio has an exact root."""
    if lineup.speaker == "sequence":
        base = (
            replace(lineup, beta=Fraction(1)).ratio(*(Exact.of(x.data) for x in region.axes.values())).value
        )
        top, bottom = lineup.beta.as_integer_ratio()
        if (
            bottom <= base.height_bits()
            and (root := fmpq(base.p.root(bottom), base.q.root(bottom))) ** bottom == base
        ):
            return Exact(root**top)
    ratio: Exact = value_at(lineup.ratio(*region.axes.values()), {})
    return ratio


def _as_json(number: Exact) -> str | float | None:
    if isinstance(number.value, fmpq):
        return str(number.value)
    return float(number.value) if np.isfinite(float(number.value)) else None
