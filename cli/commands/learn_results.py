"""What the `learn` commands print and write. They import this only once they run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np

from ...numeric import learner
from ...numeric.files import check_outputs
from ...numeric.learner import Condition, Controls, CrossValidation, Design, Fit, Outcome, Recovery, Run
from ...numeric.learner.conditions import fault
from ...numeric.learner.settings import DOMAINS
from ...proofs.errors import InputError
from ..output import print_table, progress, say, warn, write_csv

MAX_PANELS = 100
MAX_CELLS_WRITTEN = 5_000_000
COLUMNS = ("condition", "trials", "tests", "n_subj", "people", "model", "sse")


def check_paths(
    tables: Iterable[Path | None], pictures: Iterable[Path | None], inputs: Iterable[Path | None]
) -> None:
    pictures = list(pictures)
    check_outputs([*tables, *pictures], inputs)
    for path in filter(None, pictures):
        from ..plots.figure import check_format

        check_format(path)


@dataclass(frozen=True)
class Files:
    """The files that `run` and `fit` both write on request."""

    csv: Path | None
    items: Path | None
    matrix: Path | None
    plot: Path | None
    plot_matrix: Path | None
    plot_curves: Path | None

    def check(
        self,
        conditions: list[Condition],
        inputs: list[Path | None],
        more_pictures: Sequence[Path | None] = (),
    ) -> None:
        pictures = [self.plot, self.plot_matrix, self.plot_curves, *more_pictures]
        check_paths([self.csv, self.items, self.matrix], pictures, inputs)
        if (self.plot_matrix or self.plot_curves) and len(conditions) > MAX_PANELS:
            raise InputError(
                f"A figure holds at most {MAX_PANELS} conditions.", "Choose some with --condition."
            )
        if self.matrix and sum(len(c.words) * len(c.objects) for c in conditions) > MAX_CELLS_WRITTEN:
            raise InputError(
                f"--matrix writes at most {MAX_CELLS_WRITTEN:,} cells.", "Take `matrix` from `run` in Python."
            )
        for condition in conditions:
            if self.plot and condition.accuracy is None:
                raise fault(condition.label, "it has no human accuracy to draw.", "Use --plot-curves.")

    def write(self, result: Run | Fit, controls: Controls) -> None:
        outcomes = result.conditions
        if self.plot or self.plot_matrix or self.plot_curves:
            self._draw(result, controls)
        if self.csv:
            write_csv(self.csv, COLUMNS, map(_summary, outcomes))
        if self.items:
            rows = (
                (o.condition.label, *row)
                for o in outcomes
                for row in zip_longest(o.condition.tested, _people(o) or (), o.accuracy.tolist())
            )
            write_csv(self.items, ("condition", "word", "people", "model"), rows)
        if self.matrix:
            cells = (
                (o.condition.label, word, thing, strength)
                for o in outcomes
                for word, row in zip(o.condition.words, o.matrix, strict=True)
                for thing, strength in zip(o.condition.objects, row.tolist(), strict=True)
            )
            write_csv(self.matrix, ("condition", "word", "object", "strength"), cells)

    def _draw(self, result: Run | Fit, controls: Controls) -> None:
        from ..plots import learning
        from ..plots.figure import save

        outcomes = result.conditions
        if self.plot_curves:
            curves = [
                learner.learning_curve(o.condition, controls=controls, **result.parameters) for o in outcomes
            ]
            save(learning.learning_curves(outcomes, curves), self.plot_curves)
        if self.plot:
            save(learning.model_against_people(outcomes), self.plot)
        if self.plot_matrix:
            save(learning.matrices(outcomes), self.plot_matrix)


def draw_gamma(result: Fit, controls: Controls, seed: int, path: Path) -> None:
    from ..plots.figure import save
    from ..plots.learning import sse_against_gamma

    low, high = result.bounds["gamma"]
    grid = (low + (high - low) * np.linspace(0, 1, 16) ** 2).tolist()
    gammas = sorted({*grid, *([1.0] if low <= 1 <= high else [])})
    conditions = [outcome.condition for outcome in result.conditions]
    with progress("Fitting at each γ") as report:
        errors = learner.gamma_profile(
            conditions, gammas, result.bounds, controls, seed=seed, progress=report
        )
    save(sse_against_gamma(gammas, errors, (result.parameters["gamma"], result.sse)), path)


def run_json(result: Run | Fit) -> dict[str, object]:
    conditions = [
        {
            "label": outcome.condition.label,
            "sse": outcome.sse,
            "accuracy": outcome.accuracy.tolist(),
            "words": outcome.condition.tested,
            "human_accuracy": _people(outcome),
            "n_subj": outcome.condition.n_subj,
        }
        for outcome in result.conditions
    ]
    return {"sse": result.sse, "parameters": result.parameters, "conditions": conditions}


def fit_json(result: Fit) -> dict[str, object]:
    more = ("model", "bounds", "on_bound", "without_effect", "intervals")
    return {name: getattr(result, name) for name in more} | run_json(result)


def cv_json(result: CrossValidation) -> dict[str, object]:
    models = {
        name: {
            "test_sse": model.test_sse,
            "folds": model.folds,
            "fold_parameters": model.fold_parameters,
            "folds_on_bound": model.folds_on_bound,
            "fit_sse": model.fit.sse,
            "parameters": model.fit.parameters,
            "on_bound": model.fit.on_bound,
        }
        for name, model in result.models.items()
    }
    return {"models": models, "difference": result.difference and asdict(result.difference)}


def show_run(result: Run | Fit) -> None:
    print_table(COLUMNS, ([_cell(value) for value in _summary(outcome)] for outcome in result.conditions))
    if result.sse is None:
        say("\nNo total SSE, since that needs human accuracy in every condition.")
    else:
        weighted = "weighted by n_subj" if result.conditions[0].condition.n_subj else "unweighted"
        say(f"\nSSE {result.sse:.6f} (the conditions' mean, {weighted})")


def show_fit(result: Fit) -> None:
    show_run(result)
    say()
    rows = []
    for name, value in result.parameters.items():
        low, high = result.bounds[name]
        interval = ["{:.4g} to {:.4g}".format(*result.intervals[name])] if result.intervals else []
        rows.append([name, f"{value:.6g}", *interval, "fixed" if low == high else f"{low:g} to {high:g}"])
    print_table([result.model, "fitted", *(["95 % interval"] if result.intervals else []), "bounds"], rows)


def warn_of(result: Fit) -> None:
    for name in result.without_effect:
        warn(f"{result.model}: {name} has no effect on this data, so its value means nothing.")
    for name, end in result.on_bound.items():
        value = result.bounds[name][end == "high"]
        more = "" if value in DOMAINS[name] else " A wider --bound may fit better."
        side = "upper" if end == "high" else "lower"
        warn(f"{result.model}: {name} ended on its {side} bound, {value:g}.{more}")


def show_cv(result: CrossValidation) -> None:
    models = result.models.values()
    rows = [[f"fold {n}", *row] for n, row in enumerate(zip(*(m.folds for m in models), strict=True), 1)]
    rows += [
        ["test SSE", *(m.test_sse for m in models)],
        ["SSE of the fit to all", *(m.fit.sse for m in models)],
    ]
    print_table(["", *result.models], ([_cell(value) for value in row] for row in rows))
    say()
    for name, model in result.models.items():
        say(f"{name}, fitted to all: {_spelled(model.fit.parameters)}")
    if difference := result.difference:
        low, high = difference.interval
        say(
            f"\nuncfam less uncfam_gamma: {difference.test_sse:+.4f}, "
            f"95 % interval {low:+.4f} to {high:+.4f}. "
            f"γ wins {difference.folds_won_by_gamma} of {len(rows) - 2} folds."
        )


def write_cv(result: CrossValidation, conditions: list[Condition], path: Path) -> None:
    rows = (
        (
            c.label,
            result.fold_of[i] + 1,
            _whole(c.n_subj),
            *(model.held_out[i] for model in result.models.values()),
        )
        for i, c in enumerate(conditions)
    )
    write_csv(path, ("condition", "fold", "n_subj", *result.models), rows)


def show_recovery(found: list[Recovery], design: Design) -> None:
    say(
        f"A simulation, not data: in each study, {design.learners} learners chose {design.per_trial} of "
        f"{design.words} objects on each of {design.trials} trials.\n"
    )
    rows = (
        [f"{each.gamma:g}", len(each.recovered)]
        + [f"{x:.2f}" for x in (each.accuracy, each.repeats, *np.percentile(each.recovered, [50, 0, 100]))]
        for each in found
    )
    print_table(("true γ", "studies", "accuracy", "repeats", "fitted γ: median", "lowest", "highest"), rows)


def write_recovery(found: list[Recovery], csv: Path | None, plot: Path | None) -> None:
    if csv:
        rows = ((each.gamma, n, gamma) for each in found for n, gamma in enumerate(each.recovered, 1))
        write_csv(csv, ("true_gamma", "simulated_study", "fitted_gamma"), rows)
    if plot:
        from ..plots.figure import save
        from ..plots.learning import recovery

        save(recovery(found), plot)


def _summary(outcome: Outcome) -> tuple[object, ...]:
    condition = outcome.condition
    people, model = (
        float(np.mean(each)) if each else None for each in (_people(outcome), outcome.accuracy.tolist())
    )
    counts = condition.n_trials, len(condition.tested), _whole(condition.n_subj)
    return condition.label, *counts, people, model, outcome.sse


def _people(outcome: Outcome) -> list[float] | None:
    return None if outcome.condition.accuracy is None else list(outcome.condition.accuracy.tolist())


def _whole(count: float | None) -> float | None:
    return int(count) if count and count.is_integer() else count


def _cell(value: object) -> object:
    return "–" if value is None else f"{value:.4f}" if isinstance(value, float) else value


def _spelled(parameters: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {value:.4g}" for name, value in parameters.items())
