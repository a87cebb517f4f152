"""A simulation of learners who choose what to see named next, and of fitting γ to their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...proofs.errors import InputError
from .compiled import Floats
from .conditions import Condition, condition, pack_trials
from .fitting import Progress, silent
from .objective import Objective
from .running import DEFAULTS, Learners, run
from .search import QUICK, Search, generator
from .settings import WIDE, checked, counted


@dataclass(frozen=True)
class Design:
    """Each of `learners` people picks `per_trial` of `words` objects to hear named, on each of `trials`.

    The odds of picking an object grow as exp(curiosity · H), where H is the entropy in bits of its column,
    and is as high as it can be for one never picked. At a `curiosity` of 0 the trials are random.
    """

    words: int = 18
    per_trial: int = 4
    trials: int = 27
    learners: int = 100
    curiosity: float = 4.0

    def __post_init__(self) -> None:
        counted("words", self.words, 2, 200)
        counted("per_trial", self.per_trial, 1, self.words)
        counted("trials", self.trials, 1, 1_000)
        counted("learners", self.learners, 1, 1_000)
        checked("curiosity", self.curiosity, (-100, 100))


@dataclass(frozen=True)
class Recovery:
    """What learners with one true γ did, and the γ that a fit of all four parameters found in each study."""

    gamma: float
    accuracy: float
    repeats: float  # objects in a trial that the trial before had too, on average
    recovered: list[float]


STANDARD = Design()


def simulate_active(
    X: float, B: float, C: float, gamma: float, design: Design = STANDARD, seed: int = 0
) -> list[Condition]:
    """One study: a condition for each learner, with the trials chosen and a 0 or 1 for each word."""
    return _study(DEFAULTS.point(X, B, C, gamma), design, generator(seed))


def recover_gamma(
    gammas: Sequence[float] = (0.3, 2.0),
    X: float = 0.2,
    B: float = 1.0,
    C: float = 0.98,
    design: Design = STANDARD,
    *,
    studies: int = 10,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Recovery]:
    """Simulate studies at each true γ, and fit each study within the wide bounds."""
    studies, rng = counted("studies", studies, 1, 1_000), generator(seed)
    points = [DEFAULTS.point(X, B, C, gamma) for gamma in gammas]
    if any(gamma > WIDE["gamma"][1] for gamma in gammas):
        raise InputError("A true `gamma` is above what the fit can find.", f"Keep it to {WIDE['gamma'][1]}.")
    results: list[Recovery] = []
    for point in points:
        right, repeats, recovered = [], [], []
        for study in range(studies):
            progress(len(results) * studies + study, len(points) * studies)
            objective = Objective(_study(point, design, rng), DEFAULTS)
            recovered.append(float(Search(objective, WIDE, rng).best(objective.weights, QUICK)[3]))
            for person in objective.conditions:
                right.append(np.mean(np.asarray(person.accuracy)))
                repeats += [len({*one} & {*other}) for (one, _), (other, _) in pairwise(person.trials)]
        results.append(
            Recovery(float(point[3]), float(np.mean(right)), float(np.mean(repeats or 0)), recovered)
        )
    return results


def _study(point: Floats, design: Design, rng: np.random.Generator) -> list[Condition]:
    X, B, C, gamma = point
    people = []
    for number in range(1, design.learners + 1):
        label, trials = f"simulated learner {number}", _chosen_trials(point, design, rng)
        chances = run(condition(label, trials), X, B, C, gamma).conditions[0].accuracy
        people.append(condition(label, trials, accuracy=(rng.random(len(chances)) < chances).astype(float)))
    return people


def _chosen_trials(
    point: Floats, design: Design, rng: np.random.Generator
) -> list[tuple[list[int], list[int]]]:
    n = design.words
    learner, trials = Learners((n, n), point, np.empty((0, 0))), []
    for step in range(design.trials):
        uncertainty = np.nan_to_num(learner.entropies()[n:, 0], nan=np.log2(n))
        # The largest after Gumbel noise are a draw without replacement from the softmax.
        picked = np.argsort(design.curiosity * uncertainty + rng.gumbel(size=n))[-design.per_trial :]
        learner.study(pack_trials([(picked.tolist(), picked.tolist())], n, n), step + 1)
        trials.append(((picked + 1).tolist(), (picked + 1).tolist()))
    return trials
