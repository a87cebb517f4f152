"""The neural reasoning speaker: Andreas & Klein (2016), EMNLP.

Covered: the literal listener's scorer, and the rule by which the speaker chooses among descriptions
drawn from the literal speaker. Training is in `numeric.game`; no theorem depends on the weights.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .numbers import Items, Number, Weight, exp, max_over, maximum, normalised, product_over, sum_over


def relu(x: Number) -> Number:
    return maximum(x, 0)


def listener_score(
    units: Items, w: Weight, referent: Weight, description: Weight, activation: Weight = relu
) -> Number:
    """w · ReLU(W₁·referent + W₂·description), given what each input sends to each hidden unit."""
    return sum_over(units, lambda unit: w(unit) * activation(referent(unit) + description(unit)))


def literal_listener(referents: Items, score: Weight) -> Weight:
    """L0: a softmax over the referents."""
    return normalised(referents, lambda referent: exp(score(referent)))


class Candidate(NamedTuple):
    """A description drawn from the literal speaker."""

    S0: Number  # its fluency
    L0: Number  # its clarity: the chance that the listener picks the target


def score(candidate: Candidate, lam: Number) -> Number:
    return candidate.S0**lam * candidate.L0 ** (1 - lam)


def choose(candidates: Sequence[Candidate], lam: Number) -> int:
    """S1: the index of the candidate with the best score."""
    return max(range(len(candidates)), key=lambda i: score(candidates[i], lam))


def best_score(candidates: Items, lam: Number) -> Number:
    return max_over(candidates, lambda candidate: score(candidate, lam))


def chance_drawn(p: Number, draws: Items) -> Number:
    """The chance that a description of probability p is among independent draws."""

    def missed(_draw: Any) -> Number:
        return 1 - p

    return 1 - product_over(draws, missed)
