"""Reading a claim typed as a Python expression. It is parsed and never run."""

import ast
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from .errors import InputError
from .kernel.rules import Claim
from .kernel.terms import OPERATIONS, Formula, Term, conjunction, constant, formula, term, variable, walk

MAX_LENGTH = 10_000  # characters
MAX_DEPTH = 200  # of operations inside one another; each `+` of a long sum counts
MAX_CONDITIONS = 200
MAX_POWER = 1000  # powers inside one another multiply
MAX_DIGITS = 2000

_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
_OF_ONE: dict[str, Callable[[Term], Term]] = {"exp": Term.exp, "log": Term.log, "sqrt": Term.sqrt, "abs": abs}
_OF_MANY: dict[str, Callable[[Term, Term], Term]] = {
    "max": lambda a, b: a.maximum(b),
    "min": lambda a, b: -((-a).maximum(-b)),
}
_SLIPS = {
    r"\blambda\b": "`lambda` is a keyword of Python; call it lam.",
    r"(?<![=!<>])=(?!=)": "Write == for equality.",
    r"[≤≥≠−·×]": "Write <=, >=, !=, - and * in plain characters.",
    r"(?<![\w.])[\d.]+ ?(?!e[-+\d]|and\b|or\b)[^\W\d]": "Write a product with *, as in 2*x.",
}
_ALLOWED = "A claim may use + - * / **, comparisons, and, or, not, and exp log sqrt abs min max."


def read_claim(statement: str, conditions: Sequence[str] = ()) -> Claim:
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"There are over {MAX_CONDITIONS} conditions.", "State a smaller claim.")
    return Claim(tuple(map(read_formula, conditions)), read_formula(statement))


def read_formula(text: str, names: Mapping[str, Term] | None = None) -> Formula:
    """With `names`, those are the only variables."""
    return _Reader(" ".join(text.split()), names).read()


