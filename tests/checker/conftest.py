import textwrap

# Checks run in forked processes, so what is imported here is imported once.
import hypothesis  # noqa: F401
import pytest
import scipy.stats  # noqa: F401
import z3  # noqa: F401

LISTENER = """
import numpy as np

def listener(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return meaning / meaning.sum()
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a user's file in a folder of their own, and work there."""
    monkeypatch.chdir(tmp_path)

    def file(name, text=LISTENER):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return name

    file.listener = LISTENER
    return file
