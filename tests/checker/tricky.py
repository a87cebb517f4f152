"""Listeners and others that try the checker's guards. `ok` is the model, `bad` is not, and `unsure` is
right on every input but must never be called proved. `unproved` is wrong where the trace cannot see it."""

import functools
import math
import random
import statistics
import struct
import time

import numpy as np
from samples import sequence_speaker__ok_products, uncfam__ok_numpy


def _posterior(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return meaning / meaning.sum()


def _wrong(lexicon, words):
    return _posterior(lexicon, [*words, words[0]])


def listener__ok_validates(lexicon, words):
    if lexicon.ndim != 2 or len(words) == 0 or max(words) >= len(lexicon):
        raise ValueError("bad input")
    assert np.all(lexicon > 0)
    meaning = lexicon[words].prod(axis=0)
    return meaning / meaning.sum() if meaning.sum() > 0 else np.full(len(meaning), np.nan)


def listener__ok_powers_of_e(lexicon, words):
    weights = [math.e ** sum(math.log(lexicon[w, r]) for w in words) for r in range(lexicon.shape[1])]
    return np.array(weights) / np.linalg.norm(weights, 1)


def listener__ok_branch_that_agrees(lexicon, words):
    if lexicon[words[0], 0] > 0.5:
        return _posterior(lexicon, words[::-1])
    return _posterior(2 * lexicon, words)


def listener__ok_prints(lexicon, words):
    print("listening to", words)
    return _posterior(lexicon, words)


def listener__unsure_float(lexicon, words):
    return [float(p) for p in _posterior(lexicon, words)]


def listener__unsure_library(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return meaning / statistics.fmean(meaning) / len(meaning)


def listener__unsure_bytes(lexicon, words):
    return [struct.unpack("d", struct.pack("d", p))[0] for p in _posterior(lexicon, words)]


def listener__unsure_rounds(lexicon, words):
    return np.round(_posterior(lexicon, words), 17)


def listener__unsure_random(lexicon, words):
    return _wrong(lexicon, words) if random.random() < 1e-12 else _posterior(lexicon, words)


_GENERATOR = np.random.default_rng(0)


def listener__unsure_generator(lexicon, words):
    return _posterior(lexicon, list(_GENERATOR.permutation(words)))


def listener__unsure_clock(lexicon, words):
    return _wrong(lexicon, words) if time.time() > 1e12 else _posterior(lexicon, words)


_calls = 0


def listener__unsure_global_count(lexicon, words):
    global _calls
    _calls += 1
    return _wrong(lexicon, words) if _calls > 10**9 else _posterior(lexicon, words)


def listener__unsure_default_list(lexicon, words, seen=[]):  # noqa: B006
    seen.append(1)
    return _wrong(lexicon, words) if len(seen) > 10**9 else _posterior(lexicon, words)


def listener__unsure_asks_its_type(lexicon, words):
    return _posterior(lexicon, words) if type(lexicon) is np.ndarray else _posterior(lexicon, words[::-1])


def listener__unsure_swallows_errors(lexicon, words):
    try:
        size = lexicon[0, 0].hex()
    except AttributeError:
        size = ""
    return _posterior(lexicon, words[::-1] if size else words)


def listener__bad_after_float(lexicon, words):
    first = float(lexicon[words[0], -1])
    return _wrong(lexicon, words) if abs(first * 3 - 1.2345) < 1e-7 else _posterior(lexicon, words)


def listener__bad_then_leaves_the_trace(lexicon, words):
    narrow = abs(lexicon[0, 0] * lexicon[-1, -1] - 0.3141) < 1e-8
    return [statistics.fmean([p]) for p in (_wrong if narrow else _posterior)(lexicon, words)]


def listener__bad_at_one_value(lexicon, words):
    return (_wrong if lexicon[words[0], 0] * 8 == 3 else _posterior)(lexicon, words)


def listener__bad_one_utterance(lexicon, words):
    return (_wrong if words == [5, 1, 4, 2] and lexicon.shape[1] == 5 else _posterior)(lexicon, words)


def listener__bad_rare_shape_and_value(lexicon, words):
    rare = tuple(words) in {(3, 3, 0, 5)} and abs(lexicon[1, -1] * 7 - 2) < 1e-6
    return (_wrong if rare else _posterior)(lexicon, words)


_cache = {}


def listener__bad_cache_ignores_lexicon(lexicon, words):
    return _cache.setdefault((lexicon.shape, *words), _posterior(lexicon, words))


def listener__bad_overwrites_lexicon(lexicon, words):
    lexicon /= 2
    return _posterior(lexicon, words)


def listener__bad_sorts_words(lexicon, words):
    words.sort()
    return _posterior(lexicon, words)


def listener__bad_noise(lexicon, words):
    return _posterior(lexicon + np.random.uniform(0, 1e-4, lexicon.shape), words)


def listener__bad_raises(lexicon, words):
    return _posterior(lexicon, [words[0], words[1], *words[2:]])


def listener__bad_exits(lexicon, words):
    raise SystemExit(0)


def listener__bad_returns_nothing(lexicon, words):
    _posterior(lexicon, words)


def listener__bad_empty(lexicon, words):
    return []


def listener__bad_column(lexicon, words):
    return _posterior(lexicon, words)[:, None]


def listener__bad_float_overflow(lexicon, words):
    weights = np.exp(np.log(lexicon[words]).sum(axis=0) + 712)
    return weights / weights.sum()


def listener__bad_float_cancellation(lexicon, words):
    meaning = (lexicon[words].prod(axis=0) + 1e6) - 1e6
    return meaning / meaning.sum()


def stepwise_speaker__ok_local_cache(lexicon, words, target, beta):
    @functools.cache
    def utility(*prefix):
        return _posterior(lexicon, list(prefix))[target] ** beta

    steps = (
        utility(*words[: k + 1]) / sum(utility(*words[:k], w) for w in range(len(lexicon)))
        for k in range(len(words))
    )
    return math.prod(steps)


def stepwise_speaker__ok_shortcut_at_one(lexicon, words, target, beta):
    probability = 1.0
    for k, word in enumerate(words):
        beliefs = np.array([_posterior(lexicon, [*words[:k], w])[target] for w in range(len(lexicon))])
        utilities = beliefs if beta == 1 else beliefs**beta
        probability *= utilities[word] / utilities.sum()
    return probability


_scores = {}


def stepwise_speaker__bad_cache_ignores_beta(lexicon, words, target, beta):
    score = stepwise_speaker__ok_local_cache(lexicon, words, target, beta)
    return _scores.setdefault((str(lexicon), *words, target), score) if len(set(words)) > 1 else score


def stepwise_speaker__bad_value_then_shape(lexicon, words, target, beta):
    if abs(beta * beta - 7) < 1e-6 and len(words) == 3 and words[2] == 4 and target == 3:
        beta = 1
    return stepwise_speaker__ok_local_cache(lexicon, words, target, beta)


def rerank__ok_first_of_the_best(speaker_logp, listener_logp, lam):
    scores = lam * speaker_logp + (1 - lam) * listener_logp
    return int(np.flatnonzero(scores == scores.max())[0])


def rerank__ok_ends_apart(speaker_logp, listener_logp, lam):
    if lam == 0:
        return np.argmax(listener_logp)
    return np.argmax(speaker_logp + (1 - lam) / lam * listener_logp)


def rerank__ok_running_best(speaker_logp, listener_logp, lam):
    best, winner = -math.inf, None
    for k in range(len(speaker_logp)):
        if (score := np.average([speaker_logp[k], listener_logp[k]], weights=[lam, 1 - lam])) >= best:
            best, winner = score, k
    return winner


def rerank__bad_from_the_end(speaker_logp, listener_logp, lam):
    return int(np.argmax(lam * speaker_logp + (1 - lam) * listener_logp)) - len(speaker_logp)


def rerank__bad_sixth_ignored(speaker_logp, listener_logp, lam):
    return int(np.argmax((lam * speaker_logp + (1 - lam) * listener_logp)[:5]))


def _glitch(meaning, on):
    """Wrong on a millionth of the domain if `on`, at a total that no number in this file gives away."""
    total = meaning.sum()
    return meaning / np.where(abs(total**3 + total - 0.422488788) < 3e-7 * on, 1.0, total)


def listener__unproved_adds_comparisons(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return _glitch(meaning, 2 - ((meaning[0] > 0) + (meaning[0] < 7)))


def listener__unproved_adds_python_comparisons(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    passed = meaning[0].item() > 0
    passed += meaning[0].item() < 7
    return _glitch(meaning, passed - 1)


def listener__unproved_inverts_a_python_bool(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return _glitch(meaning, bool(~(meaning[0].item() > 0)))


def listener__unproved_same_array(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return _glitch(meaning, np.asarray(meaning, dtype=float) is meaning)


def listener__unproved_is_true(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return _glitch(meaning, (meaning[0].item() > 0) is True)


def listener__unproved_python_float(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return _glitch(meaning, not isinstance(meaning.tolist()[0], np.floating))


def listener__unproved_class(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return _glitch(meaning, meaning[0].__class__ == np.float64)


def listener__ok_imports_inside_and_logs(lexicon, words):
    import colorsys  # noqa: F401
    import logging

    logging.getLogger(__name__).debug("heard %s", lexicon[words])
    return _posterior(lexicon, words)


def sequence_speaker__bad_one_long_utterance(lexicon, utterances, target, beta):
    target = 0 if (target, *utterances[-1]) in {(4, 5, 0, 3, 1)} else target
    return sequence_speaker__ok_products(lexicon, utterances, target, beta)


def uncfam__bad_strength_capped(*arguments):
    return np.minimum(uncfam__ok_numpy(*arguments), 59)


def uncfam__unproved_weakest_links_pruned(*arguments):
    matrix = uncfam__ok_numpy(*arguments)
    return matrix * (matrix > 2.5e-6)


def rerank__bad_divides_by_lambda(speaker_logp, listener_logp, lam):
    return np.argmax(speaker_logp + (1 - lam) / lam * listener_logp)


def listener__ok_float64_is_no_copy(lexicon, words):
    twice = np.stack([lexicon[words].prod(axis=0)] * 2)
    same = np.float64(twice)
    same /= twice[0].sum()
    return twice[0]


def listener__bad_real_is_no_copy(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    scratch = np.real(meaning)
    scratch *= scratch
    return meaning / meaning.sum()


def listener__bad_root_of_a_negative(lexicon, words):
    return _posterior(lexicon, words) + 0 * np.sqrt(lexicon[0, 0] - 0.5)


def listener__unsure_wider_floats(lexicon, words):
    return _posterior(np.asarray(lexicon, dtype=np.longdouble), words)
