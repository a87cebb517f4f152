"""A scene as a user gives it: objects with a size and a color, one of them the target."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from numpy import ndarray

from ...proofs.errors import InputError
from ...theory.incremental_rsa import SIZES, Sticker
from ...theory.perceptual_rsa import Thing, size_words
from ..labels import INVISIBLE, check_ordered

MAX_KINDS = 10_000  # of object, in one scene
MAX_WORD_LENGTH = 200
# Read as a word, "3 cm" would silently escape the threshold.
STARTS_LIKE_NUMBER = re.compile(r"\s*[+−-]?[.,]?\d")
# A mark for a missing value, a spreadsheet's error, or a control character.
NO_WORD = re.compile(r"^[-–—?*_]+$|^#.*[!?]$|[\x00-\x1f]")


@dataclass(frozen=True)
class Scene:
    """Made by `scene`. Its sizes are all words, or all exact numbers."""

    name: str
    kinds: Counter[Thing]
    target: Thing

    @property
    def has_numbers(self) -> bool:
        return not isinstance(self.target.size, str)

    def in_words(self, k: Fraction) -> Callable[[Thing], Sticker]:
        """An object's two words, with the whole scene as the comparison class of its size."""
        word = size_words([thing.size for thing in self.kinds], k) if self.has_numbers else str
        return lambda thing: Sticker(word(thing.size), thing.color)


def scene(
    objects: Iterable[tuple[Any, str]],
    target: int = 0,
    name: str = "1",
    where: Callable[[int], str] = lambda index: f"object {index}",
) -> Scene:
    """A scene of (size, color) pairs. `target` counts from 0, and `where` words an index for a message."""
    check_ordered(objects, "objects")
    things: list[Thing] = []
    read: dict[tuple[Any, ...], Thing] = {}

    def refuse(index: int, cause: str, hint: str) -> InputError:
        return InputError(f"Scene {name!r}, {where(index)}: {cause}", hint)

    for index, pair in enumerate(objects):
        if (
            not isinstance(pair, tuple | list | ndarray)
            or len(pair) != 2
            or not isinstance(pair[0], str | Real)
        ):
            raise refuse(
                index, f"{pair!r} is not a size and a color.", 'Write ("big", "blue") or (7, "blue").'
            )
        key = (pair[0], repr(pair[1]))
        if key not in read:
            try:
                read[key] = Thing(_size(pair[0]), spelled(pair[1], "`color`"))
            except InputError as error:
                raise refuse(index, error.cause, error.hint) from None
        things.append(read[key])
    if not isinstance(target, Integral) or not 0 <= target < len(things):
        raise InputError(
            f"Scene {name!r} has no object {target!r} to be its target.", "Count objects from 0."
        )
    kinds = Counter(things)
    if len(kinds) > MAX_KINDS:
        raise InputError(
            f"Scene {name!r} has {len(kinds):,} kinds of object, over the limit of {MAX_KINDS:,}.",
            "Round its sizes or, if these are several scenes, name each in a column `scene`.",
        )
    made = Scene(str(name), kinds, things[target])
    in_words = [thing for thing in kinds if isinstance(thing.size, str)]
    if 0 < len(in_words) < len(kinds):
        in_numbers = [thing for thing in kinds if not isinstance(thing.size, str)]
        odd, usual = (group[0] for group in sorted((in_words, in_numbers), key=len))
        raise refuse(
            things.index(odd),
            f"the size is {_shown(odd.size)}, and another is {_shown(usual.size)}.",
            "Give one scene's sizes all as words, or all as numbers.",
        )
    sizes = SIZES if made.has_numbers else {thing.size for thing in kinds}
    for thing in kinds:
        if thing.color in sizes:
            raise refuse(
                things.index(thing),
                f"{thing.color!r} is both a color and a size.",
                "Spell the two differently, or check that the columns are not swapped.",
            )
    return made


def _shown(size: str | Fraction) -> str:
    return f"the word {size!r}" if isinstance(size, str) else "a number"


def _size(size: Any) -> str | Fraction:
    is_word = isinstance(size, str) and not STARTS_LIKE_NUMBER.match(size)
    return spelled(size, "`size`") if is_word else exact(size, "`size`")


def spelled(word: Any, what: str) -> str:
    """A word in the one spelling by which it is compared."""
    text = unicodedata.normalize("NFKC", word).casefold() if isinstance(word, str) else ""
    # A stray full stop or an invisible character would silently make a second word.
    plain = " ".join(INVISIBLE.sub("", text).split()).rstrip(".,; ")
    if not 0 < len(plain) <= MAX_WORD_LENGTH or NO_WORD.search(plain):
        raise InputError(
            f"{what} is {word!r:.40}, not a word.", f"Give a word of 1 to {MAX_WORD_LENGTH} characters."
        )
    return plain


def exact(number: Any, what: str) -> Fraction:
    """A float means its shortest decimal, so that 0.2 lies exactly between 0.1 and 0.3."""
    try:
        if isinstance(number, str) and "e" in number.casefold():
            number = float(number)  # Fraction would spell out 1e999999999
        return Fraction(str(number))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{what} is {number!r:.40}, not a number.", "Write it like 0.75.") from None


def as_list(scenes: Scene | Iterable[Scene]) -> list[Scene]:
    listed = list(scenes) if isinstance(scenes, Iterable) else [scenes]
    if not listed or not all(isinstance(each, Scene) for each in listed):
        raise InputError("Expected a scene, or a list of scenes.", "Make them with `scene` or `read_scenes`.")
    return listed
