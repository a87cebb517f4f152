"""Positivity certificates: a polynomial whose Bernstein coefficients are positive is positive.

A chart gives each variable a lower and an upper bound in the variables before it, and so maps the
unit box onto the region. A certificate is a number, by which to raise the degree before looking at the
coefficients, or [axis, certificate for the lower half, certificate for the upper half].
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from flint import fmpq_mpoly_ctx

from .algebra import Algebra
from .quotients import Polynomial
from .terms import Formula, Term, conjunction, substitute, variable, walk

MAX_ELEVATION = 200


class Side(NamedTuple):
    variable: Term
    low: Term
    high: Term
    open_low: bool
    open_high: bool


class Box(NamedTuple):
    """A polynomial on the unit box, and for each axis whether 0 and 1 are left out."""

    polynomial: Polynomial
    open_ends: tuple[tuple[bool, bool], ...]

    def halves(self, axis: int) -> list["Box"]:
        t, (low, high) = self.polynomial.context().gens(), self.open_ends[axis]
        return [
            Box(
                self.polynomial.compose(*t[:axis], (t[axis] + half) / 2, *t[axis + 1 :]),
                (*self.open_ends[:axis], ends, *self.open_ends[axis + 1 :]),
            )
            for half, ends in enumerate([(low, False), (True, high)])
        ]

    def coefficients(self, elevation: int) -> tuple[list[int], dict[tuple[int, ...], Any]]:
        """The degrees, and the non-zero Bernstein coefficients (times binomials), counted down from 1."""
        ring = self.polynomial.context()
        degrees = [int(d) + elevation if d > 0 else 0 for d in self.polynomial.degrees()]
        mirrored = {tuple(map(int.__sub__, degrees, map(int, k))): c for k, c in self.polynomial.terms()}
        return degrees, ring.from_dict(mirrored).compose(*(t + 1 for t in ring.gens())).to_dict()

    def is_positive(self, elevation: int) -> bool:
        degrees, coefficients = self.coefficients(elevation)
        # On a closed face only that face's coefficients count, so each one needs a positive coefficient.
        faces: list[list[int | None]] = [
            [end for end, left_out in zip((degree, 0), ends, strict=True) if not left_out] or [None]
            for degree, ends in zip(degrees, self.open_ends, strict=True)
        ]
        return all(c > 0 for c in coefficients.values()) and all(
            any(all(end in (None, k) for end, k in zip(face, index, strict=True)) for index in coefficients)
            for face in product(*faces)
        )

    def is_certified(self, certificate: Any) -> bool:
        if isinstance(certificate, int):
            return 0 <= certificate <= MAX_ELEVATION and self.is_positive(certificate)
        axis, *parts = certificate
        halves = self.halves(range(len(self.open_ends)).index(axis))
        return all(half.is_certified(part) for half, part in zip(halves, parts, strict=True))


def region(chart: Sequence[Side]) -> Formula:
    return conjunction(
        (x > low if open_low else x >= low) & (x < high if open_high else x <= high)
        for x, low, high, open_low, open_high in chart
    )


def on_unit_box(polynomial: Term, chart: Sequence[Side]) -> Box:
    """Raises ValueError unless all is polynomial, and in the chart's variables alone."""
    unit = [variable(f"unit {k}") for k in range(len(chart))]
    placed: dict[Term, Term] = {}
    for t, (x, low, high, *_) in zip(unit, chart, strict=True):
        if x.op != "var" or x in placed or x.data.name.startswith("unit "):
            raise ValueError("a chart names each variable once")
        for bound in low, high:
            _require_polynomial(bound, placed)
        placed[x] = substitute(low + (high - low) * t, placed)
    _require_polynomial(polynomial, placed)
    algebra = Algebra.of([*placed, *unit, *placed.values(), polynomial])
    ring = fmpq_mpoly_ctx.get(("v", len(chart)), "lex")
    onto_box = [ring.constant(0)] * len(chart) + list(ring.gens())
    onto_box += [ring.constant(0)] * (algebra.ring.nvars() - len(onto_box))
    onto_box[: len(chart)] = [algebra.quotient(x).top.compose(*onto_box) for x in placed.values()]
    mapped = algebra.quotient(polynomial).top.compose(*onto_box)
    return Box(mapped, tuple((side.open_low, side.open_high) for side in chart))


def _require_polynomial(term: Term, variables: dict[Term, Term]) -> None:
    for node in walk(term, skip=variables):
        whole_power = node.op == "integer_power" and node.data >= 0
        by_number = node.op == "div" and node.args[1].op == "const" and node.total
        if not (whole_power or by_number or node.op in ("const", "add", "sub", "neg", "mul")):
            raise ValueError("a chart and its polynomial may hold only polynomials in earlier variables")
