from dataclasses import replace

import numpy as np
import pytest

from lexproof.cli.readers.rounds import read_rounds
from lexproof.numeric import game
from lexproof.numeric.game.evaluation import Panel
from lexproof.numeric.game.features import Encoder
from lexproof.numeric.game.rounds import split_by_game
from lexproof.proofs.errors import InputError


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def numbered(n, descriptions=None, games=None):
    return game.Rounds(["x"], np.arange(n)[:, None], -np.arange(n)[:, None], descriptions, games)


@pytest.fixture(scope="module")
def brief(model, color_rounds):
    """A model from a few steps and lessons. Later training in this file is as brief."""
    # `model` is asked for so that it is trained before the patch.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexproof.numeric.game.fitting.MIN_STEPS", 60)
        patch.setattr("lexproof.numeric.game.training.LESSONS", {"speakers": 100, "dev": 20})
        yield game.train(color_rounds)


def test_the_command_repeats_the_functions_model_byte_for_byte(lexproof, root, brief, tmp_path):
    """Rounds in which nothing was said change nothing, and neither does the order of the columns."""
    rows = [line.split(",") for line in (root / "examples" / "color_rounds.csv").read_text().splitlines()]
    rows[5:5] = [[*rows[1][:-1], silence] for silence in ("", "NA", "?!")]
    (tmp_path / "rounds.csv").write_text("\n".join(",".join(row[::-1]) for row in rows))
    run = lexproof("game", "train", tmp_path / "rounds.csv", "--out", tmp_path / "again", "--json")
    assert run.json["rounds"] == {"speakers": 500, "judge": 300, "dev": 100, "test": 100}
    assert "Left out 3 round(s)" in run.err
    game.save(brief, tmp_path / "first")
    assert contents(tmp_path / "again") == contents(tmp_path / "first")


def test_another_seed_gives_other_weights_and_the_same_split(brief, color_rounds):
    reports = []
    other = game.train(color_rounds, seed=1, progress=lambda *report: reports.append(report))
    assert not np.array_equal(other.listener.output, brief.listener.output)
    assert other.held_out["test"].games == brief.held_out["test"].games
    assert reports == sorted(reports) and reports[0] < reports[-1] == (500, 500)


def test_the_least_data_trains_in_any_language(brief):
    said = ["深红色", "हल्का नीला", "Weiß!"]
    kinds = np.arange(30) % 3
    rounds = game.Rounds("abc", np.eye(3)[kinds], np.eye(3)[kinds - 1], [said[kind] for kind in kinds])
    assert game.describe(game.train(rounds), rounds.take(range(3))) == ["深红色", "हल्का नीला", "weiß"]


def test_the_judges_know_nothing_of_the_speakers(model):
    said = model.held_out["test"].descriptions
    assert Panel(replace(model, listener=None, speakers={}, vocabulary=None), "test")(said).accuracy > 0.7


def test_the_judges_are_at_chance_on_unknown_words_and_wrong_on_the_distractors_words(model):
    panel = Panel(model, "test")
    rounds = panel.rounds
    unknown = panel(["zork"] * len(rounds))
    assert (unknown.regression_accuracy, unknown.attested, unknown.words) == (0.5, 0, 1)
    assert 0.35 < unknown.accuracy < 0.65
    wrong = panel(game.describe(model, game.Rounds(rounds.features, rounds.distractors, rounds.targets)))
    assert max(wrong.accuracy, wrong.regression_accuracy) < 0.15


def test_a_large_part_is_judged_at_even_intervals(model, monkeypatch):
    monkeypatch.setattr("lexproof.numeric.game.evaluation.MAX_JUDGED", 4)
    assert np.array_equal(Panel(model, "dev").rounds.targets, model.held_out["dev"].targets[[0, 33, 66, 99]])


def test_a_game_stays_on_one_side(color_rounds):
    parts = [{color_rounds.games[row] for row in rows} for rows in split_by_game(color_rounds).values()]
    assert [len(part) for part in parts] == [25, 15, 5, 5] and len(set().union(*parts)) == 50


