"""The listener's and the speakers' networks. The same lines run on JAX to train, and on NumPy to play.

A linear encoder followed by a linear layer is one linear map, so each input has one matrix here.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = Any

HIDDEN = 100


def _relu(x: Array) -> Array:
    return x * (x > 0)


class Examples(NamedTuple):
    """Encoded rounds. `said` holds n-grams for a listener, and words for a speaker."""

    said: Array
    targets: Array
    distractors: Array


class Listener(NamedTuple):
    """L0, whose scorer is `theory.reasoning_speaker.listener_score`."""

    referent: Array  # input × hidden
    ngram: Array  # n-gram × hidden
    output: Array  # hidden

    def hear(self, ngrams: Array) -> Array:
        """What each description sends to the hidden units."""
        return (self.ngram[ngrams] * (ngrams > 0)[..., None]).sum(axis=-2)

    def score(self, seen: Array, heard: Array) -> Array:
        return _relu(seen + heard) @ self.output

    def lead(self, targets: Array, distractors: Array, ngrams: Array) -> Array:
        """The target's score less the distractor's: the log odds that the listener picks the target."""
        heard = self.hear(ngrams)
        return self.score(targets @ self.referent, heard) - self.score(distractors @ self.referent, heard)


class Speaker(NamedTuple):
    """S0's network. The literal speaker's `distractor` is zero."""

    target: Array  # input × hidden
    distractor: Array  # input × hidden
    bag: Array  # word × hidden
    last: Array  # word × hidden
    output: Array  # hidden × word
    bias: Array  # word

    def see(self, targets: Array, distractors: Array) -> Array:
        return targets @ self.target + distractors @ self.distractor

    def logits(self, context: Array, last: Array) -> Array:
        """Scores for the next word. `context` is what is seen, plus the `bag` rows of the words so far."""
        logits = _relu(context + self.last[last]) @ self.output
        logits += self.bias
        return logits


def new_listener(n_inputs: int, n_ngrams: int, rng: np.random.Generator) -> Listener:
    return Listener(
        referent=rng.normal(0, n_inputs**-0.5, (n_inputs, HIDDEN)),
        ngram=rng.normal(0, 0.01, (n_ngrams, HIDDEN)),
        output=rng.normal(0, HIDDEN**-0.5, HIDDEN),
    )


def new_speaker(n_inputs: int, n_words: int, rng: np.random.Generator) -> Speaker:
    return Speaker(
        target=rng.normal(0, 0.5 * n_inputs**-0.5, (n_inputs, HIDDEN)),
        distractor=np.zeros((n_inputs, HIDDEN)),
        bag=rng.normal(0, 0.01, (n_words, HIDDEN)),
        last=rng.normal(0, 0.1, (n_words, HIDDEN)),
        output=rng.normal(0, 0.01, (HIDDEN, n_words)),
        bias=np.zeros(n_words),
    )
