"""The inputs on which a rewrite is sampled."""

import re
import shlex
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

from .contracts import Contract
from .inputs import Reals
from .signatures import Case
from .subjects import Subject

HYPOTHESIS_CASES = 40
EXTREME_CASES = 120
MAX_SOURCE_BYTES = 1_000_000
_NUMBER = re.compile(rb"(?<![\w.])(?:\d+\.\d*|\.\d+|\d+)(?:[eE][+-]?\d{1,3})?")


def cases(contract: Contract, subject: Subject, seed: int, count: int) -> Iterator[Case]:
    """Our own draws, which are quick and favour edges; then those of Hypothesis, with its own odd floats."""
    random, own = Random(seed), list(contract.signature.cases(seed, count))
    pointed_to = _around(_numbers_in(subject))
    later = own[20:] + [_planted(contract, case, pointed_to, random) for case in own[20::5] if pointed_to]
    later += [contract.signature.extreme(random) for _ in range(EXTREME_CASES)]
    random.shuffle(later)  # slow code runs out of time, so it must meet large cases early too
    yield from own[:20] + later[:20]
    for case in later[:8]:
        yield from _one_change_each(contract, case, random)
    yield from later[20:]
    yield from _by_hypothesis(contract, seed)


def with_each_shape_reused(contract: Contract, drawn: Iterator[Case], seed: int) -> Iterator[Case]:
    """For JAX, which compiles for each new shape and then runs a hundred times faster."""
    random = Random(seed)
    for case in drawn:
        yield case
        for _ in range(9):
            reals = {
                name: kind.varied(None, random, case.sizes) for name, kind in contract.signature.reals.items()
            }
            yield Case(case.sizes, case.values | reals)


def _one_change_each(contract: Contract, case: Case, random: Random) -> Iterator[Case]:
    """The case again, and with each input changed alone, to show a cache whose key leaves one out."""
    yield case
    for name, kind in contract.signature.parameters.items():
        yield Case(case.sizes, {**case.values, name: kind.varied(case.values[name], random, case.sizes)})


def _numbers_in(subject: Subject) -> list[float]:
    """Code that cannot be traced still shows its thresholds, in any language."""
    files = [subject.file] if subject.file else map(Path, shlex.split(subject.command))
    small = (f for f in files if len(f.name) < 256 and f.is_file() and f.stat().st_size < MAX_SOURCE_BYTES)
    return list(dict.fromkeys(float(text) for file in small for text in _NUMBER.findall(file.read_bytes())))


def _around(numbers: list[float]) -> list[float]:
    """Each number, points just beside it, and the middle of each narrow gap between two."""
    middles = [(a + b) / 2 for a, b in pairwise(sorted(numbers)) if b - a < 0.01 * b]
    sizes = [x * factor for x in numbers for factor in (1, 1, 1 - 1e-7, 1 + 1e-7)] + middles * 8
    return [sign * size for size in sizes for sign in (1, -1)]


def _planted(contract: Contract, case: Case, numbers: list[float], random: Random) -> Case:
    def plant(name: str, kind: Reals, x: float) -> float:
        fitting = [number for number in chosen if kind.low <= number <= kind.high]
        return fitting[0] if fitting and random.random() < 0.5 else x

    chosen = random.choices(numbers, k=12)
    return Case(case.sizes, contract.signature.with_numbers(case.values, plant))


def _by_hypothesis(contract: Contract, seed: int) -> list[Case]:
    import hypothesis
    from hypothesis import configuration, strategies

    found = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=HYPOTHESIS_CASES,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.randoms(use_true_random=False))
    def collect(random: Random) -> None:
        found.append(contract.signature.draw(random, 4))

    with tempfile.TemporaryDirectory() as scratch:  # or it leaves a folder where the user works
        configuration.set_hypothesis_home_dir(scratch)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(None)
    return found
