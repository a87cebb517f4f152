"""The neural reference game of Andreas & Klein (2016): train its speakers, question them, and judge them."""

from .evaluation import Evaluation, Scores, evaluate
from .model import Model
from .rounds import Rounds
from .scenes import generate_rounds
from .speakers import Option, describe, explain
from .storage import load, save
from .training import train

__all__ = [
    "Evaluation",
    "Model",
    "Option",
    "Rounds",
    "Scores",
    "describe",
    "evaluate",
    "explain",
    "generate_rounds",
    "load",
    "save",
    "train",
]
