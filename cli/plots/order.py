"""Adjective order in pictures: phase diagrams beside their scenes, and a fit against people's ratings."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CSS4_COLORS
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle

from ...numeric.order.fitting import RatingsFit
from ...numeric.order.landscapes import Landscape, landscape
from ...numeric.order.questions import Question, ask
from ...numeric.order.scenes import Scene, as_list, scene
from ...proofs.errors import InputError
from ...theory.incremental_rsa import COLORS, SCENE_A, SCENE_B, SPEAKERS
from ...theory.perceptual_rsa import Thing
from .figure import figure, literal

MAX_PANELS = 12
MAX_DRAWN = 16
ROW = 1.3  # the height of an object and its label, where its width is 1
SIZE_FIRST, COLOR_FIRST, TIE, INK = "#f3c18b", "#a9cfe8", "#e2e2e2", "#222222"
ORDERS = {"color-first": COLOR_FIRST, "tie": TIE, "size-first": SIZE_FIRST}
RADII = dict.fromkeys(["big", "large", "huge", "tall"], 1.0) | dict.fromkeys(
    ["small", "little", "tiny", "short"], 0.5
)
OTHER_RADIUS = 0.75
HEX = re.compile("#[0-9a-f]{6}")
ROUND_RATIOS = (
    (1.001, 1.002, 1.005, 1.01, 1.02, 1.05, 1.1, 1.25, 1.5, 2, 4, 10, 100),
    (0.999, 0.998, 0.995, 0.99, 0.98, 0.95, 0.9, 0.8, 0.67, 0.5, 0.25, 0.1, 0.01),
)
LABELS = {
    "s": "s, the reliability of size words",
    "c": "c, the reliability of color words",
    "w": "w, the Weber fraction",
    "epsilon": "ε, the noise in color",
}


def phase_diagram(
    scenes: Scene | Sequence[Scene],
    speaker: str = "sequence",
    *,
    given: Iterable[str] = (),
    words: Iterable[str] = (),
    **parameters: Any,
) -> Figure:
    """Each scene beside its preferred order over s and c or, for the paper speaker, over w and ε."""
    question, shown = ask(speaker, given, words, parameters), as_list(scenes)
    if len(shown) > MAX_PANELS:
        raise InputError(f"One picture holds {MAX_PANELS} scenes, not {len(shown):,}.", "Choose fewer.")
    columns = 1 if len(shown) < 3 else 2
    rows = math.ceil(len(shown) / columns)
    drawing = figure(7.6 * columns, 4.7 * rows)
    for each, panel in zip(
        shown, drawing.subfigures(rows, columns, squeeze=False, hspace=0.05).flat, strict=False
    ):
        picture, diagram = panel.subplots(1, 2, width_ratios=[0.8, 1])
        beta = question.parameters["beta"]
        panel.suptitle(
            literal(f"Scene {_short(each.name, 40)}, the {speaker} speaker")
            + f" at β = {beta}" * (beta != 1)
            + " (computed)" * (speaker == "paper")
        )
        _draw_scene(picture, each)
        handles = _draw_landscape(diagram, landscape(each, question), question)
        diagram.legend(
            handles=handles,
            loc="upper center",
            bbox_to_anchor=(0.5, -0.14),
            ncols=2 if len(handles) == 4 else 3,
            frameon=False,
            fontsize=9,
            columnspacing=1,
            handlelength=1.4,
        )
    return drawing


def published_diagrams() -> dict[str, Figure]:
    """Scenes A and B, with the six words, under both speakers. The keys are stems for files."""
    return {
        f"scene_{name}_{speaker}": phase_diagram(scene(stickers, name=name), speaker, words=COLORS)
        for name, stickers in {"A": SCENE_A, "B": SCENE_B}.items()
        for speaker in SPEAKERS
    }


def ratings_plot(fit: RatingsFit) -> Figure:
    """The model against people, before the fit and on held-out scenes after it."""
    drawing = figure(9.6, 5.6)
    drawing.suptitle(f"The paper speaker against people's ratings of {len(fit.scenes):,} scenes (computed)")
    titles = {"unfitted": "Before fitting", "held_out": "Fitted, on held-out scenes"}
    for axes, (kind, title) in zip(drawing.subplots(1, 2), titles.items(), strict=True):
        points = [(getattr(each, kind), each.rating) for each in fit.scenes]
        axes.axline((0, 0), slope=1, color=INK, linewidth=0.8, linestyle=":", label="model = people")
        axes.scatter(
            *zip(*points, strict=True), s=22, color="#0b6fa4", alpha=0.55, linewidths=0, label="a scene"
        )
        axes.set_title(f"{title}\nvariance explained: {fit.variance_explained[kind]:.1%}", fontsize=11)
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
        axes.set(xlabel="the model's P(size-first)", ylabel="people's preference for size-first")
        axes.legend(loc="lower right", frameon=False)
    return drawing


def _draw_landscape(axes: Axes, land: Landscape, question: Question) -> list[Any]:
    (across, x), (up, y) = land.axes.items()
    lean, sides = land.log_ratio, np.sign(land.log_ratio)
    tied = not sides.any()
    axes.set_facecolor(TIE)
    handles: list[Any] = [
        Patch(color=color, label=name)
        for side, (name, color) in enumerate(ORDERS.items(), -1)
        if (tied if side == 0 else side in sides[land.inside])
    ]
    if not tied:
        axes.contourf(x, y, lean, [-np.inf, 0, np.inf], colors=[COLOR_FIRST, SIZE_FIRST])
        paper = question.speaker == "paper"
        heights = np.ma.masked_where(~land.inside, 1 / (1 + np.exp(-lean)) if paper else lean)
        levels = [level for level in _levels(paper, heights) if heights.min() < level < heights.max()]
        if levels:
            lines = axes.contour(x, y, heights, levels, colors="#666666", linewidths=0.6, linestyles="-")
            axes.clabel(lines, fmt=lambda level: f"{level if paper else math.exp(level):.4g}", fontsize=8)
            name = "P(size-first)" if paper else "ordering ratio"
            handles.append(Line2D([], [], color="#666666", linewidth=0.6, label=name))
    if sides.min() < 0 < sides.max():
        axes.contour(x, y, lean, [0], colors=INK, linewidths=2)
        handles.append(Line2D([], [], color=INK, linewidth=2, label="boundary"))
    if not land.inside.all():
        axes.contourf(x, y, land.inside, [-1, 0.5], colors="white", alpha=0.8, hatches=["//"], zorder=4)
        handles.append(Patch(facecolor="white", edgecolor=INK, hatch="///", label="left out"))
    chosen = {name: float(question.parameters[name]) for name in land.axes if name in question.parameters}
    mark: dict[str, Any] = {"color": INK, "label": "as set", "zorder": 5}
    if len(chosen) == 2:
        handles += axes.plot(*chosen.values(), "o", clip_on=False, **mark)
    elif chosen:
        handles.append(
            (axes.axvline if across in chosen else axes.axhline)(*chosen.values(), ls="--", **mark)
        )
    limits = [(round(values[0], 2), round(values[-1], 2)) for values in (x, y)]
    axes.set(xlabel=LABELS[across], ylabel=LABELS[up], xlim=limits[0], ylim=limits[1], box_aspect=1)
    return handles


def _levels(probabilities: bool, heights: Any) -> list[float]:
    """Where to draw contours: at tenths of a probability, or at the logs of a few round ratios."""
    if probabilities:
        return [tenths / 10 for tenths in range(1, 10) if tenths != 5]
    levels = []
    for ratios in ROUND_RATIOS:
        side = heights.compressed() * np.sign(ratios[0] - 1)
        far = np.quantile(side[side > 0], 0.85) if (side > 0).any() else 0
        levels += [math.log(ratio) for ratio in ratios if abs(math.log(ratio)) < far][-3:]
    return sorted(levels)


def _draw_scene(axes: Axes, shown: Scene) -> None:
    """Every object if they are few, or else one of each kind with its count."""
    others = shown.kinds.copy()
    others.subtract([shown.target])
    others = +others
    few = others.total() < MAX_DRAWN
    cells = [
        (shown.target, 1),
        *([(thing, 1) for thing in others.elements()] if few else others.most_common()),
    ]
    hidden = sum(count for _, count in cells[MAX_DRAWN:])
    cells = cells[:MAX_DRAWN]
    across = max(2, math.ceil(math.sqrt(len(cells))))
    down = math.ceil(len(cells) / across)
    colors = list(dict.fromkeys(thing.color for thing, _ in cells))
    for place, (thing, count) in enumerate(cells):
        x, y = place % across, ROW * (place // across)
        fill = thing.color if HEX.fullmatch(thing.color) else CSS4_COLORS.get(thing.color.replace(" ", ""))
        # A color word that is not English gets a pattern, since any hue could be the wrong one.
        pattern = (
            None
            if fill
            else ["", "///", "...", "xxx", "|||", "\\\\\\", "---", "ooo"][colors.index(thing.color) % 8]
        )
        axes.add_patch(
            Circle(
                (x, y),
                0.36 * _radius(shown, thing),
                facecolor=fill or "white",
                edgecolor=INK,
                lw=0.6,
                hatch=pattern,
            )
        )
        size = f"size {float(thing.size):.4g}," if shown.has_numbers else thing.size
        text = f"{count:,} × " * (count > 1) + f"{_short(size, 12)} {_short(thing.color, 12)}"
        axes.text(
            x,
            y + 0.42,
            literal(textwrap.fill(text, 36 // across + 2)),
            ha="center",
            va="top",
            fontsize=11.5 - 1.2 * across,
        )
    axes.add_patch(Rectangle((-0.48, -0.45), 0.96, ROW - 0.04, fill=False, edgecolor=INK, linestyle="--"))
    axes.text(0, -0.49, "target", ha="center", va="bottom", fontsize=9, style="italic")
    if hidden:
        axes.text(
            (across - 1) / 2, ROW * down - 0.3, f"and {hidden:,} more", ha="center", va="top", fontsize=9
        )
    axes.set(xlim=(-0.55, across - 0.45), ylim=(ROW * down - 0.3, -0.7), aspect="equal")
    axes.set_axis_off()


def _radius(shown: Scene, thing: Thing) -> float:
    if not shown.has_numbers:
        return RADII.get(thing.size, OTHER_RADIUS)
    sizes = [kind.size for kind in shown.kinds]
    floor = min(0, *sizes)
    return 0.15 + 0.85 * float((thing.size - floor) / (max(sizes) - floor or Fraction(1)))


def _short(text: str, length: int) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return printable if len(printable) <= length else printable[: length - 1] + "…"
