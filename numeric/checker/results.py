"""A check's result, and how it explains itself."""

import json
import math
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ..user_code.loading import import_root
from .judge import Failure, Judge
from .programs import r_source
from .signatures import Case
from .subjects import Subject

ONLY_INVARIANTS = "only the invariants were checked"


@dataclass
class CheckResult:
    contract: str
    function: str
    reference: str
    verdict: str  # "proved", "sampled" or "differs"
    scope: str
    cause: str | None = None  # of a difference: "model" or "floating-point"
    reason: str = ""  # what differs, or why there is no proof
    invariants: list[dict[str, Any]] = field(default_factory=list)
    counterexample: dict[str, Any] | None = None
    shapes: list[str] = field(default_factory=list)

    def explanation(self) -> str:
        broken = [invariant["name"] for invariant in self.invariants if not invariant["holds"]]
        theorems = f"Theorems that it breaks: {', '.join(broken)}." if broken else ""
        if self.verdict == "proved":
            says = f"proved: {self.function} equals {self.reference} for all real values"
            lines = [f"{says}."]
            if any(self.shapes):
                lines = [
                    f"{says}, at {len(self.shapes)} shapes.",
                    f"The largest is {self.shapes[-1]} (--json lists them all). Other shapes were sampled.",
                ]
        elif self.verdict == "sampled":
            found = "shows no difference" if self.reason != ONLY_INVARIANTS else "breaks no invariant"
            lines = [f"sampled: {self.function} {found} on {self.scope}.", f"No proof: {self.reason}."]
        else:
            assert self.counterexample
            kind = "is a different model" if self.cause == "model" else "has a floating-point fault"
            kind = "fails a theorem" if self.reason.startswith("it breaks") else kind
            lines = [f"differs: {self.function} {kind}: {self.reason}.", "", "Smallest input found:"]
            lines += [f"  {name} = {value}" for name, value in self.counterexample["input"].items()]
            lines += [
                "",
                *_aligned(self.reference, self.counterexample["expected"], self.counterexample["actual"]),
                "",
            ]
            lines += [theorems, ""] * bool(theorems)
            theorems = (
                "To reproduce:\n" + re.sub("(?m)^", "  ", code)
                if (code := self.counterexample["reproduce"])
                else ""
            )
        return "\n".join([*lines, theorems]).strip()

    def junit(self) -> str:
        failed = self.verdict == "differs"
        suite = ElementTree.Element(
            "testsuite", name="lexproof", tests="1", failures=str(int(failed)), errors="0"
        )
        test = ElementTree.SubElement(
            suite, "testcase", classname=f"lexproof.{self.contract}", name=_xml(self.function)
        )
        said = (
            ElementTree.SubElement(test, "failure", message=_xml(self.reason))
            if failed
            else ElementTree.SubElement(test, "system-out")
        )
        said.text = _xml(self.explanation())
        return ElementTree.tostring(suite, encoding="unicode", xml_declaration=False) + "\n"


def _xml(text: str) -> str:
    """XML has no way to write a control character."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _aligned(reference: str, expected: Any, actual: Any) -> list[str]:
    rows = [("", reference, "yours", "")]
    if actual is None or expected is None or np.shape(actual) != np.shape(expected):
        rows.append(("", str(expected), "no result" if actual is None else str(actual), ""))
    else:
        for index in np.ndindex(np.shape(expected)):
            a, b = (f"{float(np.array(side, dtype=object)[index]):.12g}" for side in (expected, actual))
            rows.append(
                (str(list(index)) if index else "", a, b, "" if math.isclose(float(a), float(b)) else "<-")
            )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def counterexample(judge: Judge, subject: Subject, case: Case, failure: Failure) -> dict[str, Any]:
    expected = judge.expected(case) if judge.old or judge.contract.chooses else judge.precise(case)
    whole = judge.contract.chooses
    return {
        "input": case.values,
        "expected": _json(expected.tolist(), whole),
        "actual": _json(failure.actual, whole),
        "reproduce": _reproduction(judge, subject, case),
    }


def _json(value: Any, whole: bool) -> Any:
    """JSON has no NaN or infinity, so those are text."""
    if isinstance(value, list):
        return [_json(item, whole) for item in value]
    if isinstance(value, float):
        return (
            str(value) if not math.isfinite(value) else int(value) if whole and value.is_integer() else value
        )
    return value


def _reproduction(judge: Judge, subject: Subject, case: Case) -> str:
    signature = judge.contract.signature
    arguments = dict(zip(signature.parameters, signature.arguments(case.values), strict=True))
    if subject.command:
        return f"echo {shlex.quote(json.dumps(case.values))} | {subject.command}"
    if subject.file and not subject.is_python_file:
        spelled = ", ".join(r_source(kind, arguments[name]) for name, kind in signature.parameters.items())
        return f"source({json.dumps(str(subject.file))})\n{subject.name}({spelled})"
    lines = ["import numpy as np"]
    if subject.file:
        lines += _importing(subject.file, subject.name)
    lines += [
        f"{name} = np.array({value.tolist()})" if isinstance(value, np.ndarray) else f"{name} = {value}"
        for name, value in arguments.items()
    ]
    return "\n".join(
        [*lines, f"print({subject.name if subject.file else 'your_function'}({', '.join(arguments)}))"]
    )


def _importing(file: Path, name: str) -> list[str]:
    root, module = import_root(file)
    if not all(part.isidentifier() for part in module.split(".")):
        return [
            "import runpy, sys",
            f"sys.path.insert(0, {str(root)!r})",
            f"globals().update(runpy.run_path({str(file)!r}))",
        ]
    path = [] if root == Path.cwd().resolve() else [f"import sys; sys.path.insert(0, {str(root)!r})"]
    return [*path, f"from {module} import {name.partition('.')[0]}"]
