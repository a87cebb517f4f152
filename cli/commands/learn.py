"""`lexproof learn`: the word learner on experiments."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...numeric.labels import label_key
from ...proofs.errors import InputError
from ..options import Json, Seed, Settings, assignments, exact_number, settings
from ..output import print_json, progress, warn

if TYPE_CHECKING:
    from ...numeric.learner import Condition, Controls

app = typer.Typer(help="Run the word learner, fit it to people, and compare models.", no_args_is_help=True)

NAMES = ("X", "B", "C", "gamma")

Data = Annotated[
    Path | None,
    typer.Argument(help="XSLmodels' .rda, JSON, a long CSV or a trial order. Default: a built-in example."),
]
Only = Annotated[
    list[str] | None, typer.Option("--condition", metavar="LABEL", help="Use only this one. May be repeated.")
]
Bound = Annotated[
    list[str] | None, typer.Option("--bound", metavar="NAME=LOW:HIGH", help="Bounds for one parameter.")
]
Narrow = Annotated[bool, typer.Option("--narrow", help="Start from the narrow bounds, not the wide ones.")]
Variant = Annotated[str, typer.Option(help="entropy, novelty or uncertainty-only.")]
Reps = Annotated[int, typer.Option(help="Passes over the trials.")]
Noise = Annotated[str, typer.Option("--test-noise", metavar="NUMBER", help="Added to every cell at test.")]
Start = Annotated[
    Path | None, typer.Option("--start-matrix", help="A CSV of word, object, strength to start from.")
]
Csv = Annotated[Path | None, typer.Option("--csv", help="Write the table as CSV.")]
Items = Annotated[Path | None, typer.Option("--items", help="Write each tested word's accuracy as CSV.")]
Matrix = Annotated[Path | None, typer.Option("--matrix", help="Write the final matrices as CSV.")]
Plot = Annotated[Path | None, typer.Option("--plot", help="Draw the model against people.")]
PlotMatrix = Annotated[Path | None, typer.Option("--plot-matrix", help="Draw the final matrices.")]
PlotCurves = Annotated[Path | None, typer.Option("--plot-curves", help="Draw the learning curves.")]


@app.command()
def run(
    data: Data = None,
    set_: Settings = None,
    only: Only = None,
    variant: Variant = "entropy",
    reps: Reps = 1,
    test_noise: Noise = "0",
    start_matrix: Start = None,
    csv: Csv = None,
    items: Items = None,
    matrix: Matrix = None,
    plot: Plot = None,
    plot_matrix: PlotMatrix = None,
    plot_curves: PlotCurves = None,
    as_json: Json = False,
) -> None:
    """Run the learner at given X, B and C. gamma is 1 unless set."""
    values = {name: float(value) for name, value in settings(set_, NAMES).items()}
    if lacking := [name for name in NAMES[:3] if name not in values]:
        raise InputError(f"No value for {', '.join(lacking)}.", "Add --set X=0.1 --set B=0.98 --set C=1.")
    from ...numeric import learner
    from . import learn_results as results

    files = results.Files(csv, items, matrix, plot, plot_matrix, plot_curves)
    conditions, controls = _conditions(data, only), _controls(variant, reps, test_noise, start_matrix)
    files.check(conditions, inputs=[data, start_matrix])
    result = learner.run(conditions, controls=controls, **values)
    files.write(result, controls)
    print_json(results.run_json(result)) if as_json else results.show_run(result)


@app.command()
def fit(
    data: Data = None,
    model: Annotated[str, typer.Option(help="uncfam or uncfam_gamma.")] = "uncfam_gamma",
    bound: Bound = None,
    narrow: Narrow = False,
    set_: Settings = None,
    bootstrap: Annotated[
        int, typer.Option(metavar="N", help="Give 95 % intervals from N resamples of the conditions.")
    ] = 0,
    only: Only = None,
    variant: Variant = "entropy",
    reps: Reps = 1,
    test_noise: Noise = "0",
    start_matrix: Start = None,
    csv: Csv = None,
    items: Items = None,
    matrix: Matrix = None,
    plot: Plot = None,
    plot_matrix: PlotMatrix = None,
    plot_curves: PlotCurves = None,
    plot_gamma: Annotated[Path | None, typer.Option(help="Draw the best SSE at each gamma.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find the parameters that come closest to people. --set holds one fixed."""
    from ...numeric import learner
    from ...numeric.learner.search import free_parameters
    from . import learn_results as results

    files = results.Files(csv, items, matrix, plot, plot_matrix, plot_curves)
    conditions, controls = _conditions(data, only), _controls(variant, reps, test_noise, start_matrix)
    files.check(conditions, inputs=[data, start_matrix], more_pictures=[plot_gamma])
    bounds = _bounds(bound, set_, narrow)
    if "gamma" not in free_parameters(model, controls):
        if plot_gamma or "gamma" in settings(set_, NAMES):
            raise InputError("This model has no `gamma`.", "Use uncfam_gamma, with entropy or novelty.")
        if "gamma" in assignments(bound, NAMES):
            warn("This model has no `gamma`, so its bounds are not used.")
    with progress("Fitting") as report:
        result = learner.fit(
            conditions, model, bounds, controls, bootstrap=bootstrap, seed=seed, progress=report
        )
    files.write(result, controls)
    if plot_gamma:
        results.draw_gamma(result, controls, seed, plot_gamma)
    print_json(results.fit_json(result)) if as_json else results.show_fit(result)
    results.warn_of(result)


