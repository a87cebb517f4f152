"""Each rule accepts honest evidence and refuses a forgery of it."""

import dataclasses
from fractions import Fraction

import pytest
from flint import ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from lexproof.proofs import count, product_over, reordered, sum_over
from lexproof.proofs.claims import read_claim, read_formula
from lexproof.proofs.kernel import rules
from lexproof.proofs.kernel.axioms import AXIOMS
from lexproof.proofs.kernel.bernstein import Side
from lexproof.proofs.kernel.exact import value_at
from lexproof.proofs.kernel.ranges import Domain
from lexproof.proofs.kernel.rules import Claim, Context, Proof, Refused, Trail, blank, derive
from lexproof.proofs.kernel.separation import separation_bits
from lexproof.proofs.kernel.terms import ONE, ZERO, constant, term, variable
from lexproof.proofs.lists import AnyList, Stretch

RANGES, EXACT, IDENTITY, Z3 = ({"rule": rule} for rule in ("ranges", "exact", "identity", "z3"))
x, y = variable("x"), variable("y")
unit = variable("u", Domain(Fraction(0), Fraction(1), False, False))
third = variable("t", Domain(Fraction(1, 3), Fraction(1, 3), False, False))
nothing = variable("n", Domain(Fraction(1), Fraction(0)))
xs, ys = AnyList(Stretch("xs")), AnyList(Stretch("ys"))
total, doubled = sum_over(xs, lambda item: item), sum_over(xs, lambda item: 2 * item)
last = xs.fold(lambda so_far, item: item, 0)
INSIDE = x > 0, x < 1


def positivity(polynomial, certificate=0, low=ZERO, high=ONE, left_out=True, inside=RANGES):
    chart = [Side(x, low, high, left_out, left_out)]
    step = {"rule": "positivity", "polynomials": [(polynomial, certificate)], "chart": chart}
    return step | {"inside": inside, "then": Z3}


def induction(fold, pattern, others, tag=0, cases=IDENTITY):
    step = {"rule": "induction", "fold": fold, "pattern": pattern, "others": others}
    return step | {"tag": tag, "cases": cases, "then": IDENTITY}


def invariant(*folds, tag=0):
    return {"rule": "invariant", "folds": folds, "tag": tag, "cases": Z3}


def reordering(fold):
    return {"rule": "reordering", "fold": fold, "tag": 0, "swap": IDENTITY, "then": IDENTITY}


def lemma(fact, proof=Z3):
    return {"rule": "lemma", "fact": fact, "proof": proof, "then": Z3}


def split(*steps):
    return {"rule": "split", "steps": steps}


def using(*instances):
    return {"rule": "z3", "instances": instances}


any_order = reordered(xs)
shuffled = product_over(any_order, lambda item: item)
last_shuffled = any_order.fold(lambda so_far, item: item, 0)
narrow = (2 * x - 1) ** 2 + Fraction(1, 100)
halving = xs.fold(lambda so_far, _: (so_far + 1) / 2, 0)

