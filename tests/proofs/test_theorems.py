"""The theorems are proved, and would not be if a model were wrong."""

import inspect
from types import FunctionType

import pytest

from lexproof.numeric import suite
from lexproof.numeric.checker import invariants
from lexproof.theory import cohn_gordon, degen, incremental_rsa, perceptual_rsa, reasoning_speaker, uncfam

NAMED = """
    lexContinuous_as_noiseChannel prefix_meaning_product prefix_meaning_swap both_orderings_identify_target_A
    both_orderings_identify_target_B size_first_when_size_discriminates color_first_when_color_reliable
    prefix_meaning_permutation listener_order_independent listener_is_sequential_bayes
    listener_is_distribution ordering_ratio_is_first_word_ratio stepwise_ratio_has_normaliser_factor
    first_word_reduction_fails_stepwise size_first_boundary_A discrimination_alone_is_not_enough
    speakers_can_disagree order_from_counts rarer_word_goes_first reliable_word_goes_first
    paper_odds bias_threshold noisy_color_keeps_listener_order_blind sharp_color_makes_order_matter
    weber_reliability cohn_gordon_anticipation redundant_color_helps
    gamma_one_is_uncfam only_gamma_one_is_uncfam gamma_zero_is_uncertainty_only shares_sum_to_one
    total_strength_recurrence gamma_below_one_dampens gamma_above_one_amplifies rich_get_richer
    winner_takes_all shares_ignore_scale entropy_base_rescales_B relabelling_commutes
    symmetric_trial_hides_gamma
    lambda_zero_trusts_listener lambda_one_trusts_speaker crossover_weight fluency_rises_with_lambda
    dominated_never_chosen more_samples_never_hurt rerank_is_rsa two_referent_listener_is_sigmoid
    linear_scorer_ignores_description
"""


def test_every_theorem_is_proved_and_sampled(proved):
    assert set(NAMED.split()) <= set(proved)
    assert [result.failure() for result in proved.values() if result.verdict != "proved"] == []
    for result in proved.values():
        assert result.samples >= (1 if result.method == "exact arithmetic" else 50), result.name


def test_the_checkers_speaker_invariants_are_theorems(proved):
    assert {f.__name__ for f in (*invariants.SEQUENCE_SPEAKER, *invariants.STEPWISE_SPEAKER)} <= set(proved)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("prefix_meaning_permutation", "identity (SymPy), induction on swaps"),
        ("gamma_one_is_uncfam", "identity (SymPy), induction on a list"),
        ("size_first_when_size_discriminates", "positivity certificate, Z3"),
        ("color_first_when_color_reliable", "Z3"),
        ("speakers_can_disagree", "exact arithmetic"),
        ("language_model_changes_stepwise_order", "exact arithmetic"),
    ],
)
def test_the_method_is_the_one_used(proved, name, method):
    assert proved[name].method == method


def test_a_theorem_lists_its_axioms(proved):
    assert proved["prefix_meaning_swap"].axioms == []
    assert "exp_increasing" in proved["rich_get_richer"].axioms
    assert "normal_increasing" in proved["weber_reliability"].axioms


def test_prove_and_show(lexproof):
    (listed,) = lexproof("prove", "BOUNDARY", "--json").json["theorems"]
    assert (listed["name"], listed["verdict"], listed["samples"]) == ("size_first_boundary_A", "proved", 100)
    assert {"method", "scope", "axioms"} <= set(listed)
    shown = lexproof("show", "size_first_boundary_A")
    assert shown.code == 0
    assert "c·(3 - 2·s) < 2·s" in shown.out
    assert lexproof("prove", "no such theorem").code == lexproof("show", "gamma").code == 2


