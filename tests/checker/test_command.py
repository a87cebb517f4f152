"""`check` as a user meets it."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from lexproof.numeric.checker import assert_same_model, check

DROPS_REPEATS = "lexicon[sorted(set(words))]"


def test_a_failure_explains_itself(lexproof, write):
    write("model.py", write.listener.replace("lexicon[words]", DROPS_REPEATS))
    run = lexproof("check", "listener", "model.py:listener", "--json", "--junit", "out.xml")
    found = run.json["counterexample"]
    assert (run.code, run.json["verdict"], run.json["cause"]) == (1, "differs", "model")
    assert found["input"] in ({"lexicon": [row], "words": [0, 0]} for row in ([1, 0.5], [0.5, 1]))
    assert sorted(found["expected"]) == pytest.approx([0.2, 0.8])
    assert sorted(found["actual"]) == pytest.approx([1 / 3, 2 / 3])
    assert {"name": "listener_is_sequential_bayes", "holds": False} in run.json["invariants"]
    assert {"name": "listener_is_distribution", "holds": True} in run.json["invariants"]
    pasted = subprocess.run([sys.executable, "-c", found["reproduce"]], capture_output=True, text=True)
    assert "0.33333333" in pasted.stdout
    assert "words = [0, 0]" in ElementTree.parse("out.xml").find("testcase/failure").text


def test_prints_stay_out_of_json_and_neighbours_import(lexproof, write):
    write("lab/tools.py", "print('loading')\ndef norm(x):\n    print(x)\n    return x / x.sum()")
    write("lab/model.py", "from tools import norm\nf = lambda lexicon, words: norm(lexicon[words].prod(0))")
    run = lexproof("check", "listener", "lab/model.py:f", "--json", "--junit", "out.xml")
    assert (run.code, run.json["verdict"], run.json["counterexample"]) == (0, "proved", None)
    assert ElementTree.parse("out.xml").getroot().get("failures") == "0"


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("while True: pass", "does not return"),
        ("import os; os._exit(3)", "never returns"),
        ("raise ValueError('<b>\\x1b[31m')", "raises ValueError"),
    ],
)
def test_a_function_that_gives_no_result_differs(lexproof, write, body, says):
    write("model.py", f"def f(lexicon, words):\n    {body}")
    run = lexproof("check", "listener", "model.py:f", "--timeout", 0.3, "--junit", "out.xml")
    assert run.code == 1
    assert says in run.out
    assert "\x1b" not in run.out
    assert says in ElementTree.parse("out.xml").find("testcase/failure").text


@pytest.mark.parametrize(
    ("source", "arguments", "says"),
    [
        ("def f(words): pass", "listener model.py:f", "wrapper"),
        ("def g(a, b): pass", "listener model.py:f", "It defines g"),
        ("def f(:", "listener model.py:f", "SyntaxError"),
        ("import sys\nsys.exit(1)", "listener model.py:f", "line 2"),
        ("", "listener missing.py:f", "no file missing.py"),
        ("", "listener model.py", "FILE.py:FUNCTION"),
        ("", "listner model.py:f", "Choose from listener"),
        ("", "listener", "Name one function"),
        ("", "listener --command no-such-program", "Cannot start"),
        ("", "listener --command true", "before its first answer"),
        ("def f(a, b): pass", "listener model.py:f --against HEAD", "git says"),
        ("def f(a, b): 1 / 0", "listener model.py:f --against model.py:f", "cannot be the reference"),
    ],
)
def test_bad_input_names_its_cause(lexproof, write, source, arguments, says):
    write("model.py", source)
    run = lexproof("check", *arguments.split())
    assert run.code == 2
    assert says in run.err
    assert "Traceback" not in run.err


WITH_PRIOR = """
import numpy as np
def listener(lexicon, words):
    meaning = lexicon[words].prod(axis=0) * np.arange(1, lexicon.shape[1] + 1)
    return meaning / meaning.sum()
def in_logs(lexicon, words):
    meaning = np.exp(np.log(lexicon[words]).sum(axis=0) + np.log(np.arange(lexicon.shape[1]) + 1))
    return meaning / meaning.sum()
def unnormalised(lexicon, words):
    return lexicon[words].prod(axis=0)
