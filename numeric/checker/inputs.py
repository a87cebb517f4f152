"""The kinds of input that a contract has: how to draw one, pass it, vary it and make it smaller."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, TypeAlias

import numpy as np

MAX_SIZE = 6  # of any named dimension
ANY_SIZE = 1000
Sizes: TypeAlias = Mapping[str, int]
GONE = None  # a value that cannot survive the removal of what it points to


class Parameter:
    """Values are plain JSON. Dimensions are named, and parameters that share a name share its size."""

    dimensions: tuple[str, ...] = ()

    def draw(self, random: Random, sizes: Sizes, reach: int) -> Any:
        raise NotImplementedError

    def without(self, value: Any, dimension: str, k: int) -> Any:
        """The value once entry k of a dimension is deleted."""
        raise NotImplementedError

    def simpler(self, value: Any) -> Iterator[Any]:
        return iter(())

    def varied(self, value: Any, random: Random, sizes: Sizes) -> Any:
        """A value one small change away."""
        return self.draw(random, sizes, ANY_SIZE)

    def grown(self, value: Any, random: Random, sizes: Sizes) -> Any:
        """The value once a dimension has grown to these sizes."""
        return value

    def extreme(self, random: Random, sizes: Sizes) -> Any:
        """A value at a corner of the domain, where whatever accumulates is at its largest or smallest."""
        return self.draw(random, sizes, ANY_SIZE)

    def argument(self, value: Any) -> Any:
        return value


class Reals(Parameter):
    """A float, or a float64 array with these dimensions, from low to high inclusive."""

    def __init__(self, low: float, high: float, *dimensions: str) -> None:
        if not -math.inf < low < high < math.inf:
            raise ValueError(f"Reals({low}, {high}) needs finite bounds, the lower first")
        self.low, self.high, self.dimensions = float(low), float(high), dimensions

    def draw(self, random: Random, sizes: Sizes, reach: int) -> Any:
        shape = [sizes[dimension] for dimension in self.dimensions]
        centre, odd_one = self._inside(random), random.randrange(shape[-1]) if shape else 0
        spread, edges = (self.high - self.low) * 10 ** -random.uniform(2, 10), [self.low, self.high]
        random.shuffle(edges)
        styles: list[Callable[[int], float]] = [
            lambda k: random.uniform(self.low, self.high),
            lambda k: random.uniform(self.low, self.high),
            lambda k: self._inside(random),
            lambda k: random.choice(
                [*edges, self._inside(random), centre, round(centre), round(centre, 1), 1]
            ),
            lambda k: random.choice(edges),
            lambda k: edges[k == odd_one] if odd_one % 2 or len(shape) > 1 else edges[0],
            lambda k: centre + spread * random.randrange(-9, 10) if shape else edges[1],
        ]
        style = random.choice(styles)

        def entries(lengths: list[int], k: int) -> Any:
            return [entries(lengths[1:], j) for j in range(lengths[0])] if lengths else self.clipped(style(k))

        return entries(shape, 0)

    def extreme(self, random: Random, sizes: Sizes) -> Any:
        return super().extreme(random, sizes) if self.dimensions else random.choice([self.low, self.high])

    def _inside(self, random: Random) -> float:
        """Spread over orders of magnitude, from the end nearest zero."""
        near, far = sorted((self.low, self.high), key=abs)
        return float(near + (far - near) * 10 ** -random.uniform(0, 4))

    def grown(self, value: Any, random: Random, sizes: Sizes) -> Any:
        array = np.array(self.draw(random, sizes, ANY_SIZE))
        array[tuple(map(slice, np.shape(value)))] = value
        return array.tolist()

    def clipped(self, value: float) -> float:
        return float(min(self.high, max(self.low, value)))

    def without(self, value: Any, dimension: str, k: int) -> Any:
        array = np.array(value)
        for axis, name in enumerate(self.dimensions):
            array = np.delete(array, k, axis) if name == dimension else array
        return array.tolist()

    def simpler(self, value: Any) -> Iterator[Any]:
        array = np.array(value)
        for index in np.ndindex(array.shape):
            x = float(array[index])
            rounded = [float(f"{x:.{digits}g}") for digits in (1, 2, 3, 4, 5, 6, 7, 8, 10, 12)]
            for nicer in dict.fromkeys([1.0, 0.0, -1.0, 0.5, 2.0, -2.0, *rounded]):
                if self.low <= nicer <= self.high and _plainness(nicer) < _plainness(x):
                    changed = array.copy()
                    changed[index] = nicer
                    yield changed.tolist()

    def argument(self, value: Any) -> Any:
        return np.array(value, dtype=np.float64) if self.dimensions else value


def _plainness(x: float) -> tuple[bool, bool, int]:
    return (
        abs(x) not in (0, 1),
        abs(x) not in (0.5, 2),
        len(np.format_float_scientific(abs(x)).partition("e")[0]),
    )


class Size(Parameter):
    """The size of a dimension, as an int."""

    def __init__(self, dimension: str) -> None:
        self.dimensions = (dimension,)

    def draw(self, random: Random, sizes: Sizes, reach: int) -> Any:
        return sizes[self.dimensions[0]]

    def without(self, value: Any, dimension: str, k: int) -> Any:
        return value - (dimension in self.dimensions)

    def grown(self, value: Any, random: Random, sizes: Sizes) -> Any:
        return sizes[self.dimensions[0]]


class Index(Parameter):
    """A 0-based position in a dimension."""

    def __init__(self, dimension: str) -> None:
        self.dimensions = (dimension,)

    def draw(self, random: Random, sizes: Sizes, reach: int) -> Any:
        return random.randrange(sizes[self.dimensions[0]])

    def without(self, value: Any, dimension: str, k: int) -> Any:
        return value if dimension not in self.dimensions or value < k else GONE if value == k else value - 1

    def simpler(self, value: Any) -> Iterator[Any]:
        return iter(range(value))


class ListOf(Parameter):
    """A list of 1 to `longest` items."""

    def __init__(self, item: Parameter, longest: int, distinct: bool = False) -> None:
        if isinstance(item, Reals):
            raise ValueError("give Reals a dimension in place of putting it in a list")
        self.item, self.longest, self.distinct, self.dimensions = item, longest, distinct, item.dimensions

    def draw(self, random: Random, sizes: Sizes, reach: int) -> Any:
        items = [self.item.draw(random, sizes, reach)]
        habit = random.choice([0, 0, 0.3, 0.9])  # of repeating an earlier item
        for _ in range(some_count(random, self.longest, reach) - 1):
            repeat = not self.distinct and random.random() < habit
            items.append(random.choice(items) if repeat else self.item.draw(random, sizes, reach))
        if self.distinct and isinstance(self.item, Index):
            places = range(sizes[self.dimensions[0]])
            return random.sample(places, min(len(items), len(places)))
        return [item for k, item in enumerate(items) if not (self.distinct and item in items[:k])]

    def extreme(self, random: Random, sizes: Sizes) -> Any:
        """One item, and then another for as long as the list allows."""
        if self.distinct:
            return self.draw(random, sizes, random.choice([1, 2, ANY_SIZE]))
        first, other = self.item.extreme(random, sizes), self.item.extreme(random, sizes)
        return [first] + [other] * (self.longest - 1)

    def without(self, value: Any, dimension: str, k: int) -> Any:
        return [kept for item in value if (kept := self.item.without(item, dimension, k)) is not GONE] or GONE

    def simpler(self, value: Any) -> Iterator[Any]:
        if len(value) > 1:
            yield from (value[:k] + value[k + 1 :] for k in reversed(range(len(value))))
        for k, item in enumerate(value):
            others = (other for other in self.item.simpler(item) if not (self.distinct and other in value))
            yield from ([*value[:k], other, *value[k + 1 :]] for other in others)

    def varied(self, value: Any, random: Random, sizes: Sizes) -> Any:
        k, new = (
            random.randrange(len(value)),
            random.choice([*value, self.item.draw(random, sizes, ANY_SIZE)]),
        )
        changed = [*value[:k], self.item.varied(value[k], random, sizes), *value[k + 1 :]]
        items = random.choice([changed, changed, changed, [*value, new], value[:k] + value[k + 1 :]])
        repeats = self.distinct and any(item in items[:j] for j, item in enumerate(items))
        return items if 0 < len(items) <= self.longest and not repeats else value

    def argument(self, value: Any) -> Any:
        return [self.item.argument(item) for item in value]


class TupleOf(Parameter):
    """A tuple of parts that are not Reals. Their names serve languages that name a list's parts."""

    def __init__(self, **parts: Parameter) -> None:
        self.parts = parts
        self.dimensions = tuple(name for part in parts.values() for name in part.dimensions)

    def draw(self, random: Random, sizes: Sizes, reach: int) -> Any:
        return [part.draw(random, sizes, reach) for part in self.parts.values()]

    def extreme(self, random: Random, sizes: Sizes) -> Any:
        return [part.extreme(random, sizes) for part in self.parts.values()]

    def without(self, value: Any, dimension: str, k: int) -> Any:
        kept = [
            part.without(item, dimension, k) for part, item in zip(self.parts.values(), value, strict=True)
        ]
        return GONE if GONE in kept else kept

    def simpler(self, value: Any) -> Iterator[Any]:
        for k, part in enumerate(self.parts.values()):
            yield from ([*value[:k], other, *value[k + 1 :]] for other in part.simpler(value[k]))

    def varied(self, value: Any, random: Random, sizes: Sizes) -> Any:
        k, part = random.choice(list(enumerate(self.parts.values())))
        return [*value[:k], part.varied(value[k], random, sizes), *value[k + 1 :]]

    def argument(self, value: Any) -> Any:
        return tuple(part.argument(item) for part, item in zip(self.parts.values(), value, strict=True))


def some_count(random: Random, most: int, reach: int) -> int:
    """From 1 to `most`, and at most `reach`. Faults gather at the largest size, so it is drawn often."""
    most = min(most, reach)
    return most if random.random() < 0.25 else random.randint(1, most)
