import json
import random
import re
import shutil
import warnings
from functools import partial
from pathlib import Path

import pytest

from lexproof.numeric import suite
from lexproof.numeric.certificate_folder import verify
from lexproof.proofs import certificates as stored
from lexproof.proofs.isolated import Stopped, run_isolated
from lexproof.proofs.kernel.rules import RULES, Refused

VERSION_1 = Path(__file__).with_name("version_1")
# Each makes one theorem false, or undefined somewhere.
STALE = {
    "at_a_point": ("exp(p) > 1 + p", "exp(p) < 1 + p"),
    "tangent": ("exp(x) >= 1 + x", "exp(x) >= 3 + x"),
    "high_degree": ("1 + p**7", "-1 + p**7"),
    "logs_split": ("z > 0", "z > -1"),
    "any_order": ("== product_over", "== sum_over"),
    "sums_scale": ("k * m(item)", "k + m(item)"),
    "bounded": ("0) <= 1", "0) < 1"),
}


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(VERSION_1, tmp_path / "stored"))


@pytest.fixture
def stale(folder):
    text = (folder / "theorems.py").read_text(encoding="utf-8")
    for old, new in STALE.values():
        assert text.count(old) == 1
        text = text.replace(old, new)
    (folder / "stale.py").write_text(text, encoding="utf-8")
    return folder / "stale.py"


def test_the_suites_certificates_verify(lexproof, certificates, proved):
    run = lexproof("verify", certificates, "--json")
    assert run.code == 0
    assert {entry["name"]: entry["verdict"] for entry in run.json["theorems"]} == dict.fromkeys(
        proved, "proved"
    )


def test_version_1_keeps_verifying():
    assert [result.reason for result in verify(VERSION_1, VERSION_1 / "theorems.py")] == [""] * 8
    texts = "".join(path.read_text() for path in VERSION_1.glob("*.json"))
    assert set(re.findall('"rule":"(.*?)"', texts)) == set(RULES)


def test_one_theorems_certificate_comes_with_its_lemmas(lexproof, tmp_path):
    assert lexproof("prove", "rarer_word", "--certificates", tmp_path).code == 0
    assert lexproof("verify", tmp_path).out == "2 of 2 certificates prove their theorems.\n"


def test_a_lemma_from_another_file_is_verified_too(lexproof, model_file, tmp_path):
    path = model_file("""
        from lexproof.proofs.theorems import THEOREMS

        @theorem(uses=[THEOREMS["size_first_boundary_A"]])
        def mine(x: Positive):
            return x > 0
    """)
    assert lexproof("prove", path, "--certificates", tmp_path / "out").code == 0
    assert lexproof("verify", tmp_path / "out", path).out == "2 of 2 certificates prove their theorems.\n"


def test_stale_evidence_is_refused_by_name(lexproof, folder, stale):
    run = lexproof("verify", folder, stale)
    assert run.code == 1
    assert set(re.findall(r"(?m)^(\w+) is refused", run.out)) == {*STALE, "below_two"}
    assert "without its lemma bounded" in run.out


def edited(change):
    def edit(text):
        whole = json.loads(text)
        change(whole)
        return json.dumps(whole)

    return edit


def last_step(whole):
    return whole["parts"][0]["steps"][-1]


def another(name, renamed):
    text = (VERSION_1 / "sums_scale.json").read_text()
    return lambda _: text.replace("sums_scale", name) if renamed else text


