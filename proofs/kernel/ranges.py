"""Interval arithmetic, rounded outward. A term's range holds wherever the term is defined."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from math import inf, nextafter
from typing import NamedTuple


@dataclass(slots=True)
class Range:
    low: float = -inf
    high: float = inf
    open_low: bool = False
    open_high: bool = False

    @property
    def positive(self) -> bool:
        return self.low > 0 or (self.low == 0 and self.open_low)

    @property
    def negative(self) -> bool:
        return self.high < 0 or (self.high == 0 and self.open_high)

    @property
    def nonzero(self) -> bool:
        return self.positive or self.negative

    def __neg__(self) -> Range:
        return Range(-self.high, -self.low, self.open_high, self.open_low)

    def __add__(self, other: Range) -> Range:
        low, high = self.low + other.low, self.high + other.high  # a sum of 0 is always exact
        open_low, open_high = self.open_low or other.open_low, self.open_high or other.open_high
        return Range(low and nextafter(low, -inf), high and nextafter(high, inf), open_low, open_high)

    def __sub__(self, other: Range) -> Range:
        return self + -other

    def __mul__(self, other: Range) -> Range:
        ends = [(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return _hull(
            [_around(a * b) if a and b else (0.0, 0.0) for a, b in ends], self.nonzero and other.nonzero
        )

    def __truediv__(self, other: Range) -> Range:
        if other.high <= 0 and other.low < 0:
            return -(self / -other)
        if other.low < 0:
            return Range()
        return self * _hull([_around(1 / end if end else inf) for end in (other.low, other.high)], True)

    def __pow__(self, exponent: int | Range) -> Range:
        if isinstance(exponent, Range):
            return (exponent * self.log()).exp()
        if exponent < 0:
            return Range(1, 1) / self**-exponent
        if exponent < 2:
            return self if exponent else Range(1, 1)
        half = self ** (exponent // 2)
        size = Range(max(half.low, -half.high, 0.0), max(half.high, -half.low), half.nonzero)
        return size * size * self if exponent % 2 else size * size

    def exp(self) -> Range:
        low = math.exp(min(self.low, 700)) * (1 - _LIBM_ERROR) if self.low > -700 else 0.0
        high = math.exp(max(self.high, -700)) * (1 + _LIBM_ERROR) if self.high < 700 else inf
        return Range(low, high, True, True)

    def log(self) -> Range:
        low = math.log(self.low) if self.low > 0 else -inf
        high = math.log(self.high) if self.high > 0 else inf
        return Range(low - abs(low) * _LIBM_ERROR, high + abs(high) * _LIBM_ERROR)

    def sqrt(self) -> Range:
        ends = [_around(math.sqrt(end)) if end > 0 else (0.0, 0.0) for end in (self.low, self.high)]
        return _hull(ends, self.positive)

    def maximum(self, other: Range) -> Range:
        low = max(self.low, other.low)
        return Range(low, max(self.high, other.high), low == 0 and (self.positive or other.positive))

    def normal_cdf(self) -> Range:
        return Range(0, 1, True, True)


_LIBM_ERROR = 2.0**-44  # hundreds of times what the C library's exp and log lose


def _around(x: float) -> tuple[float, float]:
    """Floats either side of a rounded result, keeping its sign even where it underflowed."""
    low, high = nextafter(x, -inf), nextafter(x, inf)
    return (max(low, 0.0), high) if math.copysign(1, x) > 0 else (low, min(high, 0.0))


def _hull(ends: list[tuple[float, float]], nonzero: bool) -> Range:
    low, high = min(ends)[0], max(end[1] for end in ends)
    return Range(low, high, nonzero and low == 0, nonzero and high == 0)


def enclose(number: Fraction) -> Range:
    nearest = float(number) if abs(number) < 2**1023 else inf if number > 0 else -inf
    if nearest == number:
        return Range(nearest, nearest)
    if math.isinf(nearest):
        return Range(2.0**1022, inf) if number > 0 else Range(-inf, -(2.0**1022))
    return Range(*_around(nearest), True, True)


class Domain(NamedTuple):
    """The values that a variable or a function may take. None is no bound."""

    low: Fraction | None = None
    high: Fraction | None = None
    open_low: bool = True
    open_high: bool = True

    def range(self) -> Range:
        low = -inf if self.low is None else enclose(self.low).low
        return Range(
            low, inf if self.high is None else enclose(self.high).high, self.open_low, self.open_high
        )
