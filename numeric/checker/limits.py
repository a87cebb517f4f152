"""Calling a user's function thousands of times, when it may hang or print."""

import io
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import NoReturn


class _TimeIsUp(BaseException):
    """Not an Exception, so that the user's own `except` lets it through."""


@contextmanager
def quietly(seconds: float) -> Iterator[None]:
    """Drops prints and warnings, and raises TimeoutError once the time is up."""
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), _time_limit(seconds):
        yield


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> NoReturn:
        raise _TimeIsUp

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGALRM, ring)
    pending, _ = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    except _TimeIsUp:
        raise TimeoutError from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, pending)
        signal.signal(signal.SIGALRM, handler)
