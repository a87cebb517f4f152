"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from ..options import Json, Seconds, Seed
from ..output import print_json, progress, say, warn


def report(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.py]", help="A file of your own theorems.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if the report is stale or missing.")
    ] = False,
    format: Annotated[
        str | None, typer.Option(metavar="md|html|tex|json", help="By default the ending of --out, or md.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="By default REPORT, with the format's ending.")
    ] = None,
    timeout: Seconds = 60,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Prove the theorems, and write a report of them that can be cited."""
    from ..report import files, formats, report_contents

    ending = out.suffix[1:].lower() if out else ""
    format = (format or {"": "md", "markdown": "md", "txt": "md", "htm": "html"}.get(ending, ending)).lower()
    formats.check_format(format)
    out = out or Path(f"REPORT.{format}")
    if not check:
        files.check_replaceable(out, file)
    with progress("Proving") as advance:
        contents = report_contents(file, seconds=timeout, seed=seed, progress=advance)
    stale = check and not files.is_current(contents, format, out)
    if not check:
        files.write_report(contents, format, out)

    for entry in contents["theorems"]:
        if entry["verdict"] != "proved":
            warn(f"{entry['name']} is {entry['verdict']}: {entry['reason']}")
    if as_json:
        print_json({"path": str(out), "format": format, "stale": stale, **contents})
    else:
        outcome = f"{out} is current." if check else f"Wrote {out}."
        if stale:
            outcome = f"{out} is {'stale' if out.exists() else 'missing'}: run this again without --check."
        say(f"{contents['proved']} of {len(contents['theorems'])} proved. {outcome}")
    raise typer.Exit(stale or bool(contents["not_proved"]))
