"""Theorems of uncfam and uncfam_gamma.

They assume that a trial shows at least one pair and no item twice. For a cell i of the seeded matrix,
m(i) is its strength and H(i) is H(w) + H(o); the theorems hold whatever those are.
"""

# ruff: noqa: RUF005  (a list of any length can be added to, but not unpacked)

from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from ...theory.numbers import Items, Number, Weight, each, fold, log, one_like, sum_over
from ...theory.uncfam import (
    Matrix,
    Pair,
    Pull,
    accuracy,
    blank,
    entropy,
    learn,
    seeded,
    shares,
    sse,
    uncertainty_only,
    uncfam,
    uncfam_gamma,
    updated,
)
from ..statements import (
    Item,
    Many,
    Positive,
    PositiveFunction,
    Real,
    RealFunction,
    all_of,
    between,
    given,
    iff,
    named,
    reordered,
    theorem,
)

PAPER = "Kachergis, Yu & Shiffrin (2012)"
XSLMODELS = f"XSLmodels, after {PAPER}"
ANY_TRIAL = "a trial of any number of pairs, none of them shown twice"
TWO_PAIRS = "a trial of two pairs, whatever their entropies"
THREE_TRIALS = [([0, 1], [1, 0]), ([0, 2], [0, 2]), ([2, 1], [1, 2])]
Margin: TypeAlias = Annotated[Number, between(0, 1)]


def trial(cells: Items, m: Weight, H: Weight) -> Items:
    return each(cells, lambda cell: Pair(m(cell), H(cell)))


def same_matrix(label: str, ours: Matrix, other_label: str, theirs: Matrix) -> Any:
    return all_of(
        *(
            named(f"{label}[{w + 1}, {o + 1}]", a) == named(f"{other_label}[{w + 1}, {o + 1}]", b)
            for w, rows in enumerate(zip(ours, theirs, strict=True))
            for o, (a, b) in enumerate(zip(*rows, strict=True))
        )
    )


def cell_after(i: Any, others: Items, m: Weight, H: Weight, pull: Pull, X: Number, C: Number) -> Number:
    """Cell i after a trial that shows it with the others."""
    return updated(m(i), shares(trial([i] + others, m, H), pull)(Pair(m(i), H(i))), X, C)


@theorem(
    source=XSLMODELS,
    scope=f"{ANY_TRIAL}; any number of trials; and one whole run of three trials, with seeding",
)
def gamma_one_is_uncfam(
    m: PositiveFunction,
    H: RealFunction,
    i: Item,
    others: Many,
    trials: Many,
    m_run: PositiveFunction,
    H_run: RealFunction,
    X: Positive,
    B: Real,
    C: Positive,
) -> Any:
    """At γ = 1 a trial's update is uncfam's, and so is every run.

    The run follows one cell through any number of trials. At each, a cell's seeded strength m_run and its
    uncertainty H_run may depend in any way on the trial and on where the run has got to.
    """
    at_one = uncfam_gamma(B, Fraction(1))

    def run(pull: Pull) -> Number:
        def step(state: Number, t: Any) -> Number:
            return cell_after(
                i, others, lambda j: m_run(j, t, state), lambda j: H_run(j, t, state), pull, X, C
            )

        return fold(trials, step, 0)

    whole_runs = (learn(THREE_TRIALS, blank(3, 3), pull, X, C) for pull in (at_one, uncfam(B)))
    return {
        "one trial": named("update(γ = 1)", cell_after(i, others, m, H, at_one, X, C))
        == named("update(uncfam)", cell_after(i, others, m, H, uncfam(B), X, C)),
        "any number of trials": named("run(γ = 1)", run(at_one)) == named("run(uncfam)", run(uncfam(B))),
        "three trials, seeding included": same_matrix("m_γ", next(whole_runs), "m_uncfam", next(whole_runs)),
    }


def share_of_first(label: str, pull: Pull, a: Number, H_a: Number, b: Number, H_b: Number) -> Number:
    """The share of the pair of strength a, in a trial with one other pair."""
    return named(f"share_{label}(a)", shares([Pair(a, H_a), Pair(b, H_b)], pull)(Pair(a, H_a)))


def both_shares(
    a: Number, H_a: Number, b: Number, H_b: Number, B: Number, gamma: Number
) -> tuple[Number, Number]:
    pairs = a, H_a, b, H_b
    return share_of_first("γ", uncfam_gamma(B, gamma), *pairs), share_of_first("uncfam", uncfam(B), *pairs)


