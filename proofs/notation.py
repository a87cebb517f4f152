"""Terms and formulas as a reader sees them, in plain text and in LaTeX."""

import re
import unicodedata
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from .kernel.ranges import Domain
from .kernel.terms import SIGNS, Node, Term, constant, everything_in, walk

LONG = 60  # symbols; a definition past this says less than the model's code does
_IFF, _OR, _AND, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi pi rho sigma tau phi chi psi omega"
)
_GREEK = {name: unicodedata.lookup(f"GREEK SMALL LETTER {name}") for name in _GREEK_NAMES.split()}
_GREEK |= {"lambda": "λ", "lam": "λ"}
_IN_MATH = {letter: rf"\{name} " for name, letter in reversed(_GREEK.items())} | {
    "Σ": r"\Sigma ", "Φ": r"\Phi ", "·": r"\cdot ", "×": r"\times ", "−": "-", "|": r"\mid ", " ": r"\,", "′": "'",
    "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "<": "<", ">": ">", "∈": r"\in ",
}  # fmt: skip
_RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "<", ">": ">"}


class Shown(NamedTuple):
    text: str
    latex: str
    binding: int = _ATOM

    def inside(self, binding: int) -> "Shown":
        return self if self.binding >= binding else _form("({})", r"\left({}\right)", _ATOM, self)

    def record(self) -> dict[str, str]:
        return {"text": self.text, "latex": self.latex}


def _form(text: str, latex: str, binding: int, *parts: Shown) -> Shown:
    return Shown(text.format(*(p.text for p in parts)), latex.format(*(p.latex for p in parts)), binding)


def _joined(text: str, latex: str, binding: int, parts: list[Shown]) -> Shown:
    return Shown(text.join(p.text for p in parts), latex.join(p.latex for p in parts), binding)


def label(name: str) -> Shown:
    """A user's name or label. Only letters, digits and plain punctuation reach LaTeX."""

    def word(match: re.Match[str]) -> str:
        base, *subscripts = (_GREEK.get(part, part) for part in match[0].split("_") if part)
        letters = [
            "".join(_IN_MATH.get(c, c) for c in part)
            if len(part) == 1 or part.isdigit() or set(part) & set(_IN_MATH)
            else rf"\mathrm{{{part}}}"
            for part in (base, *subscripts)
        ]
        return letters[0] + (f"_{{{','.join(letters[1:])}}}" if subscripts else "")

    def token(match: re.Match[str]) -> str:
        return (
            word(match)
            if match[1]
            else _IN_MATH.get(match[0], match[0] if match[0] in "()[],.:;=+-/*!" else "?")
        )

    return Shown(_GREEK.get(name, name), re.sub(r"(_*[^\W_]\w*)|.", token, name, flags=re.DOTALL))


def _number(value: Fraction) -> Shown:
    if value.denominator == 1:
        return Shown(str(value), str(value), _ATOM if value >= 0 else _SUM)
    latex = rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    return Shown(str(value), latex, _PRODUCT if value > 0 else _SUM)


def show(root: Node, names: dict[Node, str] | None = None) -> Shown:
    """Nodes in `names`, other than the root, appear under those names."""
    names = {node: name for node, name in (names or {}).items() if node is not root}
    names |= {node: node.data for node in walk(root) if node.op == "named" and node not in names}
    shown = {node: label(name) for node, name in names.items()}
    for node in walk(root, skip=shown):
        shown[node] = _show(node, [shown[arg] for arg in node.args], names)
    return shown[root]


