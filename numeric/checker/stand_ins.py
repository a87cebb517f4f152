"""What a traced function gets in place of each function that it calls.

These stand-ins are trusted, and the tests hold each to the real one. A call to anything that is neither
here nor the user's own runs on plain values, and rules out a proof.
"""

import collections
import math
import sys
from collections.abc import Callable
from functools import partial, reduce
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from . import symbolic as sym
from .arrays import ELEMENTWISE, SymbolicArray, apply_ufunc, check_dtype, is_real, plain, wrapped
from .symbolic import Symbolic, Trace, lift
from .worlds import is_users

# These only move values about, or reach them through Python's operators, so they run as they are.
UNCHANGED = {
    "builtins": "abs all any bool dict divmod enumerate filter frozenset int iter len list map next pow print "
    "range reversed round set slice sorted str sum tuple zip callable repr format object property "
    "staticmethod classmethod",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "copy deepcopy",
    "dataclasses": "dataclass field replace astuple asdict",
    "functools": "reduce partial lru_cache cache wraps cached_property cmp_to_key",
    "heapq": "heapify heappop heappush nlargest nsmallest",
    "itertools": "accumulate chain combinations compress count cycle groupby islice pairwise permutations "
    "product repeat starmap zip_longest from_iterable",
    "math": "prod comb factorial floor ceil",
    "operator": "add sub mul neg pow lt le gt ge eq ne getitem itemgetter attrgetter index",
    "typing": "cast",
    "warnings": "catch_warnings simplefilter filterwarnings warn",
}
ON_ARRAYS = (
    "all amax amin any append apply_along_axis argmax argmin argpartition argsort argwhere array asanyarray asarray "
    "ascontiguousarray atleast_1d atleast_2d broadcast_arrays broadcast_to clip column_stack compress concatenate "
    "copy copyto count_nonzero cumprod cumsum delete diag diagonal diff dot einsum empty empty_like errstate expand_dims eye "
    "fill fill_diagonal flatnonzero flatten flip fromiter full full_like hstack identity indices inner insert "
    "intersect1d isin item ix_ kron lexsort max mean meshgrid min moveaxis ndenumerate ndim ndindex nonzero ones ones_like "
    "outer prod put put_along_axis putmask ravel repeat reshape roll setdiff1d shape size sort split squeeze stack sum "
    "swapaxes take take_along_axis tensordot tile tolist trace transpose tril triu union1d unique unravel_index "
    "vstack where zeros zeros_like arange array_equal bincount"
)
_CONTAINERS = (list, tuple, dict, set, frozenset, str, range, int, collections.deque)
_CHANCE = ("random", "secrets", "uuid", "time", "datetime", "numpy.random", "posix.urandom", "posix.getpid")
_DTYPE_PLACE = dict.fromkeys(
    ["array", "asarray", "asanyarray", "ascontiguousarray", "empty", "empty_like"], 1
)
_DTYPE_PLACE |= dict.fromkeys(["fromiter", "ones", "ones_like", "zeros", "zeros_like", "identity"], 1) | {
    "full": 2,
    "full_like": 2,
}


def _array(x: Any) -> Any:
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
        return builtin(items, **{name: _callback(value) for name, value in options.items()})

    return function


def _float(x: Any = 0) -> Any:
    """The value is followed further, to find branches on it, but a float is where a proof stops."""
    x = x[()] if isinstance(x, SymbolicArray) and not x.ndim else x
    if isinstance(x, Symbolic):
        x.plain("calls float()")
        return x
    return lift(float(x))


def _as_real(x: Any) -> Any:
    """A real object of the same type, for questions about types."""
    if isinstance(x, Symbolic):
        return np.float64(0)
    return np.zeros(x.shape) if isinstance(x, SymbolicArray) else x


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

    return np.asarray(np.frompyfunc(one, 2, 1)(np.asarray(_array(a)), np.asarray(_array(b))), dtype=bool)[()]


def _nan_to_num(x: Any, *, nan: Any = 0, posinf: Any = None, neginf: Any = None) -> Any:
    largest = np.finfo(float).max
    special = {
        "nan": nan,
        "inf": largest if posinf is None else posinf,
        "-inf": -largest if neginf is None else neginf,
    }
    replace = np.frompyfunc(lambda cell: cell if cell.is_finite else lift(special[str(cell.term)]), 1, 1)
    return wrapped(replace(np.asarray(_array(x))))


