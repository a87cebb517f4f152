"""Every fact about exp, log, powers and Φ that a proof may use."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from .terms import FALSE, Formula, Node, Term, constant, defined, everything_in


class Axiom(NamedTuple):
    says: str
    # The solver is given instances. An axiom without them is applied by the normal form and the ranges.
    instance: Callable[..., Formula] | None = None
    built_into: frozenset[str] = frozenset()


def _increasing(f: Callable[[Term], Term]) -> Callable[[Term, Term], Formula]:
    return lambda x, y: (x < y).iff(f(x) < f(y)) & (x > y).iff(f(x) > f(y))


def _taylor(x: Term) -> Formula:
    quadratic = 1 + x + x**2 / 2
    return (x.exp() >= quadratic + x**3 / 6) & ((x > 0) | (x.exp() <= quadratic))  # type: ignore[no-any-return]


def _near(x: Term, c: Term) -> Formula:
    """exp_tangent at x − c and c − x, with exp(c) replaced by rational bounds."""
    if c.op != "const" or abs(c.data) > 600:
        return ~FALSE
    low, high = (constant(Fraction(end)) for end in (c.exp().range.low, c.exp().range.high))
    return (x.exp() >= low * (1 + x - c)) & (x.exp() * (1 + c - x) <= high)  # type: ignore[no-any-return]


_POWERS = frozenset({"power", "sqrt"})
AXIOMS = {
    "exp_positive": Axiom("exp(x) > 0", built_into=_POWERS | {"exp", "log"}),
    "exp_sum": Axiom("exp(x + y) = exp(x) · exp(y)", built_into=_POWERS | {"exp", "log"}),
    "log_inverse": Axiom("log(exp(x)) = x, and exp(log(x)) = x for x > 0", built_into=_POWERS | {"log"}),
    "power_definition": Axiom("x^y = exp(y · log(x)) and √x = x^(1/2) for x > 0", built_into=_POWERS),
    "exp_increasing": Axiom("x < y exactly where exp(x) < exp(y)", _increasing(Term.exp)),
    "exp_tangent": Axiom("exp(x) > 1 + x for x ≠ 0", lambda x: (x.exp() > 1 + x) | (x == 0) & (x.exp() == 1)),
    "exp_taylor": Axiom("exp(x) ≥ 1 + x + x²/2 + x³/6, and exp(x) ≤ 1 + x + x²/2 for x ≤ 0", _taylor),
    "exp_near": Axiom("exp(x) ≥ exp(c) · (1 + x − c) and exp(x) · (1 + c − x) ≤ exp(c)", _near),
    "normal_range": Axiom("0 < Φ(x) < 1", built_into=frozenset({"normal_cdf"})),
    "normal_symmetric": Axiom("Φ(−x) = 1 − Φ(x)", lambda x: (-x).normal_cdf() == 1 - x.normal_cdf()),
    "normal_increasing": Axiom("x < y exactly where Φ(x) < Φ(y)", _increasing(Term.normal_cdf)),
}


def guarded(fact: Formula) -> Formula:
    """A fact speaks only of the points at which it is defined."""
    return fact if fact.total else ~defined(fact) | fact


def built_in(*roots: Node) -> set[str]:
    operations = {node.op for node in everything_in(*roots)}
    return {name for name, axiom in AXIOMS.items() if axiom.built_into & operations}