def _show(node: Node, args: list[Shown], names: dict[Node, str]) -> Shown:
    match node.op:
        case "const":
            return _number(node.data)
        case "var":
            return label(node.data.name)
        case "bound":
            return label(
                "s′"
                if node.data[0] == "so_far"
                else "ijk"[(node.data[1] - 1) % 3] + "′" * ((node.data[1] + 2) // 3)
            )
        case "apply":
            return _form("{}({})", "{}({})", _ATOM, label(node.data.name), _joined(", ", ", ", _ATOM, args))
        case "add":
            return _joined(" + ", " + ", _SUM, args)
        case "sub":
            return _joined(" - ", " - ", _SUM, [args[0], args[1].inside(_PRODUCT)])
        case "neg":
            return _form("-{}", "-{}", _SUM, args[0].inside(_PRODUCT))
        case "mul":
            return _joined("·", r" \cdot ", _PRODUCT, [arg.inside(_PRODUCT) for arg in args])
        case "div":
            text = f"{args[0].inside(_PRODUCT).text}/{args[1].inside(_POWER).text}"
            return Shown(text, rf"\frac{{{args[0].latex}}}{{{args[1].latex}}}", _PRODUCT)
        case "power" | "integer_power":
            base, exponent = (
                args[0].inside(_ATOM),
                args[1] if node.op == "power" else _number(Fraction(node.data)),
            )
            return Shown(
                f"{base.text}^{exponent.inside(_ATOM).text}", f"{{{base.latex}}}^{{{exponent.latex}}}", _POWER
            )
        case "sqrt":
            return _form("sqrt({})", r"\sqrt{{{}}}", _ATOM, args[0])
        case "exp" | "log" | "max" | "normal_cdf":
            text, latex = ("Φ", r"\Phi") if node.op == "normal_cdf" else (node.op, f"\\{node.op}")
            return _form(text + "({})", latex + r"\left({}\right)", _ATOM, _joined(", ", ", ", _ATOM, args))
        case "fold":
            return _show_fold(node, args[0], names)
        case "and" | "or":
            binding = _AND if node.op == "and" else _OR
            parts = [arg.inside(_COMPARISON) for arg in args] or [
                label("true" if node.op == "and" else "false")
            ]
            return _joined(f" {node.op} ", rf"\quad\text{{{node.op}}}\quad ", binding, parts)
        case "iff":
            return _joined(" ⟺ ", r" \iff ", _IFF, [arg.inside(_COMPARISON) for arg in args])
        case relation if relation in SIGNS:
            sign = _RELATIONS[relation]
            return _joined(f" {sign} ", f" {_IN_MATH.get(sign, sign)} ", _COMPARISON, args)
    return label(node.op)


def _show_fold(node: Node, start: Shown, names: dict[Node, str]) -> Shown:
    loop = node.data
    so_far, item = loop.binders
    over = _form(
        "{} ∈ {}", r"{} \in {}", _ATOM, show(item), label("reordered " * loop.reordered + loop.items)
    )
    big = {"add": ("Σ", r"\sum", "0"), "mul": ("∏", r"\prod", "1"), "max": ("max", r"\max", "0")}.get(
        loop.body.op
    )
    if big and start.text == big[2] and loop.body.args[0] is so_far and so_far not in loop.body.args[1].free:
        inner = loop.body.args[1]
        each = (label(names[inner]) if inner in names else show(inner, names)).inside(_PRODUCT)
        return _form(big[0] + "[{}] {}", big[1] + "_{{{}}} {}", _SUM, over, each)
    step = show(loop.body, names)
    return _form(
        "fold[{}](s′ → {}, from {})",
        r"\mathrm{{fold}}_{{{}}}\left(s' \mapsto {},\; {}\right)",
        _ATOM,
        over,
        step,
        start,
    )


def abbreviations(*roots: Node) -> tuple[dict[Node, str], list[Node]]:
    """Names for long terms that recur, and the named terms whose definitions are short enough to print."""
    named = [node for node in everything_in(*roots) if node.op == "named"]
    visible = list(walk(*roots, skip=set(named)))
    uses = Counter(arg for node in visible for arg in node.args)
    names: dict[Node, str] = {}
    size: dict[Node, int] = {}

    def measure(root: Node) -> int:
        for node in walk(root, skip=size):
            body = measure(node.data.body) if node.op == "fold" else 0
            size[node] = (
                1 + body + sum(1 if arg in names or arg.op == "named" else size[arg] for arg in node.args)
            )
            if isinstance(node, Term) and node.op != "named" and uses[node] > 1 and size[node] > LONG // 3:
                names[node] = f"t_{len(names) + 1}"
        return size[root]

    for root in roots:
        measure(root)
    return names, [*names, *(node for node in named if size[node] <= LONG)]


def definition(node: Node, names: dict[Node, str]) -> Shown:
    name, body = (node.data, node.args[0]) if node.op == "named" else (names[node], node)
    return _joined(" = ", " = ", _COMPARISON, [label(name), show(body, names)])


def show_domain(what: Shown, domain: Domain) -> Shown:
    low, high = (None if end is None else show(constant(end)) for end in domain[:2])
    if low and low == high:
        return _joined(" = ", " = ", _COMPARISON, [what, low])
    if not (low or high):
        return _form("{} ∈ ℝ", r"{} \in \mathbb{{R}}", _COMPARISON, what)
    below, above = ("<" if is_open else "≤" for is_open in domain[2:])
    if low:
        what = _joined(f" {below} ", f" {_IN_MATH[below]} ", _COMPARISON, [low, what])
    return _joined(f" {above} ", f" {_IN_MATH[above]} ", _COMPARISON, [what, high]) if high else what


def exact_text(number: Term) -> str:
    """A witness's value in the syntax of a claim, such as 3/4 or sqrt(2)."""
    if number.op == "const":
        return str(number.data)
    from .kernel.sympy_checks import to_sympy

    return re.sub(r"\bE\b", "exp(1)", str(to_sympy(number)))