def _nansum(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return _nan_to_num(x, posinf=math.inf, neginf=-math.inf).sum(axis=axis, keepdims=keepdims)


def _logsumexp(a: Any, axis: Any = None, b: Any = None, keepdims: bool = False) -> Any:
    weights = np.exp(_array(a)) if b is None else np.exp(_array(a)) * _array(b)
    return np.log(np.add.reduce(_array(weights), axis=axis, keepdims=keepdims))


def _softmax(x: Any, axis: Any = None) -> Any:
    weights = np.exp(_array(x))
    return weights / weights.sum(axis=axis, keepdims=True)


def _entropy(pk: Any, qk: Any = None, base: Any = None, axis: Any = 0) -> Any:
    from scipy import special

    p, q = (None if x is None else _array(x) / _array(x).sum(axis=axis, keepdims=True) for x in (pk, qk))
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
        else _array(array).copy()
    )


REPLACED: dict[str, Callable[..., Any]] = {
    "builtins.float": _float,
    "builtins.max": _extreme(max, sym.maximum),
    "builtins.min": _extreme(min, sym.minimum),
    "builtins.isinstance": lambda x, kind: isinstance(_as_real(x), kind),
    **{
        f"math.{name}": _of_math(name)
        for name in "exp expm1 log2 log10 log1p sqrt fabs isnan isinf isfinite".split()
    },
    "math.log": _math_log,
    "math.pow": _of_math("power"),
    "math.fsum": lambda items: sum(items, lift(0)),
    "math.isclose": _math_isclose,
    "operator.truediv": lambda a, b: divide(a, b),
    "numpy.float64": lambda x=0: lift(x) if isinstance(x, sym.NUMBERS) else _array(x).copy(),
    "numpy.finfo": lambda dtype: np.finfo(dtype),
    "numpy.isscalar": lambda x: np.isscalar(_as_real(x)),
    "numpy.isclose": _isclose,
    "numpy.allclose": lambda *arguments, **options: bool(np.all(_isclose(*arguments, **options))),
    "numpy.nan_to_num": _nan_to_num,
    "numpy.nansum": _nansum,
    "numpy.astype": _astype,
    "scipy.softmax": _softmax,
    "scipy.log_softmax": lambda x, axis=None: _array(x) - _logsumexp(x, axis, keepdims=True),
    "scipy.logsumexp": _logsumexp,
    "scipy.entropy": _entropy,
}
_UNCHANGED = {f"{module}.{name}" for module, names in UNCHANGED.items() for name in names.split()}
_ON_ARRAYS = {f"numpy.{name}" for name in ON_ARRAYS.split()}


