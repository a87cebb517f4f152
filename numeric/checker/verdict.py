"""Checking a rewrite: sampling in one process, proving in another, and one verdict from the two."""

import mmap
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from ...proofs.errors import InputError
from ...proofs.isolated import Stopped, run_isolated
from ..user_code.state import uses_jax
from ..user_code.worlds import World
from .contracts import CONTRACTS, Contract
from .jobs import Jobs
from .results import ONLY_INVARIANTS, CheckResult
from .subjects import Subject, command_subject, old_subject, subject_of

SECONDS_PER_CALL = 10.0
NOT_TRACEABLE = "only a Python function at the top level of an importable file can be traced"


def check(
    contract: str | Contract,
    function: str | Callable[..., Any] | None = None,
    *,
    against: str | Callable[..., Any] | None = None,
    command: str | None = None,
    invariants_only: bool = False,
    seed: int = 0,
    seconds: float = SECONDS_PER_CALL,
) -> CheckResult:
    """Prove that a function, or "FILE.py:FUNCTION", is the contract's model, or find where it is not."""
    terms = _contract(contract)
    if (function is None) == (command is None):
        raise InputError(
            "Name one function or one command to check.", "Write FILE.py:FUNCTION, or use --command."
        )
    if invariants_only and (against or not terms.invariants):
        cause = "--invariants-only compares with nothing" if against else f"`{terms.name}` has no invariants"
        raise InputError(f"{cause}.", "Leave out --against." if against else "List some in its @contract.")
    new = command_subject(command or "") if function is None else subject_of(function)
    with tempfile.TemporaryDirectory() as scratch:
        old = old_subject(against, new, Path(scratch).resolve()) if against else None
        found = _run(Jobs(terms, new, old, invariants_only, seed, seconds))
    return CheckResult(terms.name, str(new), str(old or "the model"), **found)


def assert_same_model(
    contract: str | Contract, function: str | Callable[..., Any] | None = None, **options: Any
) -> CheckResult:
    """`check` as one line of a test. It fails with the same explanation that the command prints."""
    __tracebackhide__ = True
    result = check(contract, function, **options)
    if result.verdict == "differs":
        raise AssertionError(result.explanation())
    return result


def _contract(named: str | Contract) -> Contract:
    if isinstance(named, Contract):
        return named
    file, _, name = named.rpartition(":")
    known = (
        {k: v for k, v in vars(World().load(Path(file))).items() if isinstance(v, Contract)}
        if file
        else CONTRACTS
    )
    if (found := known.get(name) or known.get(name.casefold().replace("-", "_"))) is None:
        raise InputError(
            f"There is no contract `{name}`.",
            f"Choose from {', '.join(known) or 'none'}, or write FILE.py:CONTRACT.",
        )
    return found


def _run(jobs: Jobs) -> dict[str, Any]:
    subjects = [subject for subject in (jobs.new, jobs.old) if subject]
    gap = "" if all(subject.is_python_file for subject in subjects) else NOT_TRACEABLE
    gap = ONLY_INVARIANTS if jobs.invariants_only else gap
    last_cases = [mmap.mmap(-1, 1 << 16) for _ in range(2)]
    work = [partial(jobs.sample, last_cases[0]), partial(jobs.prove, last_cases[1])][: 1 if gap else 2]
    if any(map(_needs_running_jax, subjects)):
        with redirect_stdout(sys.stderr):
            answers = [job() for job in work]
    else:
        answers = run_isolated(work, 3 * jobs.seconds + 70, enough=lambda done: _is_model_fault(done.get(0)))
    sampled, proof = answers[0], answers[1] if len(answers) > 1 else {"gap": gap}
    if isinstance(sampled, Stopped):
        return jobs.crash(sampled, last_cases[0])
    if isinstance(proof, Stopped):
        proof = {"gap": f"the tracing stopped: {proof.reason}"}
    return _verdict(sampled, proof)


def _verdict(sampled: dict[str, Any], proof: dict[str, Any]) -> dict[str, Any]:
    if differences := [found for found in (sampled, proof) if found.get("verdict") == "differs"]:
        return max(differences, key=_is_model_fault)
    if proof["gap"]:
        return sampled | {"reason": proof["gap"]}
    scope = f"all real values at {len(proof['shapes'])} shapes: {'; '.join(proof['shapes'])}"
    return sampled | {"verdict": "proved", "scope": scope, "shapes": proof["shapes"]}


def _needs_running_jax(subject: Subject) -> bool:
    """JAX deadlocks in a process forked from one that has used it."""
    if "jax" not in sys.modules:
        return False
    return (
        uses_jax(subject.function)
        if subject.function
        else bool(subject.file and b"jax" in subject.file.read_bytes())
    )


def _is_model_fault(found: Any) -> bool:
    return isinstance(found, dict) and found.get("cause") == "model"
