"""Seeing which of a user's lines and instructions run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .worlds import is_users


@contextmanager
def watching(on_event: Callable[[FrameType, str, Any], None], opcodes: bool = False) -> Iterator[None]:
    """Report each line or opcode, and each exception, in the user's own code."""

    def local(frame: FrameType, event: str, argument: Any) -> Any:
        on_event(frame, event, argument)
        return local

    def enter(frame: FrameType, event: str, argument: Any) -> Any:
        if not is_users(frame.f_code.co_filename):
            return None
        frame.f_trace, frame.f_trace_opcodes = local, opcodes  # Python 3.13 needs them in this order
        return local

    before = sys.gettrace()
    sys._getframe().f_trace_opcodes = opcodes  # and 3.12 needs some frame to ask before tracing starts
    sys.settrace(enter)
    try:
        yield
    finally:
        sys.settrace(before)
