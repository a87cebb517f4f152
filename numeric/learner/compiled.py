"""The learner's inner loops, compiled by numba. They release the GIL, so Python threads can share the work.

Four things set them apart from `theory.uncfam`, and none changes a result.

- Many learners, each with its own parameters, see the trials together. They are the last axis of every
  array, `k`, and each loop over it has no branch or call, so the processor takes several at a time.
- No trial decays the matrix. A cell holds log(m / C^t), so it is new strength that grows by 1/C a trial.
  A logarithm cannot underflow, and −∞ marks a cell that was never seeded.
- No trial sums a row or a column. Each item keeps a tally of Σ v and Σ v·log v over its cells, where
  v = exp(cell − frame), and the frame is the largest term so far, which keeps v in range.
- An item's row or column is seeded once. An item that is met later seeds their common cell itself.

Words and objects share one numbering here, with the words first. All is in one file because numba's cache
notices a change only to the file of the function that it holds.
"""

import math
from typing import TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
# The items of trial t are items[edges[2t]:edges[2t+2]], the objects from edges[2t+1]; each has its `copies`.
Training: TypeAlias = tuple[Integers, Integers, Floats]  # edges, items, copies
# Test i lists a word, its own object and then any objects on offer, in items[edges[i]:edges[i+1]].
Testing: TypeAlias = tuple[Integers, Integers]  # edges, items

FRAME, TOTAL, TOTAL_LOG, UNCERTAINTY = range(4)  # the fields of tallies[item]
TIMES_SHOWN, IS_SEEDED = range(2)  # the fields of history[item]
TERM, SUM = -1, -2  # two spare tallies: what is about to be added, and a sum in the making
NO_FRAME = -1e300  # of an empty tally; finite, so that it times zero is zero
LOG_SEED = math.log(0.01)
LOG_2 = math.log(2)

_LOG_2_HIGH = 2977044471 / 2**32  # few enough bits that a multiple of it is exact
_LOG_2_LOW = 1.9082149292705877e-10
_ROUNDER = 1.5 * 2**52  # adding it leaves the nearest whole number in the lowest bits
_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(2, 14))
_LOG_SERIES = tuple(2 / n for n in range(1, 24, 2))

_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
_inlined = njit(forceinline=True, error_model="numpy", fastmath={"contract"})
# For helpers that index by k: compiled apart, they would allow for a negative k, at four times the cost.
_pasted = njit(inline="always")


@_inlined
def _series(c: tuple[float, ...], x: float) -> float:
    """A polynomial of twelve terms by Estrin's scheme, whose steps do not wait on each other."""
    square = x * x
    low = c[0] + c[1] * x + square * (c[2] + c[3] * x)
    middle = c[4] + c[5] * x + square * (c[6] + c[7] * x)
    high = c[8] + c[9] * x + square * (c[10] + c[11] * x)
    return low + square * square * (middle + square * square * high)


@_inlined
def exp(x: float) -> float:
    """For x ≤ 0 or a little above; NaN gives 0. The C library's would take one learner at a time."""
    rounded = x * (1 / LOG_2) + _ROUNDER
    halvings = rounded - _ROUNDER
    rest = x - halvings * _LOG_2_HIGH - halvings * _LOG_2_LOW
    series = 1 + rest * (1 + rest * _series(_EXP_SERIES, rest))
    scale = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)
    return float(series * scale) if x > -708 else 0.0


@_inlined
def log(x: float) -> float:
    """For a positive, normal x, by the series of artanh."""
    bits = np.float64(x).view(np.int64)
    doublings = (bits - _ROOT_HALF) >> 52
    rest = np.int64(bits - (doublings << 52)).view(np.float64)
    ratio = (rest - 1) / (rest + 1)
    series = _series(_LOG_SERIES, ratio * ratio)
    return float(np.int32(doublings) * LOG_2 + ratio * series)


@_pasted
def _set(tallies: Floats, item: int, k: int, frame: float, total: float, total_log: float) -> None:
    tallies[item, FRAME, k], tallies[item, TOTAL, k], tallies[item, TOTAL_LOG, k] = frame, total, total_log


