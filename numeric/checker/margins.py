"""Finding floats that meet some conditions, by measuring how far each point is from meeting them.

Nothing here is trusted: whatever it finds is replayed.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ...proofs.kernel.terms import SIGNS, Formula, Node, Term, operate, walk

BATCH = 192
ROUNDS = 60
_FUNCTIONS = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt, "max": np.maximum}


def evaluate(root: Node, known: dict[Any, Any]) -> Any:
    """A term's values, or a formula's margins: positive where it holds, and larger the more surely."""
    with np.errstate(all="ignore"):
        for node in walk(root, skip=known):
            args = [known[arg] for arg in node.args]
            if node.op == "const":
                known[node] = np.float64(node.data)
            elif node.op in SIGNS:
                known[node] = _margin(node.op, *args)
            elif isinstance(node, Formula):
                known[node] = (np.min if node.op == "and" else np.max)(np.broadcast_arrays(*args), axis=0)
            else:
                known[node] = _FUNCTIONS[node.op](*args) if node.op in _FUNCTIONS else operate(node, args)
    return known[root]


def at_point(point: Mapping[Term, float]) -> Callable[[Node], Any]:
    """The value of any term, and the truth of any formula, at one point."""
    known: dict[Any, Any] = {x: np.float64(value) for x, value in point.items()}
    return lambda node: evaluate(node, known) > 0 if isinstance(node, Formula) else evaluate(node, known)


def _margin(relation: str, left: Any, right: Any) -> Any:
    def scale(x: Any) -> Any:
        """Logarithmic, since a threshold such as 1e-12 is approached by orders of magnitude."""
        return np.sign(x) * np.log(1 + np.abs(x) * 1e150)

    near = np.abs(left - right) < 1e-6 * np.abs(right)
    gap = np.where(near, (left - right) / np.abs(right), scale(left) - scale(right))
    size = np.abs(gap) + 1e-300
    holds = np.isin(np.sign(left - right), list(SIGNS[relation]))
    return np.nan_to_num(np.where(holds, size, -size), nan=-1e9)


class Space:
    """The real inputs of one shape, with a fixed batch of points in it."""

    def __init__(self, bounds: Mapping[Term, tuple[float, float]], seed: int) -> None:
        self.variables, self.random = list(bounds), np.random.default_rng(seed)
        self.low, self.high = np.array(list(bounds.values())).reshape(-1, 2).T[:, :, None]
        self.batch = self._spread()
        self._known = self.at(self.batch)

    def at(self, points: Any) -> dict[Any, Any]:
        return dict(zip(self.variables, points, strict=True))

    def values(self, term: Term) -> Any:
        return evaluate(term, self._known)

    def _spread(self) -> Any:
        share = self.random.random((len(self.variables), BATCH))
        share[:, 1::4], share[:, 2::4], share[:, 3::8] = (
            share[:, 1::4] ** 8,
            share[:, 2::4].round(),
            1 - share[:, 3::8] ** 8,
        )
        return np.clip(self.low + (self.high - self.low) * share, self.low, self.high)

    def _score(self, conditions: Sequence[Formula], known: dict[Any, Any]) -> Any:
        """The least margin where all hold, and elsewhere the total shortfall."""
        margins = np.array([np.broadcast_to(evaluate(condition, known), BATCH) for condition in conditions])
        return np.where(margins.min(axis=0) > 0, margins.min(axis=0), np.minimum(margins, 0).sum(axis=0))

    def in_batch(self, conditions: Sequence[Formula]) -> Any:
        scores = self._score(conditions, self._known)
        return self.batch[:, scores.argmax()] if scores.max() > 0 else None

    def climb(self, conditions: Sequence[Formula], start: Any) -> Any:
        """Try steps of every size from the best point so far. Once inside, move away from the boundary."""
        points, stalled = self.batch.copy(), 0
        points[:, 0] = start
        best, record, inside = start, -np.inf, 0
        for _ in range(ROUNDS):
            scores = self._score(conditions, self.at(points))
            stalled = 0 if scores.max() > record + 1e-3 * abs(record) or record == -np.inf else stalled + 1
            if scores.max() > record:
                best, record = points[:, scores.argmax()], scores.max()
            inside += record > 0
            if inside > 3 or stalled > 6:
                break
            points = self._around(best)
        return best if record > 0 else None

    def _around(self, point: Any) -> Any:
        shape = (len(self.variables), BATCH)
        size = 10 ** -(self.random.random(BATCH) ** 2 * 13)
        moving = self.random.random(shape) < self.random.choice([1.5 / shape[0], 0.3, 1], BATCH)
        reach = np.where(self.random.random(BATCH) < 0.5, self.high - self.low, np.abs(point)[:, None])
        return np.clip(
            point[:, None] + moving * size * reach * self.random.normal(size=shape), self.low, self.high
        )
