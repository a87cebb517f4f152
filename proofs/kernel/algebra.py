"""The normal form: a term as a quotient of polynomials in atoms, equal to it wherever it is defined.

An atom is a variable, the log of a positive factor, the exp of one piece of a sum, or an operation
that algebra cannot see into. Splitting logs and exps that way applies the axioms exp_sum, log_inverse
and power_definition. Where a term is undefined its atoms hold arbitrary values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from .quotients import Polynomial, Quotient, TooLarge, guess_combination
from .ranges import Domain, Range
from .terms import ZERO, Formula, Node, Term, constant, variable, walk

__all__ = ["Algebra", "TooLarge", "fraction"]

MAX_ATOMS = 2048
MAX_SHARED_POWER = 2000  # exp(a·x) and exp(b·x) are powers of one atom if neither exponent passes this
PLAIN = -1
# Σ coefficient · log, by the index of the log's atom. PLAIN holds the part with no log in front.
Form: TypeAlias = dict[int, Quotient]


class Atom(NamedTuple):
    symbol: Term  # a variable whose domain is all that is known of the atom
    meaning: Term


class Algebra:
    @staticmethod
    def of(roots: Iterable[Node], hypotheses: Sequence[Formula] = ()) -> Algebra:
        """Normal forms of all terms in the roots. The hypotheses tell which factors are positive."""
        roots, units = list(roots), dict[Any, fmpq]()
        size = 16 + sum(node.op in ("var", "log", "apply") for node in walk(*roots, *hypotheses))
        for _ in range(40):
            algebra, before = Algebra(size, units), dict(units)
            try:
                algebra._read(roots, hypotheses)
                if units == before:
                    break
            except _NoRoom:
                size *= 2
        else:
            raise TooLarge
        return algebra

    def __init__(self, size: int, units: dict[Any, fmpq]) -> None:
        if size > MAX_ATOMS:
            raise TooLarge
        self.ring = fmpq_mpoly_ctx.get(("v", size), "lex")
        self.one = Quotient.of(self.ring.constant(1))
        self.atoms: list[Atom] = []
        self.roots: list[tuple[int, int, Quotient]] = []  # (atom, q, p): atom**q is p wherever p > 0
        self._forms: dict[Term, Form] = {}
        self._index: dict[Any, int] = {}
        self._positive: set[str] = set()
        self._log_of: dict[int, Quotient] = {}
        self._exp_of: dict[int, Form] = {}
        self._exps: dict[tuple[int, str], list[tuple[fmpq, int, Any]]] = defaultdict(list)
        self._bases: dict[int, list[Quotient]] = {}
        self._units = units  # learnt on one pass and used on the next
        self._site: tuple[Any, int] = (None, 0)

    def quotient(self, node: Term) -> Quotient:
        return self._flat(self._forms[node])

    def gap(self, comparison: Formula) -> Quotient:
        """Left − right."""
        left, right = (self._forms[side] for side in comparison.args)
        return self._flat(_sum([left, _scaled(right, self.one.scaled(-1))]))

    def is_zero(self, node: Term) -> bool:
        return bool(self.quotient(node).top.is_zero())

    def spell(self, value: Quotient | Polynomial, field: str = "symbol") -> Term:
        """Back to a term, in the atoms' symbols or in their meanings."""
        if isinstance(value, Quotient):
            result: Term = self.spell(value.top, field) / self.spell(value.bottom, field)
            return result
        used = [(i, getattr(self.atoms[i], field)) for i, degree in enumerate(value.degrees()) if degree > 0]
        monomials = (
            reduce(mul, (atom ** int(powers[i]) for i, atom in used if powers[i]), constant(fraction(c)))
            for powers, c in value.terms()
        )
        return reduce(add, monomials, ZERO)

    def _read(self, roots: list[Node], hypotheses: Sequence[Formula]) -> None:
        strict = [hypothesis for hypothesis in hypotheses if hypothesis.op in ("<", ">")]
        for root in (*sorted(strict, key=lambda h: sum(1 for _ in walk(h))), *hypotheses, *roots):
            for node in walk(root, skip=self._forms):
                if isinstance(node, Term):
                    self._site = (node, 0)
                    self._forms[node] = self._form(node, [self._forms[arg] for arg in node.args])
            if any(root is hypothesis for hypothesis in strict):
                gap = self.gap(root).scaled(1 if root.op == ">" else -1)  # type: ignore[arg-type]
                self._positive.update(str(factor) for factor, _ in self._positive_factors(gap)[1])

    def _form(self, node: Term, args: list[Form]) -> Form:
        minus = self.one.scaled(-1)
        match node.op:
            case "const":
                return _sum([{PLAIN: self.one.scaled(fmpq(*node.data.as_integer_ratio()))}])
            case "named":
                return args[0]
            case "add":
                return _sum(args)
            case "sub":
                return _sum([args[0], _scaled(args[1], minus)])
            case "neg":
                return _scaled(args[0], minus)
            case "mul":
                return self._product(*args)
            case "div":
                return _scaled(args[0], self._flat(args[1]) ** -1)
            case "integer_power":
                return _sum([{PLAIN: self._flat(args[0]) ** node.data}])
            case "exp":
                return self._exp(args[0])
            case "log":
                return self._log(args[0])
            case "power":
                return self._exp(self._product(self._log(args[0]), args[1]))
            case "sqrt" if self._is_positive(self._flat(args[0])):
                return self._exp(_scaled(self._log(args[0]), self.one.scaled(fmpq(1, 2))))
            case "var" | "apply":
                domain = node.data.domain
            case "fold" | "normal_cdf":
                domain = _domain(node.range)
            case "sqrt":
                domain = Domain(Fraction(0), None, False)
            case _:
                domain = Domain()
        key = node if node.op == "fold" else (node.op, node.data, *(str(self._flat(arg)) for arg in args))
        return {PLAIN: self._generator(self._atom(key, domain, node))}

    def _atom(self, key: Any, domain: Domain, meaning: Term) -> int:
        if key not in self._index:
            if len(self.atoms) == self.ring.nvars():
                raise _NoRoom
            self._index[key] = len(self.atoms)
            self.atoms.append(Atom(variable(f"atom {len(self.atoms)}", domain), meaning))
        return self._index[key]

    def _generator(self, index: int) -> Quotient:
        return Quotient(self.ring.gen(index), self.one.top)

    def _flat(self, form: Form) -> Quotient:
        parts = [c if log == PLAIN else c * self._generator(log) for log, c in form.items()]
        return reduce(add, parts) if parts else self.one.scaled(0)

    def _product(self, a: Form, b: Form) -> Form:
        def logs(form: Form) -> list[int]:
            found = [self._log_of[log] for log in form if log != PLAIN]
            return [sum(not p.top.is_constant() for p in found), len(found)]

        simpler, other = sorted((a, b), key=logs)
        return _scaled(other, self._flat(simpler))

    def _is_positive(self, value: Quotient) -> bool:
        return str(value) in self._positive or self.spell(value).range.positive

    def _positive_factors(self, value: Quotient) -> tuple[fmpq, list[tuple[Quotient, int]]]:
        """A positive value as a positive constant times powers of positive factors."""
        content, factors = value.factors()
        known, unknown = [], []
        for polynomial, k in factors:
            # No factor of a positive value is zero, so a weak bound gives its sign.
            p, bounds = Quotient.of(polynomial), self.spell(polynomial).range
            if bounds.low >= 0 or str(p) in self._positive:
                known.append((p, k))
            elif bounds.high <= 0 or str(p.scaled(-1)) in self._positive:
                known.append((p.scaled(-1), k))
                content *= (-1) ** abs(k)
            else:
                unknown.append((p, k))
        sign = -1 if content < 0 else 1
        if len(unknown) == 1 and unknown[0][1] % 2:
            known.append((unknown[0][0].scaled(sign), unknown[0][1]))
        elif unknown:
            known.append((reduce(mul, (p**k for p, k in unknown)).scaled(sign), 1))
        return abs(content), known

    def _log(self, form: Form) -> Form:
        if (value := self._flat(form)).top.is_zero():
            return {}
        content, factors = self._positive_factors(value)
        for whole, sign in (content.p, 1), (content.q, -1):
            primes = whole.factor() if whole.bit_length() <= 80 else [(whole, 1)]
            factors += [(self.one.scaled(prime), sign * int(k)) for prime, k in primes]
        return _sum(_scaled(self._log_of_factor(p), self.one.scaled(k)) for p, k in factors)

    def _log_of_factor(self, p: Quotient) -> Form:
        if len(p.top) == 1 and p.top.total_degree() == 1 and p.bottom.is_one():
            index = p.top.degrees().index(1)
            if index in self._exp_of and p == self._generator(index):
                return self._exp_of[index]
        key = ("log", str(p))
        if key not in self._index:
            meaning = self.spell(p, "meaning").log()
            domain = _domain(meaning.range) if meaning.args[0].op == "const" else Domain()
            self._log_of[self._atom(key, domain, meaning)] = p
        return {self._index[key]: self.one}

    def _exp(self, form: Form) -> Form:
        result = self.one
        for log, coefficient in form.items():
            for piece, amount in self._pieces(log, coefficient):
                if log != PLAIN and piece == self.one:
                    result *= self._log_of[log] ** int(amount.floor())
                    amount -= amount.floor()
                if amount:
                    result *= self._exp_of_piece(log, piece, amount)
        return {PLAIN: result}

    def _pieces(self, log: int, value: Quotient) -> list[tuple[Quotient, fmpq]]:
        """The value as Σ amount · piece, in pieces that other exponents are likely to share."""
        if len(value.bottom) == 1:
            below = Quotient(self.one.top, value.bottom)
            return [(Quotient.of(self.ring.term(1, powers)) * below, c) for powers, c in value.top.terms()]
        if len(parts := value.by_outer_monomial()) > 1:
            return [piece for part in parts for piece in self._pieces(log, part)]
        pieces = self._bases.setdefault(log, [self.one])
        guess = [(piece, amount) for piece, amount in guess_combination(value, pieces) if amount]
        # Another exponent's piece may divide by zero where this value does not.
        extra = (Quotient.of(piece.bottom / piece.bottom.gcd(value.bottom)) for piece, _ in guess)
        safe = all(self._is_positive(p) or self._is_positive(p.scaled(-1)) for p in extra)
        if guess and safe and reduce(add, (piece.scaled(amount) for piece, amount in guess)) == value:
            return guess
        pieces.append(value)
        return [(value, fmpq(1))]

    def _exp_of_piece(self, log: int, piece: Quotient, amount: fmpq) -> Quotient:
        """exp(amount · piece · log), as a whole power of an atom."""
        earlier = self._exps[log, str(piece)]
        for unit, index, site in earlier:
            if (amount / unit).q == 1 and abs(amount / unit) <= MAX_SHARED_POWER:
                return self._generator(index) ** int((amount / unit).p)
            finer = self._units.get(site, unit).gcd(amount)
            if max(unit, abs(amount)) / finer <= MAX_SHARED_POWER:
                self._units[site] = finer
        site = self._site = (self._site[0], self._site[1] + 1)
        unit = abs(amount) if abs(amount.p) > 12 else fmpq(1, amount.q)
        if (amount / self._units.get(site, unit)).q == 1:
            unit = self._units.get(site, unit)
        argument = {log: piece.scaled(unit)}
        meaning = self.spell(self._flat(argument), "meaning").exp()
        is_number = piece == self.one and log == PLAIN
        index = self._atom(site, _domain(meaning.range) if is_number else Domain(Fraction(0)), meaning)
        self._exp_of[index] = argument
        earlier.append((unit, index, site))
        if log != PLAIN and piece == self.one and unit.q <= 100:
            self.roots.append((index, int(unit.q), self._log_of[log] ** int(unit.p)))
        return self._generator(index) ** int((amount / unit).p)


class _NoRoom(Exception):
    """The ring has no variable left for a new atom."""


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _domain(known: Range) -> Domain:
    low, high = (None if abs(end) == float("inf") else Fraction(end) for end in (known.low, known.high))
    return Domain(low, high, known.open_low, known.open_high)


def _sum(forms: Iterable[Form]) -> Form:
    total: Form = {}
    for form in forms:
        for log, coefficient in form.items():
            total[log] = total[log] + coefficient if log in total else coefficient
    return {log: coefficient for log, coefficient in total.items() if not coefficient.top.is_zero()}


def _scaled(form: Form, factor: Quotient) -> Form:
    return {} if factor.top.is_zero() else {log: coefficient * factor for log, coefficient in form.items()}
