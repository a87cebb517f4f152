"""Theorems of incremental RSA for adjective order.

The first seven keep the names that they have in linglib. Every inequality about the stepwise speaker is
at β = 1 with the six words big, small, blue, green, red and sticker, unless it says otherwise.
"""

# ruff: noqa: RUF005  (a list of any length can be added to, but not unpacked)

from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from ...theory.incremental_rsa import (
    BIG_BLUE_STICKER,
    NOUN,
    SCENE_A,
    SCENE_B,
    Context,
    Sticker,
    hear,
    listener,
    meaning,
    ordering_ratio,
    prefix_meaning,
    sequence_distribution,
    sequence_speaker,
    step_normaliser,
    stepwise_speaker,
    sticker_context,
)
from ...theory.numbers import Items, Number, each, sum_over
from ..statements import (
    Item,
    Many,
    Positive,
    PositiveFunction,
    Probability,
    RealFunction,
    all_of,
    between,
    count,
    given,
    iff,
    named,
    reordered,
    theorem,
)

PAPER = "Schlotterbeck & Wang (2023)"
LINGLIB = f"linglib, after {PAPER}"
ABOUT_LINGLIB = "lexproof, about linglib's stepwise speaker"
AGAINST_LINGLIB = "lexproof; a counterexample about linglib's stepwise speaker"
BOTH_SPEAKERS = "the sequence speaker at any β > 0; the stepwise speaker at β = 1, with the six words"

Reliability: TypeAlias = Annotated[Number, between("1/2", 1)]
SCENES = {"A": SCENE_A, "B": SCENE_B}


def ratio(speaker: str, scene: str, s: Number, c: Number, beta: Number = 1) -> Number:
    """P("big blue sticker") / P("blue big sticker") in a published scene."""
    context = sticker_context(SCENES[scene], s, c)
    return named(f"ratio_{speaker}({scene})", ordering_ratio(speaker, context, BIG_BLUE_STICKER, beta))


@theorem(source=LINGLIB, scope="any reliability")
def lexContinuous_as_noiseChannel(v: Probability) -> Any:
    """A word's meaning is a binary channel with hit rate v and false-alarm rate 1 − v."""

    def channel(signal: int) -> Number:
        return v * signal + (1 - v) * (1 - signal)

    return all_of(
        *(named(f"meaning({truth})", meaning(truth, v)) == channel(truth) for truth in (True, False))
    )


@theorem(source=LINGLIB, scope="any lexicon")
def prefix_meaning_product(m: RealFunction, a: Item, b: Item, r: Item) -> Any:
    """A two-word prefix means the product of its words: a product of experts."""
    return named("meaning(a b, r)", prefix_meaning(m, [a, b], r)) == m(a, r) * m(b, r)


@theorem(source=LINGLIB, scope="any lexicon, and any number of words before and after")
def prefix_meaning_swap(m: RealFunction, before: Many, a: Item, b: Item, after: Many, r: Item) -> Any:
    """Swapping two adjacent words, anywhere in a prefix, keeps its meaning."""
    return named("meaning(before a b after, r)", prefix_meaning(m, before + [a, b] + after, r)) == named(
        "meaning(before b a after, r)", prefix_meaning(m, before + [b, a] + after, r)
    )


def identifies_target(scene: list[Sticker], s: Number, c: Number) -> Any:
    def after(*words: str) -> Any:
        belief = listener(sticker_context(scene, s, c).lexicon, scene, words)
        target, *rivals = (
            named(f"L0({' '.join(thing)} | {' '.join(words)})", belief(thing)) for thing in scene
        )
        return all_of(*(target > rival for rival in rivals))

    return {"size first": after("big", "blue", NOUN), "color first": after("blue", "big", NOUN)}


@theorem(source=LINGLIB, scope="scene A, the whole region")
def both_orderings_identify_target_A(s: Reliability, c: Reliability) -> Any:
    """In scene A, after either order the target is strictly the most probable object."""
    return identifies_target(SCENE_A, s, c)


