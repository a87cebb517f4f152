"""The learner's parameters, variants and controls, and the values that each may take."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...proofs.errors import InputError
from ..labels import own_labels
from .compiled import Floats
from .conditions import Condition, Item, fault, is_number, item_key

Bounds: TypeAlias = Mapping[str, tuple[float, float]]

PARAMETERS = ("X", "B", "C", "gamma")
MODELS = ("uncfam", "uncfam_gamma")
VARIANTS = ("entropy", "novelty", "uncertainty-only")
WIDE: Bounds = {"X": (0.001, 5), "B": (0.1, 15), "C": (0.5, 1), "gamma": (0, 6)}
NARROW: Bounds = {"X": (0.01, 0.5), "B": (0.8, 1), "C": (0.8, 1), "gamma": (0.1, 6)}
DOMAINS: Bounds = {"X": (1e-100, 1e100), "B": (0, 1e6), "C": (1e-6, 1), "gamma": (0, 1e6)}
MAX_REPS = 100_000


def checked(name: str, value: Any, domain: tuple[float, float] | None = None) -> float:
    low, high = domain or DOMAINS[name]
    if not (is_number(value) and low <= float(value) <= high):
        shown = f"{float(value):g}" if is_number(value) else reprlib.repr(value)
        raise InputError(
            f"`{name}` is {shown}, outside its domain.", f"Give a number from {low:g} to {high:g}."
        )
    return float(value)


def counted(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            f"`{name}` is {reprlib.repr(value)}.", f"Give a whole number from {low} to {high:,}."
        )
    return int(value)


def check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {reprlib.repr(value)}.", f"Choose from {', '.join(choices)}.")


@dataclass(frozen=True, eq=False)
class Controls:
    """How the learner is run, apart from its parameters.

    `variant` is one of `VARIANTS`; `reps` counts the passes over the trials; `test_noise` is added to every
    cell before a test; `start_matrix` is an array of words by objects, or a mapping from (word, object).
    """

    variant: str = "entropy"
    reps: int = 1
    test_noise: float = 0.0
    start_matrix: ArrayLike | Mapping[tuple[Item, Item], float] | None = None

    def __post_init__(self) -> None:
        check_choice("variant", self.variant, VARIANTS)
        object.__setattr__(self, "reps", counted("reps", self.reps, 1, MAX_REPS))
        object.__setattr__(self, "test_noise", checked("test_noise", self.test_noise, (0, 1e100)))

    @property
    def has_gamma(self) -> bool:
        return self.variant != "uncertainty-only"

    def point(self, X: float, B: float, C: float, gamma: float = 1.0) -> Floats:
        """The parameters as the compiled learner takes them. To leave strength out is to raise it to 0."""
        point = np.array([checked(*pair) for pair in zip(PARAMETERS, (X, B, C, gamma), strict=True)])
        if not self.has_gamma:
            if gamma not in (0, 1):
                raise InputError("The variant `uncertainty-only` has no `gamma`.", "Leave it out.")
            point[3] = 0
        return point

    def start(self, condition: Condition) -> Floats:
        """The start matrix for a condition; an empty array where there is none."""
        given = self.start_matrix
        if given is None:
            return np.empty((0, 0))
        try:
            if own_labels(given, "index") or own_labels(given, "columns"):
                given = _cells(given)
            matrix = (
                _by_label(given, condition)
                if isinstance(given, Mapping)
                else np.array(given, float, order="C")
            )
        except InputError as error:
            raise fault(condition.label, error.cause, error.hint) from None
        except (TypeError, ValueError):
            raise InputError("`start_matrix` is not a matrix of numbers.", "Give words by objects.") from None
        if matrix.shape != condition.shape:
            raise fault(
                condition.label,
                f"its matrix has the shape {condition.shape}, and `start_matrix` has {matrix.shape}.",
                "Give a row for each word and a column for each object.",
            )
        if not np.all((matrix >= 0) & (matrix <= 1e100)):
            raise InputError(
                "`start_matrix` has a cell outside its domain.", "Give numbers from 0 to 1e+100."
            )
        return matrix


def _cells(table: Any) -> dict[tuple[Item, Item], float]:
    """A pandas table of words by objects, or a Series indexed by both."""
    return dict((table.stack() if hasattr(table, "columns") else table).items())


def _by_label(cells: Mapping[tuple[Item, Item], float], condition: Condition) -> Floats:
    rows, columns = (
        {item_key(x): i for i, x in enumerate(side)} for side in (condition.words, condition.objects)
    )
    matrix = np.zeros(condition.shape)
    for (word, thing), strength in cells.items():
        row, column = rows.get(item_key(word)), columns.get(item_key(thing))
        if row is None or column is None:
            absent = f"word `{word}`" if row is None else f"object `{thing}`"
            raise InputError(
                f"it has no {absent}, which `start_matrix` names.", "Name only items that the condition has."
            )
        matrix[row, column] = strength
    return matrix
