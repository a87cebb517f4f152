"""`lexproof game`: train the neural speakers and listeners, question them, and judge them."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...proofs.errors import InputError
from ..options import Json, Seed, exact_number
from ..output import print_json, print_table, progress, say, warn

if TYPE_CHECKING:
    from ...numeric.game import Evaluation, Model, Option, Scores

app = typer.Typer(no_args_is_help=True, help="Train, question and judge neural speakers and listeners.")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A model that `game train` made.")]
Samples = Annotated[int, typer.Option(metavar="N", help="How many descriptions the reasoning speaker draws.")]
Lambda = Annotated[
    str, typer.Option("--lambda", metavar="L", help="Its weight on fluency against clarity, from 0 to 1.")
]

ROUNDS_PLAYED = 4
FEATURES_SHOWN = 8
OPTIONS_SHOWN = 5


@app.callback()
def _one_blas_thread() -> None:
    # The matrices are small, and threads that wait for each other halve the speed on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@app.command()
def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to save the model as.")],
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[ROUNDS.csv]", help="Rounds with descriptions. Without it, generated scenes."
        ),
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train the listener, the speakers and their judge."""
    from ...numeric import game
    from ...numeric.game.storage import check_destination
    from ..readers.rounds import read_rounds

    _need_extra()
    check_destination(out)
    rounds = game.generate_rounds() if file is None else read_rounds(file)
    with progress("Training") as report:
        model = game.train(rounds, seed=seed, progress=report)
    game.save(model, out)
    if silent := len(rounds) - sum(model.split.values()):
        warn(f"Left out {silent:,} round(s) in which no word was said.")
    words = len(model.vocabulary.words)
    if as_json:
        print_json(
            {"out": str(out), "seed": seed, "rounds": model.split, "features": model.features, "words": words}
        )
        return
    say(f"Saved {out}: {len(model.features):,} features, {words:,} words.")
    say(f"Rounds: {', '.join(f'{count:,} {part}' for part, count in model.split.items())}.\n")
    _play(model, seed)


