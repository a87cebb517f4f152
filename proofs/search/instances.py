"""Which instances of the axioms to hand the solver."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

from ..kernel.algebra import Algebra
from ..kernel.exact import value_at
from ..kernel.smt import signed_factors
from ..kernel.terms import SIGNS, ZERO, Formula, Term, constant, substitute, walk
from .points import approximately

Instances: TypeAlias = list[tuple[Any, ...]]
MAX_PAIRS = 45
MAX_OPPOSED = 8  # terms of a polynomial
MAX_JENSEN = 4
CHEAP_ADDITIONS = 4


def stages(goal: Formula, hypotheses: Sequence[Formula]) -> Iterator[Instances]:
    """Growing sets of instances, from none. Each fact slows the solver, so the likeliest come first."""
    yield []
    nodes, algebra = list(walk(goal, *hypotheses)), Algebra.of([goal], hypotheses)
    exponents = list(dict.fromkeys(_exponent(node) for node in nodes if node.op in ("exp", "log", "power")))
    if exponents:
        exponents += [node.args[0].log() / 2 for node in nodes if node.op == "sqrt"]
    normal = [node.args[0] for node in nodes if node.op == "normal_cdf"]
    comparisons = [node for node in nodes if node.op in SIGNS and node.truth is None]
    pairs = list(combinations(exponents, 2))[:MAX_PAIRS]
    logs = [atom.meaning for atom in algebra.atoms if atom.meaning.op == "log"]
    additions: list[Instances] = [
        [
            ("exp_increasing", *pair)
            for c in comparisons
            for pair in _compared_exponents(c, algebra, hypotheses)
        ]
        + [("normal_increasing", *pair) for pair in combinations([*normal, ZERO], 2)]
        + [("normal_symmetric", x) for x in [*normal, ZERO] if normal],
        [("exp_increasing", *pair) for pair in [*combinations([*logs, ZERO], 2)][:MAX_PAIRS]],
        [("exp_increasing", x, ZERO) for x in exponents] + [("exp_increasing", *pair) for pair in pairs],
        [("exp_tangent", side) for x in exponents for side in (x, -x)],
        [("exp_taylor", side) for x in exponents for side in (x, -x)],
        [("exp_tangent", side) for x, y in pairs for side in (x - y, y - x, x + y, -x - y)],
    ]
    so_far: dict[tuple[Any, ...], None] = {}
    for k, addition in enumerate(additions):
        if k == CHEAP_ADDITIONS:
            yield from filter(None, _patterns(nodes, exponents, comparisons, algebra))
        if any(instance not in so_far for instance in addition):
            so_far |= dict.fromkeys(addition)
            yield list(so_far)


def _patterns(
    nodes: list[Term], exponents: list[Term], comparisons: list[Formula], algebra: Algebra
) -> Iterator[Instances]:
    """Small sets, each for one classical argument."""
    powers = [node for node in nodes if node.op == "power"]
    bases = list(dict.fromkeys(power.args[0].log() for power in powers))
    sides = [side.log() for c in comparisons for side in c.args if _is_product_of_powers(side)]
    against_bases = [(u, base) for u in sides or map(_exponent, powers) for base in bases][:MAX_PAIRS]
    among_bases = [("exp_increasing", *pair) for pair in combinations(bases, 2)][:MAX_PAIRS]
    # A weighted geometric mean lies between its bases.
    yield [("exp_increasing", *pair) for pair in against_bases] + among_bases
    # Convexity, as in weighted AM-GM and Bernoulli's inequality.
    yield [("exp_tangent", base - u) for u, base in against_bases]
    yield [("exp_tangent", x) for u, base in against_bases for x in (u - base, -base)]
    yield [("exp_tangent", x) for u, base in against_bases for x in (base - u, -u)]
    # Jensen's inequality: the tangent at one exponent lies below the others.
    for u in exponents[::-1] if 2 < len(exponents) <= MAX_JENSEN else ():
        yield [("exp_tangent", v - u) for v in exponents if v is not u]
    # Gibbs' inequality, as when an entropy is at most log(3): each probability against a uniform one.
    logs = [node for node in nodes if node.op == "log"]
    for uniform in (node for node in logs if node.args[0].op == "const" and node.args[0].data != 1):
        size = uniform if uniform.args[0].data > 1 else -uniform
        yield [("exp_tangent", -size - other) for other in logs if other.args[0].op != "const"]
    # The powers in order, with a bound on the log of each base.
    in_order = [("exp_increasing", *pair) for pair in combinations(exponents, 2)][:MAX_PAIRS]
    yield in_order + [("exp_tangent", x) for base in bases for x in (base, -base)] if len(bases) == 1 else []
    yield [("exp_increasing", u, base) for u in exponents for base in bases][:MAX_PAIRS]
    # A power of a share, against the share.
    alike = [(a, b) for a, b in combinations(powers, 2) if a.args[1] is b.args[1]][:MAX_PAIRS]
    shares = [_log_ratios(a, b) for a, b in alike]
    yield [("exp_increasing", *pair) for pair in shares] + among_bases if shares else []
    # A concave power lies below its tangent at the mean, as for a risk-averse utility.
    for mean in dict.fromkeys(powers) if 2 < len(powers) <= MAX_JENSEN else ():
        gaps = [_log_ratios(power, mean) for power in powers if power is not mean]
        yield [("exp_tangent", x) for u, base in gaps for x in (base - u, -u)]
    # Each term on one side against each on the other, as when a softmax sharpens.
    yield [("exp_increasing", *pair) for c in comparisons for pair in _opposed(c, algebra)][:MAX_PAIRS]
    # The exp of both sides, as for log-sum-exp.
    with_logs = [c.args for c in comparisons if any(node.op == "log" for node in walk(c))]
    largest = [(node, arg) for node in nodes if node.op == "max" for arg in node.args]
    yield [("exp_increasing", *pair) for pair in with_logs + largest][:MAX_PAIRS] if with_logs else []


def _log_ratios(a: Term, b: Term) -> tuple[Term, Term]:
    """The log of the ratio of two powers, and of the ratio of their bases."""
    return _exponent(a) - _exponent(b), a.args[0].log() - b.args[0].log()


def _factors(comparison: Formula, algebra: Algebra) -> Iterator[tuple[Any, set[str]]]:
    """Each factor that decides a comparison, with the kinds of atom in it."""
    for factor, _ in signed_factors(algebra.gap(comparison), algebra, set())[1]:
        yield factor, {algebra.atoms[i].meaning.op for i, degree in enumerate(factor.degrees()) if degree > 0}


def _opposed(comparison: Formula, algebra: Algebra) -> Iterator[tuple[Term, Term]]:
    for factor, kinds in _factors(comparison, algebra):
        if kinds == {"exp"} and 2 < len(factor) <= MAX_OPPOSED:
            logs = [(c, algebra.spell(algebra.ring.term(1, k), "meaning").log()) for k, c in factor.terms()]
            yield from ((u, v) for a, u in logs for b, v in logs if a > 0 > b)


def _is_product_of_powers(side: Term) -> bool:
    return side.op == "power" or (side.op in ("mul", "div") and all(map(_is_product_of_powers, side.args)))


def _exponent(node: Term) -> Term:
    """The u for which this node is exp(u), or is u itself."""
    if node.op == "power":
        return node.args[1] * node.args[0].log()  # type: ignore[no-any-return]
    return node.args[0] if node.op == "exp" else node


def _compared_exponents(
    comparison: Formula, algebra: Algebra, hypotheses: Sequence[Formula], in_logs: bool = False
) -> Iterator[tuple[Term, Term]]:
    """Where a comparison comes down to one product against another, their logs decide it too."""
    for factor, kinds in _factors(comparison, algebra):
        if "exp" in kinds and len(factor) == 2:
            a, b = (algebra.ring.term(c, powers) for powers, c in factor.terms())
            left, right = algebra.spell(a, "meaning").log(), algebra.spell(-b, "meaning").log()
            yield left, right
            if not in_logs:
                yield from _compared_exponents(
                    left < right, Algebra.of([left, right], hypotheses), hypotheses, True
                )
        elif "log" in kinds:
            yield algebra.spell(factor, "meaning"), ZERO


def near(values: list[Term], algebra: Algebra) -> Instances:
    """Instances that rule out a model in which exp or log has the wrong value."""
    model = {atom.meaning: approximately(value) for atom, value in zip(algebra.atoms, values, strict=True)}
    found: Instances = []
    for meaning, value in model.items():
        if meaning.op in ("exp", "log"):
            for point in _where_model_puts(meaning, value, model):
                scale = 64 if abs(point) > Fraction(1, 16) else 2**16
                found.append(
                    ("exp_near", _exponent(meaning), constant(Fraction(round(point * scale), scale)))
                )
    return found


def _where_model_puts(meaning: Term, value: Fraction, model: dict[Term, Fraction]) -> list[Fraction]:
    """The exponent as the model has it, and as the model's value for its exp implies."""
    inner = substitute(meaning.args[0], {atom: constant(x) for atom, x in model.items()})
    exponent, power = (inner, constant(value)) if meaning.op == "exp" else (constant(value), inner)
    known = [x for x in (exponent, power.log()) if None not in value_at(x, {}).signs()]
    return [approximately(x) for x in known]
