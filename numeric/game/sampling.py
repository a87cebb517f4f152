"""Drawing descriptions from a speaker, for many pairs and samples at once.

Samples that begin with the same words share one pass through the network.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

import numpy as np

from .features import Encoder
from .networks import HIDDEN, Listener, Speaker
from .reranking import Floats, log_scores, rerank
from .words import BOUNDARY, MAX_WORDS, UNKNOWN, Ids, Vocabulary

# Pairs are taken in batches whose largest array has about this many cells.
BATCH_CELLS = 4_000_000


class Draws(NamedTuple):
    """Arrays indexed by pair and sample."""

    words: Ids
    speaker_logp: Floats
    listener_logp: Floats


@dataclass(frozen=True)
class Sampler:
    speaker: Speaker
    listener: Listener
    vocabulary: Vocabulary
    encoder: Encoder

    def choose(
        self, targets: Floats, distractors: Floats, samples: int, lam: float, seed: int | None
    ) -> Iterator[Ids]:
        """The best of each pair's samples, a batch at a time."""
        for draws in self.draw(targets, distractors, samples, seed, prune_at=lam):
            winners = rerank(draws.speaker_logp, draws.listener_logp, lam)
            yield draws.words[np.arange(len(winners)), winners]

    def draw(
        self,
        targets: Floats,
        distractors: Floats,
        samples: int,
        seed: int | None,
        prune_at: float | None = None,
    ) -> Iterator[Draws]:
        """Each pair's samples, a batch at a time. With no seed, each word is the likeliest one.

        With `prune_at`, a sample is left unfinished once it cannot win at that λ. It then has the S0 of its
        words so far and an L0 of 1, which overrates it and still loses, so the winner is the same.
        """
        cells = samples * max(self.vocabulary.n_words, 4 * HIDDEN) + len(self.speaker.target)
        size = max(1, BATCH_CELLS // cells)
        for start in range(0, len(targets), size):
            rows = range(start, min(start + size, len(targets)))
            luck = None if seed is None else np.vstack([uniforms(seed, row, samples) for row in rows])
            yield self._batch(
                self.encoder(targets[rows]), self.encoder(distractors[rows]), samples, luck, prune_at
            )

    def _batch(
        self, targets: Floats, distractors: Floats, samples: int, luck: Floats | None, prune_at: float | None
    ) -> Draws:
        shape = len(targets), samples
        words = np.full((len(targets) * samples, MAX_WORDS), BOUNDARY)
        speaker_logp, listener_logp = np.zeros((2, len(words)))
        best = np.full(len(targets), -np.inf)
        # `live` lists the unfinished samples, and `prefix` gives each one's row of `context` and `last`.
        live = np.arange(len(words))
        prefix = live // samples
        context, last = self.speaker.see(targets, distractors), np.full(len(targets), BOUNDARY)
        for position in range(MAX_WORDS):
            context += self.speaker.bag[last]
            chances = next_word_chances(self.speaker.logits(context, last), position)
            word = (
                chances.argmax(axis=1)[prefix]
                if luck is None
                else _pick(chances, prefix, luck[live, position])
            )
            words[live, position] = word
            speaker_logp[live] += np.log(chances[prefix, word])
            longer = prefix * self.vocabulary.n_words + word

            going = (word != BOUNDARY) & (position + 1 < MAX_WORDS)
            ended = live[~going]
            _, first, copies = np.unique(longer[~going], return_index=True, return_inverse=True)
            distinct, pairs = ended[first], ended[first] // samples
            lead = self.listener.lead(
                targets[pairs], distractors[pairs], self.vocabulary.ngrams(words[distinct])
            )
            listener_logp[ended] = -np.logaddexp(0, -lead)[copies]
            if prune_at is not None:
                scores = log_scores(speaker_logp[live], listener_logp[live], prune_at)
                np.maximum.at(best, ended // samples, scores[~going])
                going &= scores >= best[live // samples]

            live = live[going]
            if not len(live):
                break
            kept, prefix = np.unique(longer[going], return_inverse=True)
            parent, last = np.divmod(kept, self.vocabulary.n_words)
            context = context[parent]
        return Draws(words.reshape(*shape, -1), speaker_logp.reshape(shape), listener_logp.reshape(shape))


def uniforms(seed: int, row: int, samples: int) -> Floats:
    """A number for each word of each sample. More samples add to those drawn, and no other row matters."""
    return np.random.default_rng([seed, row]).random((samples, MAX_WORDS))


def next_word_chances(logits: Floats, position: int) -> Floats:
    """A softmax, in place, that rules out the unknown word and the empty description."""
    logits[..., UNKNOWN] = -np.inf
    if position == 0:
        logits[..., BOUNDARY] = -np.inf
    logits -= logits.max(axis=-1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=-1, keepdims=True)
    return logits


def _pick(chances: Floats, rows: Ids, luck: Floats) -> Ids:
    """A word from each of these rows: first a block of words, then one in it, which spares long sums."""
    width = chances.shape[1]
    size = isqrt(width)
    blocks = np.add.reduceat(chances, np.arange(0, width, size), axis=1)
    block, luck = _land(blocks.cumsum(axis=1)[rows], luck)
    columns = block[:, None] * size + np.arange(size)
    inside = chances.take(rows[:, None] * width + columns, mode="clip") * (columns < width)
    return block * size + _land(inside.cumsum(axis=1), luck)[0]


def _land(totals: Floats, luck: Floats) -> tuple[Ids, Floats]:
    """The step of each running total on which its luck falls, and how far along it. No empty step is hit."""
    points = luck * totals[:, -1]
    step = (totals > points[:, None]).argmax(axis=1)
    rows = np.arange(len(step))
    low, high = totals[rows, step - 1] * (step > 0), totals[rows, step]
    return step, np.minimum((points - low) / (high - low), np.nextafter(1, 0))
