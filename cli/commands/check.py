"""`check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...numeric.files import write_text
from ..options import Json, Seed
from ..output import print_json, say


def check(
    contract: Annotated[
        str,
        typer.Argument(
            metavar="CONTRACT",
            help="listener, sequence_speaker, stepwise_speaker, uncfam, rerank, or FILE.py:CONTRACT.",
        ),
    ],
    function: Annotated[
        str | None, typer.Argument(metavar="FILE.py:FUNCTION", help="Your code, in Python or R.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="OLD", help="The reference: FILE.py:FUNCTION, or a git revision.")
    ] = None,
    command: Annotated[
        str | None, typer.Option(help="A program that answers JSON lines, in place of a function.")
    ] = None,
    invariants_only: Annotated[
        bool, typer.Option("--invariants-only", help="For a model changed on purpose.")
    ] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the result as JUnit XML.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.01, max=86_400, help="Seconds allowed for one call.")] = 10,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Prove that a rewrite is the same model, or show an input where it is not."""
    from ...numeric import checker

    result = checker.check(
        contract,
        function,
        against=against,
        command=command,
        invariants_only=invariants_only,
        seed=seed,
        seconds=timeout,
    )
    if junit:
        write_text(junit, result.junit())
    if as_json:
        print_json(asdict(result))
    else:
        say(result.explanation())
    raise typer.Exit(result.verdict == "differs")
