"""Fitting the networks by gradient descent. Only this module needs JAX and optax."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, islice
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax

from .networks import Array, Examples, Listener, Speaker
from .words import BOUNDARY, MAX_WORDS

Network = TypeVar("Network", Listener, Speaker)
# Called with the share of the work that has just been done.
Report = Callable[[float], None]

LISTENER_BATCH = 128
DISTRACTORS = 8
SPEAKER_SLOTS = 256
MIN_STEPS, MAX_STEPS, MIN_PASSES = 600, 4_000, 3
CHECKS = 10
MAX_DEV_BATCHES = 30

# These and the schedules were tuned on the color game's development split.
MARGIN = 8.0
MARGIN_WEIGHT = 4.0


class Schedule(NamedTuple):
    passes: int
    rate: float
    weight_decay: float


LISTENER = Schedule(passes=12, rate=0.01, weight_decay=0.5)
SPEAKER = Schedule(passes=15, rate=0.005, weight_decay=0.5)
CONTRASTIVE = Schedule(passes=8, rate=0.005, weight_decay=0.1)


class _Slots(NamedTuple):
    """Descriptions end to end, a word in each slot, since padding each to 20 words would waste most."""

    owner: Array  # the description that the slot is part of, or -1
    last: Array
    word: Array
    targets: Array
    distractors: Array


def fit_listener(
    listener: Listener, train: Examples, dev: Examples, rng: np.random.Generator, report: Report
) -> Listener:
    def batches(examples: Examples) -> Iterator[Examples]:
        n = len(examples.said)
        said = np.pad(examples.said, ((0, 0), (0, width - examples.said.shape[1])))
        for rows in np.resize(rng.permutation(n), (-(-n // LISTENER_BATCH), LISTENER_BATCH)):
            others = rng.integers(n, size=(DISTRACTORS, LISTENER_BATCH))
            yield Examples(said[rows], examples.targets[rows], examples.targets[others])

    width = max(train.said.shape[1], dev.said.shape[1])
    return _fit(listener, _listener_loss, batches, train, dev, LISTENER, report)


def fit_speaker(
    speaker: Speaker, train: Examples, dev: Examples, rng: np.random.Generator, report: Report
) -> Speaker:
    return _fit(speaker, _speaker_loss, partial(_packed, rng), train, dev, SPEAKER, report)


def fit_contrastive(
    speaker: Speaker, train: Examples, dev: Examples, rng: np.random.Generator, report: Report
) -> Speaker:
    def batches(examples: Examples) -> Iterator[_Slots]:
        return _packed(rng, examples._replace(distractors=rng.permutation(examples.targets)))

    return _fit(speaker, _contrastive_loss, batches, train, dev, CONTRASTIVE, report)


def _packed(rng: np.random.Generator, examples: Examples) -> Iterator[_Slots]:
    """One pass over the examples, in a random order."""
    order = rng.permutation(len(examples.said))
    lengths = np.count_nonzero(examples.said, axis=1)[order] + 1
    batch = (lengths.cumsum() - lengths) // (SPEAKER_SLOTS - MAX_WORDS)
    cuts = np.flatnonzero(np.diff(batch)) + 1
    bounded = np.pad(examples.said, ((0, 0), (1, 1)), constant_values=BOUNDARY)
    for rows, sizes in zip(np.split(order, cuts), np.split(lengths, cuts), strict=True):
        owner, position = np.full(SPEAKER_SLOTS, -1), np.zeros(SPEAKER_SLOTS, int)
        which, position[: sizes.sum()] = np.nonzero(np.arange(MAX_WORDS + 1) < sizes[:, None])
        owner[: sizes.sum()] = rows[which]
        last, word = bounded[owner, position], bounded[owner, position + 1]
        yield _Slots(owner, last, word, examples.targets[owner], examples.distractors[owner])


def _listener_loss(listener: Listener, batch: Examples) -> Array:
    return jax.nn.softplus(-listener.lead(batch.targets, batch.distractors, batch.said)).mean()


def _log_likelihood(speaker: Speaker, slots: _Slots, seen: Array) -> Array:
    """Each description's log-probability, in the slot that ends it."""
    so_far = jnp.tril(slots.owner[:, None] == slots.owner).astype(float)
    logits = speaker.logits(seen + so_far @ speaker.bag[slots.last], slots.last)
    return -so_far @ optax.softmax_cross_entropy_with_integer_labels(logits, slots.word)


def _mean_by_description(slots: _Slots, losses: Array) -> Array:
    return losses.mean(where=(slots.word == BOUNDARY) & (slots.owner >= 0))


def _speaker_loss(speaker: Speaker, slots: _Slots) -> Array:
    seen = speaker.see(slots.targets, slots.distractors)
    return _mean_by_description(slots, -_log_likelihood(speaker, slots, seen))


def _contrastive_loss(speaker: Speaker, slots: _Slots) -> Array:
    right = _log_likelihood(speaker, slots, speaker.see(slots.targets, slots.distractors))
    wrong = _log_likelihood(speaker, slots, speaker.see(slots.distractors, slots.targets))
    return _mean_by_description(slots, MARGIN_WEIGHT * jax.nn.relu(MARGIN - right + wrong) - right)


_ADAM = optax.chain(optax.clip_by_global_norm(5.0), optax.scale_by_adam())


@partial(jax.jit, static_argnums=0)
def _step(loss: Callable[..., Array], network: Any, state: Any, batch: Any, rate: float, decay: float) -> Any:
    """One step of AdamW, and the loss before it."""
    value, gradient = jax.value_and_grad(loss)(network, batch)
    direction, state = _ADAM.update(gradient, state)
    return jax.tree.map(lambda w, d: w - rate * (d + decay * w), network, direction), state, value


def _fit(
    network: Network,
    loss: Callable[..., Array],
    batches: Callable[[Examples], Iterator[Any]],
    train: Examples,
    dev: Examples,
    schedule: Schedule,
    report: Report,
) -> Network:
    """Descend at a falling rate, and keep the weights that did best on the development rounds."""
    per_pass = sum(1 for _ in batches(train))
    steps = max(MIN_STEPS, MIN_PASSES * per_pass, min(MAX_STEPS, schedule.passes * per_pass))
    stream = chain.from_iterable(batches(train) for _ in count())
    dev_batches = list(islice(batches(dev), MAX_DEV_BATCHES))
    best, least = network, np.inf
    # A GPU adds in no fixed order, so a seed would not repeat there.
    with jax.default_device(jax.devices("cpu")[0]):
        # JAX would compile a program to make each array of zeros.
        zeros = jax.tree.map(
            lambda each: np.zeros(each.shape, each.dtype), jax.eval_shape(_ADAM.init, network)
        )
        network, state = jax.device_put((network, zeros))
        for stage in np.array_split(np.arange(steps) / steps, CHECKS):
            for done, batch in zip(stage.tolist(), stream, strict=False):
                rate = schedule.rate * (1 - done)
                network, state, _ = _step(loss, network, state, batch, rate, schedule.weight_decay)
            # The loss comes from a step that is thrown away, which saves compiling it on its own.
            dev_loss = sum(float(_step(loss, network, state, batch, 0.0, 0.0)[2]) for batch in dev_batches)
            if dev_loss < least:
                best, least = network, dev_loss
            report(1 / CHECKS)
    return type(best)(*(np.asarray(weights, np.float64) for weights in best))