"""


def test_a_model_changed_on_purpose(write):
    write("model.py", WITH_PRIOR)
    assert check("listener", "model.py:listener").verdict == "differs"
    assert check("listener", "model.py:listener", invariants_only=True).verdict == "sampled"
    assert check("listener", "model.py:in_logs", against="model.py:listener").verdict == "proved"
    broken = check("listener", "model.py:unnormalised", invariants_only=True)
    assert broken.verdict == "differs"
    assert {"name": "listener_is_distribution", "holds": False} in broken.invariants


def test_against_a_revision_sees_a_change_in_a_neighbour(lexproof, write):
    write("tools.py", "def rows(lexicon, words):\n    return lexicon[words]")
    write("model.py", "import tools" + write.listener.replace("lexicon[words]", "tools.rows(lexicon, words)"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in "init -q", "add .", "commit -qm first":
        subprocess.run([*git, *step.split()], check=True)
    arguments = "check", "listener", "model.py:listener", "--against", "HEAD", "--json"
    write("tools.py", "def rows(lexicon, words):\n    return lexicon[words[::-1]]")
    assert lexproof(*arguments).json["verdict"] == "proved"
    write("tools.py", f"def rows(lexicon, words):\n    return {DROPS_REPEATS}")
    assert lexproof(*arguments).json["verdict"] == "differs"


def test_one_line_of_a_users_pytest(write):
    write("good.py")
    write("bad.py", write.listener.replace("lexicon[words]", DROPS_REPEATS))
    write(
        "test_mine.py",
        """
        import bad, good
        from lexproof.numeric.checker import assert_same_model
        def test_good():
            assert assert_same_model("listener", good.listener).verdict == "proved"
        def test_bad():
            assert_same_model("listener", bad.listener)
        def test_patched(monkeypatch):
            monkeypatch.setattr(good.listener, "__code__", bad.listener.__code__)
            assert_same_model("listener", good.listener)
        """,
    )
    out = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True).stdout
    assert "2 failed, 1 passed" in out
    assert "Smallest input found" in out


def test_a_function_with_no_file_is_sampled():
    result = assert_same_model("rerank", lambda s, k, lam: (lam * s + (1 - lam) * k).argmax())
    assert result.verdict == "sampled"


def test_a_contract_of_ones_own(lexproof, root):
    file = root / "examples" / "implicature_contract.py"
    run = lexproof("check", f"{file}:pragmatic_listener", f"{file}:costs_outside_alpha", "--json")
    assert (run.code, run.json["cause"]) == (1, "model")
    assert run.json["counterexample"]["input"]["alpha"] != 1


def test_a_program_over_json_lines(write, root):
    source = (root / "examples" / "listener_program.py").read_text(encoding="utf-8")
    narrow = source.replace(
        "    scores =", "    rows = rows[: 1 if 0.73001 < rows[0][0] < 0.73002 else 9]\n    scores ="
    )
    assert check("listener", command=f"{sys.executable} {write('narrow.py', narrow)}").verdict == "differs"
    assert check("listener", command=f"{sys.executable} {write('right.py', source)}").verdict == "sampled"


IN_R = """
rerank <- function(s, l, lam) { cat("thinking"); which.max(lam * s + (1 - lam) * l) }
from_zero <- function(s, l, lam) rerank(s, l, lam) - 1
learn <- function(trials, n_words, n_objects, X, B, C, gamma, by_label = TRUE) {
  bits <- function(x) { p <- x[x > 0] / sum(x); -sum(p * log2(p)) }
  m <- matrix(0, n_words, n_objects)
  for (trial in trials) {
    w <- trial$words; o <- trial$objects
    met_w <- union(w, which(rowSums(m) > 0)); met_o <- union(o, which(colSums(m) > 0))
    if (!by_label) met_o <- seq_along(met_o)
    m[w, union(o, met_o)][m[w, union(o, met_o)] == 0] <- 0.01
    m[met_w, o][m[met_w, o] == 0] <- 0.01
    H <- outer(apply(m[w, , drop = FALSE], 1, bits), apply(m[, o, drop = FALSE], 2, bits), "+")
    pull <- m[w, o, drop = FALSE]^gamma * exp(B * H)
    m <- C * m
    m[w, o] <- m[w, o] + X * pull / sum(pull)
  }
  m
}
by_position <- function(...) learn(..., by_label = FALSE)
"""


@pytest.mark.parametrize(
    ("contract", "name", "verdict"),
    [
        ("rerank", "rerank", "sampled"),
        ("rerank", "from_zero", "differs"),
        ("uncfam", "learn", "sampled"),
        ("uncfam", "by_position", "differs"),
    ],
)
def test_r(write, need, contract, name, verdict):
    need(shutil.which("Rscript"), "R")
    result = check(contract, f"{write('model.R', IN_R)}:{name}")
    assert result.verdict == verdict
    if result.counterexample:
        assert (
            subprocess.run(["Rscript", write("again.R", result.counterexample["reproduce"])]).returncode == 0
        )


IN_JAX = """
import jax, jax.numpy as jnp
@jax.jit
def rerank(s, l, lam):
    return jnp.argmax(lam * s + (1 - lam) * l)
def narrow(s, l, lam):
    return rerank(s, l, jnp.where(jnp.abs(lam * 3 - 1.234) < 3e-6, 1.0, lam))
def listener(lexicon, words):
    rows = jnp.log(jnp.asarray(lexicon[words]))
    return jax.nn.softmax(rows.mean(axis=0))
"""


@pytest.mark.parametrize(
    ("contract", "name", "verdict"),
    [("rerank", "rerank", "sampled"), ("rerank", "narrow", "differs"), ("listener", "listener", "differs")],
)
def test_jax_in_float32(write, need, contract, name, verdict):
    from importlib.util import find_spec

    need(find_spec("jax"), "JAX")
    result = check(contract, f"{write('model.py', IN_JAX)}:{name}")
    assert (result.verdict, result.cause) == (verdict, "model" if verdict == "differs" else None)


def test_the_fast_learner_is_the_model():
    from lexproof.numeric.learner import final_matrix

    assert all(invariant["holds"] for invariant in assert_same_model("uncfam", final_matrix).invariants)


def test_the_batched_reranker_is_proved(root, tmp_path):
    copy = shutil.copy(root / "numeric" / "game" / "reranking.py", tmp_path)
    assert check("rerank", f"{copy}:rerank").verdict == "proved"
