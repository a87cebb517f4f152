"""NumPy arrays of symbolic numbers, and the element-wise functions on them."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from . import symbolic as sym
from .symbolic import NUMBERS, Symbolic, Trace, lift


def _log_add_exp(a: Symbolic, b: Symbolic) -> Any:
    return b if a == -math.inf else a if b == -math.inf else (a.exp() + b.exp()).log()


def _x_log_y(x: Symbolic, y: Symbolic) -> Any:
    return lift(0) if x == 0 and not y.is_nan else x * y.log()


def _relative_entropy(x: Symbolic, y: Symbolic) -> Any:
    if x.is_nan or y.is_nan:
        return lift(math.nan)
    return x * (x / y).log() if x > 0 and y > 0 else lift(0 if x == 0 and y >= 0 else math.inf)


# By the name that NumPy or SciPy gives the ufunc.
REAL_VALUED: dict[str, Callable[..., Any]] = {
    "divide": sym.divide,
    "float_power": sym.power,
    "exp": Symbolic.exp,
    "exp2": lambda x: 2**x,
    "expm1": lambda x: x.exp() - 1,
    "log": Symbolic.log,
    "log2": lambda x: x.log() / lift(2).log(),
    "log10": lambda x: x.log() / lift(10).log(),
    "log1p": lambda x: (1 + x).log(),
    "logaddexp": _log_add_exp,
    "sqrt": Symbolic.sqrt,
    "fabs": abs,
    "xlogy": _x_log_y,
    "entr": lambda x: lift(-math.inf) if x < 0 else -_x_log_y(x, x),
    "rel_entr": _relative_entropy,
    "expit": lambda x: 1 / (1 + (-x).exp()),
    "logit": lambda x: (x / (1 - x)).log(),
}
TESTS: dict[str, Callable[..., Any]] = {
    **{
        f.__name__: f
        for f in (sym.less, sym.less_equal, sym.greater, sym.greater_equal, sym.equal, sym.not_equal)
    },
    "isnan": lambda x: x.is_nan,
    "isfinite": lambda x: x.is_finite,
    "isinf": lambda x: not (x.is_finite or x.is_nan),
}
ELEMENTWISE: dict[str, Callable[..., Any]] = {
    **REAL_VALUED,
    **TESTS,
    **{f.__name__: f for f in (sym.add, sym.subtract, sym.multiply, sym.power, sym.maximum, sym.minimum)},
    "negative": lambda x: -x,
    "positive": lambda x: x,
    "absolute": abs,
    "square": lambda x: x**2,
    "reciprocal": lambda x: 1 / x,
    "clip": lambda x, low, high: sym.minimum(sym.maximum(x, low), high),
}
_IDENTITIES = {"add": 0, "multiply": 1, "logaddexp": -math.inf}


class SymbolicArray(np.ndarray[Any, Any]):
    """Stands in for a float64 array."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return apply_ufunc(ufunc, method, *inputs, **options)

    def __setitem__(self, index: Any, value: Any) -> None:
        cells = _cells(value)
        super().__setitem__(index, cells if cells.ndim else cells[()])


_lift_each = np.frompyfunc(lift, 1, 1)


def _cells(value: Any) -> Any:
    """A plain object array of symbolic numbers, which shares its memory with a SymbolicArray."""
    if isinstance(value, SymbolicArray):
        return value.view(np.ndarray)
    return np.asarray(_lift_each(np.asarray(value, dtype=object)), dtype=object)


def is_real(value: Any) -> bool:
    """Whether NumPy would make floats of it."""
    if isinstance(value, list | tuple):
        return any(map(is_real, value))
    return isinstance(value, Symbolic | float | np.floating) or (
        isinstance(value, np.ndarray) and value.dtype.kind in "fO"
    )


def wrapped(value: Any) -> Any:
    """What a library returned, with its floats made symbolic."""
    if isinstance(value, float | np.floating):
        return lift(value)
    if type(value) in (list, tuple) and any(isinstance(item, np.ndarray) for item in value):
        return type(value)(map(wrapped, value))
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "fO":
        return value
    if value.dtype.kind == "f":
        return _cells(value).view(SymbolicArray)
    cells = value.view(np.ndarray)
    if not all(cell is None or isinstance(cell, NUMBERS) for cell in cells.flat):
        return cells
    for index, cell in np.ndenumerate(cells):
        if cell is not None and not isinstance(cell, Symbolic):  # None is a cell of np.empty
            cells[index] = lift(cell)
    return value if isinstance(value, SymbolicArray) else value.view(SymbolicArray)


def plain(value: Any, what: str) -> Any:
    """The floats that symbolic numbers stand for at the point in hand."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        return np.array(plain(value.tolist(), what))
    if type(value) in (list, tuple) and is_real(value):
        return type(value)(plain(item, what) for item in value)
    return value.plain(what) if isinstance(value, Symbolic) else value


def check_dtype(dtype: Any) -> None:
    """Even a wider type is not traced, since a conversion to it copies where the trace would not."""
    if dtype is not None and np.dtype(dtype) != np.float64:
        Trace.current.leave(f"converts to {np.dtype(dtype)}")


@cache
def _vectorised(name: str, inputs: int) -> Any:
    def function(*numbers: Any) -> Any:
        return ELEMENTWISE[name](*map(lift, numbers))

    return np.frompyfunc(function, inputs, 1, identity=_IDENTITIES.get(name))


def apply_ufunc(ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    name, out = ufunc.__name__, options.pop("out", None)
    operands = list(inputs)
    if method == "__call__" and len(operands) > ufunc.nin:
        out = operands.pop()
    target = out[0] if isinstance(out, tuple) else out
    options |= {} if target is None else {"out": target}
    data = {"at": (0, 2), "reduce": (0,), "accumulate": (0,), "reduceat": (0,)}.get(
        method, range(len(operands))
    )
    if name not in REAL_VALUED and not any(
        is_real(x) for x in (target, *(x for k, x in enumerate(operands) if k in data))
    ):
        return wrapped(getattr(ufunc, method)(*operands, **options))
    if name.startswith("logical_"):
        truths = (np.asarray(_cells(x), dtype=bool) if k in data else x for k, x in enumerate(operands))
        return getattr(ufunc, method)(*truths, **options)
    changed = operands[0] if method == "at" else target
    if (name not in ELEMENTWISE and name != "matmul") or not (
        changed is None or isinstance(changed, SymbolicArray)
    ):
        Trace.current.leave(f"calls {name}, {sym.NOT_TRACED} there")
        if isinstance(changed, SymbolicArray):
            raise sym.Abandoned(Trace.current.gaps[-1])
        return wrapped(getattr(ufunc, method)(*(plain(x, f"calls {name}") for x in operands), **options))
    check_dtype(options.pop("dtype", None))
    options |= {} if target is None else {"out": _cells(target)}
    if method == "reduce" and options.get("where", True) is not True and "initial" not in options:
        options["initial"] = _IDENTITIES[name]
    function = ufunc if name == "matmul" else _vectorised(name, ufunc.nin)
    with np.errstate(all="ignore"):  # the flags that interval arithmetic leaves are not the user's
        result = getattr(function, method)(
            *(_cells(x) if k in data else x for k, x in enumerate(operands)), **options
        )
    if target is not None or method == "at":
        return target
    if name in TESTS:
        return np.asarray(result, dtype=bool)[()]
    return wrapped(result) if isinstance(result, np.ndarray) else lift(result)
