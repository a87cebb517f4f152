"""Each format, read back by a program that its readers use."""

import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lexproof.cli.report import markup, render
from lexproof.cli.report.contents import assembled
from lexproof.cli.report.entries import entry
from lexproof.cli.report.files import write_report
from lexproof.numeric.suite import TheoremResult, find_theorems
from lexproof.proofs.notation import label, printable

TEXTS = runpy.run_path(Path(__file__).with_name("hostile_theorems.py"))["TEXTS"]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
ANY_TEXT = st.text("\\`*_{}[]()<>#+-.!|~$&;:=%^'\"1a \nγé") | st.text()

LAYOUT = """
const all = (selector) => [...document.querySelectorAll(selector)];
const right = (element) => element.getBoundingClientRect().right;
const spills = (text) => right(text) > right(text.closest("g").firstChild);
return {
    sideways: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    dead: all("a").map((a) => a.getAttribute("href").slice(1)).filter((id) => !document.getElementById(id)),
    fetched: window.performance.getEntriesByType("resource").map((resource) => resource.name),
    blank: all("img").filter((image) => !image.naturalWidth).length,
    untypeset: all("math").filter((math) => math.textContent.includes("\\\\")).length,
    unstacked: all("mfrac").filter(({children: [top, bottom]}) =>
        top.getBoundingClientRect().bottom > bottom.getBoundingClientRect().top).length,
    spilling: all(".graph text").filter(spills).length,
};
"""
FILTER = """
const input = document.querySelector("input");
const shown = () => [...document.querySelectorAll("article")].filter((a) => a.offsetHeight).map((a) => a.id);
const typed = (text) => (input.value = text, input.dispatchEvent(new Event("input")), shown());
const result = {none: typed("no such words"), two: typed("RICH richer"), one: typed("rarer_word")};
result.count = document.querySelector("output").value;
document.querySelector('#rarer_word_goes_first a[href="#order_from_counts"]').click();
result.after_link = shown().length;
result.top = document.getElementById("order_from_counts").getBoundingClientRect().top;
result.bar = document.getElementById("filter-bar").getBoundingClientRect().bottom;
return result;
"""


@pytest.mark.parametrize("width", [1200, 360])
def test_the_page_works_offline_wide_and_narrow(browser, our_page, width):
    assert all(tag in our_page for tag in ("<img", "<mfrac", "<svg"))
    assert browser(our_page, LAYOUT, width) == {
        "sideways": False,
        "dead": [],
        "fetched": [],
        "blank": 0,
        "untypeset": 0,
        "unstacked": 0,
        "spilling": 0,
    }


def test_the_filter_narrows_and_a_link_reaches_what_it_hid(browser, our_page, ours):
    result = browser(our_page, FILTER)
    assert (result["none"], result["two"], result["one"]) == (
        [],
        ["rich_get_richer"],
        ["rarer_word_goes_first"],
    )
    assert (result["count"], result["after_link"]) == (f"1 of {ours['proved']}", ours["proved"])
    assert result["bar"] <= result["top"] < 150


def test_hostile_text_stays_text_in_a_browser(browser, hostile):
    script = """
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent.trim());
    const {title, scripts, images} = document;
    return [title, scripts.length, images.length, texts("h4"), texts(".theorem text")];
    """
    title, scripts, images, labels, drawn = browser(render(hostile, "html"), script)
    assert (title, scripts, images) == ("The theorems of hostile_theorems.py", 1, 0)
    assert [text.replace("`", "") for text in labels] == [printable(text).replace("`", "") for text in TEXTS]
    assert drawn == [printable(entry["name"]) for entry in hostile["theorems"]]


