"""The rules of proof, and the four verdicts that rest on evidence.

Evidence is plain data from an untrusted search: a step is {"rule": name, ...its fields}. `derive` is
only ever given a goal that is defined wherever its context holds.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass, field, replace
from typing import Any, TypeAlias

from . import bernstein, smt
from .algebra import Algebra
from .axioms import AXIOMS, built_in, guarded
from .exact import PRECISION, Point, value_at
from .terms import (
    FALSE,
    Formula,
    Node,
    Term,
    conjunction,
    conjuncts,
    constant,
    defined,
    everything_in,
    substitute,
    term,
    variable,
    walk,
)

Step: TypeAlias = dict[str, Any]
SOLVER_SECONDS = 600


class Refused(Exception):
    """The evidence does not show what it is offered for."""


@dataclass(frozen=True, eq=False)
class Claim:
    hypotheses: tuple[Formula, ...]
    conclusion: Formula

    def as_formula(self) -> Formula:
        return ~conjunction(self.hypotheses) | self.conclusion


@dataclass
class Trail:
    """What a derivation used."""

    rules: set[str] = field(default_factory=set)
    axioms: set[str] = field(default_factory=set)
    # For second opinions.
    solver_problems: list[str] = field(default_factory=list)
    identities: list[tuple[Term, Algebra]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Context:
    hypotheses: tuple[Formula, ...] = ()  # each defined and true
    positive: tuple[Term, ...] = ()  # polynomials with a certificate

    def assuming(self, *facts: Formula) -> Context:
        # A fold is defined only if its body is for every item, which no one formula can assume.
        parts = [part for fact in facts for part in (*conjuncts(defined(fact)), *conjuncts(fact))]
        return replace(
            self, hypotheses=tuple(dict.fromkeys([*self.hypotheses, *(p for p in parts if not p.free)]))
        )

    def rewritten(self, old: Term, new: Term) -> Context:
        return replace(self, hypotheses=tuple(substitute(h, {old: new}) for h in self.hypotheses))


_SEAL = object()


@dataclass(frozen=True, eq=False)
class Proof:
    """Made by `prove` alone."""

    claim: Claim
    trail: Trail
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        _require(seal is _SEAL, "only the kernel makes a Proof")


def obligations(claim: Claim, lemmas: Sequence[Proof] = ()) -> Iterator[tuple[Context, Formula]]:
    """That each hypothesis and the conclusion are defined, and last the conclusion itself."""
    context = Context()
    for hypothesis in claim.hypotheses:
        yield context, defined(hypothesis)
        context = context.assuming(hypothesis)
    yield context, defined(claim.conclusion)
    yield (
        context.assuming(defined(claim.conclusion), *(p.claim.as_formula() for p in lemmas)),
        claim.conclusion,
    )


def prove(claim: Claim, witness: Point, steps: Sequence[Step], lemmas: Sequence[Proof] = ()) -> Proof:
    """A point meets the hypotheses, and there is one good step for each obligation."""
    _require(all(isinstance(lemma, Proof) for lemma in lemmas), "a lemma has no proof")
    _require(is_at(conjunction(claim.hypotheses), witness, True), "the point does not meet the hypotheses")
    _require(len(steps) == len(claim.hypotheses) + 2, "there is not one step for each obligation")
    _closed(claim.as_formula())
    trail = Trail(axioms=built_in(claim.as_formula()).union(*(lemma.trail.axioms for lemma in lemmas)))
    for (context, goal), step in zip(obligations(claim, lemmas), steps, strict=True):
        derive(context, goal, step, trail)
    return Proof(claim, trail, _SEAL)


def where_met(claim: Claim) -> Context:
    """What holds where the hypotheses do. An empty list meets one without its fold's body being defined."""
    context = Context()
    for hypothesis in claim.hypotheses:
        if any(node.op == "fold" and not node.data.body.total for node in walk(hypothesis)):
            context = Context((*context.hypotheses, *conjuncts(hypothesis)))
        else:
            context = context.assuming(hypothesis)
    return context


def confirm_vacuous(claim: Claim, step: Step) -> None:
    _closed(claim.as_formula())
    derive(where_met(claim), FALSE, step, Trail())


def confirm_undefined(claim: Claim, point: Point) -> None:
    _require(is_at(claim.as_formula(), point, None), "the claim is defined at that point")


def confirm_refuted(claim: Claim, point: Point) -> None:
    _require(is_at(claim.as_formula(), point, False), "the claim is not false at that point")


def is_at(statement: Formula, point: Point, outcome: bool | None) -> bool:
    try:
        found = value_at(statement, point)
        if outcome in found.outcomes and not found.surely(outcome):
            found = value_at(statement, point, 40 * PRECISION)
        return bool(found.surely(outcome))
    except (LookupError, ValueError):
        return False