@theorem(source=LINGLIB, scope="scene B, the whole region")
def both_orderings_identify_target_B(s: Reliability, c: Reliability) -> Any:
    """In scene B, after either order the target is strictly the most probable object."""
    return identifies_target(SCENE_B, s, c)


@theorem(source=LINGLIB, scope=f"scene A; {BOTH_SPEAKERS}")
def size_first_when_size_discriminates(s: Reliability, c: Reliability, beta: Positive) -> Any:
    """Scene A is size-first wherever size is at least as reliable as color, and wherever s ≥ 3/4."""
    ratios = {"sequence": ratio("sequence", "A", s, c, beta), "stepwise": ratio("stepwise", "A", s, c)}
    return {
        f"{speaker} speaker, {where}": given(condition).then(ratios[speaker] > 1)
        for speaker in ratios
        for where, condition in [("size as reliable", s >= c), ("size reliable enough", s >= Fraction(3, 4))]
    }


@theorem(source=LINGLIB, scope=f"scene B; {BOTH_SPEAKERS}")
def color_first_when_color_reliable(s: Reliability, c: Reliability, beta: Positive) -> Any:
    """Where both words discriminate equally, color comes first exactly where it is the more reliable."""
    return {
        "sequence speaker": iff(ratio("sequence", "B", s, c, beta) < 1, c > s),
        "stepwise speaker": iff(ratio("stepwise", "B", s, c) < 1, c > s),
    }


@theorem(source=PAPER, scope="any lexicon, any number of words, any reordering")
def prefix_meaning_permutation(m: RealFunction, words: Many, r: Item) -> Any:
    """Any reordering of a prefix keeps its meaning."""
    return named("meaning(reordered words, r)", prefix_meaning(m, reordered(words), r)) == named(
        "meaning(words, r)", prefix_meaning(m, words, r)
    )


ANY_SCENE = "any positive meanings, any number of words, any number of objects"


@theorem(source=PAPER, scope=ANY_SCENE)
def listener_order_independent(m: PositiveFunction, words: Many, r: Item, others: Many) -> Any:
    """The listener reaches the same belief whatever the order of the words."""
    objects = [r] + others
    return named("L0(r | reordered words)", listener(m, objects, reordered(words))(r)) == named(
        "L0(r | words)", listener(m, objects, words)(r)
    )


@theorem(source=PAPER, scope=ANY_SCENE)
def listener_is_sequential_bayes(m: PositiveFunction, words: Many, w: Item, r: Item, others: Many) -> Any:
    """Updating word by word equals updating on the whole prefix.

    The listener starts uniform, and after any prefix one more word is one more use of Bayes' rule.
    """
    objects = [r] + others
    updated = hear(m, objects, listener(m, objects, words), w)
    return {
        "no words": named("L0(r)", listener(m, objects, [])(r)) == 1 / (1 + count(others)),
        "one more word": named("Bayes(L0(words), w)(r)", updated(r))
        == named("L0(r | words w)", listener(m, objects, words + [w])(r)),
    }


@theorem(source=PAPER, scope=ANY_SCENE)
def listener_is_distribution(m: PositiveFunction, words: Many, r: Item, others: Many) -> Any:
    """Positive meanings give a positive posterior that sums to 1."""
    objects = [r] + others
    belief = listener(m, objects, words)
    return all_of(
        named("L0(r | words)", belief(r)) > 0, named("Σ_o L0(o | words)", sum_over(objects, belief)) == 1
    )


@theorem(
    source=PAPER,
    scope="any positive meanings, any number of objects; any number of two-word utterances, and three "
    "utterances of one, two and three words",
)
def sequence_speaker_is_distribution(
    m: PositiveFunction,
    word: RealFunction,
    u: Item,
    rivals: Many,
    r: Item,
    others: Many,
    beta: Positive,
) -> Any:
    """The sequence speaker gives each candidate utterance a positive probability, and these sum to 1.

    word(u, k) is the word at place k of the utterance u, and `rivals` holds the other candidates.
    """
    context = Context(m, [r] + others, r)
    utterances = each([u] + rivals, lambda v: [word(v, 1), word(v, 2)])
    P = sequence_distribution(context, utterances, beta)
    three = sequence_speaker(context, [[word(n, k + 1) for k in range(n)] for n in (1, 2, 3)], beta)
    three = [named(f"P(utterance {n + 1})", p) for n, p in enumerate(three)]
    return {
        "any number of utterances": all_of(
            named("P(u)", P([word(u, 1), word(u, 2)])) > 0, named("Σ_v P(v)", sum_over(utterances, P)) == 1
        ),
        "unequal lengths": all_of(*(p > 0 for p in three), sum(three) == 1),
    }


