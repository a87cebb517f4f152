"""Checking a rewrite: sampling in one process, proving in another, and one verdict from the two."""

import json
import mmap
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ...proofs.errors import InputError
from ...proofs.isolated import Stopped, run_isolated
from ..user_code import load_file
from . import findings, proving, sampling
from .contracts import CONTRACTS, Contract
from .judge import HANGS, NOT_FINITE, Failure, Judge
from .programs import Program
from .results import ONLY_INVARIANTS, CheckResult, counterexample
from .signatures import Case
from .state import snapshot, uses_jax
from .subjects import Subject, command_subject, old_subject, subject_of
from .worlds import World

SECONDS_PER_CALL = 10.0
SAMPLING_SECONDS = 10.0
INVARIANT_CASES = 30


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
        return _Check(terms, new, old, invariants_only, seed, seconds).result()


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
        {k: v for k, v in vars(load_file(Path(file))).items() if isinstance(v, Contract)}
        if file
        else CONTRACTS
    )
    if (found := known.get(name) or known.get(name.casefold().replace("-", "_"))) is None:
        raise InputError(
            f"There is no contract `{name}`.",
            f"Choose from {', '.join(known) or 'none'}, or write FILE.py:CONTRACT.",
        )
    return found


class _Differs(Exception):
    def __init__(self, case: Case, failure: Failure) -> None:
        self.case, self.failure = case, failure


