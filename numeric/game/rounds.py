"""Rounds of a reference game, and their split by game."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...proofs.errors import InputError
from ..labels import check_ordered, own_labels
from .checks import check_type
from .reranking import Floats
from .words import Ids

MAX_ROUNDS = 1_000_000
MAX_FEATURES = 4_096
MAX_MAGNITUDE = 1e100
MAX_CHARACTERS = 10_000

SHARES = {"speakers": 0.5, "judge": 0.3, "dev": 0.1, "test": 0.1}


class Rounds:
    """A target and a distractor for each round, as rows of numbers with a column for each of `features`.

    Training needs `descriptions`. Rounds with the same label in `games` stay on one side of a split.
    """

    def __init__(
        self,
        features: Sequence[str],
        targets: ArrayLike,
        distractors: ArrayLike,
        descriptions: Iterable[str] | None = None,
        games: Iterable[Hashable] | None = None,
    ) -> None:
        for name, values in ("features", features), ("descriptions", descriptions), ("games", games):
            check_ordered(values, name)
        self.features = [str(name).casefold() for name in features]
        if not self.features or len(set(self.features)) < len(self.features):
            raise InputError("The features' names are missing or repeated.", "Name each feature once.")
        self.targets = self._matrix(targets, "target")
        self.distractors = self._matrix(distractors, "distractor")
        self.descriptions = None if descriptions is None else list(descriptions)
        self.games = None if games is None else list(games)
        others = {"distractors": self.distractors, "descriptions": self.descriptions, "games": self.games}
        for what, column in others.items():
            if column is not None and len(column) != len(self):
                raise InputError(
                    f"There are {len(self)} targets and {len(column)} {what}.", "Give one for each round."
                )
        for number, text in enumerate(self.descriptions or [], 1):
            if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
                raise InputError(
                    f"Round {number}: the description is not a text of up to {MAX_CHARACTERS:,} characters.",
                    "Give what the speaker said, or an empty text for nothing.",
                )
        for number, game in enumerate(self.games or [], 1):
            if game is None or game != game or not isinstance(game, Hashable):
                raise InputError(f"Round {number} has no game.", "Label every round's game, or none.")

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: Iterable[int]) -> "Rounds":
        """The rounds at these indices."""
        rows = list(rows)
        return Rounds(
            self.features,
            self.targets[rows],
            self.distractors[rows],
            self.descriptions and [self.descriptions[row] for row in rows],
            self.games and [self.games[row] for row in rows],
        )

    def _matrix(self, values: ArrayLike, what: str) -> Floats:
        hint = f"Give a row of {len(self.features)} numbers for each round."
        try:
            matrix = np.asarray(values, dtype=np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"The {what}s are not a table of numbers: {error}.", hint) from None
        if matrix.shape[1:] != (len(self.features),) or not matrix.size:
            raise InputError(f"The {what}s have shape {matrix.shape}.", hint)
        check_size(*matrix.shape)
        # A pandas table's columns go by name, with or without a prefix such as `target_`.
        labels = [str(label).casefold() for label in own_labels(values, "columns") or []]
        for names in labels, [label.partition("_")[2] for label in labels]:
            if sorted(names) == sorted(self.features):
                matrix = matrix[:, [names.index(name) for name in self.features]]
        for row, column in np.argwhere(~(abs(matrix) <= MAX_MAGNITUDE))[:1]:
            raise InputError(
                f"Round {row + 1}: the {what}'s `{self.features[column]}` is {matrix[row, column]}.",
                f"A feature is a number within ±{MAX_MAGNITUDE:g}.",
            )
        return matrix


def check_rounds(rounds: object) -> None:
    check_type("rounds", rounds, Rounds, "Make them with `Rounds`, `read_rounds` or `read_pairs`.")


def check_size(n_rounds: int, n_features: int) -> None:
    for count, limit, what in (n_rounds, MAX_ROUNDS, "rounds"), (n_features, MAX_FEATURES, "features"):
        if count > limit:
            raise InputError(f"There are {count:,} {what}, over the limit of {limit:,}.", "Use fewer.")


def split_by_game(rounds: Rounds) -> dict[str, Ids]:
    """The rows of each part in `SHARES`.

    No seed moves the split: otherwise one run's development games would be another's test games.
    """
    numbers: dict[Hashable, int] = {}
    game = np.array([numbers.setdefault(label, len(numbers)) for label in rounds.games or range(len(rounds))])
    if len(numbers) < len(SHARES):
        raise InputError(
            f"Too little data: there are {len(numbers)} game(s), and the split needs {len(SHARES)}.",
            "Add games, or leave out `game` to split round by round.",
        )
    sizes = np.bincount(game)
    shuffled = np.random.RandomState(0).permutation(len(numbers))
    largest_first = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    shares, filled = np.array(list(SHARES.values())), np.zeros(len(SHARES))
    part = np.zeros(len(numbers), int)
    for each in largest_first:
        part[each] = emptiest = np.argmin(filled / shares)
        filled[emptiest] += sizes[each]
    return {name: np.flatnonzero(part[game] == i) for i, name in enumerate(SHARES)}
