"""The theorems about reranking, confirmed with the theory's own functions on a trained model's samples."""

from itertools import combinations, pairwise
from math import exp, log, sqrt

import numpy as np
import pytest

from lexproof.numeric import game
from lexproof.numeric.game.networks import HIDDEN
from lexproof.numeric.game.reranking import rerank, winning_range
from lexproof.numeric.game.words import split_words
from lexproof.theory import reasoning_speaker as theory
from lexproof.theory.reasoning_speaker import Candidate, best_score, chance_drawn, choose, score

LAMBDAS = [0.0, 0.001, 0.02, 0.1, 0.35, 0.5, 0.9, 1.0]


def candidates_of(options):
    return {option.description: Candidate(option.S0, option.L0) for option in options}


@pytest.fixture(scope="module")
def explained(model, pairs):
    return list(game.explain(model, pairs))


@pytest.fixture(scope="module")
def drawn(explained):
    return [candidates_of(options) for options in explained]


@pytest.fixture(scope="module")
def winners(model, pairs, drawn):
    """What `describe` says at each λ, as candidates."""
    return {
        lam: [row[said] for row, said in zip(drawn, game.describe(model, pairs, lam=lam), strict=True)]
        for lam in LAMBDAS
    }


def test_describe_chooses_by_the_rule(drawn, winners):
    for lam in LAMBDAS:
        for row, winner in zip(drawn, winners[lam], strict=True):
            candidates = list(row.values())
            assert winner == candidates[choose(candidates, lam)]


def test_lambda_zero_trusts_listener(drawn, winners):
    assert [each.L0 for each in winners[0]] == [max(each.L0 for each in row.values()) for row in drawn]


def test_lambda_one_trusts_speaker(drawn, winners):
    assert [each.S0 for each in winners[1]] == [max(each.S0 for each in row.values()) for row in drawn]


def test_crossover_weight(explained):
    crossovers = 0
    for options in explained:
        winning = sorted((option for option in options if option.wins), key=lambda option: option.wins)
        assert (winning[0].wins[0], winning[-1].wins[1]) == (0, 1)
        for before, after in pairwise(winning):
            clearer, fluent = candidates_of([before, after]).values()
            lam = before.wins[1]
            assert lam == pytest.approx(after.wins[0])
            assert score(clearer, lam) == pytest.approx(score(fluent, lam), rel=1e-12)
            assert choose([clearer, fluent], lam * 0.99) == 0
            assert choose([clearer, fluent], lam + (1 - lam) * 0.01) == 1
            crossovers += 1
    assert crossovers > len(explained)


def test_fluency_rises_with_lambda(winners):
    for low, high in combinations(LAMBDAS, 2):
        for before, after in zip(winners[low], winners[high], strict=True):
            assert after.S0 >= before.S0 and after.L0 <= before.L0
    assert winners[0] != winners[1]


def test_dominated_never_chosen(drawn, winners):
    for i, row in enumerate(drawn):
        dominated = {a for a in row.values() for b in row.values() if a.S0 < b.S0 and a.L0 < b.L0}
        assert dominated and not dominated & {winners[lam][i] for lam in LAMBDAS}


def test_more_samples_never_hurt(model, pairs):
    runs = [[candidates_of(row) for row in game.explain(model, pairs, samples=n)] for n in (1, 10, 100)]
    for fewer, more in pairwise(runs):
        gains = []
        for few, many in zip(fewer, more, strict=True):
            assert few.keys() <= many.keys()
            gains.append(best_score(many.values(), 0.02) - best_score(few.values(), 0.02))
        assert min(gains) > -1e-12 and max(gains) > 0.001


@pytest.mark.parametrize("samples", [1, 3, 10])
def test_a_description_is_drawn_as_often_as_the_theory_says(model, pairs, explained, samples):
    repeats = 1000
    runs = [candidates_of(row) for row in game.explain(model, pairs.take([0] * repeats), samples=samples)]
    for option in sorted(explained[0], key=lambda option: -option.S0)[:4]:
        chance = chance_drawn(option.S0, range(samples))
        share = sum(option.description in run for run in runs) / repeats
        assert abs(share - chance) < 4 * sqrt(chance * (1 - chance) / repeats) + 1 / repeats


def test_rerank_is_rsa(drawn, winners):
    for lam in LAMBDAS[1:]:
        alpha = (1 - lam) / lam
        assert winners[lam] == [
            max(row.values(), key=lambda c: log(c.S0) + alpha * log(c.L0)) for row in drawn
        ]


def theory_scorer(model, pairs, row, description, activation=theory.relu):
    """The theory's scorer with the trained weights, on n-grams that are counted afresh here."""
    listener, vocabulary, words = model.listener, model.vocabulary, split_words(description)
    ngrams = [None, None, *vocabulary.words, *vocabulary.pairs]
    said = [*words, *map(" ".join, pairwise(words))]
    heard = np.array([said.count(ngram) for ngram in ngrams]) @ listener.ngram
    seen = model.encoder(np.array([pairs.targets[row], pairs.distractors[row]])) @ listener.referent
    return lambda referent: theory.listener_score(
        range(HIDDEN), listener.output.item, seen[referent].item, heard.item, activation
    )


def test_the_listener_is_the_theorys_and_a_sigmoid_for_two_referents(model, pairs, drawn):
    for row, candidates in enumerate(drawn):
        for description, candidate in candidates.items():
            scorer = theory_scorer(model, pairs, row, description)
            chance = theory.literal_listener([0, 1], scorer)(0)
            assert chance == pytest.approx(candidate.L0, rel=1e-9)
            assert chance == pytest.approx(1 / (1 + exp(scorer(1) - scorer(0))), rel=1e-9)


def test_linear_scorer_ignores_description(model, pairs, drawn):
    for row, candidates in enumerate(drawn[:5]):
        linear = [
            theory.literal_listener([0, 1], theory_scorer(model, pairs, row, text, lambda x: x))(0)
            for text in candidates
        ]
        assert np.ptp(linear) < 1e-12 < np.ptp([each.L0 for each in candidates.values()])


def test_three_candidates():
    logs = np.log([0.05, 0.09, 0.08]), np.log([0.9, 0.5, 0.7])
    assert [rerank(*logs, lam) for lam in (0, 0.34, 0.35, 0.74, 0.75, 1)] == [0, 0, 2, 2, 1, 1]
    assert winning_range(*logs, 0) == pytest.approx((0, 0.348410), abs=1e-6)
    assert winning_range(*logs, 2) == pytest.approx((0.348410, 0.740712), abs=1e-6)
    assert winning_range(*logs, 1) == pytest.approx((0.740712, 1), abs=1e-6)
    assert winning_range(logs[0][:2], logs[1][:2], 0) == pytest.approx((0, 0.5))


def test_a_candidate_that_nothing_dominates_may_still_never_win():
    assert winning_range(np.log([0.05, 0.09, 0.06]), np.log([0.9, 0.5, 0.55]), 2) is None
