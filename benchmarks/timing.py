"""What the benchmarks share: a stopwatch, and running the installed command."""

import subprocess
import sys
import time
from pathlib import Path

LEXPROOF = Path(sys.executable).with_name("lexproof")


def timed(job, *arguments):
    """The result, and the seconds on the clock."""
    started = time.perf_counter()
    return job(*arguments), time.perf_counter() - started


def seconds(job, *arguments, repeats=1):
    """The shortest of several runs."""
    return min(timed(job, *arguments)[1] for _ in range(repeats))


def lexproof(*arguments):
    subprocess.run([LEXPROOF, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
