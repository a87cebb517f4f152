"""The proof suite against what a modeller would do today, and the suite's time and memory.

    python benchmarks/proofs.py [--seconds 60] [PATTERN]

The baseline gets each part of each theorem as the model's code builds it: `sympy.simplify` for equations, and
plain Z3 for the rest. Its job is the easier one. Every list has three items where lexproof proves all
lengths, and it checks neither definedness nor that the hypotheses can be met. Z3 has no exp, log or Φ, so
these are unknown functions to it.
"""

import argparse
import operator
import resource
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import partial, reduce

import sympy
import z3
from timing import lexproof, timed

from lexproof.cli.output import print_table
from lexproof.numeric import suite
from lexproof.proofs.isolated import CORES, Stopped, run_isolated
from lexproof.proofs.kernel.terms import conjuncts, lift, operate, variable, walk, within
from lexproof.proofs.lists import AnyList, Stretch

ITEMS = 3
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
    "iff": operator.eq,
}


@dataclass(frozen=True)
class ShortList(Stretch):
    def fold(self, step, start):
        items = [variable(f"{self.name}{k}") for k in range(ITEMS)]
        return reduce(step, map(self.view, items[::-1] if self.reordered else items), lift(start))


def parts_of(theorem):
    symbols = theorem.symbols()
    return theorem.parts(
        {k: AnyList(ShortList(k)) if isinstance(v, AnyList) else v for k, v in symbols.items()}
    )


def translated(root, special):
    values = {}
    for node in walk(root):
        args = [values[arg] for arg in node.args]
        value = special(node, args)
        values[node] = operate(node, args) if value is None else value
    return values[root]


def by_sympy(equation):
    def special(node, args):
        if node.op in ("var", "apply"):
            low, high = node.data.domain[:2]
            if low is not None and low == high:
                return sympy.Rational(low)
            sign = {"positive": True} if node.range.positive else {"real": True}
            return sympy.Symbol(f"{node.data.name}{args}", **sign)
        return sympy.Rational(node.data) if node.op == "const" else None

    return sympy.simplify(translated(equation.args[0] - equation.args[1], special)) == 0


def by_z3(hypotheses, goal):
    solver, real = z3.Solver(), z3.RealSort()

    def special(node, args):
        match node.op:
            case "const":
                return z3.RealVal(node.data)
            case "var" | "apply":
                unknown = z3.Real(f"{node.data.name}{[arg.get_id() for arg in args]}")
                solver.add(*within(unknown, node.data.domain))
                return unknown
            case "exp" if node.args[0].op == "const" and not node.args[0].data:
                return z3.RealVal(1)
            case "exp" | "log" | "normal_cdf":
                return z3.Function(node.op, real, real)(*args)
            case "sqrt":
                return z3.Sqrt(*args)
            case "power" if node.args[1].op == "const" and node.args[1].data in (0, 1):
                return args[0] if node.args[1].data else z3.RealVal(1)
            case "max":
                return z3.If(args[0] > args[1], *args)
            case "and" | "or":
                return (z3.And if node.op == "and" else z3.Or)(*args)
        return COMPARISONS[node.op](*args) if node.op in COMPARISONS else None

    solver.add(*[translated(fact, special) for fact in (*hypotheses, ~goal)])
    return solver.check() == z3.unsat


def settles(part):
    return all(
        by_sympy(goal) if goal.op == "==" else by_z3(part.hypotheses, goal)
        for goal in conjuncts(part.conclusion)
    )


def whole_commands(pattern):
    _, seconds = timed(lexproof, "prove", pattern)
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )
    print(f"lexproof prove: {seconds:.1f} s on {CORES} cores")
    print(f"  its largest process {largest:.0f} MB, so at most {largest * (CORES + 1):.0f} MB in all")
    _, claim = timed(lexproof, "claim", "a**g > b**g", "--given", "a > b > 0", "--given", "g > 0")
    print(f"lexproof claim: {claim:.2f} s")
    print(f"lexproof --help: {timed(lexproof, '--help')[1]:.2f} s\n")


def against_baseline(theorems, seconds):
    parts = [(theorem.name, part) for theorem in theorems for part in parts_of(theorem).values()]
    spent, why_not = defaultdict(float), {}
    answers = run_isolated([partial(timed, settles, part) for _, part in parts], seconds)
    for (name, _), answer in zip(parts, answers, strict=True):
        if isinstance(answer, Stopped):
            why_not[name] = answer.reason
            spent[name] += seconds if answer.reason.startswith("no answer") else 0
        else:
            spent[name] += answer[1]
            if not answer[0]:
                why_not.setdefault(name, "it ends without a proof")
    ours = {}
    for theorem in theorems:
        (result,), ours[theorem.name] = timed(suite.prove, theorem)
        assert result.verdict == "proved", result.failure()

    print_table(["the baseline cannot settle", "because"], why_not.items())
    rows = []
    for label, names in (
        ("all", list(ours)),
        ("those that the baseline settles", ours.keys() - why_not.keys()),
    ):
        theirs, mine = (sum(times[name] for name in names) for times in (spent, ours))
        rows += (
            [[label, len(names), f"{theirs:.1f}", f"{mine:.1f}", f"{theirs / mine:.1f}×"]] if names else []
        )
    print(
        f"\nSeconds summed over theorems. The baseline has {seconds:g} s a part; lexproof's include sampling."
    )
    print_table(["theorems", "count", "baseline s", "lexproof s", "ratio"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--seconds", type=float, default=60, help="the baseline's time for each part")
    options = parser.parse_args()
    whole_commands(options.pattern)
    against_baseline(suite.find_theorems(options.pattern), options.seconds)
