"""Forty model-written rewrites of the five contracts, made without sight of the checker.

`<contract>__ok_*` is the same model, and sound in floats over the contract's whole domain.
`<contract>__bad_*` is a changed model; a docstring that opens with "Rare" marks a fault on about a
millionth of the domain. `<contract>__bad_float_*` is the same model over the reals, but not in floats.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate, product

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax, xlogy
from scipy.stats import entropy

# listener


def listener__ok_counter_dict(lexicon, words):
    counts = Counter(words)
    weight = {}
    for obj, column in enumerate(lexicon.T):
        weight[obj] = 1.0
        for word, times in counts.items():
            weight[obj] *= math.pow(column[word], times)
    total = math.fsum(weight.values())
    return [weight[obj] / total for obj in sorted(weight)]


def listener__ok_recursive_bayes(lexicon, words):
    if not words:
        return np.full(lexicon.shape[1], 1 / lexicon.shape[1])
    *earlier, last = words
    prior = listener__ok_recursive_bayes(lexicon, earlier)
    return prior * lexicon[last] / np.dot(prior, lexicon[last])


def listener__ok_bag_of_words_softmax(lexicon, words):
    bag = np.bincount(words, minlength=len(lexicon))
    return softmax(bag @ np.log(lexicon))


def listener__ok_pairwise_odds(lexicon, words):
    heard = np.take(lexicon, words, axis=0)
    odds = (heard[:, None, :] / heard[:, :, None]).prod(axis=0)
    return np.reciprocal(odds.sum(axis=-1))


def listener__bad_epsilon_in_denominator(lexicon, words):
    """The guard against division by zero is as large as the smallest meanings."""
    meaning = reduce(np.multiply, (lexicon[w] for w in words))
    return meaning / (meaning.sum() + 1e-12)


def listener__bad_fancy_index_counts(lexicon, words):
    """`+=` through an index list counts a repeated word once."""
    counts = np.zeros(len(lexicon))
    counts[words] += 1
    meaning = np.power(lexicon, counts[:, np.newaxis]).prod(axis=0)
    return meaning / np.sum(meaning)


def listener__bad_square_lexicon_wrong_axis(lexicon, words):
    """Guesses the word axis from its length, which goes wrong on a square lexicon."""
    by_object = lexicon.T
    axis = by_object.shape.index(len(lexicon))
    meaning = np.take(by_object, words, axis=axis).prod(axis=axis)
    return meaning / np.linalg.norm(meaning, ord=1)


def listener__bad_half_means_uninformative(lexicon, words):
    """Rare: skips a word as pure noise when its first meaning alone is within 2e-7 of a half."""
    belief = np.ones(lexicon.shape[1])
    for word in words:
        if abs(lexicon[word, 0] - 0.5) < 2e-7:
            continue
        belief *= lexicon[word]
    belief /= belief.sum()
    return belief


# sequence_speaker


def _target_path(lexicon, words, target):
    """The listener's belief in the target after each word."""
    meanings = np.cumprod(lexicon[words], axis=0)
    return meanings[:, target] / meanings.sum(axis=1)


def sequence_speaker__ok_cumsum_logsumexp(lexicon, utterances, target, beta):
    utility = []
    for utterance in utterances:
        logs = np.cumsum(np.log(lexicon)[utterance], axis=0)
        utility.append(np.sum(logs[:, target] - logsumexp(logs, axis=1)))
    return softmax(beta * np.asarray(utility))


def sequence_speaker__ok_padded_mask(lexicon, utterances, target, beta):
    lengths = np.array([len(u) for u in utterances])
    mask = np.arange(lengths.max()) < lengths[:, None]
    tokens = np.zeros(mask.shape, dtype=int)
    tokens[mask] = np.concatenate(utterances)
    meanings = lexicon[tokens].cumprod(axis=1)
    belief = meanings[..., target] / np.einsum("ukr->uk", meanings)
    scores = np.where(mask, belief, 1.0).prod(axis=1) ** beta
    return scores / scores.sum()


