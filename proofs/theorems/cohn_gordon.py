"""The theorem of Cohn-Gordon, Goodman and Potts's incremental model."""

from fractions import Fraction
from typing import Any

from ...theory.cohn_gordon import CLOTHES, DESCRIPTIONS, RED_DRESS, RED_HAT, IncrementalGame
from ...theory.numbers import Number
from ..statements import all_of, named, theorem


def have_values(found: dict[str, Number], *exact: str) -> Any:
    pairs = zip(found.items(), exact, strict=True)
    return all_of(*(named(label, number) == Fraction(value) for (label, number), value in pairs))


@theorem(
    source="Cohn-Gordon, Goodman & Potts (2019)",
    scope='a red dress, a blue dress and a red hat, equally likely; "dress", "red dress" and "red object"',
)
def cohn_gordon_anticipation(prior: Number = Fraction(1, 3)) -> Any:
    """After "red" alone, the pragmatic listener already favours the hat over the red dress.

    A speaker who meant the dress could have begun with "dress". One who meant the hat could not.
    """
    game = IncrementalGame(CLOTHES, DESCRIPTIONS, lambda _: prior)
    first, belief = game.word_speaker((), RED_DRESS), game.pragmatic_listener((), "red")
    first_words = {f"S1({word} | red dress)": first(word) for word in ("red", "dress")}
    utterances = {
        f"S_utterance({' '.join(words)} | red dress)": game.utterance_speaker(words, RED_DRESS)
        for words in DESCRIPTIONS
    }
    beliefs = {f"L1({color} {noun} | red)": belief((color, noun, *rest)) for color, noun, *rest in CLOTHES}
    return {
        "the first word": have_values(first_words, "4/7", "3/7"),
        "whole utterances": have_values(utterances, "3/7", "8/21", "4/21"),
        "the listener": all_of(
            have_values(beliefs, "4/11", "0", "7/11"),
            named("L1(red hat | red)", belief(RED_HAT)) > named("L1(red dress | red)", belief(RED_DRESS)),
        ),
    }
