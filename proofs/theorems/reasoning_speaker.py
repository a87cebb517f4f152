"""Theorems of the reasoning speaker and its listener.

A winner scores at least as well as each rival, so what holds of two candidates a and b holds of the winner
and any other among any number.
"""

# ruff: noqa: RUF005  (a list of any length can be added to, but not unpacked)

from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from ...theory.numbers import Number, each, exp, log, one_like
from ...theory.reasoning_speaker import (
    Candidate,
    best_score,
    chance_drawn,
    choose,
    listener_score,
    literal_listener,
    score,
)
from ..statements import (
    Item,
    Many,
    Positive,
    PositiveFunction,
    Probability,
    Real,
    RealFunction,
    all_of,
    between,
    count,
    given,
    iff,
    named,
    theorem,
)

PAPER = "Andreas & Klein (2016)"
ANY_TWO = "any two of any number of fixed candidates"
Chance: TypeAlias = Annotated[Number, between(0, 1, "(]")]
Margin: TypeAlias = Annotated[Number, between(0, 1)]


def scores(
    S0_a: Number, L0_a: Number, S0_b: Number, L0_b: Number, lam: Number, at: str = "λ"
) -> list[Number]:
    candidates = {"a": Candidate(S0_a, L0_a), "b": Candidate(S0_b, L0_b)}
    return [named(f"score({name}, {at})", score(candidate, lam)) for name, candidate in candidates.items()]


@theorem(source=PAPER, scope=ANY_TWO)
def lambda_zero_trusts_listener(S0_a: Positive, L0_a: Positive, S0_b: Positive, L0_b: Positive) -> Any:
    """At λ = 0 the clearer candidate wins."""
    a, b = scores(S0_a, L0_a, S0_b, L0_b, Fraction(0), at="0")
    return iff(a >= b, L0_a >= L0_b)


@theorem(source=PAPER, scope=ANY_TWO)
def lambda_one_trusts_speaker(S0_a: Positive, L0_a: Positive, S0_b: Positive, L0_b: Positive) -> Any:
    """At λ = 1 the more fluent candidate wins."""
    a, b = scores(S0_a, L0_a, S0_b, L0_b, Fraction(1), at="1")
    return iff(a >= b, S0_a >= S0_b)


@theorem(source=PAPER, scope=f"{ANY_TWO}; and the choice among three exact ones")
def crossover_weight(S0_a: Positive, L0_a: Positive, S0_b: Positive, L0_b: Positive, lam: Probability) -> Any:
    """A clearer candidate a and a more fluent one b tie at just one λ. Below it the clearer wins.

    Among three candidates with S0 = 0.05, 0.08, 0.09 and L0 = 0.9, 0.7, 0.5, each wins in turn as λ rises.
    """
    a, b = scores(S0_a, L0_a, S0_b, L0_b, lam)
    tie = named("λ_tie", log(L0_a / L0_b) / (log(L0_a / L0_b) + log(S0_b / S0_a)))
    one = one_like(lam)
    three = [Candidate(one * S0 / 100, one * L0 / 10) for S0, L0 in [(5, 9), (9, 5), (8, 7)]]
    winners = [
        named(f"S0(winner at λ = 0.{k})", three[choose(three, one * k / 100)].S0) == Fraction(S0, 100)
        for k, S0 in [(34, 5), (35, 8), (74, 8), (75, 9)]
    ]
    return {
        "two candidates": given(L0_a > L0_b, S0_b > S0_a).then(
            iff(a == b, lam == tie), iff(a > b, lam < tie), tie > 0, tie < 1
        ),
        "three candidates": all_of(*winners),
    }


