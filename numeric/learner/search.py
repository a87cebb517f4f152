"""Finding the parameters with the least SSE. The surface has many dips, above all at large B."""

import numpy as np

from ...proofs.errors import InputError
from .compiled import Floats
from .objective import Objective
from .settings import MODELS, PARAMETERS, WIDE, Bounds, Controls, check_choice, checked, counted

SCREENED = 2048
THOROUGH, QUICK = 128, 64  # sizes of population
GENERATIONS = 100
STEP = 1e-7


def free_parameters(model: str, controls: Controls) -> tuple[str, ...]:
    check_choice("model", model, MODELS)
    return PARAMETERS if model == "uncfam_gamma" and controls.has_gamma else PARAMETERS[:3]


def checked_bounds(bounds: Bounds | None, names: tuple[str, ...]) -> dict[str, tuple[float, float]]:
    """The bounds of each of the named parameters: those given, or else the wide ones."""
    box = {name: WIDE[name] for name in names}
    for name, ends in (bounds or {}).items():
        check_choice("parameter", name, PARAMETERS)
        if not isinstance(ends, tuple | list | np.ndarray) or len(ends) != 2:
            raise InputError(f"The bounds of `{name}` are not a pair.", "Give (low, high).")
        low, high = (checked(name, end) for end in ends)
        if low > high:
            raise InputError(
                f"The bounds of `{name}` run from {low:g} down to {high:g}.", "Put the lower first."
            )
        if name in box:
            box[name] = low, high
    return box


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(counted("seed", seed, 0, 2**31 - 1))


class Search:
    """SciPy's differential evolution and then its L-BFGS-B, in a unit cube that stands for the bounds."""

    def __init__(self, objective: Objective, bounds: Bounds, rng: np.random.Generator) -> None:
        self.objective, self.rng = objective, rng
        gamma = 1 if objective.controls.has_gamma else 0
        self.low, self.high = np.array([bounds.get(name, (gamma, gamma)) for name in PARAMETERS], float).T
        self.free = self.low < self.high
        # Every search starts from the best of one screening, whatever weights it gives the conditions.
        self.screened = rng.random((SCREENED if self.free.any() else 1, self.free.sum()))
        self.screened_errors = objective.errors(self._points(self._spread(self.screened)))

    def best(self, weights: Floats, population: int = THOROUGH) -> Floats:
        """The best (X, B, C, γ) found, for the mean SSE with these weights."""
        from scipy.optimize import differential_evolution, minimize

        if not self.free.any():
            return np.asarray(self.low)
        cube = [(0, 1)] * self.free.sum()
        rough = differential_evolution(
            lambda units: self.objective.sse(self._points(self._spread(units.T)), weights),
            cube,
            strategy="rand1bin",
            recombination=0.9,
            init=self.screened[np.argsort(self.screened_errors @ weights)[:population]],
            maxiter=GENERATIONS,
            tol=0.001 if population == THOROUGH else 0.003,
            atol=1e-9,
            polish=False,
            vectorized=True,
            updating="deferred",
            rng=self.rng,
        )

        def with_slope(unit: Floats) -> tuple[float, Floats]:
            steps = np.where(unit < 0.5, STEP, -STEP)
            # The compiled learner takes eight points faster than five.
            near = np.resize(np.vstack([unit, unit + np.diag(steps)]), (8, len(unit)))
            sse = self.objective.sse(self._points(near), weights)
            return sse[0], (sse[1 : len(unit) + 1] - sse[0]) / steps

        limits = {"maxfun": 100, "ftol": 1e-11, "gtol": 1e-9}
        # The population may end spread over dips of nearly one depth, so its far side is followed down too.
        good = self._spread(rough.population[np.argsort(rough.population_energies)[: population // 2]])
        starts = [0, np.abs(good - good[0]).sum(axis=1).argmax()] if population == THOROUGH else [0]
        ends = [minimize(with_slope, good[start], jac=True, bounds=cube, options=limits) for start in starts]
        point: Floats = self._points(min(ends, key=lambda end: end.fun).x[None])[0]
        return point

    def on_bounds(self, point: Floats) -> dict[str, str]:
        """The free parameters that lie at their `low` or `high` end, to a ten-thousandth of the range."""
        near = self._points(np.array([[1e-4], [1 - 1e-4]]))
        ends = np.select([point <= near[0], point >= near[1]], ["low", "high"], "")
        return {
            name: str(end)
            for name, end, free in zip(PARAMETERS, ends, self.free, strict=True)
            if end and free
        }

    def without_effect(self, point: Floats, weights: Floats) -> list[str]:
        """The free parameters that leave the SSE as it is, wherever they lie."""
        values = self._points(np.linspace(0, 1, 8)[:, None])
        return [
            name
            for name, moved in zip(PARAMETERS, np.diag(self.free), strict=True)
            if moved.any() and np.ptp(self.objective.sse(np.where(moved, values, point), weights)) < 1e-12
        ]

    def _spread(self, units: Floats) -> Floats:
        """Give more of the cube to C near its top and γ near its bottom, where the SSE changes fastest."""
        full = self._widened(units)
        full[:, 2], full[:, 3] = 1 - (1 - full[:, 2]) ** 3, full[:, 3] ** 2
        return full[:, self.free]

    def _points(self, units: Floats) -> Floats:
        """X goes by ratios, the others by differences."""
        full = self._widened(units)
        points = self.low * (1 - full) + self.high * full
        points[:, 0] = self.low[0] ** (1 - full[:, 0]) * self.high[0] ** full[:, 0]
        return np.asarray(np.clip(points, self.low, self.high))

    def _widened(self, units: Floats) -> Floats:
        full = np.zeros((len(units), len(PARAMETERS)))
        full[:, self.free] = units
        return full
