"""The full model of adjective order: Schlotterbeck & Wang (2023), SCiL 6, 121–132.

Covered: numeric sizes, the k % threshold over a comparison class, color noise, the language model, the
utterance speaker and its bias, and Weber perception with a Stevens exponent. Among more than two objects
Weber perception has no closed form, so the listener takes it as a function, which `numeric.order` computes.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from .cohn_gordon import Words, continuations, next_words
from .incremental_rsa import NOUN, SIZES, meaning
from .numbers import Items, Number, Weight, exp, normal_cdf, normalised, product_over, sqrt

BIG, SMALL = SIZES


class Thing(NamedTuple):
    size: Number
    color: str


InClass: TypeAlias = Callable[[Thing], bool]
# From the things, and which of them are in the comparison class, to the chance that each counts as big.
Perception: TypeAlias = Callable[[Items, InClass], Weight]
Belief: TypeAlias = Callable[..., Number]  # from the words of a prefix to L0(target | prefix)


def threshold(largest: Number, smallest: Number, k: Number) -> Number:
    """The least size that is big."""
    return largest - k * (largest - smallest) / 100


def size_words(sizes: Collection[Number], k: Number) -> Callable[[Number], str]:
    """The word for a size, with these sizes as the comparison class."""
    least_big = threshold(max(sizes), min(sizes), k)
    return lambda size: BIG if size >= least_big else SMALL


def sharp_perception(k: Number) -> Perception:
    """Every size is seen as it is: w = 0."""

    def perceive(things: Items, in_class: InClass) -> Weight:
        word = size_words([thing.size for thing in things if in_class(thing)], k)
        return lambda thing: int(word(thing.size) == BIG)

    return perceive


def magnitude(size: Number, stevens: Number) -> Number:
    """Stevens's law: what stands for a size before it is perceived."""
    return size**stevens


def blur(seen: Number, w: Number) -> Number:
    """Weber's law: the standard deviation with which a magnitude is perceived."""
    return w * seen


def chance_seen_larger(x: Number, y: Number, w: Number, stevens: Number = 1) -> Number:
    """The chance that size x looks larger than size y: among these two, the meaning of "big" for x."""
    first, second = magnitude(x, stevens), magnitude(y, stevens)
    return normal_cdf((first - second) / sqrt(blur(first, w) ** 2 + blur(second, w) ** 2))


@dataclass(frozen=True)
class Display:
    """What the speaker and the listener see."""

    things: Items
    target: Thing
    epsilon: Number
    perception: Perception

    def word_meaning(self, word: str, in_class: InClass) -> Weight:
        if word in SIZES:
            big = self.perception(self.things, in_class)
            return lambda thing: meaning(word == BIG, big(thing))
        if word == NOUN:
            return lambda thing: 1
        return lambda thing: 1 - self.epsilon if word == thing.color else self.epsilon

    def prefix_meaning(self, words: Words) -> Weight:
        """Read from the right: the things that the later words leave possible are a word's class."""
        if not words:
            return lambda thing: 1
        later = self.prefix_meaning(words[1:])
        first = self.word_meaning(words[0], lambda thing: bool(later(thing) > 0))
        return lambda thing: first(thing) * later(thing)

    def listener(self, words: Words) -> Weight:
        return normalised(self.things, self.prefix_meaning(words))

    def L0(self, *words: str) -> Number:
        """The listener's belief in the target."""
        return self.listener(words)(self.target)


def both_orders(size: str, color: str) -> list[Words]:
    """The candidate utterances, size-first and then color-first."""
    return [(size, color, NOUN), (color, size, NOUN)]


def language_model(grammar: Sequence[Words], said: Words, word: str) -> Fraction:
    """P(word | said), where every grammatical utterance has one probability and nothing else has any."""
    return Fraction(len(continuations(grammar, (*said, word))), len(continuations(grammar, said)))


class Speaker(NamedTuple):
    beta: Number = 1
    alpha: Number = 1
    b: Number = 1
    cost: Number = 0  # of each word

    def word_score(self, L0: Belief, grammar: Sequence[Words], said: Words, word: str) -> Number:
        """The utility exp(β(log L0 − cost)), written so that L0 may be 0, times the language model."""
        utility = L0(*said, word) ** self.beta * exp(-self.beta * self.cost)
        likely = language_model(grammar, said, word)
        return utility * likely.numerator / likely.denominator

    def sequence(self, L0: Belief, grammar: Sequence[Words]) -> Weight:
        """The sequence speaker: scored word by word, normalised once."""

        def score(words: Words) -> Number:
            return product_over(
                range(len(words)), lambda k: self.word_score(L0, grammar, words[:k], words[k])
            )

        return normalised(grammar, score)

    def stepwise(self, L0: Belief, grammar: Sequence[Words], words: Words) -> Number:
        """linglib's stepwise speaker with the language model put back: normalised at every word."""

        def step(said: Words) -> Weight:
            return normalised(
                next_words(grammar, said), lambda word: self.word_score(L0, grammar, said, word)
            )

        return product_over(range(len(words)), lambda k: step(words[:k])(words[k]))

    def utterance(self, L0: Belief, size: str, color: str) -> list[Number]:
        """The utterance speaker's probabilities of size-first and of color-first."""
        orders = both_orders(size, color)
        sequence, prior = self.sequence(L0, orders), dict(zip(orders, (self.b, 1), strict=True))
        probability = normalised(orders, lambda words: prior[words] * sequence(words) ** self.alpha)
        return [probability(words) for words in orders]
