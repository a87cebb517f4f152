"""Training every network of a model, each on its own part of the games."""

import numpy as np

from ...proofs.errors import InputError
from .checks import check_seed, missing_extra
from .features import Encoder
from .model import LAMBDA, SAMPLES, Model, Progress, unwatched
from .networks import Examples, Listener, new_listener, new_speaker
from .rounds import Rounds, check_rounds, split_by_game
from .sampling import Sampler
from .words import Vocabulary, Words, split_words

MIN_ROUNDS = 30
NETWORKS = 5
# The most pairs that the reasoning speaker describes for the compiled one, to learn from and to check on.
LESSONS = {"speakers": 10_000, "dev": 1_000}


def train(rounds: Rounds, *, seed: int = 0, progress: Progress = unwatched) -> Model:
    """Train the listener, the speakers and the judge. Rounds in which no word was said are left out."""
    check_rounds(rounds)
    check_seed(seed)
    try:
        from .fitting import fit_contrastive, fit_listener, fit_speaker
    except ImportError:
        raise missing_extra() from None

    encoder, parts, words = _prepare(rounds)
    vocabulary, judge_vocabulary = (_vocabulary(words[part], part) for part in ("speakers", "judge"))
    rng = np.random.default_rng(seed)
    inputs = {part: encoder(each.targets).astype(np.float32) for part, each in parts.items()}
    n_inputs = inputs["speakers"].shape[1]
    finished = 0.0

    def report(share_of_a_network: float) -> None:
        nonlocal finished
        finished += share_of_a_network
        progress(round(100 * finished), 100 * NETWORKS)

    def single_referents(part: str, known: Vocabulary) -> Examples:
        return Examples(known.encode(words[part]), inputs[part], np.zeros_like(inputs[part]))

    def listener_of(part: str, known: Vocabulary) -> Listener:
        examples = (single_referents(each, known) for each in (part, "dev"))
        heard, dev = (each._replace(said=known.ngrams(each.said)) for each in examples)
        return fit_listener(new_listener(n_inputs, known.n_ngrams, rng), heard, dev, rng, report)

    judge, listener = listener_of("judge", judge_vocabulary), listener_of("speakers", vocabulary)
    spoken, dev = single_referents("speakers", vocabulary), single_referents("dev", vocabulary)
    literal = fit_speaker(new_speaker(n_inputs, vocabulary.n_words, rng), spoken, dev, rng, report)
    contrastive = fit_contrastive(literal, spoken, dev, rng, report)
    teacher = Sampler(literal, listener, vocabulary, encoder)
    taught, dev = (_lessons(teacher, parts[part], most, rng) for part, most in LESSONS.items())
    compiled = fit_speaker(literal, taught, dev, rng, report)
    return Model(
        seed=int(seed),
        encoder=encoder,
        vocabulary=vocabulary,
        listener=listener,
        speakers={"literal": literal, "contrastive": contrastive, "compiled": compiled},
        judge_vocabulary=judge_vocabulary,
        judge=judge,
        held_out={part: each for part, each in parts.items() if part != "speakers"},
        trained_on=len(parts["speakers"]),
    )


def _prepare(rounds: Rounds) -> tuple[Encoder, dict[str, Rounds], dict[str, list[Words]]]:
    """The encoder, each part's rounds with their features in its order, and their descriptions as words."""
    if rounds.descriptions is None:
        raise InputError("The rounds have no descriptions.", "Give what the speaker said in each round.")
    words = [split_words(text) for text in rounds.descriptions]
    spoken = np.flatnonzero([len(each) for each in words])
    if len(spoken) < MIN_ROUNDS:
        raise InputError(
            f"Too little data: {len(spoken)} round(s) with a description.",
            f"Training needs at least {MIN_ROUNDS}, and does well from about a thousand.",
        )
    encoder = Encoder.of(rounds.take(spoken))
    ordered = Rounds(encoder.features, *encoder.select(rounds), rounds.descriptions, rounds.games)
    rows = {part: spoken[each] for part, each in split_by_game(ordered.take(spoken)).items()}
    return (
        encoder,
        {part: ordered.take(each) for part, each in rows.items()},
        {part: [words[row] for row in each] for part, each in rows.items()},
    )


def _vocabulary(descriptions: list[Words], part: str) -> Vocabulary:
    vocabulary = Vocabulary.of(descriptions)
    if not vocabulary.words:
        raise InputError(
            f"Too little data: no word is used twice in the {len(descriptions)} round(s) for the {part}.",
            "Add rounds, and check that `description` holds what was said.",
        )
    return vocabulary


def _lessons(teacher: Sampler, rounds: Rounds, most: int, rng: np.random.Generator) -> Examples:
    """What the reasoning speaker says of each target, beside its own distractor and then a random one."""
    rows = rng.permutation(len(rounds))[:most]
    targets = rounds.targets[np.tile(rows, 2)[:most]]
    distractors = np.vstack([rounds.distractors[rows], rounds.targets[rng.permutation(rows)]])[:most]
    said = np.vstack(list(teacher.choose(targets, distractors, SAMPLES, LAMBDA, int(rng.integers(2**31)))))
    return Examples(said, *(teacher.encoder(each).astype(np.float32) for each in (targets, distractors)))
