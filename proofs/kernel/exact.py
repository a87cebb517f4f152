"""Evaluation at a point, with no solver: exact while rational, then in balls that enclose the value."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from numbers import Integral
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz_poly

from ...theory.numbers import Elementary
from .algebra import Algebra, TooLarge
from .ranges import Domain
from .separation import separation_bits
from .terms import SIGNS, Formula, Node, Term, everything_in, operate, rational, substitute, walk, within

PRECISION = 400  # bits
MAX_PRECISION = 1_000_000
Point: TypeAlias = Mapping[str, Term]  # values without variables, under names such as x, len(xs), f(1, 2)
Lookup: TypeAlias = Callable[[str, Domain], "Exact"]
LENGTH = Domain(Fraction(0), Fraction(1000), False, False)


@dataclass(frozen=True)
class Truth:
    """The outcomes that evaluation cannot rule out. None stands for undefined."""

    outcomes: frozenset[bool | None]

    @staticmethod
    def of(value: Truth | bool | None) -> Truth:
        return value if isinstance(value, Truth) else Truth(frozenset([value]))

    def surely(self, outcome: bool | None) -> bool:
        return self.outcomes == {outcome}

    def __and__(self, other: Truth | bool) -> Truth:
        return Truth(self.outcomes - {True} | Truth.of(other).outcomes) if True in self.outcomes else self

    def __or__(self, other: Truth | bool) -> Truth:
        return ~(~self & ~Truth.of(other))

    def __rand__(self, other: bool) -> Truth:
        return Truth.of(other) & self

    def __ror__(self, other: bool) -> Truth:
        return Truth.of(other) | self

    def __invert__(self) -> Truth:
        return Truth(frozenset(None if outcome is None else not outcome for outcome in self.outcomes))

    def iff(self, other: Truth | bool) -> Truth:
        pairs = [(a, b) for a in self.outcomes for b in Truth.of(other).outcomes]
        return Truth(frozenset(None if None in pair else pair[0] == pair[1] for pair in pairs))

    def __bool__(self) -> bool:
        if not (self.surely(True) or self.surely(False)):
            raise ArithmeticError("this comparison cannot be decided at this point")
        return self.surely(True)


def _binary(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[[Exact, Any], Exact]:
    def method(self: Exact, other: Any) -> Exact:
        if type(other) is not Exact:
            if getattr(other, "ndim", 0):
                return NotImplemented  # type: ignore[no-any-return]
            other = Exact.of(other)
        a, b = self.value, other.value
        return Exact(None if a is None or b is None else operation(b, a) if reflected else operation(a, b))

    return method


def _comparison(relation: str) -> Callable[[Exact, Any], Truth]:
    def method(self: Exact, other: Any) -> Truth:
        signs = (self - other).signs()
        return Truth(frozenset(None if sign is None else sign in SIGNS[relation] for sign in signs))

    return method


def _divide(a: Any, b: Any) -> Any:
    return None if b == 0 else a / b


def _power(base: Any, exponent: Any) -> Any:
    if base > 0 and isinstance(exponent, fmpq) and exponent.q == 1 and abs(exponent) <= 64:
        return base ** int(exponent.p)
    return None if base <= 0 else (arb(base).log() * exponent).exp()


def _maximum(a: Any, b: Any) -> Any:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


class Exact(Elementary):
    """A rational, a ball (NaN if it may be undefined), or None if it surely is undefined."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    @staticmethod
    def of(number: Any) -> Exact:
        if isinstance(number, Exact):
            return number
        return _whole(number) if type(number) is int else Exact(fmpq(*rational(number).as_integer_ratio()))

    def signs(self) -> set[int | None]:
        x = self.value
        if x is None:
            return {None}
        if isinstance(x, arb) and not x.is_finite():
            return {-1, 0, 1, None}
        return {1} if x > 0 else {-1} if x < 0 else {0} if x == 0 else {-1, 0, 1}

    __add__, __radd__ = _binary(operator.add), _binary(operator.add, True)
    __sub__, __rsub__ = _binary(operator.sub), _binary(operator.sub, True)
    __mul__, __rmul__ = _binary(operator.mul), _binary(operator.mul, True)
    __truediv__, __rtruediv__ = _binary(_divide), _binary(_divide, True)
    _real_power, __rpow__, maximum = _binary(_power), _binary(_power, True), _binary(_maximum)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))
    __eq__, __ne__ = _comparison("=="), _comparison("!=")  # type: ignore[assignment]
    __hash__ = object.__hash__

    def __pow__(self, exponent: Any) -> Exact:
        if type(exponent) is Exact or not isinstance(exponent, Integral):
            return self._real_power(exponent)
        exponent = int(exponent)
        if None in self.signs():
            return self
        return Exact(self.value**exponent) if exponent >= 0 else 1 / self**-exponent

    def __neg__(self) -> Exact:
        return 0 - self

    def __abs__(self) -> Exact:
        return self.maximum(-self)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def _through(self, function: Callable[[arb], arb], outside: bool = False) -> Exact:
        if self.value is None or outside:
            return Exact(None)
        return self if None in self.signs() else Exact(function(arb(self.value)))

    def exp(self) -> Exact:
        return self._through(arb.exp)

    def log(self) -> Exact:
        return self._through(arb.log, outside=self.signs() <= {-1, 0})

    def sqrt(self) -> Exact:
        return self._through(arb.sqrt, outside=self.signs() == {-1})

    def normal_cdf(self) -> Exact:
        return self._through(lambda x: (-x / arb(2).sqrt()).erfc() / 2)

    def __str__(self) -> str:
        return f"~{self.value.str(30, radius=False)}" if isinstance(self.value, arb) else str(self.value)


