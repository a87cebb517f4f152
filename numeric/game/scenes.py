"""Generated scenes of people and things, with generated captions, for a game that needs no data."""

import numpy as np

from .checks import check_seed, check_whole
from .rounds import MAX_ROUNDS, Rounds

ROUNDS_PER_GAME = 20
MOST_CHANGES = 3

_ACTIONS = {
    "running": ("is running",),
    "sitting": ("is sitting down", "sits on the grass"),
    "kicking": ("is kicking a ball", "kicks the ball"),
    "waving": ("is waving",),
}

# A scene fills each slot with one of its facts. A fact is a feature, and has several wordings.
_SLOTS: list[dict[str, list[str]]] = [
    *(
        {
            f"{person}_{action}": [f"the {person} {phrase}" for phrase in phrases]
            for action, phrases in _ACTIONS.items()
        }
        for person in ("girl", "boy")
    ),
    {
        animal: [f"there is a {animal}", f"a {animal} is watching"]
        for animal in ("dog", "cat", "duck", "bear")
    },
    {thing: [f"there is a {thing}", f"they are near a {thing}"] for thing in ("tree", "tent", "slide")},
    {"sun": ["the sun is shining", "it is sunny"], "rain": ["it is raining", "rain is falling"]},
]


def generate_rounds(n: int = 4_000, *, seed: int = 0) -> Rounds:
    """Pairs of scenes that differ in one to three facts.

    A caption states one or two of the target's facts and ignores the distractor, as the paper's do.
    """
    check_whole("n", n, 1, MAX_ROUNDS)
    check_seed(seed)
    rng = np.random.default_rng(seed)
    wordings = {fact: phrases for slot in _SLOTS for fact, phrases in slot.items()}
    sizes = np.array([len(slot) for slot in _SLOTS])
    shape = n, len(sizes)
    targets = rng.integers(sizes, size=shape)
    changed = rng.random(shape).argsort(axis=1) <= rng.integers(MOST_CHANGES, size=(n, 1))
    distractors = (targets + changed * rng.integers(1, sizes, size=shape)) % sizes

    starts, phrases = sizes.cumsum() - sizes, list(wordings.values())
    captions = []
    for facts in starts + targets:
        stated = rng.permutation(facts)[: 1 + (rng.random() < 0.25)]
        captions.append(" and ".join(phrases[fact][rng.integers(len(phrases[fact]))] for fact in stated))
    one_hot = np.eye(len(wordings))
    return Rounds(
        list(wordings),
        one_hot[starts + targets].sum(axis=1),
        one_hot[starts + distractors].sum(axis=1),
        captions,
        [row // ROUNDS_PER_GAME for row in range(n)],
    )
