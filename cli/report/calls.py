"""Which functions of a model a theorem calls. They are observed, so the dependency graph cannot go stale."""

import sys
from functools import cache
from pathlib import Path
from types import CodeType, FrameType

from ... import theory
from ...proofs.kernel.rules import Claim
from ...proofs.statements import Theorem
from ...proofs.theorem_proofs import claims_of
from ...proofs.theorems import THEOREMS

STATEMENT = ""  # the caller, where it is the theorem itself
_MODELS = Path(theory.__file__).parent


def claims_and_calls(theorem: Theorem) -> tuple[dict[str, Claim], set[tuple[str, str]]]:
    """Calls are (caller, callee) pairs. A user's model is in their file, or in one beside it."""
    own_file, own_name = _place(theorem.function.__code__)
    folders = {_MODELS} if THEOREMS.get(theorem.name) is theorem else {_MODELS, own_file.parent}
    edges: set[tuple[str, str]] = set()

    @cache
    def owner(code: CodeType) -> str | None:
        """None for code that is neither the statement nor a public function of a model."""
        file, name = _place(code)
        if code is claims_of.__code__ or (
            file == own_file and (name == own_name or file.parent not in folders)
        ):
            return STATEMENT
        public = not name.startswith("<") and not name.rpartition(".")[2].startswith("_")
        return name if public and file.parent in folders and file != _MODELS / "numbers.py" else None

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and (callee := owner(frame.f_code)) == frame.f_code.co_qualname:
            above = frame.f_back
            while above and owner(above.f_code) is None:
                above = above.f_back
            caller = (above and owner(above.f_code)) or STATEMENT
            if caller != callee:
                edges.add((caller, callee))

    sys.setprofile(watch)
    try:
        return claims_of(theorem), edges
    finally:
        sys.setprofile(None)


def _place(code: CodeType) -> tuple[Path, str]:
    """The file, and the outermost function whose text holds this code."""
    return Path(code.co_filename), code.co_qualname.partition(".<")[0]
