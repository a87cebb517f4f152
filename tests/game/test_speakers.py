import runpy
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from lexproof.numeric import game
from lexproof.numeric.game import sampling
from lexproof.numeric.game.judges import LanguageModel
from lexproof.numeric.game.model import SPEAKERS
from lexproof.numeric.game.words import BOUNDARY, UNKNOWN
from lexproof.proofs.errors import InputError


def with_bias(model, biases):
    """The model with speakers that are drawn to some words, or away from them."""
    extra = np.zeros(model.vocabulary.n_words)
    extra[list(biases)] = list(biases.values())
    speakers = {name: each._replace(bias=each.bias + extra) for name, each in model.speakers.items()}
    return replace(model, speakers=speakers)


@pytest.mark.parametrize("lam", [0, 0.02, 0.5, 1])
def test_batching_and_pruning_say_what_a_plain_loop_says(root, model, pairs, lam, monkeypatch):
    monkeypatch.syspath_prepend(root / "benchmarks")
    loop = runpy.run_path(root / "benchmarks" / "game.py")["describe_by_loop"]
    assert game.describe(model, pairs, samples=40, lam=lam) == loop(model, pairs, samples=40, lam=lam)


def test_the_size_of_a_batch_changes_nothing(model, pairs, monkeypatch):
    together = game.describe(model, pairs)
    monkeypatch.setattr(sampling, "BATCH_CELLS", 1)
    assert game.describe(model, pairs) == together


def test_memory_does_not_grow_with_the_pairs(model, pairs, monkeypatch):
    monkeypatch.setattr(sampling, "BATCH_CELLS", sampling.BATCH_CELLS // 10)

    def peak(n):
        many = pairs.take(np.arange(n) % len(pairs))
        tracemalloc.start()
        game.describe(model, many)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(300) < 1.3 * peak(30)


def test_the_literal_speaker_is_the_reasoning_speakers_first_sample(model, pairs):
    assert game.describe(model, pairs, "literal", seed=3) == game.describe(model, pairs, samples=1, seed=3)


def test_only_the_literal_speaker_ignores_the_distractor(model, pairs):
    others = game.Rounds(pairs.features, pairs.targets, pairs.distractors[::-1])
    same = [
        name for name in SPEAKERS if game.describe(model, pairs, name) == game.describe(model, others, name)
    ]
    assert same == ["literal"]


def test_the_seed_moves_samples_and_not_greedy_choices(model, pairs):
    sampled, greedy = (
        [game.describe(model, pairs, "literal", greedy=greedy, seed=seed) for seed in (0, 1)]
        for greedy in (False, True)
    )
    assert sampled[0] != sampled[1] and greedy[0] == greedy[1]


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_a_speaker_never_says_nothing_or_an_unknown_word(model, pairs, speaker):
    mute = with_bias(model, {BOUNDARY: 1000, UNKNOWN: 2000})
    assert set(game.describe(mute, pairs, speaker)) <= set(model.vocabulary.words)


def test_a_description_stops_at_twenty_words(model, pairs):
    endless = with_bias(model, {BOUNDARY: -1000})
    assert {len(text.split()) for text in game.describe(endless, pairs, samples=5)} == {20}


@pytest.mark.parametrize("luck", [0, 0.25, 0.5, np.nextafter(1, 0)])
def test_a_word_of_no_chance_is_never_picked(luck):
    chances = np.array([[0, 0, 0.25, 0, 0, 0.25, 0, 0, 0, 0.5, 0], [1.0] + [0] * 10])
    expected = {0: 2, 0.25: 5}.get(luck, 9)
    assert sampling._pick(chances, np.arange(2), np.full(2, luck)).tolist() == [expected, 0]


def test_explain_agrees_with_describe(model, pairs):
    rows = list(game.explain(model, pairs, samples=30, lam=0.1, seed=2))
    assert [row[0].description for row in rows] == game.describe(model, pairs, samples=30, lam=0.1, seed=2)
    for row in rows:
        assert sum(option.drawn for option in row) == 30
        assert row[0].wins[0] <= 0.1 <= row[0].wins[1]
        assert [option.score for option in row] == sorted((option.score for option in row), reverse=True)


def test_twins_leave_the_listener_at_chance(model, pairs):
    twins = game.Rounds(pairs.features, pairs.targets, pairs.targets)
    assert {option.L0 for row in game.explain(model, twins) for option in row} == {0.5}


def test_features_are_matched_by_name_and_hue_is_a_circle(model):
    plain = game.Rounds(["h", "s", "l"], [[0, 80, 30], [225, 80, 30]], [[120, 80, 30], [225, 80, 75]])
    turned = game.Rounds(
        ["L", "x", "H", "S"], [[30, 1, 360, 80], [30, 1, -135, 80]], [[30, 2, 120, 80], [75, 2, 225, 80]]
    )
    said = game.describe(model, plain)
    assert said == game.describe(model, turned)
    assert "red" in said[0] and said[1] == "dark blue"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"speaker": "loud"}, "Unknown speaker"),
        ({"samples": 0}, "`samples` is 0"),
        ({"samples": 10_001}, "`samples` is 10001"),
        ({"samples": 2.5}, "`samples` is 2.5"),
        ({"lam": 1.1}, "λ is 1.1"),
        ({"lam": float("nan")}, "λ is nan"),
        ({"lam": "0.1"}, "λ is '0.1'"),
        ({"seed": -1}, "`seed` is -1"),
        ({"greedy": True}, "cannot be greedy"),
    ],
)
def test_bad_arguments(model, pairs, arguments, cause):
    with pytest.raises(InputError, match=cause):
        game.describe(model, pairs, **arguments)


def test_the_language_model_is_a_distribution_that_knows_word_order():
    language = LanguageModel([("dark", "blue"), ("dark", "red"), ("blue",)])
    for last in "", "dark", "blue", "unheard":
        assert sum(language.chance(last, word) for word in ("", "dark", "blue", "red", "?")) == pytest.approx(
            1
        )
    assert language.chance("dark", "blue") == pytest.approx((1 + 2 * 3 / 13) / 4)
    assert language.log_probability(("dark", "blue")) > language.log_probability(("blue", "dark")) + 2


def test_a_path_in_place_of_a_model_or_of_rounds_is_refused(model, pairs):
    for call in game.describe, game.explain:
        with pytest.raises(InputError, match="'colors', not a `Model`"):
            call("colors", pairs)
        with pytest.raises(InputError, match="not a `Rounds`"):
            call(model, "pairs.csv")
    for call in game.evaluate, game.train, lambda path: game.save(path, model):
        with pytest.raises(InputError, match="'colors', not a"):
            call("colors")
