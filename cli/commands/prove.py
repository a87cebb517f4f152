"""`prove`, `show`, `claim` and `verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ...proofs.errors import InputError
from ..options import Given, Json, Seconds, Seed
from ..output import print_json, print_table, progress, say

Which = Annotated[
    str, typer.Argument(metavar="[PATTERN | FILE.py]", help="Part of a name, or a file of your own theorems.")
]


def prove(
    which: Which = "",
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each proof's evidence here.")
    ] = None,
    timeout: Seconds = 60,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Prove the theorems, and confirm each by sampling."""
    from ...numeric import suite
    from ...numeric.certificate_folder import write_certificates

    with progress("Proving") as advance:
        results = suite.prove(which, seconds=timeout, seed=seed, certify=bool(certificates), progress=advance)
    if certificates:
        write_certificates(certificates, results)
    failed = [result for result in results if result.verdict != "proved"]
    if as_json:
        print_json(
            {"theorems": [{k: v for k, v in asdict(r).items() if k != "certificate"} for r in results]}
        )
    else:
        print_table(
            ["theorem", "verdict", "samples", "method"],
            [(r.name, r.verdict, r.samples, r.method) for r in results],
        )
        for result in failed:
            say(f"\n{result.failure()}")
        say(f"\n{len(results) - len(failed)} of {len(results)} proved.")
    raise typer.Exit(bool(failed))


def show(
    name: Annotated[str, typer.Argument(metavar="THEOREM", help="A theorem's name, or FILE.py:NAME.")],
    timeout: Seconds = 60,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Prove one theorem, and show its statement and what its proof rests on."""
    from ...numeric import suite
    from ...proofs.kernel.axioms import AXIOMS
    from ..report.entries import entry

    found = suite.find_theorems(name)
    if len(found) != 1:
        names = ", ".join(theorem.name for theorem in found)
        raise InputError(f"{name!r} does not name one theorem.", f"Choose from {names}.")
    shown = entry(found[0], suite.prove(found, seconds=timeout, seed=seed)[0])
    if as_json:
        print_json(shown)
    else:
        say(f"{shown['name']}: {shown['verdict']}\n{shown['says']} {shown['detail']}".rstrip())
        _say_statement(shown)
        say()
        for field in "source", "scope", "method", "samples":
            say(f"{field + ':':9}{shown[field] or 'none'}")
        say("axioms:  " + ("\n         ".join(f"{a}: {AXIOMS[a].says}" for a in shown["axioms"]) or "none"))
        if shown["reason"]:
            say(f"\n{shown['reason']}{suite.point_text(shown['witness'])}")
    raise typer.Exit(shown["verdict"] != "proved")


def _say_statement(shown: dict[str, Any]) -> None:
    ranges = [variable["text"] for variable in shown["variables"]] + [
        f"any list {name}" for name in shown["lists"]
    ]
    say(f"\nFor {'; '.join(ranges)}:" if ranges else "")
    for part in shown["parts"]:
        say(f"  ({part['label']})" if part["label"] else "")
        for word, key in (
            ("if", "hypotheses"),
            ("then" if part["hypotheses"] else "", "conclusions"),
            ("where", "definitions"),
        ):
            for line in part[key]:
                say(f"  {word:>6} {line['text']}")


def claim(
    statement: Annotated[str, typer.Argument(metavar="STATEMENT", help='Such as "p/(p+q) < 1".')],
    given: Given = None,
    timeout: Seconds = 20,
    as_json: Json = False,
) -> None:
    """Decide a claim about real numbers: proved, refuted, undefined, vacuous or unknown."""
    from ...numeric import suite

    result = suite.claim(statement, given or [], seconds=timeout)
    if as_json:
        print_json(asdict(result))
    elif result.verdict == "proved":
        say(
            f"proved, by {result.method}"
            + (f" and the axioms {', '.join(result.axioms)}" if result.axioms else "")
        )
    else:
        say(f"{result.verdict}: {result.reason}{suite.point_text(result.witness)}")
        if result.verdict == "unknown":
            say("Bounds on the variables (--given) or more time (--timeout) may help.")
    raise typer.Exit(result.verdict != "proved")


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="What `prove --certificates` wrote.")],
    file: Annotated[
        str, typer.Argument(metavar="[FILE.py]", help="The file of theorems, if they are your own.")
    ] = "",
    timeout: Seconds = 60,
    as_json: Json = False,
) -> None:
    """Check stored certificates against the theorems as they are stated today."""
    from ...numeric import certificate_folder

    with progress("Verifying") as advance:
        results = certificate_folder.verify(folder, file, seconds=timeout, progress=advance)
    refused = [result for result in results if result.verdict != "proved"]
    if as_json:
        print_json({"theorems": [asdict(result) for result in results]})
    else:
        for result in refused:
            say(f"{result.name} is refused: {result.reason}")
        say(f"{len(results) - len(refused)} of {len(results)} certificates prove their theorems.")
    raise typer.Exit(bool(refused))
