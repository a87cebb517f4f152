"""A scene as the sequence and stepwise speakers see it: so many objects for each pair of words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from ...proofs.errors import InputError
from ...theory.incremental_rsa import (
    BIG_BLUE_STICKER,
    NOUN,
    Context,
    Sticker,
    Word,
    listener,
    ordering_ratio,
    sticker_context,
)
from ...theory.numbers import Number
from .questions import Question
from .scenes import Scene

MAX_STEPWISE_WORDS = 100  # that are true of some object in a scene
TARGET = Sticker(*BIG_BLUE_STICKER[:2])


@dataclass(frozen=True)
class Grouped(Context):
    """The same listener at less cost: objects that a prefix cannot tell apart count as one kind."""

    beliefs: dict[tuple[Word, ...], Number] = field(default_factory=dict)

    def L0(self, *words: Word) -> Number:
        heard = tuple(sorted(words))  # by `listener_order_independent`
        if heard not in self.beliefs:
            self.beliefs[heard] = listener(self.lexicon, self.alike(heard), heard)(self.target)
        return self.beliefs[heard]

    def alike(self, heard: tuple[Word, ...]) -> Counter[Sticker]:
        """The objects, with a blank for each word of theirs that was not heard."""
        counts: dict[tuple[str, str], int] = defaultdict(int)
        for (size, color), count in self.objects.items():
            counts[size if size in heard else "", color if color in heard else ""] += count
        return Counter({Sticker(*kind): count for kind, count in counts.items()})


@dataclass(frozen=True)
class Lineup:
    """Words are renamed so that the target is big and blue. Scenes with equal lineups have one answer."""

    speaker: str
    beta: Fraction
    counts: tuple[tuple[Sticker, int], ...]
    unused_words: int

    @staticmethod
    def of(scene: Scene, question: Question) -> "Lineup":
        words_for = scene.in_words(question.parameters["k"])
        target, stickers = words_for(scene.target), Counter[Sticker]()
        for thing, count in scene.kinds.items():
            stickers[words_for(thing)] += count
        used = {word for sticker in stickers for word in sticker}
        stepwise = question.speaker == "stepwise"
        if stepwise and len(used) > MAX_STEPWISE_WORDS:
            raise InputError(
                f"Scene {scene.name!r} has {len(used):,} words, over the limit of {MAX_STEPWISE_WORDS}.",
                "Use fewer sizes and colors, or the sequence speaker.",
            )
        names = dict(zip(target, TARGET, strict=True))
        for axis, kind in enumerate(Sticker._fields):
            # The sequence speaker weighs no word but the target's, so the others need no names of their own.
            others = (sticker[axis] for sticker, _ in stickers.most_common() if sticker[axis] != target[axis])
            names |= {word: f"{kind} {k * stepwise}" for k, word in enumerate(dict.fromkeys(others))}
        renamed = Counter[Sticker]()
        for (size, color), count in stickers.items():
            renamed[Sticker(names[size], names[color])] += count
        unused = len(set(question.words) - used - {NOUN}) * stepwise
        return Lineup(question.speaker, question.parameters["beta"], tuple(sorted(renamed.items())), unused)

    @property
    def exponent(self) -> int | Fraction:
        """A whole β must be an int, for its powers to stay polynomials."""
        return int(self.beta) if self.beta.denominator == 1 else self.beta

    def context(self, s: Number, c: Number) -> Grouped:
        def distinct(words: Iterable[str]) -> list[str]:
            return list(dict.fromkeys(words))

        stickers = Counter(dict(self.counts))
        # A word that is true of nothing changes no belief, so it is all one whether it is a size or a color.
        colors = distinct(color for _, color in stickers) + [f"unused {k}" for k in range(self.unused_words)]
        plain = sticker_context(stickers, s, c, TARGET, distinct(size for size, _ in stickers), colors)
        return Grouped(**vars(plain))

    def ratio(self, s: Number, c: Number, beta: Number = None) -> Number:
        """The ordering ratio. `beta` gives β in another arithmetic."""
        exponent = self.exponent if beta is None else beta
        return ordering_ratio(self.speaker, self.context(s, c), BIG_BLUE_STICKER, exponent)
