import csv
import json

import pytest

POINT = ["--set", "X=1/10", "--set", "B=0.98", "--set", "C=1"]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def data(tmp_path):
    train = {"words": [[1, 2], [1, 3], [3, 2]], "objects": [[2, 1], [1, 3], [2, 3]]}
    path = tmp_path / "data.json"
    path.write_text(json.dumps([{"label": r"=$\bad{$", "train": train, "accuracy": [0.5] * 3}]))
    return path


def test_run_prints_json_and_writes_its_files(lexproof, data, tmp_path):
    names = {
        "csv": "csv",
        "items": "csv",
        "matrix": "csv",
        "plot": "svg",
        "plot-matrix": "png",
        "plot-curves": "pdf",
    }
    files = [f"--{option}={tmp_path / option}.{kind}" for option, kind in names.items()]
    result = lexproof("learn", "run", data, *POINT, "--set", "gamma=2", *files, "--json").json
    [only] = result["conditions"]
    assert result["sse"] == only["sse"] == pytest.approx(0.0622151429950157, abs=1e-13)
    assert sum((share - 0.5) ** 2 for share in only["accuracy"]) == pytest.approx(only["sse"])
    [summary] = rows(tmp_path / "csv.csv")
    assert (summary["condition"], float(summary["sse"])) == ("'" + only["label"], only["sse"])
    assert [float(row["model"]) for row in rows(tmp_path / "items.csv")] == only["accuracy"]
    assert sum(float(row["strength"]) for row in rows(tmp_path / "matrix.csv")) == pytest.approx(0.39)
    for name, start in ("plot.svg", b"<?xml"), ("plot-matrix.png", b"\x89PNG"), ("plot-curves.pdf", b"%PDF"):
        assert (tmp_path / name).read_bytes().startswith(start)


def test_a_written_matrix_is_a_start_matrix(lexproof, data, tmp_path):
    lexproof("learn", "run", data, *POINT, "--matrix", tmp_path / "m.csv")
    resumed = lexproof("learn", "run", data, *POINT, "--start-matrix", tmp_path / "m.csv", "--json").json
    assert resumed["sse"] == pytest.approx(
        lexproof("learn", "run", data, *POINT, "--reps=2", "--json").json["sse"]
    )


def test_noise_brings_accuracy_to_chance(lexproof, data):
    result = lexproof("learn", "run", data, *POINT, "--test-noise", "1e9", "--json").json
    assert result["conditions"][0]["accuracy"] == pytest.approx([1 / 3] * 3)


def test_an_order_has_accuracy_and_no_sse(lexproof, root):
    result = lexproof("learn", "run", root / "examples" / "trial_order.txt", *POINT, "--json").json
    assert (result["sse"], len(result["conditions"][0]["accuracy"])) == (None, 6)


def test_the_built_in_example_says_that_it_is_simulated(lexproof):
    result = lexproof("learn", "run", *POINT, "--condition", "3X3")
    assert "simulated" in result.err
    assert [line.split()[0] for line in result.out.splitlines() if line] == ["condition", "3x3", "SSE"]


def test_fit(lexproof, tmp_path):
    arguments = ["learn", "fit", "--set=B=1.5", "--set=C=.95", "--bound", "X=0.01:0.1"]
    result = lexproof(*arguments, "--bootstrap=20", "--plot-gamma", tmp_path / "g.png", "--json")
    assert list(result.json["parameters"]) == list(result.json["intervals"]) == ["X", "B", "C", "gamma"]
    assert result.json["on_bound"] == {"X": "high"}
    assert "X ended on its upper bound, 0.1" in result.err
    assert (tmp_path / "g.png").stat().st_size > 5000
    assert f"SSE {result.json['sse']:.6f}" in lexproof(*arguments).out


def test_cv(lexproof, tmp_path):
    result = lexproof("learn", "cv", "--narrow", "--folds=3", "--csv", tmp_path / "cv.csv", "--json").json
    assert list(result["models"]) == ["uncfam", "uncfam_gamma"]
    for name, model in result["models"].items():
        assert model["test_sse"] == pytest.approx(sum(model["folds"]) / 3)
        assert model["test_sse"] == pytest.approx(
            sum(float(row[name]) for row in rows(tmp_path / "cv.csv")) / 6
        )
        assert model["parameters"]["B"] <= 1
    assert "γ wins 2 of 2 folds" in lexproof("learn", "cv", "--folds=2", "--set=B=1.5", "--set=C=.95").out


def test_cv_of_the_variant_with_no_gamma(lexproof):
    result = lexproof("learn", "cv", "--variant=uncertainty-only", "--folds=2", "--json").json
    assert (list(result["models"]), result["difference"]) == (["uncfam"], None)


def test_active(lexproof, tmp_path):
    small = ["learn", "active", "--studies=2", "--learners=3", "--trials=6", "--gamma=1/2"]
    result = lexproof(*small, "--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.png")
    assert result.out.startswith("A simulation")
    [found] = lexproof(*small, "--json").json["gammas"]
    assert [float(row["fitted_gamma"]) for row in rows(tmp_path / "a.csv")] == found["recovered"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run"], "No value for X, B, C"),
        (["run", "--set=X=1", "--set=B=1", "--set=C=1.5"], "`C` is 1.5"),
        (["run", *POINT, "--set=gamma=-1"], "`gamma` is -1"),
        (["run", *POINT, "--set=gamma=nan"], "not a number"),
        (["run", *POINT, "--variant=other"], "Unknown variant"),
        (["run", *POINT, "--condition=9x9"], "no condition `9x9`"),
        (["run", *POINT, "--plot=figure.bmp"], "kind of picture"),
        (["run", *POINT, "absent.rda"], "no file"),
        (["fit", "--bound=X=1"], "LOW:HIGH"),
        (["fit", "--bound=C=0.5:2"], "`C` is 2"),
        (["fit", "--bound=X=1:2", "--set=X=1"], "both"),
        (["fit", "--model=uncfam", "--set=gamma=2"], "no `gamma`"),
        (["cv", "--folds=7"], "7 conditions"),
        (["cv", "--set=gamma=1"], "nothing to compare"),
        (["active", "--gamma=7"], "above"),
    ],
)
def test_bad_options(lexproof, arguments, cause):
    result = lexproof("learn", *arguments)
    assert result.code == 2
    assert cause in result.err


def test_an_output_never_replaces_the_data(lexproof, data):
    before = data.read_bytes()
    assert lexproof("learn", "run", data, *POINT, "--csv", data).code == 2
    assert data.read_bytes() == before
