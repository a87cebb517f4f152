"""The region of s and c that a question is about, and rational points in it."""

import time
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...proofs.errors import InputError
from ...proofs.isolated import Stopped, run_isolated
from ...proofs.kernel.exact import Exact, Point, evaluate
from ...proofs.kernel.rules import Claim, is_at
from ...proofs.kernel.terms import TRUE, Formula, Term, conjunction, constant, walk, within
from ...proofs.notation import exact_text
from ...proofs.search.verdicts import decide
from .questions import AXES, RELIABILITY, Question

Place = tuple[Fraction, Fraction]  # s and c

HALF = Fraction(1, 2)
ROUND = [Fraction(tenths, 10) for tenths in (7, 8, 6, 9)]
GAPS = [Fraction(1, 10**digits) for digits in (2, 3, 4)]
MAX_EDGES = 8
SQUARE = conjunction(bound for axis in AXES.values() for bound in within(axis, RELIABILITY))


@dataclass(frozen=True)
class Region:
    axes: dict[str, Term]
    given: tuple[Formula, ...]
    places: list[Place]

    @cached_property
    def coordinates(self) -> NDArray[np.longdouble]:
        """The places as an array of s and an array of c, in floats that a large β does not underflow."""
        return np.array(self.places, dtype=float).reshape(-1, 2).T.astype(np.longdouble)

    @property
    def points(self) -> list[Point]:
        """A few places, as the kernel takes them."""
        return [point_at(place) for place in self.places[:2]]

    @property
    def variables(self) -> list[Term]:
        return [axis for axis in self.axes.values() if axis.op == "var"]

    def holds(self, point: Point) -> bool:
        """Whether a completed point is surely in the region. A solver may suggest one outside the square."""
        return is_at(conjunction([SQUARE, *self.given]), point, True)

    def completed(self, point: Point) -> Point:
        """With the values that are set, and with some value for a variable that the point leaves free."""
        usual = {name: x if x.op == "const" else constant(ROUND[0]) for name, x in self.axes.items()}
        return {**usual, **point}


def rational_place(point: Point) -> Place | None:
    s, c = point["s"], point["c"]
    return (s.data, c.data) if s.op == c.op == "const" else None


def point_at(place: Place) -> Point:
    return {"s": constant(place[0]), "c": constant(place[1])}


def region_of(question: Question, seconds: float) -> Region:
    """Refuses conditions that no point meets, or that are undefined somewhere."""
    given = question.conditions(question.axes)
    region = Region(question.axes, given, [])
    grid = _grid(question.axes, given)
    if not given:
        return Region(question.axes, given, grid)

    def look() -> list[list[str]]:
        found = decide(Claim(given, TRUE), seconds / 2)
        conditions = " and ".join(question.given)[:200]
        if found.verdict == "vacuous":
            fixed = "".join(f", with {name} = {x.data}" for name, x in region.axes.items() if x.op == "const")
            raise InputError(
                f"The region is empty: no point with 1/2 < s, c < 1 meets {conditions}{fixed}.",
                "Loosen a condition.",
            )
        if found.verdict == "undefined":
            at = "".join(f", {name} = {exact_text(x)}" for name, x in found.point.items())
            raise InputError(
                f"The condition {conditions} is undefined at a point of the region{at}: {found.reason}.",
                "Put a condition before it that rules the point out.",
            )
        deadline = time.monotonic() + seconds / 4
        inside = [place for place in grid if time.monotonic() < deadline and _meets(given, place)]
        witness = rational_place(region.completed(found.point)) if found.verdict == "proved" else None
        return [[str(s), str(c)] for s, c in inside + ([witness] if witness else [])]

    (places,) = run_isolated([look], seconds)
    listed = [] if isinstance(places, Stopped) else places
    return Region(question.axes, given, [(Fraction(s), Fraction(c)) for s, c in listed])


def _meets(given: tuple[Formula, ...], place: Place) -> bool:
    """Quicker than `Region.holds`, for a place that is known to be in the square."""
    values = dict(zip(AXES, map(Exact.of, place), strict=True))
    return bool(evaluate(conjunction(given), lambda name, _: values[name], lambda _: False, {}).surely(True))


def _grid(axes: dict[str, Term], given: tuple[Formula, ...]) -> list[Place]:
    """Round numbers first, since they make the plainest witnesses; then the edges, where slivers hide."""
    written = [node.data for node in walk(*given) if node.op == "const" and HALF < node.data < 1]
    edges = [HALF, Fraction(1), *written][:MAX_EDGES]
    near = [edge + side * gap for gap in GAPS for edge in edges for side in (-1, 0, 1)]
    places: list[Place] = []
    values: list[Fraction] = []
    for more in ROUND, [Fraction(n, 20) for n in range(11, 20, 2)], near:
        values += more
        s, c = ([axis.data] if axis.op == "const" else values for axis in axes.values())
        places += product(s, c)
    if all(axis.op == "var" for axis in axes.values()):
        places += [
            (Fraction(n, 100), Fraction(n, 100) + side * GAPS[-1]) for n in range(51, 100) for side in (-1, 1)
        ]
    return [place for place in dict.fromkeys(places) if min(place) > HALF and max(place) < 1]
