"""Loading a user's file with its neighbours, so that two versions of them can live in one process."""

import sys
import sysconfig
from collections.abc import Callable, Sequence
from functools import cache, reduce
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from ...proofs.errors import InputError
from .loading import FreshLoader, load_file

_OURS = tuple(
    str(Path(__file__).parents[2] / layer) + "/" for layer in ("theory", "proofs", "numeric", "cli")
)
_named: set[str] = set()


def is_users(file: str | None) -> bool:
    """Whether a file is the user's own code, as against a library's."""
    return file is not None and (file in _named or _is_outside_libraries(file))


def name_as_users(file: str) -> None:
    """For a file that the user names, wherever it lies."""
    _named.add(file)


@cache
def _is_outside_libraries(file: str) -> bool:
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return (
        file.endswith(".py") and not installed and not file.startswith((sysconfig.get_path("stdlib"), *_OURS))
    )


class World:
    """Inside `with`, the user's modules are this world's own."""

    def __init__(self, loader: type[SourceFileLoader] = FreshLoader) -> None:
        self.loader, self.path = loader, list(sys.path)
        self.modules: dict[str, ModuleType] = {}
        self._ours: set[str] = set()
        files = {
            name: getattr(module, "__dict__", {}).get("__file__")
            for name, module in list(sys.modules.items())
        }
        self._outside = [
            n
            for n, file in files.items()
            if is_users(file) and n != "__main__" and not n.startswith("lexproof.")
        ]

    def __enter__(self) -> None:
        self._hidden = {name: sys.modules.pop(name) for name in self._outside if name in sys.modules}
        self._path, sys.path = sys.path, self.path
        sys.modules.update(self.modules)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        self.modules = {name: sys.modules.pop(name) for name in self._ours if name in sys.modules}
        sys.modules.update(self._hidden)
        sys.path = self._path

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and is_users(spec.origin):
            spec.loader = self.loader(name, spec.origin)
            self._ours.add(name)
        elif (
            spec
            and not spec.origin
            and any(is_users(f"{place}/x.py") for place in spec.submodule_search_locations or ())
        ):
            self._ours.add(name)  # a folder with no __init__.py
        return spec

    def load(self, file: Path, package: str | None = None) -> ModuleType:
        name_as_users(str(file.resolve()))
        with self:
            module = load_file(file, self.loader, package)
            self._ours.add(module.__name__)
        return module

    def function(self, file: Path, name: str, package: str | None = None) -> Callable[..., Any]:
        module = self.load(file, package)
        try:
            found = reduce(getattr, name.split("."), module)
        except AttributeError:
            found = None
        if not callable(found):
            own = [
                k
                for k, v in vars(module).items()
                if callable(v) and getattr(v, "__module__", "") == module.__name__
            ]
            raise InputError(
                f"{file} has no function `{name}`.", f"It defines {', '.join(own[:12]) or 'none'}."
            )
        return found
