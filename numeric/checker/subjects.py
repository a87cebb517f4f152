"""What is being checked: a function in a file, at a git revision or in memory, or a program."""

import inspect
import io
import shlex
import subprocess
import sys
import tarfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from ...proofs.errors import InputError
from ..files import check_file
from ..user_code.worlds import World, is_users
from .contracts import Contract
from .programs import Program, RFunction


class Loaded(NamedTuple):
    function: Callable[..., Any]
    world: AbstractContextManager[None] = nullcontext()


@dataclass(frozen=True)
class Subject:
    file: Path | None = None
    name: str = ""
    package: str | None = None
    function: Callable[..., Any] | None = None  # as the caller holds it, which may not be what the file says
    command: str = ""
    revision: str = ""
    moved: tuple[Path, Path] | None = None  # a checkout, and the folder that holds its old revision

    def __str__(self) -> str:
        named = self.command or (f"{self.file.name}:{self.name}" if self.file else repr(self.function))
        return f"{self.revision}:{named}" if self.revision else named

    @property
    def is_python_file(self) -> bool:
        return self.file is not None and self.file.suffix.lower() != ".r"

    def load(self, contract: Contract) -> Loaded:
        if self.command:
            return Loaded(Program(shlex.split(self.command), contract))
        if self.file and not self.is_python_file:
            return Loaded(RFunction(self.file, self.name, contract))
        loaded = Loaded(self.function) if self.function else self.load_source(World())
        _check_signature(loaded.function, contract, str(self))
        return loaded

    def load_source(self, world: World) -> Loaded:
        assert self.file
        if self.moved:
            # Otherwise the old code would import today's neighbours, and a change in those would go unseen.
            now, then = self.moved
            places = [Path(place).resolve() for place in (*world.path, ".")]
            own = [place for place in places if place.is_relative_to(now) and is_users(f"{place}/x.py")]
            world.path[:0] = [str(then / place.relative_to(now)) for place in own]
        return Loaded(world.function(self.file, self.name, self.package), world)


def subject_of(what: str | Callable[..., Any]) -> Subject:
    if isinstance(what, str):
        file, _, name = what.rpartition(":")
        if not name or Path(file).suffix.lower() not in (".py", ".r"):
            raise InputError(
                f"{what!r} does not name a function.", "Write FILE.py:FUNCTION, or FILE.R:FUNCTION."
            )
        check_file(Path(file))
        return Subject(Path(file).resolve(), name)
    if not callable(what):
        raise InputError(f"{what!r} is not a function.", "Pass the function itself, or FILE.py:FUNCTION.")
    module, name = sys.modules.get(getattr(what, "__module__", "")), getattr(what, "__qualname__", "")
    source = getattr(module, "__file__", None)
    by_name: object = reduce(lambda at, part: getattr(at, part, None), name.split("."), module)
    # A script's own top level holds the call that brought us here, so it cannot be run again.
    if module and source and by_name is what and module.__name__ != "__main__":
        ours = module.__name__.startswith("lexproof.")
        if ours or is_users(source):
            return Subject(Path(source).resolve(), name, module.__package__ if ours else None, what)
    return Subject(function=what)


def command_subject(command: str) -> Subject:
    try:
        if shlex.split(command):
            return Subject(command=command)
    except ValueError:
        pass
    raise InputError(f"Cannot read the command {command!r}.", "Check its quotes.")


def old_subject(against: str | Callable[..., Any], new: Subject, scratch: Path) -> Subject:
    """`against` is a function, FILE:FUNCTION, a git revision, or REVISION:FILE:FUNCTION."""
    if not isinstance(against, str):
        return subject_of(against)
    first, _, rest = against.partition(":")
    if Path(first).suffix.lower() in (".py", ".r"):
        return subject_of(against)
    file, _, name = rest.rpartition(":")
    old = Subject(Path(file).resolve(), name) if rest else replace(new, function=None)
    if old.file is None or (rest and not file):
        raise InputError(
            f"Cannot tell which function to take from {against!r}.", "Write REVISION:FILE.py:FUNCTION."
        )
    top = Path(_git(old.file.parent, "rev-parse", "--show-toplevel").decode().strip()).resolve()
    commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{first}^{{commit}}").decode().strip()
    with tarfile.open(fileobj=io.BytesIO(_git(top, "archive", commit))) as archive:
        archive.extractall(scratch, [member for member in archive if member.isfile()], filter="data")
    then = scratch / old.file.relative_to(top)
    if not then.is_file():
        raise InputError(
            f"{old.file.name} is not in revision {first}.", "Write REVISION:FILE.py:FUNCTION if it has moved."
        )
    return replace(old, file=then, revision=first, moved=(top, scratch))


def _git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, check=False)
    if done.returncode:
        raise InputError(
            f"git says: {done.stderr.decode(errors='replace').strip()}",
            "--against takes FILE.py:FUNCTION, or a git revision such as HEAD.",
        )
    return done.stdout


def _check_signature(function: Callable[..., Any], contract: Contract, name: str) -> None:
    if isinstance(function, Contract):
        raise InputError(
            f"{name} is a contract, not a rewrite.", "Name the contract first, then your function."
        )
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return
    try:
        given = signature.bind(*contract.signature.parameters).arguments
    except TypeError:
        given = None
    swapped = (
        given and set(given) == set(contract.signature.parameters) and list(given) != list(given.values())
    )
    if given is None or swapped:
        raise InputError(
            f"{name} takes {signature}, and `{contract.name}` passes "
            f"({', '.join(contract.signature.parameters)}).",
            "Write a wrapper of a few lines with the contract's signature, and check that.",
        )
