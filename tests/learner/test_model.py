"""The fast learner against the model in theory/, which runs here on balls of 500 bits."""

import math

import flint
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexproof.numeric.learner import Controls, compiled, condition, final_matrix, learning_curve, run
from lexproof.numeric.learner.objective import Objective
from lexproof.numeric.learner.running import Learners
from lexproof.proofs.errors import InputError
from lexproof.theory import uncfam as model

VARIANTS = ["entropy", "novelty", "uncertainty-only"]
THREE = [([1, 2], [2, 1]), ([1, 3], [1, 3]), ([3, 2], [2, 3])]


@pytest.fixture(autouse=True)
def precise():
    with flint.ctx.workprec(500):
        yield


def reference(trials, start, point, variant="entropy"):
    X, B, C, gamma = map(flint.arb, point)
    pull = model.uncertainty_only(B) if variant == "uncertainty-only" else model.uncfam_gamma(B, gamma)
    start = [[flint.arb(cell) for cell in row] for row in np.asarray(start, float).tolist()]
    return model.learn(trials, start, pull, X, C, novelty=variant == "novelty")


def close(found, expected, rtol=1e-10):
    np.testing.assert_allclose(found, np.array(expected, float), rtol=rtol, atol=1e-300, equal_nan=False)


def trial_lists(n_words, n_objects):
    """Either side may be empty, or hold an item twice."""
    sides = (st.lists(st.integers(0, n - 1), max_size=4) for n in (n_words, n_objects))
    return st.lists(st.tuples(*sides), max_size=8)


points = st.tuples(st.floats(0.001, 5), st.floats(0, 15), st.floats(0.5, 1), st.floats(0, 6))


@given(trial_lists(4, 5), points)
@settings(max_examples=150)
def test_the_contract_function_is_the_model(trials, point):
    close(final_matrix(trials, 4, 5, *point), reference(trials, model.blank(4, 5), point))


@pytest.mark.parametrize("variant", VARIANTS)
@given(
    trials=trial_lists(3, 4),
    point=points,
    reps=st.integers(1, 3),
    noise=st.sampled_from([0, 1e-3, 2.0]),
    start=st.none() | st.lists(st.sampled_from([0, 0, 0, 1e-200, 0.01, 0.3, 40]), min_size=12, max_size=12),
    offers=st.lists(st.none() | st.lists(st.integers(0, 3), max_size=3), min_size=3, max_size=3),
)
@settings(max_examples=60)
def test_variants_and_controls_are_the_model(variant, trials, point, reps, noise, start, offers):
    trials = [*trials, ([0, 1], [0, 1, 2]), ([2], [3, 1])]
    start = None if start is None else np.reshape(start, (3, 4))
    tests = [(word, None if others is None else [word, *others]) for word, others in enumerate(offers)]
    data = condition("c", trials, tests=tests, accuracy=[0.2, 0.5, 0.9])
    controls = Controls(variant, reps, noise, start)
    point = point if controls.has_gamma else (*point[:3], 0)
    m = reference(trials * reps, model.blank(3, 4) if start is None else start, point, variant)
    accuracy = [model.accuracy(m, word, offered, noise) for word, offered in tests]
    sse = float(model.sse([float(share) for share in accuracy], [0.2, 0.5, 0.9]))

    result = run(data, *point, controls)
    close(result.conditions[0].matrix, m)
    close(result.conditions[0].accuracy, accuracy)
    assert result.sse == pytest.approx(sse, abs=1e-10)
    # A fit runs many points at once, through the processor's vector instructions.
    crowd = np.random.default_rng(0).uniform([0.01, 0, 0.5, 0], [5, 15, 1, 6], (150, 4))
    crowd[[3, 64, 149]] = point
    assert Objective(data, controls).errors(crowd)[[3, 64, 149], 0] == pytest.approx([sse] * 3, abs=1e-10)


def test_the_default_gamma_is_uncfam():
    X, B, C = map(flint.arb, (0.3, 2, 0.9))
    data = condition("c", THREE)
    expected = model.learn(data.trials, model.blank(3, 3), model.uncfam(B), X, C)
    close(run(data, 0.3, 2, 0.9).conditions[0].matrix, expected)


@pytest.mark.parametrize(
    ("gamma", "sse"), [(0.3, 0.000522679418609697), (1, 0.0162435086586408), (2, 0.0622151429950157)]
)
def test_three_trials_give_the_values_from_r(gamma, sse):
    data = condition("c", THREE, accuracy=[0.5] * 3)
    assert run(data, 0.1, 0.98, 1, gamma).sse == pytest.approx(sse, abs=1e-13)


@pytest.mark.parametrize("gamma", [0, 0.3, 1, 6])
def test_a_symmetric_design_hides_gamma(gamma):
    data = condition("c", [([1, 2], [2, 1]), ([3, 4], [3, 4])], accuracy=[0.5] * 4)
    assert run(data, 0.1, 0.98, 1, gamma).sse == pytest.approx(4 / 81, abs=1e-13)


