import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexproof.proofs import count, named
from lexproof.proofs.kernel.terms import constant, variable
from lexproof.proofs.lists import AnyList, Stretch
from lexproof.proofs.notation import glossary, label, show
from lexproof.theory.numbers import max_over, product_over, sum_over

x, y, i = map(variable, "xyi")
items = AnyList(Stretch("items"))


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("S0_a", "S_{0,a}"),
        ("lam", r"\lambda "),
        ("share_γ(a)", r"\text{share}_{\gamma }(a)"),
        ("L0(r | big blue)", r"L_{0}(r\mid \text{big}\;\text{blue})"),
        ("größe", r"\text{größe}"),
        ("_x", r"\_x"),
        (r"\x{%", r"\backslash x\{\%"),
    ],
)
def test_labels(name, latex):
    assert label(name).latex == latex


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (x + (1 - y), "x + (1 - y)"),
        ((-x) ** 2, "(-x)^2"),
        (named("a + b", x) * y, "(a + b)·y"),
        (count(items), "|items|"),
        (sum_over(items, lambda item: item * i), "Σ[j ∈ items] j·i"),
        (product_over(items, lambda item: item + 1) * x, "(∏[i ∈ items] (i + 1))·x"),
        (max_over(items, lambda item: item), "fold[i ∈ items](z → max(z, i), from 0)"),
        (named("p", x) < named("p", y), "p < p′"),
        (named("x", y) < x, "x′ < x"),
        (((x > 0) | (y > 0)) & (x < y), "(x > 0 or y > 0) and x < y"),
    ],
)
def test_a_term_cannot_be_misread(term, text):
    assert show(term).text == text


def test_a_relabelled_term_is_defined_by_its_value():
    _, definitions = glossary(named("outer", named("inner", x + 1)) > 0)
    assert [line.text for line in definitions] == ["outer = x + 1"]


OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / (b**2 + 1),
    lambda a, b: (a * a + 1) / (b * b + 1) ** -1,
    lambda a, _: -a,
]


@given(st.lists(st.tuples(st.sampled_from(OPERATIONS), st.integers(1, 5), st.integers(1, 5)), max_size=7))
def test_the_printed_text_has_the_terms_value(steps):
    point = {"x": Fraction(3, 7), "y": Fraction(-5, 2)}
    numbers = [Fraction(-2), Fraction(2, 3), Fraction(-1, 4)]
    terms, values = [*map(constant, numbers), x, y], [*numbers, *point.values()]
    for operation, a, b in steps:
        for made in terms, values:
            made.append(operation(made[-a], made[-b]))
    names, definitions = glossary(terms[-1])
    defined = dict(line.text.split(" = ") for line in definitions)

    def value(text):
        python = re.sub(r"\b\d+", r"Fraction(\g<0>)", text).replace("·", "*").replace("^", "**")
        known = {name: value(defined[name]) for name in set(re.findall(r"t_\d+", text))}
        return eval(python, {"Fraction": Fraction, **point, **known})

    assert value(show(terms[-1], names).text) == values[-1]
