"""What the report says of each theorem, as plain data for every format."""

import inspect
import sys
from dataclasses import asdict
from pathlib import Path
from types import FrameType
from typing import Any

from ... import theory
from ...numeric.suite import TheoremResult
from ...proofs import notation
from ...proofs.kernel.ranges import Domain
from ...proofs.kernel.rules import Claim
from ...proofs.kernel.terms import conjuncts
from ...proofs.statements import FunctionInto, Theorem
from ...proofs.theorem_proofs import claims_of
from ...proofs.theorems import THEOREMS

_MODELS = Path(theory.__file__).parent


def entry(theorem: Theorem, result: TheoremResult) -> dict[str, Any]:
    claims, calls = _claims_and_calls(theorem)
    kinds = theorem.kinds()
    summary, _, detail = theorem.says.partition("\n\n")
    return {
        **{key: value for key, value in asdict(result).items() if key != "certificate"},
        "says": " ".join(summary.split()),
        "detail": " ".join(detail.split()),
        "source": theorem.source,
        "uses": [lemma.name for lemma in theorem.uses],
        "calls": calls,
        "variables": [
            notation.show_domain(notation.label(name), kind).record()
            if isinstance(kind, Domain)
            else notation.show_domain(notation.label(f"{name}(·)"), kind.domain).record()
            for name, kind in kinds.items()
            if isinstance(kind, Domain | FunctionInto)
        ],
        "lists": [name for name, kind in kinds.items() if not isinstance(kind, Domain | FunctionInto)],
        "parts": [_part(label, claim) for label, claim in claims.items()],
    }


def _part(label: str, claim: Claim) -> dict[str, Any]:
    names, defined = notation.abbreviations(*claim.hypotheses, claim.conclusion)
    return {
        "label": label,
        "hypotheses": [notation.show(hypothesis, names).record() for hypothesis in claim.hypotheses],
        "conclusions": [notation.show(piece, names).record() for piece in conjuncts(claim.conclusion)],
        "definitions": [notation.definition(node, names).record() for node in defined],
    }


def _claims_and_calls(theorem: Theorem) -> tuple[dict[str, Claim], list[str]]:
    """The model functions that a statement calls are observed, so the dependency graph cannot go stale."""
    own_file = None if THEOREMS.get(theorem.name) is theorem else Path(inspect.getfile(theorem.function))
    codes = set()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            codes.add(frame.f_code)

    sys.setprofile(watch)
    try:
        claims = claims_of(theorem)
    finally:
        sys.setprofile(None)
    calls = set()
    for code in codes:
        file, name = Path(code.co_filename), code.co_qualname.partition(".<locals>")[0]
        in_model = file == own_file or (file.parent == _MODELS and file.stem != "numbers")
        if in_model and name != theorem.name and not name.startswith(("_", "<")):
            calls.add(name)
    return claims, sorted(calls)
