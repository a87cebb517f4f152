"""Terms and formulas as a reader sees them, in plain text and in LaTeX."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import count
from typing import NamedTuple

from .kernel.ranges import Domain
from .kernel.terms import ONE, SIGNS, ZERO, Node, Term, everything_in, walk

LONG = 60  # symbols; more than this do not fit on a line
_IFF, _OR, _AND, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = {
    name: unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
    for name in _GREEK_NAMES.split()
} | {"lambda": "λ", "Lambda": "Λ"}
# Characters as LaTeX's mathematics spells them, in commands that amssymb, MathJax and latex2mathml all know.
IN_MATH = {letter: rf"\{name} " for name, letter in _GREEK.items()} | {
    "ε": r"\varepsilon ", "·": r"\cdot ", "×": r"\times ", "−": "-", "±": r"\pm ", "∞": r"\infty ",
    "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "≈": r"\approx ", "∝": r"\propto ", "∈": r"\in ",
    "→": r"\to ", "⇒": r"\Rightarrow ", "⟺": r"\iff ", "∏": r"\prod ", "∑": r"\sum ", "√": r"\surd ",
    "ℝ": r"\mathbb{R}", "…": r"\ldots ", "′": r"{}^{\prime}", "<": "<", ">": ">", "|": "|",
    "\\": r"\backslash ", "~": r"\sim ", "{": r"\{", "}": r"\}",
}  # fmt: skip
_IN_LABEL = IN_MATH | {c: c for c in "()[],.:;=+/*!?@"} | {c: rf"\{c}" for c in "#$%&_"} | {
    " ": r"\;", "|": r"\mid ", "-": r"\text{-}", "'": IN_MATH["′"],
    "^": r"\text{ˆ}", '"': r"\text{”}", "`": r"\text{‘}",
}  # fmt: skip
_SPELLED = _GREEK | {"lam": "λ", "lambda_": "λ"}
_RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "<", ">": ">"}


class Shown(NamedTuple):
    text: str
    latex: str
    binding: int = _ATOM

    def inside(self, binding: int) -> "Shown":
        return self if self.binding >= binding else self.bracketed()

    def bracketed(self) -> "Shown":
        tall = re.search(r"\\(frac|sum|prod|max_)", self.latex)
        return _form("({})", r"\left({}\right)" if tall else "({})", _ATOM, self)

    def record(self) -> dict[str, str]:
        return {"text": self.text, "latex": self.latex}


def _form(text: str, latex: str, binding: int, *parts: Shown) -> Shown:
    return Shown(text.format(*(p.text for p in parts)), latex.format(*(p.latex for p in parts)), binding)


def _joined(text: str, latex: str, binding: int, parts: list[Shown]) -> Shown:
    return Shown(text.join(p.text for p in parts), latex.join(p.latex for p in parts), binding)


def _related(left: Shown, sign: str, right: Shown) -> Shown:
    return _joined(f" {sign} ", f" {IN_MATH.get(sign, sign).strip()} ", _COMPARISON, [left, right])


def listed(parts: list[Shown]) -> Shown:
    return _joined(", ", ", ", _ATOM, parts)


def _applied(function: Shown, arguments: list[Shown]) -> Shown:
    return _joined("", "", _ATOM, [function, listed(arguments).bracketed()])


def printable(text: str) -> str:
    """One line, with every character that could steer a terminal or reverse the text spelled out."""
    steering = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    return re.sub(steering, lambda match: ascii(match[0])[1:-1], " ".join(text.split()))


@cache
def label(name: str) -> Shown:
    """A user's name or label. No character of it reaches LaTeX as a command."""
    name = printable(name)
    # Past ASCII, whatever is no symbol of ours belongs to a word: accents and vowel signs are not letters.
    letter = rf"[^\x00-/:-@\[-`{{-\x7f{''.join(c for c in IN_MATH if not (c.isascii() or c.isalpha()))}]"
    tokens = re.findall(rf"lambda_$|{letter}+(?:_{letter}+)*|.", name)
    latex = "".join(_IN_LABEL.get(token) or _word(token) for token in tokens)
    # Commas and signs bring their own space.
    latex = re.sub(r"(?:\\;)?(\\mid |\\cdot |(?<!\\)[,=+/<>])(?:\\;)?", r"\1", latex)
    compound = re.search(r"[ +−*/·^=<>-]", re.sub(r"[(\[].*[)\]]", "", name))
    return Shown(_SPELLED.get(name, name), latex or "{}", _SUM if compound else _ATOM)


