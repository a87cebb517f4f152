"""Time the word learner against a plain NumPy loop, and measure a long corpus.

    python benchmarks/learner.py [DATA]

DATA is a file of experiments, such as XSLmodels' xsl_datasets.rda. The default is 53 generated conditions.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from timing import LEXPROOF, seconds

from lexproof.cli.readers.experiments import read_experiments
from lexproof.numeric import learner
from lexproof.numeric.learner.objective import Objective
from lexproof.numeric.learner.running import Learners

POINT = {"X": 0.1, "B": 0.98, "C": 0.97, "gamma": 0.5}
SETTINGS = [f"--set={name}={value}" for name, value in POINT.items()]
RNG = np.random.default_rng(0)


def numpy_matrix(trials: Any, shape: tuple[int, int], X: float, B: float, C: float, gamma: float) -> Any:
    def entropy(rows: Any) -> Any:
        p = rows / rows.sum(axis=1, keepdims=True)
        return -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=1)

    m = np.zeros(shape)
    for words, objects in trials:
        met_words, met_objects = np.flatnonzero(m.any(axis=1)), np.flatnonzero(m.any(axis=0))
        shown = np.ix_(words, objects)
        for block in shown, np.ix_(words, met_objects), np.ix_(met_words, objects):
            cells = m[block]
            m[block] = np.where(cells == 0, 0.01, cells)
        pull = m[shown] ** gamma * np.exp(B * np.add.outer(entropy(m[words]), entropy(m[:, objects].T)))
        m *= C
        m[shown] += X * pull / pull.sum()
    return m


def command(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole `lexproof learn` command."""
    program = [str(LEXPROOF), "learn", *map(str, arguments), "--json"]
    start = time.perf_counter()
    with subprocess.Popen(program, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(program)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def write_experiments(path: Path, count: int) -> Path:
    """Conditions of 18 words in the usual designs, with the model's accuracy plus noise."""
    records = []
    for number in range(count):
        size, passes = 2 + number % 2, 6 + number % 3
        trials = np.concatenate([RNG.permutation(18).reshape(-1, size) + 1 for _ in range(passes)]).tolist()
        chances = learner.run(learner.condition("", zip(trials, trials, strict=True)), **POINT).conditions[0]
        accuracy = (RNG.binomial(30, chances.accuracy) / 30).tolist()
        records.append({"train": {"words": trials, "objects": trials}, "accuracy": accuracy})
    path.write_text(json.dumps(records))
    return path


def experiments(path: Path, tenfold: Path) -> None:
    data = read_experiments(path)
    arrays = [([(np.array(w, int), np.array(o, int)) for w, o in c.trials], c.shape) for c in data]
    for outcome, (trials, shape) in zip(learner.run(data, **POINT).conditions, arrays, strict=True):
        np.testing.assert_allclose(outcome.matrix, numpy_matrix(trials, shape, **POINT), rtol=1e-9)
    baseline = seconds(lambda: [numpy_matrix(*each, **POINT) for each in arrays], repeats=5)
    print(f"{len(data)} conditions, {sum(c.n_trials for c in data):,} trials")
    print(f"  NumPy loop, an evaluation       {baseline * 1e3:8.2f} ms")

    learner.fit(learner.example())  # so that SciPy's import is not timed
    with patch.object(Objective, "errors", autospec=True, side_effect=Objective.errors) as errors:
        fitting = seconds(lambda: learner.fit(data))
    evaluations = sum(len(np.unique(call.args[1], axis=0)) for call in errors.call_args_list)
    each, once = fitting / evaluations, seconds(lambda: learner.run(data, **POINT), repeats=5)
    print(
        f"  in a fit, the search included   {each * 1e3:8.3f} ms  {baseline / each:5.0f}× faster (goal 150)"
    )
    print(f"  run(), a single evaluation      {once * 1e3:8.2f} ms  {baseline / once:5.0f}× faster")
    print(f"  fit(), {evaluations:6,} evaluations       {fitting:8.2f} s")
    whole, _ = command("fit", path)
    print(
        f"  learn fit                       {whole:8.2f} s   {whole / baseline:5.0f} NumPy loops (goal 100)"
    )
    print(f"  learn run                       {command('run', path, *SETTINGS)[0]:8.2f} s")
    print(f"  learn cv                        {command('cv', path)[0]:8.2f} s")
    print(f"  cross_validate()                {seconds(lambda: learner.cross_validate(data)):8.2f} s")
    many = read_experiments(write_experiments(tenfold, 10 * len(data)))
    print(f"{len(many)} generated conditions")
    print(f"  run()                           {seconds(lambda: learner.run(many, **POINT)):8.2f} s")
    print(f"  fit()                           {seconds(lambda: learner.fit(many)):8.2f} s")
    print(f"  cross_validate()                {seconds(lambda: learner.cross_validate(many)):8.2f} s")
    print(f"  learn run                       {command('run', tenfold, *SETTINGS)[0]:8.2f} s")
    print(f"  learn fit                       {command('fit', tenfold)[0]:8.2f} s")
    print(f"  learn cv                        {command('cv', tenfold)[0]:8.2f} s")


def corpus(path: Path, n_words: int, n_trials: int = 100_000) -> None:
    np.savetxt(path, RNG.integers(1, n_words + 1, (n_trials, 4)), fmt="%d")
    whole, megabytes = command("run", path, *SETTINGS)
    [data] = read_experiments(path)
    pupil = Learners(data.shape, np.array([*POINT.values()]), np.empty((0, 0)))
    first = seconds(lambda: pupil.study(data.training, n_trials))
    later = seconds(lambda: pupil.study(data.training, pupil.steps + n_trials), repeats=2)
    print(f"{n_trials:,} trials over {n_words:,} words")
    print(f"  learn run                       {whole:8.2f} s   {megabytes:5.0f} MB at the peak (goal 1000)")
    print(f"  a trial, seeding included       {first / n_trials * 1e6:8.2f} µs")
    print(f"  a trial, once all words are met {later / n_trials * 1e6:8.2f} µs")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = Path(sys.argv[1]) if sys.argv[1:] else write_experiments(folder / "usual.json", 53)
        experiments(source, folder / "tenfold.json")
        for size in 500, 5_000:
            corpus(folder / "corpus.txt", size)
