"""Proving theorems and deciding claims, each in a process of its own. This is the Python API for both."""

import importlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from ..proofs import certificates
from ..proofs.claims import read_claim
from ..proofs.errors import InputError
from ..proofs.isolated import Stopped, run_isolated
from ..proofs.kernel.exact import Point
from ..proofs.kernel.rules import Proof
from ..proofs.notation import exact_text
from ..proofs.search.verdicts import Decision, decide
from ..proofs.statements import LOADING, Loading, Theorem
from ..proofs.theorem_proofs import VERDICTS, blaming, decide_theorem, method, sympy_opinions
from ..proofs.theorems import THEOREMS, theorems_in
from .confirmation import confirm
from .user_code.worlds import World

SECONDS = 60.0
CLAIM_SECONDS = 20.0
ADVICE = (
    "Bound each variable, fix a hard one (such as an exponent) at a value, prove a step first and name it in "
    "`uses`, or allow more time with --timeout. About a fold, state enough that each step keeps it true."
)


@dataclass
class TheoremResult:
    name: str
    verdict: str
    scope: str
    method: str = "none"
    axioms: list[str] = field(default_factory=list)
    samples: int = 0
    reason: str = ""
    witness: dict[str, str] = field(default_factory=dict)  # where it fails
    certificate: dict[str, str] = field(default_factory=dict)  # file name → text, if asked for

    def failure(self) -> str:
        return f"{self.name} is {self.verdict}: {self.reason}{point_text(self.witness)}"


@dataclass
class ClaimResult:
    verdict: str
    witness: dict[str, str] = field(default_factory=dict)
    reason: str = ""
    method: str = "none"
    axioms: list[str] = field(default_factory=list)


def find_theorems(which: str | Path = "") -> list[Theorem]:
    """The theorems of a Python file, or those of ours whose names match a pattern."""
    file, _, name = str(which).rpartition(":")
    if file.lower().endswith(".py"):
        found = _theorems_of(Path(file))
        if named := [theorem for theorem in found if theorem.name == name]:
            return named
        raise InputError(f"{file} has no theorem {name!r}.", f"It has {', '.join(t.name for t in found)}.")
    if str(which).lower().endswith(".py"):
        return _theorems_of(Path(which))
    pattern = str(which).casefold()
    if exact := [theorem for name, theorem in THEOREMS.items() if fnmatch(name.casefold(), pattern)]:
        return exact
    if partly := [theorem for name, theorem in THEOREMS.items() if pattern in name.casefold()]:
        return partly
    raise InputError(f"No theorem matches {str(which)!r}.", "`lexproof prove` lists them all.")


def _theorems_of(file: Path) -> list[Theorem]:
    """Its neighbours are loaded afresh too, since they may have changed, or share a name with others."""
    world = World()
    loading = Loading(world)
    previous = LOADING.set(loading)
    try:
        module = world.load(file)
    finally:
        LOADING.reset(previous)
    defined = [theorem for theorem in loading.theorems if theorem.function.__globals__ is vars(module)]
    found = list(dict.fromkeys(theorems_in(module) + defined))
    if not found:
        raise InputError(f"{file} has no theorem.", "Mark each with @theorem.")
    if repeated := [name for name, times in Counter(theorem.name for theorem in found).items() if times > 1]:
        raise InputError(f"{file} has two theorems named `{repeated[0]}`.", "Give each a name of its own.")
    return found