def _word(word: str) -> str:
    """S0_a is S with the subscripts 0 and a."""

    def piece(text: str) -> str:
        plain = text.isascii() and (len(text) == 1 or text.isdigit())
        return IN_MATH.get(_SPELLED.get(text, text)) or (text if plain else rf"\text{{{text}}}")

    base, *subscripts = re.sub(r"^([A-Za-z])([0-9]+)(?=_|$)", r"\1_\2", _SPELLED.get(word, word)).split("_")
    below = ",".join(map(piece, subscripts))
    return piece(base) + (f"_{{{below}}}" if below else "")


def _number(value: Fraction) -> Shown:
    if value.denominator == 1:
        return Shown(str(value), str(value), _ATOM if value >= 0 else _SUM)
    latex = rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    return Shown(str(value), latex, _PRODUCT if value > 0 else _SUM)


def show(root: Node, names: dict[Node, str] | None = None) -> Shown:
    """Nodes in `names` appear under those names."""
    return _written(root, _given_names(root) | (names or {}))


def _written(root: Node, names: dict[Node, str], spell_out: bool = False) -> Shown:
    shown: dict[Node, Shown] = {}
    for node in walk(*(root.args if spell_out else [root]), skip=names):
        shown[node] = _show(node, [shown.get(arg) or label(names[arg]) for arg in node.args], names)
    if spell_out:
        return _show(root, [shown.get(arg) or label(names[arg]) for arg in root.args], names)
    return shown.get(root) or label(names[root])


def _show(node: Node, args: list[Shown], names: dict[Node, str]) -> Shown:
    match node.op:
        case "const":
            return _number(node.data)
        case "var":
            return label(node.data.name)
        case "named":
            return args[0]
        case "apply":
            return _applied(label(node.data.name), args)
        case "add":
            signed = node.args[1].op in ("sub", "neg") or args[1].text.startswith("-")
            return _joined(" + ", " + ", _SUM, [args[0], args[1].inside(_PRODUCT if signed else _SUM)])
        case "sub":
            return _joined(" - ", " - ", _SUM, [args[0], args[1].inside(_PRODUCT)])
        case "neg":
            return _form("-{}", "-{}", _SUM, args[0].inside(_PRODUCT))
        case "mul":
            coefficient = args[0].latex.isdigit() and len(args[1].text) == 1 and args[1].text.isalpha()
            return _joined(
                "·", "" if coefficient else r" \cdot ", _PRODUCT, [a.inside(_PRODUCT) for a in args]
            )
        case "div":
            text = f"{args[0].inside(_PRODUCT).text}/{args[1].inside(_POWER).text}"
            return Shown(text, rf"\frac{{{args[0].latex}}}{{{args[1].latex}}}", _PRODUCT)
        case "power" | "integer_power":
            base, exponent = (
                args[0].inside(_ATOM),
                args[1] if node.op == "power" else _number(Fraction(node.data)),
            )
            raised = f"{{{base.latex}}}" if "^" in base.latex else base.latex
            return Shown(
                f"{base.text}^{exponent.inside(_ATOM).text}", f"{raised}^{{{exponent.latex}}}", _POWER
            )
        case "sqrt":
            return _form("sqrt({})", r"\sqrt{{{}}}", _ATOM, args[0])
        case "exp" | "log" | "max" | "normal_cdf":
            return _applied(label("Φ") if node.op == "normal_cdf" else Shown(node.op, f"\\{node.op}"), args)
        case "fold":
            return _show_fold(node, args[0], names)
        case "and" | "or":
            binding = _AND if node.op == "and" else _OR
            parts = [arg if arg.binding == binding else arg.inside(_COMPARISON) for arg in args]
            parts = parts or [label("true" if node.op == "and" else "false")]
            return _joined(f" {node.op} ", rf"\quad\text{{{node.op}}}\quad ", binding, parts)
        case "iff":
            return _joined(
                " ⟺ ", r" \;\Longleftrightarrow\; ", _IFF, [arg.inside(_COMPARISON) for arg in args]
            )
        case relation if relation in SIGNS:
            return _related(args[0], _RELATIONS[relation], args[1])
    return label(node.op)


def _show_fold(node: Node, start: Shown, names: dict[Node, str]) -> Shown:
    loop = node.data
    so_far, item = loop.binders
    items = label("reordered " * loop.reordered + loop.items)
    over = _related(label(names[item]), "∈", items)
    big = {"add": ("Σ", r"\sum", ZERO), "mul": ("∏", r"\prod", ONE), "max": ("max", r"\max", ZERO)}.get(
        loop.body.op
    )
    if big and node.args[0] is big[2] and loop.body.args[0] is so_far:
        each = loop.body.args[1]
        if loop.body.op == "add" and each is ONE:
            return _form("|{}|", "|{}|", _ATOM, items)
        # A fold of max starts at 0, which only a term that is never negative can leave unsaid.
        if so_far not in each.free and (loop.body.op != "max" or each.range.low >= 0):
            body = _written(each, names).inside(_SUM if each.op == "fold" else _PRODUCT)
            return _form(big[0] + "[{}] {}", big[1] + "_{{{}}} {}", _SUM, over, body)
    return _form(
        "fold[{}]({} → {}, from {})",
        r"\text{{fold}}_{{{}}}\left({} \mapsto {},\;\text{{from}}\;{}\right)",
        _ATOM,
        over,
        label(names[so_far]),
        _written(loop.body, names),
        start,
    )