@theorem(source=PAPER, scope=ANY_TWO)
def fluency_rises_with_lambda(
    S0_a: Positive, L0_a: Positive, S0_b: Positive, L0_b: Positive, lam: Probability, mu: Probability
) -> Any:
    """If a wins at λ and b at a larger μ, then b is no less fluent and no clearer."""
    a, b = scores(S0_a, L0_a, S0_b, L0_b, lam)
    a_later, b_later = scores(S0_a, L0_a, S0_b, L0_b, mu, at="μ")
    return given(lam < mu, a >= b, b_later >= a_later).then(S0_b >= S0_a, L0_b <= L0_a)


@theorem(source=PAPER, scope=ANY_TWO)
def dominated_never_chosen(
    S0_a: Positive, L0_a: Positive, S0_b: Positive, L0_b: Positive, lam: Probability
) -> Any:
    """A candidate that is worse on both counts never wins."""
    a, b = scores(S0_a, L0_a, S0_b, L0_b, lam)
    return given(S0_a < S0_b, L0_a < L0_b).then(a < b)


@theorem(source=PAPER, scope="any number of samples")
def more_samples_never_hurt(
    S0: PositiveFunction,
    L0: PositiveFunction,
    drawn: Many,
    more: Many,
    lam: Probability,
    p: Chance,
    q: Margin,
    epsilon: Margin,
) -> Any:
    """More samples never lower the best score, nor the chance of drawing a given description.

    For a description of probability q that chance is 1 − (1 − q)ⁿ, and it tends to 1.
    """

    def best(draws: Any) -> Number:
        return best_score(each(draws, lambda draw: Candidate(S0(draw), L0(draw))), lam)

    def chance(probability: Number, name: str) -> Number:
        return named(f"chance({name}, drawn)", chance_drawn(probability, drawn))

    n = named("n", count(drawn))
    return {
        "best score": named("best(drawn more)", best(drawn + more)) >= named("best(drawn)", best(drawn)),
        "the chance": chance(q, "q") == 1 - (1 - q) ** n,
        "a sure description": named("chance(1, drawn and one more)", chance_drawn(one_like(p), drawn + [0]))
        == 1,
        "never falls": named("chance(p, drawn and one more)", chance_drawn(p, drawn + [0])) >= chance(p, "p"),
        "tends to 1": given(n > log(epsilon) / log(1 - q)).then(
            1 - epsilon < chance(q, "q"), chance(q, "q") < 1
        ),
    }


@theorem(source=PAPER, scope=ANY_TWO)
def rerank_is_rsa(S0_a: Positive, L0_a: Positive, S0_b: Positive, L0_b: Positive, lam: Chance) -> Any:
    """For λ > 0 the winner is that of an RSA speaker with prior S0 and rationality α = (1 − λ) / λ."""
    a, b = scores(S0_a, L0_a, S0_b, L0_b, lam)
    alpha = named("α", (1 - lam) / lam)
    return iff(a >= b, S0_a * L0_a**alpha >= S0_b * L0_b**alpha)


@theorem(source=PAPER, scope="two referents, any scores")
def two_referent_listener_is_sigmoid(x: Real, y: Real) -> Any:
    """Between two referents with scores x and y, the listener is the sigmoid of the difference."""
    return named("L0(first)", literal_listener([x, y], lambda own: own)(x)) == 1 / (1 + exp(-(x - y)))


@theorem(source=PAPER, scope="any weights, any number of hidden units, any number of referents")
def linear_scorer_ignores_description(
    w: RealFunction, W1: RealFunction, W2: RealFunction, units: Many, r: Item, others: Many, d: Item, e: Item
) -> Any:
    """Without the ReLU, the listener makes the same choice whatever it is told.

    W1(u, r) and W2(u, d) are what a referent and a description send to the hidden unit u.
    """

    def belief(description: Any) -> Number:
        def linear(referent: Any) -> Number:
            return listener_score(
                units, w, lambda u: W1(u, referent), lambda u: W2(u, description), lambda x: x
            )

        return literal_listener([r] + others, linear)(r)

    return named("L0(r | d)", belief(d)) == named("L0(r | e)", belief(e))
