"""The paper's speaker for one scene. Its numbers are computed, and come with an estimate of their error."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import mpmath

from ...proofs.errors import InputError
from ...theory.numbers import Items, Number, Weight
from ...theory.perceptual_rsa import Display, InClass, Speaker, Thing, magnitude, sharp_perception, size_words
from .perception import TOLERANCE, Perceived, perceive
from .scenes import Scene

LEAST_WEBER = Fraction(1, 10**6)  # below this, floats cannot resolve the blur
LEAST_MAGNITUDE = Fraction(1, 10**100)  # as a share of the largest
ROUNDING = 1e-12
COLOR, OTHER_COLOR = "blue", "red"  # the model asks only whether a thing has the target's color


class Viewing:
    """A scene under one perception."""

    def __init__(self, scene: Scene, parameters: Mapping[str, Any], tolerance: float = TOLERANCE) -> None:
        self.w, self.k, self.tolerance = parameters["w"], parameters["k"], tolerance
        if 0 < self.w < LEAST_WEBER:
            raise InputError(f"`w` is below {float(LEAST_WEBER):g}.", "Set w=0 for sizes seen as they are.")
        seen = magnitudes(scene, parameters["stevens"])
        self.things = Counter[Thing]()
        for (size, color), count in scene.kinds.items():
            self.things[Thing(seen[size], COLOR if color == scene.target.color else OTHER_COLOR)] += count
        self.target = Thing(seen[scene.target.size], COLOR)
        self.size_word = size_words(seen.values(), self.k)(self.target.size)
        if self.w:
            self.things, self.target = _in_floats(self.things), Thing(float(self.target.size), COLOR)
        self._perceived: dict[tuple[Thing, ...], Perceived] = {}

    def display(self, epsilon: Number, nudges: tuple[int, int] = (0, 0)) -> Display:
        """Nudges move the target's chance against the rest, by the error: in the whole scene, and in part."""

        def weber(things: Items, in_class: InClass) -> Weight:
            members = tuple(filter(in_class, things))
            if members not in self._perceived:
                sizes = Counter[float]()
                for thing in members:
                    sizes[thing.size] += things[thing]
                self._perceived[members] = perceive(sizes, float(self.w), float(self.k), self.tolerance)
            big, error = self._perceived[members]
            shift = error * nudges[len(members) < len(things)]
            moved = {size: p + (shift if size == self.target.size else -shift) for size, p in big.items()}
            return lambda thing: min(1.0, max(0.0, moved.get(thing.size, 0.0)))

        return Display(self.things, self.target, epsilon, weber if self.w else sharp_perception(self.k))

    def is_understood(self, epsilon: Number) -> bool:
        """Whether size-first is true of something. At ε = 0, a lone blue thing is never small."""
        return bool(epsilon) or any(map(self.display(0).prefix_meaning((self.size_word, COLOR)), self.things))

    def choice(self, parameters: Mapping[str, Any], nudges: tuple[int, int] = (0, 0)) -> list[Number]:
        """The probabilities of the two orders, in floats that no power can underflow."""
        display = self.display(float(parameters["epsilon"]), nudges)

        @cache
        def L0(*words: str) -> Number:
            # A nudge can leave a phrase true of nothing, where the listener would divide by zero.
            fits = display.prefix_meaning(words)(self.target)
            return mpmath.mpf(display.L0(*words) if fits else 0)

        speaker = Speaker(*(mpmath.mpf(float(parameters[name])) for name in ("beta", "alpha", "b")))
        return speaker.utterance(L0, self.size_word, COLOR)

    def error(self, parameters: Mapping[str, Any]) -> float:
        """How far the error of perception could move P(size-first)."""
        usual = self.choice(parameters)[0]
        nudges = product((-1, 1), (0,) if parameters["epsilon"] else (-1, 1))
        return ROUNDING + max(float(abs(self.choice(parameters, nudge)[0] - usual)) for nudge in nudges)


def magnitudes(scene: Scene, stevens: Fraction) -> dict[Number, Number]:
    """Each as a share of the largest, since only ratios matter. They are exact at a whole exponent."""
    sizes = {thing.size for thing in scene.kinds}
    if not scene.has_numbers or min(sizes) <= 0:
        raise InputError(
            f"Scene {scene.name!r} has the size {min(sizes)}, and the paper speaker needs positive numbers.",
            "Measure the sizes, or choose the sequence or the stepwise speaker.",
        )
    largest = max(sizes)
    shares = {size: magnitude(size / largest, stevens) for size in sizes}
    if min(shares.values()) < LEAST_MAGNITUDE:
        raise InputError(f"The sizes of scene {scene.name!r} differ over 10^100-fold.", "Check their units.")
    return shares


def _in_floats(things: Counter[Thing]) -> Counter[Thing]:
    rounded = Counter[Thing]()
    for (size, color), count in things.items():
        rounded[Thing(float(size), color)] += count
    return rounded
