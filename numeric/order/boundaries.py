"""Where a scene is size-first, as a condition that a person can read and `lexproof claim` can too."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial, reduce
from operator import add
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from ...proofs.kernel.algebra import fraction
from ...proofs.kernel.quotients import Polynomial, Quotient
from ...proofs.kernel.terms import Term, constant
from ...proofs.search.positivity import LARGE_DEGREE
from ...theory.incremental_rsa import prefix_meaning
from ...theory.numbers import sum_over
from .lineups import TARGET, Lineup
from .questions import AXES
from .regions import Place, Region

RING = fmpq_mpoly_ctx.get(tuple(AXES), "lex")
SHORT = 100  # characters


class Boundary:
    """L0(size)^β / Z(size) against L0(color)^β / Z(color).

    That this decides the order is the theorem `stepwise_ratio_has_normaliser_factor` or, with no Z,
    `ordering_ratio_is_first_word_ratio`.
    """

    def __init__(self, lineup: Lineup, region: Region) -> None:
        s, c = (
            RING.constant(fmpq(*x.data.as_integer_ratio())) if x.op == "const" else generator
            for x, generator in zip(region.axes.values(), RING.gens(), strict=True)
        )
        context, self.beta = lineup.context(s, c), lineup.beta
        following = context.vocabulary if lineup.speaker == "stepwise" else []

        def L0(*words: str) -> Quotient:
            """The listener, as polynomials cannot be divided."""
            weight = partial(prefix_meaning, context.lexicon, words)
            return Quotient.of(weight(TARGET)) * Quotient.of(sum_over(context.alike(words), weight)) ** -1

        self.sides = [[L0(first), *(L0(first, word) for word in following)] for first in TARGET]

    def written_out(self) -> str:
        power = f"**{self.beta}" if self.beta.denominator == 1 else f"**({self.beta})"

        def side(beliefs: list[Quotient]) -> str:
            alone, *after = (
                text if self.beta == 1 else f"({text}){power}" for text in map(_quotient, beliefs)
            )
            total = " + ".join(f"{times}*" * (times > 1) + text for text, times in Counter(after).items())
            return f"({alone}) / ({total})" if after else alone

        return " > ".join(map(side, self.sides))

    @cached_property
    def gap(self) -> Quotient:
        """The ordering ratio − 1, at a whole β."""

        def side(beliefs: list[Quotient]) -> Quotient:
            alone, *after = (belief ** int(self.beta) for belief in beliefs)
            return alone * reduce(add, after) ** -1 if after else alone

        left, right = map(side, self.sides)
        return left * right**-1 + Quotient.of(RING.constant(-1))

    def large_factors(self) -> list[Term]:
        """Those of the gap that are beyond Z3. They are only a hint: the kernel factors the ratio itself."""
        factors = (factor for factor, _ in self.gap.factors()[1])
        return [_nested(factor) for factor in factors if factor.total_degree() >= LARGE_DEGREE]


def _nested(polynomial: Polynomial) -> Term:
    """In Horner's form, which the kernel reads in half the time."""

    def horner(x: Term, coefficients: list[Term]) -> Term:
        return reduce(lambda higher, coefficient: higher * x + coefficient, reversed(coefficients))

    rows, columns = (range(int(degree) + 1) for degree in polynomial.degrees())
    numbers = [[constant(fraction(polynomial[i, j])) for j in columns] for i in rows]
    return horner(AXES["s"], [horner(AXES["c"], row) for row in numbers])


def short_condition(gap: Quotient, places: Sequence[Place]) -> str | None:
    """A guess from the factors that change sign among the places. The caller must prove it."""
    points = [[fmpq(*value.as_integer_ratio()) for value in place] for place in places]
    changing = RING.constant(1)
    for factor, power in gap.top.factor()[1]:
        if len({_sign(factor(*point)) for point in points}) > 1:
            changing *= factor ** (2 - int(power) % 2)
    if len(changing) > SHORT // 4:
        return None
    agreements = (_sign(changing(*point) * gap.top(*point) * gap.bottom(*point)) for point in points)
    text = _is_positive(changing * next(filter(None, agreements), 1))
    return text if len(text) <= SHORT else None


def crossings(gap: Quotient) -> list[float]:
    """Roughly where the gap, a function of one variable, is zero in (1/2, 1)."""
    by_degree = {int(sum(powers)): coefficient for powers, coefficient in gap.top.terms()}
    polynomial = fmpq_poly([by_degree.get(degree, 0) for degree in range(max(by_degree) + 1)])
    zeros: Any = polynomial.complex_roots()
    roots = (float(root.real) for root, _ in zeros if root.imag == 0)
    return sorted(root for root in roots if 0.5 < root < 1)


def _sign(value: Any) -> int:
    return int(value > 0) - int(value < 0)


def _is_positive(polynomial: Polynomial) -> str:
    """`polynomial > 0`, solved for c or s if it is linear in one, as in c*(3 - 2*s) < 2*s."""
    (polynomial,) = _whole(polynomial)
    for axis, name in reversed(list(enumerate(AXES))):
        if polynomial.degrees()[axis] == 1:
            slope = polynomial.derivative(axis)
            sign = _sign(slope(fmpq(3, 4), fmpq(3, 4))) or 1
            rest, slope = (slope * RING.gen(axis) - polynomial) * sign, slope * sign
            relation = ">" if sign > 0 else "<"
            if slope.is_constant() and rest.is_constant():
                return f"{name} {relation} {rest / slope}"
            left = _sum(slope * RING.gen(axis)) if len(slope) == 1 else f"{name}*({_sum(slope)})"
            return f"{left} {relation} {_sum(rest)}"
    above, below = (
        RING.from_dict({k: sign * c for k, c in polynomial.terms() if sign * c > 0}) for sign in (1, -1)
    )
    return f"{_sum(above)} > {_sum(below)}"


def _quotient(value: Quotient) -> str:
    sign = _sign(value.bottom(fmpq(3, 4), fmpq(3, 4)))
    top, bottom = _whole(value.top * sign, value.bottom * sign)
    above = _sum(top) if len(top) == 1 else f"({_sum(top)})"
    return (
        above
        if bottom.is_one()
        else f"{above}/" + (_sum(bottom) if bottom.is_constant() else f"({_sum(bottom)})")
    )


def _whole(*polynomials: Polynomial) -> list[Polynomial]:
    """All scaled by one positive number, to the smallest whole coefficients."""
    numbers = [fraction(c) for polynomial in polynomials for c in polynomial.coeffs()]
    scale = fmpq(math.lcm(*(n.denominator for n in numbers)), math.gcd(*(n.numerator for n in numbers)))
    return [polynomial * scale for polynomial in polynomials]


def _sum(polynomial: Polynomial) -> str:
    """Positive terms first, and the lowest degree first among them."""
    text = ""
    for powers, coefficient in sorted(polynomial.terms(), key=lambda term: (term[1] < 0, sum(term[0]))):
        monomial = str(RING.term(abs(coefficient), powers)).replace("^", "**")
        text += (" - " if text else "-") + monomial if coefficient < 0 else " + " * bool(text) + monomial
    return text or "0"
