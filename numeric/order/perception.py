"""The chance that a thing counts as big under Weber perception, by quadrature.

A thing reaches the threshold of all the perceived sizes exactly where it reaches that of the others', so
its chance is an integral over the others' largest and smallest, whose joint distribution is known:
P(a < smallest, largest ≤ b) = ∏ (F(b) − F(a)). The cost follows the number of distinct sizes.
"""

from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from ...theory.perceptual_rsa import blur, threshold

Floats: TypeAlias = NDArray[np.float64]
CELLS = (64, 128, 256, 512)  # along each axis, until the error is within the tolerance
TOLERANCE = 3e-4
TAIL = 5.5  # standard deviations
# The change at the last halving has been seen to understate the error threefold.
SAFETY, LEAST_ERROR = 4, 1e-5


class Perceived(NamedTuple):
    big: dict[float, float]
    error: float  # an estimate, for each chance


def load_libraries() -> None:
    """SciPy loads its parts on first use, which every forked process would otherwise pay for."""
    import_module("scipy.special")


def perceive(magnitudes: Counter[float], w: float, k: float, tolerance: float = TOLERANCE) -> Perceived:
    """`magnitudes` counts the comparison class. They and w are positive."""
    if magnitudes.total() == 1 or k == 100:
        return Perceived(dict.fromkeys(magnitudes, 1.0), 0.0)
    means, counts = np.array(list(magnitudes)), np.array(list(magnitudes.values()))
    for cells in CELLS:
        fine, medium, coarse = np.array(list(_integrals(means, blur(means, w), counts, k, cells))).T
        # Richardson's rule: the midpoint rule's error falls fourfold with each halving.
        chances, rougher = (4 * fine - medium) / 3, (4 * medium - coarse) / 3
        error = SAFETY * float(abs(chances - rougher).max()) + LEAST_ERROR
        if error <= tolerance:
            break
    return Perceived(dict(zip(magnitudes, chances.clip(0, 1).tolist(), strict=True)), error)


def _integrals(means: Floats, spreads: Floats, counts: Floats, k: float, cells: int) -> Iterator[list[float]]:
    """For each size, the midpoint rule with that many cells, with half, and with a quarter."""
    highs, lows = _grid(means, spreads, counts, cells), -_grid(-means, spreads, counts, cells)[::-1]
    below_high, below_low = (
        scipy.special.ndtr((grid[::2] - means[:, None]) / spreads[:, None]) for grid in (highs, lows)
    )

    def between(kind: int) -> Floats:
        return np.maximum(below_high[kind] - below_low[kind, :, None], 1e-30)  # type: ignore[no-any-return]

    all_between = np.ones((cells + 1, cells + 1))
    for kind, count in enumerate(counts):
        all_between *= between(kind) ** count
    least_big = {n: threshold(highs[n :: 2 * n], lows[n :: 2 * n, None], k) for n in (1, 2, 4)}
    for kind, (mean, spread) in enumerate(zip(means, spreads, strict=True)):
        others = all_between / between(kind)
        yield [
            -(np.diff(np.diff(others[::n, ::n]), axis=0) * scipy.special.ndtr((mean - least) / spread)).sum()
            for n, least in least_big.items()
        ]


def _grid(means: Floats, spreads: Floats, counts: Floats, cells: int) -> Floats:
    """The edges and middles of cells that follow the largest and the second largest perceived size.

    Whichever thing is left out, the largest of the rest is one of these two.
    """
    probes = np.sort((means[:, None] + spreads[:, None] * np.linspace(-6, 6, 97)).ravel())
    probes = probes[probes >= np.sort(np.repeat(means - 6 * spreads, np.minimum(counts, 2)))[-2]]
    probes = np.append(probes[: -1 : 1 + len(probes) // 1000], probes[-1])
    below = np.maximum(scipy.special.ndtr((probes - means[:, None]) / spreads[:, None]), 1e-100)
    none_above = np.exp(counts @ np.log(below))
    at_most_one_above = np.minimum(none_above * (1 + counts @ (1 / below - 1)), 1)
    place = np.maximum.accumulate(
        scipy.special.ndtri([none_above, at_most_one_above]).clip(-TAIL, TAIL).sum(axis=0)
    )
    steps = np.linspace(place[0] + 1e-9, place[-1] - 1e-9, 2 * cells + 1)
    return np.interp(steps, place, probes)
