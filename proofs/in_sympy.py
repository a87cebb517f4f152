"""Terms in SymPy, which spells witnesses and gives a second opinion on identities. No proof trusts it."""

from collections.abc import Callable
from typing import Any

import sympy

from .kernel.algebra import Algebra
from .kernel.terms import Term, operate, walk

_RATIONAL = frozenset({"add", "sub", "neg", "mul", "div", "integer_power", "named"})


def _compute(root: Term, leaf: Callable[[Term], Any]) -> Any:
    values: dict[Term, Any] = {}
    for node in walk(root):
        value = leaf(node)
        values[node] = operate(node, [values[arg] for arg in node.args]) if value is None else value
    return values[root]


def to_sympy(number: Term) -> Any:
    def leaf(node: Term) -> Any:
        if node.op == "root":
            return sympy.CRootOf(sympy.Poly(node.data[0][::-1], sympy.Symbol("x")), node.data[1])
        return sympy.Rational(node.data) if node.op == "const" else None

    return _compute(number, leaf)


def is_identically_zero(difference: Term, algebra: Algebra) -> bool:
    """Redo the rational arithmetic in SymPy's field, taking only the atoms from the normal form."""
    atoms = [atom.symbol for atom in algebra.atoms]
    field, *generators = sympy.field(sympy.symbols(f"v:{len(atoms) + 1}"), sympy.QQ)
    symbols = dict(zip(atoms, generators, strict=False))

    def leaf(node: Term) -> Any:
        if node in symbols:
            return symbols[node]
        if node.op == "const":
            return field(sympy.Rational(node.data))
        return None if node.op in _RATIONAL else _compute(algebra.spell(algebra.quotient(node)), leaf)

    return bool(_compute(difference, leaf) == 0)
