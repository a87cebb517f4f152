"""From a theorem to the kernel's claims, and their verdicts."""

import inspect
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import InputError
from .kernel.rules import Claim, Proof
from .kernel.terms import Formula, walk
from .search.verdicts import Decision, decide
from .statements import Theorem

VERDICTS = ("vacuous", "undefined", "refuted", "unknown", "proved")  # a theorem has the first that a part has
SYMPY_NODES = 250  # SymPy takes seconds on much more
METHODS = {
    "sympy": "identity (SymPy)",
    "identity": "identity",
    "positivity": "positivity certificate",
    "z3": "Z3",
    "induction": "induction on a list",
    "invariant": "induction on a list",
    "reordering": "induction on swaps",
    "exact": "exact arithmetic",
}


@contextmanager
def blaming(theorem: Theorem) -> Iterator[None]:
    """An error while a theorem is being stated is a fault in its file."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        file, first_line = inspect.getfile(theorem.function), theorem.function.__code__.co_firstlineno
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        cause = f"{error}" if type(error) is TypeError else f"{type(error).__name__}: {error}"
        needs_float = re.search("must be real number|'Term'|ufunc", cause)
        raise InputError(
            f"{file}, line {(lines or [first_line])[-1]}: cannot state `{theorem.name}`: {cause}.",
            "Use + - * / ** and the functions of lexproof.proofs, not those of math. " * bool(needs_float)
            + "See docs/own-models.md.",
        ) from None


def claims_of(theorem: Theorem) -> dict[str, Claim]:
    with blaming(theorem):
        parts = theorem.parts(theorem.symbols())
        for part in parts.values():
            for condition in (*part.hypotheses, part.conclusion):
                if not isinstance(condition, Formula):
                    raise TypeError(
                        f"it gives a {type(condition).__name__} where a comparison of its variables belongs"
                    )
    return {label: Claim(part.hypotheses, part.conclusion) for label, part in parts.items()}


def decide_theorem(theorem: Theorem, seconds: float) -> dict[Theorem, dict[str, Decision]]:
    """Each part's decision, for the theorem and each lemma that it assumed. One that fails is left out."""
    decided: dict[Theorem, dict[str, Decision]] = {}
    for lemma in theorem.uses:
        found = decide_theorem(lemma, seconds)
        if all(decision.proof for decision in found[lemma].values()):
            decided |= found
    lemmas = [d.proof for lemma in theorem.uses for d in decided.get(lemma, {}).values() if d.proof]
    claims = claims_of(theorem)
    return decided | {theorem: {label: decide(claim, seconds, lemmas) for label, claim in claims.items()}}


def sympy_opinions(proofs: list[Proof]) -> set[bool]:
    """Whether SymPy agrees with each identity in the proofs that is small enough for it."""
    from .in_sympy import is_identically_zero

    identities = {difference: algebra for proof in proofs for difference, algebra in proof.trail.identities}
    small = [pair for pair in identities.items() if sum(1 for _ in walk(pair[0])) <= SYMPY_NODES]
    return {is_identically_zero(*pair) for pair in small}


def method(proofs: list[Proof], with_sympy: bool = False) -> str:
    rules = {rule for proof in proofs for rule in proof.trail.rules}
    if with_sympy:
        rules = rules - {"identity"} | {"sympy"}
    used = {name: None for rule, name in METHODS.items() if rule in rules}
    return ", ".join(used) or "interval arithmetic"
