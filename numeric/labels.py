"""What identifies a label, and the labels that a caller's collection carries."""

import re
import unicodedata
from typing import Any

from ..proofs.errors import InputError

INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_OTHER_WIDTH = re.compile("[\uff00-\uffef]+")


def label_key(text: str) -> str:
    """The same for labels that differ only in case, spacing, letter width or invisible marks."""
    if not text.isascii():
        # NFKC on the whole would also make one word of "pʰa" and "pha".
        text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.casefold().split())


def check_ordered(values: object, name: str) -> None:
    if isinstance(values, set | frozenset):
        raise InputError(f"`{name}` is a set, which has no order.", "Give a list.")


def own_labels(values: Any, axis: str) -> list[Any] | None:
    """The `index` or `columns` of a pandas object, unless they only count from 0."""
    labels = getattr(values, axis, None)
    if labels is None or callable(labels):
        return None
    return None if list(labels) == list(range(len(labels))) else list(labels)
