"""A referent's features as a network's input."""

from dataclasses import dataclass

import numpy as np

from ...proofs.errors import InputError
from .reranking import Floats
from .rounds import Rounds

# A stored model depends on these, so a change to them needs a new version of the format.
COLOR = ("h", "s", "l")
HUE_HARMONICS = 4
SHADE_HARMONICS = 2
MAX_DEVIATIONS = 10
MAX_RADIANS = 6.3


@dataclass(frozen=True)
class Encoder:
    """Standardises features, and turns `h`, `s` and `l` into Fourier features, in which hue is a circle."""

    features: list[str]
    means: list[float]
    # 0 for a feature that never varied: nothing was learned about it, so it is ignored.
    spreads: list[float]
    # The value of a full turn of hue, full saturation and full lightness. Empty if there is no color.
    color_units: list[float]

    @classmethod
    def of(cls, rounds: Rounds) -> "Encoder":
        features = sorted(rounds.features)
        values = np.vstack(_columns(rounds, features))
        # A rare yes-or-no feature would otherwise be scaled up until it drowned the rest.
        spreads = np.where(np.isin(values, (0, 1)).all(axis=0), 0.5, values.std(axis=0))
        spreads[np.ptp(values, axis=0) == 0] = 0
        if not spreads.any():
            raise InputError(
                "All the referents have the same features.", "Add features that tell them apart."
            )
        units = []
        if set(COLOR) <= set(features):
            hue, *shades = (abs(values[:, features.index(name)]).max() for name in COLOR)
            turn = 1 if hue <= 1 else 2 * np.pi if hue <= MAX_RADIANS else 360
            units = [turn, *(1 if shade <= 1 else 100 for shade in shades)]
        return cls(features, values.mean(axis=0).tolist(), spreads.tolist(), units)

    def select(self, rounds: Rounds) -> tuple[Floats, Floats]:
        """The targets and the distractors, checked, with their columns in this encoder's order."""
        if lacking := [name for name in self.features if name not in rounds.features]:
            raise InputError(
                f"The rounds have no feature `{lacking[0]}`.",
                "Give every feature that the model was trained on.",
            )
        selected = _columns(rounds, self.features)
        if self.color_units:
            columns = [self.features.index(name) for name in COLOR]
            self._check_colors(np.stack([referents[:, columns] for referents in selected], axis=1))
        return selected

    def overlooked(self, rounds: Rounds) -> list[str]:
        """The ignored features in which some target differs from its distractor."""
        differs = np.not_equal(*self.select(rounds)).any(axis=0)
        return [self.features[i] for i in np.flatnonzero(differs) if not self.spreads[i]]

    def __call__(self, referents: Floats) -> Floats:
        """The input for each row of selected features. Its first column is 1, for a layer's bias."""
        varying = {name: i for i, name in enumerate(self.features) if self.spreads[i]}
        waves = np.ones((len(referents), 1))
        for name, unit in zip(COLOR, self.color_units, strict=False):
            if name in varying:
                factor = _harmonics(name, referents[:, [varying.pop(name)]] / unit)
                waves = (waves[:, :, None] * factor[:, None, :]).reshape(len(referents), -1)
        plain = list(varying.values())
        standard = (referents[:, plain] - np.take(self.means, plain)) / np.take(self.spreads, plain)
        return np.hstack([waves, standard.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)])

    def _check_colors(self, colors: Floats) -> None:
        """Refuse colors, indexed by round, referent and coordinate, that are not in this encoder's units."""
        units = np.array(self.color_units)
        hint = "Give `h` from 0 to {:g}, `s` from 0 to {:g} and `l` from 0 to {:g}.".format(*units)
        outside = (colors < units * [-2, 0, 0]) | (colors > units * [2, 1, 1])
        for row, referent, coordinate in np.argwhere(outside)[:1]:
            value = colors[row, referent, coordinate]
            raise InputError(f"Round {row + 1}: `{COLOR[coordinate]}` is {value:g}, out of range.", hint)
        for names, group in ("`h`", [True, False, False]), ("`s` and `l`", [False, True, True]):
            values = colors[..., (units >= 100) & group]
            if np.any(values % 1) and abs(values).max() <= 1:
                raise InputError(f"The values of {names} are fractions of 1, unlike those trained on.", hint)
        hues = colors[..., 0]
        if units[0] == 360 and np.any(hues % 1) and abs(hues).max() <= MAX_RADIANS:
            raise InputError(
                "The values of `h` could be radians, and those trained on were degrees.",
                f"{hint} If these are reds in degrees, add 360 to one.",
            )


def _columns(rounds: Rounds, features: list[str]) -> tuple[Floats, Floats]:
    if features == rounds.features:
        return rounds.targets, rounds.distractors
    columns = [rounds.features.index(name) for name in features]
    return rounds.targets[:, columns], rounds.distractors[:, columns]


def _harmonics(name: str, share: Floats) -> Floats:
    """Whole turns for hue, and half turns for the others, whose two ends must not meet.

    Faster waves are weaker, so that a small data set is fitted smoothly.
    """
    if name != "h":
        harmonic = np.arange(SHADE_HARMONICS + 1)
        return np.cos(np.pi * share * harmonic) / (harmonic + 1)
    harmonic = np.arange(1, HUE_HARMONICS + 1)
    angles = 2 * np.pi * (share % 1) * harmonic
    return np.hstack([np.ones_like(share), np.cos(angles) / harmonic, np.sin(angles) / harmonic])
