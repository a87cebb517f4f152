"""Every path of a function at one shape: each is proved by the kernel, or yields an input to replay."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import ctx

from ...proofs.kernel.algebra import TooLarge
from ...proofs.kernel.exact import PRECISION, Exact, evaluate
from ...proofs.kernel.terms import Formula, Term, walk
from ...proofs.search.points import approximately
from . import margins
from .obligations import MAX_NESTING, Prover, Ranking, equal_values, good_choice, nesting
from .signatures import Case
from .symbolic import Trace, lift
from .tracing import Run, Tracer

MAX_PATHS = 150  # at one shape
MAX_NESTED_OPERATIONS = 900
NEARNESS = 0.25  # a factor of 30 from 1e-6, and of 5 from 700
SOLVER_COST = 100  # in operations traced, which measure work alike on every machine


@dataclass
class Outcome:
    gap: str = ""  # why the shape is not proved
    fatal: bool = False  # whether that casts doubt on other shapes too
    places: set[Any] = field(default_factory=set)
    lines: set[tuple[str, int]] = field(default_factory=set)


@dataclass
class Explorer:
    tracer: Tracer
    replay: Callable[..., None]  # raises if the case shows a difference
    seed: int
    prover: Prover = field(default_factory=Prover)
    operations: int = 0
    split_max: bool = False

    @property
    def work(self) -> int:
        return self.operations + SOLVER_COST * self.prover.solver_calls

    def prove_shape(self, case: Case, with_lines: bool) -> Outcome:
        try:
            return self._prove_paths(case, with_lines)
        except TooLarge:
            return Outcome(_TOO_LARGE)

    def _prove_paths(self, case: Case, with_lines: bool) -> Outcome:
        shape, outcome = _Shape(self, case), Outcome()
        pending: list[tuple[Sequence[Formula], Any]] = [((), shape.start)]
        for _ in range(MAX_PATHS):
            if not pending:
                return outcome
            forced, point = pending.pop()
            run = shape.run(forced, point, with_lines)
            outcome.places |= set(run.trace.places)
            outcome.lines |= run.lines
            if not self.split_max and self.tracer.contract.chooses and shape.branches_on_maximum(run):
                self.split_max = True
                return self.prove_shape(case, with_lines)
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
        """At a shape too large to prove, try the branches that no proved path took, and name one."""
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
                if place not in covered and not gap and shape.comes_near(trace.taken[k]):
                    gap = f"line {place[0][1]} has a threshold that shapes too large to prove may cross"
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

    @cached_property
    def ranking(self) -> Ranking:
        scores = (
            self.tracer.contract(**self.tracer.symbols(self.case)) if self.tracer.contract.chooses else []
        )
        return Ranking([lift(score).term for score in scores], self.space, self.explorer.prover)

    def run(
        self, forced: Sequence[Formula], point: Any, with_lines: bool, with_reference: bool = True
    ) -> Run:
        moved = self.tracer.moved(self.case, point)
        if point is not self.start:
            self.explorer.replay(moved)
        trace = Trace(margins.at_point(self.space.at(point)), forced, self.explorer.split_max)
        run = self.tracer.run(moved, trace, with_reference, with_lines)
        self.explorer.operations += trace.operations + 100
        if len(trace.taken) < len(forced):
            trace.gaps.append("it takes different branches each time it is run")
        return run

    def branches_on_maximum(self, run: Run) -> bool:
        """As `scores == scores.max()` does. A maximum that cancels, as in a softmax, does not count."""
        return any(
            any(node.op == "max" for node in walk(condition)) and self.ranking.restated(condition) is None
            for condition in run.trace.taken
        )

    def comes_near(self, condition: Formula) -> bool:
        """Whether some point brings a value close to a constant bound, on the scale of their logs."""
        value, bound = sorted(condition.args, key=lambda side: side.op == "const")
        if bound.op != "const" or not bound.data:
            return False
        with np.errstate(all="ignore"):
            distances = np.abs(np.log(self.space.values(value) / float(bound.data)))
        return bool(np.any(distances < NEARNESS * abs(np.log(abs(float(bound.data))))))

    def reach(self, conditions: Sequence[Formula], near: Any, use_solver: bool = True) -> Any:
        """A point that meets the conditions, _UNREACHABLE if the kernel agrees that none does, or None."""
        if (found := self.space.in_batch(conditions)) is not None:
            return found
        ranked = self.ranking.all_restated(conditions) if use_solver else []
        size = sum(1 for _ in walk(*conditions))
        if ranked and self.explorer.prover.establishes(ranked[:-1], ~ranked[-1]):
            return _UNREACHABLE
        self.explorer.operations += size
        found = self.space.climb(conditions, near)
        if found is None and use_solver and size < MAX_NESTED_OPERATIONS and len(ranked) < len(conditions):
            try:
                if self._established(conditions[:-1], ~conditions[-1], near, conditions):
                    return _UNREACHABLE
            except _Suggested as suggested:
                inner = self.space.climb(conditions, suggested.point)
                return suggested.point if inner is None else inner
        return found

    def compare(self, run: Run, point: Any) -> str:
        """Prove that the results agree on this path, or say why not after trying to make them differ."""
        chooses = self.tracer.contract.chooses
        if run.actual.shape != (() if chooses else run.expected.shape) or not run.actual.size:
            return "on one path its result has the wrong shape"
        if not all(x.is_finite for x in (*run.actual.flat, *run.expected.flat)):
            return "on one path its result is not finite"
        return self._compare_choices(run, point) if chooses else self._compare_values(run, point)

    def _compare_choices(self, run: Run, point: Any) -> str:
        taken, ranking = run.trace.taken, self.ranking
        chosen = _index(run.actual, len(ranking.scores))
        old = _index(run.expected, len(ranking.scores)) if self.tracer.old else None
        if chosen is None or (self.tracer.old and old is None):
            return "on one path its result is not an index"
        (best, _), _ = good_choice(ranking.ranks, chosen, old)
        if self.explorer.prover.establishes(ranking.all_restated(taken), best):
            return ""
        return self._settle(taken, *good_choice(ranking.scores, chosen, old), point)

    def _compare_values(self, run: Run, point: Any) -> str:
        equal, apart = equal_values(run.actual, run.expected)
        deepest = MAX_NESTING if run.trace.operations <= MAX_NESTED_OPERATIONS else MAX_NESTING - 2
        gap = self._settle(run.trace.taken, [equal] * (nesting(equal) <= deepest), apart, point)
        generic = point if run.trace.taken else self.space.batch[:, 0]
        if gap is _NO_PROOF and self._holds_exactly(~equal, generic):
            return "it is not exactly the reference, though no difference beyond rounding was found"
        return gap

    def _settle(self, taken: list[Formula], goals: list[Formula], apart: Formula, point: Any) -> str:
        """Prove one of the goals on the path, or replay a point of it where the results are apart."""
        if self._replayed_apart(taken, apart, self.space.in_batch([*taken, apart])):
            return _NO_PROOF
        if not goals:
            return _TOO_LARGE
        if any(self.explorer.prover.establishes(taken, goal, use_solver=False) for goal in goals):
            return ""
        if self._replayed_apart(taken, apart, self.space.climb([*taken, apart], point)):
            return _NO_PROOF
        try:
            if any(self._established(taken, goal, point, [*taken, apart]) for goal in goals):
                return ""
        except _Suggested as suggested:
            for found in self.space.climb([*taken, apart], suggested.point), suggested.point:
                self._replayed_apart(taken, apart, found)
        return _NO_PROOF

    def _replayed_apart(self, taken: list[Formula], apart: Formula, point: Any) -> bool:
        """Whether the results truly differ at the point. In floats they may only seem to."""
        if point is None:
            return False
        surely = all(self._holds_exactly(condition, point) for condition in (apart, *taken))
        self.explorer.replay(self.tracer.moved(self.case, point), surely)
        return surely

    def _holds_exactly(self, condition: Formula, point: Any) -> bool:
        at = {x.data.name: Exact.of(Fraction(v)) for x, v in self.space.at(point).items()}
        with ctx.workprec(PRECISION):
            return bool(evaluate(condition, lambda name, _: at[name], lambda _: False, {}).surely(True))

    def _established(
        self, hypotheses: Sequence[Formula], goal: Formula, near: Any, wanted: Sequence[Formula]
    ) -> bool:
        """Raises _Suggested if the solver finds a point that meets `wanted`."""

        def on_model(values: dict[str, Term]) -> None:
            with suppress(ValueError, OverflowError):  # a guess such as the log of a negative number
                point = np.array(
                    [
                        float(approximately(values[x.data.name])) if x.data.name in values else value
                        for x, value in self.space.at(near).items()
                    ]
                )
                inside = np.all((point >= self.space.low.T) & (point <= self.space.high.T))
                if inside and all(map(margins.at_point(self.space.at(point)), wanted)):
                    raise _Suggested(point)

        return self.explorer.prover.establishes(hypotheses, goal, on_model)


def _index(result: Any, size: int) -> int | None:
    term = result.flat[0].term
    return int(term.data) if result.size == 1 and term.op == "const" and term.data in range(size) else None
