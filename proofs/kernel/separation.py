"""How near to zero an algebraic number can be without being zero.

Write it as U/L, with U and L algebraic integers in a field of degree D whose conjugates are at most u and l
in size. Unless U is 0, its conjugates multiply to at least 1 in size, so |U/L| ≥ 1 / (u^(D−1) · l).
"""

from fractions import Fraction
from typing import TypeAlias

from .terms import Term

Height: TypeAlias = tuple[int, int]  # upper bounds on log₂ u and log₂ l, neither below 0


def separation_bits(number: Term) -> int | None:
    """A b such that the number is 0 or at least 2^−b in size. None if it is not plainly algebraic."""
    heights: dict[Term, Height] = {}
    degree = 1

    def power(base: Term, exponent: Fraction | int) -> Height:
        nonlocal degree
        top, bottom = height(base)[:: -1 if exponent < 0 else 1]
        p, q = abs(exponent.numerator), exponent.denominator
        degree *= q
        return -(
            -p * (top + (q - 1) * bottom) // q
        ), p * bottom  # the root of U/L is that of U·L^(q−1), over L

    def measure(node: Term) -> Height:
        nonlocal degree
        match node.op, [arg.op for arg in node.args]:
            case "const", _:
                return node.data.numerator.bit_length(), (node.data.denominator - 1).bit_length()
            case "root", _:  # times its polynomial's leading coefficient, it is an algebraic integer
                degree *= len(node.data[0]) - 1
                size = max(c.bit_length() for c in node.data[0])
                return size + 1, size
            case "sqrt", _:
                return power(node.args[0], Fraction(1, 2))
            case "integer_power", _:
                return power(node.args[0], node.data)
            case "power", [_, "const"]:
                return power(node.args[0], node.args[1].data)
            case "exp", ["mul"] if [arg.op for arg in node.args[0].args] == ["const", "log"]:
                exponent, log = node.args[0].args
                return power(log.args[0], exponent.data)
            case "neg" | "named", _:
                return height(node.args[0])
            case "add" | "sub" | "mul" | "div" | "max", _:
                (a, b), (c, d) = map(height, node.args)
                either, total = (max(a, c), max(b, d)), (max(a + d, b + c) + 1, b + d)
                return {"mul": (a + c, b + d), "div": (a + d, b + c), "max": either}.get(node.op, total)
        raise ValueError

    def height(node: Term) -> Height:
        if node not in heights:
            heights[node] = measure(node)
        return heights[node]

    try:
        top, bottom = height(number)
    except (ValueError, RecursionError):
        return None
    return top * (degree - 1) + bottom
