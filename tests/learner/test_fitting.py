import numpy as np
import pytest

from lexproof.numeric.learner import (
    Controls,
    Design,
    condition,
    cross_validate,
    example,
    fit,
    gamma_profile,
    recover_gamma,
    run,
    simulate_active,
)
from lexproof.proofs.errors import InputError

TRUE = {"X": 0.3, "B": 1.5, "C": 0.95, "gamma": 0.5}
ONLY_X = {"B": (1.5, 1.5), "C": (0.95, 0.95), "gamma": (0.5, 0.5)}


def noiseless(controls=None, **point):
    outcomes = run(example(), **point, controls=controls or Controls()).conditions
    return [condition(o.condition.label, o.condition.trials, accuracy=o.accuracy) for o in outcomes]


@pytest.mark.parametrize("controls", [Controls(), Controls("novelty", reps=2, test_noise=0.01)])
def test_a_fit_finds_the_parameters_that_made_the_data(controls):
    result = fit(noiseless(controls, **TRUE), controls=controls)
    assert result.parameters == pytest.approx(TRUE, rel=1e-2)
    assert result.sse < 1e-8
    assert (result.on_bound, result.without_effect) == ({}, [])


@pytest.mark.parametrize(("model", "variant"), [("uncfam", "entropy"), ("uncfam_gamma", "uncertainty-only")])
def test_models_without_gamma(model, variant):
    truth, controls = {"X": 0.3, "B": 1.5, "C": 0.95}, Controls(variant)
    assert fit(noiseless(controls, **truth), model, None, controls).parameters == pytest.approx(
        truth, rel=1e-2
    )


def test_a_fit_says_which_bound_it_ended_on():
    result = fit(noiseless(**TRUE), bounds={**ONLY_X, "X": (0.3, 0.3), "gamma": (1, 6), "B": (0, 0.1)})
    assert result.on_bound["gamma"] == "low"
    assert result.parameters["gamma"] == 1
    assert fit(noiseless(**TRUE), bounds={**ONLY_X, "X": (0.01, 0.1)}).on_bound == {"X": "high"}


def test_a_fit_says_when_the_design_hides_gamma():
    data = condition("c", [([1, 2], [2, 1]), ([3, 4], [3, 4])], accuracy=[0.4] * 4)
    assert fit(data).without_effect == ["B", "gamma"]


def test_all_parameters_fixed_is_a_run():
    result = fit(example(), bounds={name: (value, value) for name, value in TRUE.items()})
    assert (result.parameters, result.sse) == (TRUE, run(example(), **TRUE).sse)


def test_a_seed_gives_one_result():
    assert fit(example(), seed=3).parameters == fit(example(), seed=3).parameters


def test_the_bootstrap_spans_what_the_resamples_can_be():
    """With two conditions, a resample is one, the other or both."""
    data = [noiseless(**{**TRUE, "X": X})[0] for X in (0.1, 0.4)]
    result = fit(data, bounds=ONLY_X, bootstrap=30)
    assert result.intervals["X"] == pytest.approx((0.1, 0.4), rel=1e-3)
    assert 0.11 < result.parameters["X"] < 0.39


def test_cross_validation_scores_each_fold_with_a_fit_to_the_rest():
    data = [
        condition(str(n), c.trials, accuracy=np.linspace(0.2, 0.4 + n / 10, 10), n_subj=5 + 10 * n)
        for n, c in enumerate(example())
    ]
    result = cross_validate(data, 2, ONLY_X)
    assert result.fold_of == [0, 1, 0, 1, 0, 1]
    for name, model in result.models.items():
        for fold in 0, 1:
            trained = fit(data[1 - fold :: 2], name, ONLY_X).parameters
            assert model.fold_parameters[fold] == pytest.approx(trained, rel=1e-4)
            assert model.folds[fold] == pytest.approx(run(data[fold::2], **trained).sse, rel=1e-4)
        assert model.test_sse == pytest.approx(np.mean(model.folds))
    low, high = result.difference.interval
    plain, gamma = result.models.values()
    assert low < result.difference.test_sse == plain.test_sse - gamma.test_sse < high


