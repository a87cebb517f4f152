"""The reasoning speaker's choice, for many pairs at once and in logarithms.

The rule is `theory.reasoning_speaker.choose`. The last axis of each array runs over the candidates.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def log_scores(speaker_logp: Floats, listener_logp: Floats, lam: float) -> Floats:
    return lam * speaker_logp + (1 - lam) * listener_logp


def rerank(speaker_logp: Floats, listener_logp: Floats, lam: float) -> Any:
    """The index of the first candidate with the highest S0^λ · L0^(1−λ)."""
    return np.argmax(log_scores(speaker_logp, listener_logp, lam), axis=-1)


def winning_range(speaker_logp: Floats, listener_logp: Floats, index: int) -> tuple[float, float] | None:
    """The least and the greatest λ at which no rival beats one candidate, or None if it never wins."""
    fluency_lead = speaker_logp[index] - speaker_logp
    clarity_lead = listener_logp[index] - listener_logp
    if np.any((fluency_lead < 0) & (clarity_lead < 0)):
        return None
    clearer, more_fluent = clarity_lead < 0, fluency_lead < 0

    def crossovers(rivals: NDArray[np.bool_]) -> Any:
        return abs(clarity_lead[rivals] / (clarity_lead[rivals] - fluency_lead[rivals]))

    low, high = crossovers(clearer).max(initial=0), crossovers(more_fluent).min(initial=1)
    return (float(low), float(high)) if low <= high else None