class _Reader:
    def __init__(self, text: str, names: Mapping[str, Term] | None) -> None:
        self.text, self.bytes, self.names = text, text.encode(errors="replace"), names
        self.powers: dict[Term, Any] = {}

    def read(self) -> Formula:
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"The claim is over the limit of {MAX_LENGTH:,} characters.", "Split it up.")
        if "#" in self.text:
            self.refuse_at(self.text.index("#"), "`#` would hide the rest of the claim", "Remove it.")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval")
        except SyntaxError as error:
            hints = (hint for sign, hint in _SLIPS.items() if re.search(sign, self.text))
            hint = next(hints, _ALLOWED)
            self.refuse_at((error.offset or len(self.text) + 1) - 1, error.msg, hint)
        except (RecursionError, MemoryError):
            self.refuse_at(0, f"it nests more than {MAX_DEPTH} operations", "Split it up.")
        except ValueError:
            self.refuse_at(0, "it holds a character that is not text", "Type it again.")
        return self.formula(tree.body, 0)

    def refuse_at(self, column: int, cause: str, hint: str) -> NoReturn:
        start = max(0, column - 40)
        raise InputError(
            f"Cannot read the claim at column {column + 1}: {cause}.\n"
            f"  {self.text[start : column + 40]}\n  {' ' * (column - start)}^",
            hint,
        ) from None

    def refuse(self, node: ast.expr, cause: str, hint: str = _ALLOWED) -> NoReturn:
        self.refuse_at(len(self.bytes[: node.col_offset].decode()), cause, hint)

    def formula(self, node: ast.expr, depth: int) -> Formula:
        self.limit(node, depth)
        match node:
            case ast.BoolOp(op, values):
                parts = [self.formula(value, depth + 1) for value in values]
                return conjunction(parts) if isinstance(op, ast.And) else formula("or", tuple(parts))
            case ast.UnaryOp(ast.Not(), operand):
                return ~self.formula(operand, depth + 1)
            case ast.Compare(left, ops, others) if all(type(op) in _RELATIONS for op in ops):
                sides = [self.term(side, depth + 1) for side in (left, *others)]
                return conjunction(
                    formula(_RELATIONS[type(op)], (*sides[k : k + 2],)) for k, op in enumerate(ops)
                )
            case ast.Tuple():
                self.refuse(
                    node,
                    "a comma does not belong here",
                    "Use a decimal point, and join conditions with `and`.",
                )
        self.refuse(node, "expected a comparison, such as x > 0")

    def term(self, node: ast.expr, depth: int) -> Term:
        self.limit(node, depth)
        match node:
            case ast.Constant(value) if type(value) in (int, float):
                return constant(self.number(node))
            case ast.Name(name) if self.names is None:
                return variable(name)
            case ast.Name(name) if self.names is not None:
                if name not in self.names:
                    self.refuse(node, f"`{name}` is unknown", f"The variables are {', '.join(self.names)}.")
                return self.names[name]
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                inner = self.term(operand, depth + 1)
                return -inner if isinstance(sign, ast.USub) else inner
            case ast.BinOp(left, ast.Pow(), right):
                return self.power(node, self.term(left, depth + 1), self.term(right, depth + 1), right)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                sides = self.term(left, depth + 1), self.term(right, depth + 1)
                return self.sized(node, OPERATIONS[_ARITHMETIC[type(op)]](*sides))
            case ast.BinOp(op=ast.BitXor()):
                self.refuse(node, "^ is not a power in Python", "Write ** for a power.")
            case ast.Call(ast.Name(name), args, []) if name in _OF_ONE and len(args) == 1:
                return _OF_ONE[name](self.term(args[0], depth + 1))
            case ast.Call(ast.Name(name), args, []) if name in _OF_MANY and len(args) >= 2:
                return reduce(_OF_MANY[name], (self.term(arg, depth + 1) for arg in args))
            case ast.Call():
                self.refuse(node, "expected exp, log, sqrt or abs of one number, or min or max of more")
        self.refuse(node, "expected a number, a variable or arithmetic")

    def number(self, node: Any) -> Fraction:
        """The decimal as typed, not the float nearest to it."""
        typed = self.bytes[node.col_offset : node.end_col_offset].decode().replace("_", "").lower()
        exponent = typed.partition("e")[2] if isinstance(node.value, float) else ""
        if len(typed) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            self.refuse(node, f"this number has over {MAX_DIGITS} digits", "Use a variable for it.")
        return Fraction(typed if isinstance(node.value, float) else node.value)

    def power(self, node: ast.expr, base: Term, exponent: Term, written: ast.expr) -> Term:
        size: Any = max([1, *(self.powers.get(inner, 1) for inner in walk(base))])
        ends = exponent.range.low, exponent.range.high
        is_number = not any(part.op == "var" for part in walk(exponent)) and exponent.total
        size *= abs(exponent.data) if exponent.op == "const" else min(map(abs, ends)) if is_number else 1
        if size > MAX_POWER:
            self.refuse(
                node, f"this power is over the limit of {MAX_POWER}", "Use a variable for the exponent."
            )
        while isinstance(written, ast.UnaryOp):
            written = written.operand
        literal = isinstance(written, ast.Constant) and type(written.value) is int
        whole = exponent.op == "const" and exponent.data.denominator == 1
        positive_number = base.op == "const" and base.data > 0
        result = (
            base ** int(exponent.data)
            if literal or (whole and positive_number)
            else term("power", (base, exponent))
        )
        if result.op != "const" and result is not base:
            self.powers[result] = size
        return self.sized(node, result)

    def sized(self, node: ast.expr, result: Term) -> Term:
        if result.op == "const" and max(map(abs, result.data.as_integer_ratio())) >= 10 ** (MAX_DIGITS + 1):
            self.refuse(node, f"this number has over {MAX_DIGITS} digits", "Use a variable for it.")
        return result

    def limit(self, node: ast.expr, depth: int) -> None:
        if depth > MAX_DEPTH:
            self.refuse(node, f"it nests more than {MAX_DEPTH} operations", "Split it up.")
