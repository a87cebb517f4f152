"""Library functions for symbolic numbers. They are trusted, so tests hold each to the real one."""

import math
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from . import look_alikes
from . import symbolic as sym
from .arrays import ELEMENTWISE, SymbolicArray, apply_ufunc, check_dtype, plain, wrapped
from .symbolic import Symbolic, lift


def divide(a: Any, b: Any) -> Any:
    """Python's `/`, but exact for integers too."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return apply_ufunc(np.divide, "__call__", a, b)
    if isinstance(a, int) and isinstance(b, int) and b == 0:
        raise ZeroDivisionError("division by zero")
    return sym.divide(a, b) if isinstance(a, int | np.integer) and isinstance(b, int | np.integer) else a / b


def dtype_of(x: Any) -> Any:
    return look_alikes.as_real(x).dtype


def as_array(x: Any) -> Any:
    return (
        wrapped(np.asarray(x, dtype=object))
        if isinstance(x, SymbolicArray)
        else wrapped(np.array(x, dtype=object))
    )


def _extreme(builtin: Callable[..., Any], pairwise: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def function(*arguments: Any, **options: Any) -> Any:
        items = list(arguments[0] if len(arguments) == 1 else arguments)
        symbolic = any(isinstance(x, Symbolic) for x in items) and all(
            isinstance(x, sym.NUMBERS) for x in items
        )
        if symbolic and "key" not in options and not any(lift(x).is_nan for x in items):
            return reduce(pairwise, map(lift, items))
        return builtin(items, **options)

    return function


def _float(x: Any = 0) -> Any:
    """The value is followed further, to find branches on it, but a float is where a proof stops."""
    x = x[()] if isinstance(x, SymbolicArray) and not x.ndim else x
    if isinstance(x, Symbolic):
        x.plain("calls float()")
        return x
    return lift(float(x))


def _float64(x: Any = 0) -> Any:
    """Of a float64 array it gives that array, not a copy."""
    array = x if isinstance(x, SymbolicArray) else as_array(x)
    # Older NumPy makes a scalar of any array with one entry.
    return array if np.ndim(np.float64(look_alikes.as_real(array))) else array.flat[0]


def _print(*values: Any, file: Any = None, **options: Any) -> None:
    """What goes to the screen cannot come back, so it need not leave the trace."""
    if file not in (None, sys.stdout, sys.stderr):
        print(*values, file=file, **options)


def _of_math(name: str) -> Callable[..., Any]:
    """Where NumPy gives NaN or infinity, `math` raises."""

    def function(*numbers: Any) -> Any:
        result = ELEMENTWISE[name](*map(lift, numbers))
        if isinstance(result, Symbolic) and not result.is_finite and all(lift(x).is_finite for x in numbers):
            raise ValueError("math domain error")
        return result

    return function


def _math_log(x: Any, base: Any = None) -> Any:
    return _of_math("log")(x) if base is None else _of_math("divide")(_math_log(x), _math_log(base))


def _math_isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0) -> Any:
    a, b = lift(a), lift(b)
    if not (a.is_finite and b.is_finite):
        return a == b
    return abs(a - b) <= abs_tol or abs(a - b) <= rel_tol * sym.maximum(abs(a), abs(b))


def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    def one(x: Symbolic, y: Symbolic) -> bool:
        return bool(abs(x - y) <= atol + rtol * abs(y) if x.is_finite and y.is_finite else x == y)

    return np.asarray(np.frompyfunc(one, 2, 1)(np.asarray(as_array(a)), np.asarray(as_array(b))), dtype=bool)[
        ()
    ]


def _nan_to_num(x: Any, *, nan: Any = 0, posinf: Any = None, neginf: Any = None) -> Any:
    largest = np.finfo(float).max
    special = {
        "nan": nan,
        "inf": largest if posinf is None else posinf,
        "-inf": -largest if neginf is None else neginf,
    }
    replace = np.frompyfunc(lambda cell: cell if cell.is_finite else lift(special[str(cell.term)]), 1, 1)
    return wrapped(replace(np.asarray(as_array(x))))


def _nansum(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return _nan_to_num(x, posinf=math.inf, neginf=-math.inf).sum(axis=axis, keepdims=keepdims)


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    sizes = abs(as_array(x))
    if ord not in (None, 1, 2) or isinstance(axis, tuple) or (ord and axis is None and sizes.ndim != 1):
        raise sym.Abandoned("of norms, only the 1-norm and 2-norm of vectors are traced")
    total = (sizes if ord == 1 else sizes**2).sum(axis=axis, keepdims=keepdims)
    return total if ord == 1 else total**0.5


def _average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    a = as_array(a)
    w = as_array(np.ones(a.shape) if weights is None else weights)
    if w.shape != a.shape:
        w = np.moveaxis(as_array(np.broadcast_to(w, np.moveaxis(a, axis, -1).shape)), -1, axis)
    return (a * w).sum(axis=axis) / w.sum(axis=axis)


def _logsumexp(a: Any, axis: Any = None, b: Any = None, keepdims: bool = False) -> Any:
    weights = np.exp(as_array(a)) if b is None else np.exp(as_array(a)) * as_array(b)
    return np.log(np.atleast_1d(as_array(weights)).sum(axis=axis, keepdims=keepdims))


def _softmax(x: Any, axis: Any = None) -> Any:
    weights = np.exp(as_array(x))
    return weights / weights.sum(axis=axis, keepdims=True)


def _entropy(pk: Any, qk: Any = None, base: Any = None, axis: Any = 0) -> Any:
    from scipy import special

    p, q = (None if x is None else as_array(x) / as_array(x).sum(axis=axis, keepdims=True) for x in (pk, qk))
    terms = (
        apply_ufunc(special.entr, "__call__", p)
        if qk is None
        else apply_ufunc(special.rel_entr, "__call__", p, q)
    )
    return terms.sum(axis=axis) / (1 if base is None else lift(base).log())


def _astype(array: Any, dtype: Any, copy: bool = True) -> Any:
    if np.dtype(dtype).kind != "f":
        truthful = np.dtype(dtype) in (bool, object)
        return wrapped(
            np.asarray(array if truthful else plain(array, f"converts to {np.dtype(dtype)}")).astype(dtype)
        )
    check_dtype(dtype)
    return (
        array
        if isinstance(array, Symbolic) or (isinstance(array, SymbolicArray) and not copy)
        else as_array(array).copy()
    )


REPLACED: dict[str, Callable[..., Any]] = {
    "builtins.float": _float,
    "builtins.print": _print,
    "builtins.max": _extreme(max, sym.maximum),
    "builtins.min": _extreme(min, sym.minimum),
    "builtins.isinstance": look_alikes.is_instance,
    **{
        f"math.{name}": _of_math(name)
        for name in ("exp", "expm1", "log2", "log10", "log1p", "sqrt", "fabs", "isnan", "isinf", "isfinite")
    },
    "math.log": _math_log,
    "math.pow": _of_math("power"),
    "math.fsum": lambda items: sum(items, lift(0)),
    "math.isclose": _math_isclose,
    "operator.add": look_alikes.add,
    "operator.sub": look_alikes.subtract,
    "operator.truediv": divide,
    "numpy.float64": _float64,
    "numpy.finfo": lambda dtype: np.finfo(dtype),
    "numpy.isscalar": lambda x: np.isscalar(look_alikes.as_real(x)),
    "numpy.isclose": _isclose,
    "numpy.allclose": lambda *arguments, **options: bool(np.all(_isclose(*arguments, **options))),
    "numpy.nan_to_num": _nan_to_num,
    "numpy.nansum": _nansum,
    "numpy.astype": _astype,
    "numpy.norm": _norm,
    "numpy.average": _average,
    "scipy.softmax": _softmax,
    "scipy.log_softmax": lambda x, axis=None: as_array(x) - _logsumexp(x, axis, keepdims=True),
    "scipy.logsumexp": _logsumexp,
    "scipy.entropy": _entropy,
}
