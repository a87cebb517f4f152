"""Each function in the three files of rewrites gets the verdict that its name says."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest

from lexproof.numeric.checker import check, jobs, proving

HERE = Path(__file__).parent
FUNCTIONS = [
    f"{file}:{name}"
    for file in ("samples.py", "rewrites.py", "tricky.py")
    for name in re.findall(r"(?m)^def ([a-z][a-z_]+?__\w+)\(", (HERE / file).read_text(encoding="utf-8"))
]


def named(kind):
    return [function for function in FUNCTIONS if f"__{kind}" in function]


def checked(function):
    """To save time, most proofs skip the optional shapes and sample briefly. A fault gets the defaults."""
    in_full = function.startswith("samples") or "__bad" in function
    with (
        patch.object(proving, "WORK", proving.WORK if in_full else 500),
        patch.object(jobs, "SAMPLING_SECONDS", jobs.SAMPLING_SECONDS if in_full else 2),
    ):
        return check(function.partition(":")[2].partition("__")[0], str(HERE / function))


@pytest.mark.parametrize("function", named("ok"))
def test_a_good_rewrite_is_proved(function):
    result = checked(function)
    assert (result.verdict, result.reason) == ("proved", "")
    assert all(invariant["holds"] for invariant in result.invariants)
    assert all(shape in result.scope for shape in result.shapes)


@pytest.mark.parametrize("function", named("bad"))
def test_a_fault_is_caught_with_its_cause(function):
    result = checked(function)
    assert (result.verdict, result.cause) == (
        "differs",
        "floating-point" if "_float_" in function else "model",
    )


@pytest.mark.parametrize("function", named("unsure"))
def test_code_that_leaves_the_trace_or_keeps_state_is_never_proved(function):
    result = checked(function)
    assert result.verdict == "sampled"
    assert re.search(r"line \d+|keeps state", result.reason)


@pytest.mark.parametrize("function", named("unproved"))
def test_code_that_can_tell_symbols_from_numbers_is_never_proved(function):
    assert checked(function).verdict != "proved"


def test_seeding_by_position_breaks_relabelling():
    result = checked("samples.py:uncfam__bad_seeds_by_position")
    assert {"name": "relabelling_commutes", "holds": False} in result.invariants
    assert len(result.counterexample["input"]["trials"]) <= 2
