"""Quotients of polynomials with rational coefficients, in lowest terms. FLINT does the arithmetic."""

from __future__ import annotations

import random
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

Polynomial: TypeAlias = Any
MAX_PRODUCT = 2_000_000  # terms times terms
MAX_DEGREE = 100_000


class TooLarge(Exception):
    """The algebra would not finish in reasonable time or memory."""


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MAX_PRODUCT:
        raise TooLarge
    return p * q


@dataclass(frozen=True)
class Quotient:
    top: Polynomial
    bottom: Polynomial  # its leading coefficient is 1

    @staticmethod
    def of(top: Polynomial) -> Quotient:
        return Quotient(top, top**0)

    def __str__(self) -> str:
        return f"({self.top})/({self.bottom})"

    def __add__(self, other: Quotient) -> Quotient:
        shared = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / shared, other.bottom / shared
        top = times(self.top, theirs) + times(other.top, mine)
        if top.is_zero():
            return Quotient.of(top)
        common = top.gcd(shared)
        return Quotient(top / common, times(mine, other.bottom / common))

    def __mul__(self, other: Quotient) -> Quotient:
        a, b = self.top.gcd(other.bottom), other.top.gcd(self.bottom)
        return Quotient(times(self.top / a, other.top / b), times(self.bottom / b, other.bottom / a))

    def scaled(self, factor: Any) -> Quotient:
        return Quotient(self.top * factor, self.bottom) if factor else Quotient.of(self.top * 0)

    def __pow__(self, exponent: int) -> Quotient:
        if exponent < 0:
            if self.top.is_zero():
                return self  # undefined everywhere, so any value will do
            lead = self.top.leading_coefficient()
            return Quotient(self.bottom / lead, self.top / lead) ** -exponent
        if exponent > MAX_DEGREE:
            raise TooLarge
        if exponent < 2:
            return self if exponent else Quotient.of(self.top**0)
        half = self ** (exponent // 2)
        square = Quotient(times(half.top, half.top), times(half.bottom, half.bottom))
        return square * self if exponent % 2 else square

    def by_outer_monomial(self) -> list[Quotient]:
        """Parts that sum to this, one for each monomial in the variables that the denominator lacks."""
        outer = [i for i, degree in enumerate(self.bottom.degrees()) if not degree]
        groups: dict[tuple[int, ...], dict[Any, fmpq]] = {}
        for powers, c in self.top.terms():
            groups.setdefault(tuple(powers[i] for i in outer), {})[powers] = c
        ring, below = self.top.context(), Quotient(self.bottom**0, self.bottom)
        return [Quotient.of(ring.from_dict(terms)) * below for terms in groups.values()]

    def factors(self) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        """A constant, and irreducible polynomials with their exponents (negative in the denominator)."""
        (a, above), (b, below) = _factor(self.top), _factor(self.bottom)
        return a / b, [*above, *((p, -k) for p, k in below)]

    @cached_property
    def fingerprint(self) -> list[fmpq]:
        points = _points(self.top.context().nvars())
        return [self.top(*point) / (self.bottom(*point) or 1) for point in points]


@cache
def _points(size: int) -> list[list[fmpq]]:
    draw = random.Random(0)
    return [[fmpq(draw.randrange(2, 999)) for _ in range(size)] for _ in range(12)]


def guess_combination(value: Quotient, pieces: list[Quotient]) -> list[tuple[Quotient, fmpq]]:
    """Amounts of the pieces that match the value at a few points. Only a guess: the caller checks it."""
    pieces = pieces[:1] + pieces[1:][-10:]
    reduced, rank = fmpq_mat([q.fingerprint for q in (*pieces, value)]).transpose().rref()
    rows = reduced.tolist()[:rank]
    pivots = [row.index(fmpq(1)) for row in rows]
    return (
        [] if len(pieces) in pivots else [(pieces[i], row[-1]) for i, row in zip(pivots, rows, strict=True)]
    )


_factored: dict[tuple[int, str], tuple[fmpq, list[tuple[Polynomial, int]]]] = {}


def _factor(p: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    ring = p.context()
    key = (ring.nvars(), str(p))
    if key not in _factored:
        # FLINT's time grows with the square of the ring's size, whichever variables are in use.
        used = [ring.name(i) for i, degree in enumerate(p.degrees()) if degree > 0]
        content, factors = p.project_to_context(fmpq_mpoly_ctx.get(used or ["v0"], "lex")).factor()
        _factored[key] = content, sorted(((f.project_to_context(ring), int(k)) for f, k in factors), key=str)
    return _factored[key]
