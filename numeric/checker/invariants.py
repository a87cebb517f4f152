"""Theorems, run on a user's function `f` in place of the model. Each has its theorem's name."""

from typing import Any

import numpy as np

from ...theory import incremental_rsa as rsa
from ...theory.uncfam import seeded


def context_of(lexicon: Any, target: int) -> rsa.Context:
    return rsa.Context(lambda w, r: lexicon[w][r], range(len(lexicon[0])), target, range(len(lexicon)))


def close(a: Any, b: Any) -> bool:
    """Equal but for rounding, at the precision of the results."""
    coarse = any(np.asarray(x).dtype == np.float32 for x in (a, b))
    return bool(np.allclose(a, b, rtol=1e-2 if coarse else 1e-7, atol=1e-6 if coarse else 1e-13))


def listener_is_distribution(f: Any, lexicon: Any, words: list[int]) -> bool:
    belief = f(lexicon, words)
    return bool(np.all(belief > 0)) and close(belief.sum(), 1)


def listener_order_independent(f: Any, lexicon: Any, words: list[int]) -> bool:
    return all(close(f(lexicon, order), f(lexicon, words)) for order in (words[::-1], words[1:] + words[:1]))


def listener_is_sequential_bayes(f: Any, lexicon: Any, words: list[int]) -> bool:
    # The prior is what f believes when words mean nothing, so that a listener given one on purpose passes.
    *prefix, last = words * 2 if len(words) == 1 else words
    updated = f(lexicon, prefix) * f(lexicon, [last]) / f(np.ones_like(lexicon), [last])
    return close(f(lexicon, [*prefix, last]), updated / updated.sum())


def _two_words(lexicon: Any, words: list[int]) -> tuple[int, int]:
    return words[0], (words[0] + 1) % len(lexicon)


def sequence_speaker_is_distribution(f: Any, lexicon: Any, utterances: Any, target: int, beta: float) -> bool:
    probabilities = f(lexicon, utterances, target, beta)
    return bool(np.all(probabilities >= 0)) and close(probabilities.sum(), 1)


def ordering_ratio_is_first_word_ratio(
    f: Any, lexicon: Any, utterances: Any, target: int, beta: float
) -> bool:
    (a, b), context, rest = (
        _two_words(lexicon, utterances[0]),
        context_of(lexicon, target),
        utterances[0][1:2],
    )
    ratio = (context.L0(a) / context.L0(b)) ** beta
    return close(f(lexicon, [[a, b, *rest], [b, a, *rest]], target, beta), np.array([ratio, 1]) / (ratio + 1))


def stepwise_speaker_is_distribution(
    f: Any, lexicon: Any, words: list[int], target: int, beta: float
) -> bool:
    continued = np.sum([f(lexicon, [*words[:-1], word], target, beta) for word in range(len(lexicon))])
    return close(continued, f(lexicon, words[:-1], target, beta) if words[:-1] else 1)


def stepwise_ratio_has_normaliser_factor(
    f: Any, lexicon: Any, words: list[int], target: int, beta: float
) -> bool:
    (a, b), context = _two_words(lexicon, words), context_of(lexicon, target)
    Z_a, Z_b = (rsa.step_normaliser(context, [word], beta) for word in (a, b))
    ratio = float((context.L0(a) / context.L0(b)) ** beta * Z_b / Z_a)
    return close(f(lexicon, [a, b], target, beta), f(lexicon, [b, a], target, beta) * ratio)


def total_strength_recurrence(
    f: Any, trials: Any, n_words: int, n_objects: int, X: float, C: float, **rest: float
) -> bool:
    def after(shown: Any) -> Any:
        return f(shown, n_words, n_objects, X, rest["B"], C, rest["gamma"])

    before = after(trials[:-1]) if trials[:-1] else np.zeros((n_words, n_objects))
    return close(after(trials).sum(), C * np.sum(seeded(before.tolist(), trials[-1], 0.01)) + X)


