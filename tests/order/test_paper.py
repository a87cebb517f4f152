import math
from collections import Counter, defaultdict
from fractions import Fraction as F
from statistics import NormalDist, mean

import numpy as np
import pytest

from lexproof.cli.readers.ratings import read_ratings
from lexproof.cli.readers.scenes import read_scenes
from lexproof.numeric.order import fit_ratings, order, scene
from lexproof.numeric.order.perception import perceive
from lexproof.proofs.errors import InputError
from lexproof.theory import cohn_gordon, degen
from lexproof.theory.perceptual_rsa import Display, Thing, chance_seen_larger, sharp_perception

OBJECTS = [(9, "blue"), (7, "red"), (3, "blue"), (3, "blue"), (1, "green")]


def chance(objects, **parameters):
    (result,) = order(scene(objects), "paper", **parameters)
    assert result.verdict == "computed"
    return result.p_size_first


def test_figure_3(shared_data):
    by_condition = defaultdict(list)
    for result in order(read_scenes(shared_data / "adjective_order" / "scenes.csv"), "paper"):
        assert result.error < 1e-3
        by_condition[result.scene.rpartition("-")[0]].append(result.p_size_first)
    assert sum(map(len, by_condition.values())) == 162
    assert {name: mean(values) for name, values in by_condition.items()} == pytest.approx(
        {
            "size-blurred": 0.684,
            "size-sharp": 0.766,
            "both-blurred": 0.473,
            "both-sharp": 0.502,
            "color-blurred": 0.177,
            "color-sharp": 0.179,
        },
        abs=0.01,
    )


@pytest.mark.parametrize(("x", "y", "w"), [(2, 1, 0.5), (10, 9, 0.1), (100, 1, 2), (1.01, 1, 0.004)])
def test_perception_of_two_sizes_is_within_its_error_of_the_closed_form(x, y, w):
    right = NormalDist().cdf((x - y) / (w * math.hypot(x, y)))
    big, error = perceive(Counter([x, y]), w, 50)
    assert abs(big[x] - right) <= error <= 3e-4
    assert chance_seen_larger(float(x), float(y), w) == pytest.approx(right)


@pytest.mark.parametrize(
    "changed", [{}, {"k": 0}, {"k": 80, "w": 0.1}, {"stevens": 0.7, "epsilon": 0.3}, {"w": 2}], ids=str
)
def test_the_speaker_agrees_with_simulated_perception(changed):
    p = {"epsilon": 0.02, "k": 50, "w": 0.5, "stevens": 1} | changed
    sizes = np.array([size for size, _ in OBJECTS]) ** p["stevens"]
    seen = np.random.default_rng(0).normal(sizes, p["w"] * sizes, (200_000, 5)).T.copy()
    big = (seen >= seen.max(0) - p["k"] / 100 * np.ptp(seen, axis=0)).mean(1)
    after_size, after_color = big[0] / big.sum(), (1 - p["epsilon"]) / (3 - p["epsilon"])
    assert chance(OBJECTS, **changed) == pytest.approx(after_size / (after_size + after_color), abs=2e-3)


def test_the_odds_follow_the_theorem():
    """With sharp sizes, L0(big) = 1/2 and L0(blue) = 49/149."""
    odds = 3 * (149 / 98) ** (2 * 0.25)
    assert chance(OBJECTS, w=0, alpha=2, beta=0.25, b=3) == pytest.approx(odds / (1 + odds), abs=1e-12)


def test_a_small_target_is_called_small():
    (result,) = order(scene(OBJECTS, target=4), "paper", w=0)
    assert (result.size, result.color) == ("small", "green")
    assert result.ratio == pytest.approx((1 / 3) / (0.98 / 1.06))


def test_only_ratios_of_sizes_matter():
    assert chance([(size * 1e6, color) for size, color in OBJECTS]) == chance(OBJECTS)
    assert chance(OBJECTS, stevens=2) == chance([(size**2, color) for size, color in OBJECTS])


def test_one_object_leaves_only_the_bias():
    assert chance([(5, "blue")], b=3) == pytest.approx(0.75)


