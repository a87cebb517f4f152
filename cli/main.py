"""The `lexproof` command."""

import io
import sys

import typer

from ..proofs.errors import InputError
from .commands import check, game, learn, order, prove, report
from .output import print_json, warn

app = typer.Typer(
    help="Proofs about models of how people use and learn words.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(prove.prove)
app.command()(prove.show)
# A claim may begin with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(prove.claim)
app.command()(report.report)
app.command()(prove.verify)
app.command()(order.order)
app.command()(check.check)
app.add_typer(learn.app, name="learn")
app.add_typer(game.app, name="game")


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a terminal that has no λ must not end the run
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="lexproof")
    except InputError as error:
        _refuse(error.cause, error.hint, "--json" in arguments)
    except OSError as error:
        cause = f"{error.filename2 or error.filename}: {error.strerror}." if error.filename else str(error)
        _refuse(cause, "Check the path and its permissions.", "--json" in arguments)


def _refuse(cause: str, hint: str, as_json: bool) -> None:
    warn(f"Error: {cause}\nHint: {hint}")
    if as_json:
        print_json({"error": cause, "hint": hint})
    sys.exit(2)
