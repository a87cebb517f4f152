"""Measures of a description that owe nothing to the speakers: each is fitted to the judge's games alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log
from typing import Any

import numpy as np

from .reranking import Floats
from .words import Ids, Words

REGRESSION_NGRAMS = 2_000
RIDGE = 3.0


class RegressionJudge:
    """A listener with no network, which is shown no distractor when it is fitted.

    Ridge regression predicts from a description's n-gram counts how its target differs from the average
    referent. The judge picks the referent that lies further in that direction.
    """

    def __init__(self, ngrams: Ids, targets: Floats, n_ngrams: int) -> None:
        self._n_ngrams = n_ngrams
        self._commonest = np.argsort(-np.bincount(ngrams[ngrams > 0]), kind="stable")[:REGRESSION_NGRAMS]
        counts = self._counts(ngrams)
        gram = (counts.T @ counts).toarray() + RIDGE * np.eye(len(self._commonest))
        self._weights = np.linalg.solve(gram, counts.T @ (targets - targets.mean(axis=0)))

    def lead(self, targets: Floats, distractors: Floats, ngrams: Ids) -> Floats:
        """Positive where it picks the target."""
        leads: Floats = ((self._counts(ngrams) @ self._weights) * (targets - distractors)).sum(axis=1)
        return leads

    def _counts(self, ngrams: Ids) -> Any:
        from scipy.sparse import csr_array

        rows, places = np.nonzero(ngrams)
        counts = csr_array((np.ones(len(rows)), (rows, ngrams[rows, places])), (len(ngrams), self._n_ngrams))
        return counts[:, self._commonest]


class LanguageModel:
    """How people put words together: bigrams with Witten-Bell smoothing, over add-one unigrams."""

    def __init__(self, descriptions: Sequence[Words]) -> None:
        self._pairs = Counter(pair for words in descriptions for pair in _bounded_pairs(words))
        # Every word both begins and ends a pair, so one count serves as history and as unigram.
        self._words = Counter(word for word, _ in self._pairs.elements())
        self._followers = Counter(word for word, _ in self._pairs)
        self._total = self._words.total() + len(self._words) + 1

    def log_probability(self, words: Words) -> float:
        return sum(log(self.chance(last, word)) for last, word in _bounded_pairs(words))

    def chance(self, last: str, word: str) -> float:
        """P(word | last word), where "" stands for the start and for the end."""
        alone = (self._words[word] + 1) / self._total
        novelty = self._followers[last] or 1
        return (self._pairs[last, word] + novelty * alone) / (self._words[last] + novelty)


def _bounded_pairs(words: Words) -> list[tuple[str, str]]:
    return list(pairwise(("", *words, "")))
