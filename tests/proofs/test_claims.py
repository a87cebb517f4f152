import json
import os
import re
import time
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from lexproof.numeric import suite
from lexproof.proofs import InputError
from lexproof.proofs.claims import read_claim
from lexproof.proofs.search.verdicts import decide

CLAIMS = [
    claim
    for name in ("claims.json", "more_claims.json")
    for claim in json.loads((Path(__file__).parents[1] / name).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["statement"][:60])
def test_each_claim_gets_its_verdict(claim):
    assert decide(read_claim(claim["statement"], claim["given"]), 60).verdict == claim["verdict"]


@pytest.mark.parametrize(
    ("arguments", "code", "verdict", "witness"),
    [
        (["-x*x <= 0"], 0, "proved", {}),
        (["(x - 0.123456789)**2 > 0", "--given", "0 < x < 1"], 1, "refuted", {"x": "123456789/1000000000"}),
        (["x**2 != 2", "--given", "x > 0"], 1, "refuted", {"x": "sqrt(2)"}),
        (["exp(x) != 2"], 1, "refuted", {"x": "log(2)"}),
        (["p/p == 1"], 1, "undefined", {"p": "0"}),
        (["x > 5", "--given", "x > 1", "--given", "x < 0"], 1, "vacuous", {}),
    ],
)
def test_the_command(lexproof, arguments, code, verdict, witness):
    run = lexproof("claim", *arguments, "--json")
    assert (run.code, run.json["verdict"], run.json["witness"]) == (code, verdict, witness)


def test_a_hung_solver_is_killed(lexproof, monkeypatch, tmp_path):
    def hang(_solver):
        (tmp_path / "pid").write_text(str(os.getpid()))
        time.sleep(1000)

    monkeypatch.setattr(z3.Solver, "check", hang)
    run = lexproof("claim", "a*a + b*b >= a*b + 0*hung", "--timeout", "1.5", "--json")
    assert (run.code, run.json["verdict"], run.json["reason"]) == (1, "unknown", "no answer within 1.5 s")
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_crashed_solver_gives_unknown(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _solver: os._exit(3))
    result = suite.claim("a*a + b*b >= a*b/3")
    assert (result.verdict, result.reason) == ("unknown", "the process ended with code 3")


@pytest.mark.parametrize(
    ("text", "column", "says"),
    [
        ("x = 1", 3, "Write == for equality"),
        ("2x > 1", 1, "as in 2*x"),
        ("x^2 > 0", 1, "Write ** for a power"),
        ("x ≥ 0", 3, "plain characters"),
        ("x > lambda", 5, "call it lam"),
        ("x > 0,5", 1, "decimal point"),
        ("x + 1", 1, "expected a comparison"),
        ("(x > 0) + 1 > 0", 2, "expected a number"),
        ("γ > sin(x)", 5, "exp, log, sqrt or abs"),
        ("log(x, 2) > 0", 1, "of one number"),
        ("x % 2 == 0", 1, "expected a number"),
        ("x == True", 6, "expected a number"),
        ("x > 1j", 5, "expected a number"),
        ("x > 0 # and x < 0", 7, "would hide"),
        ("(x > 0", 1, "never closed"),
        ("__import__('os').getpid() > 0", 1, "exp, log"),
        ("", 1, "syntax"),
    ],
)
def test_a_malformed_claim_is_pointed_at(lexproof, text, column, says):
    run = lexproof("claim", text)
    assert (run.code, run.out) == (2, "")
    assert f"column {column}:" in run.err
    assert f"\n  {' ' * (column - 1)}^\n" in run.err
    assert says in run.err


HUGE = {
    "a tower": "9**9**9**9 > 0",
    "a tower on a variable": "x**9**9**9 > 0",
    "powers of powers": "((x**999)**999)**999 > 0",
    "powers of a number": "((9**999)**999)**999 > 0",
    "an exponent": "1e999999999 > 0",
    "digits": "9" * 5000 + " > 0",
    "hexadecimal digits": "0x" + "f" * 5000 + " > 0",
    "ten thousand brackets": "(" * 10_000 + "x" + ")" * 10_000 + " > 0",
    "four thousand brackets": "(" * 4000 + "x" + ")" * 4000 + " > 0",
    "signs": "-" * 9000 + "x > 0",
    "negations": "not " * 2000 + "x > 0",
    "a sum": "x+" * 4000 + "x > 0",
    "powers in a row": "x**" * 3000 + "x > 0",
    "a product of numbers": "1e1999*" * 150 + "1 > 0",
}


@pytest.mark.parametrize("text", HUGE.values(), ids=HUGE)
def test_a_huge_or_deep_claim_is_refused(lexproof, text):
    run = lexproof("claim", text)
    assert run.code == 2
    assert len(run.err) < 500


TOKENS = (
    "x y γ 0 1 2.5 1e9 1e-400 0x1e 1_0 999 + - * / ** ( ) < <= == != > and or not exp( log( sqrt( abs( min( "
    "max( , . = ^ [ ] : ' \\ \x00 \ud800 \n lambda if else in is None"
)


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*TOKENS.split(" "), " "]), max_size=9).map("".join) | st.text(max_size=9))
def test_the_parser_reads_or_refuses_anything(text):
    for whole in text, f"{text} > 0", f"0 < ({text})**2":
        try:
            assert read_claim(whole).conclusion.op in ("and", "or", "<", "<=", "==", "!=", ">=", ">")
        except InputError as error:
            assert "column" in error.cause


