"""Lists of any length, for the models' `sum_over`, `product_over`, `fold` and `each`.

They have no `len` and cannot be looped over, so code that would treat one as finite fails loudly.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NoReturn

from ..theory.numbers import each, fold
from .kernel.terms import Loop, Term, everything_in, lift, substitute, term

_unused_levels = count(-1, -1)


@dataclass(frozen=True)
class Stretch:
    """Zero or more items, each seen through `view`."""

    name: str
    reordered: bool = False
    view: Callable[[Any], Any] = lambda item: item

    def each(self, f: Callable[[Any], Any]) -> Stretch:
        return replace(self, view=lambda item: f(self.view(item)))

    def fold(self, step: Callable[[Term, Any], Any], start: Any) -> Term:
        draft = Loop(self.name, self.reordered, next(_unused_levels), lift(start))
        so_far, item = draft.binders
        body = lift(step(so_far, self.view(item)))
        # Naming the binders by depth makes equal folds one object.
        level = 1 + max((node.data.level for node in everything_in(body) if node.op == "fold"), default=0)
        loop = draft._replace(level=level)
        body = substitute(body, dict(zip(draft.binders, loop.binders, strict=True)))
        return term("fold", (lift(start),), loop._replace(body=body))


class AnyList:
    """Ordinary lists and stretches, end to end."""

    def __init__(self, *parts: list[Any] | Stretch) -> None:
        self.parts, self._was_reordered = parts, False

    def __add__(self, other: AnyList | list[Any]) -> AnyList:
        return AnyList(*self.parts, *(other.parts if isinstance(other, AnyList) else [list(other)]))

    def __radd__(self, other: list[Any]) -> AnyList:
        return AnyList(list(other), *self.parts)

    def each(self, f: Callable[[Any], Any]) -> AnyList:
        return AnyList(*(each(part, f) for part in self.parts))

    def fold(self, step: Callable[[Any, Any], Any], start: Any) -> Any:
        for part in self.parts:
            start = fold(part, step, start)
        return start

    @property
    def reordered(self) -> AnyList:
        if len(self.parts) != 1 or not isinstance(self.parts[0], Stretch):
            raise TypeError("only a theorem's own `Many` parameter can be reordered")
        if self._was_reordered:  # a second would pass for another order, and be the same
            raise TypeError("a list can be reordered only once. Keep the result, and use it again")
        self._was_reordered = True
        return AnyList(replace(self.parts[0], reordered=True))

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(
            "a list of any length can only be used through +, sum_over, product_over, fold and each"
        )

    __iter__ = __len__ = __bool__ = __getitem__ = __eq__ = _refuse
