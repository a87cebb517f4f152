"""What the kernel is asked about a path: that it cannot be taken, or that its result is the reference's."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations
from typing import Any

import numpy as np

from ...proofs.kernel.rules import Context, Refused, Trail, derive
from ...proofs.kernel.terms import SIGNS, Formula, Term, conjunction, defined, formula, variable, walk
from ...proofs.search.steps import Search
from .judge import TIE
from .margins import Space

MAX_NESTING = 6  # of exp and log, as in three trials of the learner; the algebra grows steeply with it
SOLVER_SECONDS = 3.0
PATIENCE = 3  # failures of the solver on goals with exp or log, which are slow and seldom end otherwise


@dataclass
class Prover:
    solver_calls: int = 0
    _failures: int = 0
    _always: dict[Formula, bool] = field(default_factory=dict)

    def establishes(
        self,
        hypotheses: Sequence[Formula],
        goal: Formula,
        on_model: Callable[[dict[str, Term]], None] = lambda values: None,
        use_solver: bool = True,
    ) -> bool:
        """The kernel's word that the goal is defined and true where the hypotheses hold, or TooLarge."""
        context = Context().assuming(*hypotheses)
        for part in defined(goal), goal:
            if not any(_follows(context, part, {"rule": rule}) for rule in ("ranges", "identity")):
                depth = nesting(conjunction([*hypotheses, part]))
                if (
                    not use_solver
                    or nesting(part) > MAX_NESTING - 2
                    or (depth and self._failures >= PATIENCE)
                ):
                    return False
                self.solver_calls += 1
                search = Search(time.monotonic() + SOLVER_SECONDS, on_model=on_model)
                step = search.by_solver(context, part, 0)
                if not (step and _follows(context, part, step)):
                    self._failures += bool(depth)
                    return False
        return True

    def same_order(self, a: Term, b: Term, x: Term, y: Term) -> bool:
        """Whether a stands to b as x does to y, everywhere."""
        alike = (a < b).iff(x < y) & (a > b).iff(x > y)
        if alike not in self._always:
            self._always[alike] = self.establishes([], a - b == x - y, use_solver=False) or self.establishes(
                [], alike
            )
        return self._always[alike]


def _follows(context: Context, goal: Formula, step: dict[str, Any]) -> bool:
    with suppress(Refused):
        derive(context, goal, step, Trail())
        return True
    return False


def nesting(root: Formula) -> int:
    depth: dict[Any, int] = {}
    for node in walk(root):
        depth[node] = max((depth[arg] for arg in node.args), default=0) + (node.op in ("exp", "log", "power"))
    return depth[root]


def equal_values(actual: Any, expected: Any) -> tuple[Formula, Formula]:
    """That two results are equal, and that they are clearly not."""
    pairs = [(a.term, b.term) for a, b in zip(actual.flat, expected.flat, strict=True)]
    apart = tuple(abs(a - b) > 1e-8 * abs(b) + 1e-300 for a, b in pairs)
    return conjunction(a == b for a, b in pairs), formula("or", apart)


def good_choice(scores: Sequence[Term], chosen: int, old: int | None) -> tuple[list[Formula], Formula]:
    """That the choice is as good as any, or as the old code's; or nearly; and that it clearly is not."""
    pairs = [(scores[chosen], score) for score in scores]
    if old is not None:
        pairs = [(scores[chosen], scores[old]), (scores[old], scores[chosen])]
    goals = [conjunction(a + slack >= b for a, b in pairs) for slack in (0, Fraction(repr(TIE)))]
    return goals, formula("or", tuple(b - a > 2 * TIE for a, b in pairs))


class Ranking:
    """Code that chooses mostly asks which of two scores is higher, in whatever form it keeps them.

    Such branches are restated about one variable for each score, which makes the solver's problem linear.
    """

    def __init__(self, scores: list[Term], space: Space, prover: Prover) -> None:
        self.scores, self.space, self.prover = scores, space, prover
        self.ranks = [variable(f"score {k}") for k in range(len(scores))]
        self._compared: dict[tuple[Term, ...], tuple[Term, Term] | None] = {}

    def restated(self, condition: Formula) -> Formula | None:
        if condition.op in SIGNS and condition.args not in self._compared:
            self._compared[condition.args] = self._ranks_compared(*condition.args)
        ranks = self._compared.get(condition.args)
        return None if ranks is None else formula(condition.op, ranks)

    def all_restated(self, conditions: Sequence[Formula]) -> list[Formula]:
        return [restated for each in conditions if (restated := self.restated(each)) is not None]

    def _ranks_compared(self, a: Term, b: Term) -> tuple[Term, Term] | None:
        seen = np.sign(self.space.values(a - b))
        for i, j in permutations(range(len(self.scores)), 2):
            gap = self.space.values(self.scores[i] - self.scores[j])
            likely = np.mean((seen == np.sign(gap)) | (np.abs(gap) < TIE)) > 0.97
            if likely and self.prover.same_order(a, b, self.scores[i], self.scores[j]):
                return self.ranks[i], self.ranks[j]
        return None
