"""Guessing what a fold equals, for the kernel to check by induction."""

from collections.abc import Iterator
from functools import reduce
from operator import add

from ..kernel.rules import blank
from ..kernel.terms import ONE, ZERO, Node, Term, everything_in, substitute
from ..lists import Stretch

MAX_SUMMANDS = 16
FEW = 2


def closed_folds(*roots: Node) -> list[Term]:
    """Innermost first, since an outer fold's body is easier once they agree."""
    return sorted(
        (n for n in everything_in(*roots) if n.op == "fold" and not n.free), key=lambda n: n.data.level
    )


def guesses(fold: Term, earlier: list[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """Simpler values for the fold, each a pattern and the folds that go in its blanks."""
    item = fold.data.binders[1]
    summand, factor = _each_step(fold, "add", ZERO), _each_step(fold, "mul", ONE)
    if summand is not None:
        pieces = [(weight, _sum(fold, core)) for weight, core in _linear(summand, item)]
        if len(pieces) > 1 or pieces[0][1] is not fold:
            yield (
                reduce(add, (weight * blank(k) for k, (weight, _) in enumerate(pieces))),
                [s for _, s in pieces],
            )
    if factor is not None and not factor.free:
        yield factor ** blank(0), [_sum(fold, ONE)]
    rivals = [other for other in earlier if other.data[:2] == fold.data[:2]]
    for other in rivals:
        if len(rivals) <= FEW or _reads(other) == _reads(fold):
            yield blank(0), [other]
            if summand is not None and (theirs := _each_step(other, "add", ZERO)) is not None:
                ratio = substitute(summand, {item: ZERO}) / substitute(theirs, {other.data.binders[1]: ZERO})
                yield ratio * blank(0), [other]


def _each_step(fold: Term, op: str, unit: Term) -> Term | None:
    """What each item adds, or multiplies by, if that is all that the fold does."""
    body, so_far = fold.data.body, fold.data.binders[0]
    simple = (
        fold.args[0] is unit and body.op == op and body.args[0] is so_far and so_far not in body.args[1].free
    )
    return body.args[1] if simple else None


def _sum(like: Term, summand: Term) -> Term:
    def step(so_far: Term, item: Term) -> Term:
        return so_far + substitute(summand, {like.data.binders[1]: item})  # type: ignore[no-any-return]

    return Stretch(like.data.items, like.data.reordered).fold(step, ZERO)


def _linear(node: Term, item: Term) -> list[tuple[Term, Term]]:
    """The node as Σ weight · core, where no weight depends on the item."""
    if item not in node.free:
        return [(node, ONE)]
    sides = (
        [_linear(arg, item) for arg in node.args] if node.op in ("add", "sub", "neg", "mul", "div") else []
    )
    if node.op in ("sub", "neg"):
        sides[-1] = [(-weight, core) for weight, core in sides[-1]]
    if node.op in ("add", "sub", "neg"):
        return [piece for side in sides for piece in side]
    if node.op == "mul" and len(sides[0]) * len(sides[1]) <= MAX_SUMMANDS:
        return [(v * w, a * b) for v, a in sides[0] for w, b in sides[1]]
    if node.op == "div":
        below, core_below = sides[1][0] if len(sides[1]) == 1 else (ONE, node.args[1])
        return [(weight / below, core / core_below) for weight, core in sides[0]]
    return [(ONE, node)]


def _reads(fold: Term) -> set[tuple[str, ...]]:
    """The function calls that vary inside a fold. Folds that differ in these are seldom equal."""
    calls = [node for node in everything_in(fold.data.body) if node.op == "apply" and node.free]
    return {(call.data.name, *("" if arg.free else str(id(arg)) for arg in call.args)) for call in calls}
