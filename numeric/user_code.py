"""Loading the Python file that a user names."""

import importlib.util
import sys
import traceback
from contextlib import redirect_stdout
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from ..proofs.errors import InputError


def load_file(path: Path, loader: type[SourceFileLoader] = SourceFileLoader) -> ModuleType:
    """Run the file as a module that can import its neighbours, as a script or within its package."""
    path = path.resolve()
    if not path.is_file():
        raise InputError(f"There is no file {path}.", "Check the path.")
    root, packages = path.parent, list[str]()
    while (root / "__init__.py").is_file():
        root, packages = root.parent, [root.name, *packages]
    sys.path[:0] = [str(path.parent), str(root)]
    sys.path.append(str(Path.cwd()))
    name = ".".join([*packages, path.stem])
    name = f"{name}_" if name in sys.modules or name == "__main__" else name
    spec = importlib.util.spec_from_loader(name, loader(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        with redirect_stdout(sys.stderr):
            # From the source itself: Python's cache misses an edit made within the same second.
            exec(spec.loader.source_to_code(path.read_bytes(), str(path)), vars(module))  # type: ignore[attr-defined]
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        raise InputError(
            f"{path}{f', line {lines[-1]}' if lines else ''}: importing it raised {type(error).__name__}: {error}",
            'The file must import without error. Put what only a script should do under `if __name__ == "__main__":`.',
        ) from None
    return module