def test_corpus_trials_with_no_object_or_an_item_twice():
    trials = zip([[1], [2, 3], [1, 2], [3, 3, 1], [2]], [[1, 2], [3], [], [3, 1], [2]], strict=True)
    expected = [
        [0.0606756924419, 0.0387099, 0.0178778694191],
        [0.006561, 0.106561, 0.043011],
        [0.0133064303719, 0.006561, 0.0646242386976],
    ]
    close(run(condition("c", trials), 0.1, 0.98, 0.9, 0.5).conditions[0].matrix, expected)


@pytest.mark.parametrize("point", [(0.1, 1, 0.5, 0.5), (5, 15, 0.5, 6), (0.1, 3, 0.5, 0), (1, 2, 1e-6, 1)])
def test_cells_that_underflow_keep_their_ratios_and_are_not_seeded_again(point):
    trials = [([0, 1], [0, 1]), ([0, 2], [0, 2, 1]), *[([3], [3])] * 1200, ([1, 3], [0, 3]), ([2], [1, 2])]
    X, B, C, gamma = map(flint.arb, point)
    m = model.blank(4, 4)
    for trial in trials:  # a ball would widen with every trial, so only its middle goes on
        m = [
            [cell.mid() for cell in row]
            for row in model.learn([trial], m, model.uncfam_gamma(B, gamma), X, C)
        ]
    [outcome] = run(condition("c", trials), *point).conditions
    assert outcome.matrix[0].tolist() == [0] * 4
    close(outcome.matrix, m, 1e-9)
    close(outcome.accuracy, [model.accuracy(m, word) for word in range(4)], 1e-9)


@pytest.mark.parametrize(
    "point", [(0.1, 2000, 0.9, 1), (0.1, 1, 0.9, 500), (1e-100, 800, 1, 300), (1e100, 1, 1, 9)]
)
def test_pulls_far_outside_the_range_of_floats(point):
    trials = [([0, 1], [0, 1, 2]), ([0, 2], [0, 2]), ([2, 1], [1]), ([0, 1, 2], [0, 1, 2])]
    close(final_matrix(trials, 3, 3, *point), reference(trials, model.blank(3, 3), point), 1e-9)


def test_the_corners_of_the_domain_give_shares_and_never_nan():
    rng = np.random.default_rng(0)
    trials = [(shown, shown) for shown in rng.zipf(1.5, (3000, 3)) % 40]
    corners = np.stack(np.meshgrid([1e-100, 1e100], [0, 1e6], [1e-6, 1], [0, 1e6]), -1).reshape(-1, 4)
    data = condition("c", trials)
    learners = Learners(data.shape, corners, np.empty((0, 0)))
    learners.study(data.training, data.n_trials)
    accuracy = learners.accuracy(data.testing)
    assert np.all((accuracy >= 0) & (accuracy <= 1))


def test_exp_and_log_are_as_good_as_the_c_library():
    rng = np.random.default_rng(0)
    for x in -np.exp(rng.uniform(-40, 6.55, 3000)):
        assert abs(compiled.exp(x) - math.exp(x)) <= 2 * math.ulp(math.exp(x))
    for x in [*np.exp(rng.uniform(-300, 300, 1500)), *rng.uniform(0.5, 2, 1500)]:
        assert abs(compiled.log(x) - math.log(x)) <= 3 * math.ulp(math.log(x))
    assert [compiled.exp(x) for x in (0.0, -800.0, -math.inf, math.nan)] == [1, 0, 0, 0]
    assert compiled.log(1.0) == 0


def test_entropies_are_the_models():
    data, point = condition("c", THREE), (0.2, 1, 0.9, 2)
    learner = Learners((3, 3), np.array(point), np.empty((0, 0)))
    assert np.isnan(learner.entropies()).all()
    learner.study(data.training, 3)
    m = reference(data.trials, model.blank(3, 3), point)
    close(learner.entropies()[:, 0], [model.entropy(line) for line in (*m, *zip(*m, strict=True))])


def test_a_learning_curve_runs_from_chance_to_the_final_accuracy():
    data, controls = condition("c", THREE), Controls(reps=2)
    trials, accuracy = learning_curve(data, 0.1, 1, 0.9, 2, controls)
    assert trials == list(range(7))
    assert accuracy[:2] == pytest.approx([1 / 3, (1 / 2 + 1 / 2 + 1 / 3) / 3])
    assert accuracy[3] == pytest.approx(run(data, 0.1, 1, 0.9, 2).conditions[0].accuracy.mean())
    assert accuracy[6] == pytest.approx(run(data, 0.1, 1, 0.9, 2, controls).conditions[0].accuracy.mean())


@pytest.mark.parametrize("trial", [([2], [0]), ([0], [3]), ([-1], [0]), ([0.5], [0])])
def test_an_index_outside_the_matrix_never_reaches_compiled_code(trial):
    with pytest.raises(InputError):
        final_matrix([trial], 2, 3, 0.1, 1, 1, 1)
