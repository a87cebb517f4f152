import subprocess
import sys

import pytest

from lexproof.cli.readers.rounds import read_pairs
from lexproof.numeric import game
from lexproof.numeric.game.model import SPEAKERS

HEADER = "target_h,target_s,target_l,first_h,first_s,first_l\n"


@pytest.fixture
def color_pairs(root):
    return root / "examples" / "color_pairs.csv"


def test_one_command_plays_the_game(neural, lexproof, root, tmp_path, monkeypatch):
    # Only the rows that are asserted on; the test of the tables has them all.
    monkeypatch.setattr("lexproof.numeric.game.evaluation.SAMPLE_COUNTS", (1, 10))
    monkeypatch.setattr("lexproof.numeric.game.evaluation.LAMBDAS", (0.0, 1.0))
    monkeypatch.setattr("lexproof.numeric.game.training.LESSONS", {"speakers": 1000, "dev": 100})
    scenes = tmp_path / "scenes"
    run = lexproof("game", "train", "--out", scenes)
    assert run.code == 0 and run.out.count("\nreasoning ") == 4
    assert (
        len(lexproof("game", "describe", scenes, root / "examples" / "scene_pairs.csv").out.splitlines()) == 3
    )

    result = lexproof("game", "evaluate", scenes, "--json").json
    accuracy, reasoning = result["accuracy"], result["speakers"]["reasoning"]
    assert list(accuracy) == list(SPEAKERS) and result["judged_by"] == "model"
    assert 0.6 < accuracy["literal"] < accuracy["contrastive"] < accuracy["compiled"] <= accuracy["reasoning"]
    assert min(reasoning["accuracy"], reasoning["regression_accuracy"], reasoning["attested"]) > 0.96
    by_samples = {row["samples"]: row["accuracy"] for row in result["by_samples"]}
    assert accuracy["literal"] == by_samples[1] < by_samples[10] <= by_samples[100] == accuracy["reasoning"]
    clearest, *_, most_fluent = result["by_lambda"]
    assert (clearest["lambda"], most_fluent["lambda"]) == (0, 1)
    assert clearest["accuracy"] > most_fluent["accuracy"] and clearest["fluency"] < most_fluent["fluency"]


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_describe_prints_what_the_function_returns(lexproof, model, folder, color_pairs, speaker):
    said = game.describe(model, read_pairs(color_pairs, model.features), speaker, samples=7, lam=0.25, seed=4)
    options = ["--speaker", speaker.title(), "--samples", 7, "--lambda", "1/4", "--seed", 4]
    assert lexproof("game", "describe", folder, color_pairs, *options).out.splitlines() == said
    assert lexproof("game", "describe", folder, color_pairs, *options, "--json").json == {
        "descriptions": said
    }


def test_explain(lexproof, folder, color_pairs):
    said = lexproof("game", "describe", folder, color_pairs, "--json").json["descriptions"]
    result = lexproof("game", "describe", folder, color_pairs, "--explain", "--json").json
    assert result["descriptions"] == said
    winner = result["candidates"][0][0]
    assert list(winner) == ["description", "drawn", "S0", "L0", "score", "wins"]
    title, header, first, *_ = lexproof("game", "describe", folder, color_pairs, "--explain").out.splitlines()
    assert title == f"Round 1: {said[0]}" and header.endswith("wins for λ")
    assert first.startswith(said[0]) and first.endswith("{:.3g} to {:.3g}".format(*winner["wins"]))


def test_evaluate_prints_tables_and_draws(lexproof, folder, tmp_path):
    run = lexproof(
        "game", "evaluate", folder, "--split", "dev", "--lambda", 0.05, "--plot", tmp_path / "a.svg"
    )
    assert run.out.startswith("Model-judged on 100 dev rounds, at 100 samples and λ = 0.05.")
    assert "\ncontrastive, greedy " in run.out and "\n1,000 " in run.out and "\n0.05 " in run.out
    assert "Accuracy against fluency" in (tmp_path / "a.svg").read_text()


def test_a_word_is_printed_with_its_joiners(neural, lexproof, stored, tmp_path):
    model, word = game.load(stored), "آبی\u200cتر"
    model.vocabulary.words[:] = [word] * len(model.vocabulary.words)
    game.save(model, stored)
    (tmp_path / "pairs.csv").write_text("target_size,first_size," + HEADER + "2,9,5,80,50,5,80,50")
    assert set(lexproof("game", "describe", stored, tmp_path / "pairs.csv").out.split()) == {word}


def test_a_difference_that_the_model_cannot_see_is_noted(neural, lexproof, stored, tmp_path):
    (tmp_path / "pairs.csv").write_text("target_size,first_size," + HEADER + "2,2,5,80,10,5,80,90")
    run = lexproof("game", "describe", stored, tmp_path / "pairs.csv")
    assert run.code == 0 and "`l` never varied" in run.err and "`s`" not in run.err


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("target_h,first_h\n1,2", [], "no column `target_l`"),
        (HEADER + "red,50,50,9,50,50", [], "`target_h` is 'red', not a number"),
        (HEADER + "9,50,50,9,150,50", [], "`s` is 150"),
        (HEADER + "90,0.5,0.5,9,0.7,0.5", [], "`s` and `l` are fractions"),
        (HEADER + "0.9,50,50,0.1,70,50", [], "`h` are fractions"),
        (HEADER + "3.93,50,50,2.09,70,50", [], "could be radians"),
        (HEADER + "9,9,9,5,5,5", ["--lambda", "nan"], "not a number"),
        (HEADER + "9,9,9,5,5,5", ["--lambda", "2"], "λ is 2"),
        (HEADER + "9,9,9,5,5,5", ["--explain", "--samples", "0"], "`samples` is 0"),
        (HEADER + "9,9,9,5,5,5", ["--explain", "--speaker", "literal"], "Only the reasoning speaker"),
    ],
)
def test_describe_refuses(lexproof, folder, tmp_path, text, options, cause):
    (tmp_path / "pairs.csv").write_text(text)
    run = lexproof("game", "describe", folder, tmp_path / "pairs.csv", *options)
    assert (run.code, run.out) == (2, "") and cause in run.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "--out", "."], "the current folder"),
        (["train", "--out", ".."], "not a lexproof model"),
        (["train", "absent.csv", "--out", "new"], "no file absent.csv"),
        (["evaluate", "absent"], "no folder absent"),
        (["evaluate", "."], "not a lexproof model"),
        (["evaluate", "stored", "--split", "judge"], "Unknown split"),
        (["evaluate", "stored", "--plot", "a.doc"], "what kind of picture"),
    ],
)
def test_other_refusals(neural, lexproof, stored, monkeypatch, arguments, cause):
    monkeypatch.chdir(stored.parent)
    run = lexproof("game", *arguments)
    assert run.code == 2 and cause in run.err and list(stored.parent.iterdir()) == [stored]


@pytest.mark.parametrize("arguments", [["train", "--out", "new"], ["describe", "a", "b"], ["evaluate", "a"]])
def test_without_the_extra_it_says_how_to_install_it(tmp_path, arguments):
    code = "import sys; sys.modules['jax'] = None; from lexproof.cli.main import main; main()"
    run = subprocess.run(
        [sys.executable, "-c", code, "game", *arguments], capture_output=True, text=True, cwd=tmp_path
    )
    assert run.returncode == 2
    assert '`uv sync --extra neural` or `pip install ".[neural]"`' in run.stderr