def test_gamma_wins_no_fold_where_it_has_no_effect():
    data = [condition(n, [([1, 2], [2, 1]), ([3, 4], [3, 4])], accuracy=[n] * 4) for n in (0.4, 0.45)]
    assert cross_validate(data, 2, {"C": (1, 1)}).difference.folds_won_by_gamma == 0


def test_pandas_objects_go_by_their_labels():
    pd = pytest.importorskip("pandas")
    trials = [([1, 2], [1, 2]), ([1, 3], [1, 3])]
    for accuracy in pd.Series({3: 0.9, 1: 0.1, 2: 0.5}), pd.Series([0.1, 0.5, 0.9]):
        assert condition("c", trials, accuracy=accuracy).accuracy.tolist() == [0.1, 0.5, 0.9]
    start = np.arange(9.0).reshape(3, 3)
    table = pd.DataFrame(start, [1, 2, 3], [1, 2, 3]).iloc[::-1]
    assert np.array_equal(Controls(start_matrix=table).start(condition("c", trials)), start)


def test_the_profile_is_lowest_at_the_true_gamma():
    errors = gamma_profile(noiseless(**TRUE), [0.1, 0.5, 2])
    assert errors[1] < 1e-8 < 1e-4 < min(errors[0], errors[2])


def test_simulated_active_learners_give_their_gamma_away():
    low, high = recover_gamma(studies=1)
    assert low.recovered[0] < 1 < high.recovered[0]
    assert low.accuracy + 0.2 < high.accuracy


def test_curious_learners_try_every_object_sooner_than_chance():
    def met(curiosity):
        people = simulate_active(0.2, 1, 1, 1, Design(trials=5, learners=20, curiosity=curiosity))
        assert all(len(set(words)) == 4 for person in people for words, _ in person.trials)
        return np.mean([len({w for words, _ in person.trials for w in words}) for person in people])

    assert met(20) == 18
    assert met(0) < 15


@pytest.mark.parametrize(
    "call",
    [
        lambda data: run(data, 0, 1, 1),
        lambda data: run(data, 1, float("nan"), 1),
        lambda data: run(data, 1, 1, 1.01),
        lambda data: run(data, 1, 1, 1, -1),
        lambda data: run(data, "1", 1, 1),
        lambda data: run(data, 1, 1, 1, 2, Controls("uncertainty-only")),
        lambda data: run([], 1, 1, 1),
        lambda data: run("data.json", 1, 1, 1),
        lambda data: run(data * 2000, 1, 1, 1),
        lambda data: run(data * 20, 1, 1, 1, controls=Controls(reps=100_000)),
        lambda data: run(data, 1, 1, 1, controls=Controls(start_matrix=np.ones((2, 2)))),
        lambda data: run(data, 1, 1, 1, controls=Controls(start_matrix=-np.ones((10, 10)))),
        lambda data: run(data, 1, 1, 1, controls=Controls(start_matrix={("dax", "moon"): 1})),
        lambda data: Controls(reps=0),
        lambda data: Controls(reps=1.5),
        lambda data: Controls(test_noise=-1),
        lambda data: Controls("other"),
        lambda data: fit(data, "other"),
        lambda data: fit(data, bounds={"C": (0.5, 2)}),
        lambda data: fit(data, bounds={"X": (2, 1)}),
        lambda data: fit(data, bounds={"Y": (1, 2)}),
        lambda data: fit(data, bounds={"X": 1}),
        lambda data: fit(data, bootstrap=3),
        lambda data: fit(data, seed=-1),
        lambda data: fit(condition("c", [([1], [1])])),
        lambda data: cross_validate(data, 1),
        lambda data: cross_validate(data, 7),
        lambda data: condition("c", [("dax", "dax")]),
        lambda data: condition("c", [([1], [1], [1])]),
        lambda data: condition("c", [([1], [1]), ([True], [1])]),
        lambda data: condition("c", [([1, 2], [1, 2])], accuracy={0.1, 0.2}),
        lambda data: condition("c", [([1, 2], [1, 2])], accuracy={1: 0.1, "1": 0.3, 2: 0.2}),
        lambda data: condition("c", {((1,), (1,)), ((2,), (2,))}),
        lambda data: Design(words=3, per_trial=4),
    ],
)
def test_the_api_refuses_bad_input(call):
    with pytest.raises(InputError):
        call(example())
