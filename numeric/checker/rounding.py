"""Measuring how much an input magnifies rounding."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from .contracts import Contract
from .signatures import Case


def rounding_noise(contract: Contract, case: Case, precise: Any, epsilon: float) -> Any:
    """How far each entry of the reference strays when its every operation rounds at random."""
    _Jittery.size, _Jittery.random = epsilon, Random(0)
    jittery = contract.signature.with_numbers(case.values, lambda name, kind, x: _Jittery(x))
    noise = np.zeros(precise.shape)
    with suppress(ArithmeticError, ValueError):
        for _ in range(3):
            noise = np.fmax(noise, np.abs(np.array(contract(**jittery), dtype=float) - precise))
    return noise


class _Jittery(float):
    size, random = 0.0, Random(0)

    def __new__(cls, value: float) -> "_Jittery":
        return super().__new__(cls, value * (1 + cls.size * cls.random.uniform(-1, 1)))

    def exp(self) -> "_Jittery":
        return _Jittery(math.exp(self))

    def log(self) -> "_Jittery":
        return _Jittery(math.log(self))


def _jittered(operation: Callable[[float, float], float], order: int) -> Callable[[float, float], _Jittery]:
    return lambda *sides: _Jittery(operation(*map(float, sides[::order])))


for _name in "add", "sub", "mul", "truediv", "pow":
    setattr(_Jittery, f"__{_name}__", _jittered(getattr(operator, _name), 1))
    setattr(_Jittery, f"__r{_name}__", _jittered(getattr(operator, _name), -1))
