"""An experimental condition: what people saw, how they were tested, and how well they did."""

import math
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from ...proofs.errors import InputError
from ..labels import check_ordered, label_key, own_labels
from .compiled import Floats, Testing, Training

Item: TypeAlias = str | int
Trial: TypeAlias = tuple[Sequence[int], Sequence[int]]

MAX_TRIALS = 2_000_000
MAX_ITEMS_IN_TRIAL = 1_000
MAX_CELLS = 100_000_000


@dataclass(frozen=True, eq=False)
class Condition:
    """Made by `condition`. `words` and `objects` label the matrix; `tested` has the word of each test."""

    label: str
    words: tuple[str, ...]
    objects: tuple[str, ...]
    tested: tuple[str, ...]
    accuracy: Floats | None
    n_subj: float | None
    training: Training
    testing: Testing

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.words), len(self.objects)

    @property
    def n_trials(self) -> int:
        return len(self.training[0]) // 2

    @property
    def n_pairs(self) -> int:
        sizes = np.diff(self.training[0])
        return int(sizes[::2] @ sizes[1::2])

    @property
    def trials(self) -> list[Trial]:
        """Each trial's words and objects, as indices from 0."""
        edges, items, copies = self.training
        indices = np.where(items < len(self.words), items, items - len(self.words))
        sides = zip(np.split(indices, edges[1:-1]), np.split(copies.astype(int), edges[1:-1]), strict=True)
        shown = [np.repeat(*side).tolist() for side in sides]
        return list(zip(shown[::2], shown[1::2], strict=True))


def condition(
    label: str,
    trials: Iterable[tuple[Iterable[Item], Iterable[Item]]],
    *,
    tests: Iterable[tuple[Item, Iterable[Item] | None]] | None = None,
    accuracy: Iterable[float] | Mapping[Any, float] | None = None,
    n_subj: float | None = None,
    referents: Mapping[Item, Item] | None = None,
) -> Condition:
    """A checked condition, from trials of (words, objects), each item a name or a whole number.

    A word names the object of the same label, unless `referents` gives it another. A test is a word and the
    objects on offer, or None for all; with no `tests`, each word that names an object is tested against all.
    `accuracy` is people's: a mapping or a pandas Series by word, or a list in the order of the tests or of
    numbered words. The matrix has numbered items in numeric order, and named ones in order of appearance.
    """
    try:
        return _build(str(label), trials, tests, accuracy, n_subj, {} if referents is None else referents)
    except InputError as error:
        raise fault(str(label), error.cause, error.hint) from None


def fault(label: str, cause: str, hint: str) -> InputError:
    return InputError(f"Condition `{label}`: {cause}", hint)


def item_key(item: object) -> str:
    """What identifies an item, however it is typed: 7, 7.0 and "07" are one item, as are "Dog" and "dog"."""
    if isinstance(item, str) and (text := label_key(item)):
        return text.lstrip("0") or "0" if _is_numeral(text) else text
    if is_number(item) and 0 <= (number := float(item)) < 1e15 and number.is_integer():  # type: ignore[arg-type]
        return str(int(number))
    raise InputError(f"{reprlib.repr(item)} is not an item.", "An item is a name or a whole number from 0.")


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and bool(abs(cast(float, value)) < 1e308)


def pack_trials(trials: Sequence[Trial], n_words: int, n_objects: int) -> Training:
    sizes = [len(side) for trial in trials for side in trial]
    words, objects = ([item for trial in trials for item in trial[side]] for side in (0, 1))
    return _pack(sizes, words, objects, n_words, n_objects)


def _pack(
    sizes: list[int], words: Iterable[int], objects: Iterable[int], n_words: int, n_objects: int
) -> Training:
    """From each trial's number of words and then of objects, and all the words and objects in a row."""
    side = np.repeat(np.arange(len(sizes)), np.array(sizes, np.int64))
    items = np.empty(len(side), np.int64)
    items[side % 2 == 0] = np.fromiter(words, np.int64)
    items[side % 2 == 1] = np.fromiter(objects, np.int64) + n_words
    n_items = n_words + n_objects
    keys, copies = np.unique(side * n_items + items, return_counts=True)
    edges = np.searchsorted(keys, np.arange(len(sizes) + 1) * n_items)
    return edges.astype(np.int64), keys % n_items, copies.astype(float)