def test_every_part_gets_a_game_however_uneven_they_are():
    split = split_by_game(numbered(103, games=["a"] * 100 + ["b", "c", "d"]))
    assert [len(rows) for rows in split.values()] == [100, 1, 1, 1]


def test_the_color_games_split(shared_data):
    split = split_by_game(read_rounds(shared_data / "colors_in_context" / "rounds.csv"))
    assert [len(rows) for rows in split.values()] == [7796, 4706, 1582, 1586]


@pytest.mark.parametrize(
    ("rounds", "cause"),
    [
        (numbered(40), "no descriptions"),
        (numbered(29, ["a"] * 29), "Too little data: 29 round"),
        (numbered(40, ["a"] * 5 + ["…"] * 35), "Too little data: 5 round"),
        (numbered(40, ["a"] * 40, [1, 2] * 20), "there are 2 game"),
        (numbered(40, [f"w{i}" for i in range(40)]), "no word is used twice"),
        (numbered(1, ["a"]), "Too little data: 1 round"),
        (game.Rounds(["x"], [[1]] * 40, [[1]] * 40, ["a"] * 40), "the same features"),
        (game.Rounds("hsl", [[9, 255, 50]] * 40, [[99, 5, 50]] * 40, ["a"] * 40), "`s` is 255"),
    ],
)
def test_data_that_cannot_be_trained_on(neural, rounds, cause):
    with pytest.raises(InputError, match=cause):
        game.train(rounds)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["x", "X"], [[1, 2]], [[1, 2]]), "missing or repeated"),
        (({"x", "y"}, [[1, 2]], [[1, 2]]), "is a set"),
        ((["x"], [["red"]], [[1]]), "not a table of numbers"),
        ((["x"], [[1], [1, 2]], [[1]]), "not a table of numbers"),
        ((["x"], [[1, 2]], [[1]]), r"shape \(1, 2\)"),
        ((["x"], np.zeros((0, 1)), np.zeros((0, 1))), r"shape \(0, 1\)"),
        ((["x"], [[1], [2]], [[1], [np.nan]]), "Round 2: the distractor's `x` is nan"),
        ((["x"], [[1e300]], [[1]]), "the target's `x` is 1e"),
        ((["x"], [[1], [2]], [[1]]), "2 targets and 1 distractors"),
        ((["x"], [[1]], [[1]], [None]), "not a text"),
        ((["x"], [[1]], [[1]], ["a" * 10_001]), "up to 10,000 characters"),
        ((["x"], [[1]], [[1]], ["a"], [np.nan]), "has no game"),
        ((range(4097), np.zeros((1, 4097)), np.zeros((1, 4097))), "4,097 features"),
        ((["x"], np.zeros((1_000_001, 1)), [[1]]), "1,000,001 rounds"),
    ],
)
def test_bad_rounds(arguments, cause):
    with pytest.raises(InputError, match=cause):
        game.Rounds(*arguments)


@pytest.mark.parametrize("units", [(1, 1, 1), (360, 1, 1), (2 * np.pi, 100, 100), (360, 1, 100)])
def test_a_colors_units_change_nothing(color_rounds, units):
    def inputs(rounds):
        encoder = Encoder.of(rounds)
        return encoder(encoder.select(rounds)[0])

    scale = [dict(zip("hsl", np.divide(units, (360, 100, 100)), strict=True))[name] for name in "hls"]
    scaled = game.Rounds("hls", color_rounds.targets * scale, color_rounds.distractors * scale)
    assert inputs(scaled) == pytest.approx(inputs(color_rounds), abs=1e-9)


def test_generated_scenes_differ_and_their_captions_are_true():
    rounds = game.generate_rounds(300)
    assert set(abs(rounds.targets - rounds.distractors).sum(axis=1)) == {2, 4, 6}
    for name in "dog", "tent", "rain":
        mentioned = np.array([name in text for text in rounds.descriptions])
        assert mentioned.any() and rounds.targets[mentioned, rounds.features.index(name)].all()


def test_a_pandas_tables_columns_go_by_name():
    table = pytest.importorskip("pandas").DataFrame({"target_y": [2], "target_x": [1]})
    assert game.Rounds("xy", table, [[0, 0]]).targets.tolist() == [[1, 2]]
