"""Checks on the arguments that the game's functions share."""

import reprlib
from collections.abc import Collection
from numbers import Integral, Real

from ...proofs.errors import InputError

MAX_SAMPLES = 10_000
MAX_SEED = 2**31 - 1


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise InputError(f"`{name}` is {value!r}.", f"Give a whole number from {low} to {high:,}.")


def check_type(name: str, value: object, kind: type, hint: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"`{name}` is {reprlib.repr(value)}, not a `{kind.__name__}`.", hint)


def check_seed(seed: object) -> None:
    check_whole("seed", seed, 0, MAX_SEED)


def check_reasoning(samples: object, lam: object, seed: object) -> None:
    check_whole("samples", samples, 1, MAX_SAMPLES)
    check_seed(seed)
    if not (isinstance(lam, Real) and 0 <= float(lam) <= 1):
        raise InputError(f"λ is {lam!r}.", "Give a number from 0 to 1.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}.", f"Choose from {', '.join(choices)}.")


def missing_extra() -> InputError:
    return InputError(
        "The game needs JAX and optax, from the extra `neural`, which is not installed.",
        'In the lexproof checkout, run `uv sync --extra neural` or `pip install ".[neural]"`.',
    )
