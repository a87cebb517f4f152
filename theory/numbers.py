"""The arithmetic that the models are written in.

A `Number` is anything with `+ - * / **`: a float, a `Fraction`, an mpmath float, a SymPy expression or
a term of the prover. `Items` is a list, a `Counter` of repeated items, or the prover's stand-in for a
list of any length, which is why the models say `sum_over` where Python would say `sum`.
"""

import math
import operator
import sys
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from functools import reduce
from importlib import import_module
from numbers import Rational
from typing import Any, TypeAlias

Number: TypeAlias = Any
Items: TypeAlias = Any
Weight: TypeAlias = Callable[[Any], Number]

# While a theorem is being stated, this makes the 2 of log(2) an exact number of the prover's.
EXACTLY: ContextVar[Weight] = ContextVar("exactly", default=lambda x: x)


def _apply(function: str, x: Number) -> Number:
    """Apply a function in x's own arithmetic. A fraction has none, and gives a float as its powers do."""
    if hasattr(x, "free_symbols"):
        return getattr(sys.modules["sympy"], function)(x)
    if isinstance(x, float | Rational):
        x = EXACTLY.get()(x)
    if callable(getattr(x, function, None)):  # an mpmath float has an `exp`, but that is its exponent
        return getattr(x, function)()
    return getattr(math if isinstance(x, float | Rational) else import_module("mpmath"), function)(x)


def exp(x: Number) -> Number:
    return _apply("exp", x)


def log(x: Number) -> Number:
    return _apply("log", x)


def log2(x: Number) -> Number:
    return log(x) / log(2 * one_like(x))


def sqrt(x: Number) -> Number:
    return _apply("sqrt", x)


def normal_cdf(x: Number) -> Number:
    """Φ, the standard normal distribution function."""
    if isinstance(x, float | Rational):
        x = EXACTLY.get()(x)
    if hasattr(x, "normal_cdf"):
        return x.normal_cdf()
    return (1 + _apply("erf", x / sqrt(2 * one_like(x)))) / 2


def maximum(a: Number, b: Number) -> Number:
    for x, y in (a, b), (b, a):
        if hasattr(x, "maximum"):
            return x.maximum(y)
        if hasattr(x, "free_symbols"):
            return sys.modules["sympy"].Max(x, y)
    return max(a, b)


def minimum(a: Number, b: Number) -> Number:
    return -maximum(-a, -b)


def one_like(x: Number) -> Number:
    """1 in x's own arithmetic, from which a model builds its constants."""
    return x**0


class Elementary:
    """What follows from exp and log, under the names that NumPy asks a number for."""

    __slots__ = ()

    def log2(self: Number) -> Number:
        return log2(self)

    def log1p(self: Number) -> Number:
        return log(1 + self)

    def expm1(self: Number) -> Number:
        return exp(self) - 1

    def tanh(self: Number) -> Number:
        return 1 - 2 / (exp(2 * self) + 1)


def fold(items: Items, step: Callable[[Number, Any], Number], start: Number) -> Number:
    """Take `step` once for each item, in order."""
    return items.fold(step, start) if hasattr(items, "fold") else reduce(step, items, start)


def _combine(items: Items, f: Weight, operation: Callable[[Number, Number], Number], unit: int) -> Number:
    parts = getattr(items, "parts", [items])
    return reduce(operation, (fold(p, lambda so_far, x: operation(so_far, f(x)), unit) for p in parts))


def sum_over(items: Items, f: Weight) -> Number:
    """Σ f(item)."""
    if isinstance(items, Counter):
        return sum(times * f(item) for item, times in items.items())
    return _combine(items, f, operator.add, 0)


def product_over(items: Items, f: Weight) -> Number:
    """∏ f(item)."""
    return _combine(items.elements() if isinstance(items, Counter) else items, f, operator.mul, 1)


def max_over(items: Items, f: Weight) -> Number:
    """The largest f(item), for an f that is never negative."""
    return _combine(items, f, maximum, 0)


def each(items: Items, f: Callable[[Any], Any]) -> Items:
    """[f(item) for item in items]."""
    return items.each(f) if hasattr(items, "each") else [f(item) for item in items]


def normalised(items: Items, weight: Weight) -> Weight:
    """The distribution over the items that is proportional to `weight`."""
    total = sum_over(items, weight)
    return lambda item: weight(item) / total
