"""Terms and formulas, as written. Nothing cancels, so `p/p` still shows its division.

Equal nodes are one object. `and` and `or` guard what follows them, as in Python.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from ...theory import numbers
from .ranges import Domain, Range, enclose

# What each operation means, in any arithmetic: ranges, exact numbers, normal forms, SymPy.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "power": operator.pow,
    "exp": numbers.exp,
    "log": numbers.log,
    "sqrt": numbers.sqrt,
    "max": numbers.maximum,
    "normal_cdf": numbers.normal_cdf,
    "named": lambda value: value,
}
# A comparison is the signs that it allows for left − right.
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<=", "and": "or", "or": "and"}


class Symbol(NamedTuple):
    name: str
    domain: Domain = Domain()


class Loop(NamedTuple):
    """A fold over a list of any length. `body` is one step, written in the two `binders`."""

    items: str
    reordered: bool
    level: int
    body: Term

    @property
    def binders(self) -> tuple[Term, Term]:
        return _binders(self.level)

    def step(self, so_far: Term, item: Term) -> Term:
        return substitute(self.body, dict(zip(self.binders, (so_far, item), strict=True)))


@cache
def _binders(level: int) -> tuple[Term, Term]:
    return term("bound", (), ("so_far", level)), term("bound", (), ("item", level))


class Node:
    __slots__ = ("args", "data", "free", "op", "total")

    def __init__(self, op: str, args: tuple[Any, ...], data: Any) -> None:
        self.op, self.args, self.data = op, args, data
        self.total: bool = all(arg.total for arg in args)  # defined everywhere, as the ranges show
        self.free: frozenset[Node] = _NONE.union(*(arg.free for arg in args)) or _NONE  # unbound binders


_NONE: frozenset[Node] = frozenset()
N = TypeVar("N", bound=Node)


def _binary(op: str, reflected: bool = False) -> Callable[[Term, Any], Any]:
    def method(self: Term, other: Any) -> Any:
        if getattr(other, "ndim", 0):
            return NotImplemented  # NumPy takes over, one element at a time
        sides = (self, lift(other))
        return (formula if op in SIGNS else _arithmetic)(op, sides[::-1] if reflected else sides)

    return method


class Term(Node, numbers.Elementary):
    __slots__ = ("range",)

    def __init__(self, op: str, args: tuple[Term, ...], data: Any) -> None:
        super().__init__(op, args, data)
        self.range: Range = _range(self)
        self.total = self.total and (op not in _PARTIAL or _condition(self).truth is True)
        if op == "bound":
            self.free = frozenset([self])
        if op == "fold":
            self.total = self.total and data.body.total
            self.free |= data.body.free - set(data.binders)

    __add__, __radd__ = _binary("add"), _binary("add", True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", True)
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")
    __eq__, __ne__ = _binary("=="), _binary("!=")
    _real_power, __rpow__, maximum = _binary("power"), _binary("power", True), _binary("max")
    __hash__ = Node.__hash__

    def __pow__(self, exponent: Any) -> Term:
        if not isinstance(exponent, Integral):
            return self._real_power(exponent)  # type: ignore[no-any-return]
        exponent = int(exponent)
        if self.op == "const" and (self.data or exponent >= 0):
            return constant(self.data**exponent)
        if exponent == 0 and self.total:
            return ONE
        return self if exponent == 1 else term("integer_power", (self,), exponent)

    def __neg__(self) -> Term:
        return constant(-self.data) if self.op == "const" else term("neg", (self,))

    def __abs__(self) -> Term:
        return term("max", (self, -self))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def exp(self) -> Term:
        return term("exp", (self,))

    def log(self) -> Term:
        return term("log", (self,))

    def sqrt(self) -> Term:
        return term("sqrt", (self,))

    def normal_cdf(self) -> Term:
        return term("normal_cdf", (self,))


class Formula(Node):
    __slots__ = ("truth",)

    def __init__(self, op: str, args: tuple[Any, ...], data: None) -> None:
        super().__init__(op, args, data)
        if not all(isinstance(arg, Term if op in SIGNS else Formula) for arg in args):
            raise TypeError(f"`{op}` was given a number where a comparison belongs, or the reverse")
        self.truth: bool | None = _truth(op, args)  # wherever it is defined, if the ranges decide

    def __and__(self, other: Formula) -> Formula:
        return conjunction([self, other])

    def __or__(self, other: Formula) -> Formula:
        return formula("or", (self, other))

    def __invert__(self) -> Formula:
        if self.op == "iff":
            return formula("iff", (self.args[0], ~self.args[1]))
        return formula(_OPPOSITE[self.op], self.args if self.op in SIGNS else tuple(~a for a in self.args))

    def iff(self, other: Formula) -> Formula:
        return formula("iff", (self, other))

    def __bool__(self) -> bool:
        if self.truth is None or not self.total:
            raise TypeError(
                "a comparison of symbols is neither true nor false yet, so Python's `if`, `and`, `or`, "
                "`not`, `max` and `a < b < c` cannot be used on it; use all_of, any_of, ~ and maximum"
            )
        return self.truth


_nodes: dict[tuple[Any, ...], Any] = {}


def _node(kind: type[N], op: str, args: tuple[Any, ...], data: Any) -> N:
    key = (op, data, *map(id, args))
    node: N | None = _nodes.get(key)
    if node is None:
        node = _nodes[key] = kind(op, args, data)
    return node


def term(op: str, args: tuple[Term, ...], data: Any = None) -> Term:
    return _node(Term, op, args, data)


def formula(op: str, args: tuple[Any, ...]) -> Formula:
    return _node(Formula, op, args, None)


def constant(value: Fraction | int) -> Term:
    return term("const", (), Fraction(value))


def variable(name: str, domain: Domain = Domain()) -> Term:  # noqa: B008
    return term("var", (), Symbol(name, domain))


def conjunction(parts: Iterable[Formula]) -> Formula:
    flat = [piece for part in parts for piece in conjuncts(part)]
    return flat[0] if len(flat) == 1 else formula("and", tuple(flat))


def conjuncts(whole: Formula) -> list[Formula]:
    if not isinstance(whole, Formula):
        raise TypeError(f"{whole!r} is not a comparison of symbols")
    return [piece for part in whole.args for piece in conjuncts(part)] if whole.op == "and" else [whole]


def rational(value: Any) -> Fraction:
    """A Python number, exactly. A float is its decimal, unless it looks rounded, as `1/3` does."""
    if isinstance(value, Fraction | Integral):
        return value if isinstance(value, Fraction) else Fraction(int(value))
    if isinstance(value, float) and math.isfinite(value) and float(f"{value:.12g}") == value:
        return Fraction(repr(float(value)))
    if isinstance(value, Real):
        raise TypeError(f"{value} looks rounded; write exact numbers: Fraction(1, 3), log(2), exp(1)")
    raise TypeError(f"a {type(value).__name__} stands where a number belongs")


def lift(value: Any) -> Term:
    return value if isinstance(value, Term) else constant(rational(value))


def _arithmetic(op: str, sides: tuple[Term, ...]) -> Term:
    """Fold constants and drop `+ 0` and `* 1`, none of which can hide a partial operation."""
    a, b = sides
    if a.op == b.op == "const" and op in ("add", "sub", "mul", "div") and not (op == "div" and b is ZERO):
        return constant(OPERATIONS[op](a.data, b.data))
    if (op in ("add", "sub") and b is ZERO) or (op in ("mul", "div") and b is ONE):
        return a
    if (op == "add" and a is ZERO) or (op == "mul" and a is ONE):
        return b
    return term(op, sides)


def operate(node: Node, values: list[Any]) -> Any:
    """The node's operation on its arguments' values."""
    return values[0] ** node.data if node.op == "integer_power" else OPERATIONS[node.op](*values)


def _range(node: Term) -> Range:
    if node.op == "const":
        return enclose(node.data)
    if node.op in ("var", "apply"):
        return Domain.range(node.data.domain)
    if node.op == "fold":
        # A sign that holds at the start and that every step keeps.
        for strict in True, False:
            assumed = variable("so far", Domain(Fraction(0), None, strict))
            ends = node.args[0].range, node.data.step(assumed, node.data.binders[1]).range
            if all(end.positive if strict else end.low >= 0 for end in ends):
                return assumed.range
    if node.op in ("fold", "bound", "root"):
        return Range()
    result: Range = operate(node, [arg.range for arg in node.args])
    return result


def _truth(op: str, args: tuple[Any, ...]) -> bool | None:
    if op in SIGNS:
        gap = Range(0, 0) if args[0] is args[1] else args[0].range - args[1].range
        possible = {sign for sign, can in ((-1, gap.low < 0), (0, not gap.nonzero), (1, gap.high > 0)) if can}
        return True if possible <= SIGNS[op] else None if possible & SIGNS[op] else False
    truths = [arg.truth for arg in args]
    if op == "iff":
        return None if None in truths else bool(truths[0] == truths[1])
    decisive = {"or": True, "and": False}[op]
    return decisive if decisive in truths else None if None in truths else not decisive


_PARTIAL = frozenset({"div", "log", "sqrt", "power", "integer_power"})


def _condition(node: Term) -> Formula:
    """What a partial operation asks of its arguments."""
    if node.op == "integer_power" and node.data >= 0:
        return TRUE
    relation = {"div": "!=", "integer_power": "!=", "sqrt": ">=", "log": ">", "power": ">"}[node.op]
    return formula(relation, (node.args[1 if node.op == "div" else 0], ZERO))


@cache
def defined(node: Node) -> Formula:
    """True exactly where evaluation, from left to right, reaches no operation outside its domain."""
    if node.total:
        return TRUE
    if node.op in ("and", "or"):
        reached = [~part if node.op == "and" else part for part in node.args]
        guarded = [(k, defined(part)) for k, part in enumerate(node.args) if not part.total]
        return conjunction(formula("or", (*reached[:k], safe)) if k else safe for k, safe in guarded)
    if isinstance(node, Formula):
        return conjunction(dict.fromkeys(part for arg in node.args for part in conjuncts(defined(arg))))
    partial = [n for n in walk(node) if not n.total and (n.op in _PARTIAL or n.op == "fold")]
    conditions = (defined(n.data.body) if n.op == "fold" else _condition(n) for n in partial)
    return conjunction(condition for condition in conditions if condition.truth is not True)


def walk(*roots: Node, skip: Container[Node] = ()) -> Iterator[Any]:
    """Each node once, after its arguments. The body of a fold is not an argument."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, ready = stack.pop()
        if ready:
            yield node
        elif node not in seen and node not in skip:
            seen.add(node)
            stack.append((node, True))
            stack.extend([(arg, False) for arg in reversed(node.args)])


def everything_in(*roots: Node) -> list[Any]:
    """Like `walk`, and into the bodies of folds too."""
    nodes = list(walk(*roots))
    bodies = [node.data.body for node in nodes if node.op == "fold"]
    return list(dict.fromkeys(nodes + everything_in(*bodies))) if bodies else nodes


def substitute(root: N, replacements: Mapping[Any, Term]) -> N:
    done: dict[Node, Any] = dict(replacements)
    for node in walk(root, skip=replacements):
        data = node.data
        if node.op == "fold":
            unshadowed = {old: new for old, new in replacements.items() if old.free.isdisjoint(data.binders)}
            data = data._replace(body=substitute(data.body, unshadowed))
        done[node] = _node(type(node), node.op, tuple(done[arg] for arg in node.args), data)
    result: N = done[root]
    return result


def within(value: Any, domain: Domain) -> list[Any]:
    """The comparisons that put a value in a domain."""
    low = [] if domain.low is None else [value > domain.low if domain.open_low else value >= domain.low]
    return low + (
        [] if domain.high is None else [value < domain.high if domain.open_high else value <= domain.high]
    )


ZERO, ONE = constant(0), constant(1)
TRUE, FALSE = formula("and", ()), formula("or", ())