@theorem(source=XSLMODELS, scope=TWO_PAIRS)
def only_gamma_one_is_uncfam(a: Positive, b: Positive, H_a: Real, H_b: Real, B: Real, gamma: Real) -> Any:
    """Two pairs of unequal strength get uncfam's shares at no other γ."""
    with_gamma, without = both_shares(a, H_a, b, H_b, B, gamma)
    return given(a != b).then(iff(with_gamma == without, gamma == 1))


@theorem(source=XSLMODELS, scope=ANY_TRIAL)
def gamma_zero_is_uncertainty_only(
    m: PositiveFunction, H: RealFunction, i: Item, others: Many, X: Positive, B: Real, C: Positive
) -> Any:
    """At γ = 0 the update is that of `uncertainty-only`: strength acts only through the entropies."""
    return named("update(γ = 0)", cell_after(i, others, m, H, uncfam_gamma(B, Fraction(0)), X, C)) == named(
        "update(uncertainty only)", cell_after(i, others, m, H, uncertainty_only(B), X, C)
    )


@theorem(source=PAPER, scope=ANY_TRIAL)
def shares_sum_to_one(
    m: PositiveFunction, H: RealFunction, i: Item, others: Many, B: Real, gamma: Real
) -> Any:
    """A trial's shares sum to 1."""
    pairs = trial([i] + others, m, H)
    return named("Σ_j share(j)", sum_over(pairs, shares(pairs, uncfam_gamma(B, gamma)))) == 1


@theorem(source=PAPER, scope=f"{ANY_TRIAL}, in a matrix of any size; and one whole trial on a 3 × 3 matrix")
def total_strength_recurrence(
    m: PositiveFunction,
    H: RealFunction,
    i: Item,
    others: Many,
    unshown: Many,
    X: Positive,
    B: Real,
    C: Positive,
    gamma: Real,
) -> Any:
    """After seeding, a trial takes the matrix's total T to C·T + X.

    The cells of the 3 × 3 matrix are numbered 1 to 9, row by row.
    """
    pull, shown = uncfam_gamma(B, gamma), [i] + others
    share = shares(trial(shown, m, H), pull)
    after = sum_over(shown, lambda j: updated(m(j), share(Pair(m(j), H(j))), X, C))
    after += sum_over(unshown, lambda j: updated(m(j), 0, X, C))
    start = [[m(3 * w + o + 1) for o in range(3)] for w in range(3)]
    end = learn([([0, 2], [1, 2])], start, pull, X, C)
    return {
        "any size": named("T_after", after) == C * named("T", sum_over(shown + unshown, m)) + X,
        "3 × 3": named("T_after", sum(map(sum, end))) == C * named("T", sum(map(sum, start))) + X,
    }


@theorem(source=XSLMODELS, scope=TWO_PAIRS)
def gamma_below_one_dampens(a: Positive, b: Positive, H_a: Real, H_b: Real, B: Real, gamma: Real) -> Any:
    """Below γ = 1 the stronger of two pairs gets less than under uncfam."""
    with_gamma, without = both_shares(a, H_a, b, H_b, B, gamma)
    return given(a > b, gamma < 1).then(with_gamma < without)


@theorem(source=XSLMODELS, scope=TWO_PAIRS)
def gamma_above_one_amplifies(a: Positive, b: Positive, H_a: Real, H_b: Real, B: Real, gamma: Real) -> Any:
    """Above γ = 1 the stronger of two pairs gets more than under uncfam."""
    with_gamma, without = both_shares(a, H_a, b, H_b, B, gamma)
    return given(a > b, gamma > 1).then(with_gamma > without)


@theorem(source=XSLMODELS, scope=ANY_TRIAL)
def rich_get_richer(
    a: Positive,
    b: Positive,
    h: Real,
    m: PositiveFunction,
    H: RealFunction,
    others: Many,
    X: Positive,
    B: Real,
    C: Positive,
    gamma: Real,
) -> Any:
    """Of two pairs with the same uncertainty h, the stronger pulls ahead exactly where γ > 1."""
    share = shares([Pair(a, h), Pair(b, h)] + trial(others, m, H), uncfam_gamma(B, gamma))
    a_after, b_after = (updated(strength, share(Pair(strength, h)), X, C) for strength in (a, b))
    return given(a > b).then(iff(named("a_after", a_after) / named("b_after", b_after) > a / b, gamma > 1))


@theorem(source=XSLMODELS, scope=TWO_PAIRS)
def winner_takes_all(
    a: Positive, b: Positive, H_a: Real, H_b: Real, B: Real, gamma: Real, epsilon: Margin
) -> Any:
    """The stronger pair's share tends to 1 as γ grows: past a stated γ it is within any ε of 1."""
    share = share_of_first("γ", uncfam_gamma(B, gamma), a, H_a, b, H_b)
    large_enough = gamma > (B * (H_b - H_a) - log(epsilon)) / log(a / b)
    return given(a > b, large_enough).then(1 - epsilon < share, share < 1)


