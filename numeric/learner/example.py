"""A small experiment to try the commands on. Nobody took part in it.

The answers of its 60 "participants" were drawn from the learner at X = 0.3, B = 1.5, C = 0.95, γ = 0.5.
"""

from .conditions import Condition, condition

PARTICIPANTS = 60
WORDS = ("bosa", "coro", "dax", "fep", "gasser", "kiv", "manu", "regli", "toma", "wug")

# A trial is a run of letters, `a` for the first word and its object. Then each word's right answers.
_CONDITIONS = {
    "2x2": (
        "hj ei fj ce ac di aj bi bd de ag bf gj gh eh cd bf fg ch ai",
        (38, 42, 48, 43, 37, 42, 50, 42, 41, 42),
    ),
    "3x3": (
        "def cdg bei aej chi fgi ahj abj ahj ghj cdf bcg abe fhi cdi cgj deg abd efh bfi",
        (24, 32, 30, 24, 36, 36, 33, 30, 26, 24),
    ),
    "4x4": (
        "bcij dhij aegi afgi aefh befj achi cdfi bdej dfgj defg adeh abcg bcgh bchj",
        (13, 16, 15, 26, 18, 21, 18, 33, 22, 15),
    ),
    "2x2-uneven": (
        "de af hj bf ij di gh ch ef aj ci bg hj gi hj fg fg hj gi fi",
        (33, 38, 46, 32, 34, 51, 44, 33, 43, 31),
    ),
    "3x3-uneven": (
        "gij cde fgi fgh cfh bhi ghi gij adj efj acj fhi bei fgh aij gij bfg ghj dfh fhj",
        (25, 23, 21, 35, 27, 32, 23, 29, 26, 37),
    ),
    "4x4-uneven": (
        "ghij afgj bdhj ghij defi fhij egij bchj efgi achj behi aefi ghij dfhj cehi",
        (13, 15, 23, 20, 18, 18, 19, 16, 21, 17),
    ),
}


def example() -> list[Condition]:
    """Six conditions of ten words each, with simulated accuracy."""
    conditions = []
    for label, (order, right) in _CONDITIONS.items():
        trials = [[WORDS[ord(letter) - ord("a")] for letter in trial] for trial in order.split()]
        conditions.append(
            condition(
                label,
                zip(trials, trials, strict=True),
                accuracy={word: count / PARTICIPANTS for word, count in zip(WORDS, right, strict=True)},
                n_subj=PARTICIPANTS,
            )
        )
    return conditions
