"""The package's structure, and that it works once installed."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest

LAYERS = ["theory", "proofs", "numeric", "cli"]


def imports(root, folder):
    for file in (root / folder).rglob("*.py"):
        package = ".".join(["lexproof", *file.parent.relative_to(root).parts])
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            if isinstance(node, ast.ImportFrom):
                module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(root, layer):
    used = {name.split(".")[1] for name in imports(root, layer) if name.startswith("lexproof.")}
    assert layer in used
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_the_kernel_imports_nothing_untrusted(root):
    ours = [name for name in imports(root, "proofs/kernel") if name.startswith("lexproof.")]
    assert ours
    assert all(name.startswith(("lexproof.proofs.kernel.", "lexproof.theory.numbers")) for name in ours)


def test_every_folder_is_packaged(root):
    folders = {file.parent.relative_to(root) for layer in LAYERS for file in (root / layer).rglob("*.py")}
    listed = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(["lexproof", *folder.parts]) for folder in folders}


def test_help_loads_no_heavy_library():
    code = "import sys, lexproof.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sympy", "z3", "scipy", "numba", "jax", "matplotlib"} & set(loaded.split())


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_outside_the_checkout(root, tmp_path, need, route):
    need(uv := os.environ.get("UV") or shutil.which("uv"), "uv")
    source, venv = tmp_path / "source", tmp_path / "venv"

    def run(*command, cwd=source):
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    for layer in LAYERS:
        shutil.copytree(root / layer, source / layer, ignore=shutil.ignore_patterns("__pycache__"))
    for file in "pyproject.toml", "README.md":
        shutil.copy(root / file, source)
    if route == "wheel":
        run(uv, "build", "--wheel")
        (package,) = source.glob("dist/*.whl")
    else:
        for step in "init", "add .", "-c user.name=test -c user.email=test@example.org commit -m all":
            run("git", *step.split())
        package = f"git+{source.as_uri()}"
    run(uv, "venv", "--python", sys.executable, venv)
    run(uv, "pip", "install", "--python", venv, "--no-deps", package)
    shutil.rmtree(source)
    # The dependencies are borrowed. Their folder's own .pth files are not run, so the checkout stays out.
    (site,) = venv.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(venv / "bin/python", "-c", "import lexproof.theory as t; print(t.__file__)", cwd=tmp_path)
    assert where.startswith(str(site))
    assert "1 of 1 proved" in run(venv / "bin/lexproof", "prove", "size_first_boundary_A", cwd=tmp_path)
    assert "proved" in run(venv / "bin/lexproof", "show", "rich_get_richer", cwd=tmp_path)
    assert {file.name for file in site.glob("lexproof/**/*.*")} >= {
        "adapter.R",
        "report.html.jinja",
        "py.typed",
    }
