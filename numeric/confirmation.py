"""Confirming a theorem by running its statement, and so the model's functions, at points of its region.

It shares no algebra, solver or induction with the proof. It confirms and never proves.
"""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

from flint import arb, ctx

from ..proofs.kernel.exact import PRECISION, Exact, Point, Truth, call_name, items_of
from ..proofs.kernel.ranges import Domain
from ..proofs.lists import AnyList, Stretch
from ..proofs.search.points import RandomPoint
from ..proofs.statements import FunctionInto, Kind, Theorem, all_of

SAMPLES = 100  # for each part, at points that meet its hypotheses
MAX_DRAWS = 3000


@dataclass
class Confirmation:
    samples: int
    disagreement: dict[str, str] | None = None  # a point where the statement is false or undefined
    part: str = ""


@dataclass(frozen=True)
class _Drawn(Stretch):
    """A list's items at a point. Even an empty one sums to an exact number, not to Python's int."""

    items: Any = None  # from whether the list is reordered, to its items

    def fold(self, step: Callable[[Any, Any], Any], start: Any) -> Any:
        return reduce(step, map(self.view, self.items(self.reordered)), Exact.of(start))


def confirm(theorem: Theorem, witnesses: dict[str, Point], seed: int = 0) -> Confirmation:
    """`witnesses` has a point for each part, to start from where chance would never meet its hypotheses."""
    kinds, draw, hits = theorem.kinds(), random.Random(seed), Counter[str]()
    one_point = all(
        isinstance(kind, Domain) and kind.low is not None and kind.low == kind.high for kind in kinds.values()
    )
    wanted = 1 if one_point else SAMPLES
    with ctx.workprec(PRECISION):
        for attempt in range(MAX_DRAWS + SAMPLES):
            short = [label for label in witnesses if hits[label] < wanted]
            if not short:
                break
            point = RandomPoint(draw, preset=witnesses[short[0]] if attempt >= MAX_DRAWS else None)
            if attempt > MAX_DRAWS and hits[short[0]] and set(kinds) <= set(point.preset):
                break  # every later point would be this same witness
            arguments = {name: _value(name, kind, point) for name, kind in kinds.items()}
            for label, part in theorem.parts(arguments, Exact.of).items():
                met = Truth.of(all_of(True, *part.hypotheses))
                if attempt >= MAX_DRAWS and label == short[0] and True in met.outcomes:
                    met = Truth.of(True)  # no ball shows that x³ = 2, but the kernel has at this witness
                if met.surely(True) or met.surely(None):
                    outcomes = (met & part.conclusion).outcomes
                    if True not in outcomes:
                        return Confirmation(hits[label], {k: str(v) for k, v in point.values.items()}, label)
                    hits[label] += None not in outcomes
    return Confirmation(min(hits[label] for label in witnesses))


def _value(name: str, kind: Kind, point: RandomPoint) -> Any:
    if isinstance(kind, Domain):
        return point(name, kind)
    if isinstance(kind, FunctionInto):
        names: dict[tuple[float | None, ...], str] = {}

        @cache  # Exact numbers are hashed by identity, so this only spares naming the same call again
        def function(*arguments: Any) -> Exact:
            exact = [Exact.of(x) for x in arguments]
            if (key := tuple(map(_rounded, exact))) not in names:
                names[key] = call_name(name, exact)
            return point(names[key], kind.domain)

        return function
    return AnyList(_Drawn(name, items=cache(lambda reordered: items_of(name, reordered, point))))


def _rounded(x: Exact) -> float | None:
    """The same for x and log(exp(x)), though one is a fraction and the other a ball."""
    return None if None in x.signs() else round(float(arb(x.value)), 14)
