"""Continuous semantics for redundant adjectives: Degen, Hawkins, Graf, Kreiss & Goodman (2020),
Psychological Review 127(4).

Covered: the literal listener of whole utterances, with no cost. It is the listener of `incremental_rsa`,
which takes its meanings from this paper. The published tables differ, since they exponentiate the meaning.
"""

from .incremental_rsa import Sticker, sticker_context
from .numbers import Number

# The target comes first. "small" alone picks it out, so its color is redundant.
PINS = [Sticker("small", "blue"), Sticker("big", "blue"), Sticker("big", "red")]


def belief_in_small_pin(utterance: str, s: Number, c: Number) -> Number:
    """L0(target | utterance), where size words have reliability s and color words c."""
    return sticker_context(PINS, s, c, target=PINS[0]).L0(*utterance.split())
