"""A goal as polynomial constraints in SMT-LIB, and Z3's answer.

Z3 sees no division, power or function, so none of its conventions for them can enter a proof.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .algebra import Algebra, TooLarge, fraction
from .axioms import guarded
from .quotients import Polynomial, Quotient
from .terms import SIGNS, Formula, Term, walk, within

MAX_DEGREE = 400


class Problem(NamedTuple):
    text: str
    algebra: Algebra


def problem(hypotheses: Sequence[Formula], facts: Sequence[Formula], positive: Sequence[Term]) -> Problem:
    """Satisfiable if some point meets the hypotheses and the facts. `positive` terms are known to be so."""
    asserted = [*hypotheses, *facts]
    asserted += [guarded(_definition(node)) for node in walk(*asserted) if node.op in ("max", "sqrt")]
    algebra = Algebra.of([*asserted, *positive], hypotheses)
    certified = {str(algebra.quotient(term)) for term in positive}

    def comparison(gap: Quotient, relation: str) -> str:
        sign, factors = signed_factors(gap, algebra, certified)
        if not factors or not sign:
            return "true" if sign in SIGNS[relation] else "false"
        product = " ".join([_number(sign), *(_polynomial(p) for p, k in factors for _ in range(2 - k % 2))])
        return _compare(relation, f"(* {product})", "0")

    text: dict[Formula, str] = {}
    for node in walk(*asserted):
        if node.op in SIGNS:
            text[node] = comparison(algebra.gap(node), node.op)
        elif isinstance(node, Formula):
            head = {"and": "and true true", "or": "or false false", "iff": "="}[node.op]
            text[node] = f"({head} {' '.join(text[arg] for arg in node.args)})"
    constraints = [
        _compare(bound.op, f"v{i}", _number(bound.args[1].data))
        for i, atom in enumerate(algebra.atoms)
        for bound in within(atom.symbol, atom.symbol.data.domain)
    ]
    for index, degree, p in algebra.roots:
        power = Quotient.of(algebra.ring.gen(index) ** degree)
        constraints.append(f"(=> {comparison(p, '>')} {comparison(power + p.scaled(-1), '==')})")
    lines = ["(set-logic QF_NRA)", *(f"(declare-const v{i} Real)" for i in range(len(algebra.atoms)))]
    lines += [
        f"(assert {constraint})" for constraint in dict.fromkeys(constraints + [text[f] for f in asserted])
    ]
    return Problem("\n".join([*lines, "(check-sat)", ""]), algebra)


def signed_factors(gap: Quotient, algebra: Algebra, certified: set[str]) -> tuple[int, list[tuple[Any, int]]]:
    """A sign, and the factors whose own signs are not known, which together give the gap's sign."""
    content, factors = gap.factors()
    sign, unknown = (content > 0) - (content < 0), []
    for p, k in factors:
        bounds = algebra.spell(p).range
        if bounds.negative or str(Quotient.of(-p)) in certified:
            sign *= (-1) ** abs(k)
        elif not (bounds.positive or str(Quotient.of(p)) in certified):
            unknown.append((p, k))
    return sign, unknown


def _definition(node: Term) -> Formula:
    if node.op == "sqrt":
        return (node * node == node.args[0]) & (node >= 0)  # type: ignore[no-any-return]
    a, b = node.args
    return ((a >= b) & (node == a)) | ((a < b) & (node == b))  # type: ignore[no-any-return]


def _compare(relation: str, left: str, right: str) -> str:
    return f"({ {'==': '=', '!=': 'distinct'}.get(relation, relation) } {left} {right})"


def _number(value: Fraction | int) -> str:
    size = f"{abs(value)}" if value.denominator == 1 else f"(/ {abs(value.numerator)} {value.denominator})"
    return f"(- {size})" if value < 0 else size


def _polynomial(p: Polynomial) -> str:
    if p.total_degree() > MAX_DEGREE:
        raise TooLarge
    monomials = (
        " ".join([_number(fraction(c)), *(f"v{i}" for i, k in enumerate(powers) if k for _ in range(k))])
        for powers, c in p.terms()
    )
    return f"(+ 0 {' '.join(f'(* 1 {monomial})' for monomial in monomials)})"


_unsatisfiable: set[str] = set()  # so that the kernel need not wait again for what the search just asked


def solve(text: str, seconds: float) -> tuple[str, Any]:
    """The answer, and a model if it is sat. Z3 may overrun the time, so run this where it can be killed."""
    if text in _unsatisfiable:
        return "unsat", None
    import z3

    solver = z3.SolverFor("QF_NRA")
    solver.set(timeout=max(1, int(seconds * 1000)))
    solver.from_string(text)
    answer = str(solver.check())
    if answer == "unsat":
        _unsatisfiable.add(text)
    return answer, solver.model() if answer == "sat" else None
