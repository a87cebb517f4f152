import random
from fractions import Fraction as F

import pytest

from lexproof.numeric.order import batches, order, scene
from lexproof.proofs.errors import InputError
from lexproof.proofs.isolated import Stopped
from lexproof.proofs.kernel import rules

SPEAKERS = ["sequence", "stepwise"]
SIZES = ["big", "small", "medium"]
COLORS = ["blue", "green", "red", "yellow", "black", "white"]
A = [("big", "blue"), ("small", "blue"), ("small", "green"), ("small", "red")]
B = [("big", "blue"), ("big", "green"), ("small", "blue"), ("small", "green")]


def random_objects(draw, index):
    """Some have twins of the target, some have one color, and some tie where s = c."""
    sizes, colors = SIZES[: draw.choice([2, 2, 3])], COLORS[: 1 if index % 25 == 1 else draw.randint(2, 6)]
    objects = [(draw.choice(sizes), draw.choice(colors)) for _ in range(draw.randint(4, 60))]
    if index % 10 == 0:
        objects[1:3] = [objects[0]] * 2
    if index % 25 == 2:
        alike, apart = draw.randint(1, 15), draw.randint(1, 15)
        objects = [B[0], B[3]] * alike + [B[1], B[2]] * apart
    return objects


def random_point(draw):
    """With s > c, and often close to an edge."""
    near = F(1, 10 ** draw.randint(3, 7))
    low, high = sorted(F(n, 1000) for n in draw.sample(range(502, 999), 2))
    return draw.choice([(high, low), (high, low), (1 - near, low), (high, F(1, 2) + near), (low + near, low)])


@pytest.mark.parametrize("given", [[], ["s > c"]], ids=["whole", "s>c"])
@pytest.mark.parametrize("speaker", SPEAKERS)
def test_random_scenes_agree_with_exact_arithmetic(check, speaker, given):
    draw = random.Random(0)
    displays = [random_objects(draw, index) for index in range(200)] + [A[:1], A[:1] * 7]
    results = order(map(scene, displays), speaker, given=given)
    for objects, result in zip(displays, results, strict=True):
        points = [random_point(draw)[:: 1 if given else draw.choice([1, -1])] for _ in range(3)]
        check(result, speaker, objects, points, lambda s, c: s > c or not given)
    assert {result.verdict for result in results} >= {"size-first", "tie", "mixed"}
    assert [result.verdict for result in results[200:]] == ["tie", "tie"]


@pytest.mark.parametrize(
    ("objects", "s", "c", "sequence", "stepwise"),
    [
        (A, 0.99, 0.95, F(660, 323), 1.104589791046391),
        (A, 0.6, 0.9, F(20, 27), 1.023325134339122),
        (B, 0.8, 0.95, F(16, 19), 0.961142431315142),
    ],
)
def test_published_ratios(objects, s, c, sequence, stepwise):
    first, second = (order(scene(objects), name, s=s, c=c, words=["red"])[0] for name in SPEAKERS)
    assert (first.ratio, first.p_size_first) == (sequence, sequence / (1 + sequence))
    assert float(second.ratio) == pytest.approx(stepwise, abs=1e-14)
    assert second.verdict == ("size-first" if stepwise > 1 else "color-first")


def test_an_unused_word_moves_the_stepwise_ratio(scene_b, exact_ratio):
    (plain,) = order(scene_b, "stepwise", s=0.8, c=0.95, words=["BLUE", "sticker"])
    assert float(plain.ratio) == pytest.approx(0.953049583932079, abs=1e-14)
    (more,) = order(scene_b, "stepwise", s=0.8, c=0.95, words="red,pink")
    assert more.ratio == exact_ratio("stepwise", B, F(4, 5), F(19, 20), unused=["red", "pink"])


def test_beta_can_flip_the_stepwise_order(scene_a):
    (result,) = order(scene_a, "stepwise", s="3/4", c="19/20", beta=2)
    assert (result.verdict, float(result.ratio)) == ("color-first", pytest.approx(0.98210, abs=1e-5))


def test_a_ratio_is_a_float_only_where_it_is_irrational(scene_b):
    assert order(scene_b, s=0.8, c=0.95, beta=0.5)[0].ratio == pytest.approx((16 / 19) ** 0.5)
    assert order(scene_b, s=0.81, c=0.64, beta=0.5)[0].ratio == F(9, 8)
    (tied,) = order(scene_b, s=0.7, c=0.7, beta=0.5)
    assert (tied.verdict, tied.ratio, tied.p_size_first) == ("tie", 1, F(1, 2))


def test_published_boundaries(scene_a, scene_b):
    assert [result.condition for result in order([scene_a, scene_b])] == ["c*(3 - 2*s) < 2*s", "c < s"]
    assert order(scene_b, "stepwise", words=["red"])[0].condition == "c < s"
    (along,) = order(scene_a, s=0.7)
    assert (along.condition, along.crossings, along.ratio) == ("c < 7/8", [0.875], None)


def test_a_short_condition_is_not_given_where_it_misses_a_sliver(check):
    """This scene follows c < s but for a strip along s = 1."""
    objects = [("big", "blue")] + [("small", "red")] * 8
    (result,) = order(scene(objects), "stepwise")
    assert result.condition != "c < s"
    check(result, "stepwise", objects, [(F(999, 1000), F(19, 20)), (F(4, 5), F(3, 5))])


