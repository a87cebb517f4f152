"""The paper's experiments, with models as the judges."""

from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np

from .checks import check_choice, check_reasoning
from .judges import LanguageModel, RegressionJudge
from .model import LAMBDA, SAMPLES, SPEAKERS, Model, Progress, check_model, unwatched
from .speakers import describe
from .words import split_words

SAMPLE_COUNTS = (1, 10, 100, 1000)
LAMBDAS = (0.0, 0.001, 0.02, 0.1, 0.3, 0.5, 0.7, 1.0)
MAX_JUDGED = 2_000


@dataclass(frozen=True)
class Scores:
    """Means over the rounds judged."""

    accuracy: float  # how often the judge, a network like L0, picks the target; a tie counts a half
    regression_accuracy: float  # the same for a judge of another design
    words: float
    fluency: float  # log-probability under a bigram model of what people said in the judge's games
    attested: float  # how often someone in those games used exactly these words


@dataclass(frozen=True)
class Evaluation:
    rounds: int
    speakers: dict[str, Scores]
    greedy: dict[str, Scores]
    recorded: Scores  # the descriptions in the data
    by_samples: dict[int, Scores]
    by_lambda: dict[float, Scores]

    @property
    def accuracy(self) -> dict[str, float]:
        return {speaker: scores.accuracy for speaker, scores in self.speakers.items()}


class Panel:
    """The judges of one part's rounds. Of a large part, they take rounds at even intervals."""

    def __init__(self, model: Model, split: str) -> None:
        check_choice("split", split, ("test", "dev"))
        part, known = model.held_out[split], model.held_out["judge"]
        self.rounds = part.take(np.linspace(0, len(part) - 1, min(len(part), MAX_JUDGED)).round().astype(int))
        self._referents = model.encoder(self.rounds.targets), model.encoder(self.rounds.distractors)
        self._vocabulary = vocabulary = model.judge_vocabulary
        said = [split_words(text) for text in known.descriptions or []]
        ngrams = vocabulary.ngrams(vocabulary.encode(said))
        self._judges = model.judge, RegressionJudge(ngrams, model.encoder(known.targets), vocabulary.n_ngrams)
        self._language, self._attested = LanguageModel(said), set(said)

    def __call__(self, descriptions: list[str]) -> Scores:
        said = [split_words(text) for text in descriptions]
        ngrams = self._vocabulary.ngrams(self._vocabulary.encode(said))
        network, regression = (judge.lead(*self._referents, ngrams) for judge in self._judges)
        return Scores(
            accuracy=fmean(np.heaviside(network, 0.5)),
            regression_accuracy=fmean(np.heaviside(regression, 0.5)),
            words=fmean(map(len, said)),
            fluency=fmean(map(self._language.log_probability, said)),
            attested=fmean(words in self._attested for words in said),
        )


def evaluate(
    model: Model,
    *,
    split: str = "test",
    samples: int = SAMPLES,
    lam: float = LAMBDA,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Evaluation:
    """Judge each speaker on the `test` games or, to tune `samples` and `lam`, on the `dev` games."""
    check_model(model)
    check_reasoning(samples, lam, seed)
    panel = Panel(model, split)
    baselines = [speaker for speaker in SPEAKERS if speaker != "reasoning"]
    counts, lambdas = sorted({*SAMPLE_COUNTS, samples}), sorted({*LAMBDAS, float(lam)})

    @cache
    def judged(speaker: str, samples: int, lam: float, greedy: bool) -> Scores:
        said = describe(model, panel.rounds, speaker, samples=samples, lam=lam, greedy=greedy, seed=seed)
        progress(judged.cache_info().misses, 2 * len(baselines) + len(counts) + len(lambdas) - 1)
        return panel(said)

    return Evaluation(
        rounds=len(panel.rounds),
        speakers={speaker: judged(speaker, samples, float(lam), False) for speaker in SPEAKERS},
        greedy={speaker: judged(speaker, samples, float(lam), True) for speaker in baselines},
        recorded=panel(panel.rounds.descriptions or []),
        by_samples={count: judged("reasoning", count, float(lam), False) for count in counts},
        by_lambda={each: judged("reasoning", samples, each, False) for each in lambdas},
    )
