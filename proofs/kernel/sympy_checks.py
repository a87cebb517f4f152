"""What SymPy establishes: identities of rational functions, and that an algebraic number is zero."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from .algebra import RATIONAL_OPERATIONS, Algebra
from .terms import Term, operate, walk


def _compute(root: Term, leaf: Callable[[Term], Any]) -> Any:
    values: dict[Term, Any] = {}
    for node in walk(root):
        value = leaf(node)
        values[node] = operate(node, [values[arg] for arg in node.args]) if value is None else value
    return values[root]


def to_sympy(root: Term) -> Any:
    def leaf(node: Term) -> Any:
        if node.op == "root":
            return sympy.CRootOf(sympy.Poly(node.data[0][::-1], sympy.Symbol("x")), node.data[1])
        if node.op == "var":
            return sympy.Symbol(node.data.name, real=True)
        return sympy.Rational(node.data) if node.op == "const" else None

    return _compute(root, leaf)


def is_algebraic_zero(number: Term) -> bool:
    x = sympy.Dummy()
    try:
        return bool(sympy.minimal_polynomial(to_sympy(number), x) == x)
    except (BasePolynomialError, NotImplementedError):
        return False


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
        return None if node.op in RATIONAL_OPERATIONS else _compute(algebra.in_atoms(node), leaf)

    return bool(_compute(difference, leaf) == 0)