class _Test(NamedTuple):
    word: str
    offered: list[str]


class _Spellings(dict[Any, str]):
    """Each item's key, worked out once; `first` has the spelling in which a key first came."""

    def __init__(self) -> None:
        self.first: dict[str, str] = {}

    def __missing__(self, item: object) -> str:
        key = self[item] = item_key(item)
        self.first.setdefault(key, str(item).strip() if not _is_numeral(key) else key)
        return key

    def of(self, items: Any, where: str) -> list[str]:
        try:
            if isinstance(items, str | dict):
                raise TypeError
            # True and 1 are one key to a dict, so the type is looked at first.
            keys = [item_key(item) if item is True or item is False else self[item] for item in items]
        except TypeError:
            raise InputError(
                f"{where} has {reprlib.repr(items)} for a list of items.", "List names or whole numbers."
            ) from None
        except InputError as error:
            raise InputError(f"in {where}, {error.cause}", error.hint) from None
        if len(keys) > MAX_ITEMS_IN_TRIAL:
            raise InputError(
                f"{where} has over the limit of {MAX_ITEMS_IN_TRIAL:,} words or objects.", "Split the trial."
            )
        return keys


def _build(
    label: str, trials: Any, given_tests: Any, accuracy: Any, n_subj: Any, referents: Mapping[Item, Item]
) -> Condition:
    spell = _Spellings()
    sizes: list[int] = []
    heard: list[str] = []
    seen: list[str] = []
    for number, trial in _pairs(trials, "trial"):
        for items, so_far in zip(trial, (heard, seen), strict=True):
            so_far += (keys := spell.of(items, f"trial {number}"))
            sizes.append(len(keys))
    words, objects = _in_order(heard), _in_order(seen)
    if not words or not objects:
        raise InputError(f"no trial shows {'an object' if words else 'a word'}.", "Add the training trials.")
    named = {spell[word]: spell[thing] for word, thing in referents.items()}
    for word, thing in named.items():
        if thing not in objects:
            raise InputError(f"no trial shows `{thing}`, the referent of `{word}`.", "Check its spelling.")
    by_word, accuracy = _accuracy_parts(accuracy)

    if given_tests is None:
        tests = [
            _Test(word, [])
            for word in _default_tests(words, objects, named, accuracy if by_word is None else None)
        ]
    else:
        tests = _listed_tests(given_tests, named, spell)
    words = _in_order([*words, *(test.word for test in tests)])
    objects = _in_order(chain(objects, *([named.get(word, word), *offered] for word, offered in tests)))
    if len(words) * len(objects) > MAX_CELLS:
        raise InputError(
            f"{len(words):,} words by {len(objects):,} objects is over the limit of {MAX_CELLS:,} cells.",
            "Leave out the rarest items.",
        )
    if n_subj is not None and not (is_number(n_subj) and 0 < n_subj <= 1e9):
        raise InputError(f"`n_subj` is {reprlib.repr(n_subj)}.", "Give the number of participants, above 0.")

    listed = [[words[w], *(objects[o] for o in (named.get(w, w), *offered))] for w, offered in tests]
    return Condition(
        label,
        tuple(spell.first.get(word, word) for word in words),
        tuple(spell.first.get(thing, thing) for thing in objects),
        tuple(spell.first.get(test.word, test.word) for test in tests),
        None if accuracy is None else _accuracies(accuracy, by_word, [test.word for test in tests]),
        None if n_subj is None else float(n_subj),
        _pack(sizes, (words[w] for w in heard), (objects[o] for o in seen), len(words), len(objects)),
        (np.cumsum([0, *map(len, listed)], dtype=np.int64), np.fromiter(chain(*listed), np.int64)),
    )


