"""What a traced function gets in place of each function that it calls.

A call to anything that is not listed here, a stand-in or the user's own runs on plain values, and rules
out a proof.
"""

import collections
import sys
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..user_code.worlds import is_users
from .arrays import SymbolicArray, apply_ufunc, check_dtype, is_real, plain, wrapped
from .stand_ins import REPLACED, as_array
from .symbolic import NOT_TRACED, Symbolic, Trace

# These only move values about, or reach them through Python's operators, so they run as they are.
UNCHANGED = {
    "builtins": "abs all any bool dict divmod enumerate filter frozenset int iter len list map next pow "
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
    "operator": "mul neg pow lt le gt ge eq ne getitem itemgetter attrgetter index",
    "typing": "cast",
    "warnings": "catch_warnings simplefilter filterwarnings warn",
}
ON_ARRAYS = """
    all amax amin any append apply_along_axis arange argmax argmin argpartition argsort argwhere array
    array_equal array_split asanyarray asarray ascontiguousarray atleast_1d atleast_2d bincount block
    broadcast_arrays broadcast_shapes broadcast_to choose clip column_stack compress concat concatenate copy
    copyto count_nonzero cumprod cumsum cumulative_prod cumulative_sum delete diag diag_indices diagflat
    diagonal diff dot dstack dtype einsum empty empty_like errstate expand_dims extract eye fill
    fill_diagonal flatnonzero flatten flip fliplr flipud fromiter full full_like hsplit hstack identity
    indices inner insert int64 intersect1d intp isin issubdtype item iterable ix_ kron lexsort
    matrix_transpose max mean meshgrid min moveaxis ndenumerate ndim ndindex nonzero ones ones_like outer
    pad partition permute_dims prod ptp put put_along_axis putmask ravel ravel_multi_index repeat reshape
    resize roll searchsorted select setdiff1d setxor1d shape size sort split squeeze stack sum swapaxes take
    take_along_axis tensordot tile tolist trace transpose tri tril tril_indices triu triu_indices union1d
    unique unravel_index unstack vdot vsplit vstack where zeros zeros_like
"""
_CONTAINERS = (list, tuple, dict, set, frozenset, str, range, int, collections.deque)
_CHANCE = ("random", "secrets", "uuid", "time", "datetime", "numpy.random", "posix.urandom", "posix.getpid")
_DTYPE_PLACE = dict.fromkeys(
    ["array", "asarray", "asanyarray", "ascontiguousarray", "empty", "empty_like"], 1
)
_DTYPE_PLACE |= dict.fromkeys(["fromiter", "ones", "ones_like", "zeros", "zeros_like", "identity"], 1) | {
    "full": 2,
    "full_like": 2,
}


_UNCHANGED = {f"{module}.{name}" for module, names in UNCHANGED.items() for name in names.split()}
_ON_ARRAYS = {f"numpy.{name}" for name in ON_ARRAYS.split()}


def stand_in(function: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if _is_the_users(function) or isinstance(owner, Symbolic):
        return function
    if source := _source_of_compiled(function):
        Trace.current.leave(f"calls {function.__name__}, which is compiled")
        return stand_in(source)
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
    if name in ("builtins.max", "builtins.min"):
        return partial(_with_callbacks, REPLACED[name])
    if name in REPLACED and not full_name.startswith(("numpy.ma.", "scipy.stats._distn")):
        return partial(REPLACED[name], owner) if is_method else REPLACED[name]
    if name in _ON_ARRAYS and not full_name.startswith(("numpy.ma.", "numpy.linalg")):
        return partial(_on_arrays, function)
    if name in _UNCHANGED:
        return partial(_with_callbacks, function)
    return partial(_untraced, function, full_name)


def _source_of_compiled(function: Any) -> Any:
    """Python code much like a routine of JAX or numba. It shows branches, and proves nothing."""
    module, name = getattr(function, "__module__", None) or "", getattr(function, "__name__", "")
    if module.startswith("jax."):
        return (hasattr(np, name) and "numpy" in module and getattr(np, name)) or REPLACED.get(
            f"scipy.{name}"
        )
    return type(function).__name__ in ("PjitFunction", "CPUDispatcher") and function.__wrapped__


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
    return (
        is_users(getattr(sys.modules.get(kind.__module__), "__file__", None))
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
    elif dtype is not None and np.dtype(dtype).kind in ("fO" if is_real(arguments) else "f"):
        check_dtype(dtype)
        options["dtype"] = object
    elif name == "empty" and dtype is None:
        options["dtype"] = object
    if name not in ("array", "asarray", "fromiter", "full"):
        arguments = [
            as_array(x)
            if isinstance(x, list) and x and is_real(x) and not isinstance(x[0], np.ndarray)
            else x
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
    if name.startswith("logging.") and name.endswith(("debug", "info", "warning")):
        return None  # like a print, it cannot come back
    if not name.startswith("logging."):
        Trace.current.leave(f"calls {name.removeprefix('builtins.')}, {NOT_TRACED}")
    if isinstance(owner, SymbolicArray):
        function = getattr(plain(owner, f"calls {name}"), function.__name__)
    return _plainly(function, name, arguments, options)


def _plainly(function: Any, name: str, arguments: Any, options: dict[str, Any]) -> Any:
    what = f"calls {name}"
    return wrapped(
        function(*(plain(x, what) for x in arguments), **{k: plain(v, what) for k, v in options.items()})
    )
