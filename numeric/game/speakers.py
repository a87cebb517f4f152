"""What the speakers say, and why the reasoning speaker says it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...proofs.errors import InputError
from .checks import check_choice, check_reasoning
from .model import LAMBDA, SAMPLES, SPEAKERS, Model, Progress, check_model, unwatched
from .reranking import log_scores, rerank, winning_range
from .rounds import Rounds, check_rounds
from .sampling import Draws
from .words import Vocabulary, join_words


@dataclass(frozen=True)
class Option:
    """A description that the reasoning speaker drew."""

    description: str
    drawn: int  # how many of the samples it was
    S0: float
    L0: float
    score: float  # S0^λ · L0^(1−λ)
    wins: tuple[float, float] | None  # the range of λ over which it beats the others drawn


def describe(
    model: Model,
    rounds: Rounds,
    speaker: str = "reasoning",
    *,
    samples: int = SAMPLES,
    lam: float = LAMBDA,
    greedy: bool = False,
    seed: int = 0,
    progress: Progress = unwatched,
) -> list[str]:
    """A description of each round's target.

    `samples` and `lam` are the reasoning speaker's. The others draw one sample or, if `greedy`, say the
    likeliest word at each step.
    """
    check_choice("speaker", speaker, SPEAKERS)
    check_model(model)
    check_rounds(rounds)
    check_reasoning(samples, lam, seed)
    if greedy and speaker == "reasoning":
        raise InputError(
            "The reasoning speaker chooses among samples, so it cannot be greedy.", "Name another speaker."
        )
    batches = model.sampler(speaker).choose(
        *model.encoder.select(rounds),
        samples if speaker == "reasoning" else 1,
        float(lam),
        None if greedy else seed,
    )
    descriptions: list[str] = []
    for batch in batches:
        descriptions += map(join_words, model.vocabulary.decode(batch))
        progress(len(descriptions), len(rounds))
    return descriptions


def explain(
    model: Model, rounds: Rounds, *, samples: int = SAMPLES, lam: float = LAMBDA, seed: int = 0
) -> Iterator[list[Option]]:
    """For each round, what the reasoning speaker drew, best first. The first is what `describe` says."""
    check_model(model)
    check_rounds(rounds)
    check_reasoning(samples, lam, seed)
    batches = model.sampler("reasoning").draw(*model.encoder.select(rounds), samples, seed)
    return (
        _options(Draws(*draws), model.vocabulary, float(lam))
        for batch in batches
        for draws in zip(*batch, strict=True)
    )


def _options(draws: Draws, vocabulary: Vocabulary, lam: float) -> list[Option]:
    winner = rerank(draws.speaker_logp, draws.listener_logp, lam)
    _, distinct, counts = np.unique(draws.words, axis=0, return_index=True, return_counts=True)
    speaker_logp, listener_logp = draws.speaker_logp[distinct], draws.listener_logp[distinct]
    texts = [join_words(each) for each in vocabulary.decode(draws.words[distinct])]
    scores = log_scores(speaker_logp, listener_logp, lam)
    return [
        Option(
            description=texts[i],
            drawn=int(counts[i]),
            S0=float(np.exp(speaker_logp[i])),
            L0=float(np.exp(listener_logp[i])),
            score=float(np.exp(scores[i])),
            wins=winning_range(speaker_logp, listener_logp, i),
        )
        for i in np.lexsort((-scores, distinct != winner))
    ]
