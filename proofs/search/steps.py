"""The search for a step that the kernel will accept."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from ..kernel import smt
from ..kernel.algebra import Algebra, TooLarge
from ..kernel.bernstein import region
from ..kernel.rules import (
    Context,
    Refused,
    Step,
    Trail,
    derive,
    filled,
    in_first_order,
    induction_cases,
    invariant_cases,
    solver_problem,
    swap_case,
    with_definedness,
)
from ..kernel.terms import ZERO, Formula, Term, conjunction, everything_in, substitute, walk
from . import folds, instances, points, positivity

REFINEMENTS = 12


@dataclass
class Search:
    deadline: float
    # Told of each model that the solver finds. It may raise, to end the search with a counterexample.
    on_model: Callable[[dict[str, Term]], None] = lambda point: None
    use_solver: bool = True
    _tags: Iterator[int] = field(default_factory=count)
    _failed: set[tuple[Term, Term]] = field(default_factory=set)

    def find(self, context: Context, goal: Formula) -> Step | None:
        tactics = [self.at_once, self._by_induction, self._by_parts]
        if self.use_solver:
            tactics += [self._by_signs_under_logs, self._by_positivity, self.by_solver]
        with suppress(_GiveUp):
            for tactic in tactics:
                with suppress(TooLarge):
                    if time.monotonic() < self.deadline and (step := tactic(context, goal)):
                        return step
        return self._by_invariant(context, goal) if self.use_solver else None

    def at_once(self, context: Context, goal: Formula) -> Step | None:
        symbols = [node.data.domain for node in walk(goal) if node.op == "var"]
        one_point = bool(symbols) and all(at.low is not None and at.low == at.high for at in symbols)
        for rule in ("exact", "ranges", "identity") if one_point else ("ranges", "exact", "identity"):
            with suppress(Refused, TooLarge):
                derive(context, goal, {"rule": rule}, Trail())
                return {"rule": rule}
        return None

    def _aside(self, context: Context, goal: Formula, use_solver: bool = True) -> Step | None:
        """A search for what need not be true, so it gets little time and yields no counterexample."""
        deadline = min(self.deadline, time.monotonic() + 10)
        return replace(self, deadline=deadline, use_solver=use_solver, on_model=lambda point: None).find(
            context, goal
        )

    def _then(self, step: Step, context: Context, goal: Formula) -> Step:
        """The step has only made the goal easier, so if the rest fails there is nothing else to try."""
        if rest := self.find(context, goal):
            return {**step, "then": rest}
        raise _GiveUp

    def _by_induction(self, context: Context, goal: Formula) -> Step | None:
        found = folds.closed_folds(goal, *context.hypotheses) if self.use_solver else folds.closed_folds(goal)
        for k, fold in enumerate(found):
            for step, value in self._inductions(context, fold, found[:k]):
                return self._then(step, context.rewritten(fold, value), substitute(goal, {fold: value}))
        return None

    def _inductions(self, context: Context, fold: Term, earlier: list[Term]) -> Iterator[tuple[Step, Term]]:
        tag = next(self._tags)
        if fold.data.reordered and (swap := self._aside(context, swap_case(fold, tag), use_solver=False)):
            yield {"rule": "reordering", "fold": fold, "tag": tag, "swap": swap}, in_first_order(fold)
        for pattern, others in folds.guesses(fold, earlier):
            value = filled(pattern, others)
            if (fold, value) not in self._failed:
                if cases := self._aside(
                    context, induction_cases(fold, pattern, others, tag), use_solver=False
                ):
                    step = {"rule": "induction", "fold": fold, "pattern": pattern, "others": others}
                    yield {**step, "tag": tag, "cases": cases}, value
                self._failed.add((fold, value))

    def _by_invariant(self, context: Context, goal: Formula) -> Step | None:
        found = [] if goal.free else [node for node in walk(goal) if node.op == "fold"]
        if not found or time.monotonic() > self.deadline:
            return None
        chosen, tag = [fold for fold in found if fold.data[:2] == found[-1].data[:2]], next(self._tags)
        if cases := self._aside(context, invariant_cases(goal, chosen, tag)):
            return {"rule": "invariant", "folds": chosen, "tag": tag, "cases": cases}
        # A step may keep the goal only because the folds have a sign, so claim their signs too.
        signs = [sign for fold in chosen for sign in (fold > ZERO, fold >= ZERO) if sign.truth]
        fact = conjunction([*signs, goal])
        if signs and (cases := self._aside(context, invariant_cases(with_definedness(fact), chosen, tag))):
            proof = {"rule": "invariant", "folds": chosen, "tag": tag, "cases": cases}
            return {"rule": "lemma", "fact": fact, "proof": proof, "then": {"rule": "ranges"}}
        return None

    def _by_parts(self, context: Context, goal: Formula) -> Step | None:
        if (
            goal.op == "or"
            and goal.args
            and any(n.op in ("log", "power") for n in everything_in(goal.args[-1]))
        ):
            # The parts before it may be what makes its logs' factors positive.
            last = self.find(context.assuming(*(~part for part in goal.args[:-1])), goal.args[-1])
            steps = [last]
        elif goal.op == "and":
            steps = []
            for part in goal.args:
                steps.append(self.find(context, part))
                context = context.assuming(part) if steps[-1] else context
                if not steps[-1]:
                    break
        else:
            return None
        if not all(steps):
            raise _GiveUp
        return {"rule": "split", "steps": steps}

    def _by_signs_under_logs(self, context: Context, goal: Formula) -> Step | None:
        """log(a·b) splits, and a root is a power, only once the signs of a and b are known."""
        nodes = list(walk(goal, *context.hypotheses))
        if not any(node.op in ("log", "power") for node in nodes):
            return None
        algebra = Algebra.of([goal], context.hypotheses)
        wanted = [node.args[0] for node in nodes if node.op == "sqrt"]
        whole = [atom.meaning.args[0] for atom in algebra.atoms if atom.meaning.op == "log"]
        under_logs = Algebra.of(whole)
        for _, factors in (under_logs.quotient(argument).factors() for argument in whole):
            if sum(abs(k) for _, k in factors) > 1:
                wanted += [under_logs.spell(sign * p, "meaning") for p, _ in factors for sign in (1, -1)]
        for term in wanted:
            fact = term > ZERO
            if (term, ZERO) not in self._failed and not fact.free and fact.truth is None:
                self._failed.add((term, ZERO))
                quiet = replace(self, on_model=lambda point: None)
                if proof := quiet.by_solver(context, with_definedness(fact), refinements=0):
                    return self._then(
                        {"rule": "lemma", "fact": fact, "proof": proof}, context.assuming(fact), goal
                    )
        return None

    def _by_positivity(self, context: Context, goal: Formula) -> Step | None:
        factors = positivity.large_factors(goal, context.hypotheses, context.positive)
        for chart in positivity.charts(factors, context.hypotheses) if factors else ():
            certified = [found for factor in factors if (found := positivity.certify(factor, chart))]
            if certified and (inside := self._aside(context, region(chart))):
                step = {"rule": "positivity", "polynomials": certified, "chart": chart, "inside": inside}
                return self._then(
                    step, replace(context, positive=(*context.positive, *(p for p, _ in certified))), goal
                )
        return None

    def by_solver(self, context: Context, goal: Formula, refinements: int = REFINEMENTS) -> Step | None:
        stages = list(instances.stages(goal, context.hypotheses))
        last_model: tuple[instances.Instances, instances.Instances] | None = None
        for k, chosen in enumerate(stages):
            answer, nearby = self._ask(context, goal, chosen, share=1 if len(stages) == 1 else 1 / 6)
            if answer == "unsat":
                return {"rule": "z3", "instances": chosen}
            if nearby and k <= 3:
                last_model = chosen, nearby
        for _ in range(refinements):
            if last_model is None:
                break
            chosen = list(dict.fromkeys(last_model[0] + last_model[1]))
            answer, nearby = self._ask(context, goal, chosen, share=1 / 4)
            if answer == "unsat":
                return {"rule": "z3", "instances": chosen}
            last_model = (chosen, nearby) if set(nearby) - set(chosen) else None
        return None

    def _ask(
        self, context: Context, goal: Formula, chosen: instances.Instances, share: float
    ) -> tuple[str, instances.Instances]:
        """The solver's answer and, after a model, instances that would rule it out."""
        with suppress(TooLarge):
            text, algebra = solver_problem(context, goal, chosen)
            answer, model = smt.solve(text, (self.deadline - time.monotonic()) * share)
            if model is None:
                return answer, []
            values = points.model_values(model, algebra)
            for point in points.suggested(values, algebra):
                self.on_model(point)
            return answer, instances.near(values, algebra)
        return "unknown", []


class _GiveUp(Exception):
    """No later tactic can do better on this goal."""
