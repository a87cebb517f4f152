"""The refactor checker against CrossHair's `diffbehavior`, on the same pairs of functions.

    uv run --group benchmarks python benchmarks/checker.py [--seconds 30]

Each rewrite in tests/checker/samples.py is compared with the first good one of its contract. CrossHair knows
nothing of contracts, so it gets a typed wrapper that maps its arguments into the contract's domain and allows
for rounding. It runs twice: with its defaults, which give up after five dull paths, and with a time budget.
Each tool is timed as a whole command, one at a time.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from timing import LEXPROOF, timed

from lexproof.cli.output import print_table

SAMPLES = Path(__file__).parents[1] / "tests/checker/samples.py"

# Three words and three objects are enough to show each fault.
WRAPPER = """
import numpy as np
from samples import {old} as old, {new} as new

Three = tuple[float, float, float]
Lexicon = tuple[Three, Three, Three]

def real(x, low, high):
    return x if low <= x <= high else low

def array(xs, low, high):
    return np.array([real(x, low, high) for x in xs], dtype=float)

def matrix(rows):
    return np.array([array(row, 0.001, 1) for row in rows])

def index(x):  # a branch for each value, since NumPy cannot take a symbolic index
    return 1 if x == 1 else 2 if x == 2 else 0

def indices(xs):
    return [index(x) for x in xs[:4]] or [0]

def shown(xs):
    return list(dict.fromkeys(indices(xs)))

def before({parameters}):
    return True

def after({parameters}):
    arguments = {arguments}
    return bool(np.allclose(new(*arguments), old(*arguments), rtol=1e-9, atol=0))
"""
SIGNATURES = {
    "listener": ("lexicon: Lexicon, words: list[int]", "matrix(lexicon), indices(words)"),
    "sequence_speaker": (
        "lexicon: Lexicon, said: list[list[int]], target: int, beta: float",
        "matrix(lexicon), [indices(u) for u in said[:6]] or [[0]], index(target), real(beta, 0.1, 5)",
    ),
    "stepwise_speaker": (
        "lexicon: Lexicon, words: list[int], target: int, beta: float",
        "matrix(lexicon), indices(words), index(target), real(beta, 0.1, 5)",
    ),
    "uncfam": (
        "trials: list[tuple[list[int], list[int]]], X: float, B: float, C: float, gamma: float",
        "[(shown(w), shown(o)) for w, o in trials[:12]] or [([0], [0])], 3, 3, "
        "real(X, 0.001, 5), real(B, 0, 15), real(C, 0.5, 1), real(gamma, 0, 6)",
    ),
    "rerank": (
        "fluency: Three, clarity: Three, lam: float",
        "array(fluency, -100, 0), array(clarity, -100, 0), real(lam, 0, 1)",
    ),
}


def by_lexproof(contract, old, new):
    command = ["check", contract, f"{SAMPLES}:{new}", "--against", f"{SAMPLES}:{old}", "--json"]
    return json.loads(subprocess.run([LEXPROOF, *command], capture_output=True).stdout)["verdict"]


def by_crosshair(*options, contract, old, new):
    parameters, arguments = SIGNATURES[contract]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(SAMPLES, folder)
        Path(folder, "pair.py").write_text(
            WRAPPER.format(old=old, new=new, parameters=parameters, arguments=arguments)
        )
        command = [LEXPROOF.with_name("crosshair"), "diffbehavior", "pair.before", "pair.after", *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if not done.stdout.startswith(("Given", "No differences")):
        sys.exit(f"CrossHair failed on {new}: {done.stderr}")
    if "returns False" in done.stdout:
        return "differs"
    return "false alarm" if done.stdout.startswith("Given") else "none found"


def compare(seconds):
    tools = {
        "lexproof": by_lexproof,
        "CrossHair, defaults": by_crosshair,
        f"CrossHair, {seconds:g} s": partial(by_crosshair, f"--per_condition_timeout={seconds}"),
    }
    names = re.findall(r"(?m)^def ([a-z]\w+__\w+)\(", SAMPLES.read_text(encoding="utf-8"))
    verdicts, times = defaultdict(dict), defaultdict(dict)
    for new in names:
        contract = new.partition("__")[0]
        old = next(name for name in names if name.startswith(f"{contract}__ok"))
        for tool, run in tools.items() if new != old else ():
            verdicts[tool][new], times[tool][new] = timed(partial(run, contract=contract, old=old, new=new))

    pairs = list(times["lexproof"])
    faults = [name for name in pairs if "__bad" in name]
    rows = [
        [name, *(f"{verdicts[tool][name]}, {times[tool][name]:.1f} s" for tool in tools)] for name in pairs
    ]
    caught = [sum(verdicts[tool][name] == "differs" for name in faults) for tool in tools]
    totals = [sum(times[tool].values()) for tool in tools]
    rows += [
        [f"faults found, of {len(faults)}", *caught],
        ["seconds in all", *(f"{total:.1f}" for total in totals)],
        ["ratio", *(f"{total / totals[0]:.1f}×" for total in totals)],
    ]
    print_table(["rewrite", *tools], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30, help="CrossHair's time for each pair")
    compare(parser.parse_args().seconds)
