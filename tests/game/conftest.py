import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from lexproof.cli.readers.rounds import read_rounds
from lexproof.numeric import game


@pytest.fixture(scope="session")
def neural(need):
    need(find_spec("jax") and find_spec("optax"), "the extra `neural`")


@pytest.fixture(scope="session")
def color_rounds(root):
    return read_rounds(root / "examples" / "color_rounds.csv")


@pytest.fixture(scope="session")
def model(neural, color_rounds):
    """Trained on fewer steps and lessons than usual. The manual's example takes them all."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexproof.numeric.game.fitting.MIN_STEPS", 200)
        patch.setattr("lexproof.numeric.game.training.LESSONS", {"speakers": 300, "dev": 50})
        return game.train(color_rounds)


@pytest.fixture(scope="session")
def pairs(model):
    return model.held_out["test"].take(range(25))


@pytest.fixture(scope="session")
def folder(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "model"
    game.save(model, path)
    return path


@pytest.fixture
def stored(tmp_path):
    """A copy of a model saved in version 1 of the format, trained on generated colors and sizes."""
    return shutil.copytree(Path(__file__).with_name("model_v1"), tmp_path / "stored")
