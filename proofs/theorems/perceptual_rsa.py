"""Theorems of the full model of adjective order, and linglib's remark on its language model.

A theorem about any display holds for any perception, Weber's included. There the chance that size x counts
as big is m(x, Σ tag(y)), summed over the comparison class. Both m and tag are arbitrary, and some tag gives
each class a sum of its own, so this is any function of the size and the class.
"""

# ruff: noqa: RUF005  (a list of any length can be added to, but not unpacked)

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from ...theory.cohn_gordon import Words
from ...theory.incremental_rsa import COLORS, NOUN, SCENE_A, SIZES, Context, ordering_ratio, sticker_context
from ...theory.numbers import Items, Number, Weight, each, one_like, sum_over
from ...theory.perceptual_rsa import (
    Display,
    InClass,
    Speaker,
    Thing,
    both_orders,
    chance_seen_larger,
    sharp_perception,
)
from ..statements import (
    FunctionInto,
    Item,
    Many,
    Positive,
    PositiveFunction,
    Real,
    RealFunction,
    all_of,
    between,
    given,
    iff,
    named,
    theorem,
)
from .adjective_order import ABOUT_LINGLIB, AGAINST_LINGLIB, PAPER, ratio

Noise: TypeAlias = Annotated[Number, between(0, 1)]
Chances: TypeAlias = Annotated[Callable[..., Number], FunctionInto(between(0, 1, "[]"))]
ANY_DISPLAY = (
    "the paper's speaker; a blue target of size x, any number of other objects (`blue` and `red` hold their "
    "sizes), and any perception, as a function m of a size and the comparison class"
)


def any_display(m: Any, tag: Any, x: Number, blue: Items, red: Items, epsilon: Number) -> Display:
    def perception(things: Items, in_class: InClass) -> Weight:
        which_class = sum_over(things, lambda thing: tag(thing.size) if in_class(thing) else 0)
        return lambda thing: m(thing.size, which_class)

    target = Thing(x, "blue")
    others = each(blue, lambda size: Thing(size, "blue")) + each(red, lambda size: Thing(size, "red"))
    things = [target] + others
    return Display(things, target, epsilon, perception)


def can_be_big(display: Display) -> Any:
    """That L0(big) is defined and positive."""
    return named("meaning(big, target)", display.prefix_meaning(("big",))(display.target)) > 0


def first_words(display: Display) -> tuple[Number, Number]:
    return named("L0(big)", display.L0("big")), named("L0(blue)", display.L0("blue"))


def choice(display: Display, speaker: Speaker) -> tuple[Number, Number]:
    size_first, color_first = speaker.utterance(display.L0, "big", "blue")
    return named("P(big blue sticker)", size_first), named("P(blue big sticker)", color_first)


@theorem(source=PAPER, scope=ANY_DISPLAY)
def paper_odds(
    m: Chances,
    tag: RealFunction,
    x: Item,
    blue: Many,
    red: Many,
    epsilon: Noise,
    beta: Positive,
    alpha: Positive,
    b: Positive,
    cost: Real,
) -> Any:
    """The odds of size-first are b · (L0(big) / L0(blue))^(αβ). Equal costs and the language model cancel."""
    display = any_display(m, tag, x, blue, red, epsilon)
    size_first, color_first = choice(display, Speaker(beta, alpha, b, cost))
    L0_big, L0_blue = first_words(display)
    return given(can_be_big(display)).then(
        size_first / color_first == b * (L0_big / L0_blue) ** (alpha * beta)
    )


@theorem(source=PAPER, scope=ANY_DISPLAY)
def bias_threshold(
    m: Chances,
    tag: RealFunction,
    x: Item,
    blue: Many,
    red: Many,
    epsilon: Noise,
    beta: Positive,
    alpha: Positive,
    b: Positive,
    cost: Real,
) -> Any:
    """Size comes first exactly where the bias b exceeds (L0(blue) / L0(big))^(αβ)."""
    display = any_display(m, tag, x, blue, red, epsilon)
    size_first, color_first = choice(display, Speaker(beta, alpha, b, cost))
    L0_big, L0_blue = first_words(display)
    return given(can_be_big(display)).then(
        iff(size_first > color_first, b > (L0_blue / L0_big) ** (alpha * beta))
    )


@theorem(source=PAPER, scope=f"{ANY_DISPLAY}; the belief in any thing, of size y and either color")
def noisy_color_keeps_listener_order_blind(
    m: Chances, tag: RealFunction, x: Item, blue: Many, red: Many, epsilon: Noise, y: Item
) -> Any:
    """A noisy color word never shrinks the comparison class, so both orders give one posterior."""
    display = any_display(m, tag, x, blue, red, epsilon)

    def about(thing: Thing) -> Any:
        size_first, color_first = (
            named(f"L0({thing.color} y | {' '.join(words)})", display.listener(words)(thing))
            for words in both_orders("big", "blue")
        )
        after_color = named(f"L0({thing.color} y | blue)", display.listener(("blue",))(thing))
        return given(can_be_big(display)).then(after_color > 0, size_first == color_first)

    return {f"a {color} thing": about(Thing(y, color)) for color in ("blue", "red")}


