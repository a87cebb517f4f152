"""The reference game's results: accuracy by speaker, by number of samples, and against fluency."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...numeric.game import Evaluation
from .figure import figure

NETWORK, REGRESSION, GREEDY, DATA = "#0b6fa4", "#d9730d", "#9cc7e0", "#555555"


def draw_evaluation(result: Evaluation) -> Figure:
    drawing = figure(13, 4.6)
    drawing.suptitle(f"Model-judged on {result.rounds:,} held-out rounds")
    panels = drawing.subplots(1, 3, width_ratios=[1.15, 0.85, 1])
    for draw, axes in zip((_by_speaker, _by_samples, _by_lambda), panels, strict=True):
        draw(axes, result)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3, frameon=False)
    panels[0].set_ylabel("accuracy")
    return drawing


def _by_speaker(axes: Axes, result: Evaluation) -> None:
    names = list(result.speakers)
    for label, color, shift, table in (
        ("sampled", NETWORK, -0.2, result.speakers),
        ("greedy", GREEDY, 0.2, result.greedy),
    ):
        places = [names.index(name) + shift * (name in result.greedy) for name in table]
        bars = axes.bar(places, [each.accuracy for each in table.values()], 0.4, color=color, label=label)
        axes.bar_label(bars, fmt=lambda share: f"{100 * share:.1f}", fontsize=9, padding=2)
    axes.axhline(0.5, color=DATA, linestyle=":", label="chance")
    axes.set_xticks(range(len(names)), names)
    axes.set(title="By speaker", ylim=(0, 1.08))


def _by_samples(axes: Axes, result: Evaluation) -> None:
    counts, scores = list(result.by_samples), result.by_samples.values()
    axes.semilogx(counts, [each.accuracy for each in scores], "o-", color=NETWORK, label="network judge")
    axes.semilogx(
        counts,
        [each.regression_accuracy for each in scores],
        "s--",
        color=REGRESSION,
        label="regression judge",
    )
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.minorticks_off()
    axes.set(title="The reasoning speaker, by samples", xlabel="samples")


def _by_lambda(axes: Axes, result: Evaluation) -> None:
    points = {lam: (each.fluency, each.accuracy) for lam, each in result.by_lambda.items()}
    axes.plot(*zip(*points.values(), strict=True), "o-", color=NETWORK, label="reasoning speaker, with its λ")
    axes.plot(result.recorded.fluency, result.recorded.accuracy, "D", color=DATA, label="the data's own")
    axes.margins(0.12)
    axes.autoscale_view()
    # A point goes unlabelled where its label would overlap another.
    labelled: list[object] = []
    for lam, point in points.items():
        place = axes.transLimits.transform(point)
        if all(max(abs(place - other) / (0.08, 0.035)) > 1 for other in labelled):
            axes.annotate(f"{lam:g}", point, xytext=(5, 3), textcoords="offset points", fontsize=9)
            labelled.append(place)
    axes.set(title="Accuracy against fluency", xlabel="fluency (log-probability of a description)")
