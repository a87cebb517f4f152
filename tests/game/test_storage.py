import json

import numpy as np
import pytest

from lexproof.numeric import game
from lexproof.proofs.errors import InputError


def test_a_model_of_version_1_still_says_what_it_said(stored):
    model = game.load(stored)
    pairs = game.Rounds(
        ["h", "s", "l", "size"],
        [[5, 80, 50, 9], [125, 80, 50, 2], [245, 80, 50, 2]],
        [[5, 80, 50, 2], [5, 80, 50, 2], [125, 80, 50, 2]],
    )
    assert game.describe(model, pairs, "compiled", greedy=True) == ["big red", "grün", "small 青色"]
    winner = next(game.explain(model, pairs))[0]
    assert winner.description == "big red"
    assert np.allclose([winner.S0, winner.L0], [0.192214411907601, 0.975633983210886], rtol=1e-9, atol=0)
    recorded = game.evaluate(model).recorded
    assert (recorded.accuracy, recorded.regression_accuracy) == pytest.approx((26 / 30, 27 / 30))


def test_saving_loses_nothing(model, folder, pairs):
    assert list(game.explain(game.load(folder), pairs)) == list(game.explain(model, pairs))


@pytest.mark.parametrize("name", ["model.json", "text.json", "arrays.npz"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(b"[]"),
        lambda file: file.write_bytes(file.read_bytes()[:-20]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"a", b"b")),
        lambda file: file.write_bytes(b"\xff" + file.read_bytes()),
    ],
    ids=["missing", "empty", "list", "cut short", "altered", "not text"],
)
def test_damage_is_named(stored, name, damage):
    damage(stored / name)
    with pytest.raises(InputError, match=f"damaged.*{name}|{name}.*damaged"):
        game.load(stored)


def test_a_later_version_is_refused(stored):
    manifest = json.loads((stored / "model.json").read_text())
    (stored / "model.json").write_text(json.dumps(manifest | {"version": 2}))
    with pytest.raises(InputError, match="format version 2"):
        game.load(stored)


def test_a_model_replaces_an_empty_folder_or_a_model_even_a_damaged_one(stored, tmp_path):
    model = game.load(stored)
    (tmp_path / "empty").mkdir()
    (stored / "arrays.npz").unlink()
    for place in stored, tmp_path / "empty", tmp_path / "a" / "b":
        game.save(model, place)
        assert game.load(place).vocabulary == model.vocabulary


@pytest.mark.parametrize(
    ("file", "place", "cause"),
    [
        ("out", "out", "is a file"),
        ("out", "out/model", "not a folder that can be written"),
        ("out/thesis.tex", "out", "not a lexproof model"),
        ("out/model.json", "out", "not a lexproof model"),
        ("stored/plot.png", "stored", "holds plot.png"),
    ],
)
def test_a_model_replaces_nothing_else(stored, tmp_path, file, place, cause):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text('{"format": "mine"}')
    with pytest.raises(InputError, match=cause):
        game.save(game.load(stored), tmp_path / place)
    assert (tmp_path / file).read_text() == '{"format": "mine"}'


def test_a_save_that_fails_leaves_the_old_model(stored, tmp_path, monkeypatch):
    def disk_full(path, **_):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    model = game.load(stored)
    monkeypatch.setattr(np, "savez_compressed", disk_full)
    with pytest.raises(OSError, match="No space"):
        game.save(model, stored)
    assert game.load(stored).vocabulary == model.vocabulary and list(tmp_path.iterdir()) == [stored]
