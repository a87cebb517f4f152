"""Everything that a function can reach, so that we can tell whether a call has changed any of it."""

import sys
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from .worlds import is_users

_DATA = (int, float, complex, str, bytes, type(None), np.generic)
_WRAPPERS = ("lexproof.theory.numbers", "lexproof.proofs.lists")  # these wrap a user's function in a closure


def snapshot(function: Any) -> list[str]:
    """Equal before and after a call that keeps no state, and for two loads of the same source."""
    return list(_describe(function, frozenset(), {}))


@cache
def uses_jax(function: Any) -> bool:
    return any(line.startswith("library jax") for line in snapshot(function))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes(inner)


def _describe(thing: Any, names: frozenset[str], seen: dict[Any, Any]) -> Iterator[str]:
    """`names` are those that the code in hand mentions: of a module, only they can matter."""
    if isinstance(thing, _DATA):
        yield repr(thing)
        return
    key = (id(thing), names if isinstance(thing, ModuleType) else None)
    if key in seen:
        return
    seen[key] = thing
    held: list[Any] = []
    if isinstance(thing, np.ndarray):
        yield f"{thing.shape} {hash(thing.tobytes())}"
    elif isinstance(thing, FunctionType) and is_users(thing.__code__.co_filename):
        codes = list(_codes(thing.__code__))
        names = frozenset(name for code in codes for name in code.co_names)
        if "@pytest_ar" not in names:  # pytest rewrites the code of asserts
            yield from (
                f"{code.co_code!r} {[c for c in code.co_consts if isinstance(c, _DATA)]}" for code in codes
            )
        local_imports = [name for name in sorted(names) if name not in thing.__globals__]
        held += [
            {
                name: thing.__globals__[name]
                for name in sorted(names)
                if name in thing.__globals__ and name[0] != "@"
            }
        ]
        held += [sys.modules[name] for name in local_imports if name in sys.modules]
        held += [
            thing.__defaults__,
            thing.__kwdefaults__,
            vars(thing),
            [_contents(c) for c in thing.__closure__ or ()],
        ]
    elif isinstance(thing, FunctionType) and str(thing.__module__).startswith(_WRAPPERS):
        held += map(_contents, thing.__closure__ or ())
    elif isinstance(thing, ModuleType):
        own = is_users(vars(thing).get("__file__"))
        yield "module" if own else f"library {thing.__name__}"
        mentioned = {name: vars(thing)[name] for name in sorted(names) if name in vars(thing)}
        held += [
            {
                name: value
                for name, value in mentioned.items()
                if own or isinstance(value, (*_DATA, list, dict, set))
            }
        ]
    elif isinstance(thing, Mapping):
        held += [item for pair in list(thing.items()) for item in pair]
    elif isinstance(thing, list | tuple | set | frozenset | deque | bytearray):
        held += [len(thing), *thing]
    elif isinstance(thing, MethodType):
        held += [thing.__func__, thing.__self__]
    elif isinstance(thing, partial):
        held += [thing.func, thing.args, thing.keywords]
    elif isinstance(thing, Iterator):
        yield f"an iterator, whose position cannot be seen {next(_never_equal)}"
    else:
        yield from _describe_object(thing, held)
    for item in held:
        yield from _describe(item, names, seen)


_never_equal = iter(range(sys.maxsize))


def _contents(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _describe_object(thing: Any, held: list[Any]) -> Iterator[str]:
    kind = thing if isinstance(thing, type) else type(thing)
    module = getattr(thing, "__module__", None) or kind.__module__
    held += [
        getattr(thing, name, None)
        for name in ("__wrapped__", "__func__", "fget")
        if not isinstance(thing, type)
    ]
    if hasattr(thing, "cache_info") and not isinstance(thing, type):
        held.append(thing.cache_info().currsize)
    if kind.__module__ in sys.modules and not is_users(vars(sys.modules[kind.__module__]).get("__file__")):
        yield f"library {kind.__module__ if kind.__module__ != 'builtins' else module} {kind.__name__}"
        if callable(thing) or kind.__module__ == "logging":
            return
    elif isinstance(thing, type):
        held += [
            {k: v for k, v in vars(thing).items() if not k.startswith(("__", "_abc")) or callable(v)},
            thing.__bases__,
        ]
        return
    else:
        held.append(kind)
    held += [
        getattr(thing, "__dict__", None),
        [getattr(thing, slot, None) for slot in getattr(kind, "__slots__", ())],
    ]
