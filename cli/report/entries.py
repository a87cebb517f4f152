"""What the report says of each theorem, as plain data for every format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from ...numeric.suite import SECONDS, TheoremResult
from ...proofs import notation
from ...proofs.isolated import Stopped, run_isolated
from ...proofs.kernel.ranges import Domain
from ...proofs.kernel.rules import Claim
from ...proofs.kernel.terms import conjuncts, everything_in
from ...proofs.statements import FunctionInto, Theorem
from .calls import claims_and_calls

Entry = dict[str, Any]
_UNSTATED: Entry = {key: [] for key in ("calls", "call_edges", "variables", "lists", "parts")}


def entry(theorem: Theorem, result: TheoremResult, seconds: float = SECONDS) -> Entry:
    return entries([theorem], [result], seconds)[0]


def entries(theorems: Sequence[Theorem], results: Sequence[TheoremResult], seconds: float) -> list[Entry]:
    """Stating a theorem runs its author's code, which may print or hang, so it has its own process."""
    statements = run_isolated([partial(_statement, theorem) for theorem in theorems], seconds)
    return [
        _description(theorem, result) | (_UNSTATED if isinstance(statement, Stopped) else statement)
        for theorem, result, statement in zip(theorems, results, statements, strict=True)
    ]


def _description(theorem: Theorem, result: TheoremResult) -> Entry:
    summary, _, detail = theorem.says.partition("\n\n")
    return {
        **{key: value for key, value in asdict(result).items() if key != "certificate"},
        "says": " ".join(summary.split()),
        "detail": " ".join(detail.split()),
        "source": str(theorem.source),
        "uses": [lemma.name for lemma in theorem.uses],
    }


def _statement(theorem: Theorem) -> Entry:
    claims, edges = claims_and_calls(theorem)
    return {
        "calls": sorted({callee for _, callee in edges}),
        "call_edges": sorted(edges),
        "variables": _variables(theorem, list(claims.values())),
        "lists": [
            name for name, kind in theorem.kinds().items() if not isinstance(kind, Domain | FunctionInto)
        ],
        "parts": [_part(label, claim) for label, claim in claims.items()],
    }


def _variables(theorem: Theorem, claims: list[Claim]) -> list[dict[str, str]]:
    """Variables with one range stand together. One that is only ever a function's argument is an item."""
    nodes = everything_in(*(claim.as_formula() for claim in claims))
    places = {(node.data.name, ", ".join("·" * len(node.args))) for node in nodes if node.op == "apply"}
    arguments, numbers = (
        {a.data.name for n in nodes if (n.op == "apply") == applied for a in n.args if a.op == "var"}
        for applied in (True, False)
    )
    items, ranges = [], defaultdict(list)
    for name, kind in theorem.kinds().items():
        if isinstance(kind, FunctionInto):
            dots = [dots for function, dots in places if function == name]
            ranges[kind.domain].append(f"{name}({dots[0] if len(dots) == 1 else '…'})")
        elif isinstance(kind, Domain) and kind[:2] == (None, None) and name in arguments - numbers:
            items.append(name)
        elif isinstance(kind, Domain):
            ranges[kind].append(name)
    shown = [
        notation.show_domain(notation.listed([*map(notation.label, names)]), domain)
        for domain, names in ranges.items()
    ]
    return [each.record() for each in shown + [notation.label(f"any {', '.join(items)}")] * bool(items)]


def _part(label: str, claim: Claim) -> Entry:
    names, definitions = notation.glossary(*claim.hypotheses, claim.conclusion)
    conclusions = [notation.show(piece, names).record() for piece in conjuncts(claim.conclusion)]
    return {
        "label": label,
        "hypotheses": [notation.show(hypothesis, names).record() for hypothesis in claim.hypotheses],
        "conclusions": conclusions,
        "definitions": [line.record() for line in definitions if line.record() not in conclusions],
    }