@theorem(source=PAPER, scope=f"a row or column of any length; {ANY_TRIAL}")
def shares_ignore_scale(
    m: PositiveFunction, H: RealFunction, i: Item, others: Many, k: Positive, B: Real, gamma: Real
) -> Any:
    """Scaling the seeded matrix by k changes no entropy and no share.

    So decay may come before the entropies. It may not come before seeding, or the new seeds would escape it.
    """

    def scaled(cell: Any) -> Number:
        return k * m(cell)

    def share(strength: Weight) -> Number:
        return shares(trial([i] + others, strength, H), uncfam_gamma(B, gamma))(Pair(strength(i), H(i)))

    def seed_of(start: Number) -> Number:
        return seeded([[start]], ([0], [0]), one_like(k) / 100)[0][0]

    return {
        "entropy": named("entropy(k m)", entropy(each([i] + others, scaled)))
        == named("entropy(m)", entropy(each([i] + others, m))),
        "share": named("share(k m)", share(scaled)) == named("share(m)", share(m)),
        "not before seeding": given(k != 1).then(
            named("seeded(k · 0)", seed_of(k * 0)) != k * named("seeded(0)", seed_of(0))
        ),
    }


@theorem(source=XSLMODELS, scope="a row and a column of any length")
def entropy_base_rescales_B(
    m: PositiveFunction, i: Item, row: Many, column: Many, B: Real, gamma: Real
) -> Any:
    """Entropy in nats with B / ln 2 gives every pair the same pull, and so is the same model."""
    lines = each([i] + row, m), each([i] + column, m)
    in_bits = Pair(m(i), sum(entropy(line) for line in lines))
    in_nats = Pair(m(i), sum(entropy(line, log) for line in lines))
    return named("pull(nats, B / ln 2)", uncfam_gamma(B / log(2 * one_like(B)), gamma)(in_nats)) == named(
        "pull(bits, B)", uncfam_gamma(B, gamma)(in_bits)
    )


@theorem(source=XSLMODELS, scope="entropies and shares at any size; seeding in one whole run of three trials")
def relabelling_commutes(
    m: PositiveFunction,
    H: RealFunction,
    i: Item,
    others: Many,
    X: Positive,
    B: Real,
    C: Positive,
    gamma: Real,
) -> Any:
    """Renaming words or objects only permutes the result.

    Renaming reorders the cells of a row, a column and a trial, and no entropy or update depends on
    that order.
    """
    pull, word, thing = uncfam_gamma(B, gamma), [2, 0, 1], [1, 2, 0]
    renamed = [([word[w] for w in words], [thing[o] for o in objects]) for words, objects in THREE_TRIALS]
    after = learn(renamed, blank(3, 3), pull, X, C)
    renamed_back, shuffled = [[after[w][o] for o in thing] for w in word], reordered(others)
    return {
        "entropy": named("entropy(reordered)", entropy(each([i] + shuffled, m)))
        == named("entropy", entropy(each(others + [i], m))),
        "update": named("update(reordered)", cell_after(i, shuffled, m, H, pull, X, C))
        == named("update", cell_after(i, others, m, H, pull, X, C)),
        "three trials, seeding included": same_matrix(
            "m_renamed", renamed_back, "m", learn(THREE_TRIALS, blank(3, 3), pull, X, C)
        ),
    }


@theorem(source=XSLMODELS, scope=ANY_TRIAL)
def symmetric_trial_hides_gamma(
    a: Positive, H: RealFunction, i: Item, others: Many, B: Real, gamma: Real
) -> Any:
    """Pairs of equal strength get uncfam's shares at every γ."""
    pairs, pair = trial([i] + others, lambda _: a, H), Pair(a, H(i))
    return named("share_γ(i)", shares(pairs, uncfam_gamma(B, gamma))(pair)) == named(
        "share_uncfam(i)", shares(pairs, uncfam(B))(pair)
    )


@theorem(
    source="lexproof, about XSLmodels' example for uncfam_gamma", scope="that example, at X = 0.1 and C = 1"
)
def published_example_hides_gamma(B: Real, gamma: Real) -> Any:
    """The example meant to show that γ = 1 gives uncfam has SSE 4/81 at every γ, so it cannot fail."""
    trials = [([0, 1], [1, 0]), ([2, 3], [2, 3])]
    m = learn(trials, blank(4, 4), uncfam_gamma(B, gamma), X=one_like(B) / 10, C=1)
    return named("SSE", sse([accuracy(m, word) for word in range(4)], [Fraction(1, 2)] * 4)) == Fraction(
        4, 81
    )
