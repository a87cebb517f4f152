"""Finding the sizes and indices that turn a comparison the way that sampling never does.

Tracing solves branches on real numbers. This climbs towards the others, such as `words == [5, 5, 0]`.
"""

import ast
import operator
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, ClassVar

import numpy as np

from ..user_code.loading import RewritingLoader
from ..user_code.worlds import World
from .judge import Judge
from .signatures import Case
from .subjects import Subject

SECONDS = 5.0  # of the processor, so that a busy machine finds as much
WANDERING = 100  # steps
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "In": lambda item, items: item in items,
    "NotIn": lambda item, items: item not in items,
}
# For each comparison and outcome, how near the last call came to it. 0 is reached.
_distances: dict[tuple[Any, bool], float] = {}
_special: set[tuple[Any, bool]] = set()  # outcomes that need a list to equal a given one


def rare_cases(
    judge: Judge, subject: Subject, seeds: Iterable[Case], random: Random, replay: Callable[[Case], None]
) -> tuple[list[Case], str]:
    """Cases that reach an outcome which none of the seeds does, and a gap if a special case stays unmet."""
    loaded, signature = subject.load_source(World(_WatchingLoader)), judge.contract.signature
    nearest: dict[Any, tuple[float, Case]] = {}
    tries = Counter[Any]()  # since the last step towards each outcome
    _special.clear()

    def reaches_more(case: Case) -> bool:
        _distances.clear()
        with suppress(Exception):
            judge.call(loaded, signature.arguments(case.values))
        reached = False
        for outcome, distance in _distances.items():
            record = nearest.get(outcome, (np.inf,))[0]
            if distance < record:
                tries[outcome], reached = 0, reached or distance == 0
            if distance <= record:  # a level step may open the way down
                nearest[outcome] = distance, case
        return reached

    def wander(case: Case, rare: list[Any]) -> None:
        """The first case to reach an outcome may be too plain to show a fault there, so vary it."""
        for _ in range(WANDERING):
            if reaches_more(other := signature.varied(case, random)):
                found.append(other)
            if all(_distances.get(outcome) == 0 for outcome in rare):
                replay(case := other)

    deadline, found = time.process_time() + SECONDS, list[Case]()
    for case in seeds:
        if time.process_time() < deadline - SECONDS / 2:
            reaches_more(case)
    for _ in range((30 if _special else 3) * judge.contract.cases):
        unreached = [outcome for outcome, (distance, _) in nearest.items() if distance]
        patience = judge.contract.cases * (2 if _special.intersection(unreached) else 0.25)
        goal = min(unreached, key=tries.__getitem__, default=None)
        if goal is None or tries[goal] > patience or time.process_time() > deadline:
            break
        tries[goal] += 1
        if reaches_more(case := signature.varied(nearest[goal][1], random)):
            found.append(case)
            wander(case, [outcome for outcome in unreached if _distances.get(outcome) == 0])
    unmet = sorted(place[1] for place, side in _special if nearest.get((place, side), (1,))[0])
    return found, f"line {unmet[0]} tests for a list of indices that no input met" if unmet else ""


def _compare(place: Any, relation: str, left: Any, right: Any) -> Any:
    result = _RELATIONS[relation](left, right)
    if isinstance(result, bool | np.bool_):
        _distances[place, bool(result)] = 0
        if _distances.get(other := (place, not result), 1):
            options = list(right)[:20] if "In" in relation and isinstance(right, Sequence | set) else [right]
            gaps = [gap for option in options if (gap := _gap(left, option)) is not None]
            if gaps:
                _distances[other] = min(_distances.get(other, np.inf), 1 + min(gaps))
                wants_equal = other[1] == (relation in ("Eq", "In")) and relation[-2:] in ("Eq", "In")
                if wants_equal and any(isinstance(x, list | tuple) and len(x) > 1 for x in options):
                    _special.add(other)
    return result


def _gap(a: Any, b: Any) -> float | None:
    """How far apart two integers are, or two lists of them. None for anything else."""
    if isinstance(a, int | np.integer) and isinstance(b, int | np.integer):
        return abs(int(a) - int(b))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return sum(_gap(x, y) or 0 for x, y in zip(a, b, strict=False)) + 10 * abs(len(a) - len(b))
    return None


class _Watcher(ast.NodeTransformer):
    def __init__(self, path: str) -> None:
        self.path = path

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        relation = type(node.ops[0]).__name__
        if len(node.ops) > 1 or relation not in _RELATIONS:
            return node
        place = ast.Constant((self.path, node.lineno, node.col_offset, node.end_col_offset))  # type: ignore[arg-type]
        arguments = [place, ast.Constant(relation), node.left, node.comparators[0]]
        return ast.copy_location(ast.Call(ast.Name("__compare__", ast.Load()), arguments, []), node)


class _WatchingLoader(RewritingLoader):
    hooks: ClassVar = {"__compare__": _compare}

    def rewritten(self, tree: ast.Module) -> Any:
        return _Watcher(self.path).visit(tree)