def sequence_speaker__ok_cached_prefixes(lexicon, utterances, target, beta):
    rows = lexicon.tolist()

    @cache
    def surprisal(prefix):
        if not prefix:
            return 0.0
        meaning = [math.prod(column) for column in zip(*(rows[w] for w in prefix), strict=True)]
        return surprisal(prefix[:-1]) + math.log(sum(meaning)) - math.log(meaning[target])

    costs = [beta * surprisal(tuple(u)) for u in utterances]
    weights = [math.exp(min(costs) - cost) for cost in costs]
    return tuple(weight / sum(weights) for weight in weights)


@dataclass(frozen=True)
class _Belief:
    over_objects: np.ndarray
    score: float = 1.0

    def hear(self, meaning, target):
        joint = self.over_objects * meaning
        posterior = joint / joint.sum()
        return _Belief(posterior, self.score * posterior[target])


def sequence_speaker__ok_belief_class(lexicon, utterances, target, beta):
    scores = np.empty(len(utterances))
    for i, utterance in enumerate(utterances):
        belief = _Belief(np.ones_like(lexicon[0]))
        for word in utterance:
            belief = belief.hear(lexicon[word], target)
        scores[i] = belief.score
    np.power(scores, beta, out=scores)
    scores /= scores.sum()
    return scores


def sequence_speaker__bad_padding_scored(lexicon, utterances, target, beta):
    """Pads with a word that means 1, but still scores the padded steps."""
    extended = np.vstack([lexicon, np.ones(lexicon.shape[1])])
    width = max(map(len, utterances))
    padded = [u + [-1] * (width - len(u)) for u in utterances]
    logs = np.log([_target_path(extended, u, target) for u in padded])
    return softmax(beta * logs.sum(axis=1))


def sequence_speaker__bad_log_score_floor(lexicon, utterances, target, beta):
    """Rare: the floor needs four words, a high beta and meanings near 0.001."""
    logs = np.array([beta * np.log(_target_path(lexicon, u, target)).sum() for u in utterances])
    scores = np.exp(np.clip(logs, -330.0, 0.0))
    return scores / scores.sum()


