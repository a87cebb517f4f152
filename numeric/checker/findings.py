"""From a failing input to the smallest one, with its cause and the invariants that it breaks."""

import time
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx

from ...proofs.kernel.exact import PRECISION, Exact, evaluate
from ...proofs.kernel.terms import Formula
from .judge import BREAKS, CHANGES_ARGUMENTS, HANGS, NOT_FINITE, RAISES, WRONG_SHAPE, Failure, Judge
from .signatures import Case, Signature
from .subjects import Subject
from .symbolic import DIVIDES_BY_ZERO, NEGATIVE_BASE, NOT_TRACED, Abandoned, Trace
from .tracing import Tracer

SHRINK_SECONDS = 10.0


def shrink(
    signature: Signature, case: Case, failure: Failure, test: Callable[[Case], Failure | None]
) -> tuple[Case, Failure]:
    deadline = time.monotonic() + SHRINK_SECONDS * (failure.kind != HANGS)
    progress = True
    while progress:
        progress = False
        for smaller in signature.smaller(case):
            if time.monotonic() > deadline:
                break
            if (again := test(smaller)) and again.kind == failure.kind:
                case, failure, progress = smaller, again, True
                break
    return case, failure


def cause(judge: Judge, new: Subject, old: Subject | None, case: Case, failure: Failure) -> str:
    """`floating-point` if the same code, run in exact arithmetic, does not fail."""
    if failure.kind in (HANGS, WRONG_SHAPE, CHANGES_ARGUMENTS, BREAKS):
        return "model"
    agrees = None
    if all(subject.is_python_file for subject in (new, old) if subject) and not judge.uses_jax:
        with suppress(Abandoned), ctx.workprec(PRECISION):
            agrees = _agrees_exactly(judge, Tracer(judge.contract, new, old), case, failure)
    return "floating-point" if (failure.kind == NOT_FINITE if agrees is None else agrees) else "model"


def _agrees_exactly(judge: Judge, tracer: Tracer, case: Case, failure: Failure) -> bool | None:
    known: dict[Any, Any] = {
        x: Exact.of(Fraction(repr(value))) for x, (_, value) in tracer.inputs(case).items()
    }

    def value_of(node: Any) -> Any:
        # 400 bits that cannot tell two values apart mean that they are equal.
        value = evaluate(node, lambda name, domain: Exact(None), lambda _: True, known)
        return (
            value.surely(True)
            if isinstance(node, Formula)
            else np.nan
            if value.value is None
            else float(value.value)
        )

    run = tracer.run(case, Trace(value_of))
    gaps = " ".join(run.trace.gaps)
    if NEGATIVE_BASE in gaps or (failure.kind == RAISES and DIVIDES_BY_ZERO in gaps):
        return False
    if (
        run.actual is None
        or run.trace.by_chance
        or NOT_TRACED in gaps
        or not all(x.is_finite for x in (*run.actual.flat, *run.expected.flat))
    ):
        return None
    actual, expected = (
        np.reshape([value_of(x.term) for x in cells.flat], cells.shape)
        for cells in (run.actual, run.expected)
    )
    if judge.contract.chooses and judge.old is None:
        expected = np.array(expected.argmax())
    return actual.shape == expected.shape and judge.agree(case, actual, expected)
