"""The stand-ins are trusted, so each is held to the real function, on the same expression."""

import re

import numpy as np
import pytest

from lexproof.numeric.checker import Reals, contract, margins
from lexproof.numeric.checker.arrays import ELEMENTWISE
from lexproof.numeric.checker.calls import ON_ARRAYS
from lexproof.numeric.checker.signatures import Case
from lexproof.numeric.checker.stand_ins import REPLACED
from lexproof.numeric.checker.subjects import subject_of
from lexproof.numeric.checker.symbolic import Trace
from lexproof.numeric.checker.tracing import Tracer

# m is a 3 × 3 matrix in (0, 1), v a vector of 3 in (−2, 2), and x a number in (0, 1).
EXPRESSIONS = """
np.exp(v); np.exp2(v); np.expm1(v); np.log(m); np.log2(m); np.log10(m); np.log1p(m); np.sqrt(m); np.fabs(v)
np.add(m, v); np.subtract(1, v); np.multiply(m, x); np.divide(v, m); np.power(m, v); np.float_power(m, 2)
np.negative(v); np.positive(v); np.absolute(v); np.square(v); np.reciprocal(m); np.logaddexp(m, v); v ** -2
np.maximum(m, v); np.minimum(v, 0); np.clip(v, -0.5, x); np.logaddexp.reduce(m); np.multiply.accumulate(m, 1)
np.less(m, v); np.less_equal(m, x); np.greater(m, v); np.greater_equal(v, 0); np.equal(v, v[0])
np.not_equal(m, m.T); np.isnan(np.log(v * 0 - 1)); np.isfinite(np.log(np.eye(2))); np.isinf(1 / np.eye(2))
special.xlogy(np.eye(3), m * np.eye(3)); special.entr(m * np.eye(3)); special.rel_entr(m, m.T)
special.expit(v); special.logit(m); special.softmax(m); special.softmax(m, axis=0); special.log_softmax(m, 1)
special.logsumexp(m); special.logsumexp(m, 0, m.T, True); special.logsumexp([x, -np.inf])
stats.entropy(m); stats.entropy(m, base=2, axis=1); stats.entropy(m[0], m[1]); stats.entropy([x, 0, 1])
math.exp(x); math.expm1(x); math.log(x); math.log(x, 3); math.log2(x); math.log10(x); math.log1p(x)
math.sqrt(x); math.fabs(v[0]); math.isnan(x); math.isinf(x); math.isfinite(x); math.pow(x, v[0]); math.e ** x
math.fsum(v); math.prod(v); math.isclose(x, 0.5, abs_tol=0.2); math.isclose(x, 0.5, rel_tol=0.3)
max(v); min(v); max(x, 0.5); min(v, key=abs); max([], default=x); isinstance(x, float); float(2) * x
operator.truediv(1, 3); np.float64(x); np.finfo(float).tiny * 1e300; np.isscalar(x); np.isscalar(v)
np.isclose(m, x, atol=0.2); np.allclose(m, m.T, rtol=0.9); np.nan_to_num(np.eye(3) * m / np.eye(3))
np.nansum(np.eye(3) * m / np.eye(3), axis=1); (m > x).astype(float) * m; m.astype(np.float64); m.astype(bool)
np.linalg.norm(v); np.linalg.norm(m, 1, axis=1); np.linalg.norm(m); np.linalg.norm(m, axis=0, keepdims=True)
np.average(v); np.average(v, weights=m[0]); np.average(m, axis=0, weights=m[1]); np.average(m, 1, m.T)
np.divide(m, v, out=np.zeros((3, 3)), where=v > 0); np.sum(m, where=m > x); np.prod(m, 0, where=m > x)
np.all(m > x, axis=0); np.any(v * 0); np.amax(m, 0); np.amin(m); np.max(v); np.min(m, 1); np.mean(m, 0)
np.argmax(m, 1); np.argmin(v); np.argsort(v); np.sort(v); np.argpartition(v, 1)[1]; np.partition(v, 1)[1]
np.append(v, x); np.apply_along_axis(np.cumsum, 0, m); np.argwhere(v > v.min()); np.array([v, v]); np.ptp(v)
np.asarray(v); np.asanyarray(v, float); np.ascontiguousarray(m.T); np.atleast_1d(x); np.atleast_2d(v)
np.broadcast_arrays(m, v); np.broadcast_to(v, (2, 3)); np.broadcast_shapes((3, 1), v.shape); np.block([v, v])
np.column_stack([v, v]); np.compress([1, 0, 1], v); np.concatenate([v, m[0]]); np.concat([v, v]); np.copy(v)
np.count_nonzero(m * np.eye(3)); np.cumprod(m, 0); np.cumulative_sum(v); np.cumulative_prod(v)
operator.add(x, 1); operator.sub(v, x); np.delete(v, 1); print(v, x) is None
np.diag(v); np.diagflat(v); np.diagonal(m); np.diff(v); np.dot(m, v); m @ m; np.vdot(v, v); np.inner(v, v)
np.einsum("ij,j->i", m, v); np.expand_dims(v, 0); np.identity(2); np.flatnonzero(v * [1, 0, 1]); m.flatten()
np.flip(v); np.fliplr(m); np.flipud(m); np.fromiter(v, float); np.full(2, x); np.full_like(v, x); np.tri(2)
np.hstack([v, v]); np.vstack([m, v]); np.dstack([v, v]); np.stack([v, v], 1); np.indices((2,)); np.kron(v, v)
np.insert(v, 1, x); np.intersect1d([1, 2], [2]); np.isin([1, 2], [2]); m.item(4); m[np.ix_([0, 2], [1])]
np.lexsort([v]); np.meshgrid(v, v); np.moveaxis(m, 0, 1); [y for _, y in np.ndenumerate(v)]; np.ndim(x)
list(np.ndindex(2)); np.nonzero(v); np.ones(2); np.ones_like(v); np.outer(v, v); np.ravel(m); np.repeat(v, 2)
np.reshape(m, 9); np.roll(v, 1); np.setdiff1d([1, 2], [2]); np.setxor1d([1], [2]); np.shape(m); np.size(m)
np.split(v, 3); np.array_split(v, 3); np.hsplit(m, 3); np.vsplit(m, 3); np.unstack(m); np.squeeze(m[:1])
np.swapaxes(m, 0, 1); np.take(v, [2]); np.take_along_axis(m, m.argsort(), 1); np.tensordot(m, m); m.tolist()
np.tile(v, 2); np.trace(m); np.transpose(m); np.tril(m); np.triu(m); np.union1d([1], [2]); np.unique(v)
np.unravel_index(m.argmax(), m.shape); np.where(m > x, m, 0); np.zeros(2); np.zeros_like(v); np.arange(3) / 7
np.array_equal(m, m.T); np.bincount([0, 2, 2]); np.choose([0, 1, 0], [v, -v]); np.extract(v > v.min(), v)
np.iterable(x); np.matrix_transpose(m); np.permute_dims(m, (1, 0)); np.ravel_multi_index((1, 1), m.shape)
np.resize(v, 4); np.searchsorted(np.sort(v), x); np.select([v > 0], [v], x); m[np.tril_indices(3)]
m[np.triu_indices(3)]; m[np.diag_indices(3)]; np.pad(v, 1); np.dtype(float).itemsize; np.int64(2) * np.intp(2)
np.issubdtype(m.dtype, np.floating); np.errstate(all="ignore") is None
a = np.empty(3), a.fill(x); a = np.empty_like(v), np.copyto(a, v); a = m.copy(), np.fill_diagonal(a, 0)
a = v.copy(), np.put(a, [0], x); a = v.copy(), np.putmask(a, a > 0, 0); a = v.copy(), np.add.at(a, [0, 0], x)
a = m.copy(), np.put_along_axis(a, np.zeros((3, 1), int), x, 1); a = v.copy(), np.exp(a, out=a[::-1])
"""
HEADER = "import math, operator\nimport numpy as np\nfrom scipy import special, stats\n"


