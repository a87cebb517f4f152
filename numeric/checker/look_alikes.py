"""Where code could tell a symbol from the number that it stands for.

A symbol may be a Python float or one of NumPy's, and the trace does not know which. Its comparisons give
NumPy's bools, which differ from Python's in `+`, `-`, `~` and `is`. Each such use rules out a proof.
"""

from typing import Any

import numpy as np

from .arrays import SymbolicArray
from .symbolic import Symbolic, Trace

INNER_ATTRIBUTES = ("__class__", "base", "ctypes", "data", "flags", "strides")


def as_real(x: Any) -> Any:
    """A real object of much the same type, for questions about types."""
    if isinstance(x, Symbolic):
        return np.float64(0)
    return np.zeros(x.shape) if isinstance(x, SymbolicArray) else x


def is_instance(x: Any, kind: Any) -> bool:
    could_be: list[Any] = [as_real(x)]
    if isinstance(x, Symbolic):
        could_be += [0.0, 0] if x.is_finite and x.term.op == "const" else [0.0]
    if isinstance(x, np.bool_):
        could_be.append(True)
    if len({isinstance(real, kind) for real in could_be}) > 1:
        Trace.current.leave("asks for a type that the trace does not know")
    return isinstance(could_be[0], kind)


def inspected(x: Any) -> Any:
    if any(isinstance(part, Symbolic | np.bool_ | np.ndarray) for part in (x if type(x) is tuple else [x])):
        Trace.current.leave("depends on a value's type or identity")
    return x


def negated(x: Any) -> Any:
    if isinstance(x, np.bool_):
        Trace.current.leave("applies ~ or - to a comparison, which NumPy and Python read differently")
    return x


def addend(left: Any, right: Any) -> Any:
    """The right side of a `+` or `-`."""
    if np.bool_ in (kinds := {type(left), type(right)}) and kinds <= {bool, np.bool_}:
        Trace.current.leave("adds or subtracts comparisons, which NumPy and Python read differently")
    return right


def add(left: Any, right: Any) -> Any:
    return left + addend(left, right)


def subtract(left: Any, right: Any) -> Any:
    return left - addend(left, right)
