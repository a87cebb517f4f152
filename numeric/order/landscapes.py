"""The ordering ratio on a grid, in floating point, for a picture. It proves nothing."""

from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
import numpy as np

from ...proofs.kernel.exact import Exact, evaluate
from ...proofs.kernel.terms import conjunction
from .lineups import Lineup
from .paper import Viewing
from .perception import Floats
from .questions import AXES, Question
from .scenes import Scene

STEPS = 120
ROUNDING = 1e-12
EXTREME = 700  # the log of the largest ratio that is drawn


class Landscape(NamedTuple):
    axes: dict[str, Floats]  # across, and then up
    log_ratio: Floats
    inside: Any  # where the conditions hold


def landscape(scene: Scene, question: Question) -> Landscape:
    axes, heights = (_over_noise if question.speaker == "paper" else _over_reliabilities)(scene, question)
    heights = np.where(abs(heights) < ROUNDING, 0, heights.clip(-EXTREME, EXTREME))
    return Landscape(axes, heights, _inside(question, *axes.values()))


def _over_reliabilities(scene: Scene, question: Question) -> tuple[dict[str, Floats], Floats]:
    values, lineup = np.linspace(0.5001, 0.9999, STEPS), Lineup.of(scene, question)
    # At a large β a double would underflow.
    s, c = np.meshgrid(values.astype(np.longdouble), values.astype(np.longdouble))
    return {"s": values, "c": values}, np.log(lineup.ratio(s, c, float(lineup.beta))).astype(float)


def _over_noise(scene: Scene, question: Question) -> tuple[dict[str, Floats], Floats]:
    parameters = question.parameters
    blurs = np.linspace(0.001, max(1, float(parameters["w"])), STEPS // 4)
    noises = np.linspace(0.001, max(0.5, float(parameters["epsilon"])), STEPS // 4)
    viewings = [Viewing(scene, {**parameters, "w": w}, tolerance=1e-3) for w in blurs]
    choices = [[viewing.choice({**parameters, "epsilon": noise}) for viewing in viewings] for noise in noises]
    heights = [[float(mpmath.log(size_first / other)) for size_first, other in row] for row in choices]
    return {"w": blurs, "epsilon": noises}, np.array(heights)


def _inside(question: Question, across: Floats, up: Floats) -> Any:
    region = conjunction(question.conditions(AXES))
    xs, ys = ([Exact.of(Fraction(value)) for value in values] for values in (across, up))

    def holds(**point: Exact) -> bool:
        return bool(evaluate(region, lambda name, _: point[name], lambda _: False, {}).surely(True))

    return np.array([[not question.given or holds(s=x, c=y) for x in xs] for y in ys])
