"""The 53 experiments of XSLmodels (Kachergis and colleagues), against the values that R gives."""

import numpy as np
import pytest

from lexproof.cli.readers.experiments import read_experiments
from lexproof.numeric.learner import NARROW, Controls, cross_validate, fit, run


@pytest.fixture(scope="module")
def files(shared_data):
    folder = shared_data / "word_learning"
    return {kind: read_experiments(folder / f"xsl_datasets.{kind}") for kind in ("rda", "json")}


@pytest.mark.parametrize("kind", ["rda", "json"])
@pytest.mark.parametrize(
    ("point", "controls", "sse"),
    [
        ((0.1, 0.98, 1, 1), {}, 0.505627604418978),
        ((0.446, 1, 0.998, 0.313), {}, 0.427433926584236),
        ((0.132, 12.882, 0.995, 0.481), {}, 0.383293737139934),
        ((2, 3, 0.8, 2), {}, 4.63856404193401),
        ((0.1, 0.98, 1, 1), {"variant": "novelty"}, 0.66642880621078),
        ((0.1, 0.98, 1), {"variant": "uncertainty-only"}, 0.91037384921349),
        ((0.1, 0.98, 0.97, 0.5), {"reps": 2}, 0.580573419761251),
    ],
)
def test_sse(files, kind, point, controls, sse):
    assert run(files[kind], *point, controls=Controls(**controls)).sse == pytest.approx(sse, abs=1e-12)


def test_both_files_have_the_same_labels(files):
    assert [c.label for c in files["rda"]] == [c.label for c in files["json"]]
    assert (len(files["rda"]), files["rda"][0].label) == (53, "201")


@pytest.mark.parametrize("seed", range(5))
def test_the_default_fit(files, seed):
    assert fit(files["json"], seed=seed).sse < 0.3834


@pytest.mark.parametrize(("bounds", "plain", "gamma"), [(NARROW, 0.507, 0.461), (None, 0.443, 0.438)])
def test_cross_validation(files, bounds, plain, gamma):
    models = cross_validate(files["json"], bounds=bounds).models
    assert [model.test_sse for model in models.values()] == pytest.approx([plain, gamma], abs=0.01)


def test_the_authors_trial_orders(shared_data):
    paths = sorted((shared_data / "word_learning" / "orders").iterdir())
    assert len(paths) == 5
    for path in paths:
        [order] = read_experiments(path)
        shown = (np.sort(np.loadtxt(path, dtype=int)) - 1).tolist()
        assert order.trials == list(zip(shown, shown, strict=True))
