import textwrap

# Checks run in forked processes, so what is imported here is imported once.
import pytest
import scipy.stats  # noqa: F401
import z3  # noqa: F401

from lexproof.numeric.checker import CONTRACTS, sampling

LISTENER = """
import numpy as np

def listener(lexicon, words):
    meaning = lexicon[words].prod(axis=0)
    return meaning / meaning.sum()
"""


@pytest.fixture(scope="session", autouse=True)
def hypothesis_has_started():
    """Its first run reads every source file, which each forked check would do again."""
    sampling._by_hypothesis(CONTRACTS["listener"], 0)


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