def derive(context: Context, goal: Formula, step: Step, trail: Trail) -> None:
    """Check that the goal holds wherever the context does, or raise Refused."""
    fields = dict(step)
    rule = fields.pop("rule", None)
    _require(rule in RULES, f"there is no rule {rule!r}")
    trail.rules.add(rule)
    RULES[rule](context, goal, trail, **fields)


def _ranges(context: Context, goal: Formula, trail: Trail) -> None:
    """Interval arithmetic decides the goal, or it is a hypothesis."""
    known = set(context.hypotheses)
    _require(all(part.truth is True or part in known for part in conjuncts(goal)), "the ranges do not decide")


def _exact(context: Context, goal: Formula, trail: Trail) -> None:
    """Every variable has just one value, and the goal is true there."""
    _require(
        all(node.op not in ("fold", "apply") for node in everything_in(goal)), "the goal is not one point"
    )
    symbols = [node.data for node in everything_in(goal) if node.op == "var"]
    point = {name: constant(at.low) for name, at in symbols if at.low is not None and at.low == at.high}
    _require(len(point) == len(symbols) and is_at(goal, point, True), "not true of one exact point")


def _identity(context: Context, goal: Formula, trail: Trail) -> None:
    """Both sides of each equation have one normal form."""
    equations = conjuncts(goal)
    _require(all(equation.op == "==" for equation in equations), "the goal is not an equation")
    fixed = {h.args[0]: h.args[1] for h in context.hypotheses if h.op == "==" and h.args[0].op == "var"}
    differences = [equation.args[0] - equation.args[1] for equation in equations]
    differences = [substitute(difference, fixed) for difference in differences] if fixed else differences
    algebra = Algebra.of(differences, context.hypotheses)
    _require(all(map(algebra.is_zero, differences)), "the two sides differ")
    trail.identities += [(difference, algebra) for difference in differences]


def solver_problem(context: Context, goal: Formula, instances: Sequence[Sequence[Any]]) -> smt.Problem:
    facts = []
    for name, *arguments in instances:
        instance = AXIOMS[name].instance if name in AXIOMS else None
        if instance is None:
            raise Refused(f"{name!r} is not an axiom with instances")
        facts.append(guarded(instance(*map(_closed, arguments))))
    return smt.problem(context.hypotheses, [*facts, ~goal], context.positive)


def _z3(context: Context, goal: Formula, trail: Trail, instances: Sequence[Sequence[Any]] = ()) -> None:
    """No point meets the hypotheses, these instances of axioms, and the goal's negation."""
    text = solver_problem(context, goal, instances).text
    _require(smt.solve(text, SOLVER_SECONDS)[0] == "unsat", "Z3 does not answer unsat")
    for name, *arguments in instances:
        trail.axioms |= {name, *built_in(*arguments)}
    trail.solver_problems.append(text)


def _positivity(
    context: Context, goal: Formula, trail: Trail, polynomials: Any, chart: Any, inside: Step, then: Step
) -> None:
    """The chart covers the region, and on it each polynomial has its certificate."""
    sides = [bernstein.Side(*side) for side in chart]
    for polynomial, certificate in polynomials:
        try:
            certified = bernstein.on_unit_box(polynomial, sides).is_certified(certificate)
        except ValueError as error:
            raise Refused(str(error)) from None
        _require(certified, "a Bernstein coefficient has the wrong sign")
    _require(bool(polynomials), "there is nothing to certify")
    derive(context, _closed(bernstein.region(sides)), inside, trail)
    derive(replace(context, positive=(*context.positive, *(p for p, _ in polynomials))), goal, then, trail)


def _split(context: Context, goal: Formula, trail: Trail, steps: Sequence[Step]) -> None:
    """Each part of an `and` in turn; or the last part of an `or`, where the others fail."""
    _require(goal.op in ("and", "or") and bool(goal.args), "the goal has no parts")
    parts = goal.args if goal.op == "and" else goal.args[-1:]
    _require(len(steps) == len(parts), "there is not one step for each part")
    if goal.op == "or":
        context = context.assuming(*(~part for part in goal.args[:-1]))
    for part, step in zip(parts, steps, strict=True):
        derive(context, part, step, trail)
        context = context.assuming(part)


def _lemma(context: Context, goal: Formula, trail: Trail, fact: Formula, proof: Step, then: Step) -> None:
    """Prove a fact, with its definedness, and then use it."""
    derive(context, with_definedness(_closed(fact)), proof, trail)
    trail.axioms |= built_in(fact)
    derive(context.assuming(fact), goal, then, trail)


def blank(k: int) -> Term:
    return variable(f"blank {k}")


