"""How proving, reporting and checking grow: each command and its function, at a usual size and ten times it.

python benchmarks/growth.py
"""

import os
import tempfile
from functools import partial
from pathlib import Path

from timing import lexproof, seconds

from lexproof.cli.output import print_table
from lexproof.cli.report import report_text
from lexproof.numeric import suite
from lexproof.numeric.certificate_folder import verify, write_certificates
from lexproof.numeric.checker import check

THEOREM = '''
@theorem(source="Luce's choice rule")
def better_is_likelier_{k}(a: Positive, b: Positive, beta: Positive):
    """The better of two options is chosen more often, whatever the third is worth."""
    weights = [(a + b) ** beta, a**beta, (a * b + {k}) ** beta]
    return weights[0] / sum(weights) > weights[1] / sum(weights)
'''
LISTENER = """
def listener(lexicon, words):
    belief = lexicon[words].prod(axis=0)
    for _ in range({passes}):
        belief = belief / belief.sum()
    return belief
"""


def cases(times):
    """For each job, its command's arguments and its function."""
    theorems, rewrite, folder = f"theorems_{times}.py", f"rewrite_{times}.py", Path(f"certificates_{times}")
    header = "from lexproof.proofs import Positive, theorem\n"
    Path(theorems).write_text(header + "".join(THEOREM.format(k=k) for k in range(10 * times)))
    Path(rewrite).write_text(LISTENER.format(passes=2 * times))
    write_certificates(folder, suite.prove(theorems, certify=True))
    softmax = f"exp(x0) / ({' + '.join(f'exp(x{k})' for k in range(4 * times))}) < 1"
    return {
        "prove: 10, 100 theorems": (["prove", theorems], partial(suite.prove, theorems)),
        "verify: 10, 100 theorems": (["verify", folder, theorems], partial(verify, folder, theorems)),
        "report, HTML: 10, 100 theorems": (
            ["report", theorems, "--out", f"{times}.html"],
            partial(report_text, theorems, "html"),
        ),
        "claim: a softmax over 4, 40 options": (["claim", softmax], partial(suite.claim, softmax)),
        "check: a listener that normalises 2, 20 times": (
            ["check", "listener", f"{rewrite}:listener"],
            partial(check, "listener", f"{rewrite}:listener"),
        ),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sizes = cases(1), cases(10)
        rows = [
            [
                name,
                *(f"{seconds(lexproof, *size[name][0]):.2f}" for size in sizes),
                *(f"{seconds(size[name][1]):.2f}" for size in sizes),
            ]
            for name in sizes[0]
        ]
        print_table(["seconds", "command", "ten times", "function", "ten times"], rows)
        print(f"\nshow, one of our theorems: {seconds(lexproof, 'show', 'size_first_boundary_A'):.2f} s")
        print(f"report, our theorems and figures: {seconds(lexproof, 'report'):.2f} s")
