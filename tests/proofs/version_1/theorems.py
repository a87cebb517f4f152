"""These use every rule. The certificates beside this file must keep verifying: never remake them."""

from fractions import Fraction

from lexproof.proofs import (
    Many,
    PositiveFunction,
    Probability,
    Real,
    RealFunction,
    between,
    exp,
    fold,
    given,
    log,
    product_over,
    reordered,
    sum_over,
    theorem,
)


@theorem
def at_a_point(p=Fraction(1, 3)):
    return exp(p) > 1 + p


@theorem
def tangent(x: Real):
    return given(x * x * x == 2).then(exp(x) >= 1 + x)


@theorem
def high_degree(p: between(0, 1), q: between(0, 1)):
    return 1 + p**7 * q + p**2 * q**6 > p * q + p**3 * q**3 - p**4 * q / 9


@theorem
def logs_split(x: Real, z: Real):
    return given(x > z, z > 0).then(log(x * x) > log(z * z))


@theorem
def any_order(m: RealFunction, items: Many):
    return product_over(reordered(items), m) == product_over(items, m)


@theorem
def sums_scale(m: PositiveFunction, items: Many, k: Real):
    return sum_over(items, lambda item: k * m(item)) == k * sum_over(items, m)


@theorem
def bounded(rate: Probability, trials: Many):
    return fold(trials, lambda V, _: V + rate * (1 - V), 0) <= 1


@theorem(uses=[bounded])
def below_two(rate: Probability, trials: Many):
    return fold(trials, lambda V, _: V + rate * (1 - V), 0) < 2
