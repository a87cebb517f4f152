"""The theorems, one file per paper."""

from types import ModuleType

from ..statements import Theorem
from . import adjective_order, cohn_gordon, degen, perceptual_rsa, reasoning_speaker, word_learning


def theorems_in(module: ModuleType) -> list[Theorem]:
    return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, Theorem)))


SECTIONS = {
    "Incremental RSA for adjective order": theorems_in(adjective_order),
    "The full model of adjective order": theorems_in(perceptual_rsa),
    "The two models that it builds on": theorems_in(cohn_gordon) + theorems_in(degen),
    "Cross-situational word learning": theorems_in(word_learning),
    "The reasoning speaker": theorems_in(reasoning_speaker),
}
THEOREMS = {theorem.name: theorem for section in SECTIONS.values() for theorem in section}