def divide(a: Any, b: Any) -> Any:
    """Python's `/`, but exact for integers too."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return apply_ufunc(np.divide, "__call__", a, b)
    if isinstance(a, int) and isinstance(b, int) and b == 0:
        raise ZeroDivisionError("division by zero")
    return sym.divide(a, b) if isinstance(a, int | np.integer) and isinstance(b, int | np.integer) else a / b


def dtype_of(x: Any) -> Any:
    return _as_real(x).dtype


def stand_in(function: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if _is_the_users(function) or isinstance(owner, Symbolic):
        return function
    if isinstance(function, np.ufunc) and "(vectorized)" not in function.__name__:
        return partial(apply_ufunc, function, "__call__")
    if isinstance(owner, np.ufunc):
        return partial(apply_ufunc, owner, function.__name__)
    if isinstance(owner, _CONTAINERS) or (isinstance(owner, type) and issubclass(owner, _CONTAINERS)):
        return partial(_with_callbacks, function) if function.__name__ == "sort" else function
    full_name = _full_name(function, owner)
    name = f"{full_name.partition('.')[0]}.{full_name.rpartition('.')[2]}"
    is_method = isinstance(owner, np.ndarray | np.generic)
    if full_name.startswith(_CHANCE):
        return partial(_by_chance, function, full_name)
    if name in REPLACED and not full_name.startswith(("numpy.ma.", "scipy.stats._distn")):
        return partial(REPLACED[name], owner) if is_method else REPLACED[name]
    if name in _ON_ARRAYS and not full_name.startswith(("numpy.ma.", "numpy.linalg")):
        return partial(_on_arrays, function)
    if name in _UNCHANGED:
        return partial(_with_callbacks, function)
    return partial(_untraced, function, full_name)


def _is_the_users(function: Any) -> bool:
    """Code that is traced itself, or that only leads to such code."""
    if isinstance(function, MethodType):
        return _is_the_users(function.__func__)
    if isinstance(function, FunctionType):
        module = function.__module__ or ""
        ours = module.startswith(("lexproof.theory.", __package__))
        return (
            ours
            or "__lexproof__" in function.__globals__
            or (function.__code__.co_filename == "<string>" and module != "builtins")
        )
    if isinstance(function, partial):
        return _is_the_users(function.func)
    if hasattr(function, "cache_info"):
        return _is_the_users(function.__wrapped__)
    kind = function if isinstance(function, type) else type(function)
    if kind is function and issubclass(kind, BaseException):
        return True
    module = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return (
        is_users(module)
        or kind.__module__.startswith("lexproof.theory.")
        or kind.__name__ in ("itemgetter", "attrgetter")
    )


def _full_name(function: Any, owner: Any) -> str:
    if isinstance(owner, np.ndarray | np.generic):
        return f"numpy.{'ma.' * isinstance(owner, np.ma.MaskedArray)}{function.__name__}"
    bound = isinstance(function, BuiltinFunctionType | MethodType) and not isinstance(
        owner, ModuleType | None
    )
    home = (owner if isinstance(owner, type) else type(owner)) if bound else function
    module = getattr(home, "__module__", None) or type(function).__module__
    return f"{module.lstrip('_')}.{getattr(function, '__name__', type(function).__name__)}"


def _callback(value: Any) -> Any:
    """A function that a library will call goes through the same door as any other."""
    harmless = isinstance(value, type) and (value.__module__ == "builtins" or issubclass(value, np.generic))
    return stand_in(value) if callable(value) and not harmless else value


def _with_callbacks(function: Any, /, *arguments: Any, **options: Any) -> Any:
    return function(*map(_callback, arguments), **{name: _callback(value) for name, value in options.items()})


def _on_arrays(function: Any, /, *given: Any, **options: Any) -> Any:
    name, arguments = function.__name__, list(given)
    place = _DTYPE_PLACE.get(name, len(arguments))
    if len(arguments) > place:
        options["dtype"] = arguments.pop(place)
    dtype = options.get("dtype")
    if name in ("arange", "bincount"):  # of integers alone
        arguments, options = (
            plain(arguments, f"calls {name}"),
            {k: plain(v, f"calls {name}") for k, v in options.items()},
        )
    elif dtype is not None and np.dtype(dtype).kind == "f":
        check_dtype(dtype)
        options["dtype"] = object
    elif name == "empty" and dtype is None:
        options["dtype"] = object
    if name not in ("array", "asarray", "fromiter", "full"):
        arguments = [
            _array(x) if isinstance(x, list) and x and is_real(x) and not isinstance(x[0], np.ndarray) else x
            for x in arguments
        ]
    result = _with_callbacks(function, *arguments, **options)
    if name in ("fill", "fill_diagonal", "copyto", "put", "putmask", "put_along_axis"):
        wrapped(
            function.__self__ if isinstance(getattr(function, "__self__", None), np.ndarray) else arguments[0]
        )
    return result if dtype is object else wrapped(result)


def _by_chance(function: Any, name: str, /, *arguments: Any, **options: Any) -> Any:
    # Making a generator draws nothing from it.
    if name.rpartition(".")[2] not in ("seed", "default_rng", "Random", "RandomState"):
        Trace.current.leave(f"calls {name}, whose result can change from run to run")
        Trace.current.by_chance = Trace.current.gaps[-1]
    return _plainly(function, name, arguments, options)


def _untraced(function: Any, name: str, /, *arguments: Any, **options: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if not name.startswith("logging."):
        Trace.current.leave(f"calls {name.removeprefix('builtins.')}, which is not traced")
    if isinstance(owner, SymbolicArray):
        function = getattr(plain(owner, f"calls {name}"), function.__name__)
    return _plainly(function, name, arguments, options)


def _plainly(function: Any, name: str, arguments: Any, options: dict[str, Any]) -> Any:
    what = f"calls {name}"
    return wrapped(
        function(*(plain(x, what) for x in arguments), **{k: plain(v, what) for k, v in options.items()})
    )
