"""The conditions' squared errors at many points at once, on every core."""

import os
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np

from .compiled import Floats
from .conditions import MAX_CELLS, Condition, fault
from .running import Learners, checked_data, run, weights
from .settings import Controls

MAX_LEARNERS = 128  # in one call of the compiled code
CELLS_IN_CALL = 2**22
MAX_THREADS = 8


class Objective:
    """Data that has been checked to give a finite SSE at every point."""

    def __init__(self, data: Condition | Iterable[Condition], controls: Controls) -> None:
        self.conditions, self.controls = checked_data(data, controls), controls
        for condition in self.conditions:
            if condition.accuracy is None:
                raise fault(
                    condition.label, "it has no human accuracy to fit.", "Add `accuracy`, or use `learn run`."
                )
        self.weights = weights(self.conditions)
        # Whether an accuracy is 0/0 depends on the trials alone, so one run answers for every point.
        run(self.conditions, X=1, B=1, C=1, controls=controls)
        self._starts = [controls.start(condition) for condition in self.conditions]
        # Conditions that differ only in their test, or in their people, share one training.
        firsts: dict[object, int] = {}
        self._trained_as = [
            firsts.setdefault((each.shape, *(part.tobytes() for part in (*each.training, start))), index)
            for index, (each, start) in enumerate(zip(self.conditions, self._starts, strict=True))
        ]
        cells = max(rows * columns for rows, columns in (condition.shape for condition in self.conditions))
        self._learners = min(MAX_LEARNERS, max(1, CELLS_IN_CALL // cells))
        self._threads = min(os.cpu_count() or 1, MAX_THREADS, max(1, MAX_CELLS // 2 // cells))

    def sse(self, points: Floats, weights: Floats) -> Floats:
        """The weighted mean SSE at each row of (X, B, C, γ)."""
        return np.asarray(self.errors(points, np.flatnonzero(weights)) @ weights / weights.sum())

    def errors(self, points: Floats, wanted: Iterable[int] | None = None) -> Floats:
        """SSE as points by conditions, with 0 for a condition that is not wanted."""
        errors = np.zeros((len(points), len(self.conditions)))
        groups: dict[int, list[int]] = defaultdict(list)
        for index in range(len(self.conditions)) if wanted is None else wanted:
            groups[self._trained_as[index]].append(index)
        batches = [slice(first, first + self._learners) for first in range(0, len(points), self._learners)]
        jobs = product(groups.items(), batches)

        def work() -> None:
            for (first, group), rows in jobs:
                learners = self._trained(first, points[rows])
                for index in group:
                    errors[rows, index] = self._errors(index, learners)

        # The threads end with the call, so the process is safe to fork afterwards.
        with ThreadPoolExecutor(self._threads) as pool:
            others = [pool.submit(work) for _ in range(self._threads - 1)]
            work()
        for other in others:
            other.result()
        return errors

    def _trained(self, index: int, points: Floats) -> Learners:
        condition, controls = self.conditions[index], self.controls
        learners = Learners(condition.shape, points, self._starts[index], controls.variant == "novelty")
        learners.study(condition.training, condition.n_trials * controls.reps)
        return learners

    def _errors(self, index: int, learners: Learners) -> Floats:
        condition, controls = self.conditions[index], self.controls
        misses = learners.accuracy(condition.testing, controls.test_noise).T - np.asarray(condition.accuracy)
        errors: Floats = np.einsum("ij,ij->i", misses, misses)
        return errors
