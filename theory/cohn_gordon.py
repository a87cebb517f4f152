"""Incremental iterated response: Cohn-Gordon, Goodman & Potts (2019), SCiL 2.

Covered: Boolean words, the meaning of an unfinished utterance, the word-by-word speaker and the pragmatic
listener, with a rationality of 1 and no costs.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from .numbers import Number, Weight, normalised, product_over

Words: TypeAlias = tuple[str, ...]
Referent: TypeAlias = Collection[str]  # the words that are true of it

RED_DRESS, BLUE_DRESS, RED_HAT = CLOTHES = [
    ("red", "dress", "object"),
    ("blue", "dress", "object"),
    ("red", "hat", "object"),
]
DESCRIPTIONS: list[Words] = [("dress",), ("red", "dress"), ("red", "object")]


def continuations(utterances: Sequence[Words], said: Words) -> list[Words]:
    """The complete utterances that begin with what has been said."""
    return [words for words in utterances if words[: len(said)] == said]


def next_words(utterances: Sequence[Words], said: Words) -> list[str]:
    longer = (words for words in continuations(utterances, said) if words != said)
    return list(dict.fromkeys(words[len(said)] for words in longer))


@dataclass(frozen=True)
class IncrementalGame:
    referents: Sequence[Referent]
    utterances: Sequence[Words]
    prior: Weight

    def meaning(self, said: Words, referent: Referent) -> Fraction:
        """The share of a prefix's complete continuations that are true."""
        complete = continuations(self.utterances, said)
        return Fraction(sum(all(word in referent for word in words) for words in complete), len(complete))

    def literal_listener(self, said: Words) -> Weight:
        return normalised(
            self.referents, lambda referent: self.prior(referent) * self.meaning(said, referent)
        )

    def word_speaker(self, said: Words, referent: Referent) -> Weight:
        """The next word, among those that some utterance allows."""
        allowed = next_words(self.utterances, said)
        return normalised(allowed, lambda word: self.literal_listener((*said, word))(referent))

    def utterance_speaker(self, words: Words, referent: Referent) -> Number:
        return product_over(range(len(words)), lambda k: self.word_speaker(words[:k], referent)(words[k]))

    def pragmatic_listener(self, said: Words, word: str) -> Weight:
        """The belief after one more word, in a listener who asks why the speaker chose it."""
        return normalised(
            self.referents, lambda referent: self.prior(referent) * self.word_speaker(said, referent)(word)
        )
