"""Fitting the paper's speaker to people's mean preferences, and testing it on scenes held out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
import scipy

from ...proofs.errors import InputError
from ...proofs.isolated import Stopped
from ...theory.perceptual_rsa import Display, Speaker, Thing, sharp_perception
from ..labels import label_key
from .batches import Progress, in_batches
from .paper import COLOR, OTHER_COLOR, Viewing
from .perception import Floats, load_libraries
from .questions import ask
from .scenes import Scene, as_list

FOLDS = 5
MIN_DISPLAYS = 10
SECONDS = 600
# The odds depend on α and β only through their product, so β is never fitted.
BOUNDS = {"alpha": (0.01, 10.0), "b": (0.01, 100.0), "epsilon": (0.001, 0.5), "w": (0.02, 3.0)}
STARTS = {"alpha": (0.5,), "b": (1.0,), "epsilon": (0.02, 0.3), "w": (0.1, 0.5, 2.0)}
KNOTS = 17  # values of w at which perception is computed for the search
ROUGH = 4e-3  # its tolerance there


@dataclass(frozen=True)
class Prediction:
    scene: str
    rating: float
    fitted: float
    held_out: float  # from a fit that saw neither this scene nor one like it
    unfitted: float  # at the paper's values, or those set
    error: float  # of `fitted`


@dataclass(frozen=True)
class RatingsFit:
    """Each variance explained is 1 − SSE/SST, which is negative for a model worse than the ratings' mean."""

    parameters: dict[str, float]
    fitted: list[str]
    at_bound: list[str]
    variance_explained: dict[str, float]  # fitted, held_out and unfitted
    folds: list[dict[str, float]]  # the parameters fitted without each fold
    scenes: list[Prediction]


def fit_ratings(
    scenes: Iterable[Scene],
    ratings: Mapping[str, float],
    *,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
    **parameters: Any,
) -> RatingsFit:
    """Fit α, b, ε and w by least squares, except those that are set. Scenes with no rating are left out."""
    settings = ask("paper", (), (), parameters).parameters
    if not settings["epsilon"]:
        raise InputError("A fit needs some noise in color.", "Set epsilon above 0, or leave it to be fitted.")
    rated, observed = _matched(as_list(scenes), ratings)
    folds = _folds(rated, settings, seed)
    free = [name for name in BOUNDS if name not in parameters]
    model = _Model(rated, settings, free, progress)
    best, *by_fold = (model.fit(observed, folds != fold) for fold in (-1, *range(FOLDS)))

    def predict(scene: Scene, fold: int) -> list[float]:
        chosen = [{**settings, **values} for values in (best, by_fold[fold], {})]
        by_weber = {w: Viewing(scene, {**settings, "w": w}) for w in {each["w"] for each in chosen}}
        viewings = [by_weber[each["w"]] for each in chosen]
        chances = [float(viewing.choice(each)[0]) for viewing, each in zip(viewings, chosen, strict=True)]
        return [*chances, viewings[0].error(chosen[0])]

    rows = _all([partial(predict, *pair) for pair in zip(rated, folds, strict=True)], progress)
    residuals = (rows[:, :3] - observed[:, None]) ** 2
    explained = 1 - residuals.mean(axis=0) / observed.var()
    return RatingsFit(
        {name: float(value) for name, value in settings.items()} | best,
        free,
        [name for name in free if np.isclose(best[name], BOUNDS[name], rtol=1e-3, atol=0).any()],
        dict(zip(("fitted", "held_out", "unfitted"), explained.tolist(), strict=True)),
        by_fold,
        [
            Prediction(s.name, y, *row)
            for s, y, row in zip(rated, observed.tolist(), rows.tolist(), strict=True)
        ],
    )


