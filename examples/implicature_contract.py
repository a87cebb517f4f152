"""A refactor contract for RSA's pragmatic listener, with a prior over objects and word costs."""

import numpy as np
from scipy.special import softmax

from lexproof.numeric.checker import Index, Reals, contract
from lexproof.theory.numbers import exp, normalised


def sums_to_one(f, **inputs):
    return np.isclose(f(*inputs.values()).sum(), 1)


def only_differences_in_cost_matter(f, lexicon, prior, costs, alpha, heard):
    return np.allclose(f(lexicon, prior, costs + 1, alpha, heard), f(lexicon, prior, costs, alpha, heard))


@contract(
    {
        "lexicon": Reals(0.001, 1, "words", "objects"),
        "prior": Reals(0.01, 1, "objects"),
        "costs": Reals(0, 5, "words"),
        "alpha": Reals(0.1, 5),
        "heard": Index("words"),
    },
    invariants=(sums_to_one, only_differences_in_cost_matter),
)
def pragmatic_listener(lexicon, prior, costs, alpha, heard):
    words, objects = range(len(costs)), range(len(prior))
    L0 = [normalised(objects, lambda o, w=w: prior[o] * lexicon[w][o]) for w in words]
    S1 = [normalised(words, lambda w, o=o: (L0[w](o) * exp(-costs[w])) ** alpha) for o in objects]
    L1 = normalised(objects, lambda o: prior[o] * S1[o](heard))
    return [L1(o) for o in objects]


def vectorised(lexicon, prior, costs, alpha, heard):
    L0 = softmax(np.log(lexicon * prior), axis=1)
    S1 = softmax(alpha * (np.log(L0) - costs[:, None]), axis=0)
    return softmax(np.log(S1[heard] * prior))


def costs_outside_alpha(lexicon, prior, costs, alpha, heard):
    return vectorised(lexicon, prior, costs / alpha, alpha, heard)
