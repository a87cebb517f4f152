"""Which functions of a model a theorem calls. They are observed, so the dependency graph cannot go stale."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FrameType

from ... import theory
from ...proofs.statements import Theorem
from ...proofs.theorems import THEOREMS

STATEMENT = ""  # the caller, where it is the theorem itself
_MODELS = Path(theory.__file__).parent


@contextmanager
def observing(theorem: Theorem) -> Iterator[set[tuple[str, str]]]:
    """The (caller, callee) pairs within the block. A user's model is in their file, or in one beside it."""
    own_file = Path(inspect.getfile(theorem.function))
    folders = {_MODELS} if THEOREMS.get(theorem.name) is theorem else {_MODELS, own_file.parent}
    edges: set[tuple[str, str]] = set()

    @cache
    def owner(code: CodeType) -> str | None:
        """The public function whose text holds this code."""
        file, name = Path(code.co_filename), code.co_qualname.partition(".<")[0]
        if file == own_file and (name == theorem.name or file.parent not in folders):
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
        yield edges
    finally:
        sys.setprofile(None)
