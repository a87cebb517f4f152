"""The published values, as literals, from the same model code on every kind of number."""

from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
import sympy
from pytest import approx

from lexproof.theory import uncfam
from lexproof.theory.incremental_rsa import (
    BIG_BLUE_STICKER,
    COLORS,
    SCENE_A,
    SCENE_B,
    ordering_ratio,
    sticker_context,
)
from lexproof.theory.numbers import exp, log2, maximum, minimum, normal_cdf, sqrt
from lexproof.theory.reasoning_speaker import Candidate, chance_drawn, choose, literal_listener, score

KINDS = {"Fraction": F, "float": lambda x: float(F(x)), "mpmath": mpmath.mpf, "SymPy": sympy.Rational}
any_kind = pytest.mark.parametrize("number", KINDS.values(), ids=KINDS)
TABLE = [
    (SCENE_A, "99/100", "95/100", F(660, 323), 1.104589791046391),
    (SCENE_A, "3/5", "9/10", F(20, 27), 1.023325134339122),
    (SCENE_B, "80/100", "95/100", F(16, 19), 0.961142431315142),
]
TWO_TRIALS = [([0, 1], [1, 0]), ([2, 3], [2, 3])]
THREE_TRIALS = [([0, 1], [1, 0]), ([0, 2], [0, 2]), ([2, 1], [1, 2])]


def ratio(speaker, scene, s, c, beta=1, **words):
    return ordering_ratio(speaker, sticker_context(scene, s, c, **words), BIG_BLUE_STICKER, beta)


@any_kind
@pytest.mark.parametrize(("scene", "s", "c", "sequence", "stepwise"), TABLE)
def test_the_published_scenes(number, scene, s, c, sequence, stepwise):
    assert float(ratio("sequence", scene, number(s), number(c))) == approx(sequence, abs=1e-14)
    assert float(ratio("stepwise", scene, number(s), number(c))) == approx(stepwise, abs=1e-14)


@pytest.mark.parametrize(("scene", "s", "c", "sequence", "stepwise"), TABLE)
def test_fractions_stay_exact_and_mpmath_keeps_its_digits(scene, s, c, sequence, stepwise):
    assert ratio("sequence", scene, F(s), F(c)) == sequence
    exact = ratio("stepwise", scene, F(s), F(c))
    with mpmath.workdps(60):
        precise = ratio("stepwise", scene, mpmath.mpf(s), mpmath.mpf(c))
        assert abs(precise * exact.denominator / exact.numerator - 1) < 1e-55


def test_an_unused_word_and_the_rationality_move_the_stepwise_ratio():
    without_red = ratio("stepwise", SCENE_B, F(80, 100), F(95, 100), colors=COLORS[:2])
    assert float(without_red) == approx(0.953049583932079, abs=1e-15)
    assert float(ratio("stepwise", SCENE_A, F(3, 4), F(19, 20), beta=2)) == approx(0.98210, abs=5e-6)


def test_the_speakers_disagree_on_17_6_percent_of_scene_A():
    middles = 0.5 + (np.arange(400) + 0.5) / 800
    s, c = np.meshgrid(middles, middles)
    disagree = (ratio("sequence", SCENE_A, s, c) > 1) != (ratio("stepwise", SCENE_A, s, c) > 1)
    assert 100 * disagree.mean() == approx(17.6, abs=0.05)


def test_the_models_run_on_sympy_symbols():
    s, c, g = sympy.symbols("s c g", positive=True)
    assert sympy.cancel(ratio("sequence", SCENE_A, s, c) - 2 * s / (c * (3 - 2 * s))) == 0
    assert sympy.cancel(ratio("sequence", SCENE_B, s, c) - s / c) == 0
    assert score(Candidate(s, c), g) == s**g * c ** (1 - g)
    assert literal_listener([s, c], lambda x: x)(s) == sympy.exp(s) / (sympy.exp(s) + sympy.exp(c))
    m = uncfam.learn(TWO_TRIALS, uncfam.blank(4, 4), uncfam.uncfam_gamma(c, g), X=s, C=1)
    assert m[0][0] == sympy.Rational(1, 100) + s / 4


def example_sse(trials, size, number, gamma):
    pull = uncfam.uncfam_gamma(number("98/100"), number(gamma))
    m = uncfam.learn(trials, uncfam.blank(size, size), pull, number("1/10"), number("1"))
    return float(uncfam.sse([uncfam.accuracy(m, word) for word in range(size)], [0.5] * size))


@any_kind
@pytest.mark.parametrize(
    ("gamma", "sse"), [("3/10", 0.000522679418609697), ("1", 0.0162435086586408), ("2", 0.0622151429950157)]
)
def test_only_the_three_trial_example_tells_gammas_apart(number, gamma, sse):
    assert example_sse(TWO_TRIALS, 4, number, gamma) == approx(4 / 81, rel=1e-12)
    if number is not sympy.Rational:  # whose nested logs take seconds
        assert example_sse(THREE_TRIALS, 3, number, gamma) == approx(sse, rel=1e-12)


def test_trials_with_no_object_or_an_item_twice():
    trials = [([0], [0, 1]), ([1, 2], [2]), ([0, 1], []), ([2, 2, 0], [2, 0]), ([1], [1])]
    m = uncfam.learn(trials, uncfam.blank(3, 3), uncfam.uncfam_gamma(0.98, 0.5), X=0.1, C=0.9)
    expected = [
        [0.0606756924419, 0.0387099, 0.0178778694191],
        [0.006561, 0.106561, 0.043011],
        [0.0133064303719, 0.006561, 0.0646242386976],
    ]
    assert np.array(m) == approx(np.array(expected), abs=1e-13)


def test_accuracy_counts_an_object_offered_twice_twice():
    m = [[F(3), F(1), F(4)]]
    assert uncfam.accuracy(m, 0) == F(3, 8)
    assert uncfam.accuracy(m, 0, offered=[0, 1, 1]) == F(3, 5)
    assert uncfam.accuracy(m, 0, offered=[0, 1], test_noise=1) == F(2, 3)


@any_kind
def test_the_crossovers_of_three_candidates(number):
    three = [Candidate(number(f"{S0}/100"), number(f"{L0}/10")) for S0, L0 in [(5, 9), (9, 5), (8, 7)]]
    winners = {0: 0, 348409: 0, 348411: 2, 740711: 2, 740713: 1, 1000000: 1}
    assert {k: choose(three, number(f"{k}/1000000")) for k in winners} == winners


def test_the_first_two_candidates_tie_at_exactly_one_half():
    R = sympy.Rational
    first, second = Candidate(R("0.05"), R("0.9")), Candidate(R("0.09"), R("0.5"))
    assert score(first, R(1, 2)) == score(second, R(1, 2))


def test_the_chance_of_drawing_a_description():
    assert chance_drawn(F(1, 10), range(3)) == F(271, 1000)


@any_kind
def test_each_function_works_on_each_kind_of_number(number):
    x, y = number("1/4"), number("2")
    found = [exp(x), log2(x), sqrt(x), normal_cdf(y), maximum(x, y), minimum(x, y)]
    expected = [1.2840254166877414, -2, 0.5, 0.9772498680518208, 2, 0.25]
    assert [float(value) for value in found] == approx(expected, abs=1e-14)
