"""The language in which theorems are stated.

A theorem is a function of its variables. It is called once on symbols, to be proved, and many times on
numbers, to be confirmed. Its annotations give each variable's region.
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args, overload

from ..theory.numbers import EXACTLY, Items, Number, Weight, sum_over
from .errors import InputError
from .kernel.ranges import Domain
from .kernel.terms import Symbol, Term, lift, rational, term, variable
from .lists import AnyList, Stretch

Condition: TypeAlias = Any  # a comparison, or several joined by all_of, any_of, iff or ~


def between(low: Any = None, high: Any = None, ends: str = "()") -> Domain:
    """An interval. `ends` is "()", "[]", "(]" or "[)"; a bound may be text such as "1/2", or None."""
    bounds = [None if x is None else Fraction(x) if isinstance(x, str) else rational(x) for x in (low, high)]
    if ends not in ("()", "[]", "(]", "[)") or (
        bounds[0] is not None and bounds[1] is not None and bounds[0] >= bounds[1]
    ):
        raise InputError(f"between({low}, {high}, {ends!r}) is no interval.", 'Write between(0, 1, "[]").')
    return Domain(bounds[0], bounds[1], ends[0] == "(", ends[1] == ")")


class FunctionInto(NamedTuple):
    """Any function whose values lie in the domain."""

    domain: Domain


class ListOfAnyLength:
    """Zero or more items, which functions can be applied to."""


Real: TypeAlias = Annotated[Number, between()]
Positive: TypeAlias = Annotated[Number, between(0)]
Probability: TypeAlias = Annotated[Number, between(0, 1, "[]")]
Item: TypeAlias = Annotated[Any, between()]  # one word, object or cell, known only through functions
Many: TypeAlias = Annotated[Items, ListOfAnyLength()]
RealFunction: TypeAlias = Annotated[Callable[..., Number], FunctionInto(between())]
PositiveFunction: TypeAlias = Annotated[Callable[..., Number], FunctionInto(between(0))]
Kind: TypeAlias = Domain | FunctionInto | ListOfAnyLength


@dataclass(frozen=True, eq=False)
class Statement:
    hypotheses: tuple[Condition, ...]
    conclusion: Condition


class given:
    """given(a > b, g > 0).then(a**g > b**g)"""

    def __init__(self, *hypotheses: Condition) -> None:
        self.hypotheses = tuple(part for each in hypotheses for part in _listed(each))

    def then(self, *conclusions: Condition) -> Statement:
        return Statement(self.hypotheses, all_of(*conclusions))


def all_of(*conditions: Condition) -> Condition:
    return _joined(operator.and_, conditions)


def any_of(*conditions: Condition) -> Condition:
    return _joined(operator.or_, conditions)


def _joined(operation: Callable[[Any, Any], Any], conditions: Sequence[Condition]) -> Condition:
    """One list is the conditions, as for Python's `any`. Among several, a list says that all of it holds."""
    conditions = _listed(conditions[0]) if len(conditions) == 1 else conditions
    if not conditions:
        raise TypeError("there is no condition to state")
    if any(isinstance(part, Statement) for part in conditions):
        raise TypeError("`given` cannot be nested or listed. Return several parts in a dictionary")
    return reduce(operation, [all_of(part) if isinstance(part, Iterable) else part for part in conditions])


def _listed(conditions: Any) -> list[Condition]:
    if isinstance(conditions, str | Mapping):
        raise TypeError(f"a {type(conditions).__name__} stands where a comparison belongs")
    return list(conditions) if isinstance(conditions, Iterable) else [conditions]


def iff(a: Condition, b: Condition) -> Condition:
    a, b = all_of(a), all_of(b)
    return a.iff(b) if hasattr(a, "iff") else b.iff(a) if hasattr(b, "iff") else a == b


def named(label: str, value: Number) -> Number:
    """The value, which the report prints as the label."""
    return term("named", (value,), label) if isinstance(value, Term) else value


def count(items: Items) -> Number:
    return sum_over(items, lambda _: 1)


def reordered(items: Items) -> Items:
    """The same items in any order."""
    if not hasattr(type(items), "reordered"):
        raise TypeError("only a theorem's own `Many` parameter can be reordered")
    return items.reordered


@dataclass
class Loading:
    """While a user's file loads: the modules among which it runs, and each theorem that is made."""

    modules: AbstractContextManager[None] = field(default_factory=nullcontext)
    theorems: list["Theorem"] = field(default_factory=list)


LOADING: ContextVar[Loading] = ContextVar("loading")


@dataclass(frozen=True, eq=False)
class Theorem:
    function: Callable[..., Any]
    source: str = ""
    scope: str = ""
    uses: Sequence["Theorem"] = field(default_factory=tuple)
    origin: Loading = field(default_factory=lambda: LOADING.get(Loading()), repr=False)

    def __post_init__(self) -> None:
        self.origin.theorems.append(self)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def says(self) -> str:
        return inspect.getdoc(self.function) or ""

    def kinds(self) -> dict[str, Kind]:
        """What each parameter ranges over. One with a default and no range has that value alone."""
        found: dict[str, Kind] = {}
        for name, parameter in inspect.signature(self.function, eval_str=True).parameters.items():
            annotation = Real if parameter.annotation is float else parameter.annotation
            if marks := [mark for mark in (*get_args(annotation), annotation) if isinstance(mark, Kind)]:
                found[name] = marks[-1]
            elif parameter.default is not parameter.empty:
                value = rational(parameter.default)
                found[name] = Domain(value, value, False, False)
            else:
                raise TypeError(f"`{name}` needs an annotation such as Real, Positive, Probability or Many")
        return found

    def parts(self, arguments: Mapping[str, Any], exactly: Weight = lift) -> dict[str, Statement]:
        """The function returns a condition, a list of them, a `given(...).then(...)`, or several by label."""
        previous = EXACTLY.set(exactly)
        try:
            with self.origin.modules:
                stated = self.function(**arguments)
        finally:
            EXACTLY.reset(previous)
        labelled = stated if isinstance(stated, dict) else {"": stated}
        if not labelled:
            raise TypeError("it states nothing")
        if len(set(map(str, labelled))) < len(labelled):
            raise TypeError("two of its parts have one label")
        return {str(k): _statement(v) for k, v in labelled.items()}

    def symbols(self) -> dict[str, Any]:
        return {name: _symbol(name, kind) for name, kind in self.kinds().items()}


def _statement(stated: Any) -> Statement:
    if isinstance(stated, Statement):
        return stated
    return Statement((), all_of(stated))


def _symbol(name: str, kind: Kind) -> Any:
    if isinstance(kind, FunctionInto):
        return lambda *arguments: term("apply", tuple(map(lift, arguments)), Symbol(name, kind.domain))
    return variable(name, kind) if isinstance(kind, Domain) else AnyList(Stretch(name))


@overload
def theorem(function: Callable[..., Any]) -> Theorem: ...
@overload
def theorem(
    *, source: str = "", scope: str = "", uses: Sequence[Theorem] = ()
) -> Callable[[Callable[..., Any]], Theorem]: ...
def theorem(
    function: Callable[..., Any] | None = None,
    *,
    source: str = "",
    scope: str = "",
    uses: Sequence[Theorem] = (),
) -> Any:
    """Mark a function as a theorem. `uses` lists theorems, over the same variables, to assume."""
    if function is None:
        return lambda function: Theorem(function, source, scope, uses)
    return Theorem(function, source, scope, uses)
