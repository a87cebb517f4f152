"""Models as a modeller writes them."""

import pytest

from lexproof.numeric.certificate_folder import verify, write_certificates
from lexproof.numeric.fidelity import require_faithful
from lexproof.numeric.suite import assert_proved, prove
from lexproof.proofs import InputError
from lexproof.proofs.isolated import run_isolated
from lexproof.proofs.theorems import THEOREMS

MODELS = """
    import numpy as np

    from functools import cache

    @cache
    def luce(values, i):
        return values[i] / sum(values)

    def softmax(x, beta=1):
        weights = np.exp(beta * np.array(x))
        return weights / weights.sum()

    def learned(trials, rate, reward):
        return fold(trials, lambda V, trial: V + rate * (reward(trial) - V), 0.0)

    @theorem
    def irrelevant_alternative(a: Positive, b: Positive, c: Positive):
        return luce((a, b, c), 0) / luce((a, b, c), 1) == luce((a, b), 0) / luce((a, b), 1)

    @theorem
    def softmax_ignores_shift(x: float, y: float, z: float):
        top = maximum(x, y)
        return [p == q for p, q in zip(softmax(np.array([x, y, z]) - top), softmax([x, y, z]))]

    @theorem
    def softmax_sharpens(x: Real, y: Real, z: Real, b: Positive, c: Positive):
        return given(x > y, x > z, b < c).then(softmax([x, y, z], b)[0] < softmax([x, y, z], c)[0])

    @theorem
    def learning_curve(rate: between(0, 1), top: Real, trials: Many):
        return learned(trials, rate, lambda _: top) == top * (1 - (1 - rate) ** count(trials))

    @theorem
    def stays_bounded(rate: Probability, reward: FunctionInto(between(0, 1, "[]")), trials: Many):
        V = learned(trials, rate, reward)
        return V >= 0, V <= 1

    @theorem
    def plain_numbers_are_exact(v1: Positive, v0: Positive):
        return log(2 * v1) - log(2) + np.int64(2) * v0 ** np.int64(1) == np.log2(v1) * log(2) + 2.0 * v0

    @theorem
    def numpy_functions(x: Positive):
        return np.tanh(x) < 1, np.log1p(np.expm1(x)) == x, minimum(x, 1) <= x
"""


def test_the_example(lexproof, root, tmp_path):
    example = root / "examples" / "scalar_implicature.py"
    assert len(example.read_text(encoding="utf-8").splitlines()) < 40
    assert_proved(example)
    assert lexproof("report", example, "--out", tmp_path / "report.md").code == 0
    assert "some_implies_not_all" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_luce_softmax_and_rescorla_wagner(model_file):
    assert [result.verdict for result in prove(model_file(MODELS))] == ["proved"] * 7


def test_a_false_theorem_shows_its_counterexample(lexproof, model_file):
    path = model_file("""
        @theorem
        def too_bold(p: Probability):
            return {"true": p <= 1, "false": p * (1 - p) < 0.25}
    """)
    run = lexproof("prove", path)
    assert run.code == 1
    assert "too_bold is refuted: false: the conclusion is false at this point\n  p = 1/2" in run.out
    with pytest.raises(AssertionError, match="p = 1/2"):
        assert_proved(path)


def test_an_unknown_theorem_says_what_would_help(lexproof, model_file):
    path = model_file("""
        @theorem
        def beyond_the_axioms(x: Positive):
            return normal_cdf(x) < 0.5 + x
    """)
    run = lexproof("prove", path, "--timeout", "2")
    assert run.code == 1
    assert "beyond_the_axioms is unknown" in run.out
    assert "`uses`" in run.out


def test_a_false_lemma_is_not_assumed(model_file):
    path = model_file("""
        @theorem
        def lemma(x: Real):
            return x > 1

        @theorem(uses=[lemma])
        def corollary(x: Real):
            return x > 0
    """)
    assert [result.verdict for result in prove(path)] == ["refuted", "refuted"]


def test_a_sample_that_disagrees_fails_the_run_and_prints_the_point(lexproof, model_file):
    path = model_file("""
        @theorem
        def two_faced(p: Probability):
            return {"Term": p <= 1}.get(type(p).__name__, p < 1)
    """)
    run = lexproof("prove", path)
    assert run.code == 1
    assert "a sample disagrees with the proof" in run.out
    assert "\n  p = 1\n" in run.out


def test_sampling_catches_a_fault_in_the_kernel(monkeypatch, model_file):
    monkeypatch.setattr("lexproof.proofs.kernel.algebra.Algebra.is_zero", lambda self, node: True)
    (result,) = prove(model_file("@theorem\ndef false(x: Real):\n    return 2 * x == x"))
    assert (result.verdict, list(result.witness)) == ("unknown", ["x"])


def test_so_does_sympy(monkeypatch, model_file):
    monkeypatch.setattr("lexproof.proofs.kernel.algebra.Algebra.is_zero", lambda self, node: True)
    monkeypatch.setattr("lexproof.numeric.confirmation.Exact.__eq__", lambda a, b: True)
    (result,) = prove(model_file("@theorem\ndef false(x: Real):\n    return 2 * x == x"))
    assert (result.verdict, result.reason) == ("unknown", "SymPy disagrees with an identity in the proof")


