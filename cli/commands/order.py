"""`order`."""

from __future__ import annotations

from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...numeric.files import check_outputs
from ...numeric.labels import label_key
from ...proofs.errors import InputError
from ..options import Given, Json, Seconds, Seed, Settings, settings
from ..output import print_json, print_table, progress, say, warn

if TYPE_CHECKING:
    from ...numeric.order import Order, RatingsFit, Scene

LONG_RATIO = 40  # characters; past this only --json gives the exact fraction


def order(
    file: Annotated[
        Path, typer.Argument(metavar="SCENES.csv", help="One object a row: size, color, target.")
    ],
    speaker: Annotated[
        str | None, typer.Option(metavar="NAME", help="sequence (the default), stepwise or paper.")
    ] = None,
    given: Given = None,
    assigned: Settings = None,
    words: Annotated[
        list[str] | None, typer.Option(metavar="W,…", help="More words that the speaker could say.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--scene", metavar="NAME", help="Only this scene. May be repeated.")
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fit the paper's speaker to these mean preferences.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the phase diagrams or, with --ratings, the fit.")
    ] = None,
    timeout: Seconds = 20,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Decide whether each scene prefers "big blue sticker" or "blue big sticker"."""
    from ...numeric import order as api
    from ...numeric.order.questions import extra_words, parameters_of
    from ..readers.scenes import read_scenes

    speaker = (speaker or ("paper" if ratings else "sequence")).casefold()
    parameters: dict[str, Any] = settings(assigned, parameters_of(speaker))
    if ratings and (speaker != "paper" or given or only):
        raise InputError(
            "--ratings fits the paper speaker to every rated scene.",
            "Leave out --speaker, --given and --scene.",
        )
    if plot:
        from ..plots import figure
        from ..plots import order as plots

        figure.check_format(plot)
        check_outputs([plot], inputs=[file, ratings])
    scenes = _chosen(read_scenes(file), only)
    if ratings:
        fit = _fit(scenes, ratings, seed, parameters, as_json)
        if plot:
            figure.save(plots.ratings_plot(fit), plot)
        return
    added = extra_words([word for text in words or [] for word in extra_words(text)])
    question: dict[str, Any] = {"given": given or [], "words": added, **parameters}
    with progress("Deciding") as advance:
        results = api.order(scenes, speaker, seconds=timeout, progress=advance, **question)
    if plot:
        figure.save(plots.phase_diagram(scenes[: plots.MAX_PANELS], speaker, **question), plot)
        if len(scenes) > plots.MAX_PANELS:
            warn(f"{plot} shows the first {plots.MAX_PANELS} scenes. Choose others with --scene.")
    if added and speaker != "stepwise":
        warn("Note: --words changes the result only for the stepwise speaker.")
    if as_json:
        print_json({"speaker": speaker, "words": added, "scenes": [_record(result) for result in results]})
    elif speaker == "paper":
        _say_computed(results)
    else:
        _say_decided(results, speaker, given or [], parameters, added)
    raise typer.Exit(any(result.verdict == "unknown" for result in results))


def _chosen(scenes: list[Scene], names: list[str] | None) -> list[Scene]:
    by_name = {label_key(scene.name): scene for scene in scenes}
    for name in names or []:
        if label_key(name) not in by_name:
            some = ", ".join(scene.name for scene in scenes[:10]) + ", …" * (len(scenes) > 10)
            raise InputError(f"There is no scene {name!r}.", f"The scenes are {some}.")
    return [by_name[name] for name in dict.fromkeys(map(label_key, names))] if names else scenes


def _exact(number: Fraction) -> str:
    """FLINT writes a number of any length, and Python does not."""
    from flint import fmpq

    return str(fmpq(*number.as_integer_ratio()))


def _record(result: Order) -> dict[str, Any]:
    def spelled(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: _exact(value) if isinstance(value, Fraction) else value for key, value in fields}

    always = ("condition", "witnesses")
    record = asdict(result, dict_factory=spelled)
    return {key: value for key, value in record.items() if key in always or value not in (None, "", [])}


def _say_decided(
    results: list[Order], speaker: str, given: list[str], parameters: dict[str, Any], added: tuple[str, ...]
) -> None:
    free = [name for name in "sc" if name not in parameters]
    where = [f"1/2 < {', '.join(free)} < 1"] * bool(free) + given
    say(f"The {speaker} speaker, where {'; '.join(where + [f'{k} = {v}' for k, v in parameters.items()])}")
    if added:
        say(f"Words added to each scene's own: {', '.join(map(repr, added))}")
    for result in results:
        proved = ", proved" * (result.verdict not in ("mixed", "unknown"))
        say(f"\n{result.scene} ({result.size} {result.color}): {result.verdict}{proved}")
        if result.reason:
            say(f"  {result.reason}. A narrower region (--given) or more time (--timeout) may help.")
        if result.condition:
            # A long one has a line for each side.
            condition = result.condition.replace(" > ", "\n    > " if len(result.condition) > 100 else " > ")
            say(f"  size-first exactly where {condition}")
        for crossing in result.crossings:
            say(f"  the boundary is at {free[0]} ≈ {crossing:.6f}")
        for witness in result.witnesses:
            say(f"  {witness.order} at s = {witness.s}, c = {witness.c}")
        for name, number in ("ratio", result.ratio), ("P(size-first)", result.p_size_first):
            if number is not None:
                say(f"  {name} {_value(number)}")


def _value(number: Fraction | float) -> str:
    from mpmath import mpf, nstr

    top, bottom = number.as_integer_ratio()
    exact = _exact(number) if isinstance(number, Fraction) else ""
    rounded = f"≈ {nstr(mpf(top) / bottom, 10)}"
    return f"= {exact}" + f" {rounded}" * (bottom > 1) if 0 < len(exact) <= LONG_RATIO else rounded


def _say_computed(results: list[Order]) -> None:
    def cells(result: Order) -> list[str]:
        if result.p_size_first is None:
            return [result.reason, ""]
        return [f"{float(result.p_size_first):.5f}", f"{result.error:.1e}"]

    say("The paper speaker. These values are computed, not proved, and each error is an estimate.\n")
    print_table(
        ["scene", "target", "verdict", "P(size-first)", "error"],
        [(r.scene, f"{r.size} {r.color}", r.verdict, *cells(r)) for r in results],
    )


def _fit(scenes: list[Scene], file: Path, seed: int, parameters: dict[str, Any], as_json: bool) -> RatingsFit:
    from ...numeric.order import fit_ratings
    from ..readers.ratings import read_ratings

    with progress("Fitting") as advance:
        fit = fit_ratings(scenes, read_ratings(file), seed=seed, progress=advance, **parameters)
    if unrated := len(scenes) - len(fit.scenes):
        warn(f"Left out for want of a rating: {unrated:,} of the {len(scenes):,} scenes.")
    if as_json:
        computed: list[dict[str, Any]] = [
            {
                **asdict(scene),
                "verdict": "computed",
                "condition": None,
                "witnesses": [],
                "p_size_first": scene.fitted,
            }
            for scene in fit.scenes
        ]
        print_json({"speaker": "paper", **asdict(fit), "scenes": computed})
        return fit

    def across_folds(name: str) -> str:
        if name not in fit.fitted:
            return "not fitted"
        values = [fold[name] for fold in fit.folds]
        return f"{min(values):.3g} to {max(values):.3g}" + ", at its bound" * (name in fit.at_bound)

    say(f"The paper speaker, fitted to {len(fit.scenes):,} scenes. These values are computed, not proved.\n")
    print_table(
        ["parameter", "value", f"across the {len(fit.folds)} folds"],
        [(name, f"{value:.3g}", across_folds(name)) for name, value in fit.parameters.items()],
    )
    say()
    labels = {
        "held_out": "on held-out scenes",
        "fitted": "on the scenes fitted",
        "unfitted": "before fitting",
    }
    print_table(
        ["variance explained", ""], [(text, f"{fit.variance_explained[k]:.1%}") for k, text in labels.items()]
    )
    return fit
