"""The manual's examples run, and print what it shows."""

import importlib
import importlib.util
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", "CHANGELOG.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if re.search("```(python|console)", text_of(page))])
def test_examples(page, lexproof, need, tmp_path, monkeypatch):
    if page == "docs/game.md":
        need(importlib.util.find_spec("jax"), "JAX")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {"__name__": "__main__"}
    for language, block in re.findall(r"(?ms)^```(python|console)\n(.*?)^```", text_of(page)):
        if language == "python":
            exec(block, names)
            continue
        for command, shown in re.findall(r"(?m)^\$ lexproof (.*)\n((?:(?!\$ ).*\n)*)", block):
            if ".R:" in command:
                need(shutil.which("Rscript"), "R")
            run = lexproof(*shlex.split(command, comments=True))
            assert run.code == command.endswith("# exits 1"), (command, run.out, run.err)
            assert shown in run.out, command


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", text_of(page)):
        file = (ROOT / page).parent / target if target else ROOT / page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    ("module", "names"), re.findall(r"(?m)^\| `(.*?)` \| (.*?) \|", text_of("docs/api.md"))
)
def test_the_api_is_there(module, names, need):
    if module.endswith((".game", ".rounds")):
        need(importlib.util.find_spec("jax"), "JAX")
    assert set(re.findall(r"`(\w+)`", names)) <= set(dir(importlib.import_module(module)))
