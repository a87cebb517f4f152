"""Incremental RSA for adjective order: Schlotterbeck & Wang (2023), SCiL 6, 121–132.

Covered: continuous meanings, the literal listener, the paper's sequence speaker, and the stepwise
speaker that the Lean library linglib uses in its place. Perception, the language model and the bias
are in `perceptual_rsa`.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from .numbers import Items, Number, Weight, normalised, one_like, product_over, sum_over

Word: TypeAlias = Any
Lexicon: TypeAlias = Callable[[Word, Any], Number]


def meaning(is_true: bool, reliability: Number) -> Number:
    return reliability if is_true else 1 - reliability


def prefix_meaning(lexicon: Lexicon, words: Items, thing: Any) -> Number:
    return product_over(words, lambda word: lexicon(word, thing))


def listener(lexicon: Lexicon, objects: Items, words: Items) -> Weight:
    """L0(· | words)."""
    return normalised(objects, lambda thing: prefix_meaning(lexicon, words, thing))


def hear(lexicon: Lexicon, objects: Items, belief: Weight, word: Word) -> Weight:
    """A belief about the objects, updated on one more word by Bayes' rule."""
    return normalised(objects, lambda thing: belief(thing) * lexicon(word, thing))


@dataclass(frozen=True)
class Context:
    """What a speaker sees and could say."""

    lexicon: Lexicon
    objects: Items
    target: Any
    vocabulary: Items = ()

    def L0(self, *words: Word) -> Number:
        """The listener's belief in the target."""
        return listener(self.lexicon, self.objects, words)(self.target)


def sequence_score(context: Context, words: Sequence[Word], beta: Number) -> Number:
    return product_over(range(len(words)), lambda k: context.L0(*words[: k + 1]) ** beta)


def sequence_distribution(context: Context, utterances: Items, beta: Number) -> Weight:
    """Scored word by word, normalised once."""
    return normalised(utterances, lambda words: sequence_score(context, words, beta))


def sequence_speaker(
    context: Context, utterances: Sequence[Sequence[Word]], beta: Number = 1
) -> list[Number]:
    """The probability of each utterance."""
    probability = sequence_distribution(context, utterances, beta)
    return [probability(words) for words in utterances]


def step_normaliser(context: Context, said: Sequence[Word], beta: Number) -> Number:
    """Z(said), the total utility of every word that could come next."""
    return sum_over(context.vocabulary, lambda word: context.L0(*said, word) ** beta)


def stepwise_speaker(context: Context, words: Sequence[Word], beta: Number = 1) -> Number:
    """The probability of one utterance: normalised over the vocabulary at every word."""

    def step(k: int) -> Number:
        return context.L0(*words[: k + 1]) ** beta / step_normaliser(context, words[:k], beta)

    return product_over(range(len(words)), step)


SPEAKERS = ("sequence", "stepwise")


def ordering_ratio(speaker: str, context: Context, phrase: Sequence[Word], beta: Number = 1) -> Number:
    """P("big blue sticker") / P("blue big sticker") for that phrase. Above 1 is size-first."""
    size, color, noun = phrase
    orders = [(size, color, noun), (color, size, noun)]
    speakers: dict[str, Callable[[], list[Number]]] = {
        "sequence": lambda: sequence_speaker(context, orders, beta),
        "stepwise": lambda: [stepwise_speaker(context, words, beta) for words in orders],
    }
    size_first, color_first = speakers[speaker]()
    return size_first / color_first


class Sticker(NamedTuple):
    size: str
    color: str


NOUN = "sticker"
SIZES = ("big", "small")
COLORS = ("blue", "green", "red")
BIG_BLUE_STICKER = ("big", "blue", NOUN)

# The target comes first.
SCENE_A = [
    Sticker("big", "blue"),
    Sticker("small", "blue"),
    Sticker("small", "green"),
    Sticker("small", "red"),
]
SCENE_B = [
    Sticker("big", "blue"),
    Sticker("big", "green"),
    Sticker("small", "blue"),
    Sticker("small", "green"),
]


def sticker_context(
    stickers: Items,
    s: Number,
    c: Number,
    target: Sticker = SCENE_A[0],
    sizes: Collection[str] = SIZES,
    colors: Collection[str] = COLORS,
) -> Context:
    """A scene whose size words have reliability s and whose color words have reliability c."""

    def lexicon(word: str, sticker: Sticker) -> Number:
        if word in sizes:
            return meaning(word == sticker.size, s)
        if word in colors:
            return meaning(word == sticker.color, c)
        return one_like(s)

    return Context(lexicon, stickers, target, [*sizes, *colors, NOUN])