@app.command()
def cv(
    data: Data = None,
    folds: Annotated[int, typer.Option(help="Condition i is held out in fold i mod this.")] = 5,
    bound: Bound = None,
    narrow: Narrow = False,
    set_: Settings = None,
    only: Only = None,
    variant: Variant = "entropy",
    reps: Reps = 1,
    test_noise: Noise = "0",
    start_matrix: Start = None,
    csv: Annotated[Path | None, typer.Option(help="Write each condition's held-out SSE as CSV.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Compare uncfam and uncfam_gamma on conditions that their fits have not seen."""
    from ...numeric import learner
    from . import learn_results as results

    results.check_paths([csv], [], inputs=[data, start_matrix])
    conditions, controls = _conditions(data, only), _controls(variant, reps, test_noise, start_matrix)
    bounds = _bounds(bound, set_, narrow)
    with progress("Cross-validating") as report:
        result = learner.cross_validate(conditions, folds, bounds, controls, seed=seed, progress=report)
    if csv:
        results.write_cv(result, conditions, csv)
    print_json(results.cv_json(result)) if as_json else results.show_cv(result)
    for validated in result.models.values():
        results.warn_of(validated.fit)


@app.command()
def active(
    gamma: Annotated[
        list[str] | None, typer.Option(metavar="NUMBER", help="A true gamma. Default: 0.3 and 2.")
    ] = None,
    set_: Settings = None,
    words: Annotated[int, typer.Option(help="Words to learn.")] = 18,
    per_trial: Annotated[int, typer.Option(help="Objects chosen on a trial.")] = 4,
    trials: Annotated[int, typer.Option(help="Trials for each learner.")] = 27,
    learners: Annotated[int, typer.Option(help="Learners in a study.")] = 100,
    curiosity: Annotated[
        float, typer.Option(help="How much uncertain objects are favored; 0 is chance.")
    ] = 4,
    studies: Annotated[int, typer.Option(help="Studies at each gamma.")] = 10,
    csv: Annotated[Path | None, typer.Option(help="Write each study's fitted gamma as CSV.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the fitted gammas.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Simulate learners who choose what to see named, and fit gamma to their answers."""
    from ...numeric import learner
    from . import learn_results as results

    results.check_paths([csv], [plot], inputs=[])
    gammas = [float(exact_number(text, "`gamma`")) for text in gamma or ["0.3", "2"]]
    values = {name: float(value) for name, value in settings(set_, NAMES[:3]).items()}
    design = learner.Design(words, per_trial, trials, learners, curiosity)
    with progress("Simulating") as report:
        found = learner.recover_gamma(
            gammas, design=design, studies=studies, seed=seed, progress=report, **values
        )
    results.write_recovery(found, csv, plot)
    if as_json:
        print_json({"simulation": True, "design": asdict(design), "gammas": [asdict(each) for each in found]})
    else:
        results.show_recovery(found, design)


def _conditions(data: Path | None, only: list[str] | None) -> list[Condition]:
    from ...numeric.learner import example
    from ..readers.experiments import read_experiments

    if data is None:
        warn("No DATA given: this is the built-in example, whose accuracy is simulated.")
    conditions = example() if data is None else read_experiments(data)
    labels = [condition.label for condition in conditions]
    wanted = {label_key(label) for label in only or labels}
    for label in sorted(wanted - {label_key(label) for label in labels}):
        listed = ", ".join(labels[:60]) + (", …" if len(labels) > 60 else "")
        raise InputError(f"There is no condition `{label}`.", f"The labels are {listed}.")
    return [condition for condition in conditions if label_key(condition.label) in wanted]


def _controls(variant: str, reps: int, test_noise: str, start_matrix: Path | None) -> Controls:
    from ...numeric.learner import Controls
    from ..readers.long_trials import read_start_matrix

    start = read_start_matrix(start_matrix) if start_matrix else None
    return Controls(
        variant.lower().replace("_", "-"), reps, float(exact_number(test_noise, "`test_noise`")), start
    )


def _bounds(texts: list[str] | None, fixed: list[str] | None, narrow: bool) -> dict[str, tuple[float, float]]:
    from ...numeric.learner import NARROW

    bounds = {}
    for name, text in assignments(texts, NAMES).items():
        if text.count(":") != 1:
            raise InputError(f"The bounds of `{name}` are {text!r}.", f"Write {name}=LOW:HIGH.")
        low, high = (float(exact_number(end, f"A bound of `{name}`")) for end in text.split(":"))
        bounds[name] = low, high
    for name, value in settings(fixed, NAMES).items():
        if name in bounds:
            raise InputError(f"`{name}` is both set and bounded.", "Give --set or --bound for it, not both.")
        bounds[name] = float(value), float(value)
    return {**(NARROW if narrow else {}), **bounds}
