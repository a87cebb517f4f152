"""Choosing the shapes at which to prove a rewrite, and deciding whether the proofs amount to `proved`."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from types import FrameType
from typing import Any

import numpy as np

from ..user_code.state import snapshot
from ..user_code.watching import watching
from ..user_code.worlds import World
from .judge import Judge
from .paths import Explorer
from .rare_shapes import rare_cases
from .signatures import Case
from .subjects import Subject
from .symbolic import Abandoned
from .tracing import Tracer

SURVEY_STEPS = 400_000  # of the user's code
SURVEY_CASES = 1200
SEEDS = 60  # of the search for rare shapes
WORK = 12_000  # operations traced, past which no more shapes are added
SECONDS = 2.0  # likewise
USES_JAX = "it uses JAX, whose compiled routines cannot be traced"


@dataclass
class Proving:
    shapes: list[str] = field(default_factory=list)  # each proved on every path, the largest last
    gap: str = ""  # why the verdict is not `proved`


def prove(judge: Judge, new: Subject, old: Subject | None, replay: Callable[..., None], seed: int) -> Proving:
    signature, random, solved = judge.contract.signature, Random(seed), list[Case]()
    uses_jax = judge.uses_jax
    gaps = [USES_JAX] if uses_jax else _differs_from_source(judge, new, old)
    cases = sorted(signature.cases(seed + 1, SURVEY_CASES), key=signature.bulk)
    before, modules = _state(judge), _modules(judge)
    replay(cases[0])
    if _modules(judge) != modules:  # an import inside the function is no state
        before = _state(judge)

    def remembering(case: Case, surely_apart: bool = False) -> None:
        solved.append(case)
        replay(case, surely_apart)

    try:
        coverage = _Coverage(Explorer(Tracer(judge.contract, new, old), remembering, seed), gaps)
    except Abandoned as stop:
        return Proving(gap=str(stop))
    # JAX compiles afresh for each shape, so its code is traced only for the branches at a few.
    needed, lines = ([], set()) if uses_jax else _survey(judge, cases)
    for case in [*needed, *_smallest_telling(judge, cases)]:
        coverage.add(case, required=True)
    coverage.extend(cases, WORK / 6 if uses_jax else WORK)
    coverage.extend(cases[SURVEY_CASES // 4 :: SURVEY_CASES // 24], 0 if uses_jax else WORK * 1.6)
    seeds = [*needed, *solved[:SEEDS], *cases[:: SURVEY_CASES // SEEDS]]
    rare, unmet = ([], "") if uses_jax else rare_cases(judge, new, seeds, random, replay)
    gaps += [unmet] * bool(unmet)
    for case in rare:
        replay(case)
        coverage.add_if_new(case, judge)
    for case in cases[-1], cases[len(cases) * 9 // 10]:
        coverage.probe(case)
    if lines := lines - coverage.lines:
        gaps.append(f"line {min(line for _, line in lines)} runs on floats but on no path that was proved")
    if not uses_jax and _state(judge) != before:
        gaps.insert(0, "it keeps state between calls, so one call says nothing of the next")
    return Proving(
        list(map(signature.shape, sorted(coverage.proved.values(), key=signature.bulk))), next(iter(gaps), "")
    )


class _Coverage:
    """The shapes proved so far, with the branches and lines that their paths took."""

    def __init__(self, explorer: Explorer, gaps: list[str]) -> None:
        self.explorer, self.gaps = explorer, gaps
        self.shape = explorer.tracer.contract.signature.shape
        self.proved: dict[str, Case] = {}
        self.tried: set[str] = set()
        self.places: set[Any] = set()
        self.lines: set[tuple[str, int]] = set()
        gaps += [explorer.tracer.gap] * bool(explorer.tracer.gap)

    def add(self, case: Case, required: bool) -> None:
        if (shape := self.shape(case)) in self.tried:
            return
        self.tried.add(shape)
        outcome = self.explorer.prove_shape(case, with_lines=required)
        if not outcome.gap:
            self.proved[shape] = case
            self.places |= outcome.places
            self.lines |= outcome.lines
        elif outcome.fatal or required:
            self.gaps.append(outcome.gap if outcome.fatal else f"at the shape {shape}, {outcome.gap}")

    def extend(self, cases: list[Case], work: float) -> None:
        """Add ever larger shapes, until the work or the time is spent."""
        start = time.process_time()
        for case in cases:
            began = time.process_time()
            if self.explorer.work > work or began > start + SECONDS:
                return
            self.add(case, required=False)
            if time.process_time() > began + SECONDS / 4:  # the algebra of the next would take far longer
                return

    def add_if_new(self, case: Case, judge: Judge) -> None:
        """A shape that runs lines which no proved path has run must be proved too."""
        self.add(case, required=not _survey(judge, [case])[1] <= self.lines)

    def probe(self, case: Case) -> None:
        if self.shape(case) not in self.proved and (gap := self.explorer.probe_shape(case, self.places)):
            self.gaps.append(gap)


def _state(judge: Judge) -> list[list[str]]:
    found = []
    for loaded in filter(None, (judge.new, judge.old)):
        with loaded.world:
            found.append(snapshot(loaded.function))
    return found


def _modules(judge: Judge) -> set[str]:
    with judge.new.world:
        return set(sys.modules)


def _differs_from_source(judge: Judge, *subjects: Subject | None) -> list[str]:
    """The proof is about the file, so a function given in memory must still be what the file says."""
    for subject in subjects:
        if subject and subject.function:
            fresh = subject.load_source(World())
            with fresh.world:
                from_file = snapshot(fresh.function)
            if from_file != snapshot(subject.function):
                return ["it, or something that it uses, has changed since its file was imported"]
    return []


def _survey(judge: Judge, cases: list[Case]) -> tuple[list[Case], set[tuple[str, int]]]:
    """The smallest cases that between them run every instruction that any case runs, and the lines run."""
    seen: set[tuple[Any, int]] = set()
    lines: set[tuple[str, int]] = set()
    needed, steps = [], 0

    def on_event(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal steps
        if event == "opcode":
            steps += 1
            seen.add((frame.f_code, frame.f_lasti))
        elif event == "line" and frame.f_code.co_name != "<module>":
            lines.add((frame.f_code.co_filename, frame.f_lineno))

    tried = set()
    for k, case in enumerate(cases):
        # Spend the steps evenly, so that slow code still meets the largest cases.
        if steps > SURVEY_STEPS * (k + 100) / len(cases) and k < len(cases) - 1:
            continue
        if (shape := judge.contract.signature.shape(case)) not in tried:
            tried.add(shape)
            count = len(seen)
            with suppress(Exception), watching(on_event, opcodes=True):
                judge.call(judge.new, judge.contract.signature.arguments(case.values))
            needed += [case] * (len(seen) > count)
    return needed, lines


def _smallest_telling(judge: Judge, cases: list[Case]) -> list[Case]:
    """The first cases with two of everything and a result that depends on every input."""
    signature = judge.contract.signature

    def matters(case: Case, name: str) -> bool:
        other = signature.reals[name].draw(Random(0), case.sizes, 0)
        changed = {**case.values, name: other}
        return not np.allclose(judge.model(case), judge.model(Case(case.sizes, changed)), rtol=1e-6, atol=0)

    telling = (
        c
        for c in cases
        if min(c.sizes.values(), default=2) >= 2 and all(matters(c, name) for name in signature.reals)
    )
    return list(islice(telling, 2))
