"""The two halves of a check, sampling and proving. Each gives the fields of a result, as JSON."""

import json
import mmap
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

from ...proofs.errors import InputError
from ...proofs.isolated import Stopped
from ..user_code.state import snapshot
from ..user_code.worlds import World
from . import findings, proving, sampling
from .contracts import Contract
from .judge import HANGS, NOT_FINITE, Failure, Judge
from .programs import Program
from .results import counterexample
from .signatures import Case
from .subjects import Subject

SAMPLING_SECONDS = 10.0
INVARIANT_CASES = 30


class _Differs(Exception):
    def __init__(self, case: Case, failure: Failure) -> None:
        self.case, self.failure = case, failure


@dataclass
class Jobs:
    contract: Contract
    new: Subject
    old: Subject | None
    invariants_only: bool
    seed: int
    seconds: float

    @contextmanager
    def _judge(self, last_case: mmap.mmap) -> Iterator[Judge]:
        new, old = self.new.load(self.contract), self.old.load(self.contract) if self.old else None
        try:
            yield Judge(self.contract, new, old, self.seconds, last_case)
        finally:
            for loaded in new, old:
                if loaded and isinstance(loaded.function, Program):
                    loaded.function.close()

    def sample(self, last_case: mmap.mmap) -> dict[str, Any]:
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

    def prove(self, last_case: mmap.mmap) -> dict[str, Any]:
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
            "invariants": [] if failure.kind == HANGS else self._invariants(judge, [case]),
            "counterexample": counterexample(judge, self.new, case, failure),
        }

    def _fails_afresh(self, judge: Judge, case: Case) -> bool:
        if not self.new.is_python_file or self.invariants_only or judge.has_hung:
            return True
        fresh = replace(judge, new=self.new.load_source(World()))
        return fresh.difference(case) is not None or (
            self.new.function is not None and snapshot(fresh.new.function) != snapshot(self.new.function)
        )

    def _invariants(self, judge: Judge, cases: list[Case]) -> list[dict[str, Any]]:
        broken, deadline = set[str](), time.monotonic() + 2
        for case in [*cases, *self.contract.signature.cases(self.seed, INVARIANT_CASES)]:
            if time.monotonic() < deadline:
                broken.update(judge.broken_invariants(case))
        return [{"name": name, "holds": name not in broken} for name in self.contract.invariants]

    def crash(self, stop: Stopped, last_case: mmap.mmap) -> dict[str, Any]:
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
