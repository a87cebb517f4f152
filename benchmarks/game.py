"""The reference game's speed and memory or, with --study, its accuracy over three seeds.

    python benchmarks/game.py [ROUNDS.csv] [--tenfold | --study]

Without a file it plays on generated scenes.
"""

import argparse
import sys
import tempfile
import tracemalloc
from dataclasses import astuple
from pathlib import Path

import numpy as np
from timing import lexproof, seconds

from lexproof.cli.output import print_table, write_csv
from lexproof.cli.readers.rounds import read_rounds
from lexproof.numeric import game
from lexproof.numeric.game.sampling import next_word_chances, uniforms
from lexproof.numeric.game.words import BOUNDARY, MAX_WORDS, join_words
from lexproof.theory.reasoning_speaker import Candidate, choose

PAIRS = 1_500
LOOPED_PAIRS = 150


def describe_by_loop(model, rounds, samples=100, lam=0.02, seed=0):
    """The reasoning speaker, one sample at a time. It draws the same samples as `game.describe`."""
    speaker, listener = model.speakers["literal"], model.listener
    targets, distractors = map(model.encoder, model.encoder.select(rounds))
    said = []
    for row, (target, distractor) in enumerate(zip(targets, distractors, strict=True)):
        words, fluency = np.full((samples, MAX_WORDS), BOUNDARY), np.ones(samples)
        seen = speaker.see(target, distractor)
        for sample, luck in enumerate(uniforms(seed, row, samples)):
            context, word = seen, BOUNDARY
            for position in range(MAX_WORDS):
                context = context + speaker.bag[word]
                chances = next_word_chances(speaker.logits(context, word), position)
                word = words[sample, position] = chances.cumsum().searchsorted(luck[position], side="right")
                fluency[sample] *= chances[word]
                if word == BOUNDARY:
                    break
        # The loop is spared the listener's work, which is done for all of a pair's samples at once.
        clarity = 1 / (1 + np.exp(-listener.lead(target, distractor, model.vocabulary.ngrams(words))))
        winner = choose(list(map(Candidate, fluency, clarity)), lam)
        said.append(join_words(model.vocabulary.decode(words[[winner]])[0]))
    return said


def peak_megabytes(job, *arguments):
    tracemalloc.start()
    job(*arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def repeated(rounds, n):
    return rounds.take(np.arange(n) % len(rounds))


def write_rounds(path, rounds):
    columns = dict(
        zip(
            (side + name for side in ("target_", "first_") for name in rounds.features),
            np.hstack([rounds.targets, rounds.distractors]).T.tolist(),
            strict=True,
        ),
        description=rounds.descriptions,
        game=rounds.games or range(len(rounds)),
    )
    write_csv(path, list(columns), zip(*columns.values(), strict=True))


def speed(file, scratch):
    folder = scratch / "model"
    print(f"game train: {seconds(lexproof, 'game', 'train', *filter(None, [file]), '--out', folder):.1f} s")
    print(f"game evaluate: {seconds(lexproof, 'game', 'evaluate', folder):.1f} s")
    model = game.load(folder)
    test = model.held_out["test"]

    few, usual = repeated(test, LOOPED_PAIRS), repeated(test, PAIRS)
    if describe_by_loop(model, few) != game.describe(model, few):
        sys.exit("The loop and `describe` say different things.")
    looped = len(few) / seconds(describe_by_loop, model, few, repeats=3)
    batched = len(usual) / seconds(game.describe, model, usual, repeats=3)
    print(f"pairs a second at 100 samples: {batched:,.0f}, against {looped:,.0f} by a NumPy loop", end="")
    print(f" ({batched / looped:.1f}×, with the same descriptions)\n")

    rows = []
    for pairs in usual, repeated(test, 10 * PAIRS):
        write_rounds(scratch / "pairs.csv", pairs)
        rows.append(
            [
                len(pairs),
                seconds(game.describe, model, pairs),
                seconds(lexproof, "game", "describe", folder, scratch / "pairs.csv"),
                peak_megabytes(game.describe, model, pairs),
            ]
        )
    cells = [[f"{pairs:,}", *(f"{x:.2f}" for x in costs)] for pairs, *costs in rows]
    ratios = [f"{x:.2f}×" for x in np.divide(rows[1], rows[0])]
    print_table(["pairs", "Python, s", "command, s", "peak MB"], [*cells, ratios])


def tenfold(rounds):
    """Each copy of a game counts as a new game, so this says nothing of accuracy."""
    rows = []
    for copies in 1, 10:
        many = repeated(rounds, copies * len(rounds))
        many.games = many.games and [f"{row // len(rounds)} {label}" for row, label in enumerate(many.games)]
        with tempfile.TemporaryDirectory() as scratch:
            file, folder = Path(scratch, "rounds.csv"), Path(scratch, "model")
            write_rounds(file, many)
            costs = [
                seconds(lexproof, "game", "train", file, "--out", folder),
                seconds(game.train, many),
                seconds(lexproof, "game", "evaluate", folder),
                seconds(game.evaluate, game.load(folder)),
            ]
        rows.append([f"{len(many):,}", *(f"{cost:.1f}" for cost in costs)])
    print_table(["rounds", "game train, s", "train(), s", "game evaluate, s", "evaluate(), s"], rows)


def study(rounds):
    tables = {}
    for seed in range(3):
        result = game.evaluate(game.train(rounds, seed=seed), seed=seed)
        for label, scores in (
            *result.speakers.items(),
            *((f"{name}, greedy", scores) for name, scores in result.greedy.items()),
            ("the data's own", result.recorded),
            *((f"{count} samples", scores) for count, scores in result.by_samples.items()),
            *((f"λ = {lam:g}", scores) for lam, scores in result.by_lambda.items()),
        ):
            tables.setdefault(label, []).append(astuple(scores))

    def spread(shares):
        return f"{100 * shares.mean():.1f} ({100 * shares.min():.1f}–{100 * shares.max():.1f})"

    rows = []
    for label, runs in tables.items():
        network, regression, words, fluency, attested = np.transpose(runs)
        means = f"{words.mean():.1f}", f"{fluency.mean():.1f}", f"{100 * attested.mean():.0f}"
        rows.append([label, spread(network), spread(regression), *means])
    print(f"Model-judged on {result.rounds:,} test rounds: the mean (and range) over seeds 0, 1 and 2.")
    print_table(["", "accuracy, %", "by regression, %", "words", "fluency", "attested, %"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--tenfold", action="store_true", help="time training on ten times the rounds")
    parser.add_argument("--study", action="store_true", help="train and judge with three seeds")
    options = parser.parse_args()
    if options.study or options.tenfold:
        job = study if options.study else tenfold
        job(read_rounds(options.file) if options.file else game.generate_rounds())
    else:
        with tempfile.TemporaryDirectory() as scratch:
            speed(options.file, Path(scratch))
