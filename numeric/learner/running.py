"""Running the learner at given parameters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...proofs.errors import InputError
from . import compiled
from .compiled import Floats, Testing, Training
from .conditions import MAX_CELLS, Condition, Trial, fault, pack_trials
from .settings import PARAMETERS, Controls, counted

MAX_CONDITIONS = 10_000
MAX_WORK = 1_000_000_000  # trials and word–object pairs, over all conditions and passes
DEFAULTS = Controls()


class Learners:
    """A learner for each row of `points`. They see the same trials, and can be tested between them."""

    def __init__(self, shape: tuple[int, int], points: Floats, start: Floats, novelty: bool = False) -> None:
        self.points, self.novelty, self.steps = np.atleast_2d(points).T.copy(), novelty, 0
        self.state = compiled.begin(shape, start, self.points.shape[1])

    def study(self, training: Training, until: int) -> None:
        compiled.study(self.state, training, self.points, self.novelty, self.steps, until)
        self.steps = until

    def accuracy(self, testing: Testing, noise: float = 0.0) -> Floats:
        """Tests by learners."""
        return compiled.accuracy(self.state, testing, self.points, self.steps, noise)

    def entropies(self) -> Floats:
        """Words and then objects, by learners."""
        return compiled.entropies(self.state[1])

    def finish(self) -> Floats:
        """The first learner's matrix. It takes over the learners' memory, so they can study no more."""
        matrix: Floats = self.state[0][..., 0]
        matrix += self.steps * np.log(self.points[2, 0])
        with np.errstate(under="ignore"):
            return np.exp(matrix, out=matrix)


@dataclass(frozen=True, eq=False)
class Outcome:
    """The learner in one condition. `accuracy` has a value for each of `condition.tested`."""

    condition: Condition
    accuracy: Floats
    sse: float | None
    matrix: Floats


@dataclass(frozen=True, eq=False)
class Run:
    """`sse` is the conditions' mean, weighted by `n_subj`; None unless each has human accuracy."""

    sse: float | None
    parameters: dict[str, float]
    conditions: list[Outcome]


def run(
    data: Condition | Iterable[Condition],
    X: float,
    B: float,
    C: float,
    gamma: float = 1.0,
    controls: Controls = DEFAULTS,
) -> Run:
    """Train and test a fresh learner in each condition. At the default `gamma` it is uncfam."""
    conditions, point = checked_data(data, controls), controls.point(X, B, C, gamma)
    outcomes = [_outcome(condition, point, controls) for condition in conditions]
    errors = [outcome.sse for outcome in outcomes if outcome.sse is not None]
    sse = float(np.average(errors, weights=weights(conditions))) if len(errors) == len(outcomes) else None
    names = PARAMETERS if controls.has_gamma else PARAMETERS[:3]
    return Run(sse, dict(zip(names, point.tolist(), strict=False)), outcomes)


def learning_curve(
    condition: Condition, X: float, B: float, C: float, gamma: float = 1.0, controls: Controls = DEFAULTS
) -> tuple[list[int], list[float]]:
    """Numbers of trials (at most 201), and the mean accuracy after each. A word not yet met is a guess."""
    checked_data(condition, controls)
    if not condition.tested:
        raise fault(condition.label, "it has no word to test.", "Give each word's object the word's label.")
    learner = _fresh(condition, controls.point(X, B, C, gamma), controls)
    offers = np.diff(condition.testing[0]) - 2
    guess = 1 / np.where(offers, offers, len(condition.objects))
    steps = np.unique(np.linspace(0, condition.n_trials * controls.reps, 201).round().astype(int)).tolist()
    means = []
    for until in steps:
        learner.study(condition.training, until)
        accuracy = learner.accuracy(condition.testing, controls.test_noise)[:, 0]
        means.append(float(np.where(np.isnan(accuracy), guess, accuracy).mean()))
    return steps, means


def final_matrix(
    trials: Sequence[Trial], n_words: int, n_objects: int, X: float, B: float, C: float, gamma: float
) -> Floats:
    """The fast learner as the `uncfam` contract has it: the matrix after trials of indices from 0."""
    shape = (
        counted("n_words", n_words, 1, MAX_CELLS),
        counted("n_objects", n_objects, 1, MAX_CELLS // n_words),
    )
    for words, objects in trials:
        for word in words:
            counted("word", word, 0, n_words - 1)
        for thing in objects:
            counted("object", thing, 0, n_objects - 1)
    learner = Learners(shape, DEFAULTS.point(X, B, C, gamma), np.empty((0, 0)))
    learner.study(pack_trials(trials, *shape), len(trials))
    return learner.finish()


def checked_data(data: Condition | Iterable[Condition], controls: Controls) -> list[Condition]:
    conditions = list(data) if isinstance(data, Iterable) else [data]
    if not conditions or not all(isinstance(each, Condition) for each in conditions):
        raise InputError("The data is not a list of conditions.", "Use `read_experiments` or `condition`.")
    for size, limit, what in (
        (len(conditions), MAX_CONDITIONS, "conditions"),
        (sum(c.shape[0] * c.shape[1] for c in conditions), MAX_CELLS, "cells in its matrices"),
        (sum(c.n_trials + c.n_pairs for c in conditions) * controls.reps, MAX_WORK, "trials and pairs"),
    ):
        if size > limit:
            raise InputError(f"The data has {size:,} {what}; the limit is {limit:,}.", "Use a part of it.")
    return conditions


def weights(conditions: Sequence[Condition]) -> Floats:
    lacking = [condition for condition in conditions if condition.n_subj is None]
    if 0 < len(lacking) < len(conditions):
        raise fault(lacking[0].label, "it has no `n_subj`, and others do.", "Give it for all or for none.")
    return np.array([condition.n_subj or 1.0 for condition in conditions])


def _fresh(condition: Condition, point: Floats, controls: Controls) -> Learners:
    return Learners(condition.shape, point, controls.start(condition), controls.variant == "novelty")


def _outcome(condition: Condition, point: Floats, controls: Controls) -> Outcome:
    learner = _fresh(condition, point, controls)
    learner.study(condition.training, condition.n_trials * controls.reps)
    accuracy = learner.accuracy(condition.testing, controls.test_noise)[:, 0]
    if np.isnan(accuracy).any():
        raise fault(
            condition.label,
            f"training never links `{condition.tested[np.isnan(accuracy).argmax()]}` to an object on offer, "
            "so its accuracy is 0/0.",
            "Show the word in a trial, leave it out of the test, or set `test_noise` above 0.",
        )
    sse = None if condition.accuracy is None else float(np.sum((accuracy - condition.accuracy) ** 2))
    return Outcome(condition, accuracy, sse, learner.finish())
