"""Proving a claim about s and c tile by tile. This is search: the kernel checks each tile, and the cover.

The stepwise speaker's polynomial vanishes to third order at s = c = 1/2, so a rectangle in that corner may
have Bernstein coefficients of both signs however small it is. A triangle's chart stretches the corner into
an edge, which cures that.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from ...proofs.kernel import rules
from ...proofs.kernel.algebra import TooLarge, fraction
from ...proofs.kernel.bernstein import Side, region
from ...proofs.kernel.exact import Point, value_at
from ...proofs.kernel.rules import Claim, Context, Proof, Step
from ...proofs.kernel.terms import FALSE, ONE, TRUE, Formula, Term, conjunction, conjuncts, constant, formula
from ...proofs.search.positivity import certify, charts
from ...proofs.search.steps import Search
from ...proofs.search.verdicts import decide

Tile: TypeAlias = list[Side]
HALF, THREE_QUARTERS = constant(Fraction(1, 2)), constant(Fraction(3, 4))
MAX_TILES = 400
INSET = Fraction(1, 1000)


@dataclass
class Prover:
    variables: Sequence[Term]
    given: tuple[Formula, ...]
    points: Sequence[Point]  # some that meet the conditions
    deadline: float
    # Told of points where the conclusion may be false. It may raise, to end the search.
    on_doubt: Callable[[Point], None] = lambda point: None

    def prove(self, conclusion: Formula, factors: list[Term]) -> list[Proof]:
        """Proofs that together show the conclusion wherever the conditions hold, or none.

        `factors` are the polynomials whose signs need certificates.
        """
        with suppress(TooLarge):
            for tiles, budget in self._tilings() if factors else ():
                if proofs := self._on_tiles(conclusion, factors, tiles, budget):
                    return proofs
        return self._everywhere(conclusion)

    def _tilings(self) -> Iterator[tuple[list[Tile], int]]:
        """Coarsest first, since each tile costs a proof, and each with the number of tiles it may grow to."""
        # The conditions' own bounds. An upper one that follows the other variable may stretch the corner.
        bounds = conjuncts(conjunction(self.given))
        fitted = sorted(charts(self.variables, bounds), key=lambda tile: tile[-1].high.op == "const")
        boxes = [tile for tile in fitted if tile[-1].low.op == tile[-1].high.op == "const"]
        if len(self.variables) == 1:
            yield boxes[:1], MAX_TILES
            return
        yield fitted[:1], 1
        both_ways = [self.variables, self.variables[::-1]]
        yield [[_side(x, HALF, ONE), _side(y, HALF, x)] for x, y in both_ways], 2
        if boxes and any(side.low.data > HALF.data for side in boxes[0]):
            yield boxes[:1], MAX_TILES
        finer = [
            tile
            for x, y in both_ways
            for tile in (
                [_side(x, HALF, THREE_QUARTERS), _side(y, HALF, x)],
                [_side(y, THREE_QUARTERS, ONE), _side(x, y, ONE)],
                [_side(x, THREE_QUARTERS, ONE), _side(y, HALF, THREE_QUARTERS)],
            )
        ]
        yield finer, MAX_TILES

    def _on_tiles(
        self, conclusion: Formula, factors: list[Term], tiles: list[Tile], budget: int
    ) -> list[Proof]:
        waiting, done = deque((tile, 0) for tile in tiles), []
        for _ in range(budget):
            if not waiting or time.monotonic() > self.deadline:
                break
            tile, depth = waiting.popleft()
            if (point := self._point_in(tile)) is None:
                continue
            self.on_doubt(point)
            if certificates := _certificates(factors, tile):
                done.append((tile, point, certificates))
            else:
                for corner in product((INSET, 1 - INSET), repeat=len(tile)) if depth else ():
                    self.on_doubt(_point(tile, corner))
                waiting.extend((half, depth + 1) for half in _halves(tile, depth % len(tile)))
        if waiting or not done:
            return []
        cover = formula("or", tuple(region(tile) for tile, _, _ in done))
        proofs = [self._everywhere(cover)]
        proofs += [self._on_tile(conclusion, *found) for found in done if proofs[0]]
        return [proof for (proof,) in proofs] if all(proofs) else []

    def _on_tile(self, conclusion: Formula, tile: Tile, point: Point, certificates: list[Any]) -> list[Proof]:
        claim = Claim((*self.given, *conjuncts(region(tile))), conclusion)
        step = {"rule": "positivity", "polynomials": certificates, "chart": tile}
        last = step | {"inside": {"rule": "ranges"}, "then": {"rule": "z3"}}
        return self._directly(claim, point, last) or self._at_large(claim)

    def _everywhere(self, conclusion: Formula) -> list[Proof]:
        claim = Claim(self.given, conclusion)
        return (self._directly(claim, self.points[0]) if self.points else []) or self._at_large(claim)

    def _directly(self, claim: Claim, point: Point, last: Step | None = None) -> list[Proof]:
        """With no hunt for a counterexample, which costs more than most of these proofs."""
        search = Search(self.deadline, on_model=self.on_doubt)
        *definedness, conclusion = rules.obligations(claim)
        steps = [*(search.find(*obligation) for obligation in definedness), last or search.find(*conclusion)]
        with suppress(rules.Refused):
            return [rules.prove(claim, point, [step or {} for step in steps])]
        return []

    def _at_large(self, claim: Claim) -> list[Proof]:
        decision = decide(claim, self.deadline - time.monotonic())
        if decision.verdict == "refuted":
            self.on_doubt(decision.point)
        return [decision.proof] if decision.proof else []

    def _point_in(self, tile: Tile) -> Point | None:
        """A point of the region, strictly inside the tile. The cover's proof checks each tile passed over."""
        interior = region([side._replace(open_low=True, open_high=True) for side in tile])
        hypotheses = (*self.given, interior)
        for point in _point(tile, [HALF.data] * len(tile)), *self.points:
            if rules.is_at(conjunction(hypotheses), point, True):
                return point
        if Search(self.deadline).find(Context().assuming(*hypotheses), FALSE):
            return None
        decision = decide(Claim(hypotheses, TRUE), self.deadline - time.monotonic())
        return decision.point if decision.proof else None


def _side(x: Term, low: Term, high: Term) -> Side:
    """Closed, but for the edges of the whole square."""
    return Side(x, low, high, low is HALF, high is ONE)


def _point(tile: Tile, shares: Sequence[Fraction]) -> Point:
    """So far along each side."""
    point: dict[str, Term] = {}
    for (x, low, high, *_), share in zip(tile, shares, strict=True):
        point[x.data.name] = constant(fraction(value_at(low + (high - low) * share, point).value))
    return point


def _halves(tile: Tile, axis: int) -> list[Tile]:
    side = tile[axis]
    middle = (side.low + side.high) / 2
    halves = side._replace(high=middle, open_high=False), side._replace(low=middle, open_low=False)
    return [[*tile[:axis], half, *tile[axis + 1 :]] for half in halves]


def _certificates(factors: list[Term], tile: Tile) -> list[Any]:
    found = []
    for factor in factors:
        found.append(certify(factor, tile))
        if not found[-1]:
            return []
    return found
