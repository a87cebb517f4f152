"""The listener, vectorised and moved to log space. Both versions pass on "big blue"; one is wrong."""

import numpy as np


def listener(lexicon, words):
    counts = np.zeros(len(lexicon))
    counts[words] += 1
    weights = np.exp(counts @ np.log(lexicon))
    return weights / weights.sum()


def mended(lexicon, words):
    counts = np.bincount(words, minlength=len(lexicon))
    weights = np.exp(counts @ np.log(lexicon))
    return weights / weights.sum()
