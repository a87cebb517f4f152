"""A scene as a user gives it: objects with a size and a color, one of them the target."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from ...proofs.errors import InputError
from ...theory.incremental_rsa import Sticker
from ...theory.perceptual_rsa import Thing, size_words

MAX_KINDS = 1_000  # of object, in one scene
MAX_WORD_LENGTH = 200
# Read as a word, "3 cm" would silently escape the threshold.
STARTS_LIKE_NUMBER = re.compile(r"\s*[+−-]?[.,]?\d")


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
    things: list[Thing] = []
    read: dict[tuple[Any, ...], Thing] = {}

    def refuse(index: int, cause: str, hint: str) -> InputError:
        return InputError(f"Scene {name!r}, {where(index)}: {cause}", hint)

    for index, pair in enumerate(objects):
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not isinstance(pair[0], str | Real):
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
    sizes = {thing.size for thing in kinds} if not made.has_numbers else {"big", "small"}
    for thing in kinds:
        if isinstance(thing.size, str) == made.has_numbers:
            raise refuse(
                things.index(thing),
                f"the size is {thing.size}, and the target's is {made.target.size}.",
                "Give one scene's sizes all as words, or all as numbers.",
            )
        if thing.color in sizes:
            raise refuse(
                things.index(thing),
                f"{thing.color!r} is both a color and a size.",
                "Spell the two differently, or check that the columns are not swapped.",
            )
    return made


def _size(size: Any) -> str | Fraction:
    is_word = isinstance(size, str) and not STARTS_LIKE_NUMBER.match(size)
    return spelled(size, "`size`") if is_word else exact(size, "`size`")


def spelled(word: Any, what: str) -> str:
    """A word in the one spelling by which it is compared."""
    if not isinstance(word, str) or not 0 < len(word.strip()) <= MAX_WORD_LENGTH:
        raise InputError(f"{what} is {word!r:.40}.", f"Give a word of 1 to {MAX_WORD_LENGTH} characters.")
    return " ".join(unicodedata.normalize("NFC", word.casefold()).split())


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