# fmt: off
MUTANTS = [
    (incremental_rsa, "else 1 - reliability", "else 1 - reliability / 2", "lexContinuous_as_noiseChannel"),
    (incremental_rsa, "product_over(words,", "sum_over(words,", "prefix_meaning_product"),
    (incremental_rsa, "normalised(objects, lambda thing: prefix", "(lambda thing: prefix",
     "listener_is_distribution"),
    (incremental_rsa, "belief(thing) * lexicon", "belief(thing) + lexicon", "listener_is_sequential_bayes"),
    (incremental_rsa, "context.L0(*words[: k + 1]) ** beta)", "context.L0(*words) ** beta)",
     "size_first_boundary_A"),
    (incremental_rsa, "context.L0(*words[: k + 1]) ** beta)", "context.L0(*words[: k + 1]))",
     "ordering_ratio_is_first_word_ratio"),
    (incremental_rsa, "normalised(utterances, lambda", "(lambda", "sequence_speaker_is_distribution"),
    (incremental_rsa, " / step_normaliser(context, words[:k], beta)", "", "speakers_can_disagree"),
    (incremental_rsa, "context.L0(*said, word)", "context.L0(word)", "stepwise_speaker_is_distribution"),
    (incremental_rsa, "word == sticker.size, s", "word == sticker.size, c",
     "color_first_when_color_reliable"),
    (perceptual_rsa, "(self.b, 1)", "(1, self.b)", "paper_odds"),
    (perceptual_rsa, "lambda thing: bool(later(thing) > 0)", "lambda thing: True",
     "sharp_color_makes_order_matter"),
    (perceptual_rsa, "return w * seen", "return w", "weber_reliability"),
    (cohn_gordon, "sum(all(word in", "sum(any(word in", "cohn_gordon_anticipation"),
    (degen, "PINS, s, c, target", "PINS, c, s, target", "redundant_color_helps"),
    (uncfam, "pair.strength**gamma * exp(B * pair.uncertainty)",
     "pair.strength * exp(B * pair.uncertainty) ** gamma", "gamma_zero_is_uncertainty_only"),
    (uncfam, "pair.strength**gamma *", "pair.strength**gamma +", "gamma_one_is_uncfam"),
    (uncfam, "return normalised(pairs, pull)", "return pull", "shares_sum_to_one"),
    (uncfam, "C * strength + X * share", "C * (strength + X * share)", "total_strength_recurrence"),
    (uncfam, "p = normalised(strengths, lambda", "p = (lambda", "shares_ignore_scale"),
    (uncfam, "(w in words and", "(w < len(words) and", "published_example_hides_gamma"),
    (reasoning_speaker, "S0**lam * candidate.L0 ** (1 - lam)", "S0 ** (1 - lam) * candidate.L0**lam",
     "fluency_rises_with_lambda"),
    (reasoning_speaker, "S0**lam *", "S0**lam +", "rerank_is_rsa"),
    (reasoning_speaker, "return max(range", "return min(range", "crossover_weight"),
    (reasoning_speaker, "exp(score(referent))", "exp(-score(referent))", "two_referent_listener_is_sigmoid"),
    (reasoning_speaker, "referent(unit) + description", "referent(unit) * description",
     "linear_scorer_ignores_description"),
    (reasoning_speaker, "1 - product_over", "1 - sum_over", "more_samples_never_hurt"),
]
# fmt: on


def functions_in(namespace, module):
    classes = [c for c in namespace.values() if isinstance(c, type) and c.__module__ == module.__name__]
    found = [f for held in (namespace, *map(vars, classes)) for f in held.values()]
    return {
        f.__qualname__: f
        for f in found
        if isinstance(f, FunctionType) and f.__code__.co_filename == module.__file__
    }


@pytest.mark.parametrize(("module", "old", "new", "name"), MUTANTS, ids=[m[3] for m in MUTANTS])
def test_a_changed_model_breaks_a_theorem(monkeypatch, module, old, new, name):
    source = inspect.getsource(module)
    assert source.count(old) == 1
    changed = {"__name__": module.__name__, "__package__": module.__package__}
    exec(compile(source.replace(old, new), module.__file__, "exec"), changed)
    mutated = functions_in(changed, module)
    for qualname, function in functions_in(vars(module), module).items():
        monkeypatch.setattr(function, "__code__", mutated[qualname].__code__)
    (result,) = suite.prove(name)
    assert result.verdict in ("refuted", "undefined")