class _Model:
    """P(size-first) for all scenes at once, with perception interpolated in w. Only the search uses it."""

    def __init__(
        self, scenes: list[Scene], settings: dict[str, Fraction], free: list[str], progress: Progress
    ) -> None:
        self.settings, self.free = {name: float(value) for name, value in settings.items()}, free
        knots: Any = np.geomspace(*BOUNDS["w"], KNOTS) if "w" in free else [settings["w"]]

        def after_size_word(scene: Scene) -> list[float]:
            viewings = (Viewing(scene, {**settings, "w": w}, ROUGH) for w in knots)
            return [float(each.display(self.settings["epsilon"]).L0(each.size_word)) for each in viewings]

        self.table = _all([partial(after_size_word, scene) for scene in scenes], progress)
        self.spline = (
            scipy.interpolate.CubicSpline(np.log(knots), np.log(self.table), axis=1) if "w" in free else None
        )
        same = [sum(n for thing, n in s.kinds.items() if thing.color == s.target.color) for s in scenes]
        counts = np.array(same), np.array([scene.kinds.total() for scene in scenes]) - same
        self.colors = Counter(dict(zip((Thing(1, COLOR), Thing(1, OTHER_COLOR)), counts, strict=True)))

    def predict(self, values: Mapping[str, float]) -> Floats:
        epsilon, w, *speaker = (
            {**self.settings, **values}[name] for name in ("epsilon", "w", "beta", "alpha", "b")
        )
        size = np.exp(self.spline(np.log(w))) if self.spline else self.table[:, 0]
        color = Display(self.colors, Thing(1, COLOR), epsilon, sharp_perception(50)).L0(COLOR)
        # By `paper_odds` only the first words count, and only their ratio.
        first = {("big",): size / np.maximum(size, color), (COLOR,): color / np.maximum(size, color)}
        size_first: Floats = Speaker(*speaker).utterance(lambda *words: first.get(words, 1.0), "big", COLOR)[
            0
        ]
        return size_first

    def fit(self, observed: Floats, chosen: Any) -> dict[str, float]:
        def values(logs: Floats) -> dict[str, float]:
            return dict(zip(self.free, np.exp(logs).tolist(), strict=True))

        def residuals(logs: Floats) -> Floats:
            return (self.predict(values(logs)) - observed)[chosen]  # type: ignore[no-any-return]

        if not self.free:
            return {}
        bounds = np.log([BOUNDS[name] for name in self.free]).T
        starts = product(*(STARTS[name] for name in self.free))
        found = [scipy.optimize.least_squares(residuals, np.log(start), bounds=bounds) for start in starts]
        return values(min(found, key=lambda result: result.cost).x)


def _all(jobs: Sequence[Any], progress: Progress) -> Floats:
    load_libraries()
    results = in_batches(jobs, SECONDS, progress)
    for result in results:
        if isinstance(result, Stopped):
            raise InputError(f"A scene could not be computed: {result.reason}.", "Check its sizes.")
    return np.array(results)


def _matched(scenes: list[Scene], ratings: Mapping[str, float]) -> tuple[list[Scene], Floats]:
    by_name = {label_key(scene.name): scene for scene in scenes}
    if len(by_name) < len(scenes):
        raise InputError("Two scenes have one name.", "Give each scene the name that its rating has.")
    for name, rating in ratings.items():
        if label_key(str(name)) not in by_name:
            raise InputError(f"Scene {name!r} has a rating, but is not among the scenes.", "Check its name.")
        if not (isinstance(rating, Real) and 0 <= float(rating) <= 1):
            raise InputError(f"Scene {name!r} has the rating {rating!r}.", "Give a number from 0 to 1.")
    lookup = {label_key(str(name)): float(rating) for name, rating in ratings.items()}
    if len(set(lookup.values())) < 2:
        raise InputError("The ratings do not vary, so there is no variance to explain.", "Check the ratings.")
    # By name, so that the order of the rows does not move the folds.
    names = sorted(lookup)
    return [by_name[name] for name in names], np.array([lookup[name] for name in names])


def _folds(scenes: list[Scene], settings: dict[str, Fraction], seed: int) -> Any:
    """Scenes that the model cannot tell apart share a fold, or a held-out scene would have been seen."""
    viewings = [Viewing(scene, settings) for scene in scenes]
    displays = [(viewing.target, frozenset(viewing.things.items())) for viewing in viewings]
    distinct = list(dict.fromkeys(displays))
    if len(distinct) < MIN_DISPLAYS:
        raise InputError(
            f"Only {len(distinct)} different scenes have a rating.", f"A fit needs at least {MIN_DISPLAYS}."
        )
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"The seed is {seed!r}.", "Give a whole number from 0.")
    fold = dict(zip(distinct, np.random.default_rng(seed).permutation(len(distinct)) % FOLDS, strict=True))
    return np.array([fold[display] for display in displays])