def _unused(taken: set[str], candidates: Iterator[str]) -> str:
    name = next(name for name in candidates if label(name).latex not in taken)
    taken.add(label(name).latex)
    return name


def _symbols(nodes: list[Node]) -> set[str]:
    return {label(node.data.name).latex for node in nodes if node.op in ("var", "apply")}


def _given_names(*roots: Node) -> dict[Node, str]:
    """A name for each labelled term and each fold's binders. A second claim to a name gets a prime."""
    nodes = everything_in(*roots)
    taken = _symbols(nodes)
    relabelled = {node.args[0] for node in nodes if node.op == "named"} - set(_visible(*roots))
    names: dict[Node, str] = {}
    for node in nodes:
        if node.op == "named" and node not in relabelled:
            names[node] = _unused(taken, (str(node.data) + "′" * k for k in count()))
    for loop in {n.data.level: n.data for n in nodes if n.op == "fold"}.values():
        for binder, letters in zip(loop.binders, ("zy", "ijkluv"), strict=True):
            names[binder] = _unused(taken, (letter + "′" * k for k in count() for letter in letters))
    return names


def _parts(node: Node) -> tuple[Node, ...]:
    return (*node.args, node.data.body) if node.op == "fold" else node.args


def _visible(*roots: Node) -> list[Node]:
    """What stands outside every label, the labelled terms themselves included."""
    seen, waiting = dict.fromkeys(roots), list(roots)
    while waiting:
        node = waiting.pop()
        new = [] if node.op == "named" else [part for part in _parts(node) if part not in seen]
        seen |= dict.fromkeys(new)
        waiting += new
    return list(seen)


def glossary(*roots: Node) -> tuple[dict[Node, str], list[Shown]]:
    """Names that keep each line short, for `show`, and their definitions.

    A labelled term past LONG is left undefined: it would say less than the model's code does.
    """
    names = _given_names(*roots)
    visible = set(_visible(*roots))
    uses = Counter(part for node in visible if node.op != "named" for part in _parts(node))
    taken = _symbols(everything_in(*roots)) | {label(name).latex for name in names.values()}
    fresh = (f"t_{k}" for k in count(1))
    steps = {node.data.body for node in visible if node.op == "fold"}
    nameable = {node for node in visible - steps if isinstance(node, Term) and node not in names}
    size: dict[Node, int] = {}

    def measure(root: Node) -> None:
        for node in walk(root, skip=size):
            if node.op == "fold":
                measure(node.data.body)
            size[node] = 1 + sum(1 if part in names else size[part] for part in _parts(node))
            longest = LONG // 3 if uses[node] > 1 else LONG * 2 // 3
            if node in nameable and size[node] > longest:
                bound = ", ".join(sorted(names[binder] for binder in node.free))
                names[node] = _unused(taken, fresh) + f"({bound})" * bool(bound)

    for root in roots:
        measure(root)
    ranges = [node.data.domain for node in size if node.op in ("var", "apply")]
    # At one exact point a definition is only arithmetic, and the statement gives its outcome.
    limit = LONG // 3 if all(low is not None and low == high for low, high, *_ in ranges) else LONG
    definitions, seen, waiting = [], set[Node](), list(reversed(roots))
    while waiting:
        node = waiting.pop()
        if node not in seen and not (node in names and node.op == "named" and size[node] > limit):
            seen.add(node)
            waiting += reversed(_parts(node))
            if node in names and node.op != "bound":
                definitions.append(_related(label(names[node]), "=", _written(node, names, spell_out=True)))
    return names, definitions


def show_domain(what: Shown, domain: Domain) -> Shown:
    low, high = (None if end is None else _number(Fraction(end)) for end in domain[:2])
    if low and low == high:
        return _related(what, "=", low)
    if low and high:
        what = _related(low, "<" if domain.open_low else "≤", what)
    if high:
        return _related(what, "<" if domain.open_high else "≤", high)
    return _related(what, ">" if domain.open_low else "≥", low) if low else _related(what, "∈", label("ℝ"))


def exact_text(number: Term) -> str:
    """A witness's value in the syntax of a claim, such as 3/4 or sqrt(2)."""
    if number.op == "const":
        return str(number.data)
    from .in_sympy import to_sympy

    return re.sub(r"\bE\b", "exp(1)", str(to_sympy(number)))