HONEST = [
    ((), unit * unit <= 2, RANGES),
    ((), 3 * third == 1, EXACT),
    ((), (x + y) ** 2 == x**2 + 2 * x * y + y**2, IDENTITY),
    ((), x.exp() >= 1 + x, using(("exp_tangent", x))),
    (INSIDE, x * (1 - x) > 0, positivity(x * (1 - x))),
    (INSIDE, narrow > 0, positivity(narrow, [0, 0, 0])),
    ((), (x * x >= 0) & (y == y), split(Z3, RANGES)),
    ((), (x <= 0) | (x > 0), split(RANGES)),
    ((x > 1,), x > 0, lemma(x * x > 1)),
    ((), doubled == 2 * total, induction(doubled, 2 * blank(0), [total])),
    ((), halving < 1, invariant(halving)),
    ((), shuffled == product_over(xs, lambda item: item), reordering(shuffled)),
]
FORGED = {
    "no such rule": ((), x == x, {"rule": "trust me"}),
    "ranges: a closed end": ((), unit > 0, RANGES),
    "ranges: a third is no float": ((), third < Fraction(1, 3), RANGES),
    "ranges: underflow": ((), unit * Fraction(1, 10**400) == 0, RANGES),
    "ranges: one part of two": ((x > 0,), (x > 0) & (y > 0), RANGES),
    "exact: false there": ((), 3 * third == 2, EXACT),
    "exact: not one point": ((), unit == 0, EXACT),
    "exact: one name for two variables": ((), third == variable("t"), EXACT),
    "exact: a fold": ((), total == 0, EXACT),
    "identity: sides differ": ((), (x + y) ** 2 == x**2 + y**2, IDENTITY),
    "identity: an inequality": ((), x < x, IDENTITY),
    "identity: a root of a square": ((), (x**2).sqrt() == x, IDENTITY),
    "identity: two lists": ((), count(xs) == count(ys), IDENTITY),
    "z3: false": ((), x * x > 0, Z3),
    "z3: no such axiom": ((), x > 0, using(("all_positive", x))),
    "z3: an undefined instance": ((), x > 0, using(("exp_tangent", x.log()))),
    "z3: an instance at no value": ((), x > 0, using(("exp_tangent", nothing))),
    "z3: an instance at a fold's item": ((), x > 0, using(("exp_tangent", total.data.binders[1]))),
    "positivity: wrong sign": (INSIDE, x > Fraction(1, 2), positivity(2 * x - 1)),
    "positivity: zero on a closed edge": ((x >= 0, x <= 1), x > 0, positivity(x, left_out=False)),
    "positivity: zero where it is split": (INSIDE, 2 * x != 1, positivity((2 * x - 1) ** 2, [0, 0, 0])),
    "positivity: half a certificate": (INSIDE, 2 * x < 1, positivity(1 - 2 * x, [0, 0])),
    "positivity: no such axis": (INSIDE, narrow > 0, positivity(narrow, [-1, 0, 0])),
    "positivity: a lowered degree": (INSIDE, narrow > 0, positivity(narrow, -1)),
    "positivity: too small a chart": (INSIDE, 2 * x > 1, positivity(2 * x - 1, low=ONE / 2, inside=Z3)),
    "positivity: a variable off the chart": (INSIDE, x + y > 0, positivity(x + y)),
    "positivity: no polynomial": (INSIDE, x < 0, positivity(1 / (x - 1))),
    "positivity: a chart in a circle": ((), x > 0, positivity(x, low=x, high=x, left_out=False)),
    "split: a part left out": ((), (x == x) & (x > 0), split(RANGES)),
    "split: a part assumed": ((), (x > 0) & (x > 0), split(RANGES, RANGES)),
    "split: no parts": ((), x > 0, split()),
    "lemma: false": ((), x > 0, lemma(x > 1)),
    "lemma: undefined": ((), x != 0, lemma(x / x == 1, IDENTITY)),
    "lemma: about no value": ((), x > 0, lemma(nothing > 0)),
    "induction: wrong step": ((), doubled == total, induction(doubled, blank(0), [total])),
    "induction: wrong start": ((), total == total + 1, induction(total, blank(0) + 1, [total])),
    "induction: another list": ((), count(xs) == count(ys), induction(count(xs), blank(0), [count(ys)])),
    "induction: another order": ((), last == last_shuffled, induction(last, blank(0), [last_shuffled])),
    "induction: a stale variable": ((variable("item #0") == 0,), total == 0, induction(total, ZERO, [])),
    "invariant: not kept": ((), halving < Fraction(1, 2), invariant(halving)),
    "invariant: not at the start": ((), halving == 1, invariant(halving)),
    "invariant: two lists": ((), count(xs) == count(ys), invariant(count(xs), count(ys))),
    "invariant: a stale variable": ((variable("item #0") == 0,), total == 0, invariant(total)),
    "reordering: order matters": ((), last_shuffled == last, reordering(last_shuffled)),
    "reordering: no fold": ((), x == y, reordering(x)),
}


@pytest.mark.parametrize(("hypotheses", "goal", "step"), HONEST)
def test_honest_evidence_is_accepted(hypotheses, goal, step):
    trail = Trail()
    derive(Context(hypotheses), goal, step, trail)
    assert step["rule"] in trail.rules


@pytest.mark.parametrize(("hypotheses", "goal", "step"), FORGED.values(), ids=FORGED)
def test_forged_evidence_is_refused(hypotheses, goal, step):
    with pytest.raises(Refused):
        derive(Context(hypotheses), goal, step, Trail())


def test_every_rule_is_tried_both_ways():
    for cases in HONEST, FORGED.values():
        assert {step["rule"] for _, _, step in cases} >= set(rules.RULES)


def test_the_manual_lists_every_rule_and_axiom(root):
    trust, stored = ((root / "docs" / page).read_text("utf-8") for page in ("trust.md", "certificates.md"))
    assert all(f"| `{name}` | {axiom.says} |" in trust for name, axiom in AXIOMS.items())
    assert all(f"| `{rule}` |" in trust and f"`{rule}`" in stored for rule in rules.RULES)


def test_a_piece_of_one_exponent_is_not_used_where_it_divides_by_zero():
    goal = read_formula(
        "(x != -1 and exp(1/(x+1) + 1/(y+1)) * exp(1/(x+1)) > 0) or (x == -1 and log(exp(1/(y+1)) + 1) == 0)"
    )
    with pytest.raises(Refused):
        derive(Context((y > 0,)), goal, Z3, Trail())


