"""Cross-situational word learning: Kachergis, Yu & Shiffrin (2012), and the R package XSLmodels.

Covered: uncfam, uncfam_gamma, the variants `novelty` and `uncertainty-only`, and the test of what was
learned. Seeding goes by label, as XSLmodels does from version 0.3.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from .numbers import Items, Number, Weight, exp, log2, normalised, one_like, sum_over

Matrix: TypeAlias = list[list[Number]]  # m[word][object]
Trial: TypeAlias = tuple[Sequence[int], Sequence[int]]  # the words and the objects shown


class Pair(NamedTuple):
    """A word and an object that a trial shows together."""

    strength: Number  # m[w, o]
    uncertainty: Number  # H(w) + H(o)


Pull: TypeAlias = Callable[[Pair], Number]


def uncfam(B: Number) -> Pull:
    return lambda pair: pair.strength * exp(B * pair.uncertainty)


def uncfam_gamma(B: Number, gamma: Number) -> Pull:
    return lambda pair: pair.strength**gamma * exp(B * pair.uncertainty)


def uncertainty_only(B: Number) -> Pull:
    return lambda pair: exp(B * pair.uncertainty)


def entropy(strengths: Items, log: Weight = log2) -> Number:
    """The entropy, in bits, of the non-zero cells of a row or a column."""
    p = normalised(strengths, lambda strength: strength)
    return -sum_over(strengths, lambda strength: p(strength) * log(p(strength)))


def shares(pairs: Items, pull: Pull) -> Callable[[Pair], Number]:
    """Each pair's part of the trial's attention."""
    return normalised(pairs, pull)


def updated(strength: Number, share: Number, X: Number, C: Number) -> Number:
    """A cell after a trial. One that the trial does not show has no share."""
    return C * strength + X * share


def seeded(m: Matrix, trial: Trial, seed: Number) -> Matrix:
    """Give a first strength to each empty cell that links a shown item to one shown or met before."""
    words, objects = trial
    met_words = {w for w, row in enumerate(m) if _filled(row)}
    met_objects = {o for o, column in enumerate(zip(*m, strict=True)) if _filled(column)}

    def linked(w: int, o: int) -> bool:
        return (w in words and (o in objects or o in met_objects)) or (o in objects and w in met_words)

    return [
        [seed if linked(w, o) and cell == 0 else cell for o, cell in enumerate(row)]
        for w, row in enumerate(m)
    ]


def learn(
    trials: Sequence[Trial], start: Matrix, pull: Pull, X: Number, C: Number, novelty: bool = False
) -> Matrix:
    """The matrix after the trials. For `reps` passes, give `trials * reps`."""
    m, one = start, one_like(X)
    for t, (words, objects) in enumerate(trials):
        m = seeded(m, (words, objects), one / 100)
        if novelty:
            H_word = {w: one / (1 + sum(w in seen for seen, _ in trials[: t + 1])) for w in words}
            H_object = {o: one / (1 + sum(o in seen for _, seen in trials[: t + 1])) for o in objects}
        else:
            H_word = {w: entropy(_filled(m[w])) for w in words}
            H_object = {o: entropy(_filled([row[o] for row in m])) for o in objects}
        pair = {(w, o): Pair(m[w][o], H_word[w] + H_object[o]) for w in words for o in objects}
        # An item shown twice pulls twice, though its cell gains once.
        share = shares([pair[w, o] for w in words for o in objects], pull)
        m = [
            [updated(cell, share(pair[w, o]) if (w, o) in pair else 0, X, C) for o, cell in enumerate(row)]
            for w, row in enumerate(m)
        ]
    return m


def blank(n_words: int, n_objects: int) -> Matrix:
    return [[0] * n_objects for _ in range(n_words)]


def accuracy(m: Matrix, word: int, offered: Sequence[int] | None = None, test_noise: Number = 0) -> Number:
    """The chance of choosing the word's own object, from those on offer or from all."""
    objects = range(len(m[word])) if offered is None else offered
    return normalised(objects, lambda o: m[word][o] + test_noise)(word)


def sse(predicted: Sequence[Number], observed: Sequence[Number]) -> Number:
    return sum((model - people) ** 2 for model, people in zip(predicted, observed, strict=True))


def _filled(cells: Sequence[Number]) -> list[Number]:
    return [cell for cell in cells if cell != 0]