@app.command()
def describe(
    folder: Folder,
    file: Annotated[
        Path, typer.Argument(metavar="ROUNDS.csv", help="A target and a distractor on each row.")
    ],
    speaker: Annotated[
        str, typer.Option(metavar="NAME", help="literal, contrastive, reasoning or compiled.")
    ] = "reasoning",
    samples: Samples = 100,
    lam: Lambda = "0.02",
    greedy: Annotated[
        bool, typer.Option("--greedy", help="Say the likeliest word at each step (the other three speakers).")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the reasoning speaker's candidates, and when each wins.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Describe each row's target so that a listener can tell it from the distractor."""
    from ...numeric import game
    from ..readers.rounds import read_pairs

    _need_extra()
    speaker, weight = speaker.casefold(), float(exact_number(lam, "--lambda"))
    if explain and (greedy or speaker != "reasoning"):
        raise InputError(
            "Only the reasoning speaker has a choice to explain.", "Leave out --speaker and --greedy."
        )
    model = game.load(folder)
    rounds = read_pairs(file, model.features)
    for name in model.encoder.overlooked(rounds):
        warn(f"Note: `{name}` never varied in training, so the speakers cannot describe a difference in it.")
    if explain:
        _print_reasoning(game.explain(model, rounds, samples=samples, lam=weight, seed=seed), as_json)
        return
    with progress("Describing") as report:
        descriptions = game.describe(
            model, rounds, speaker, samples=samples, lam=weight, greedy=greedy, seed=seed, progress=report
        )
    if as_json:
        print_json({"descriptions": descriptions})
    else:
        say("\n".join(descriptions))


@app.command()
def evaluate(
    folder: Folder,
    split: Annotated[
        str, typer.Option(metavar="PART", help="The games to judge on: test, or dev while you tune.")
    ] = "test",
    samples: Samples = 100,
    lam: Lambda = "0.02",
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the results as .png, .svg or .pdf.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Judge each speaker on games that it never saw. The judges are models, not people."""
    from ...numeric import game

    _need_extra()
    split, weight = split.casefold(), float(exact_number(lam, "--lambda"))
    if plot:
        from ..plots.figure import check_format, save
        from ..plots.game import draw_evaluation

        check_format(plot)
    model = game.load(folder)
    with progress("Judging") as report:
        result = game.evaluate(model, split=split, samples=samples, lam=weight, seed=seed, progress=report)
    if plot:
        save(draw_evaluation(result), plot)
    if as_json:
        print_json(_evaluation_json(result) | {"split": split, "samples": samples, "lambda": weight})
    else:
        say(f"Model-judged on {result.rounds:,} {split} rounds, at {samples:,} samples and λ = {weight:g}.")
        _print_evaluation(result)


def _need_extra() -> None:
    from ...numeric.game.checks import missing_extra

    if not (find_spec("jax") and find_spec("optax")):
        raise missing_extra()


def _play(model: "Model", seed: int) -> None:
    """A few development rounds, so that training ends with something to look at."""
    from ...numeric import game

    dev = model.held_out["dev"]
    rounds = dev.take(range(min(len(dev), ROUNDS_PLAYED)))
    literal, reasoning = (game.describe(model, rounds, name, seed=seed) for name in ("literal", "reasoning"))
    yes_or_no = {*dev.targets.flat, *dev.distractors.flat} <= {0, 1}

    def shown(referent: Iterable[float]) -> str:
        values = dict(zip(model.features, referent, strict=True))
        parts = [name if yes_or_no else f"{name}={x:g}" for name, x in values.items() if x or not yes_or_no]
        return " ".join(parts[:FEATURES_SHOWN]) + " …" * (len(parts) > FEATURES_SHOWN)

    for row in range(len(rounds)):
        say(f"target      {shown(rounds.targets[row])}\ndistractor  {shown(rounds.distractors[row])}")
        say(f"literal     {literal[row]}\nreasoning   {reasoning[row]}\n")


def _print_reasoning(rows: Iterable[list["Option"]], as_json: bool) -> None:
    if as_json:
        candidates = [[vars(option) for option in options] for options in rows]
        print_json(
            {"descriptions": [each[0]["description"] for each in candidates], "candidates": candidates}
        )
        return
    for number, options in enumerate(rows, 1):
        shown = [option for rank, option in enumerate(options) if rank < OPTIONS_SHOWN or option.wins]
        say(f"Round {number}: {options[0].description}")
        print_table(
            ["candidate", "drawn", "S0", "L0", "score", "wins for λ"],
            (
                [
                    each.description,
                    each.drawn,
                    f"{each.S0:.3g}",
                    f"{each.L0:.6f}",
                    f"{each.score:.4g}",
                    "{:.3g} to {:.3g}".format(*each.wins) if each.wins else "",
                ]
                for each in shown
            ),
        )
        others = len(options) - len(shown)
        say(f"and {others:,} more that win at no λ\n" if others else "")


def _evaluation_json(result: "Evaluation") -> dict[str, object]:
    return {
        "accuracy": result.accuracy,
        "by_samples": [{"samples": count, **asdict(scores)} for count, scores in result.by_samples.items()],
        "by_lambda": [{"lambda": lam, **asdict(scores)} for lam, scores in result.by_lambda.items()],
        "judged_by": "model",
        **{key: value for key, value in asdict(result).items() if not key.startswith("by_")},
    }


def _print_evaluation(result: "Evaluation") -> None:
    greedy = {f"{speaker}, greedy": scores for speaker, scores in result.greedy.items()}
    tables: dict[str, dict[str, Scores]] = {
        "speaker": result.speakers | greedy | {"the data's own": result.recorded},
        "samples": {f"{count:,}": scores for count, scores in result.by_samples.items()},
        "λ": {f"{lam:g}": scores for lam, scores in result.by_lambda.items()},
    }
    for title, table in tables.items():
        say()
        print_table(
            [title, "accuracy", "by regression", "words", "fluency", "attested"],
            (
                [
                    label,
                    f"{each.accuracy:.1%}",
                    f"{each.regression_accuracy:.1%}",
                    f"{each.words:.1f}",
                    f"{each.fluency:.1f}",
                    f"{each.attested:.0%}",
                ]
                for label, each in table.items()
            ),
        )
    say(
        "\nThe judges, a network like L0 and a regression, learned from other games than the speakers."
        "\nFluency: log-probability under a bigram model of those games. Attested: said word for word there."
    )