def test_sharp_color_shrinks_the_comparison_class():
    things = [Thing(size, "blue") for size in (10, 7, 6)] + [Thing(1, "red")]
    sharp, noisy = (Display(things, things[0], noise, sharp_perception(50)) for noise in (F(0), F(1, 50)))
    assert (sharp.L0("big", "blue"), sharp.L0("blue", "big")) == (1, F(1, 3))
    assert noisy.L0("big", "blue") == noisy.L0("blue", "big") == F(1, 3)
    # The second word and the noun each bring a factor of 3.
    assert chance(things, epsilon=0, w=0) == pytest.approx(0.9)


def test_cohn_gordon_values():
    game = cohn_gordon.IncrementalGame(cohn_gordon.CLOTHES, cohn_gordon.DESCRIPTIONS, lambda _: F(1, 3))
    dress = cohn_gordon.RED_DRESS
    assert [game.word_speaker((), dress)(word) for word in ("red", "dress")] == [F(4, 7), F(3, 7)]
    spoken = [game.utterance_speaker(words, dress) for words in cohn_gordon.DESCRIPTIONS]
    assert spoken == [F(3, 7), F(8, 21), F(4, 21)]
    assert list(map(game.pragmatic_listener((), "red"), cohn_gordon.CLOTHES)) == [F(4, 11), 0, F(7, 11)]


def test_degen_values():
    assert degen.belief_in_small_pin("small", F(4, 5), F(99, 100)) == F(2, 3)
    assert degen.belief_in_small_pin("small blue", F(4, 5), F(99, 100)) == F(99, 124)
    assert degen.belief_in_small_pin("small blue", F(4, 5), F(1, 2)) == F(2, 3)


@pytest.fixture(scope="module")
def displays(root):
    return read_scenes(root / "examples" / "measured_scenes.csv")[:12]


def test_a_fit_recovers_the_parameters_that_made_the_ratings(displays):
    truth = {"alpha": 0.8, "b": 2, "epsilon": 0.1, "w": 0.3}
    fit = fit_ratings(displays, {r.scene: r.p_size_first for r in order(displays, "paper", **truth)})
    assert {name: fit.parameters[name] for name in truth} == pytest.approx(truth, rel=0.02)
    assert fit.variance_explained["held_out"] > 0.999
    assert fit.at_bound == []


def test_a_held_out_prediction_never_saw_its_rating_or_its_copys(displays):
    copy = scene(list(displays[0].kinds.elements()), name="copy")
    scenes = [*displays, copy]
    ratings = {each.name: 0.4 + 0.03 * k for k, each in enumerate(scenes)}
    before, after = (
        {each.scene: each for each in fit_ratings(scenes, rated, w=0, epsilon=0.1).scenes}["copy"]
        for rated in (ratings, ratings | {"copy": 0.0, displays[0].name: 0.0})
    )
    assert before.held_out == after.held_out
    assert before.fitted > after.fitted + 0.01


def test_the_fit_to_peoples_ratings(shared_data):
    """The manual's figures, with w held at its fitted value to save time."""
    folder = shared_data / "adjective_order"
    fit = fit_ratings(read_scenes(folder / "scenes.csv"), read_ratings(folder / "ratings.csv"), w=0.208)
    assert fit.variance_explained["fitted"] == pytest.approx(0.728, abs=0.001)
    assert fit.variance_explained["held_out"] == pytest.approx(0.72, abs=0.01)
    assert (fit.parameters["alpha"], fit.parameters["b"]) == pytest.approx((0.46, 2.62), abs=0.01)
    assert fit.at_bound == ["epsilon"]


@pytest.mark.parametrize(
    ("ratings", "cause"),
    [
        ({"display 1": 0.2, "display 2": 0.4}, "Only 2 different scenes"),
        ({"display 1": 0.2, "display 2": 0.2}, "do not vary"),
        ({"display 1": 0.2, "nowhere": 0.4}, "'nowhere' has a rating"),
        ({"display 1": math.nan}, "the rating nan"),
    ],
)
def test_ratings_that_cannot_be_fitted(displays, ratings, cause):
    with pytest.raises(InputError, match=cause):
        fit_ratings(displays, ratings)
