import re
from itertools import combinations

from lexproof.cli.report import prose, render, report_contents
from lexproof.cli.report.contents import assembled
from lexproof.cli.report.graph import dependencies, layout
from lexproof.proofs.theorem_proofs import METHODS
from lexproof.proofs.theorems import SECTIONS, THEOREMS


def arrows(graph):
    names = [" ".join(box["names"]) for box in graph["boxes"]]
    return {(names[used], names[user]) for used, user in graph["arrows"]}


def test_every_theorem_is_there_with_all_its_facts(ours):
    assert [entry["name"] for entry in ours["theorems"]] == list(THEOREMS)
    assert ours["not_proved"] == []
    for entry in ours["theorems"]:
        assert all(entry[key] for key in ("says", "source", "scope", "samples", "parts", "calls"))
        assert entry["witness"] == {}
        assert set(entry["axioms"]) <= set(ours["axioms"])
    assert all(section["model"] for section in ours["sections"])
    assert set(prose.METHODS) == {*METHODS.values(), "interval arithmetic"}


def test_corrections_come_first(ours):
    assert [finding["corrects_a_source"] for finding in ours["findings"]] == [True] * 5 + [False] * 4


def test_a_finding_goes_when_its_theorem_is_not_proved(ours):
    broken = "stepwise_order_flips_with_beta"
    stated = [
        entry | {"verdict": "unknown"} if entry["name"] == broken else entry for entry in ours["theorems"]
    ]
    assert "can flip with the rationality" in render(ours)
    text = render(assembled(SECTIONS, stated, None))
    assert "can flip with the rationality" not in text
    assert "Scene A is not size-first everywhere" in text
    assert f"Do not cite [`{broken}`]" in text


def test_a_statement_as_the_reader_sees_it(ours):
    (entry,) = (entry for entry in ours["theorems"] if entry["name"] == "listener_is_sequential_bayes")
    assert [variable["text"] for variable in entry["variables"]] == ["m(·, ·) > 0", "any w, r"]
    assert entry["lists"] == ["words", "others"]
    assert entry["parts"][0]["conclusions"][0]["text"] == "L0(r) = 1/(1 + |others|)"


def test_every_markdown_link_has_its_target(ours):
    text = render(ours)
    headings = {"-".join(heading.lower().split()) for heading in re.findall(r"(?m)^#+ ([\w ]+)$", text)}
    assert set(re.findall(r"\]\(#(.*?)\)", text)) <= headings | set(re.findall('<a id="(.*?)">', text))


def test_the_committed_report_has_its_figures(root):
    figures = re.findall(r"(?m)^!\[.*\]\((.*)\)$", (root / "REPORT.md").read_text(encoding="utf-8"))
    assert figures
    assert all((root / figure).is_file() for figure in figures)


def test_the_graph_follows_the_calls_and_the_lemmas(own, ours):
    assert arrows(report_contents(own)["sections"][0]["graph"]) == {
        ("discount", "waiting_costs"),
        ("discount", "value"),
        ("value", "more_is_better"),
        ("waiting_costs", "more_is_better"),
    }
    assert arrows(ours["sections"][0]["graph"]) >= {
        ("prefix_meaning", "listener"),
        ("order_from_counts", "rarer_word_goes_first reliable_word_goes_first"),
    }
    (learning,) = (section for section in ours["sections"] if "rich_get_richer" in section["theorems"])
    assert {"uncfam_gamma", "exp_sum"} <= set(learning["graph"]["shared"])
    assert ("exp_increasing", "rich_get_richer") in arrows(learning["graph"])


def test_functions_that_call_each_other_keep_an_arrow_to_the_theorem():
    calls = [["", "even"], ["", "odd"], ["even", "odd"], ["odd", "even"]]
    graph = dependencies([{"name": "t", "uses": ["elsewhere"], "axioms": [], "call_edges": calls}])
    assert arrows(graph) == {("odd", "t"), ("elsewhere", "t")}


def test_each_theorem_is_drawn_once_and_no_boxes_overlap(ours):
    for section in ours["sections"]:
        drawn = layout(section["graph"])
        names = [name for box in drawn["boxes"] if box["kind"] == "theorem" for name in box["names"]]
        assert all(names.count(name) == 1 for name in section["theorems"])
        for a, b in combinations(sorted(drawn["boxes"], key=lambda box: box["y"]), 2):
            assert a["x"] != b["x"] or a["y"] + a["height"] < b["y"] < drawn["height"]
