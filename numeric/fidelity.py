"""Whether a user's theorem does on symbols what it does on numbers. A proof covers only the first."""

import random
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from functools import _lru_cache_wrapper, cache
from types import FrameType
from typing import Any
from unittest.mock import patch

from ..proofs.kernel.ranges import Domain
from ..proofs.kernel.terms import Node, Term
from ..proofs.lists import AnyList, Stretch
from ..proofs.search.points import RandomPoint
from ..proofs.statements import FunctionInto, Kind, Theorem
from ..proofs.theorem_proofs import blaming, claims_of
from .user_code.state import snapshot
from .user_code.watching import watching
from .user_code.worlds import is_users, name_as_users

FLOAT_RUNS = 30
RESTATEMENTS = 2
Places = set[tuple[str, int, int]]  # file, line and instruction


def require_faithful(theorem: Theorem) -> None:
    """Raises InputError. Call it in a process of its own, since it changes how terms are hashed."""
    first = _stated(theorem)  # this also fills the user's caches, so that the runs below are alike
    name_as_users(theorem.function.__code__.co_filename)
    with blaming(theorem), warnings.catch_warnings(action="ignore"), _uncached(theorem):
        if any(_stated(theorem) != first for _ in range(RESTATEMENTS)):
            raise TypeError("it states something else each time, so it keeps state or draws random numbers")
        arguments = {
            name: AnyList(_Stateless(name)) if isinstance(symbol, AnyList) else symbol
            for name, symbol in theorem.symbols().items()
        }
        with patch.object(Term, "__hash__", _hash_for_the_prover_alone):
            on_symbols = _places(lambda: theorem.parts(arguments))
        draw, apart = random.Random(0), Places()
        for _ in range(FLOAT_RUNS):
            with suppress(ArithmeticError, ValueError, TypeError):  # the point may be outside the region
                if not (apart := on_symbols ^ _places(lambda: _on_floats(theorem, draw))):
                    return
        if apart:
            file, line, _ = min(apart)
            raise TypeError(
                f"line {line} of {file} runs on floats or on symbols, but not on both. "
                "Remove any test of a variable's type, and any `try` around it"
            )


def _stated(theorem: Theorem) -> list[int]:
    return [id(claim.as_formula()) for claim in claims_of(theorem).values()]  # equal formulas are one object


def _uncached(theorem: Theorem) -> ExitStack:
    """A cache hashes variables too, but harmlessly: at worst it computes a value twice."""
    with theorem.origin.modules:
        modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    patches = ExitStack()
    for names in theorem.function.__globals__, *(m for m in modules if is_users(m.get("__file__"))):
        bare = {name: f.__wrapped__ for name, f in names.items() if isinstance(f, _lru_cache_wrapper)}
        patches.enter_context(patch.dict(names, bare) if bare else nullcontext())
    return patches


def _places(job: Callable[[], object]) -> Places:
    found = Places()

    def note(frame: FrameType, event: str, argument: Any) -> None:
        # The methods that dataclasses write have the same file name as code typed at a prompt.
        if not frame.f_globals.get("__name__", "").startswith(("lexproof.", "namedtuple_")):
            found.add((frame.f_code.co_filename, frame.f_lineno or 0, frame.f_lasti))

    with watching(note, opcodes=True):
        job()
    return found


def _hash_for_the_prover_alone(term: Term) -> int:
    if not sys._getframe(1).f_globals.get("__name__", "").startswith("lexproof.proofs."):
        raise TypeError(
            "a variable is in a set, is a dictionary's key, or reaches a cache inside a function. "
            "Python takes two variables to differ though their values may be equal, so use a list"
        )
    return Node.__hash__(term)


@dataclass(frozen=True)
class _Stateless(Stretch):
    """A step runs once on symbols and stands for every item, so it must leave nothing changed."""

    def each(self, f: Callable[[Any], Any]) -> Stretch:
        seen_through = super().each(f)
        seen_through.fold(lambda so_far, _: so_far, 0)  # as a real list does, even if it is never used
        return seen_through

    def fold(self, step: Callable[[Term, Any], Any], start: Any) -> Term:
        before = snapshot((step, self.view))
        result = super().fold(step, start)
        if snapshot((step, self.view)) != before:
            raise TypeError("a step over a list keeps state. It may use only the value so far and the item")
        return result


class _Floats(list[float]):
    @property
    def reordered(self) -> list[float]:
        return self[::-1]


def _on_floats(theorem: Theorem, draw: random.Random) -> None:
    def number(domain: Domain) -> float:
        return float(RandomPoint(draw)("", domain).value)

    def value(kind: Kind) -> Any:
        if isinstance(kind, FunctionInto):
            return cache(lambda *_: number(kind.domain))
        return number(kind) if isinstance(kind, Domain) else _Floats(number(Domain()) for _ in range(2))

    theorem.parts({name: value(kind) for name, kind in theorem.kinds().items()}, lambda x: x)