DAMAGE = {
    "truncated": ("tangent", lambda text: text[: len(text) // 2], "damaged"),
    "empty": ("tangent", lambda text: "", "damaged"),
    "deep": ("tangent", lambda text: "[" * 100_000, "damaged"),
    "too large": ("tangent", lambda text: " " * stored.MAX_BYTES + text, "over the limit"),
    "swapped": ("any_order", another("any_order", False), "not this theorem's"),
    "swapped and renamed": ("any_order", another("any_order", True), "do not decide"),
    "newer": ("tangent", edited(lambda whole: whole.update(version=2)), "version 2"),
    "no parts": ("tangent", edited(lambda whole: whole.update(parts=[])), "number of parts"),
    "no steps": ("tangent", edited(lambda whole: whole["parts"][0].update(steps=[])), "one step for each"),
    "no witness": ("tangent", edited(lambda whole: whole["parts"][0].update(witness={})), "does not meet"),
    "no instances": ("tangent", edited(lambda whole: last_step(whole).update(instances=[])), "unsat"),
    "a new axiom": ("tangent", lambda text: text.replace("exp_tangent", "exp_large"), "not an axiom"),
    "a new rule": ("at_a_point", lambda text: text.replace('"exact"', '"checksum"'), "no rule"),
    "a weaker rule": ("any_order", lambda text: text.replace('"identity"', '"ranges"'), "do not decide"),
    "another polynomial": (
        "high_degree",
        lambda text: text.replace('"const",[],"1"', '"const",[],"-1"'),
        "sign",
    ),
    "a cycle": ("tangent", edited(lambda whole: whole["nodes"].insert(0, ["neg", [0], None])), "damaged"),
    "a tower of powers": (
        "tangent",
        edited(lambda whole: whole["nodes"].extend([["integer_power", [-1], 1000]] * 9)),
        "too large",
    ),
    "a huge power": (
        "tangent",
        edited(lambda whole: whole["nodes"].append(["integer_power", [0], 10**9])),
        "malformed",
    ),
}


@pytest.mark.parametrize(("name", "damage", "says"), DAMAGE.values(), ids=DAMAGE)
def test_damaged_or_forged_evidence_is_refused_by_name(lexproof, tmp_path, name, damage, says):
    (tmp_path / f"{name}.json").write_text(damage((VERSION_1 / f"{name}.json").read_text()))
    run = lexproof("verify", tmp_path, VERSION_1 / "theorems.py")
    assert run.code == 1
    assert run.out.startswith(f"{name} is refused: ")
    assert says in run.out


def test_no_certificates_is_no_pass_and_other_files_are_kept(lexproof, tmp_path):
    assert lexproof("verify", tmp_path).code == lexproof("verify", tmp_path / "absent").code == 2
    (tmp_path / "speakers_can_disagree.json").write_text("my notes")
    assert lexproof("prove", "speakers_can_disagree", "--certificates", tmp_path).code == 2
    assert (tmp_path / "speakers_can_disagree.json").read_text() == "my notes"


def places(value):
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from places(value[key])


def mutated(text, draw):
    whole = json.loads(text)
    for _ in range(draw.choice([1, 1, 2, 3])):
        spots = list(places(whole))
        (holder, key), (other, other_key) = draw.choice(spots), draw.choice(spots)
        alike = [h[k] for h, k in spots if type(h[k]) is type(holder[key])]
        odd = [None, True, -1, 0, 1.5, float("nan"), "", "0", "-1", "1/0", [], {}, {"node": -1}, *RULES]
        new = draw.choice([draw.choice(alike), draw.choice(alike), draw.choice(odd), other[other_key]])
        holder[key] = json.loads(json.dumps(new))
    return json.dumps(whole)


def test_no_mutation_of_a_certificate_proves_a_false_theorem(stale):
    draw = random.Random(0)
    for theorem in suite.find_theorems(stale):
        text = (VERSION_1 / f"{theorem.name}.json").read_text()
        for _ in range(80 if theorem.name in STALE else 0):
            with pytest.raises(Refused):
                stored.verify(theorem, partial(lambda text, _theorem: text, mutated(text, draw)))


def second_opinion(text):
    import cvc5

    manager = cvc5.TermManager()
    solver, symbols = cvc5.Solver(manager), cvc5.SymbolManager(manager)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "obligation")
    answers = []
    while not (command := parser.nextCommand()).isNull():
        answers.append(command.invoke(solver, symbols))
    return "".join(answers).strip()


def test_cvc5_agrees_with_z3(certificates):
    pytest.importorskip("cvc5")
    files = sorted(certificates.glob("*.smt2"))
    satisfiable = "(set-logic QF_NRA)(declare-const v Real)(assert (> (* v v) 2))(check-sat)"
    assert run_isolated([partial(second_opinion, satisfiable)], 30) == ["sat"]
    answers = run_isolated([partial(second_opinion, path.read_text()) for path in files], 1)
    assert all(answer in ("unsat", "unknown", Stopped("no answer within 1 s")) for answer in answers)
    unfinished = [path.name for path, answer in zip(files, answers, strict=True) if answer != "unsat"]
    assert len(unfinished) < len(files) / 2
    if unfinished:
        listed = ", ".join(unfinished)
        warnings.warn(f"cvc5 did not finish {len(unfinished)} of {len(files)} files: {listed}", stacklevel=1)