def test_a_sliver_that_no_grid_would_hit_makes_a_scene_mixed(scene_a, check):
    assert order(scene_a, given="c*(3 - 2*s) < 2*s")[0].verdict == "size-first"
    (result,) = order(scene_a, given="c*(3 - 2*s) < 2*s + 1e-15")
    assert result.verdict == "mixed"
    check(result, "sequence", A, [(F(4, 5), F(3, 5))])


def test_the_tip_of_a_stepwise_region_is_found(scene_a, check):
    """Scene A's color-first region reaches s = 0.63781…"""
    assert order(scene_a, "stepwise", given="s > 0.6379")[0].verdict == "size-first"
    (result,) = order(scene_a, "stepwise", given="s > 0.6377")
    assert result.verdict == "mixed"
    check(result, "stepwise", A, [(F(4, 5), F(3, 5))], lambda s, c: s > F("0.6377"))


GRID = [(F(s, 20), F(c, 20)) for s in range(11, 20) for c in range(11, 20)]


@pytest.mark.parametrize(
    ("given", "sequence", "stepwise"),
    [
        ("s == c", "size-first tie", "size-first tie"),
        ("s >= c", "size-first mixed", "size-first mixed"),
        ("4*s == 3", "size-first mixed", "size-first mixed"),
        ("s > c or 10*s > 9", "size-first mixed", "size-first mixed"),
        ("not s <= c", "size-first size-first", "size-first size-first"),
        ("c*(3 - 2*s) == 2*s", "tie color-first", "mixed color-first"),
        ("(20*s - 11)**2 + (20*c - 14)**2 < 1", "color-first color-first", "color-first color-first"),
    ],
)
def test_awkward_regions(check, given, sequence, stepwise):
    def inside(s, c):
        return eval(given, {"s": s, "c": c})

    points = [point for point in [*GRID, (F(7, 10), F(7, 8))] if inside(*point)]
    for speaker, verdicts in zip(SPEAKERS, [sequence, stepwise], strict=True):
        results = order([scene(A), scene(B)], speaker, given=given)
        assert [result.verdict for result in results] == verdicts.split()
        for result, objects in zip(results, [A, B], strict=True):
            check(result, speaker, objects, points[::3], inside)


def test_conditions_may_use_logarithms_and_guard_each_other(scene_b):
    assert order(scene_b, given=["s > c", "log(s - c) < -2"])[0].verdict == "size-first"
    with pytest.raises(InputError, match="undefined"):
        order(scene_b, given="log(s - c) < -2")


@pytest.mark.parametrize(
    "question",
    [
        {"given": ["s > c", "c > s"]},
        {"given": "s*c < 1/4"},
        {"given": "s >= 1"},
        {"given": "s > c", "s": 0.6, "c": 0.7},
        {"s": 0.5},
    ],
)
def test_an_empty_region_is_reported_as_that(scene_a, question):
    with pytest.raises(InputError, match="region is empty"):
        order(scene_a, **question)


def test_whole_beta_is_decided(check):
    results = order([scene(A), scene(B)], "stepwise", given="s > c", beta=2)
    for result, objects in zip(results, [A, B], strict=True):
        check(result, "stepwise", objects, [(s, c) for s, c in GRID[::3] if s > c], beta=2)


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_no_order_is_given_without_the_kernel(monkeypatch, scene_a, scene_b, speaker):
    prove = rules.prove

    def refuse_ratios(claim, *evidence):
        """Claims about the region alone have no division."""
        if any(node.op == "div" for node in rules.everything_in(claim.conclusion)):
            raise rules.Refused("not today")
        return prove(claim, *evidence)

    monkeypatch.setattr(rules, "prove", refuse_ratios)
    results = order([scene_a, scene_b], speaker, given="s == c", seconds=2)
    assert [result.verdict for result in results] == ["unknown", "unknown"]


def test_thousands_of_objects_are_counted_exactly(exact_ratio):
    objects = A * 1500 + [("medium", "red")] * 777
    (result,) = order(scene(objects), "stepwise", s=0.8, c=0.7)
    assert result.ratio == exact_ratio("stepwise", objects, F(4, 5), F(7, 10))


def test_numeric_sizes_meet_the_threshold_exactly():
    shown = scene([(0.2, "blue"), (0.1, "blue"), (0.3, "red")])
    assert [order(shown, s=0.8, c=0.7, k=k)[0].size for k in (50, 49.99)] == ["big", "small"]
    assert order(shown, s=0.8, c=0.7)[0].ratio == F(68, 63)


def test_one_stuck_job_costs_only_its_own_result(monkeypatch):
    def stuck():
        while True:
            pass

    monkeypatch.setattr(batches, "CORES", 1)
    results = batches.in_batches([lambda: 1] * 7 + [stuck], 0.3, lambda done, total: None)
    assert results[:7] == [1] * 7
    assert isinstance(results[7], Stopped)


def test_progress_reaches_the_end(scene_a, scene_b):
    seen = []
    order([scene_a, scene_b], s=0.8, c=0.7, progress=lambda *state: seen.append(state))
    assert seen == [(1, 2), (2, 2)]