@theorem(
    source=PAPER, scope="ε = w = 0 and k = 50; blue things of sizes 10 (the target), 7 and 6, a red of 1"
)
def sharp_color_makes_order_matter(k: Number = 50) -> Any:
    """Without noise the two orders can give different posteriors.

    Next to the noun, "big" is true of all three blue things. Before "blue" it compares them with each other.
    """
    things = [Thing(size, "blue") for size in (10, 7, 6)] + [Thing(1, "red")]
    display = Display(things, things[0], one_like(k) - 1, sharp_perception(k))
    size_first, color_first = (
        named(f"L0({' '.join(words)})", display.L0(*words)) for words in both_orders("big", "blue")
    )
    return all_of(size_first == 1, color_first == Fraction(1, 3))


@theorem(source=PAPER, scope="two sizes, any Weber fraction w and any Stevens exponent a")
def weber_reliability(
    x: Positive, y: Positive, w: Positive, a: Positive, k: Positive, x_2: Positive, w_2: Positive
) -> Any:
    """The reliability of a size word follows from psychophysics.

    The chance s that the larger of two things looks larger lies between 1/2 and 1. It depends on their ratio
    alone, rises with it, and falls with the Weber fraction. Below, x and y are the sizes and w is the Weber
    fraction; k scales both sizes, x_2 is a still larger size, and w_2 a larger Weber fraction.
    """

    def s(label: str, larger: Number, smaller: Number, weber: Number) -> Number:
        return named(f"s({label})", chance_seen_larger(larger, smaller, weber, a))

    usual = s("x, y, w", x, y, w)
    return {
        "better than chance": given(x > y).then(usual > Fraction(1, 2), usual < 1),
        "the ratio alone": s("k·x, k·y, w", k * x, k * y, w) == usual,
        "rises with x, and so with the ratio": given(x > y, x_2 > x).then(s("x_2, y, w", x_2, y, w) > usual),
        "falls with the Weber fraction": given(x > y, w_2 > w).then(s("x, y, w_2", x, y, w_2) < usual),
    }


def ratio_with_language_model(context: Context, grammar: list[Words], beta: Number) -> Number:
    speaker = Speaker(beta)
    size_first, color_first = (
        speaker.stepwise(context.L0, grammar, words) for words in both_orders("big", "blue")
    )
    return named("ratio_stepwise_LM", size_first / color_first)


@theorem(
    source=ABOUT_LINGLIB,
    scope="the stepwise speaker; any positive meanings, any number of objects",
)
def language_model_makes_speakers_agree(m: PositiveFunction, r: Item, others: Many, beta: Positive) -> Any:
    """With the paper's language model, the stepwise speaker has the sequence speaker's ordering ratio.

    That model allows only the two orders, so after the first word there is no choice left to normalise.
    """
    phrase, objects = ("big", "blue", NOUN), [r] + others
    context = Context(lambda word, thing: m(phrase.index(word), thing), objects, r)
    stepwise = ratio_with_language_model(context, both_orders("big", "blue"), beta)
    return stepwise == named("ratio_sequence", ordering_ratio("sequence", context, phrase, beta))


@theorem(
    source=AGAINST_LINGLIB,
    scope="the stepwise speaker at β = 1; scene A, one exact point for each of two grammars",
)
def language_model_changes_stepwise_order(
    s: Number = Fraction(3, 5), c_1: Number = Fraction(9, 10), c_2: Number = Fraction(7, 10)
) -> Any:
    """linglib's remark, that leaving out the language model keeps the preferred order, is false.

    It fails for the paper's language model, which allows only the target's two orders, and for one that
    allows any size word with any color word.
    """

    def with_and_without(grammar: list[Words], c: Number, at: str) -> tuple[Number, Number]:
        with_it = ratio_with_language_model(sticker_context(SCENE_A, s, c), grammar, one_like(s))
        return (
            named(f"ratio_stepwise_LM(A, s, {at})", with_it),
            named(f"ratio_stepwise(A, s, {at})", ratio("stepwise", "A", s, c)),
        )

    any_pair = [words for size in SIZES for color in COLORS for words in both_orders(size, color)]
    strict, free = (
        with_and_without(both_orders("big", "blue"), c_1, "c_1"),
        with_and_without(any_pair, c_2, "c_2"),
    )
    return {
        "the two orders, at s and c_1": all_of(strict[0] < 1, strict[1] > 1),
        "any size with any color, at s and c_2": all_of(free[0] > 1, free[1] < 1),
    }
