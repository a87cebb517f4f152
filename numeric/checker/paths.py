"""Every path of a function at one shape: each is proved by the kernel, or yields an input to replay."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx

from ...proofs.kernel.algebra import TooLarge
from ...proofs.kernel.exact import PRECISION, Exact, evaluate
from ...proofs.kernel.rules import Context, Refused, Trail, derive
from ...proofs.kernel.terms import FALSE, TRUE, Formula, Term, conjunction, defined, formula, walk
from ...proofs.search.points import approximately
from ...proofs.search.steps import Search
from . import margins
from .inputs import Case
from .judge import TIE
from .symbolic import Trace, lift
from .tracing import Run, Tracer

MAX_PATHS = 150  # at one shape
MAX_NESTING = 6  # of exp and log, as in three trials of the learner; the algebra grows steeply with it
MAX_NESTED_OPERATIONS = 900
SOLVER_SECONDS = 3.0
SOLVER_COST = 250  # in operations traced, which measure work alike on every machine


@dataclass
class Outcome:
    gap: str = ""  # why the shape is not proved
    fatal: bool = False  # whether that casts doubt on other shapes too
    places: set[Any] = field(default_factory=set)
    lines: set[tuple[str, int]] = field(default_factory=set)


@dataclass
class Explorer:
    tracer: Tracer
    replay: Callable[[Case], None]  # raises if the case shows a difference
    seed: int
    work: int = 0
    split_max: bool = False

    def prove_shape(self, case: Case, with_lines: bool) -> Outcome:
        shape, outcome = _Shape(self, case), Outcome()
        pending: list[tuple[Sequence[Formula], Any]] = [((), shape.start)]
        for _ in range(MAX_PATHS):
            if not pending:
                return outcome
            forced, point = pending.pop()
            run = shape.run(forced, point, with_lines)
            outcome.places |= set(run.trace.places)
            outcome.lines |= run.lines
            if run.trace.gaps:
                outcome.gap, outcome.fatal = outcome.gap if outcome.fatal else run.trace.gaps[0], True
            elif not outcome.gap and (gap := shape.compare(run, point)):
                if not self.split_max and any(
                    node.op == "max" for x in run.actual.flat if x.is_finite for node in walk(x.term)
                ):
                    self.split_max = True
                    if not (again := self.prove_shape(case, with_lines)).gap:
                        return again
                    self.split_max = False
                outcome.gap, outcome.fatal = gap, gap is not _TOO_LARGE and gap is not _NO_PROOF
            for k in range(len(forced), len(run.trace.taken)):
                other_side = [*run.trace.taken[:k], ~run.trace.taken[k]]
                # With a gap there is no proof to complete, only faults to find at places not yet visited.
                if outcome.gap and _opposite(run.trace.places[k]) in outcome.places:
                    continue
                found = shape.reach(other_side, point)
                if found is not _UNREACHABLE and not (outcome.gap and found is None):
                    pending.append((other_side, point if found is None else found))
        outcome.gap = outcome.gap or (f"it has over {MAX_PATHS} paths" if pending else "")
        return outcome

    def probe_shape(self, case: Case, covered: set[Any]) -> str:
        """At a shape too large to prove, try the branches that no proved path took. Says which can be taken."""
        shape, gap = _Shape(self, case), ""
        pending, tries = [shape.start], dict[Any, int]()
        while pending:
            point = pending.pop()
            trace = shape.run((), point, False, with_reference=False).trace
            gap = gap or next(iter(trace.gaps), "")
            for k in reversed(range(len(trace.taken))):
                place = _opposite(trace.places[k])
                if place not in covered and tries.get(place, 0) < 2:
                    tries[place] = tries.get(place, 0) + 1
                    same_line = [
                        c
                        for c, at in zip(trace.taken[:k], trace.places, strict=False)
                        if at[0] and at[0][:2] == place[0][:2]
                    ]
                    found = shape.reach([*same_line[-2:], ~trace.taken[k]], point, use_solver=False)
                    if found is not None:
                        pending.append(found)
                        gap = gap or f"line {place[0][1]} takes a branch only at shapes too large to prove"
        return gap


def _opposite(place: tuple[Any, ...]) -> tuple[Any, ...]:
    return place[0], not place[1]


_UNREACHABLE = object()
_TOO_LARGE = "its algebra is too large"
_NO_PROOF = "no proof was found that it equals the reference"


class _Suggested(Exception):
    def __init__(self, point: Any) -> None:
        self.point = point


class _Shape:
    def __init__(self, explorer: Explorer, case: Case) -> None:
        self.explorer, self.tracer, self.case = explorer, explorer.tracer, case
        inputs = self.tracer.inputs(case)
        self.space = margins.Space(
            {x: (kind.low, kind.high) for x, (kind, _) in inputs.items()}, explorer.seed
        )
        self.start = np.array([value for _, value in inputs.values()])

    def run(
        self, forced: Sequence[Formula], point: Any, with_lines: bool, with_reference: bool = True
    ) -> Run:
        moved = self.tracer.moved(self.case, point)
        self.explorer.replay(moved)
        trace = Trace(margins.at_point(self.space.at(point)), forced, self.explorer.split_max)
        run = self.tracer.run(moved, trace, with_reference, with_lines)
        self.explorer.work += trace.operations + 100
        if len(trace.taken) < len(forced):
            trace.gaps.append("it takes different branches each time it is run")
        return run

    def reach(self, conditions: Sequence[Formula], near: Any, use_solver: bool = True) -> Any:
        """A point that meets the conditions, _UNREACHABLE if the kernel agrees that none does, or None."""
        if (found := self.space.in_batch(conditions)) is not None:
            return found
        size = sum(1 for _ in walk(*conditions))
        suggestion = None
        if use_solver and size < MAX_NESTED_OPERATIONS:
            try:
                if self._established(conditions[:-1], ~conditions[-1], near, conditions):
                    return _UNREACHABLE
            except _Suggested as suggested:
                suggestion = suggested.point
        self.explorer.work += size
        found = self.space.climb(conditions, near if suggestion is None else suggestion, 60)
        return suggestion if found is None else found

    def compare(self, run: Run, point: Any) -> str:
        """Prove that the results agree on this path, or say why not after trying to make them differ."""
        taken = run.trace.taken
        if (
            run.actual.shape != (() if self.tracer.contract.chooses else run.expected.shape)
            or not run.actual.size
        ):
            return "on one path its result has the wrong shape"
        if not all(x.is_finite for x in (*run.actual.flat, *run.expected.flat)):
            return "on one path its result is not finite"
        goals, apart = self._choice_goals(run) if self.tracer.contract.chooses else _value_goals(run)
        if (found := self.space.in_batch([*taken, apart])) is None:
            if _nesting(goals[0]) > (
                MAX_NESTING if run.trace.operations <= MAX_NESTED_OPERATIONS else MAX_NESTING - 2
            ):
                return _TOO_LARGE
            try:
                if any(self._established(taken, goal, point, [*taken, apart]) for goal in goals):
                    return ""
            except _Suggested as suggested:
                point = suggested.point
            found = self.space.climb([*taken, apart], point, 60)
        if found is not None:
            self.explorer.replay(self.tracer.moved(self.case, found))
        return (
            _NO_PROOF
            if self.tracer.contract.chooses or _agree_precisely(run, point, self.space)
            else ("it is not exactly the reference, though no difference beyond rounding was found")
        )

    def _choice_goals(self, run: Run) -> tuple[list[Formula], Formula]:
        """That the choice is a best one, or nearly, and the condition that it clearly is not."""
        values = self.tracer.symbols(self.case)
        scores = [lift(score).term for score in self.tracer.contract(**values)]
        chosen, old = (_index(result, len(scores)) for result in (run.actual, run.expected))
        if chosen is None or (self.tracer.old and old is None):
            return [FALSE], TRUE
        pairs = [(scores[chosen], score) for score in scores]
        if self.tracer.old and old is not None:
            pairs = [(scores[chosen], scores[old]), (scores[old], scores[chosen])]
        goals = [conjunction(a + slack >= b for a, b in pairs) for slack in (0, Fraction(repr(TIE)))]
        return goals, formula("or", tuple(b - a > 2 * TIE for a, b in pairs))

    def _established(
        self, hypotheses: Sequence[Formula], goal: Formula, near: Any, wanted: Sequence[Formula]
    ) -> bool:
        """The kernel's word. Raises _Suggested if the solver finds a point that meets `wanted`."""

        def on_model(values: dict[str, Term]) -> None:
            known = zip(self.space.variables, near, strict=True)
            point = np.array(
                [float(approximately(values[x.data.name])) if x.data.name in values else v for x, v in known]
            )
            if all(map(margins.at_point(self.space.at(point)), wanted)) and np.all(
                (self.space.low.T <= point) & (point <= self.space.high.T)
            ):
                raise _Suggested(point)

        context = Context().assuming(*hypotheses)
        for part in defined(goal), goal:
            for rule in "ranges", "identity":
                with suppress(Refused, TooLarge):
                    derive(context, part, {"rule": rule}, Trail())
                    break
            else:
                if _nesting(part) > MAX_NESTING - 2:
                    return False
                self.explorer.work += SOLVER_COST
                if not (
                    step := Search(time.monotonic() + SOLVER_SECONDS, on_model=on_model).by_solver(
                        context, part, 0
                    )
                ):
                    return False
                derive(context, part, step, Trail())
        return True