def prove(
    theorems: str | Path | Theorem | Sequence[Theorem] = "",
    *,
    seconds: float = SECONDS,
    seed: int = 0,
    certify: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[TheoremResult]:
    """Prove each theorem afresh and confirm it by sampling."""
    if isinstance(theorems, str | Path):
        theorems = find_theorems(theorems)
    chosen = list(theorems) if isinstance(theorems, Iterable) else [theorems]
    if not chosen or not all(isinstance(theorem, Theorem) for theorem in chosen):
        raise InputError("There is no theorem to prove.", "Mark each function with @theorem.")
    load_solvers(chosen)
    jobs = [partial(_prove, theorem, seconds / 2, seed, certify) for theorem in chosen]
    return [
        TheoremResult(theorem.name, "unknown", _scope(theorem), reason=f"{result.reason}. {ADVICE}")
        if isinstance(result, Stopped)
        else TheoremResult(**result)
        for theorem, result in zip(chosen, run_isolated(jobs, seconds, progress), strict=True)
    ]


def assert_proved(theorems: str | Path | Theorem | Sequence[Theorem], *, seconds: float = SECONDS) -> None:
    """For a test: fail, with each reason and counterexample, unless every theorem is proved."""
    __tracebackhide__ = True
    if failures := [r.failure() for r in prove(theorems, seconds=seconds) if r.verdict != "proved"]:
        raise AssertionError("\n".join(failures))


def load_solvers(theorems: Iterable[Theorem] = ()) -> None:
    """Once here, rather than in every process that is forked."""
    for library in "z3", "sympy", *[".fidelity"] * any(map(_is_a_users, theorems)):
        importlib.import_module(library, __package__)


def _is_a_users(theorem: Theorem) -> bool:
    return THEOREMS.get(theorem.name) is not theorem


def with_lemmas(theorems: Sequence[Theorem]) -> list[Theorem]:
    return [lemma for theorem in theorems for lemma in with_lemmas(theorem.uses)] + list(theorems)


def vet(theorem: Theorem) -> None:
    """Refuse a user's theorem whose code the prover would misread. The tests do this for ours."""
    for each in dict.fromkeys(with_lemmas([theorem])):
        if _is_a_users(each):
            from .fidelity import require_faithful

            require_faithful(each)


def _scope(theorem: Theorem) -> str:
    return theorem.scope or "the region that its statement gives"


def _prove(theorem: Theorem, seconds: float, seed: int, certify: bool) -> dict[str, Any]:
    vet(theorem)
    decided = decide_theorem(theorem, seconds)
    decisions = decided[theorem]
    label, worst = min(decisions.items(), key=lambda part: VERDICTS.index(part[1].verdict))
    result = TheoremResult(theorem.name, worst.verdict, _scope(theorem))
    if worst.verdict != "proved":
        result.reason = (
            f"{label}: " * bool(label) + worst.reason + f". {ADVICE}" * (worst.verdict == "unknown")
        )
        result.witness = _spelled(worst.point)
        return asdict(result)
    with blaming(theorem):
        sampled = confirm(theorem, {label: decision.point for label, decision in decisions.items()}, seed)
    result.samples, proofs = sampled.samples, _proofs(decisions)
    opinions = sympy_opinions(proofs)
    if sampled.disagreement is not None:
        result.verdict, result.witness = "unknown", sampled.disagreement
        result.reason = f"{sampled.part}: " * bool(sampled.part) + (
            "a sample disagrees with the proof, so the statement differs between symbols and numbers"
        )
    elif not sampled.samples:
        result.verdict, result.reason = "unknown", "it has a proof, but no sample could confirm it"
    elif False in opinions:
        result.verdict, result.reason = "unknown", "SymPy disagrees with an identity in the proof"
    else:
        result.method = method(proofs, with_sympy=True in opinions)
        result.axioms = sorted({axiom for proof in proofs for axiom in proof.trail.axioms})
        for each, parts in decided.items() if certify else ():
            problems = dict.fromkeys(text for proof in _proofs(parts) for text in proof.trail.solver_problems)
            result.certificate |= {f"{each.name}.{k + 1}.smt2": text for k, text in enumerate(problems)}
            result.certificate[f"{each.name}.json"] = certificates.encode(each, parts)
    return asdict(result)


def _proofs(decisions: dict[str, Decision]) -> list[Proof]:
    return [decision.proof for decision in decisions.values() if decision.proof]


def claim(statement: str, given: Sequence[str] = (), *, seconds: float = CLAIM_SECONDS) -> ClaimResult:
    """Decide a claim written as a Python expression over real variables."""
    parsed = read_claim(statement, [given] if isinstance(given, str) else given)

    def job() -> dict[str, Any]:
        decision = decide(parsed, seconds * 0.85)
        result = ClaimResult(decision.verdict, _spelled(decision.point), decision.reason)
        if decision.proof:
            result.method, result.axioms = method([decision.proof]), sorted(decision.proof.trail.axioms)
        return asdict(result)

    (result,) = run_isolated([job], seconds)
    return (
        ClaimResult("unknown", reason=result.reason) if isinstance(result, Stopped) else ClaimResult(**result)
    )


def point_text(witness: dict[str, str]) -> str:
    return "".join(f"\n  {name} = {value}" for name, value in witness.items())


def _spelled(point: Point) -> dict[str, str]:
    return {name: exact_text(value) for name, value in sorted(point.items())}
