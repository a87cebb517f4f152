"""The ordering ratio on a grid, in floating point, for a picture. It proves nothing."""

from functools import reduce
from typing import Any, NamedTuple

import mpmath
import numpy as np
import scipy

from ...proofs.kernel.terms import SIGNS, conjunction, operate, walk
from .lineups import Lineup
from .paper import Viewing
from .perception import Floats
from .questions import AXES, Question
from .scenes import Scene

STEPS = 120
ROUNDING = 1e-12
EXTREME = 700  # the log of the largest ratio that is drawn
LARGEST = 1e300
FUNCTIONS: dict[str, Any] = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt, "max": np.maximum}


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
    """An equation holds in the cells that its curve passes through, so that the curve can be seen."""
    region = conjunction(question.conditions(AXES))
    s, c = np.meshgrid(across, up)
    values: dict[Any, Any] = {AXES["s"]: s, AXES["c"]: c}
    for node in walk(region, skip=values):
        args = [values[arg] for arg in node.args]
        if node.op == "==":
            gap = args[0] - args[1]
            values[node] = scipy.ndimage.minimum_filter(gap, 3) * scipy.ndimage.maximum_filter(gap, 3) <= 0
        elif node.op in SIGNS:
            values[node] = np.isin(np.sign(args[0] - args[1]), list(SIGNS[node.op]))
        elif node.op in ("and", "or"):
            join = np.logical_and if node.op == "and" else np.logical_or
            values[node] = reduce(join, args, np.full(s.shape, node.op == "and"))
        elif node.op == "const":
            values[node] = np.full(s.shape, float(min(max(node.data, -LARGEST), LARGEST)))
        else:
            with np.errstate(all="ignore"):  # a condition before this one may rule the point out
                values[node] = FUNCTIONS[node.op](*args) if node.op in FUNCTIONS else operate(node, args)
    return values[region]