@pytest.mark.parametrize(
    ("signature", "statement", "says"),
    [
        ("x: Real", "max(x, 0) >= 0", "neither true nor false"),
        ("x: Real", "x > 0 or x <= 0", "neither true nor false"),
        ("x: Real", "0 < x < 1", "neither true nor false"),
        ("x: Real", "x / 3 == x * (1 / 3)", "looks rounded"),
        ("x: Real", "__import__('math').exp(x) > 0", "not those of math"),
        ("x: Real", "None", "NoneType"),
        ("x: Real", "1 < 2", "bool"),
        ("x: Real", "[]", "no condition"),
        ("x: Real", "{}", "states nothing"),
        ("x: Real", "y > 0", "NameError"),
        ("x", "x > 0", "needs an annotation"),
        ("xs: Many", "len(xs) >= 0", "sum_over"),
        ("xs: Many", "sum(xs) >= 0", "sum_over"),
        ("x: Real", "x + __import__('random').randrange(1, 10**9) > x", "random numbers"),
        ("x: Real", "x < float('inf')", "exact numbers"),
        ("x: Real", "{1: x > 0, '1': x * x >= 0}", "one label"),
        ("x: Real", "[given(x > 0).then(x > 1), x == x]", "in a dictionary"),
        ("x: Real", "reordered([x, 1])[0] == x", "`Many`"),
        ("xs: Many", "count(reordered(xs)) == count(reordered(xs))", "only once"),
        ("x: Real", "(0 if isinstance(x, float) else x) == x", "not on both"),
        ("xs: Many", "count(xs) + (1 if isinstance(xs, list) else 0) == count(xs)", "not on both"),
        ("p: Probability", "(-1 if p in {0.37} else p) >= 0", "in a set"),
        ("a: Item, b: Item", "len({a: 0, b: 0}) + a == 2 + a", "dictionary's key"),
        ("xs: Many", "sum_over(xs, lambda _, n=[]: n.append(0) or len(n) // 99) == 0 * count(xs)", "state"),
    ],
)
def test_what_cannot_be_stated_is_refused_with_its_line(lexproof, model_file, signature, statement, says):
    run = lexproof("prove", model_file(f"@theorem\ndef slip({signature}):\n    return {statement}\n"))
    assert run.code == 2
    assert "model.py, line" in run.err
    assert says in run.err


def test_nothing_to_prove_is_no_pass(model_file):
    for nothing in [], [lambda: True], (lambda: True), model_file("x = 1"):
        with pytest.raises(InputError):
            assert_proved(nothing)


@pytest.mark.parametrize(
    ("signature", "statement", "verdict"),
    [
        ("p: Probability", "any_of([q >= 0.5 for q in (p, 1 - p)])", "proved"),
        ("p: Probability", "all_of(q >= 0.5 for q in (p, 1 - p))", "refuted"),
        ("x: Real", "any_of([x > 0, x < 1], x <= 0)", "refuted"),
        ("x: Real, y: Real", "given([x > 0, y > 0]).then(iff([x > y, y > 1], [y > 1, x / y > 1]))", "proved"),
        ("p: Probability = 0.25", "p < 0.5", "refuted"),
        ("p=0.25", "p < 0.5", "proved"),
        (
            "r: Item, xs: Many, f: FunctionInto(between(0, 1))",
            "sum_over([r] + xs, f) / count([r] + xs) < 1",
            "proved",
        ),
        ("xs: Many, f: PositiveFunction", "log(product_over(xs, f)) == sum_over(each(xs, f), log)", "proved"),
        ("d: Positive", "normal_cdf(d) > normal_cdf(0)", "proved"),
        ("x: Real, f: RealFunction", "f(log(exp(x))) == f(x)", "proved"),
        ("xs: Many, f: PositiveFunction", "(each(xs, lambda x: 2 * f(x)), count(xs) >= 0)[1]", "proved"),
    ],
)
def test_a_statement_means_what_it_reads_as(model_file, signature, statement, verdict):
    (result,) = prove(model_file(f"@theorem\ndef stated({signature}):\n    return {statement}\n"))
    assert result.verdict == verdict


def test_a_swallowed_refusal_is_no_proof_and_its_certificate_does_not_verify(model_file, tmp_path):
    text = "@theorem\ndef uncapped(x: Real):\n    v = x\n    {}\n    return v == x\n"
    write_certificates(tmp_path, prove(model_file(text.format("")), certify=True))
    path = model_file(text.format("try:\n        v = min(x, 1e7)\n    except Exception:\n        pass"))
    for job in lambda: prove(path), lambda: verify(tmp_path, path):
        with pytest.raises(InputError, match="not on both"):
            job()


def test_a_theorem_that_another_hides_is_not_dropped(model_file):
    path = model_file(
        "@theorem\ndef t(x: Real):\n    return x > 0\n@theorem\ndef t(x: Real):\n    return x == x"
    )
    with pytest.raises(InputError, match="two theorems named `t`"):
        prove(path)


@pytest.mark.parametrize("imports", ["from helper import f\n{}", "{}    from helper import f\n"])
def test_a_neighbour_is_read_afresh_for_each_proof(model_file, tmp_path, imports):
    path = model_file(imports.format("@theorem\ndef grows(x: Real):\n") + "    return f(x) > x")
    for sign, verdict in ("+", "proved"), ("-", "refuted"):
        (tmp_path / "helper.py").write_text(f"def f(x):\n    return x {sign} 1")
        assert prove(f"{path}:grows")[0].verdict == verdict


def test_our_theorems_pass_the_guard_that_users_theorems_do():
    assert run_isolated([lambda: list(map(require_faithful, THEOREMS.values()))], 100) == [
        [None] * len(THEOREMS)
    ]
