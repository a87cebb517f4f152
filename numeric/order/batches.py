"""Many small jobs, on every core."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from ...proofs.isolated import CORES, Stopped, run_isolated

Progress: TypeAlias = Callable[[int, int], None]
BATCH = 16  # jobs that share a process, since starting one costs as much as an easy scene


def in_batches(jobs: Sequence[Callable[[], Any]], seconds: float, progress: Progress) -> list[Any]:
    """Like `run_isolated`. The jobs of a batch that runs out of time then get `seconds` each."""
    size = max(1, min(BATCH, len(jobs) // (2 * CORES)))
    batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]

    def each_of(batch: Sequence[Callable[[], Any]]) -> list[Any]:
        return [job() for job in batch]

    def advance(done: int, _: int) -> None:
        progress(min(done * size, len(jobs)), len(jobs))

    answers = run_isolated([partial(each_of, batch) for batch in batches], seconds, advance)
    results: list[Any] = []
    for batch, answer in zip(batches, answers, strict=True):
        if isinstance(answer, Stopped):
            answer = run_isolated(batch, seconds) if len(batch) > 1 else [answer]
        results += answer
    return results
