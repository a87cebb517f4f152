"""Fitting the learner to people, and asking how far the fit can be trusted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ...proofs.errors import InputError
from .compiled import Floats
from .conditions import Condition
from .objective import Objective
from .running import DEFAULTS, Outcome, run
from .search import QUICK, Search, checked_bounds, free_parameters, generator
from .settings import MODELS, PARAMETERS, Bounds, Controls, counted

Data: TypeAlias = Condition | Iterable[Condition]
Progress: TypeAlias = Callable[[int, int], None]

MAX_RESAMPLES = 10_000
PERCENTILES = (2.5, 97.5)
TIE = 1e-6  # two searches of one model can end this far apart in SSE


@dataclass(frozen=True, eq=False)
class Fit:
    """`on_bound` says `low` or `high` for each parameter that ended there; `intervals` are at 95 %."""

    model: str
    sse: float
    parameters: dict[str, float]
    bounds: dict[str, tuple[float, float]]
    on_bound: dict[str, str]
    without_effect: list[str]
    intervals: dict[str, tuple[float, float]] | None
    conditions: list[Outcome]


@dataclass(frozen=True, eq=False)
class Validated:
    """One model: its fit to all the data, and for each fold its held-out SSE and the fit to the rest."""

    fit: Fit
    test_sse: float
    folds: list[float]
    fold_parameters: list[dict[str, float]]
    folds_on_bound: list[dict[str, str]]
    held_out: list[float]  # each condition's SSE while its fold was held out


@dataclass(frozen=True)
class Difference:
    """uncfam's test SSE less uncfam_gamma's, so that above 0 favors γ, with a 95 % interval."""

    test_sse: float
    interval: tuple[float, float]
    folds_won_by_gamma: int


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """With the variant `uncertainty-only` the two models are one, and there is no `difference`."""

    models: dict[str, Validated]
    fold_of: list[int]
    difference: Difference | None


def silent(done: int, total: int) -> None:
    """Progress that nobody watches."""


def fit(
    data: Data,
    model: str = "uncfam_gamma",
    bounds: Bounds | None = None,
    controls: Controls = DEFAULTS,
    *,
    bootstrap: int = 0,
    seed: int = 0,
    progress: Progress = silent,
) -> Fit:
    """The parameters with the least SSE. Equal bounds hold a parameter fixed.

    With `bootstrap`, that many resamples of the conditions are fitted too, for percentile intervals.
    """
    box = checked_bounds(bounds, free_parameters(model, controls))
    objective = Objective(data, controls)
    if counted("bootstrap", bootstrap, 0, MAX_RESAMPLES) and (
        bootstrap < 20 or len(objective.conditions) < 2
    ):
        raise InputError(
            "A bootstrap needs at least 20 resamples of at least 2 conditions.", "For a paper, take 1000."
        )
    progress(0, 1 + bootstrap)
    return _fit(Search(objective, box, generator(seed)), model, box, bootstrap, progress)


def cross_validate(
    data: Data,
    folds: int = 5,
    bounds: Bounds | None = None,
    controls: Controls = DEFAULTS,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> CrossValidation:
    """Fit both models to all folds but one, and score that one. Condition i is in fold i mod `folds`."""
    objective, rng = Objective(data, controls), generator(seed)
    n_conditions, weights = len(objective.conditions), objective.weights
    if counted("folds", folds, 2, 10_000) > n_conditions:
        raise InputError(
            f"{folds} folds need {folds} conditions, and the data has {n_conditions}.",
            "Ask for fewer folds, or add conditions.",
        )
    fold_of = np.arange(n_conditions) % folds
    names = MODELS if controls.has_gamma else MODELS[:1]
    if controls.has_gamma and checked_bounds(bounds, PARAMETERS)["gamma"] == (1, 1):
        raise InputError(
            "With `gamma` held at 1, uncfam_gamma is uncfam, so there is nothing to compare.",
            "Leave `gamma` free: uncfam is cross-validated too.",
        )
    models: dict[str, Validated] = {}
    for model in names:
        box = checked_bounds(bounds, free_parameters(model, controls))
        search, points = Search(objective, box, rng), []
        whole = _fit(search, model, box)
        for fold in range(folds):
            progress(len(models) * folds + fold, len(names) * folds)
            points.append(search.best(weights * (fold_of != fold)))
        held_out = np.array([objective.errors(points[f][None], [i])[0, i] for i, f in enumerate(fold_of)])
        by_fold = np.bincount(fold_of, held_out * weights) / np.bincount(fold_of, weights)
        models[model] = Validated(
            whole,
            float(by_fold.mean()),
            by_fold.tolist(),
            [_named(point, box) for point in points],
            [search.on_bounds(point) for point in points],
            held_out.tolist(),
        )
    shares = weights / np.bincount(fold_of, weights)[fold_of]
    difference = (
        _difference(models["uncfam"], models["uncfam_gamma"], shares, rng) if len(names) > 1 else None
    )
    return CrossValidation(models, fold_of.tolist(), difference)


def gamma_profile(
    data: Data,
    gammas: Iterable[float],
    bounds: Bounds | None = None,
    controls: Controls = DEFAULTS,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> list[float]:
    """The least SSE at each γ, with X, B and C fitted again each time."""
    if not controls.has_gamma:
        raise InputError("The variant `uncertainty-only` has no `gamma`.", "Choose another variant.")
    objective, rng = Objective(data, controls), generator(seed)
    boxes = [checked_bounds({**(bounds or {}), "gamma": (gamma, gamma)}, PARAMETERS) for gamma in gammas]
    profile: list[float] = []
    for box in boxes:
        progress(len(profile), len(boxes))
        point = Search(objective, box, rng).best(objective.weights, QUICK)
        profile.append(float(objective.sse(point[None], objective.weights)[0]))
    return profile


def _fit(
    search: Search,
    model: str,
    box: dict[str, tuple[float, float]],
    bootstrap: int = 0,
    progress: Progress = silent,
) -> Fit:
    objective = search.objective
    point = search.best(objective.weights)
    X, B, C, gamma = point
    outcome = run(objective.conditions, X, B, C, gamma, objective.controls)
    assert outcome.sse is not None
    intervals = None
    if bootstrap:
        low, high = np.percentile(
            _resampled(search, point, bootstrap, progress), PERCENTILES, axis=0
        ).tolist()
        intervals = dict(zip(box, zip(low, high, strict=True), strict=False))
    return Fit(
        model,
        outcome.sse,
        _named(point, box),
        box,
        search.on_bounds(point),
        search.without_effect(point, objective.weights),
        intervals,
        outcome.conditions,
    )


def _resampled(search: Search, whole: Floats, times: int, progress: Progress) -> Floats:
    """The fit to each resample of the conditions."""
    objective = search.objective
    weights = _draws(len(objective.conditions), times, search.rng) * objective.weights
    found = [whole]
    for row in weights:
        progress(len(found), 1 + times)
        found.append(search.best(row, QUICK))
    # A quick search can miss a narrow dip that another one found, so each resample may take any of them.
    errors = objective.errors(np.array(found))
    return np.array([found[np.argmin(errors @ row)] for row in weights])


def _difference(plain: Validated, gamma: Validated, shares: Floats, rng: np.random.Generator) -> Difference:
    gains = np.subtract(plain.held_out, gamma.held_out)
    draws = (_draws(len(gains), 100, rng) * shares for _ in range(MAX_RESAMPLES // 100))
    low, high = np.percentile([each @ gains / each.sum(axis=1) for each in draws], PERCENTILES).tolist()
    won = int(np.sum(np.subtract(plain.folds, gamma.folds) > TIE))
    return Difference(plain.test_sse - gamma.test_sse, (low, high), won)


def _draws(n_conditions: int, times: int, rng: np.random.Generator) -> Floats:
    """How often each resample draws each condition."""
    return rng.multinomial(n_conditions, np.full(n_conditions, 1 / n_conditions), times).astype(float)


def _named(point: Floats, names: Iterable[str]) -> dict[str, float]:
    return dict(zip(names, point.tolist(), strict=False))
