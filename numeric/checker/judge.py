"""Running a rewrite on plain floats, and telling a difference from rounding."""

import copy
import json
import mmap
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx

from ...proofs.errors import InputError
from ...proofs.kernel.exact import PRECISION, Exact
from ..user_code.state import uses_jax
from .contracts import Contract
from .limits import quietly
from .programs import RFunction
from .rounding import rounding_noise
from .signatures import Case
from .subjects import Loaded

TIE = 1e-9  # candidates whose log scores are this close are equally good
TIE_FLOAT32 = 1e-4
RELATIVE = {"float64": 1e-9, "float32": 1e-3}
NOT_FINITE, RAISES, HANGS, WRONG_SHAPE, WRONG_VALUE, CHANGES_ARGUMENTS, BREAKS = (
    "not finite",
    "raises",
    "hangs",
    "wrong shape",
    "wrong value",
    "changes its arguments",
    "breaks an invariant",
)


@dataclass
class Failure:
    kind: str
    says: str
    actual: Any = None


class _Broke(Exception):
    def __init__(self, *failure: Any) -> None:
        self.failure = Failure(*failure)


@dataclass
class Judge:
    contract: Contract
    new: Loaded
    old: Loaded | None
    seconds: float  # for one call
    last_case: mmap.mmap  # shared with the parent, which is all that remains if a call kills this process
    unjudged: int = 0  # cases on which the old code itself fails
    precision: str = "float64"
    has_hung: bool = False
    small_entries_count: bool = False  # once exact arithmetic has shown that they differ

    @property
    def uses_jax(self) -> bool:
        return any(uses_jax(loaded.function) for loaded in (self.new, self.old) if loaded)

    def difference(self, case: Case) -> Failure | None:
        try:
            expected = self.expected(case)
        except _Broke:
            self.unjudged += 1
            return None
        try:
            actual = self.well_formed(case, expected)
            if self.agree(case, actual, expected) or self._is_rounding(case, actual, expected):
                return None
            return Failure(WRONG_VALUE, "it gives another result", actual.tolist())
        except _Broke as broke:
            return broke.failure

    def broken_invariants(self, case: Case) -> list[str]:
        def f(*arguments: Any) -> Any:
            result = self.call(self.new, copy.deepcopy(list(arguments)))
            return int(result.item()) if self.contract.chooses else result.astype(self.precision)

        def holds(invariant: Callable[..., bool]) -> bool:
            signature = self.contract.signature
            with suppress(_Broke, ArithmeticError, LookupError, ValueError), np.errstate(all="ignore"):
                return invariant(
                    f, **dict(zip(signature.parameters, signature.arguments(case.values), strict=True))
                )
            return False

        return [name for name, invariant in self.contract.invariants.items() if not holds(invariant)]

    def invariant_failure(self, case: Case) -> Failure | None:
        try:
            actual = self.well_formed(case, self.expected(case))
        except _Broke as broke:
            return broke.failure
        broken = self.broken_invariants(case)
        return Failure(BREAKS, f"it breaks {', '.join(broken)}", actual.tolist()) if broken else None

    def expected(self, case: Case) -> Any:
        if self.old is None:
            return np.array(np.argmax(self.model(case))) if self.contract.chooses else self.model(case)
        result = self.call(self.old, self.contract.signature.arguments(case.values))
        if not (result.size and np.isfinite(result).all()):
            raise _Broke(NOT_FINITE, "")
        return (
            result.reshape(())
            if isinstance(self.old.function, RFunction) and self._is_scalar(case)
            else result
        )

    def _is_scalar(self, case: Case) -> bool:
        return self.contract.chooses or self.model(case).ndim == 0

    def model(self, case: Case) -> Any:
        """The reference in floats, which is quick. No difference is reported on this alone."""
        with suppress(Exception):
            if np.isfinite(result := np.array(self.contract(**case.values), dtype=float)).all():
                return result
        return self.precise(case)

    def precise(self, case: Case) -> Any:
        """The reference in 400-bit arithmetic."""
        exact = self.contract.signature.with_numbers(case.values, lambda name, kind, x: Exact.of(Fraction(x)))
        try:
            with ctx.workprec(PRECISION):
                result = np.array(self.contract(**exact), dtype=object)
                return np.reshape([float(Exact.of(x).value) for x in result.flat], result.shape)
        except Exception as error:
            raise InputError(
                f"The reference of `{self.contract.name}` fails on {case.values}: {error!r}",
                "It must be defined on all its inputs, and use lexproof.theory.numbers, not math or NumPy.",
            ) from None

    def well_formed(self, case: Case, expected: Any) -> Any:
        arguments = self.contract.signature.arguments(case.values)
        self.last_case[:] = json.dumps(case).encode().ljust(len(self.last_case))
        actual = self.call(self.new, arguments)
        if isinstance(self.new.function, RFunction) and actual.shape == (1,) and not expected.shape:
            actual = actual.reshape(())  # R has no scalars
        if actual.shape != expected.shape:
            raise _Broke(
                WRONG_SHAPE, f"its result has shape {actual.shape}, not {expected.shape}", actual.tolist()
            )
        if not np.isfinite(actual).all():
            raise _Broke(NOT_FINITE, "it gives NaN or infinity", actual.tolist())
        if (changed := self._changed(arguments, case.values)) and not self._old_changes_too(case):
            raise _Broke(CHANGES_ARGUMENTS, f"it changes its caller's `{changed}`", actual.tolist())
        return actual

    def _changed(self, arguments: list[Any], values: Mapping[str, Any]) -> str:
        signature = self.contract.signature
        pairs = zip(signature.parameters, arguments, signature.arguments(values), strict=True)
        return next((name for name, now, before in pairs if not _same(now, before)), "")

    def _old_changes_too(self, case: Case) -> bool:
        arguments = self.contract.signature.arguments(case.values)
        return (
            self.old is not None
            and self.call(self.old, arguments) is not None
            and bool(self._changed(arguments, case.values))
        )

    def call(self, loaded: Loaded, arguments: list[Any]) -> Any:
        try:
            with loaded.world, quietly(self.seconds):
                returned = loaded.function(*arguments)
        except TimeoutError:
            self.has_hung = True
            raise _Broke(HANGS, f"it does not return within {self.seconds:g} s") from None
        except (InputError, KeyboardInterrupt):
            raise
        except BaseException as error:
            kind = NOT_FINITE if isinstance(error, OverflowError | FloatingPointError) else RAISES
            raise _Broke(kind, f"it raises {type(error).__name__}: {str(error)[:300]}") from None
        try:
            result = np.array(returned)
            if result.dtype.kind not in "fiuO" or any(
                x is None or isinstance(x, str) for x in result.flat if result.dtype == object
            ):
                raise TypeError
            numbers = result.astype(np.float64)
        except Exception:
            raise _Broke(
                WRONG_SHAPE, f"it returns {repr(returned)[:200]}, which is not an array of numbers"
            ) from None
        if result.dtype == np.float32 or _came_from_jax(loaded, numbers):
            self.precision = "float32"
        return numbers

    def agree(self, case: Case, actual: Any, expected: Any, noise: Any = 0) -> bool:
        if self.contract.chooses:
            if actual == expected:
                return True
            scores = self.precise(case)
            if not all(float(index) in range(len(scores)) for index in (actual, expected)):
                return False
            best = scores.max() if self.old is None else scores[int(expected)]
            return bool(
                abs(scores[int(actual)] - best) <= (TIE if self.precision == "float64" else TIE_FLOAT32)
            )
        limits = np.finfo(self.precision)
        # Subtracting from the largest entry, as in 1 − p, leaves an error that is small only beside it.
        floor = 0 if self.small_entries_count else 16 * float(limits.eps) * np.abs(expected).max()
        floor += 1000 * float(limits.tiny)
        return bool(
            np.all(np.abs(actual - expected) <= RELATIVE[self.precision] * np.abs(expected) + floor + noise)
        )

    def _is_rounding(self, case: Case, actual: Any, expected: Any) -> bool:
        """Some inputs magnify rounding, as a long run at a large γ does. Measure by how much."""
        if self.contract.chooses:
            return False
        precise = self.precise(case)
        if precise.shape != actual.shape:
            return False
        noise = rounding_noise(self.contract, case, precise, float(np.finfo(self.precision).eps))
        return self.agree(case, actual, precise if self.old is None else expected, 30 * noise)


def _same(now: Any, before: Any) -> bool:
    return bool(np.array_equal(now, before)) if isinstance(before, np.ndarray) else repr(now) == repr(before)


def _came_from_jax(loaded: Loaded, numbers: Any) -> bool:
    """JAX computes in float32 unless told otherwise, and `float(x)` or `int(x)` hides that."""
    jax = sys.modules.get("jax")
    if jax is None or jax.config.jax_enable_x64 or not np.array_equal(numbers, numbers.astype(np.float32)):
        return False
    return uses_jax(loaded.function)
