"""A trained model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from .checks import check_type
from .features import Encoder
from .networks import Listener, Speaker
from .rounds import Rounds
from .sampling import Sampler
from .words import Vocabulary

SPEAKERS = ("literal", "contrastive", "reasoning", "compiled")

# The paper's values.
SAMPLES = 100
LAMBDA = 0.02

# Called with (done, total).
Progress: TypeAlias = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """Progress that is shown nowhere."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """The speakers and their listener, and apart from them the judge and the rounds that they never saw."""

    seed: int
    encoder: Encoder
    vocabulary: Vocabulary
    listener: Listener
    speakers: dict[str, Speaker]  # the reasoning speaker has no network of its own
    judge_vocabulary: Vocabulary
    judge: Listener
    held_out: dict[str, Rounds]  # "judge", "dev" and "test"
    trained_on: int

    @property
    def features(self) -> list[str]:
        return self.encoder.features

    @property
    def split(self) -> dict[str, int]:
        """The number of rounds in each part."""
        return {"speakers": self.trained_on} | {part: len(rounds) for part, rounds in self.held_out.items()}

    def sampler(self, speaker: str) -> Sampler:
        network = self.speakers["literal" if speaker == "reasoning" else speaker]
        return Sampler(network, self.listener, self.vocabulary, self.encoder)


def check_model(model: object) -> None:
    check_type("model", model, Model, "Pass what `train` returns, or `load(folder)`.")
