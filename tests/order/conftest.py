"""The two simple speakers, written afresh from the paper in exact arithmetic, to hold `order` against."""

import math
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
from flint import fmpq

from lexproof.numeric.order import scene

OUTCOMES = {1: "size-first", -1: "color-first", 0: "tie"}


def ratio(speaker, objects, s, c, beta=1, unused=()):
    """The first object is the target."""
    kinds, (size, color) = Counter(objects), objects[0]
    words = {word: (axis, (s, c)[axis]) for thing in kinds for axis, word in enumerate(thing)}
    words |= dict.fromkeys(unused, (1, c))

    def meaning(word, thing):
        """Times the reliability's denominator, which the listener divides out."""
        if word is None:  # the noun
            return 1
        axis, reliability = words[word]
        hits, total = reliability.as_integer_ratio()
        return hits if thing[axis] == word else total - hits

    @cache
    def utility(*prefix):
        weights = {thing: math.prod(meaning(word, thing) for word in prefix) for thing in kinds}
        return fmpq(weights[objects[0]], sum(kinds[thing] * weights[thing] for thing in kinds)) ** beta

    def step(*prefix):
        rivals = sum(utility(*prefix[:-1], word) for word in [*words, None]) if speaker == "stepwise" else 1
        return utility(*prefix) / rivals

    first, second = (step(a) * step(a, b) * step(a, b, None) for a, b in [(size, color), (color, size)])
    return Fraction(int((first / second).p), int((first / second).q))


def holds(condition, s, c):
    values = {name: fmpq(*x.as_integer_ratio()) for name, x in {"s": s, "c": c}.items()}
    return eval(compiled(condition), {"fmpq": fmpq, **values})


@cache
def compiled(condition):
    return compile(re.sub(r"(?<!\*\*)\b\d+", r"fmpq(\g<0>)", condition), "condition", "eval")


@pytest.fixture(scope="session")
def exact_ratio():
    return ratio


@pytest.fixture(scope="session")
def check():
    """Hold a result against exact arithmetic, at its witnesses and at points of its region."""

    def run(result, speaker, objects, points, inside=lambda s, c: True, beta=1):
        def outcome(s, c):
            gap = ratio(speaker, objects, s, c, beta) - 1
            return OUTCOMES[(gap > 0) - (gap < 0)]

        assert points
        if result.verdict != "mixed":
            assert {outcome(s, c) for s, c in points} == {result.verdict}, (objects, result)
            assert (result.condition, result.witnesses) == (None, [])
            return
        assert len({witness.order for witness in result.witnesses}) == len(result.witnesses) == 2
        for witness in result.witnesses:
            assert 0.5 < witness.s < 1 and 0.5 < witness.c < 1 and inside(witness.s, witness.c)
            assert outcome(witness.s, witness.c) == witness.order, (objects, result)
            assert holds(result.condition, witness.s, witness.c) == (witness.order == "size-first")
        for s, c in points:
            assert holds(result.condition, s, c) == (outcome(s, c) == "size-first"), (objects, result, s, c)

    return run


@pytest.fixture
def scene_a():
    return scene([("big", "blue"), ("small", "blue"), ("small", "green"), ("small", "red")], name="A")


@pytest.fixture
def scene_b():
    return scene([("big", "blue"), ("big", "green"), ("small", "blue"), ("small", "green")], name="B")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="scenes.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save
