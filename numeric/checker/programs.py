"""A model in another language, asked over JSON lines."""

import json
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...proofs.errors import InputError
from .contracts import Contract
from .inputs import Index, ListOf, Parameter, Reals, TupleOf

R_ADAPTER = Path(__file__).with_name("adapter.R")
MAX_LINE = 1_000_000


class Program:
    """Sent one object of named arguments a line, it answers {"result": …} or {"error": "…"}."""

    def __init__(self, words: Sequence[str], contract: Contract) -> None:
        self.words, self.contract, self.answered = list(words), contract, False
        self.process: subprocess.Popen[bytes] | None = None

    def __call__(self, *arguments: Any) -> Any:
        try:
            reply = self._ask(
                self.request(dict(zip(self.contract.signature.parameters, arguments, strict=True)))
            )
        except BaseException:
            self.close()
            raise
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return self.result(reply)

    def request(self, arguments: dict[str, Any]) -> Any:
        return arguments

    def result(self, reply: dict[str, Any]) -> Any:
        # JSON has no NaN, so programs write null or "NaN".
        return np.array(reply["result"], dtype=np.float32 if reply.get("dtype") == "float32" else np.float64)

    def _ask(self, request: Any) -> dict[str, Any]:
        if self.process is None:
            try:
                self.process = subprocess.Popen(
                    self.words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
                )
            except OSError as error:
                raise InputError(
                    f"Cannot start {self.words[0]}: {error.strerror}.", "Check that it is installed."
                ) from None
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            os.write(
                self.process.stdin.fileno(), json.dumps(request, default=np.ndarray.tolist).encode() + b"\n"
            )
        while line := self.process.stdout.readline(MAX_LINE):
            with suppress(ValueError, RecursionError):
                if isinstance(reply := json.loads(line), dict) and {"result", "error"} & set(reply):
                    self.answered = True
                    return reply
            print(line.decode(errors="replace"), end="", file=sys.stderr)
        if self.answered:
            raise RuntimeError("the program ended without an answer")
        raise InputError(
            f"`{shlex.join(self.words)}` ended before its first answer.",
            'See what it printed above. It must answer each line with {"result": …} on one line.',
        )

    def close(self) -> None:
        if self.process is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            with self.process:
                self.process = None


class RFunction(Program):
    """An R function, with R's habits: matrices, vectors, and indices from 1."""

    def __init__(self, file: Path, name: str, contract: Contract) -> None:
        super().__init__(["Rscript", str(R_ADAPTER), str(file.resolve()), name], contract)

    def request(self, arguments: dict[str, Any]) -> Any:
        return [_for_r(kind, arguments[name]) for name, kind in self.contract.signature.parameters.items()]

    def result(self, reply: dict[str, Any]) -> Any:
        return super().result(reply).reshape(reply["dim"], order="F") - self.contract.chooses


def _for_r(kind: Parameter, value: Any) -> dict[str, Any]:
    if isinstance(kind, TupleOf):
        return {
            "list": {
                name: _for_r(part, item) for (name, part), item in zip(kind.parts.items(), value, strict=True)
            }
        }
    if isinstance(kind, ListOf) and isinstance(kind.item, ListOf | TupleOf):
        return {"list": [_for_r(kind.item, item) for item in value]}
    from_one = isinstance(kind.item if isinstance(kind, ListOf) else kind, Index)
    array = np.array(value) + from_one
    # As hexadecimal text, which R reads back to the very same double.
    entries = [x.hex() if isinstance(kind, Reals) else x for x in array.ravel(order="F").tolist()]
    return {"entries": entries, "dim": array.shape}


def r_source(kind: Parameter, value: Any) -> str:
    """The argument as an R user would type it."""

    def spelled(encoded: dict[str, Any]) -> str:
        if isinstance(parts := encoded.get("list"), dict):
            return f"list({', '.join(f'{name} = {spelled(part)}' for name, part in parts.items())})"
        if parts:
            return f"list({', '.join(map(spelled, parts))})"
        entries = ", ".join(str(float.fromhex(x) if isinstance(x, str) else x) for x in encoded["entries"])
        return f"array(c({entries}), c{encoded['dim']})" if len(encoded["dim"]) > 1 else f"c({entries})"

    return spelled(_for_r(kind, value))
