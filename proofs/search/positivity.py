"""Finding a chart of the region, and Bernstein certificates for a goal's large factors."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, permutations, product
from typing import Any

from ..kernel.algebra import Algebra
from ..kernel.bernstein import Box, Side, on_unit_box
from ..kernel.quotients import Polynomial
from ..kernel.smt import signed_factors
from ..kernel.terms import ONE, SIGNS, ZERO, Formula, Term, walk, within

LARGE_DEGREE = 6  # Z3 is quick below this
MAX_VARIABLES = 4
MAX_BOXES = 200


def large_factors(goal: Formula, hypotheses: Sequence[Formula], known: Sequence[Term]) -> list[Term]:
    """The factors, of comparisons in the goal, that are polynomials of high degree in a few variables."""
    algebra = Algebra.of([goal, *known], hypotheses)
    certified = {str(algebra.quotient(term)) for term in known}
    found = {}
    for comparison in (node for node in walk(goal) if node.op in SIGNS and node.truth is None):
        for factor, _ in signed_factors(algebra.gap(comparison), algebra, certified)[1]:
            used = [algebra.atoms[i].meaning for i, degree in enumerate(factor.degrees()) if degree > 0]
            in_variables = len(used) <= MAX_VARIABLES and all(atom.op == "var" for atom in used)
            if in_variables and factor.total_degree() >= LARGE_DEGREE and len(factor) > 4:
                found[str(factor)] = algebra.spell(factor, "meaning")
    return list(found.values())


def charts(polynomials: Sequence[Term], hypotheses: Sequence[Formula]) -> Iterator[list[Side]]:
    """Ways to bound each variable by the ones before it, tightest first."""
    variables = sorted({x: None for x in walk(*polynomials) if x.op == "var"}, key=lambda x: x.data.name)
    if len(variables) > MAX_VARIABLES:
        return
    limits = [h for h in hypotheses if h.op in SIGNS and h.op != "!="]
    limits += [bound for x in variables for bound in within(x, x.data.domain)]
    algebra = Algebra.of([*limits, *variables])
    options = [
        product(*(_sides(x, order[:k], limits, algebra) for k, x in enumerate(order)))
        for order in permutations(variables)
    ]
    found = [list(chart) for option in options for chart in islice(option, 16)]
    yield from sorted(found, key=lambda chart: -sum(b.op != "const" for side in chart for b in side[1:3]))[
        :12
    ]


def _sides(x: Term, earlier: Sequence[Term], limits: list[Formula], algebra: Algebra) -> list[Side]:
    index = algebra.quotient(x).top.degrees().index(1)
    allowed = {index, *(algebra.quotient(y).top.degrees().index(1) for y in earlier)}
    lows, highs = [], []
    for limit in limits:
        gap = algebra.gap(limit)
        slope = gap.top.derivative(index)
        used = {i for i, degree in enumerate(gap.top.degrees()) if degree > 0}
        if gap.bottom.is_one() and slope.is_constant() and not slope.is_zero() and used <= allowed:
            bound = algebra.spell(algebra.ring.gen(index) - gap.top / slope, "meaning")
            signs = {sign if slope.leading_coefficient() > 0 else -sign for sign in SIGNS[limit.op]}
            if -1 not in signs:
                lows.append((bound, 0 not in signs))
            if 1 not in signs:
                highs.append((bound, 0 not in signs))
    return [
        Side(x, low, high, open_low, open_high)
        for (low, open_low), (high, open_high) in product(_tightest(lows, 1), _tightest(highs, -1))
    ]


def _tightest(bounds: list[tuple[Term, bool]], direction: int) -> list[tuple[Term, bool]]:
    numbers = [bound for bound in bounds if bound[0].op == "const"]
    best = sorted(numbers, key=lambda bound: (direction * bound[0].data, bound[1]))[-1:]
    return [bound for bound in bounds if bound[0].op != "const"] + best


def certify(polynomial: Term, chart: list[Side]) -> tuple[Term, Any] | None:
    """The polynomial or its negative, with a certificate that it is positive on the chart."""
    sides = sorted(chart, key=lambda side: side.variable.data.name)
    placed = [on_unit_box(side.variable, chart) for side in sides]
    expanded = _expanded(polynomial, *(side.variable for side in sides))
    box = placed[0]._replace(polynomial=expanded.compose(*(x.polynomial for x in placed)))
    if _at_middle(box) < 0:
        polynomial, box = -polynomial, box._replace(polynomial=-box.polynomial)
    certificate = _certificate(box, 0, iter(range(MAX_BOXES)))
    return None if certificate is None else (polynomial, certificate)


@cache
def _expanded(polynomial: Term, *variables: Term) -> Polynomial:
    """Reading a long term costs more than a certificate does, so it is read once for all charts."""
    return on_unit_box(polynomial, [Side(x, ZERO, ONE, False, False) for x in variables]).polynomial


def _at_middle(box: Box) -> Any:
    ring = box.polynomial.context()
    return box.polynomial(*[ring.constant(1).leading_coefficient() / 2] * ring.nvars())


def _certificate(box: Box, depth: int, budget: Iterator[int]) -> Any:
    corners = product((0, 1), repeat=len(box.open_ends))
    if next(budget, None) is None or _at_middle(box) <= 0 or any(box.polynomial(*at) < 0 for at in corners):
        return None
    for elevation in (0, 8, 40) if depth % 4 == 0 and len(box.open_ends) <= 2 else (0,):
        if box.is_positive(elevation):
            return elevation
    axis, parts = depth % len(box.open_ends), []
    for half in box.halves(axis):
        parts.append(_certificate(half, depth + 1, budget) if depth < 24 else None)
        if parts[-1] is None:
            return None
    return [axis, *parts]