@dataclass
class _Check:
    contract: Contract
    new: Subject
    old: Subject | None
    invariants_only: bool
    seed: int
    seconds: float

    def result(self) -> CheckResult:
        gap = self._why_no_proof()
        last_cases = [mmap.mmap(-1, 1 << 16) for _ in range(2)]
        jobs = [partial(self._sample, last_cases[0]), partial(self._prove, last_cases[1])][: 1 if gap else 2]
        if self._holds_running_jax():
            with redirect_stdout(sys.stderr):
                answers = [job() for job in jobs]
        else:
            limit = 3 * self.seconds + 70
            answers = run_isolated(jobs, limit, enough=lambda found: _is_model_fault(found.get(0)))
        sampled, proof = answers[0], answers[1] if len(answers) > 1 else {"gap": gap}
        about = {
            "contract": self.contract.name,
            "function": str(self.new),
            "reference": str(self.old or "the model"),
        }
        if isinstance(sampled, Stopped):
            return CheckResult(**about, **self._crash(sampled, last_cases[0]))
        if isinstance(proof, Stopped):
            proof = {"gap": f"the tracing stopped: {proof.reason}"}
        differences = [found for found in (sampled, proof) if found and found.get("verdict") == "differs"]
        if differences:
            return CheckResult(**about, **max(differences, key=_is_model_fault))
        if proof["gap"]:
            return CheckResult(**about, **sampled, reason=proof["gap"])
        count = f"all real values at {len(proof['shapes'])} shapes"
        return CheckResult(
            **about,
            **sampled | {"verdict": "proved", "scope": f"{count}: {'; '.join(proof['shapes'])}"},
            shapes=proof["shapes"],
        )

    def _why_no_proof(self) -> str:
        if self.invariants_only:
            return ONLY_INVARIANTS
        for subject in filter(None, (self.new, self.old)):
            if not subject.is_python_file:
                return "only a Python function at the top level of an importable file can be traced"
        return ""

    def _holds_running_jax(self) -> bool:
        """JAX deadlocks in a process forked from one that has used it."""
        subjects = [subject for subject in (self.new, self.old) if subject]
        return "jax" in sys.modules and any(
            uses_jax(s.function) if s.function else s.file is not None and b"jax" in s.file.read_bytes()
            for s in subjects
        )

    @contextmanager
    def _judge(self, last_case: mmap.mmap) -> Iterator[Judge]:
        new, old = self.new.load(self.contract), self.old and self.old.load(self.contract)
        try:
            yield Judge(self.contract, new, old, self.seconds, last_case)
        finally:
            for loaded in new, old:
                if loaded and isinstance(loaded.function, Program):
                    loaded.function.close()

    def _sample(self, last_case: mmap.mmap) -> dict[str, Any]:
        with self._judge(last_case) as judge:
            test = judge.invariant_failure if self.invariants_only else judge.difference
            deadline, count, hazard = time.monotonic() + SAMPLING_SECONDS, 0, None
            wanted = self.contract.cases // (4 if self.invariants_only else 1)
            cases = sampling.cases(self.contract, self.new, self.seed, wanted)
            if judge.uses_jax:
                cases = islice(sampling.with_each_shape_reused(self.contract, cases, self.seed), wanted)
            for case in cases:
                count += 1
                if failure := test(case):
                    # A NaN may only be the symptom of a changed model, which is the more useful finding.
                    if failure.kind != NOT_FINITE:
                        found = self._finding(judge, case, failure, count)
                        if found["cause"] == "model" or hazard is None:
                            return found
                        break
                    hazard = hazard or (case, failure, count)
                if time.monotonic() > deadline:
                    break
            if hazard:
                return self._finding(judge, *hazard)
            if judge.unjudged * 2 > count:
                raise InputError(
                    f"{self.old} fails on most inputs, so it cannot be the reference.",
                    "Check it on its own first.",
                )
            skipped = f", apart from {judge.unjudged} on which the reference fails" * bool(judge.unjudged)
            scope = f"{count} sampled inputs{skipped}, at {judge.precision} precision"
            return {"verdict": "sampled", "scope": scope, "invariants": self._invariants(judge, [])}

    def _prove(self, last_case: mmap.mmap) -> dict[str, Any]:
        with self._judge(last_case) as judge:

            def replay(case: Case, surely_apart: bool = False) -> None:
                judge.small_entries_count = surely_apart
                if failure := judge.difference(case):
                    raise _Differs(case, failure)
                judge.small_entries_count = False

            try:
                return asdict(proving.prove(judge, self.new, self.old, replay, self.seed))
            except _Differs as differs:
                return self._finding(judge, differs.case, differs.failure, 0)

    def _finding(self, judge: Judge, case: Case, failure: Failure, tries: int) -> dict[str, Any]:
        test = judge.invariant_failure if self.invariants_only else judge.difference
        case, failure = findings.shrink(self.contract.signature, case, failure, test)
        afresh = self._fails_afresh(judge, case)
        return {
            "verdict": "differs",
            "cause": findings.cause(judge, self.new, self.old, case, failure) if afresh else "model",
            "scope": f"found at sampled input {tries}"
            if tries
            else "found by solving for the branches and results of its trace",
            "reason": failure.says
            + ", though not on every call: it keeps state, or draws random numbers" * (not afresh),
            "invariants": self._invariants(judge, [case], skip=failure.kind == HANGS),
            "counterexample": counterexample(judge, self.new, case, failure),
        }

    def _fails_afresh(self, judge: Judge, case: Case) -> bool:
        if not self.new.is_python_file or self.invariants_only or judge.has_hung:
            return True
        fresh = replace(judge, new=self.new.load_source(World()))
        return fresh.difference(case) is not None or (
            self.new.function is not None and snapshot(fresh.new.function) != snapshot(self.new.function)
        )

    def _invariants(self, judge: Judge, cases: list[Case], skip: bool = False) -> list[dict[str, Any]]:
        broken, deadline = set[str](), time.monotonic() + 2
        for case in [] if skip else [*cases, *self.contract.signature.cases(self.seed, INVARIANT_CASES)]:
            if time.monotonic() < deadline:
                broken.update(judge.broken_invariants(case))
        return (
            [] if skip else [{"name": name, "holds": name not in broken} for name in self.contract.invariants]
        )

    def _crash(self, stop: Stopped, last_case: mmap.mmap) -> dict[str, Any]:
        """The process died or hung beyond recall. If that was during a call, the input is the finding."""
        with suppress(ValueError):
            case = Case(*json.loads(last_case[:]))
            return {
                "verdict": "differs",
                "cause": "model",
                "scope": "found by sampling",
                "reason": f"it never returns ({stop.reason})",
                "counterexample": {"input": case.values, "expected": None, "actual": None, "reproduce": ""},
            }
        raise InputError(
            f"Could not run {self.new}: {stop.reason}.", "Check that its file imports on its own."
        )


def _is_model_fault(found: Any) -> bool:
    return isinstance(found, dict) and found.get("cause") == "model"
