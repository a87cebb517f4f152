"""A theorem's evidence as JSON. The format is in docs/certificates.md.

A certificate holds no statement: its evidence is checked against the theorem as it is stated today.
"""

import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from .kernel import rules
from .kernel.ranges import Domain
from .kernel.rules import Proof, Refused
from .kernel.terms import OPERATIONS, SIGNS, Formula, Loop, Node, Symbol, Term, formula, term, walk
from .search.verdicts import Decision
from .statements import Theorem
from .theorem_proofs import claims_of

FORMAT = "lexproof certificate"
VERSION = 1
MAX_BYTES = 20_000_000
MAX_EXPONENT = 100_000
MAX_WEIGHT = 10_000_000

_ARITY = dict.fromkeys(OPERATIONS, 1) | dict.fromkeys(
    ["add", "sub", "mul", "div", "power", "max", "iff", *SIGNS], 2
)
_ARITY |= {"integer_power": 1, "fold": 1, "const": 0, "var": 0, "bound": 0, "root": 0}


def encode(theorem: Theorem, decisions: Mapping[str, Decision]) -> str:
    index: dict[Node, int] = {}
    nodes: list[list[Any]] = []

    def place(root: Node) -> int:
        for node in walk(root, skip=index):
            data = node.data
            if node.op == "fold":
                data = [*data[:3], place(data.body)]
            elif node.op in ("var", "apply"):
                data = [data.name, *data.domain]
            if node not in index:
                index[node] = len(nodes)
                nodes.append([node.op, [index[arg] for arg in node.args], data])
        return index[root]

    def plain(value: Any) -> Any:
        return {"node": place(value)} if isinstance(value, Node) else str(value)

    parts = [{"label": label, "witness": d.point, "steps": d.steps} for label, d in decisions.items()]
    evidence = json.loads(json.dumps(parts, default=plain))
    whole = {"format": FORMAT, "version": VERSION, "theorem": theorem.name, "parts": evidence, "nodes": nodes}
    return json.dumps(whole, default=plain, separators=(",", ":")) + "\n"


def verify(theorem: Theorem, text_of: Callable[[Theorem], str]) -> list[Proof]:
    """The kernel's proofs of each part from the stored evidence, or Refused."""
    lemmas: list[Proof] = []
    without = ""
    for lemma in theorem.uses:
        try:
            lemmas += verify(lemma, text_of)
        except Refused:
            without += f", without its lemma {lemma.name}, which has no good certificate"
    claims, text = claims_of(theorem), text_of(theorem)
    try:
        stored = json.loads(text)
        if stored["format"] != FORMAT or stored["theorem"] != theorem.name:
            raise Refused("it is not this theorem's certificate")
        if stored["version"] != VERSION:
            raise Refused(f"it has version {stored['version']!r}, and this lexproof reads version {VERSION}")
        nodes: list[Any] = []
        weights: dict[Node, int] = {}
        for op, args, data in stored["nodes"]:
            nodes.append(_node(op, tuple(nodes[k] for k in args), data, nodes))
            weights[nodes[-1]] = _weight(nodes[-1], [weights[arg] for arg in nodes[-1].args])
        parts = _with_nodes(stored["parts"], nodes)
        if len(parts) != len(claims):
            raise Refused("the theorem has another number of parts")
        return [
            rules.prove(claim, part["witness"], part["steps"], lemmas)
            for claim, part in zip(claims.values(), parts, strict=True)
        ]
    except Refused as refusal:
        raise Refused(f"{refusal}{without}") from None
    except MemoryError:
        raise
    except Exception as error:  # whatever is malformed, no proof was made
        raise Refused(f"it is damaged ({type(error).__name__}: {str(error)[:80]})") from None


def _with_nodes(value: Any, nodes: list[Any]) -> Any:
    if isinstance(value, list):
        return [_with_nodes(item, nodes) for item in value]
    if not isinstance(value, dict):
        return value
    is_reference = isinstance(value.get("node"), int)
    return (
        nodes[value["node"]]
        if is_reference
        else {key: _with_nodes(item, nodes) for key, item in value.items()}
    )


def _node(op: str, args: tuple[Any, ...], data: Any, nodes: list[Any]) -> Term | Formula:
    """The kernel trusts its nodes to be well formed, so nothing else may get in."""
    if op not in ("and", "or", "apply"):
        _expect(len(args) == _ARITY[op])
    if op in ("and", "or", "iff", *SIGNS):
        return formula(op, args)
    _expect(all(isinstance(arg, Term) for arg in args))
    match op, data:
        case "const", str():
            return term(op, args, _fraction(data))
        case "var" | "apply", [str(name), low, high, bool(open_low), bool(open_high)]:
            ends = (None if end is None else _fraction(end) for end in (low, high))
            return term(op, args, Symbol(name, Domain(next(ends), next(ends), open_low, open_high)))
        case "fold", [str(items), bool(reordered), int(level), int(body)] if isinstance(nodes[body], Term):
            return term(op, args, Loop(items, reordered, level, nodes[body]))
        case "bound", ["so_far" | "item", int()]:
            return term(op, args, tuple(data))
        case "root", [list(coefficients), int(index)] if index >= 0 and all(
            isinstance(c, int) for c in coefficients
        ):
            return term(op, args, (tuple(coefficients), index))
        case "integer_power", int() if abs(data) <= MAX_EXPONENT:
            return term(op, args, data)
        case "named", str():
            return term(op, args, data)
    _expect(op in OPERATIONS and data is None)
    return term(op, args)


def _weight(node: Node, below: list[int]) -> int:
    """Roughly the node's degree, or its digits in binary. A few nested powers could fill any memory."""
    if node.op == "const":
        return int(max(part.bit_length() for part in node.data.as_integer_ratio()))
    weight = sum(below) if node.op in ("mul", "div") else max(below, default=1)
    weight *= max(1, abs(node.data)) if node.op == "integer_power" else 1
    if weight > MAX_WEIGHT:
        raise Refused("its powers and products are too large")
    return weight


def _fraction(text: str) -> Fraction:
    return Fraction(*map(int, text.split("/")))


def _expect(well_formed: bool) -> None:
    if not well_formed:
        raise ValueError("a node is malformed")
