"""All the inputs of a contract together, and one case of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .inputs import ANY_SIZE, GONE, MAX_SIZE, Parameter, Reals, some_count


class Case(NamedTuple):
    sizes: dict[str, int]
    values: dict[str, Any]


@dataclass(frozen=True)
class Signature:
    parameters: Mapping[str, Parameter]

    @cached_property
    def reals(self) -> dict[str, Reals]:
        return {name: kind for name, kind in self.parameters.items() if isinstance(kind, Reals)}

    def draw(self, random: Random, reach: int = ANY_SIZE) -> Case:
        """No size or length passes `reach`."""
        names = dict.fromkeys(name for kind in self.parameters.values() for name in kind.dimensions)
        sizes = {name: some_count(random, MAX_SIZE, reach) for name in names}
        return Case(sizes, {name: kind.draw(random, sizes, reach) for name, kind in self.parameters.items()})

    def extreme(self, random: Random) -> Case:
        sizes = self.draw(random, random.choice([2, 3, ANY_SIZE])).sizes
        return Case(sizes, {name: kind.extreme(random, sizes) for name, kind in self.parameters.items()})

    def cases(self, seed: int, count: int) -> Iterator[Case]:
        """Small ones first, so that the first failure is already short."""
        random = Random(seed)
        return (
            self.draw(random, 1 if k < 3 else 2 if k < count / 8 else 3 if k < count / 4 else ANY_SIZE)
            for k in range(count)
        )

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        return [kind.argument(values[name]) for name, kind in self.parameters.items()]

    def with_numbers(
        self, values: Mapping[str, Any], number: Callable[[str, Reals, float], Any]
    ) -> dict[str, Any]:
        """The values with each real replaced, given its name (such as `lexicon[0][1]`), kind and value."""

        def replaced(name: str, kind: Reals, value: Any) -> Any:
            if isinstance(value, list):
                return [replaced(f"{name}[{k}]", kind, item) for k, item in enumerate(value)]
            return number(name, kind, value)

        return {**values, **{name: replaced(name, kind, values[name]) for name, kind in self.reals.items()}}

    def varied(self, case: Case, random: Random) -> Case:
        """A case one small change away, most often in its lists and indices."""
        sizes, values = case
        discrete = [name for name in self.parameters if name not in self.reals]
        name = random.choice([*discrete * 6, *self.reals, *(None for _ in sizes)])
        if name is not None:
            return Case(sizes, {**values, name: self.parameters[name].varied(values[name], random, sizes)})
        dimension = random.choice(list(sizes))
        if sizes[dimension] == MAX_SIZE or random.random() < 0.3:
            return self._without(case, dimension, sizes[dimension] - 1) or case
        sizes = {**sizes, dimension: sizes[dimension] + 1}
        return Case(sizes, {k: kind.grown(values[k], random, sizes) for k, kind in self.parameters.items()})

    def _without(self, case: Case, dimension: str, k: int) -> Case | None:
        values = {
            name: kind.without(case.values[name], dimension, k) for name, kind in self.parameters.items()
        }
        size = case.sizes[dimension] - 1
        return Case({**case.sizes, dimension: size}, values) if size and GONE not in values.values() else None

    def smaller(self, case: Case) -> Iterator[Case]:
        for dimension, size in case.sizes.items():
            yield from filter(None, (self._without(case, dimension, k) for k in reversed(range(size))))
        for name, kind in sorted(self.parameters.items(), key=lambda named: isinstance(named[1], Reals)):
            yield from (
                Case(case.sizes, {**case.values, name: value}) for value in kind.simpler(case.values[name])
            )

    def bulk(self, case: Case) -> int:
        """A measure by which to sort shapes."""
        return len(self.shape(case)) + 4 * sum(case.sizes.values())

    def shape(self, case: Case) -> str:
        """All of a case but its real numbers."""
        return " ".join(
            f"{name}:{'×'.join(map(str, np.shape(value)))}"
            if name in self.reals
            else f"{name}={value}".replace(" ", "")
            for name, value in case.values.items()
            if name not in self.reals or self.reals[name].dimensions
        )
