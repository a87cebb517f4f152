"""One run of a user's function, and of its reference, on symbolic numbers."""

from dataclasses import dataclass, field
from fractions import Fraction
from types import FrameType
from typing import Any

import numpy as np

from ...proofs.errors import InputError
from ...proofs.kernel.ranges import Domain
from ...proofs.kernel.terms import Term, variable
from ..user_code.watching import watching
from ..user_code.worlds import World, is_users
from . import margins
from .arrays import wrapped
from .calls import stand_in
from .contracts import Contract
from .inputs import Reals
from .instrument import TracingLoader
from .limits import quietly
from .signatures import Case
from .subjects import Loaded, Subject
from .symbolic import Abandoned, Symbolic, Trace, lift

SECONDS = 20  # for one run


@dataclass
class Run:
    trace: Trace
    actual: Any = None  # an object array of Symbolic, or None if the run did not end with one
    expected: Any = None
    lines: set[tuple[str, int]] = field(default_factory=set)


def _variable(name: str, kind: Reals) -> Term:
    return variable(name, Domain(Fraction(repr(kind.low)), Fraction(repr(kind.high)), False, False))


class Tracer:
    def __init__(self, contract: Contract, new: Subject, old: Subject | None) -> None:
        self.contract = contract
        Trace.current = importing = Trace(margins.at_point({}))
        try:
            self.new, self.old = (
                new.load_source(World(TracingLoader)),
                old and old.load_source(World(TracingLoader)),
            )
        except InputError as error:
            raise Abandoned(f"its file cannot be imported for tracing ({error.cause})") from None
        self.gap = importing.by_chance

    def inputs(self, case: Case) -> dict[Term, tuple[Reals, float]]:
        found: dict[Term, tuple[Reals, float]] = {}
        self.contract.signature.with_numbers(
            case.values, lambda name, kind, x: found.setdefault(_variable(name, kind), (kind, x))
        )
        return found

    def symbols(self, case: Case) -> dict[str, Any]:
        return self.contract.signature.with_numbers(
            case.values, lambda name, kind, x: Symbolic(_variable(name, kind))
        )

    def moved(self, case: Case, point: Any) -> Case:
        """The case with other values for its real inputs, in the order of `inputs`."""
        numbers = iter(point)
        return Case(
            case.sizes,
            self.contract.signature.with_numbers(
                case.values, lambda name, kind, x: kind.clipped(next(numbers))
            ),
        )

    def run(self, case: Case, trace: Trace, with_reference: bool = True, with_lines: bool = False) -> Run:
        Trace.current, run = trace, Run(trace)
        values = self.symbols(case)

        def on_event(frame: FrameType, event: str, argument: Any) -> None:
            run.lines.add((frame.f_code.co_filename, frame.f_lineno))

        try:
            with quietly(SECONDS):
                if with_lines:
                    with watching(on_event):
                        actual = self._call(self.new, values)
                else:
                    actual = self._call(self.new, values)
                if with_reference:
                    run.expected = (
                        self._call(self.old, values) if self.old else _numbers(self.contract(**values))
                    )
                run.actual = actual
        except Abandoned as stop:
            trace.gaps.append(str(stop))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            trace.gaps.append(_raised(error))
        return run

    def _call(self, loaded: Loaded, values: dict[str, Any]) -> Any:
        def arguments() -> list[Any]:
            return [
                wrapped(np.array(values[name], dtype=object))
                if isinstance(kind, Reals) and kind.dimensions
                else kind.argument(values[name])
                for name, kind in self.contract.signature.parameters.items()
            ]

        given = arguments()
        with loaded.world:
            result = _numbers(stand_in(loaded.function)(*given))
        if list(map(_identity, given)) != list(map(_identity, arguments())):
            Trace.current.gaps.append("it changes its arguments")
        return result


def _identity(argument: Any) -> Any:
    if isinstance(argument, np.ndarray | list | tuple):
        return [_identity(item) for item in argument]
    return id(argument.term) if isinstance(argument, Symbolic) else argument


def _numbers(result: Any) -> Any:
    cells = np.array(result, dtype=object)
    return np.reshape(
        np.array([lift(x[()] if isinstance(x, np.ndarray) else x) for x in cells.flat], dtype=object),
        cells.shape,
    )


def _raised(error: BaseException) -> str:
    place, level = "", error.__traceback__
    while level:
        code = level.tb_frame.f_code
        place = (
            f" at {code.co_filename.rpartition('/')[2]}, line {level.tb_lineno}"
            if is_users(code.co_filename)
            else place
        )
        level = level.tb_next
    return f"on symbols it raises {type(error).__name__}{place}: {str(error)[:120]}"
