"""Descriptions as words, in any language, and words as numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Words = tuple[str, ...]
Ids = NDArray[np.int64]

MAX_WORDS = 20
MAX_VOCABULARY = 5_000
MAX_BIGRAMS = 10_000

# The boundary comes before a description, ends it and pads it.
BOUNDARY, UNKNOWN, FIRST_WORD = 0, 1, 2

# Begins a word that was written with no space before it.
_GLUED = "+"
_UNSPACED_SCRIPTS = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_UNKNOWN_MARK = re.compile(r"<unk>|\[unk\]")
_WORD = re.compile(r"um*|w[wm]*(?:-w[wm]*)*")


@cache
def _kind(character: str) -> str:
    """A letter of an `u`nspaced script, any other part of a `w`ord, a `m`ark, a joiner, or a gap."""
    category = unicodedata.category(character)
    if category[0] == "M" or character in "\u200c\u200d":
        return "m"
    if category[0] == "L" and unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
        return "u"
    if category[0] in "LN" or category == "So":
        return "w"
    return "-" if character in "-'" else " "


def split_words(text: str) -> Words:
    """The first 20 words, in lower case. In a script written without spaces, each character is a word."""
    text = unicodedata.normalize("NFC", text).replace("İ", "i").replace("’", "'").lower()
    text = _UNKNOWN_MARK.sub(" ", text)
    words, end = [], None
    for match in _WORD.finditer("".join(map(_kind, text))):
        words.append(_GLUED * (match.start() == end) + text[match.start() : match.end()])
        end = match.end()
    return tuple(words[:MAX_WORDS])


def join_words(words: Iterable[str]) -> str:
    return "".join(word[1:] if word[0] == _GLUED else f" {word}" for word in words).lstrip()


def bigrams(words: Words) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(words)]


def _recurring(items: Iterable[str], most: int) -> list[str]:
    return [item for item, count in Counter(items).most_common(most) if count > 1]


@dataclass(frozen=True)
class Vocabulary:
    """The words, and the pairs of adjacent words, that were used at least twice."""

    words: list[str]
    pairs: list[str]

    @classmethod
    def of(cls, descriptions: Sequence[Words]) -> "Vocabulary":
        return cls(
            _recurring((word for words in descriptions for word in words), MAX_VOCABULARY),
            _recurring((pair for words in descriptions for pair in bigrams(words)), MAX_BIGRAMS),
        )

    @property
    def n_words(self) -> int:
        return FIRST_WORD + len(self.words)

    @property
    def n_ngrams(self) -> int:
        return self.n_words + len(self.pairs)

    def encode(self, descriptions: Sequence[Words]) -> Ids:
        """A row of word ids for each description."""
        ids = np.full((len(descriptions), MAX_WORDS), BOUNDARY)
        for row, words in zip(ids, descriptions, strict=True):
            row[: len(words)] = [self._ids.get(word, UNKNOWN) for word in words]
        return ids

    def decode(self, ids: Ids) -> list[Words]:
        return [tuple(self.words[i - FIRST_WORD] for i in row if i != BOUNDARY) for row in ids.tolist()]

    def ngrams(self, ids: Ids) -> Ids:
        """Each row's known words and pairs, numbered in one series, with 0 for the rest."""
        ids = ids[:, : ids.any(axis=0).sum()]
        keys, numbers = self._pair_index
        wanted = ids[:, :-1] * self.n_words + ids[:, 1:]
        found = keys.searchsorted(wanted)
        return np.hstack([ids * (ids != UNKNOWN), numbers[found] * (keys[found] == wanted)])

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words, FIRST_WORD)}

    @cached_property
    def _pair_index(self) -> tuple[Ids, Ids]:
        """Sorted keys with their n-gram numbers. The last key is above every pair's."""
        first, second = self.encode([tuple(pair.split(" ")) for pair in self.pairs])[:, :2].T
        keys = np.append(first * self.n_words + second, self.n_words**2)
        order = keys.argsort(kind="stable")
        return keys[order], self.n_words + order
