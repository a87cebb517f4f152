"""The theorem of Degen and colleagues' continuous semantics."""

from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from ...theory.degen import belief_in_small_pin
from ...theory.numbers import Number, one_like
from ..statements import all_of, between, iff, named, theorem

AnyReliability: TypeAlias = Annotated[Number, between(0, 1)]


@theorem(source="Degen et al. (2020)", scope="a small blue target, a big blue and a big red object; no cost")
def redundant_color_helps(s: AnyReliability, c: AnyReliability) -> Any:
    """A redundant color word helps the listener exactly where it is better than chance."""

    def L0(utterance: str, s: Number, c: Number, at: str = "") -> Number:
        return named(f"L0({utterance}{at})", belief_in_small_pin(utterance, s, c))

    published = one_like(s) * 80 / 100, one_like(c) * 99 / 100, "; 0.8, 0.99"
    return {
        "the whole region": iff(L0("small blue", s, c) > L0("small", s, c), c > Fraction(1, 2)),
        "s = 0.8, c = 0.99": all_of(
            L0("small", *published) == Fraction(2, 3), L0("small blue", *published) == Fraction(99, 124)
        ),
    }