@pytest.mark.parametrize(
    ("statement", "conditions", "witness", "steps"),
    [
        ("x > 5", ["x > 1", "x < 0"], {"x": constant(2)}, [Z3] * 4),
        ("x > 0", ["x > 1"], {}, [Z3] * 3),
        ("x > 0", ["x*x == 2", "x > 0"], {"x": constant(Fraction(2**0.5))}, [Z3] * 4),
        ("x > 0", ["x > 1"], {"x": ONE / ZERO}, [Z3] * 3),
        ("x > 0", ["x > 1"], {"x": term("root", (), ((1, 0, 1), 0))}, [Z3] * 3),
        ("x/x == 1", [], {}, [Z3, IDENTITY]),
        ("x/x == 1", [], {}, [IDENTITY]),
        ("x > 0", ["1/x > 0"], {"x": ONE}, [Z3] * 3),
    ],
)
def test_a_proof_needs_a_point_and_every_obligation(statement, conditions, witness, steps):
    with pytest.raises(Refused):
        rules.prove(read_claim(statement, conditions), witness, steps)


def test_only_the_kernel_makes_a_proof():
    false, proof = Claim((), x > 0), rules.prove(Claim((), x == x), {}, [RANGES, RANGES])
    with pytest.raises(Refused):
        Proof(false, Trail(), object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(proof, claim=false)
    with pytest.raises(Refused):
        rules.prove(false, {}, [RANGES, Z3], lemmas=[false])


def test_the_other_verdicts_need_evidence_too():
    claim = read_claim("1/x > 1", ["x >= 0"])
    rules.confirm_undefined(claim, {"x": ZERO})
    rules.confirm_refuted(claim, {"x": ONE})
    for confirm, evidence in [
        (rules.confirm_undefined, {"x": ONE}),
        (rules.confirm_refuted, {"x": ZERO}),
        (rules.confirm_refuted, {"x": -ONE}),
        (rules.confirm_refuted, {"x": ONE / 2}),
        (rules.confirm_vacuous, Z3),
    ]:
        with pytest.raises(Refused):
            confirm(claim, evidence)
    with pytest.raises(Refused):
        rules.confirm_refuted(Claim((), unit < 2), {"u": constant(3)})


def test_a_hypothesis_that_the_empty_list_meets_is_not_vacuous():
    with pytest.raises(Refused):
        rules.confirm_vacuous(Claim((sum_over(xs, lambda _: 1 / x) == 0, x == 0), x == 0), Z3)


def test_a_repeated_root_keeps_its_place():
    coefficients = (0, 1, -2, 1)  # x·(x − 1)²
    roots = [term("root", (), (coefficients, k)) for k in range(3)]
    assert all(value_at(root == at, {}).surely(True) for root, at in zip(roots, (0, 1, 1), strict=True))


fractions = st.fractions(-30, 30, max_denominator=40)


@settings(max_examples=40)
@given(fractions, fractions)
def test_no_instance_of_an_axiom_is_false(a, b):
    for axiom in AXIOMS.values():
        if axiom.instance:
            arguments = [constant(a), constant(b)][: axiom.instance.__code__.co_argcount]
            assert True in value_at(axiom.instance(*arguments), {}).outcomes, axiom.says


def grown(parts):
    return st.one_of(
        st.builds(lambda op, a, b: term(op, (a, b)), st.sampled_from(OF_TWO), parts, parts),
        st.builds(lambda op, a: term(op, (a,)), st.sampled_from(["exp", "log", "sqrt", "neg"]), parts),
        st.builds(lambda a, k: term("integer_power", (a,), k), parts, st.integers(-3, 4)),
    )


OF_TWO = ["add", "sub", "mul", "div", "max", "power"]
NUMBERS = [0, 1, -1, 2, Fraction(1, 3), Fraction(-7, 10), 10**300, Fraction(1, 10**320), -(10**400)]
positive = variable("p", Domain(Fraction(0)))
terms = st.recursive(st.sampled_from([x, unit, positive, *map(constant, NUMBERS)]), grown, max_leaves=5)


@settings(max_examples=300)
@given(terms, st.sampled_from(NUMBERS), st.sampled_from([0, 1, Fraction(1, 3)]), st.integers(-330, 9))
def test_a_terms_range_holds_its_value(number, at_x, at_u, scale):
    point = {"x": constant(at_x), "u": constant(at_u), "p": constant(Fraction(10) ** scale)}
    value, known = value_at(number, point), number.range
    assert not (number.total and value.value is None)
    with ctx.workprec(400):
        for end, left_out, outside in (known.low, known.open_low, -1), (known.high, known.open_high, 1):
            if abs(end) != float("inf"):
                assert (value - Fraction(end)).signs() not in ({outside}, {0} if left_out else None)


@pytest.mark.parametrize("digits", [1, 10, 100])
def test_the_separation_bound_holds_for_close_roots(digits):
    a = constant(10**digits)
    for gap in (a + 1).sqrt() + (a - 1).sqrt() - 2 * a.sqrt(), (1 + 1 / a) ** Fraction(1, 3) - 1 - 1 / a / 3:
        assert value_at(abs(gap) > Fraction(1, 2 ** separation_bits(gap)), {}, 4000).surely(True)
    assert separation_bits(ONE.exp()) is None