def filled(pattern: Term, values: Iterable[Term]) -> Term:
    return substitute(pattern, {blank(k): value for k, value in enumerate(values)})


def induction_cases(fold: Term, pattern: Term, others: Sequence[Term], tag: int) -> Formula:
    """That the fold equals the pattern, with the other folds over its list in the blanks: for the empty
    list, and after one more item if it did before."""
    item, so_far = variable(f"item #{tag}"), [variable(f"so far {k} #{tag}") for k in range(len(others))]
    at_start = filled(pattern, (other.args[0] for other in others))
    after = filled(
        pattern, (other.data.step(value, item) for other, value in zip(others, so_far, strict=True))
    )
    return with_definedness(
        (fold.args[0] == at_start) & (fold.data.step(filled(pattern, so_far), item) == after)
    )


def _induction(
    context: Context,
    goal: Formula,
    trail: Trail,
    fold: Term,
    pattern: Term,
    others: Any,
    tag: int,
    cases: Step,
    then: Step,
) -> None:
    """Induction on a list shows what a fold equals, and that takes its place."""
    folds = [fold, *others]
    _require_one_list(folds)
    _require_fresh(tag, *context.hypotheses, *context.positive, _closed(pattern), *folds)
    derive(context, induction_cases(fold, pattern, others, tag), cases, trail)
    trail.axioms |= built_in(pattern, *others)
    value = filled(pattern, others)
    derive(context.rewritten(fold, value), substitute(goal, {fold: value}), then, trail)


def invariant_cases(goal: Formula, folds: Sequence[Term], tag: int) -> Formula:
    """That the goal holds of the folds at their start, and after one more item if it did before."""
    item, so_far = variable(f"item #{tag}"), {f: variable(f"so far {k} #{tag}") for k, f in enumerate(folds)}
    at_start = substitute(goal, {fold: fold.args[0] for fold in folds})
    after = substitute(goal, {fold: fold.data.step(so_far[fold], item) for fold in folds})
    return with_definedness(at_start & (~substitute(goal, so_far) | after))


def _invariant(context: Context, goal: Formula, trail: Trail, folds: Any, tag: int, cases: Step) -> None:
    """Induction on a list, with the goal itself as what each item keeps true."""
    _require_one_list(folds)
    _require_fresh(tag, *context.hypotheses, *context.positive, _closed(goal), *folds)
    derive(context, invariant_cases(goal, folds, tag), cases, trail)


def swap_case(fold: Term, tag: int) -> Formula:
    so_far, a, b = (variable(f"{name} #{tag}") for name in ("so far", "item", "next item"))
    step = fold.data.step
    return with_definedness(step(step(so_far, a), b) == step(step(so_far, b), a))


def in_first_order(fold: Term) -> Term:
    return term("fold", fold.args, fold.data._replace(reordered=False))


def _reordering(
    context: Context, goal: Formula, trail: Trail, fold: Term, tag: int, swap: Step, then: Step
) -> None:
    """Induction on the adjacent swaps that make up a reordering: if none changes a fold, it does not."""
    _require(_closed(fold).op == "fold", "only a fold can be reordered")
    _require_fresh(tag, *context.hypotheses, fold)
    derive(context, swap_case(fold, tag), swap, trail)
    plain = in_first_order(fold)
    derive(context.rewritten(fold, plain), substitute(goal, {fold: plain}), then, trail)


RULES: dict[Any, Callable[..., None]] = {
    "ranges": _ranges,
    "exact": _exact,
    "identity": _identity,
    "z3": _z3,
    "positivity": _positivity,
    "split": _split,
    "lemma": _lemma,
    "induction": _induction,
    "invariant": _invariant,
    "reordering": _reordering,
}


def with_definedness(fact: Formula) -> Formula:
    return defined(fact) & fact


def _has_values(node: Node) -> bool:
    """A variable with no values would make every statement about it true."""
    domains = [part.data.domain for part in everything_in(node) if part.op in ("var", "apply")]
    return all(
        low is None or high is None or low < high or (low == high and not any(left_out))
        for low, high, *left_out in domains
    )


def _closed(node: Any) -> Any:
    _require(isinstance(node, Node) and not node.free, "a fold's item is used outside it")
    _require(_has_values(node), "a variable has an empty domain")
    return node


def _require_one_list(folds: Sequence[Term]) -> None:
    shared = all(_closed(fold).op == "fold" and fold.data[:2] == folds[0].data[:2] for fold in folds)
    _require(bool(folds) and shared, "the folds do not share a list")


def _require_fresh(tag: int, *nodes: Node) -> None:
    taken = any(node.op == "var" and node.data.name.endswith(f"#{tag}") for node in everything_in(*nodes))
    _require(not taken, "the induction's variables are not fresh")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)
