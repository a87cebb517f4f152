"""Adjective order: the stepwise speaker against plain Z3, and how each cost grows.

    python benchmarks/order.py [--seed N]

Every scene is generated. Plain Z3 gets the same question as `order`: the signs that ratio − 1 can take in
the region, with the ratio as the model's functions build it.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import z3

from lexproof.cli.output import print_table, write_csv
from lexproof.numeric.order import fit_ratings, order, scene
from lexproof.proofs.isolated import run_isolated
from lexproof.theory.incremental_rsa import NOUN, Sticker, ordering_ratio, sticker_context

SIZES = ["big", "small", "medium"]
COLORS = ["blue", "green", "red", "yellow", "black", "white"]
Z3_SECONDS = 10
Z3_SCENES = 8  # on each of two regions


def random_objects(draw, low=4, high=60, measured=False):
    sizes, colors = SIZES[: draw.choice([2, 2, 3])], COLORS[: draw.randint(2, 6)]
    return [
        (draw.randint(1, 20) if measured else draw.choice(sizes), draw.choice(colors))
        for _ in range(draw.randint(low, high))
    ]


def plain_z3(objects, narrowed):
    s, c = z3.Reals("s c")
    stickers = Counter(Sticker(*pair) for pair in objects)
    sizes, colors = (sorted(set(words)) for words in zip(*stickers, strict=True))
    context = sticker_context(stickers, s, c, Sticker(*objects[0]), sizes, colors)
    # The model's 1 is s**0, which would only hinder Z3.
    context = replace(
        context,
        lexicon=lambda word, thing, m=context.lexicon: z3.RealVal(1) if word == NOUN else m(word, thing),
    )
    ratio = z3.simplify(ordering_ratio("stepwise", context, (*objects[0], NOUN)))
    region = [2 * s > 1, s < 1, 2 * c > 1, c < 1] + [s > c] * narrowed
    found = []
    for verdict, holds in {"size-first": ratio > 1, "color-first": ratio < 1, "tie": ratio == 1}.items():
        solver = z3.Solver()
        solver.add(*region, holds)
        answer = solver.check()
        if answer == z3.unknown:
            return "unknown"
        found += [verdict] * (answer == z3.sat)
        if len(found) > 1:
            return "mixed"
    return found[0]


def timed(job):
    """The result, the seconds on the clock, and the processor's seconds, children included."""
    start, used = time.perf_counter(), sum(os.times()[:4])
    result = job()
    return result, time.perf_counter() - start, sum(os.times()[:4]) - used


def against_z3(draw):
    order(scene([("big", "blue")]))  # so that neither side pays for imports
    rows, totals = [], [0, 0]
    for given in [], ["s > c"]:
        displays = [random_objects(draw) for _ in range(Z3_SCENES)]
        jobs = [partial(plain_z3, objects, bool(given)) for objects in displays]
        theirs, slow, _ = timed(partial(run_isolated, jobs, Z3_SECONDS))
        ours, fast, _ = timed(
            partial(order, [scene(objects) for objects in displays], "stepwise", given=given)
        )
        finished = [(a, b.verdict) for a, b in zip(theirs, ours, strict=True) if a in VERDICTS]
        if any(a != b for a, b in finished):
            sys.exit(f"Z3 and lexproof disagree: {finished}")
        decided = sum(result.verdict in VERDICTS for result in ours)
        rows.append(
            [
                given[0] if given else "whole",
                len(finished),
                f"{slow:.1f}",
                decided,
                f"{fast:.2f}",
                f"{slow / fast:.0f}×",
            ]
        )
        totals = [totals[0] + slow, totals[1] + fast]
    print(
        f"The stepwise speaker on {Z3_SCENES} scenes of 4 to 60 objects a region; Z3 has {Z3_SECONDS} s a scene"
    )
    print_table(["region", "Z3 decides", "Z3 s", "lexproof decides", "lexproof s", "ratio"], rows)
    print(f"In all: {totals[0] / totals[1]:.0f}× faster\n")


VERDICTS = ("size-first", "color-first", "tie", "mixed")


def through_command(displays, speaker):
    rows = [(k, *pair, int(not i)) for k, objects in enumerate(displays) for i, pair in enumerate(objects)]
    with tempfile.TemporaryDirectory() as folder:
        write_csv(Path(folder, "scenes.csv"), ["scene", "size", "color", "target"], rows)
        command = [Path(sys.executable).with_name("lexproof"), "order", "scenes.csv", "--speaker", speaker]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def growth(draw):
    def through_api(displays, speaker):
        results = order([scene(objects) for objects in displays], speaker)
        assert all(result.verdict != "unknown" for result in results)

    def fit(displays):
        scenes = [scene(objects, name=str(k)) for k, objects in enumerate(displays)]
        fit_ratings(scenes, {each.name: draw.random() for each in scenes})

    def many(count, measured=False, low=4, high=60):
        return [random_objects(draw, low, high, measured) for _ in range(count)]

    def with_colors(count):
        return [
            [(draw.choice(SIZES[:2]), f"color {draw.randrange(count)}") for _ in range(5 * count)]
            for _ in range(8)
        ]

    def with_sizes(count):
        return [[(draw.uniform(1, 20), draw.choice(COLORS)) for _ in range(count)] for _ in range(8)]

    few = many(8)
    stepwise, paper = partial(through_api, speaker="stepwise"), partial(through_api, speaker="paper")
    cases = {
        "stepwise, 8 scenes: objects ×1, ×1,000": (stepwise, few, [objects * 1000 for objects in few]),
        "stepwise, 8 scenes: 5, 50 colors": (stepwise, with_colors(5), with_colors(50)),
        "paper, 8 scenes: 10, 100 sizes": (paper, with_sizes(10), with_sizes(100)),
        "fit: 50, 500 scenes": (fit, many(50, True, 6, 6), many(500, True, 6, 6)),
    }
    for speaker in "sequence", "stepwise", "paper":
        sets = [many(count, speaker == "paper") for count in (100, 1000)]
        cases[f"{speaker}, command: 100, 1,000 scenes"] = (partial(through_command, speaker=speaker), *sets)
    rows = []
    for name, (job, *inputs) in cases.items():
        (_, usual, _), (_, large, busy) = (timed(partial(job, displays)) for displays in inputs)
        rows.append([name, f"{usual:.2f}", f"{large:.2f}", f"{large / usual:.1f}×", f"{busy / large:.1f}"])
    print_table(["job", "usual s", "large s", "growth", "cores busy"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seeded = random.Random(parser.parse_args().seed)
    against_z3(seeded)
    growth(seeded)
