import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest

from lexproof.cli.report import render, report_contents

OWN = '''"""A discount curve."""

from lexproof.proofs import Positive, given, named, theorem

print("a file may print")


def discount(k, delay):
    print("and so may a model")
    return 1 / (1 + k * delay)


def value(amount, k, delay):
    return amount * discount(k, delay)


@theorem(source="Mazur (1987)")
def waiting_costs(k: Positive, delay: Positive):
    """Any delay lowers the value."""
    return named("D", discount(k, delay)) < 1


@theorem(uses=[waiting_costs])
def more_is_better(k: Positive, delay: Positive, a: Positive, b: Positive):
    return given(a > b).then(value(a, k, delay) > value(b, k, delay))
'''


@pytest.fixture(scope="session")
def ours(proved):
    with patch("lexproof.numeric.suite.prove", lambda theorems, **_: [proved[t.name] for t in theorems]):
        return report_contents()


@pytest.fixture(scope="session")
def our_page(ours):
    return render(ours, "html")


@pytest.fixture(scope="session")
def hostile():
    return report_contents(Path(__file__).with_name("hostile_theorems.py"))


@pytest.fixture
def own(tmp_path, monkeypatch):
    """A user's file, in the current folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "discount.py").write_text(OWN)
    return tmp_path / "discount.py"


@pytest.fixture
def browser(need, tmp_path):
    """Open a page in a frame of the given width, and give what an async script returns there."""
    chromium = shutil.which("chromium")
    need(chromium, "Chromium")

    def run(page, script, width=1200):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        (tmp_path / "frame.html").write_text(
            f"""<meta charset="utf-8"><pre></pre><script>
            async function probe(window, document) {{ {script} }}
            async function show(frame) {{
                const result = await probe(frame.contentWindow, frame.contentDocument).catch(String);
                document.querySelector("pre").textContent = JSON.stringify(result);
            }}</script><iframe src="page.html" width="{width}" height="800" onload="show(this)"></iframe>""",
            encoding="utf-8",
        )
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--allow-file-access-from-files",
            "--virtual-time-budget=5000",
            f"--user-data-dir={tmp_path / 'profile'}",
            *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        ]
        command = [chromium, *flags, "--dump-dom", (tmp_path / "frame.html").as_uri()]
        dumped = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
        return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dumped.stdout, re.DOTALL)[1]))

    return run


@pytest.fixture
def pdflatex(need):
    """Compile a file, and give the log and the text of the PDF."""
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex or pdftotext")

    def run(path):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", path.name]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, errors="replace", timeout=120)
        assert done.returncode == 0, done.stdout[-2000:]
        text = subprocess.check_output(["pdftotext", path.with_suffix(".pdf"), "-"], encoding="utf-8")
        return path.with_suffix(".log").read_text(errors="replace"), " ".join(text.split())

    return run