@lru_cache(maxsize=256)
def _whole(number: int) -> Exact:
    return Exact(fmpq(number))


def items_of(name: str, reordered: bool, lookup: Lookup) -> list[Exact]:
    """A list at a point. Its reordering sorts it by ranks that the point also gives."""
    places = range(int(str(lookup(f"len({name})", LENGTH))))
    order = (
        sorted(places, key=lambda k: lookup(f"rank({name}[{k}])", Domain()).value) if reordered else places
    )
    return [lookup(f"{name}[{k}]", Domain()) for k in order]


def call_name(function: str, arguments: list[Exact]) -> str:
    return f"{function}({', '.join(map(str, arguments))})"


def _real_roots(coefficients: tuple[int, ...]) -> list[arb]:
    """In rising order, each as often as it occurs."""
    roots: Any = fmpz_poly(list(coefficients)).complex_roots()
    return sorted((z.real for z, times in roots if z.imag == 0 for _ in range(times)), key=arb.mid)


def evaluate(root: Node, lookup: Lookup, is_zero: Callable[[Term], bool], known: dict[Any, Any]) -> Any:
    def settled(node: Term, value: Exact) -> Exact:
        """No ball can show that a value is exactly 0, so algebra has to."""
        return Exact.of(0) if value.signs() == {-1, 0, 1} and is_zero(node) else value

    for node in walk(root, skip=known):
        args = [known[arg] for arg in node.args]
        if node.op in SIGNS:
            value: Any = _comparison(node.op)(settled(node.args[0] - node.args[1], args[0] - args[1]), 0)
        elif node.op == "iff":
            value = args[0].iff(args[1])
        elif isinstance(node, Formula):
            value = reduce(
                operator.and_ if node.op == "and" else operator.or_, args, Truth.of(node.op == "and")
            )
        elif node.op == "const":
            value = Exact.of(node.data)
        elif node.op == "root":
            value = Exact(_real_roots(node.data[0])[node.data[1]])
        elif node.op == "var":
            value = lookup(*node.data)
        elif node.op == "apply":
            doubtful = [arg for arg in args if None in arg.signs()]
            value = doubtful[0] if doubtful else lookup(call_name(node.data.name, args), node.data.domain)
        elif node.op == "fold":
            value, loop = args[0], node.data
            binders = loop.binders
            outer = {n: v for n, v in known.items() if n.free.isdisjoint(binders)}
            for item in items_of(loop.items, loop.reordered, lookup):
                bound = dict(zip(binders, (value, item), strict=True))
                value = evaluate(loop.body, lookup, is_zero, outer | bound)
        else:
            value = settled(node, operate(node, args))
        known[node] = value
    return known[root]


def value_at(root: Node, point: Point, precision: int = PRECISION) -> Any:
    """An Exact or a Truth. Raises KeyError if the point lacks a value or leaves a domain."""

    def lookup(name: str, domain: Domain) -> Exact:
        if "~" in name or not all(value_at(bound, {}).surely(True) for bound in within(point[name], domain)):
            raise KeyError(name)
        value: Exact = value_at(point[name], {}, precision)
        if None in value.signs():
            raise KeyError(name)
        return value

    def is_zero(node: Term) -> bool:
        parts = everything_in(node)
        if any(part.op in ("fold", "apply", "bound") for part in parts):
            return False
        return _vanishes(
            substitute(node, {part: point[part.data.name] for part in parts if part.op == "var"})
        )

    with ctx.workprec(precision):
        return evaluate(root, lookup, is_zero, {})


def _vanishes(number: Term) -> bool:
    """Whether a number is surely 0: by its normal form, or by lying within its separation bound."""
    try:
        algebra = Algebra.of([number])
        top = algebra.spell(algebra.quotient(number).top, "meaning")
    except TooLarge:
        return False
    bits = separation_bits(top)
    if bits is None or bits > MAX_PRECISION // 4:
        return False
    under_roots = {node.args[0] for node in walk(top) if node.op == "sqrt"}
    with ctx.workprec(4 * bits + PRECISION):
        value = evaluate(top, _no_variables, lambda node: node in under_roots and _vanishes(node), {}).value
        return value is not None and bool(abs(arb(value)) < arb(2) ** -bits)


def _no_variables(name: str, _: Domain) -> Exact:
    raise KeyError(name)