def _pairs(entries: Any, what: str) -> Iterable[tuple[int, Any]]:
    """The trials or tests, numbered from 1."""
    check_ordered(entries, f"{what}s")
    for number, entry in enumerate(entries if np.iterable(entries) else [entries], 1):
        if not isinstance(entry, tuple | list | np.ndarray) or len(entry) != 2:
            raise InputError(f"{what} {number} is {reprlib.repr(entry)}.", "Give it as (words, objects).")
        if number > MAX_TRIALS:
            raise InputError(f"it is over the limit of {MAX_TRIALS:,} {what}s.", "Use a part of the data.")
        yield number, entry


def _is_numeral(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 15


def _in_order(keys: Iterable[str]) -> dict[str, int]:
    distinct = list(dict.fromkeys(keys))
    if all(map(_is_numeral, distinct)):
        distinct.sort(key=int)
    return {key: index for index, key in enumerate(distinct)}


def _default_tests(
    words: dict[str, int], objects: dict[str, int], named: dict[str, str], accuracy: Any
) -> list[str]:
    # In R the accuracies run down the diagonal of a numbered matrix, over any number that no trial shows.
    if isinstance(accuracy, list) and not named and all(map(_is_numeral, chain(words, objects))):
        diagonal = min(max(map(int, words)), max(map(int, objects)))
        if len(accuracy) == diagonal and "0" not in words:
            return [str(number) for number in range(1, diagonal + 1)]
    if isinstance(accuracy, list) and not all(map(_is_numeral, words)):
        raise InputError(
            "its words have names, so a list does not say which accuracy is whose.",
            'Give them by word, as {"dax": 0.5, …}, or list the tests.',
        )
    return [word for word in words if word in named or word in objects]


def _listed_tests(given: Any, named: dict[str, str], spell: _Spellings) -> list[_Test]:
    tests = []
    for number, (item, offer) in _pairs(given, "test"):
        [word] = spell.of([item], f"test {number}")
        offered = [] if offer is None else spell.of(offer, f"test {number}")
        if offer is not None and named.get(word, word) not in offered:
            raise InputError(
                f"test {number} does not offer the object of `{word}`.", "List it with the other objects."
            )
        tests.append(_Test(word, offered))
    if not tests:
        raise InputError(
            "its test is empty.", "List the test trials, or leave the test out to test every word."
        )
    return tests


def _accuracy_parts(given: Any) -> tuple[list[str] | None, list[Any] | None]:
    """The words that the accuracies are labelled with, if any, and their values."""
    check_ordered(given, "accuracy")
    if given is None:
        return None, None
    if isinstance(given, Mapping):
        return list(map(item_key, given)), list(given.values())
    values = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if hasattr(given, "columns"):
        raise InputError("`accuracy` is a whole table.", "Give one column, with the words as its index.")
    labels = own_labels(given, "index")
    return labels and list(map(item_key, labels)), values


def _accuracies(given: list[Any], labels: list[str] | None, tested: list[str]) -> Floats:
    if not tested:
        raise InputError(
            "its test is empty, since no word names an object that is shown.",
            "Give each word's object the word's label, or name its referent.",
        )
    if labels is not None and labels != tested:
        by_word = dict(zip(labels, given, strict=True))
        if len(by_word) < len(labels):
            twice = Counter(labels).most_common(1)[0][0]
            raise InputError(f"`{twice}` has two accuracies.", "Give each word one, or list them by test.")
        for word in sorted(by_word.keys() ^ set(tested)):
            raise InputError(
                f"`{word}` has an accuracy but is not tested."
                if word in by_word
                else f"`{word}` has no accuracy.",
                "Give one for each word whose object is shown, or list the tests.",
            )
        given = [by_word[word] for word in tested]
    if len(given) != len(tested):
        raise InputError(
            f"it has {len(given)} accuracies for {len(tested)} tests.",
            "Give one for each test trial or, with no test trials, for each word that names an object.",
        )
    for word, value in zip(tested, given, strict=True):
        if not (is_number(value) and 0 <= value <= 1):
            missing = value is None or (isinstance(value, float) and math.isnan(value))
            raise InputError(
                f"the accuracy of `{word}` is {'missing' if missing else reprlib.repr(value)}.",
                "Give a share from 0 to 1, not a percentage.",
            )
    return np.array(given, dtype=float)
