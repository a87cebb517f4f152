"""A folder of certificates: writing it, and checking it against today's theorems."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..proofs import certificates
from ..proofs.errors import InputError
from ..proofs.isolated import Stopped, run_isolated
from ..proofs.kernel.rules import Refused
from ..proofs.statements import Theorem
from .files import read_text, write_text
from .suite import SECONDS, TheoremResult, find_theorems, load_solvers, vet, with_lemmas


@dataclass
class Verification:
    name: str
    verdict: str  # "proved" or "refused"
    reason: str = ""


def write_certificates(folder: Path, results: Sequence[TheoremResult]) -> None:
    """Write those of `prove(..., certify=True)`. Files of other theorems stay as they are."""
    files = {name: text for result in results for name, text in result.certificate.items()}
    for path in (folder / name for name in files if name.endswith(".json")):
        if path.exists() and certificates.FORMAT.encode() not in path.read_bytes()[:100]:
            raise InputError(f"{path} exists and is not a certificate.", "Name another folder.")
    for name, text in files.items():
        write_text(folder / name, text)
    for path in folder.glob("*.smt2"):
        ours = re.fullmatch(r"(\w+)\.\d+\.smt2", path.name)
        if ours and f"{ours[1]}.json" in files and path.name not in files:
            path.unlink()


def verify(
    folder: Path | str,
    theorems: str | Path = "",
    *,
    seconds: float = SECONDS,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Verification]:
    """Check every certificate in the folder, against our theorems or those of a Python file."""
    folder, known = Path(folder), {theorem.name: theorem for theorem in with_lemmas(find_theorems(theorems))}
    names = sorted(path.stem for path in folder.glob("*.json"))
    if not names:
        raise InputError(
            f"There are no certificates in {folder}.", "Write them with `lexproof prove --certificates DIR`."
        )

    def text_of(theorem: Theorem) -> str:
        try:
            return read_text(folder / f"{theorem.name}.json", certificates.MAX_BYTES)
        except InputError as error:
            raise Refused(error.cause) from None

    def fault(name: str) -> str:
        if name not in known:
            return "no theorem has this name; for your own, run `lexproof verify DIR FILE.py`"
        vet(known[name])
        try:
            certificates.verify(known[name], text_of)
        except Refused as refusal:
            return str(refusal)
        return ""

    load_solvers(known.values())
    faults = run_isolated([partial(fault, name) for name in names], seconds, progress)
    reasons = [found.reason if isinstance(found, Stopped) else found for found in faults]
    return [
        Verification(name, "refused" if why else "proved", why)
        for name, why in zip(names, reasons, strict=True)
    ]
