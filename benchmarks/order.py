"""Adjective order: the stepwise speaker against plain Z3, and how each cost grows.

    python benchmarks/order.py [--seed N]

Every scene is generated. Plain Z3 gets the same question as `order`: the signs that ratio − 1 can take in
the region, with the ratio as the model's functions build it. Both sides use every core. A scene that Z3
does not finish counts as its time limit, so each ratio is a lower bound.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import z3
from timing import lexproof

from lexproof.cli.output import print_table, write_csv
from lexproof.numeric.order import Scene, fit_ratings, order, scene
from lexproof.proofs.isolated import run_isolated
from lexproof.theory.incremental_rsa import NOUN, Sticker, ordering_ratio, sticker_context

Objects: TypeAlias = list[tuple[Any, str]]

SIZES = ["big", "small", "medium"]
COLORS = ["blue", "green", "red", "yellow", "black", "white"]
VERDICTS = ("size-first", "color-first", "tie", "mixed")
Z3_SECONDS = 10
Z3_SCENES = 8  # in each group


def random_scenes(draw: random.Random, count: int, measured: bool = False, most: int = 60) -> list[Objects]:
    def objects() -> Objects:
        sizes, colors = SIZES[: draw.choice([2, 2, 3])], COLORS[: draw.randint(2, 6)]
        return [
            (draw.randint(1, 20) if measured else draw.choice(sizes), draw.choice(colors))
            for _ in range(draw.randint(4, most))
        ]

    return [objects() for _ in range(count)]


def named(displays: list[Objects]) -> list[Scene]:
    return [scene(objects, name=str(k)) for k, objects in enumerate(displays)]


def timed(job: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, the seconds on the clock, and the processor's seconds, children included."""
    start, used = time.perf_counter(), sum(os.times()[:4])
    result = job()
    return result, time.perf_counter() - start, sum(os.times()[:4]) - used


def plain_z3(objects: Objects) -> str:
    s, c = z3.Reals("s c")
    stickers = Counter(Sticker(*pair) for pair in objects)
    sizes, colors = (sorted(set(words)) for words in zip(*stickers, strict=True))
    model = sticker_context(stickers, s, c, Sticker(*objects[0]), sizes, colors)
    # The model's 1 is s**0, which would only hinder Z3.
    context = replace(
        model, lexicon=lambda word, x: z3.RealVal(1) if word == NOUN else model.lexicon(word, x)
    )
    ratio = z3.simplify(ordering_ratio("stepwise", context, (*objects[0], NOUN)))
    found: list[str] = []
    for verdict, holds in {"size-first": ratio > 1, "color-first": ratio < 1, "tie": ratio == 1}.items():
        solver = z3.Solver()
        solver.add(2 * c > 1, c < s, s < 1, holds)
        answer = solver.check()
        if answer == z3.unknown:
            return "unknown"
        found += [verdict] * (answer == z3.sat)
        if len(found) > 1:
            return "mixed"
    return found[0]


def against_z3(draw: random.Random) -> None:
    """A mixed scene needs only two points, and one with a single order needs a proof, so they are apart."""
    decide = partial(order, speaker="stepwise", given="s > c")
    pool = random_scenes(draw, 10 * Z3_SCENES)
    is_mixed = [result.verdict == "mixed" for result in decide(named(pool))]
    rows, weighted = [], [0.0, 0.0]
    for group, mixed in ("one order", False), ("mixed", True):
        members = [objects for objects, kind in zip(pool, is_mixed, strict=True) if kind == mixed]
        displays = members[:Z3_SCENES]
        theirs, _, slow = timed(partial(run_isolated, [partial(plain_z3, x) for x in displays], Z3_SECONDS))
        ours, _, fast = timed(partial(decide, named(displays)))
        finished = [(a, b.verdict) for a, b in zip(theirs, ours, strict=True) if a in VERDICTS]
        if any(a != b for a, b in finished):
            sys.exit(f"Z3 and lexproof disagree: {finished}")
        decided, count = sum(result.verdict in VERDICTS for result in ours), len(displays)
        each = [slow / count, fast / count]
        rows.append(
            [group, count, len(finished), f"{each[0]:.2f}", decided, f"{each[1]:.3f}", f"{slow / fast:.0f}×"]
        )
        weighted = [total + len(members) * seconds for total, seconds in zip(weighted, each, strict=True)]
    print(f"The stepwise speaker on s > c, 4 to 60 objects. CPU seconds a scene; Z3 may take {Z3_SECONDS}.")
    print_table(["scenes", "count", "Z3 decides", "Z3 s", "lexproof decides", "lexproof s", "ratio"], rows)
    print(f"Weighted as they came ({sum(is_mixed)} of {len(pool)} mixed): {weighted[0] / weighted[1]:.0f}×\n")


def through_command(speaker: str, displays: list[Objects]) -> None:
    rows = [(k, *pair, int(not i)) for k, objects in enumerate(displays) for i, pair in enumerate(objects)]
    with tempfile.TemporaryDirectory() as folder:
        write_csv(Path(folder, "scenes.csv"), ["scene", "size", "color", "target"], rows)
        lexproof("order", Path(folder, "scenes.csv"), "--speaker", speaker)


def through_function(speaker: str, displays: list[Objects]) -> None:
    if any(result.verdict == "unknown" for result in order(named(displays), speaker)):
        sys.exit(f"The {speaker} speaker left a scene unknown.")


def growth(draw: random.Random) -> None:
    def fit(displays: list[Objects]) -> None:
        fit_ratings(named(displays), {str(k): draw.random() for k in range(len(displays))})

    def eight(count: int, thing: Callable[[], tuple[Any, str]]) -> list[Objects]:
        return [[thing() for _ in range(count)] for _ in range(8)]

    def colorful(count: int) -> list[Objects]:
        return eight(5 * count, lambda: (draw.choice(SIZES[:2]), f"color {draw.randrange(count)}"))

    crowds = [eight(n, lambda: (draw.choice(SIZES), draw.choice(COLORS))) for n in (500, 5000)]
    measured = [eight(n, lambda: (draw.uniform(1, 20), draw.choice(COLORS))) for n in (100, 1000)]
    cases: dict[str, tuple[Callable[[list[Objects]], None], list[list[Objects]]]] = {}
    for way, run in ("function", through_function), ("command", through_command):
        for speaker in "sequence", "stepwise", "paper":
            files = [random_scenes(draw, count, speaker == "paper") for count in (100, 1000)]
            cases[f"{way}, {speaker}: 100, 1,000 scenes"] = partial(run, speaker), files
        cases[f"{way}, stepwise: 8 scenes of 500, 5,000 objects"] = partial(run, "stepwise"), crowds
    cases |= {
        "function, stepwise: 8 scenes of 5, 50 colors": (
            partial(through_function, "stepwise"),
            [colorful(5), colorful(50)],
        ),
        "function, paper: 8 scenes of 100, 1,000 sizes": (partial(through_function, "paper"), measured),
        "function, fit: 16, 160 scenes": (fit, [random_scenes(draw, n, True, 8) for n in (16, 160)]),
    }
    rows = []
    for name, (job, inputs) in cases.items():
        (_, usual, _), (_, large, busy) = (timed(partial(job, displays)) for displays in inputs)
        rows.append([name, f"{usual:.2f}", f"{large:.2f}", f"{large / usual:.1f}×", f"{busy / large:.1f}"])
    print_table(["job", "usual s", "ten times s", "growth", "cores busy"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seeded = random.Random(parser.parse_args().seed)
    against_z3(seeded)
    growth(seeded)
