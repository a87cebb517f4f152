"""Numbers that record their arithmetic, and the trace that records the branches taken on them."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from types import FrameType
from typing import Any, ClassVar

import numpy as np

from ...proofs.kernel.terms import ONE, OPERATIONS, ZERO, Formula, Term, constant, formula, walk
from ..user_code.worlds import is_users

MAX_BRANCHES = 2000  # on one path
DIVIDES_BY_ZERO = "can divide by zero"
NEGATIVE_BASE = "can raise a negative number to a real power"
NOT_TRACED = "which is not traced"


class Abandoned(BaseException):
    """The trace cannot go on. Not an Exception, so that the user's own `except` lets it through."""


@dataclass
class Trace:
    """One run. It follows `forced` as far as that goes, and then whatever `value_of` says."""

    value_of: Callable[[Any], Any]
    forced: Sequence[Formula] = ()
    split_max: bool = False
    taken: list[Formula] = field(default_factory=list)
    places: list[tuple[Any, ...]] = field(default_factory=list)  # of each branch, with its direction
    gaps: list[str] = field(default_factory=list)  # why this run proves nothing
    by_chance: str = ""  # the one kind of gap that counts while the file is imported
    operations: int = 0
    _known: dict[Formula, bool] = field(default_factory=dict)

    current: ClassVar[Trace]

    def decide(self, condition: Formula) -> bool:
        if condition.truth is not None:
            return condition.truth
        if condition not in self._known:
            if len(self.taken) >= MAX_BRANCHES:
                raise Abandoned(f"one path has over {MAX_BRANCHES} branches")
            if len(self.taken) >= len(self.forced):
                outcome = bool(self.value_of(condition))
            elif any(self.forced[len(self.taken)] is side for side in (condition, ~condition)):
                outcome = self.forced[len(self.taken)] is condition
            else:
                raise Abandoned("it takes different branches each time it is run")
            frame = user_frame()
            self.taken.append(condition if outcome else ~condition)
            self.places.append((frame and (frame.f_code.co_filename, frame.f_lineno, frame.f_lasti), outcome))
            self._known |= {condition: outcome, ~condition: not outcome}
        return self._known[condition]

    def leave(self, what: str) -> None:
        frame = user_frame()
        self.gaps.append(
            f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno} {what}" if frame else f"it {what}"
        )