def _index(result: Any, size: int) -> int | None:
    term = result.flat[0].term
    return int(term.data) if result.size == 1 and term.op == "const" and term.data in range(size) else None


def _value_goals(run: Run) -> tuple[list[Formula], Formula]:
    pairs = [(a.term, b.term) for a, b in zip(run.actual.flat, run.expected.flat, strict=True)]
    apart = tuple(abs(a - b) > 1e-8 * abs(b) + (1e-14 if len(pairs) > 1 else 1e-300) for a, b in pairs)
    return [conjunction(a == b for a, b in pairs)], formula("or", apart)


def _nesting(root: Formula) -> int:
    depth: dict[Any, int] = {}
    for node in walk(root):
        depth[node] = max((depth[arg] for arg in node.args), default=0) + (node.op in ("exp", "log", "power"))
    return depth[root]


def _agree_precisely(run: Run, point: Any, space: margins.Space) -> bool:
    """Whether the failure to find a proof was the prover's, as far as one generic point can tell."""
    generic = point if run.trace.taken else space.batch[:, 0]
    at = {x.data.name: Exact.of(Fraction(v)) for x, v in space.at(generic).items()}
    with ctx.workprec(PRECISION):
        return (
            True in evaluate(_value_goals(run)[0][0], lambda name, _: at[name], lambda _: False, {}).outcomes
        )