@contract({"m": Reals(0.01, 0.99, "n", "n"), "v": Reals(-2, 2, "n"), "x": Reals(0.01, 0.99)})
def anything(m, v, x):
    return x


@pytest.mark.parametrize("expression", re.split("; |\n", EXPRESSIONS.strip()))
def test_a_stand_in_computes_what_the_real_function_does(tmp_path, expression):
    body = (
        expression.replace("), ", "); ", 1) + "; return a"
        if expression[:2] == "a "
        else f"return {expression}"
    )
    source = f"{HEADER}def f(m, v, x):\n    {body}\n"
    (tmp_path / "user.py").write_text(source, encoding="utf-8")
    exec(source, real := {})
    tracer, random = Tracer(anything, subject_of(f"{tmp_path}/user.py:f"), None), np.random.default_rng(0)
    for _ in range(3):
        m, v, x = random.uniform(0.01, 0.99, (3, 3)), random.uniform(-2, 2, 3), random.uniform(0.01, 0.99)
        case = Case({"n": 3}, {"m": m.tolist(), "v": v.tolist(), "x": x})
        value_of = margins.at_point({symbol: at for symbol, (_, at) in tracer.inputs(case).items()})
        run = tracer.run(case, Trace(value_of))
        assert run.trace.gaps == []
        traced = np.reshape([value_of(cell.term) for cell in run.actual.flat], run.actual.shape)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(traced, np.array(real["f"](m, v, x), float), 1e-12, 1e-15, strict=True)


def test_every_stand_in_is_among_the_expressions():
    used = set(re.findall(r"(\w+)[(,.]", EXPRESSIONS))
    assert {*ELEMENTWISE, *ON_ARRAYS.split(), *(name.partition(".")[2] for name in REPLACED)} - used == set()