@_pasted
def _get(tallies: Floats, item: int, k: int) -> tuple[float, float, float]:
    return tallies[item, FRAME, k], tallies[item, TOTAL, k], tallies[item, TOTAL_LOG, k]


@_inlined
def _add_term(tallies: Floats, item: int, times: float) -> None:
    """Add the spare term to a tally, in the higher of their two frames."""
    for k in range(tallies.shape[2]):
        old = _get(tallies, item, k)
        new = tallies[TERM, FRAME, k], times * tallies[TERM, TOTAL, k], times * tallies[TERM, TOTAL_LOG, k]
        high, low = (old, new) if old[0] >= new[0] else (new, old)
        gap = low[0] - high[0]
        shrink = exp(gap)
        _set(tallies, item, k, high[0], high[1] + shrink * low[1], high[2] + shrink * (low[2] + gap * low[1]))


@_inlined
def _clear(tallies: Floats, item: int) -> None:
    for k in range(tallies.shape[2]):
        _set(tallies, item, k, NO_FRAME, 0.0, 0.0)


@_compiled
def begin(shape: tuple[int, int], start: Floats, n_learners: int) -> tuple[Floats, Floats, Integers]:
    """The cells, tallies and history of learners who start from a matrix, or from nothing if it is empty."""
    n_words, n_objects = shape
    cells = np.full((n_words, n_objects, n_learners), -np.inf)
    tallies = np.zeros((n_words + n_objects + 2, 4, n_learners))
    for item in range(len(tallies)):
        _clear(tallies, item)
    for w in range(start.shape[0]):
        for o in range(start.shape[1]):
            if start[w, o] > 0:
                cell = math.log(start[w, o])
                for k in range(n_learners):
                    cells[w, o, k] = cell
                    _set(tallies, TERM, k, cell, 1.0, 0.0)
                for item in (w, n_words + o):
                    _add_term(tallies, item, 1.0)
    return cells, tallies, np.zeros((n_words + n_objects, 2), np.int64)


@_compiled
def _seed(cells: Floats, tallies: Floats, item: int, shown: Integers) -> None:
    """Put the spare term in the empty cells that link an item to those met before or shown with it."""
    n_words, n_objects, n_learners = cells.shape
    first, last = (n_words, n_words + n_objects) if item < n_words else (0, n_words)
    filled = 0.0
    for i in range(first, last + len(shown)):
        other = i if i < last else shown[i - last]
        w, o = min(item, other), max(item, other) - n_words
        if (i >= last or tallies[other, TOTAL, 0] > 0) and cells[w, o, 0] == -np.inf:
            for k in range(n_learners):
                cells[w, o, k] = tallies[TERM, FRAME, k]
            _add_term(tallies, other, 1.0)
            filled += 1
    if filled:
        _add_term(tallies, item, filled)