@theorem(
    source=LINGLIB,
    scope="any positive meanings, any number of objects, a vocabulary of any size; the first and second word",
)
def stepwise_speaker_is_distribution(
    m: PositiveFunction, a: Item, words: Many, r: Item, others: Many, beta: Positive
) -> Any:
    """The stepwise speaker shares out the probability of what it has said among the next words.

    So the one-word utterances have positive probabilities that sum to 1, and so have the two-word ones.
    """
    vocabulary = [a] + words
    context = Context(m, [r] + others, r, vocabulary)

    def P(*said: Any) -> Number:
        return stepwise_speaker(context, said, beta)

    return {
        "one word": all_of(named("P(a)", P(a)) > 0, named("Σ_w P(w)", sum_over(vocabulary, P)) == 1),
        "one more word": all_of(
            named("P(a a)", P(a, a)) > 0,
            named("Σ_w P(a w)", sum_over(vocabulary, lambda w: P(a, w))) == named("P(a)", P(a)),
        ),
    }


def first_word_ratio(context: Context, a: Any, b: Any, beta: Number) -> Number:
    return (named("L0(a)", context.L0(a)) / named("L0(b)", context.L0(b))) ** beta


@theorem(source=PAPER, scope="the sequence speaker; any positive meanings, any number of objects")
def ordering_ratio_is_first_word_ratio(
    m: PositiveFunction, a: Item, b: Item, noun: Item, r: Item, others: Many, beta: Positive
) -> Any:
    """For the sequence speaker, only the first word decides between "a b noun" and "b a noun"."""
    context = Context(m, [r] + others, r)
    order = named("ratio_sequence", ordering_ratio("sequence", context, (a, b, noun), beta))
    return order == first_word_ratio(context, a, b, beta)


@theorem(
    source=ABOUT_LINGLIB,
    scope="the stepwise speaker; any positive meanings, any number of objects and of words",
)
def stepwise_ratio_has_normaliser_factor(
    m: PositiveFunction, a: Item, b: Item, noun: Item, words: Many, r: Item, others: Many, beta: Positive
) -> Any:
    """For the stepwise speaker the first-word ratio is multiplied by Z(b) / Z(a).

    Z(w) is the second step's normaliser after the word w.
    """
    context = Context(m, [r] + others, r, [a, b, noun] + words)
    order = named("ratio_stepwise", ordering_ratio("stepwise", context, (a, b, noun), beta))
    Z_a, Z_b = (
        named("Z(a)", step_normaliser(context, [a], beta)),
        named("Z(b)", step_normaliser(context, [b], beta)),
    )
    return order == first_word_ratio(context, a, b, beta) * Z_b / Z_a


ONE_POINT = "scene A, one exact point"


@theorem(source=AGAINST_LINGLIB, scope=f"the stepwise speaker; {ONE_POINT}")
def first_word_reduction_fails_stepwise(s: Number = Fraction(99, 100), c: Number = Fraction(95, 100)) -> Any:
    """The factor Z(blue) / Z(big) is not always 1, so the stepwise ratio is not the first-word ratio."""
    context = sticker_context(SCENE_A, s, c)
    Z = {word: named(f"Z({word})", step_normaliser(context, [word], 1)) for word in ("big", "blue")}
    L0 = {word: named(f"L0({word})", context.L0(word)) for word in ("big", "blue")}
    return all_of(Z["blue"] / Z["big"] != 1, ratio("stepwise", "A", s, c) != L0["big"] / L0["blue"])