def arithmetic(parts):
    return st.one_of(
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts),
        st.builds("({})**{}".format, parts, st.sampled_from([-1, 0, 2, 3])),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), parts, parts),
        st.builds("abs({})".format, parts),
    )


def logic(parts):
    return st.builds("({} {} {})".format, parts, st.sampled_from(["and", "or", "or not"]), parts)


numbers = st.recursive(st.sampled_from(["x", "y", "x", "0", "1", "2", "0.5"]), arithmetic, max_leaves=4)
relations = st.sampled_from(["<", "<=", "==", "!=", ">=", ">"])
conditions = st.recursive(st.builds("{} {} {}".format, numbers, relations, numbers), logic, max_leaves=2)
GRID = [Fraction(k, 2) for k in (-6, -2, -1, 0, 1, 2, 4)]


def in_python(statement, hypotheses):
    """Python's own verdict at a point, on fractions. It shares nothing with the kernel."""
    *assumed, conclusion = (
        compile(re.sub(r"\d+(\.\d+)?", r"F('\g<0>')", text), "claim", "eval")
        for text in (*hypotheses, statement)
    )

    def outcome(point):
        names = {"F": Fraction, **point}
        try:
            if not all(eval(hypothesis, names) for hypothesis in assumed):
                return "vacuous"
            return "proved" if eval(conclusion, names) else "refuted"
        except ZeroDivisionError:
            return "undefined"

    return outcome


@settings(max_examples=150)
@given(
    conditions, st.lists(conditions, max_size=2), st.lists(st.fractions(-3, 3, max_denominator=9), max_size=2)
)
def test_verdicts_agree_with_exact_evaluation(statement, hypotheses, more):
    decision, outcome = decide(read_claim(statement, hypotheses), 60), in_python(statement, hypotheses)
    seen = {outcome({"x": x, "y": y}) for x in GRID + more for y in GRID + more}
    possible = {
        "vacuous": {"vacuous", "undefined"},
        "undefined": {"vacuous", "undefined", "refuted", "proved"},
        "refuted": {"vacuous", "refuted", "proved"},
        "proved": {"vacuous", "proved"},
    }
    assert seen <= possible[decision.verdict]
    if decision.verdict != "vacuous" and all(value.op == "const" for value in decision.point.values()):
        witness = {"x": Fraction(0), "y": Fraction(0)} | {k: v.data for k, v in decision.point.items()}
        assert outcome(witness) == decision.verdict