@_compiled
def study(
    state: tuple[Floats, Floats, Integers],
    training: Training,
    points: Floats,
    novelty: bool,
    since: int,
    until: int,
) -> None:
    """Take steps `since` to `until`, cycling through the trials. A column of `points` is X, B, C, γ."""
    cells, tallies, history = state
    edges, items, copies = training
    n_words, n_trials, learners = len(cells), len(edges) // 2, range(cells.shape[2])
    B, gamma = points[1], points[3]
    log_X, log_C, log_budget = np.empty(len(B)), np.empty(len(B)), np.empty(len(B))
    for k in learners:
        log_X[k], log_C[k] = log(points[0, k]), log(points[2, k])

    for step in range(since, until):
        t = step % n_trials
        first, middle, last = edges[2 * t], edges[2 * t + 1], edges[2 * t + 2]
        for i in range(first, last):
            item = items[i]
            history[item, TIMES_SHOWN] += 1
            if not history[item, IS_SEEDED]:
                for k in learners:
                    _set(tallies, TERM, k, LOG_SEED - step * log_C[k], 1.0, 0.0)
                _seed(cells, tallies, item, items[middle:last] if i < middle else items[first:middle])
                # A word heard before any object is seen has nothing to link to, and is still not met.
                history[item, IS_SEEDED] = tallies[item, TOTAL, 0] > 0

        for i in range(first, last):
            item = items[i]
            if novelty:
                for k in learners:
                    tallies[item, UNCERTAINTY, k] = 1 / (1 + history[item, TIMES_SHOWN])
            else:
                for k in learners:
                    tallies[item, UNCERTAINTY, k] = _entropy(tallies, item, k)

        _clear(tallies, SUM)
        for i in range(first, middle):
            for j in range(middle, last):
                w, o = items[i], items[j]
                for k in learners:
                    log_pull = _log_pull(tallies, w, o, k, cells[w, o - n_words, k], B[k], gamma[k])
                    _set(tallies, TERM, k, log_pull, 1.0, 0.0)
                _add_term(tallies, SUM, copies[i] * copies[j])
        for k in learners:
            log_budget[k] = log_X[k] - (step + 1) * log_C[k] - log(tallies[SUM, TOTAL, k])

        for i in range(first, middle):
            for j in range(middle, last):
                w, o = items[i], items[j]
                for k in learners:
                    cell = cells[w, o - n_words, k]
                    log_pull = _log_pull(tallies, w, o, k, cell, B[k], gamma[k])
                    log_gain = log_budget[k] + (log_pull - tallies[SUM, FRAME, k])
                    _set(tallies, TERM, k, cell, log_gain, exp(-abs(cell - log_gain)))
                # One long loop would keep the processor waiting on each exp before its log.
                for k in learners:
                    cell, log_gain, lesser = _get(tallies, TERM, k)
                    frame, old, gain = (cell, 1.0, lesser) if cell >= log_gain else (log_gain, lesser, 1.0)
                    log_new = log(1 + lesser)
                    cells[w, o - n_words, k] = frame + log_new
                    _set(tallies, TERM, k, frame, gain, (1 + lesser) * log_new - old * (cell - frame))
                for item in (w, o):
                    _add_term(tallies, item, 1.0)


@_pasted
def _entropy(tallies: Floats, item: int, k: int) -> float:
    total = tallies[item, TOTAL, k]
    return float((log(total) - tallies[item, TOTAL_LOG, k] / total) * (1 / LOG_2))


@_compiled
def entropies(tallies: Floats) -> Floats:
    """In bits, as items by learners; NaN for an item not yet met."""
    result = np.empty((len(tallies) - 2, tallies.shape[2]))
    for item, k in np.ndindex(result.shape):
        result[item, k] = _entropy(tallies, item, k)
    return result


@_pasted
def _log_pull(tallies: Floats, w: int, o: int, k: int, cell: float, B: float, gamma: float) -> float:
    return float(gamma * cell + B * (tallies[w, UNCERTAINTY, k] + tallies[o, UNCERTAINTY, k]))


@_compiled
def accuracy(
    state: tuple[Floats, Floats, Integers], testing: Testing, points: Floats, steps: int, noise: float
) -> Floats:
    """Each learner's chance of a right answer on each test; NaN where no object on offer has any strength."""
    cells, tallies, _ = state
    edges, items = testing
    learners = range(cells.shape[2])
    log_noise, result = np.empty(len(learners)), np.empty((len(edges) - 1, len(learners)))
    for k in learners:
        log_noise[k] = math.log(noise) - steps * log(points[2, k]) if noise else -np.inf
    for i in range(len(result)):
        word, own, offers = items[edges[i]], items[edges[i] + 1], range(edges[i] + 2, edges[i + 1])
        _clear(tallies, SUM)
        if len(offers) == 0:
            for k in learners:
                _set(tallies, SUM, k, tallies[word, FRAME, k], tallies[word, TOTAL, k], 0.0)
        for j in offers:
            for k in learners:
                _set(tallies, TERM, k, cells[word, items[j], k], 1.0, 0.0)
            _add_term(tallies, SUM, 1.0)
        if noise:
            for k in learners:
                _set(tallies, TERM, k, log_noise[k], 1.0, 0.0)
            _add_term(tallies, SUM, float(len(offers) or cells.shape[1]))
        for k in learners:
            frame = tallies[SUM, FRAME, k]
            chance = (exp(cells[word, own, k] - frame) + exp(log_noise[k] - frame)) / tallies[SUM, TOTAL, k]
            result[i, k] = 1.0 if chance > 1 else chance  # a tally may round below its only large cell
    return result