@theorem(source=PAPER, scope="the sequence speaker; scene A, the whole region")
def size_first_boundary_A(s: Reliability, c: Reliability, beta: Positive) -> Any:
    """Scene A is size-first exactly where c(3 − 2s) < 2s."""
    return iff(ratio("sequence", "A", s, c, beta) > 1, c * (3 - 2 * s) < 2 * s)


@theorem(
    source=f"lexproof; a counterexample in the model of {PAPER}", scope=f"the sequence speaker; {ONE_POINT}"
)
def discrimination_alone_is_not_enough(s: Number = Fraction(3, 5), c: Number = Fraction(9, 10)) -> Any:
    """Scene A can be color-first, although "big" alone picks out the target."""
    return ratio("sequence", "A", s, c) < 1


@theorem(source=AGAINST_LINGLIB, scope=f"both speakers; {ONE_POINT}")
def speakers_can_disagree(s: Number = Fraction(3, 5), c: Number = Fraction(9, 10)) -> Any:
    """The two speakers can prefer opposite orders."""
    return all_of(ratio("sequence", "A", s, c) < 1, ratio("stepwise", "A", s, c) > 1)


@theorem(source=AGAINST_LINGLIB, scope="the stepwise speaker; scene A, one exact point at β = 1 and at β = 2")
def stepwise_order_flips_with_beta(s: Number = Fraction(3, 4), c: Number = Fraction(19, 20)) -> Any:
    """The stepwise speaker's preferred order can change with β alone."""
    at_one, at_two = (named(f"ratio_stepwise(A, β = {b})", ratio("stepwise", "A", s, c, b)) for b in (1, 2))
    return all_of(at_one > 1, at_two < 1)


ANY_COUNTS = "the sequence speaker; any scene, where `both` holds the other objects that are big and blue"


def counted(
    both: Items, big: Items, blue: Items, neither: Items, s: Number, c: Number, beta: Number
) -> tuple[Number, Number, Number, Number]:
    """The ordering ratio of a scene, with its numbers of objects (n), big ones (k) and blue ones (j)."""

    def stickers(items: Items, size: str, color: str) -> Items:
        return each(items, lambda _: Sticker(size, color))

    scene = SCENE_A[:1] + stickers(both, "big", "blue") + stickers(big, "big", "red")
    scene = scene + stickers(blue, "small", "blue") + stickers(neither, "small", "red")
    return (
        named(
            "ratio_sequence", ordering_ratio("sequence", sticker_context(scene, s, c), BIG_BLUE_STICKER, beta)
        ),
        named("n", 1 + count(both + big + blue + neither)),
        named("k", 1 + count(both + big)),
        named("j", 1 + count(both + blue)),
    )


@theorem(source=PAPER, scope=ANY_COUNTS)
def order_from_counts(
    both: Many, big: Many, blue: Many, neither: Many, s: Reliability, c: Reliability, beta: Positive
) -> Any:
    """With n objects, k of them big and j blue, the order follows from the counts and the reliabilities."""
    order, n, k, j = counted(both, big, blue, neither, s, c, beta)
    return iff(order > 1, k + (n - k) * (1 - s) / s < j + (n - j) * (1 - c) / c)


@theorem(source=PAPER, scope=ANY_COUNTS, uses=[order_from_counts])
def rarer_word_goes_first(
    both: Many, big: Many, blue: Many, neither: Many, s: Reliability, c: Reliability, beta: Positive
) -> Any:
    """If fewer objects are big than blue, and size is at least as reliable, size comes first."""
    order, _, k, j = counted(both, big, blue, neither, s, c, beta)
    return given(k < j, s >= c).then(order > 1)


@theorem(source=PAPER, scope=ANY_COUNTS, uses=[order_from_counts])
def reliable_word_goes_first(
    both: Many, big: Many, blue: Many, neither: Many, s: Reliability, c: Reliability, beta: Positive
) -> Any:
    """If as many objects are big as blue, but not all, size comes first exactly where it is more reliable."""
    order, n, k, j = counted(both, big, blue, neither, s, c, beta)
    return given(k == j, j < n).then(iff(order > 1, s > c))
