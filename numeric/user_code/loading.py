"""Loading the Python file that a user names."""

import ast
import importlib.util
import sys
import traceback
from contextlib import redirect_stdout
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from ...proofs.errors import InputError
from ..files import check_file


class FreshLoader(SourceFileLoader):
    """Reads the source every time: Python's cache misses an edit made within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class RewritingLoader(FreshLoader):
    """Runs the source as `rewritten` changes it, with the `hooks` that it then calls among its globals."""

    hooks: ClassVar[dict[str, Any]]

    def rewritten(self, tree: ast.Module) -> Any:
        raise NotImplementedError

    def get_code(self, fullname: str) -> CodeType:
        tree = self.rewritten(ast.parse(self.get_data(self.path), self.path))
        return self.source_to_code(ast.fix_missing_locations(tree), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self.hooks)
        super().exec_module(module)


def import_root(path: Path) -> tuple[Path, str]:
    """The folder from which a file is imported, and its name from there."""
    root = path.parent
    while (root / "__init__.py").is_file():
        root = root.parent
    return root, ".".join(path.relative_to(root).with_suffix("").parts)


def load_file(
    path: Path, loader: type[SourceFileLoader] = FreshLoader, package: str | None = None
) -> ModuleType:
    """Run the file as a module that can import its neighbours, as a script or within its package."""
    path = path.resolve()
    check_file(path)
    root, name = (path.parent, f"{package}.{path.stem}") if package else import_root(path)
    sys.path[:0] = [str(path.parent), str(root)]
    sys.path.append(str(Path.cwd()))
    name = f"{name}_" if name in sys.modules or name == "__main__" else name
    spec = importlib.util.spec_from_loader(name, loader(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        with redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(
            f"{place}: importing it raised {type(error).__name__}: {error}",
            'Mend that. What only a script should do belongs under `if __name__ == "__main__":`.',
        ) from None
    return module