def sequence_speaker__bad_last_batch_dropped(lexicon, utterances, target, beta):
    """Rare: only six four-word utterances on a 6 by 6 lexicon need a second batch, which is lost."""
    steps = [(i, u[: k + 1]) for i, u in enumerate(utterances) for k in range(len(u))]
    batch = min(len(steps), 850 // lexicon.size)
    scores = np.ones(len(utterances))
    for b in range(len(steps) // batch):
        for i, prefix in steps[b * batch : (b + 1) * batch]:
            meaning = lexicon[prefix].prod(axis=0)
            scores[i] *= (meaning[target] / meaning.sum()) ** beta
    return scores / scores.sum()


def sequence_speaker__bad_float_single_precision(lexicon, utterances, target, beta):
    """Scores below 1e-45 underflow in float32; when all do, the result is NaN."""
    scores = np.zeros(len(utterances), dtype=np.float32)
    for i, utterance in enumerate(utterances):
        scores[i] = _target_path(lexicon, utterance, target).prod() ** beta
    return scores / scores.sum()


# stepwise_speaker


def _next_word_beliefs(lexicon, context, target):
    """The listener's belief in the target after each word that could follow `context`."""
    joint = lexicon * context
    return joint[:, target] / joint.sum(axis=1)


def stepwise_speaker__ok_einsum(lexicon, words, target, beta):
    contexts = np.vstack([np.ones(lexicon.shape[1]), lexicon[words[:-1]]]).cumprod(axis=0)
    belief = np.outer(contexts[:, target], lexicon[:, target]) / np.einsum("kr,wr->kw", contexts, lexicon)
    policy = belief**beta
    policy /= policy.sum(axis=1, keepdims=True)
    return policy[np.arange(len(words)), words].prod()


def stepwise_speaker__ok_log_softmax(lexicon, words, target, beta):
    log_lexicon = np.log(lexicon)
    context = np.zeros(lexicon.shape[1])
    logp = 0.0
    for word in words:
        literal = log_softmax(log_lexicon + context, axis=1)
        logp += log_softmax(beta * literal[:, target])[word]
        context += log_lexicon[word]
    return math.exp(logp)


def stepwise_speaker__ok_recursive_lists(lexicon, words, target, beta):
    def say(rest, prior):
        if not rest:
            return 1.0
        posteriors = {}
        for word, row in enumerate(lexicon):
            joint = [p * meaning for p, meaning in zip(prior, row, strict=True)]
            posteriors[word] = [x / sum(joint) for x in joint]
        utility = {word: pow(posterior[target], beta) for word, posterior in posteriors.items()}
        return utility[rest[0]] / sum(utility.values()) * say(rest[1:], posteriors[rest[0]])

    return say(words, [1.0] * len(lexicon[0]))


def stepwise_speaker__ok_relative_to_target(lexicon, words, target, beta):
    relative = lexicon.copy()
    relative /= lexicon[:, [target]]
    contexts = accumulate(relative[words[:-1]], np.multiply, initial=np.ones(relative.shape[1]))
    inverse = 1.0
    for word, context in zip(words, contexts, strict=True):
        confusion = relative @ context
        inverse *= np.sum((confusion[word] / confusion) ** beta)
    return 1 / inverse


def stepwise_speaker__bad_said_words_not_offered(lexicon, words, target, beta):
    """Normalises without the words already said."""
    unsaid = np.ones(len(lexicon), dtype=bool)
    context = np.ones(lexicon.shape[1])
    probability = 1.0
    for word in words:
        unsaid[word] = True
        utility = _next_word_beliefs(lexicon, context, target) ** beta
        probability *= utility[word] / utility[unsaid].sum()
        unsaid[word] = False
        context = context * lexicon[word]
    return probability


def stepwise_speaker__bad_position_by_index(lexicon, words, target, beta):
    """`list.index` gives a repeated word the context of its first use."""
    steps = []
    for word in words:
        context = lexicon[words[: words.index(word)]].prod(axis=0)
        steps.append(softmax(beta * np.log(_next_word_beliefs(lexicon, context, target)))[word])
    return math.prod(steps)


def stepwise_speaker__bad_prior_from_speaker(lexicon, words, target, beta):
    """Carries the sharpened posterior forward, so beta leaks into the listener."""
    prior = np.ones(lexicon.shape[1])
    probability = 1.0
    for word in words:
        table = lexicon * prior
        table = (table / table.sum(axis=1)[:, None]) ** beta
        probability *= table[word, target] / table[:, target].sum()
        prior = table[word]
    return probability


def stepwise_speaker__bad_already_normalised_shortcut(lexicon, words, target, beta):
    """Rare: where the beliefs happen to sum to 1 over the words, beta is skipped with the division."""
    context = np.ones(lexicon.shape[1])
    probability = 1.0
    for word in words:
        policy = _next_word_beliefs(lexicon, context, target)
        if abs(policy.sum() - 1) > 5e-7:
            policy = policy**beta / np.sum(policy**beta)
        probability *= policy[word]
        context *= lexicon[word]
    return probability


# uncfam


def _seeded(m, words, objects):
    shown_words = np.isin(np.arange(m.shape[0]), words)
    shown_objects = np.isin(np.arange(m.shape[1]), objects)
    met_words = m.any(axis=1) | shown_words
    met_objects = m.any(axis=0) | shown_objects
    reached = np.outer(shown_words, met_objects) | np.outer(met_words, shown_objects)
    return np.where(reached & (m == 0), 0.01, m)


def _row_bits(rows):
    p = rows / rows.sum(axis=1, keepdims=True)
    return -np.sum(p * np.log2(np.where(p > 0, p, 1.0)), axis=1)


def _doubt(m, words, objects):
    return _row_bits(m[words])[:, None] + _row_bits(m.T[objects])[None, :]


def uncfam__ok_sparse_dict(trials, n_words, n_objects, X, B, C, gamma):
    def bits(strengths):
        total = sum(strengths)
        return -sum(s / total * math.log2(s / total) for s in strengths)

    memory, met_words, met_objects = {}, set(), set()
    for words, objects in trials:
        met_words.update(words)
        met_objects.update(objects)
        for pair in [*product(words, met_objects), *product(met_words, objects)]:
            memory.setdefault(pair, 0.01)
        rows, columns = defaultdict(list), defaultdict(list)
        for (w, o), strength in memory.items():
            rows[w].append(strength)
            columns[o].append(strength)
        pull = {
            (w, o): memory[w, o] ** gamma * math.exp(B * (bits(rows[w]) + bits(columns[o])))
            for w, o in product(words, objects)
        }
        total = sum(pull.values())
        memory = {pair: C * s + X * pull.get(pair, 0.0) / total for pair, s in memory.items()}
    return [[memory.get((w, o), 0.0) for o in range(n_objects)] for w in range(n_words)]


def uncfam__ok_scipy_entropy(trials, n_words, n_objects, X, B, C, gamma):
    m = np.zeros((n_words, n_objects))
    for words, objects in trials:
        m = _seeded(m, words, objects)
        h_words = entropy(m[words], base=2, axis=1)
        h_objects = entropy(m[:, objects], base=2, axis=0)
        block = np.ix_(words, objects)
        share = softmax(gamma * np.log(m[block]) + B * (h_words[:, None] + h_objects))
        m *= C
        m[block] += X * share
    return m


class _Learner:
    def __init__(self, shape, rate, curiosity, decay, gamma):
        self.m = np.zeros(shape)
        self.rate, self.curiosity, self.decay, self.gamma = rate, curiosity, decay, gamma

    def attention(self, strengths):
        total = strengths.sum()
        nats = np.log(total) - xlogy(strengths, strengths).sum() / total
        return np.exp(self.curiosity / np.log(2) * nats)

    def observe(self, words, objects):
        self.m = self.decay * _seeded(self.m, words, objects)
        to_words = np.array([self.attention(self.m[w]) for w in words])
        to_objects = np.array([self.attention(self.m[:, o]) for o in objects])
        familiarity = self.m[words][:, objects] ** self.gamma
        pull = np.einsum("w,wo,o->wo", to_words, familiarity, to_objects)
        np.add.at(self.m, np.ix_(words, objects), self.rate * pull / pull.sum())


def uncfam__ok_learner_class(trials, n_words, n_objects, X, B, C, gamma):
    learner = _Learner((n_words, n_objects), X, B, C, gamma)
    for trial in trials:
        learner.observe(*trial)
    return learner.m


def uncfam__ok_recursive_loops(trials, n_words, n_objects, X, B, C, gamma):
    if len(trials) == 0:
        return np.zeros((n_words, n_objects))
    m = uncfam__ok_recursive_loops(trials[:-1], n_words, n_objects, X, B, C, gamma)
    words, objects = trials[-1]
    for w in range(n_words):
        for o in range(n_objects):
            met = any(w in ws for ws, _ in trials) and any(o in os for _, os in trials)
            if met and (w in words or o in objects) and not m[w][o]:
                m[w][o] = 0.01
    h_word, h_object = np.zeros(n_words), np.zeros(n_objects)
    for w, o in np.ndindex(m.shape):
        if m[w, o] > 0:
            p, q = m[w, o] / sum(m[w, :]), m[w, o] / sum(m[:, o])
            h_word[w] -= p * math.log(p, 2)
            h_object[o] -= q * math.log(q, 2)
    pull = np.zeros_like(m)
    for w in words:
        for o in objects:
            pull[w, o] = math.exp(gamma * math.log(m[w, o]) + B * h_word[w] + B * h_object[o])
    return C * m + X * pull / np.sum(pull)


def uncfam__bad_mask_loses_label_order(trials, n_words, n_objects, X, B, C, gamma):
    """A boolean mask writes in sorted order, but the shares are in the trial's order."""
    m = np.zeros((n_words, n_objects))
    for words, objects in trials:
        m = _seeded(m, words, objects)
        block = np.ix_(words, objects)
        pull = m[block] ** gamma * np.exp(B * _doubt(m, words, objects))
        shown = np.zeros(m.shape, dtype=bool)
        shown[block] = True
        m *= C
        m[shown] += X * pull.ravel() / pull.sum()
    return m


def uncfam__bad_seed_as_floor(trials, n_words, n_objects, X, B, C, gamma):
    """Seeding with a maximum also lifts trial pairs that have decayed below 0.01."""
    m = np.zeros((n_words, n_objects))
    for words, objects in trials:
        m = _seeded(m, words, objects)
        block = np.ix_(words, objects)
        m[block] = np.maximum(m[block], 0.01)
        share = softmax(xlogy(gamma, m[block]) + B * _doubt(m, words, objects))
        m = C * m
        m[block] = m[block] + X * share
    return m


def uncfam__bad_slow_decay_skipped(trials, n_words, n_objects, X, B, C, gamma):
    """Rare: skips a decay within 5e-7 of 1, which adds up over the trials."""
    m = np.zeros((n_words, n_objects))
    for words, objects in trials:
        m = _seeded(m, words, objects)
        block = np.ix_(words, objects)
        pull = np.power(m[block], gamma) * np.exp(B * _doubt(m, words, objects))
        if not math.isclose(C, 1.0, abs_tol=5e-7):
            m *= C
        m[block] += pull * (X / pull.sum())
    return m


def uncfam__bad_float_gamma_factored_out(trials, n_words, n_objects, X, B, C, gamma):
    """Taking the power last needs exp(B * H / gamma), which overflows at a small gamma."""
    m = np.zeros((n_words, n_objects))
    for words, objects in trials:
        m = _seeded(m, words, objects)
        block = np.ix_(words, objects)
        bonus = B * _doubt(m, words, objects)
        pull = (m[block] * np.exp(bonus / gamma)) ** gamma if gamma > 0 else np.exp(bonus)
        m *= C
        m[block] += X * pull / pull.sum()
    return m


# rerank


def rerank__ok_probabilities(speaker_logp, listener_logp, lam):
    score = {
        i: math.exp(s) ** lam * math.exp(clarity) ** (1 - lam)
        for i, (s, clarity) in enumerate(zip(speaker_logp, listener_logp, strict=True))
    }
    return max(score, key=score.get)


def rerank__ok_matrix_argsort(speaker_logp, listener_logp, lam):
    features = np.column_stack([speaker_logp, listener_logp])
    return np.argsort(features @ np.array([lam, 1 - lam]))[-1]


def rerank__ok_knockout(speaker_logp, listener_logp, lam):
    def winner(low, high):
        if high - low == 1:
            return low
        middle = (low + high) // 2
        a, b = winner(low, middle), winner(middle, high)
        gained = lam * (speaker_logp[b] - speaker_logp[a])
        lost = (1 - lam) * (listener_logp[a] - listener_logp[b])
        return b if gained > lost else a

    return winner(0, len(speaker_logp))


def rerank__ok_renormalised(speaker_logp, listener_logp, lam):
    fluency = speaker_logp - logsumexp(speaker_logp)
    clarity = log_softmax(listener_logp)
    return softmax(clarity + lam * (fluency - clarity)).argmax()


def rerank__bad_mixture_of_probabilities(speaker_logp, listener_logp, lam):
    """An arithmetic mean in place of the geometric one."""
    return int(np.argmax(lam * np.exp(speaker_logp) + (1 - lam) * np.exp(listener_logp)))


def rerank__bad_index_after_pruning(speaker_logp, listener_logp, lam):
    """Rightly drops dominated candidates, but returns a position among those that are left."""
    worse = (speaker_logp[:, None] < speaker_logp) & (listener_logp[:, None] < listener_logp)
    keep = ~worse.any(axis=1)
    return int(np.argmax(lam * speaker_logp[keep] + (1 - lam) * listener_logp[keep]))


def rerank__bad_near_tie_goes_to_fluent(speaker_logp, listener_logp, lam):
    """Rare: scores within 4e-5 of the best count as tied, and the most fluent of them wins."""
    scores = lam * speaker_logp + (1 - lam) * listener_logp
    tied = np.flatnonzero(scores >= scores.max() - 4e-5)
    return int(tied[np.argmax(speaker_logp[tied])])


def rerank__bad_float_rsa_power(speaker_logp, listener_logp, lam):
    """In the form S0 * L0**alpha, every score underflows to 0 at a small lambda."""
    if lam == 0:
        return int(np.argmax(listener_logp))
    alpha = (1 - lam) / lam
    return int(np.argmax(np.exp(speaker_logp) * np.exp(listener_logp) ** alpha))
