"""Running jobs in processes that can be killed, since solvers and users' code can hang."""

import gc
import json
import os
import selectors
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from .errors import InputError

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Stopped:
    """Stands in for the result of a job that gave none."""

    reason: str


@dataclass
class _Child:
    index: int
    pid: int
    deadline: float
    received: list[bytes] = field(default_factory=list)


def run_isolated(
    jobs: Sequence[Callable[[], Any]],
    seconds: float,
    progress: Callable[[int, int], None] = lambda done, total: None,
    enough: Callable[[dict[int, Any]], bool] = lambda results: False,
) -> list[Any]:
    """Each job's result, which must be JSON, or Stopped. A job's InputError is raised here.

    The rest are stopped once the results so far, by index, are `enough`.
    """
    results: dict[int, Any] = {}
    waiting = list(enumerate(jobs))[::-1]
    with selectors.DefaultSelector() as running:

        def reap(key: selectors.SelectorKey) -> int:
            running.unregister(key.fd)
            os.close(key.fd)
            os.kill(key.data.pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(key.data.pid, 0)[1])

        try:
            while (waiting or running.get_map()) and not enough(results):
                while waiting and len(running.get_map()) < CORES:
                    index, job = waiting.pop()
                    pid, pipe = _start(job, seconds)
                    running.register(
                        pipe, selectors.EVENT_READ, _Child(index, pid, time.monotonic() + seconds)
                    )
                soonest = min(key.data.deadline for key in running.get_map().values())
                ready = {key.fd for key, _ in running.select(max(0, soonest - time.monotonic()))}
                for key in list(running.get_map().values()):
                    child = key.data
                    if key.fd in ready:
                        child.received.append(os.read(key.fd, 1 << 20))
                        if child.received[-1] and not child.received[-1].endswith(b"\n"):
                            continue
                        results[child.index] = _result(b"".join(child.received), reap(key))
                    elif time.monotonic() >= child.deadline:
                        reap(key)
                        results[child.index] = Stopped(f"no answer within {seconds:g} s")
                    else:
                        continue
                    progress(len(results), len(jobs))
        finally:
            for key in list(running.get_map().values()):
                reap(key)
    return [results.get(index, Stopped("not needed")) for index in range(len(jobs))]


def _start(job: Callable[[], Any], seconds: float) -> tuple[int, int]:
    sys.stdout.flush()
    sys.stderr.flush()
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # about other libraries' threads, which no job touches
        pid = os.fork()
    if not pid:
        _work(job, writing, seconds)
    os.close(writing)
    return pid, reading


def _work(job: Callable[[], Any], pipe: int, seconds: float) -> NoReturn:
    try:
        gc.freeze()  # or each collection walks, and so copies, all of the parent's memory
        gc.set_threshold(50_000)  # terms live until the process ends, so there is little to collect
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + 5)  # in case the parent is killed first
        os.dup2(2, 1)  # whatever the job prints stays out of the command's result
        sys.stdout = sys.stderr
        try:
            message = json.dumps({"result": job()})
        except InputError as error:
            message = json.dumps({"refused": [error.cause, error.hint]})
        except BaseException as error:
            place = traceback.extract_tb(error.__traceback__)[-1].name
            message = json.dumps({"stopped": f"{type(error).__name__} in {place}: {error}"})
        sys.stderr.flush()
        with open(pipe, "w", encoding="ascii") as parent:
            print(message, file=parent)
    finally:
        os._exit(0)


def _result(received: bytes, exit_code: int) -> Any:
    if not received.endswith(b"\n"):
        return Stopped(f"the process ended with code {exit_code}")
    message = json.loads(received)
    if "refused" in message:
        raise InputError(*message["refused"])
    return Stopped(message["stopped"]) if "stopped" in message else message["result"]