def test_hostile_text_adds_nothing_to_the_markdown(hostile):
    tokens = MARKDOWN.parse(render(hostile))
    inline = [child for token in tokens for child in token.children or []]
    assert sum(token.tag == "h1" for token in tokens) == 2
    assert [token.info for token in tokens if token.type == "fence"] == [
        "mermaid",
        *["math", "text"] * len(TEXTS),
    ]
    assert not [token for token in inline if token.type == "image" or token.attrs.get("href", "#")[0] != "#"]
    tags = {token.content[:6] for token in inline if token.type == "html_inline"}
    assert tags <= {"<a id=", "</a>", "<span>", "</span", "<!-- -"}
    (diagram,) = (token.content for token in tokens if token.info == "mermaid")
    assert diagram.count('"') == 2 * len(hostile["sections"][0]["graph"]["boxes"])
    assert not set(diagram.replace("<br>", "")) & set("<%$`&")


@given(ANY_TEXT)
def test_any_text_comes_back_from_markdown(text):
    page = ElementTree.fromstring(f"<div>{MARKDOWN.render(markup.markdown(text))}</div>")
    assert {element.tag for element in page.iter()} <= {"div", "p", "span", "code"}
    read, written = "".join(page.itertext()).strip(), printable(text)
    assert read.replace("`", "") == written.replace("`", "")


@given(ANY_TEXT)
def test_any_label_is_mathml_and_nothing_else(text):
    math = ElementTree.fromstring(markup.mathml(label(text).latex))
    tags = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup"}
    assert {element.tag for element in math.iter()} <= tags


def test_our_appendix_compiles_and_fits_the_page(pdflatex, ours, tmp_path):
    write_report(ours, "tex", tmp_path / "appendix.tex")
    log, text = pdflatex(tmp_path / "appendix.tex")
    assert "Overfull" not in log
    assert "Missing character" not in log
    assert "U+" not in text
    assert text.count("(proved)") == len(ours["theorems"])
    assert all(f"report_{name}.pdf" in log.replace("\n", "") for name in ours["sections"][0]["diagrams"])


def test_hostile_text_stays_text_in_latex(pdflatex, hostile, tmp_path):
    (tmp_path / "secret.tex").write_text("LEAKED")
    write_report(hostile, "tex", tmp_path / "appendix.tex")
    log, text = pdflatex(tmp_path / "appendix.tex")
    assert "Missing character" not in log
    assert "LEAKED" not in text
    assert all(words in text for words in (r"\input{secret} \end{document}", "U+5927", "What is not covered"))


def test_every_character_that_has_a_spelling_compiles(pdflatex, hostile, tmp_path):
    text = " ".join(
        map(chr, [*range(33, 0x250), *range(0x370, 0x400), *range(0x1E00, 0x1F00), *range(0x2000, 0x20B0)])
    )
    formula = {"text": text, "latex": label(text).latex}
    part = {"label": "", "hypotheses": [], "conclusions": [formula], "definitions": []}
    theorems = [hostile["theorems"][0] | {"says": text, "parts": [part]}, *hostile["theorems"][1:]]
    write_report(hostile | {"theorems": theorems}, "tex", tmp_path / "appendix.tex")
    log, read = pdflatex(tmp_path / "appendix.tex")
    assert "Missing character" not in log
    assert not any(f"U+{ord(letter):04X}" in read for letter in "éßąłșğệγΩ")


def test_a_huge_statement_still_fits(pdflatex, own):
    own.write_text(
        """from lexproof.proofs import Positive, any_of, theorem

@theorem
def deep(x: Positive, y: Positive):
    for _ in range(100):
        x = x / (1 + x * y) + x
    return any_of(x > 0, *(y > k for k in range(300)))
"""
    )
    (deep,) = find_theorems(own)
    contents = assembled({"Theorems": [deep]}, [entry(deep, TheoremResult("deep", "unknown", ""))], own)
    assert len(contents["theorems"][0]["parts"][0]["definitions"]) > 30
    assert len(render(contents, "html")) < 300_000
    write_report(contents, "tex", own.with_suffix(".tex"))
    assert "Overfull" not in pdflatex(own.with_suffix(".tex"))[0]
