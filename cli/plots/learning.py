"""Figures of the word learner."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...numeric.learner import Outcome, Recovery
from .figure import figure, literal

MODEL, PEOPLE = "#1f6fb2", "#d1651a"
MAX_TICKS = 30
MAX_CELLS_ACROSS = 500


def model_against_people(outcomes: Sequence[Outcome]) -> Figure:
    """For conditions that have human accuracy: a point for each test, and one for each condition."""
    model = [outcome.accuracy for outcome in outcomes]
    people = [np.asarray(outcome.condition.accuracy) for outcome in outcomes]
    drawing = figure(9, 4.6)
    for axes, title, x, y in zip(
        drawing.subplots(1, 2),
        ("Each word", "Each condition's mean"),
        (np.concatenate(model), np.array([each.mean() for each in model])),
        (np.concatenate(people), np.array([each.mean() for each in people])),
        strict=True,
    ):
        axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        crowded = len(x) > 100
        axes.scatter(x, y, s=12 if crowded else 30, color=MODEL, alpha=0.4 if crowded else 0.8, linewidths=0)
        if len(x) > 2 and min(np.ptp(x), np.ptp(y)) > 1e-9:
            title += f" (r = {np.corrcoef(x, y)[0, 1]:.2f})"
        axes.set(title=title, xlabel="Model's accuracy", ylabel="People's accuracy", aspect="equal")
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return drawing


def matrices(outcomes: Sequence[Outcome]) -> Figure:
    drawing, panels = _panels(outcomes, 4.4, 3.8)
    for axes, outcome in zip(panels, outcomes, strict=True):
        words, objects = outcome.condition.words, outcome.condition.objects
        # Objects in their words' order put the right pairs on the diagonal.
        edges, items = outcome.condition.testing
        own = dict(sorted(zip(items[edges[:-1]].tolist(), items[edges[:-1] + 1].tolist(), strict=True)))
        rows = list(dict.fromkeys([*own, *range(len(words))]))[:MAX_CELLS_ACROSS]
        columns = list(dict.fromkeys([*own.values(), *range(len(objects))]))[:MAX_CELLS_ACROSS]
        image = axes.imshow(outcome.matrix[np.ix_(rows, columns)], cmap="Blues", vmin=0, aspect="auto")
        drawing.colorbar(image, label="Strength")
        for axis, name, labels, shown in (
            (axes.xaxis, "Object", objects, columns),
            (axes.yaxis, "Word", words, rows),
        ):
            ticks = range(0, len(shown), math.ceil(len(shown) / MAX_TICKS))
            axis.set_ticks(ticks, [_short(labels[shown[tick]], 14) for tick in ticks], fontsize=7)
            axis.set_label_text(
                name if len(shown) == len(labels) else f"{name} ({len(shown)} of {len(labels):,})"
            )
        axes.tick_params("x", rotation=90)
    return drawing


def learning_curves(outcomes: Sequence[Outcome], curves: Sequence[tuple[list[int], list[float]]]) -> Figure:
    drawing, panels = _panels(outcomes, 2.8, 2.2)
    for axes, outcome, (trials, accuracy) in zip(panels, outcomes, curves, strict=True):
        axes.plot(trials, accuracy, color=MODEL, label="Model")
        if (people := outcome.condition.accuracy) is not None:
            axes.plot(trials[-1], people.mean(), "o", color=PEOPLE, label="People")
        axes.set_ylim(0, 1.03)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    panels[0].legend(frameon=False, fontsize=8)
    drawing.supxlabel("Trials seen", fontsize=10)
    drawing.supylabel("Mean accuracy", fontsize=10)
    return drawing


def sse_against_gamma(gammas: Sequence[float], errors: Sequence[float], best: tuple[float, float]) -> Figure:
    drawing = figure(6, 4)
    axes = drawing.subplots()
    axes.plot(*zip(*sorted([*zip(gammas, errors, strict=True), best]), strict=True), ".-", color=MODEL)
    axes.plot(*best, "o", color=PEOPLE, label=f"The fit, γ = {best[0]:.3g}")
    if min(gammas) <= 1 <= max(gammas):
        axes.axvline(1, color="0.6", linestyle="--", linewidth=1, label="uncfam, γ = 1")
    axes.set(xlabel="γ", ylabel="SSE", title="The best SSE at each γ, with X, B and C fitted again")
    axes.legend(frameon=False)
    return drawing


def recovery(results: Sequence[Recovery]) -> Figure:
    drawing = figure(5.5, 4)
    axes = drawing.subplots()
    for place, result in enumerate(results):
        spread = place + np.linspace(-0.2, 0.2, len(result.recovered) + 2)[1:-1]
        axes.hlines(result.gamma, place - 0.3, place + 0.3, color=PEOPLE, label="" if place else "True γ")
        axes.plot(spread, result.recovered, "o", color=MODEL, label="" if place else "One simulated study")
    axes.set_xticks(range(len(results)), [f"γ = {r.gamma:g}\naccuracy {r.accuracy:.2f}" for r in results])
    axes.set(ylabel="Fitted γ", title="Recovering γ from simulated active learners")
    axes.legend(frameon=False)
    return drawing


def _panels(outcomes: Sequence[Outcome], width: float, height: float) -> tuple[Figure, list[Axes]]:
    columns = math.ceil(math.sqrt(len(outcomes)))
    rows = math.ceil(len(outcomes) / columns)
    scale = 1.5 if len(outcomes) == 1 else 1
    drawing = figure(scale * width * columns, scale * height * rows)
    panels = [drawing.add_subplot(rows, columns, place) for place in range(1, len(outcomes) + 1)]
    for axes, outcome in zip(panels, outcomes, strict=True):
        axes.set_title(_short(outcome.condition.label, 30), fontsize=10)
    return drawing, panels


def _short(text: str, length: int) -> str:
    return literal(text if len(text) <= length else text[: length - 1] + "…")
