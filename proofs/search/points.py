"""Points of a region: random ones that favour its edges, and those that a solver's model suggests."""

import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..kernel.algebra import Algebra
from ..kernel.exact import LENGTH, Exact, value_at
from ..kernel.ranges import Domain
from ..kernel.terms import ONE, Term, constant, substitute, term, walk, within

_ORIGIN = Fraction(0)


class RandomPoint:
    """Draws each value when it is first asked for, since what is asked depends on the lists' lengths."""

    def __init__(
        self,
        draw: random.Random,
        favourites: Sequence[Fraction] = (),
        preset: Mapping[str, Term] | None = None,
    ) -> None:
        self.draw, self.favourites, self.preset = draw, favourites, preset or {}
        self.values: dict[str, Exact] = {}
        self._drawn: dict[str, Fraction] = {}

    def __call__(self, name: str, domain: Domain) -> Exact:
        if name not in self.values:
            if name in self.preset:
                self.values[name] = value_at(self.preset[name], {})
            else:
                self._drawn[name] = self._value(domain)
                self.values[name] = Exact.of(self._drawn[name])
        return self.values[name]

    def point(self) -> dict[str, Term]:
        return {
            name: self.preset[name] if name in self.preset else constant(self._drawn[name])
            for name in self.values
        }

    def _value(self, domain: Domain) -> Fraction:
        if domain is LENGTH:
            return Fraction(self._pick([0, 1, 1, 2, 2, 3, 4, 7]))
        while True:
            value = self._candidate(domain)
            if all(within(value, domain)):
                return value

    def _candidate(self, domain: Domain) -> Fraction:
        low, high = domain.low, domain.high
        edges = [end for end in (low, high) if end is not None] or [_ORIGIN]
        kind, sign = self.draw.random(), self._pick([-1, 1])
        if self.favourites and kind < 0.5:
            return Fraction(
                self._pick(self.favourites) + sign * self._pick([0, 0, 0, 0, 1, Fraction(1, 1000)])
            )
        kind = self.draw.random()
        if kind < 0.08:
            return Fraction(self._pick(edges))
        if kind < 0.2:
            return Fraction(self._pick(edges) + Fraction(sign, 10 ** self._pick([2, 3, 6, 12])))
        if kind < 0.28 and self._drawn:
            return Fraction(self._pick(list(self._drawn.values())))  # ties are edges too
        thousandths = int(self.draw.random() * 1000)
        if low is not None and high is not None:
            return low + (high - low) * Fraction(thousandths, 1000)
        step = Fraction(sign * thousandths * self._pick([1, 1, 2, 2, 5, 10, 100]), 1000)
        return edges[0] + step if edges[0] else step

    def _pick(self, options: Sequence[Any]) -> Any:
        # Python promises the same sequence in every version for `random()` alone.
        return options[int(self.draw.random() * len(options))]


def model_values(model: Any, algebra: Algebra) -> list[Term]:
    """Each atom's value in a Z3 model."""
    import z3

    def exactly(value: Any) -> Term:
        if z3.is_rational_value(value):
            return constant(value.as_fraction())
        coefficients = tuple(c.as_long() for c in value.poly())
        if len(coefficients) == 3:
            c, b, a = coefficients
            half_gap = constant(Fraction(b * b - 4 * a * c, 4 * a * a)).sqrt()
            middle = constant(Fraction(-b, 2 * a))
            above = value.approx(60).as_fraction() > middle.data
            return middle + half_gap if above else middle - half_gap if b else -half_gap
        return term("root", (), (coefficients, value.index() - 1))

    return [exactly(model.eval(z3.Real(f"v{i}"), model_completion=True)) for i in range(len(algebra.atoms))]


def approximately(number: Term) -> Fraction:
    return Fraction(number.data if number.op == "const" else str(value_at(number, {})).lstrip("~"))


def suggested(values: list[Term], algebra: Algebra) -> Iterator[dict[str, Term]]:
    """Values for the variables, simplest first. Each is a guess: the model knows no exp or log."""
    atoms = [(atom.meaning, value) for atom, value in zip(algebra.atoms, values, strict=True)]
    direct = {meaning.data.name: value for meaning, value in atoms if meaning.op == "var"}
    for denominator in 1, 10, 1000:
        yield {name: constant(approximately(x).limit_denominator(denominator)) for name, x in direct.items()}
    yield direct
    for function in "exp", "log":
        inverted = dict(direct)
        for meaning, value in reversed(atoms):
            if meaning.op == function:
                inverted |= _solved(
                    meaning.args[0], value.log() if function == "exp" else value.exp(), direct
                )
        if any(inverted[name] is not direct[name] for name in direct):
            yield inverted


def _solved(linear: Term, value: Term, others: Mapping[str, Term]) -> dict[str, Term]:
    """The first variable's value, if `linear` is linear in it and equals `value`."""
    variables = [node for node in walk(linear) if node.op == "var"]
    if not variables or any(node.op in ("fold", "apply", "bound") for node in walk(linear)):
        return {}
    known = {x: others[x.data.name] for x in variables}
    at_zero, at_one = (_folded(substitute(linear, known | {variables[0]: at})) for at in (ONE - 1, ONE))
    return {variables[0].data.name: (value - at_zero) / (at_one - at_zero)}


def _folded(number: Term) -> Term:
    text = str(value_at(number, {}))
    return number if text[0] in "~N" else constant(Fraction(text))