def user_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe(1)
    while frame and not is_users(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def _operator(function: Callable[[Any, Any], Any], order: int = 1) -> Callable[[Symbolic, Any], Any]:
    def method(self: Symbolic, other: Any) -> Any:
        if isinstance(other, np.ndarray | list | tuple) and function.__name__ in _UFUNCS:
            return _UFUNCS[function.__name__](*(self, other)[::order])
        result = function(*(self, other)[::order]) if isinstance(other, NUMBERS) else NotImplemented
        return np.bool_(result) if isinstance(result, bool) else result  # see look_alikes.py

    return method


def _leaving(function: Callable[..., Any], what: str) -> Callable[..., Any]:
    """Whatever cannot be recorded gets the plain value, which ends all hope of a proof."""

    def method(*arguments: Any) -> Any:
        result = function(*(x.plain(what) if isinstance(x, Symbolic) else x for x in arguments))
        return lift(result) if isinstance(result, float) and function is not float else result

    return method


def _finite(*numbers: Symbolic) -> bool:
    return all(isinstance(number.term, Term) for number in numbers)


def _by_ieee(ufunc: np.ufunc, *numbers: Symbolic) -> Any:
    """Beside an infinity, a NaN or a zero divisor, only a number's sign matters."""
    needs_sign = ufunc in (np.multiply, np.divide) and not any(x.is_nan for x in numbers)
    stand_ins = [
        x.term if not _finite(x) else float(x > 0) - float(x < 0) if needs_sign else 0.0 for x in numbers
    ]
    with np.errstate(all="ignore"):
        result = ufunc(*stand_ins)
    return bool(result) if result.dtype == bool else lift(result)


def _arithmetic(op: str, ufunc: np.ufunc) -> Callable[[Any, Any], Symbolic]:
    def function(left: Any, right: Any) -> Symbolic:
        a, b = lift(left), lift(right)
        Trace.current.operations += 1
        if not _finite(a, b) or (op == "div" and _outside_domain(b.term != ZERO, DIVIDES_BY_ZERO)):
            return _by_ieee(ufunc, a, b)  # type: ignore[no-any-return]
        # Whatever is not defined has become a NaN or an infinity by now, so 0 absorbs the rest.
        if (op in ("mul", "div") and a.term is ZERO) or (op == "mul" and b.term is ZERO):
            return Symbolic(ZERO)
        return Symbolic(OPERATIONS[op](a.term, b.term))

    function.__name__ = ufunc.__name__
    return function


def _comparison(relation: str, ufunc: np.ufunc) -> Callable[[Any, Any], bool]:
    def function(left: Any, right: Any) -> bool:
        a, b = lift(left), lift(right)
        if not _finite(a, b):
            return _by_ieee(ufunc, a, b)  # type: ignore[no-any-return]
        if a.term.op == b.term.op == "const":
            return bool(ufunc(a.term.data, b.term.data))
        return Trace.current.decide(formula(relation, (a.term, b.term)))

    function.__name__ = ufunc.__name__
    return function


def _outside_domain(inside: Formula, what: str) -> bool:
    if Trace.current.decide(inside):
        return False
    if inside.truth is None:
        Trace.current.leave(what)
    return True


add, subtract = _arithmetic("add", np.add), _arithmetic("sub", np.subtract)
multiply, divide = _arithmetic("mul", np.multiply), _arithmetic("div", np.divide)
less, less_equal = _comparison("<", np.less), _comparison("<=", np.less_equal)
greater, greater_equal = _comparison(">", np.greater), _comparison(">=", np.greater_equal)
equal, not_equal = _comparison("==", np.equal), _comparison("!=", np.not_equal)


def power(left: Any, right: Any) -> Symbolic:
    base, exponent = lift(left), lift(right)
    if not _finite(base, exponent):
        if base.is_nan or exponent.is_nan:  # nan**0 and 1**nan are 1
            return lift(1 if exponent == 0 or base == 1 else math.nan)
        return _leaving(np.power, "takes a power of infinity")(base, exponent)  # type: ignore[no-any-return]
    if (
        exponent.term.op == "const"
        and exponent.term.data.denominator == 1
        and abs(exponent.term.data) <= 1000
    ):
        whole = Symbolic(base.term ** abs(int(exponent.term.data)))
        return whole if exponent.term.data >= 0 else divide(1, whole)
    if base > 0:
        return Symbolic(base.term**exponent.term)
    if base == 0:
        return lift(0 if exponent > 0 else 1 if exponent == 0 else math.inf)
    Trace.current.leave(NEGATIVE_BASE)
    return lift(math.nan)


def maximum(left: Any, right: Any) -> Symbolic:
    a, b = lift(left), lift(right)
    if a.is_nan or b.is_nan:
        return lift(math.nan)
    # The largest of several scores usually cancels, so it is kept whole. A floor or a ceiling is a branch.
    may_cancel = _finite(a, b) and not Trace.current.split_max and "const" not in (a.term.op, b.term.op)
    if may_cancel and (a.term < b.term).truth is None:
        return Symbolic(a.term.maximum(b.term))
    if _finite(a) and a.term.op == "const":
        a, b = b, a
    return b if a < b else a


def minimum(left: Any, right: Any) -> Symbolic:
    return -maximum(-lift(left), -lift(right))


_OPERATORS = (
    add,
    subtract,
    multiply,
    divide,
    power,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
)
_UFUNCS: dict[str, np.ufunc] = {f.__name__: getattr(np, f.__name__) for f in _OPERATORS}


class Symbolic:
    """Stands in for a float. `term` is a plain float only if that is infinite or NaN."""

    __slots__ = ("term",)
    shape, ndim, size = (), 0, 1

    def __init__(self, term: Any) -> None:
        self.term = term

    @property
    def is_nan(self) -> bool:
        return isinstance(self.term, float) and math.isnan(self.term)

    @property
    def is_finite(self) -> bool:
        return _finite(self)

    def plain(self, what: str) -> float:
        if not self.is_finite or self.term.op == "const":
            return float(self.term.data if self.is_finite else self.term)
        if any(node.op == "var" for node in walk(self.term)):
            Trace.current.leave(f"{what}, which takes a value out of the trace")
        return float(Trace.current.value_of(self.term))

    __add__, __radd__, __sub__, __rsub__ = (
        _operator(add),
        _operator(add, -1),
        _operator(subtract),
        _operator(subtract, -1),
    )
    __mul__, __rmul__ = _operator(multiply), _operator(multiply, -1)
    __truediv__, __rtruediv__ = _operator(divide), _operator(divide, -1)
    __pow__, __rpow__ = _operator(power), _operator(power, -1)
    __lt__, __le__, __gt__, __ge__ = map(_operator, (less, less_equal, greater, greater_equal))
    __eq__, __ne__ = _operator(equal), _operator(not_equal)
    __float__, __int__ = _leaving(float, "needs a plain float"), _leaving(int, "converts to int")
    __round__, __floor__, __ceil__ = (_leaving(f, "rounds") for f in (round, math.floor, math.ceil))
    __floordiv__, __mod__ = _leaving(operator.floordiv, "uses //"), _leaving(operator.mod, "uses %")
    __hash__ = _leaving(hash, "uses a number as a key")
    __repr__, __format__ = (_leaving(f, "makes text of a number") for f in (repr, format))
    maximum = maximum

    def __neg__(self) -> Symbolic:
        return Symbolic(self.term.args[0] if self.is_finite and self.term.op == "neg" else -self.term)

    def __abs__(self) -> Symbolic:
        return maximum(self, -self)

    def __bool__(self) -> bool:
        return not_equal(self, 0)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        from .arrays import apply_ufunc

        return apply_ufunc(ufunc, method, *inputs, **options)

    def _itself(self, *_: Any) -> Symbolic:
        return self

    __pos__ = __copy__ = __deepcopy__ = item = tolist = copy = sum = prod = squeeze = conjugate = _itself

    def exp(self) -> Symbolic:
        if not self.is_finite:
            return lift(math.exp(self.term))
        return Symbolic(ONE if self.term is ZERO else self.term.exp())

    def log(self) -> Symbolic:
        if not self.is_finite:
            return lift(math.inf if self.term > 0 else math.nan)
        if _outside_domain(self.term > ZERO, "can take the log of a number that is not positive"):
            return lift(-math.inf if self == 0 else math.nan)
        return Symbolic(ZERO if self.term is ONE else self.term.log())

    def sqrt(self) -> Symbolic:
        return power(self, 0.5)


NUMBERS = (Symbolic, int, float, Fraction, np.integer, np.floating, np.bool_)


def lift(number: Any) -> Symbolic:
    """A float means its shortest decimal."""
    if isinstance(number, Symbolic):
        return number
    if number is math.e or number is np.e:
        return Symbolic(ONE.exp())
    if isinstance(number, float | np.floating):
        return Symbolic(constant(Fraction(repr(float(number)))) if math.isfinite(number) else float(number))
    if isinstance(number, NUMBERS):
        return Symbolic(constant(number if isinstance(number, Fraction) else int(number)))
    raise TypeError(f"{type(number).__name__} is not a number")
