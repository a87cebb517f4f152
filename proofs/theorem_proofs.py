"""From a theorem to the kernel's claims, and their verdicts."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import InputError
from .kernel.rules import Claim, Proof
from .kernel.terms import Formula
from .search.verdicts import Decision, decide
from .statements import Theorem

VERDICTS = ("vacuous", "undefined", "refuted", "unknown", "proved")  # a theorem has the first that a part has
METHODS = {
    "sympy": "identity (SymPy)",
    "identity": "identity",
    "positivity": "positivity certificate",
    "z3": "Z3",
    "induction": "induction on a list",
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
        raise InputError(
            f"{file}, line {(lines or [first_line])[-1]}: cannot state `{theorem.name}`: {error or type(error).__name__}.",
            "Use + - * / ** and the functions of lexproof.theory.numbers, not those of math or NumPy. See docs/own-models.md.",
        ) from None


def claims_of(theorem: Theorem) -> dict[str, Claim]:
    with blaming(theorem):
        parts = theorem.parts(theorem.symbols())
        for part in parts.values():
            for condition in (*part.hypotheses, part.conclusion):
                if not isinstance(condition, Formula):
                    raise TypeError(
                        f"it holds a {type(condition).__name__} where a comparison of its variables belongs"
                    )
    return {label: Claim(part.hypotheses, part.conclusion) for label, part in parts.items()}


def decide_theorem(theorem: Theorem, seconds: float) -> dict[str, Decision]:
    """Each part's decision. Lemmas are proved afresh, and one that fails is simply not assumed."""
    lemmas = [d.proof for lemma in theorem.uses for d in decide_theorem(lemma, seconds).values() if d.proof]
    return {
        label: decide(claim, seconds, lemmas, use_sympy=True) for label, claim in claims_of(theorem).items()
    }


def method(proofs: list[Proof]) -> str:
    rules = {rule for proof in proofs for rule in proof.trail.rules}
    used = [
        name
        for rule, name in METHODS.items()
        if rule in rules and not (rule == "identity" and "sympy" in rules)
    ]
    return ", ".join(used) or "interval arithmetic"