def relabelling_commutes(f: Any, trials: Any, n_words: int, n_objects: int, **rates: float) -> bool:
    trials = trials[:5]  # a long run at a large γ magnifies rounding
    original = f(trials, n_words, n_objects, *rates.values())

    def commutes(words: list[int], objects: list[int]) -> bool:
        renamed = [([*map(words.index, ws)], [*map(objects.index, os)]) for ws, os in trials]
        return close(original[np.ix_(words, objects)], f(renamed, n_words, n_objects, *rates.values()))

    words, objects = (
        list(dict.fromkeys([*(item for trial in trials for item in trial[side]), *range(n)]))
        for side, n in enumerate((n_words, n_objects))
    )
    return commutes(words, objects) and commutes(words[::-1], objects[1:] + objects[:1])


def symmetric_trial_hides_gamma(
    f: Any, trials: Any, n_words: int, n_objects: int, gamma: float, **rates: float
) -> bool:
    return close(*(f(trials[:1], n_words, n_objects, *rates.values(), power) for power in (gamma, 1.0)))


def _weaker_pair(f: Any, B: float, C: float, gamma: float) -> Any:
    """What a new pair gains in a trial that it shares with a stronger one."""
    return f([([0], [0]), ([0], [0, 1])], 1, 2, 0.05, B, C, gamma)[0, 1]


def gamma_below_one_dampens(f: Any, B: float, C: float, gamma: float, **_: Any) -> bool:
    return bool(_weaker_pair(f, B, C, min(gamma, 0.5)) > _weaker_pair(f, B, C, 1.0))


def gamma_above_one_amplifies(f: Any, B: float, C: float, gamma: float, **_: Any) -> bool:
    return bool(_weaker_pair(f, B, C, max(gamma, 2.0)) < _weaker_pair(f, B, C, 1.0))


_SLACK = 1e-3  # in log-probability; closer candidates may tie in float32


def lambda_zero_trusts_listener(f: Any, speaker_logp: Any, listener_logp: Any, lam: float) -> bool:
    return bool(listener_logp[f(speaker_logp, listener_logp, 0.0)] >= listener_logp.max() - _SLACK)


def lambda_one_trusts_speaker(f: Any, speaker_logp: Any, listener_logp: Any, lam: float) -> bool:
    return bool(speaker_logp[f(speaker_logp, listener_logp, 1.0)] >= speaker_logp.max() - _SLACK)


def dominated_never_chosen(f: Any, speaker_logp: Any, listener_logp: Any, lam: float) -> bool:
    k = f(speaker_logp, listener_logp, lam)
    return not np.any((speaker_logp > speaker_logp[k] + _SLACK) & (listener_logp > listener_logp[k] + _SLACK))


def fluency_rises_with_lambda(f: Any, speaker_logp: Any, listener_logp: Any, lam: float) -> bool:
    low, high = (f(speaker_logp, listener_logp, weight) for weight in (lam / 2, (1 + lam) / 2))
    return bool(
        speaker_logp[high] >= speaker_logp[low] - _SLACK
        and listener_logp[high] <= listener_logp[low] + _SLACK
    )


LISTENER = (listener_is_distribution, listener_order_independent, listener_is_sequential_bayes)
SEQUENCE_SPEAKER = (sequence_speaker_is_distribution, ordering_ratio_is_first_word_ratio)
STEPWISE_SPEAKER = (stepwise_speaker_is_distribution, stepwise_ratio_has_normaliser_factor)
UNCFAM = (
    total_strength_recurrence,
    relabelling_commutes,
    symmetric_trial_hides_gamma,
    gamma_below_one_dampens,
    gamma_above_one_amplifies,
)
RERANK = (
    lambda_zero_trusts_listener,
    lambda_one_trusts_speaker,
    dominated_never_chosen,
    fluency_rises_with_lambda,
)
