"""What a rewrite must compute: the five contracts, and the way to state another."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ...theory import incremental_rsa as rsa
from ...theory import uncfam as learner
from ...theory.numbers import Number, exp, log
from ...theory.reasoning_speaker import Candidate, score
from . import invariants
from .inputs import Index, ListOf, Parameter, Reals, Size, TupleOf
from .signatures import Signature

# Given the user's function and one case's arguments by name, whether a theorem holds of them.
Invariant: TypeAlias = Callable[..., bool]


@dataclass(frozen=True)
class Contract:
    reference: Callable[..., Any]
    signature: Signature
    invariants: Mapping[str, Invariant] = field(default_factory=dict)
    chooses: bool = False  # the reference gives log scores, and a rewrite gives the index of a best one
    cases: int = 1000

    @property
    def name(self) -> str:
        return self.reference.__name__

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.reference(*arguments, **named)


def contract(
    parameters: Mapping[str, Parameter],
    *,
    invariants: tuple[Invariant, ...] = (),
    chooses: bool = False,
    cases: int = 1000,
) -> Callable[[Callable[..., Any]], Contract]:
    """Mark a function as the reference of a contract. It gets nested lists where a rewrite gets arrays."""

    def define(reference: Callable[..., Any]) -> Contract:
        names = list(inspect.signature(reference).parameters)
        if set(names) != set(parameters) or not all(
            isinstance(kind, Parameter) for kind in parameters.values()
        ):
            raise TypeError(
                f"the contract must describe each of {', '.join(names)} as Reals, Index, Size or ListOf"
            )
        signature = Signature({name: parameters[name] for name in names})
        return Contract(reference, signature, {holds.__name__: holds for holds in invariants}, chooses, cases)

    return define


_LEXICON = Reals(0.001, 1, "words", "objects")
_UTTERANCE = ListOf(Index("words"), 4)
_SPEAKER = {"lexicon": _LEXICON, "target": Index("objects"), "beta": Reals(0.1, 5)}
_SHOWN = {kind: ListOf(Index(kind), 6, distinct=True) for kind in ("words", "objects")}
_LOG_PROBABILITIES = Reals(-100, 0, "candidates")


@contract({"lexicon": _LEXICON, "words": _UTTERANCE}, invariants=invariants.LISTENER, cases=2000)
def listener(lexicon: Any, words: list[int]) -> list[Number]:
    context = invariants.context_of(lexicon, 0)
    return list(map(rsa.listener(context.lexicon, context.objects, words), context.objects))


@contract(
    {**_SPEAKER, "utterances": ListOf(_UTTERANCE, 6)}, invariants=invariants.SEQUENCE_SPEAKER, cases=700
)
def sequence_speaker(lexicon: Any, utterances: list[list[int]], target: int, beta: Number) -> list[Number]:
    return rsa.sequence_speaker(invariants.context_of(lexicon, target), utterances, beta)


@contract({**_SPEAKER, "words": _UTTERANCE}, invariants=invariants.STEPWISE_SPEAKER, cases=900)
def stepwise_speaker(lexicon: Any, words: list[int], target: int, beta: Number) -> Number:
    return rsa.stepwise_speaker(invariants.context_of(lexicon, target), words, beta)


@contract(
    {
        "trials": ListOf(TupleOf(**_SHOWN), 12),
        "n_words": Size("words"),
        "n_objects": Size("objects"),
        "X": Reals(0.001, 5),
        "B": Reals(0, 15),
        "C": Reals(0.5, 1),
        "gamma": Reals(0, 6),
    },
    invariants=invariants.UNCFAM,
    cases=400,
)
def uncfam(trials: Any, n_words: int, n_objects: int, X: Number, B: Number, C: Number, gamma: Number) -> Any:
    return learner.learn(trials, learner.blank(n_words, n_objects), learner.uncfam_gamma(B, gamma), X, C)


@contract(
    {"speaker_logp": _LOG_PROBABILITIES, "listener_logp": _LOG_PROBABILITIES, "lam": Reals(0, 1)},
    invariants=invariants.RERANK,
    chooses=True,
    cases=2000,
)
def rerank(speaker_logp: Any, listener_logp: Any, lam: Number) -> list[Number]:
    return [
        log(score(Candidate(exp(s), exp(k)), lam)) for s, k in zip(speaker_logp, listener_logp, strict=True)
    ]


CONTRACTS = {each.name: each for each in (listener, sequence_speaker, stepwise_speaker, uncfam, rerank)}
