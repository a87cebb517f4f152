"""The names of a condition's fields. One that is nearly right is never passed over."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from ...proofs.errors import InputError

ALIASES = {
    "acc": "accuracy",
    "accuracies": "accuracy",
    "n_subjects": "n_subj",
    "n_participants": "n_subj",
    "nsubj": "n_subj",
}
_SYNONYMS = {
    "n_subj": r"n|(n|num|number)(of)?(sub|partic|people).*|subjects|participants|samplesize",
    "test": r"test(ing)?(trials?|phase|set|data|items|words|objects)",
    "accuracy": r"(human|mean)acc(uracy)?",
}
_OTHER_WORDS = {"phrase", "clock", "reference"}  # each a letter or two from a field's name


def check_names(given: Collection[str], known: Collection[str], owner: str) -> None:
    """Refuse a name that would be ignored, where it seems to stand for a known one that is absent."""
    absent = [field for field in known if field not in given]
    for name in given:
        for field in absent:
            if name not in known and _resembles(name, field):
                raise InputError(
                    f"{owner} has `{name}` and no `{field}`.",
                    f"Rename it `{field}` or, if it is something else, delete it.",
                )


def _resembles(name: str, field: str) -> bool:
    typed, right = (re.sub(r"[\W_]", "", each[:100]) for each in (name, field))
    return typed not in _OTHER_WORDS and (
        sorted(typed) == sorted(right)
        or SequenceMatcher(None, typed, right).ratio() >= 0.8
        or bool(re.fullmatch(_SYNONYMS.get(field, right), typed))
    )
