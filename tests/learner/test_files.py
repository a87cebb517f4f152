import bz2
import contextlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexproof.cli.readers import r_files, xsl
from lexproof.cli.readers.experiments import read_experiments
from lexproof.cli.readers.trial_orders import parse_order
from lexproof.numeric.learner import run
from lexproof.proofs.errors import InputError

SSE = 0.0162435086586408  # of the three trials that every file below holds, at accuracy 0.5
TRIALS = [([0, 1], [0, 1]), ([0, 2], [0, 2]), ([1, 2], [1, 2])]
TRAIN = {"words": [[1, 2], [1, 3], [3, 2]], "objects": [[2, 1], [1, 3], [2, 3]]}
RECORD = {"label": "pilot", "train": TRAIN, "accuracy": [0.5, 0.5, 0.5]}
LONG = "trial,word,object,accuracy\n1,a,b,.5\n1,b,a,.5\n2,a,a,\n2,c,c,.5\n3,c,b,\n3,b,c,\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return read_experiments(path)

    return read


def sse(data):
    return run(data, 0.1, 0.98, 1).sse


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n1 3\n3 2",
        "\ufeff1\t2\t\r\n\r\n1\t3\r\n3\t2\r\n",
        "1,2\r1,3\r3,2\r",
        " 01; 2\n1.0;3 # a comment\n;;\n3;2;NA",
        "Experiment 2, order A\n\n1 2\n1 3\n3 2\n",
        '"V1" "V2"\n"1" 1 2\n"2" 1 3\n"3" 3 2\n',
        '"","V1","V2"\n"1",1,2\n"2",1,3\n"3",3,2\n',
        "trial\tfirst\tsecond\n1\t1\t2\n2\t1\t3\n3\t3\t2\n",
        "101 102\n101 300\n300 102",
        "1 2 | 2 1\n1 3 | 1 3\n3 2|2 3",
        'Hund "kleine Katze"\nhund 犬\n犬、"Kleine Katze"',
        "na nan\nna null\nnull nan",
    ],
)
def test_trial_orders_as_people_save_them(read, text):
    assert read("order.txt", text)[0].trials == TRIALS


def test_an_order_saved_by_a_spreadsheet(read):
    assert read("order.csv", '"","V1","V2"\n"1",1,2\n"2",1,3\n"3",3,2\n')[0].trials == TRIALS


def test_an_order_with_words_and_objects_apart(read):
    assert read("order.txt", "1 1 | 1 2\n2 |\n| 1")[0].trials == [([0, 0], [0, 1]), ([1], []), ([], [0])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no trials"),
        ("1 2\n1 3\n3 2O", "line 3"),
        ("1 2O\n1 3\n3 2", "line 1"),
        ("1 2\n1 -3", "line 2"),
        ("1 2.5", "line 1"),
        ("1 | 2 | 3", "more than one"),
        ('a "b', "line 1"),
        ("1 2 |", "an object"),
        ("".join(f"{n} {n % 3 + 1} 4\n" for n in range(1, 10)), "counts the lines"),
        (" ".join(map(str, range(1001))), "limit"),
        ("\n".join(map(str, range(10_001))), "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_orders_that_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read("order.txt", text)


pieces = ["1", "2", "03", "4.0", "-1", "1e5", "9" * 30, "²", "٣", "a", "É", "NA", "trial", "\0", "\u2028"]


@given(st.text() | st.lists(st.sampled_from([*pieces, *' \t\n\n\r,;|#".'])).map("".join))
@settings(max_examples=600)
def test_any_text_is_an_order_that_runs_or_is_refused(text):
    try:
        order = parse_order(text, Path("fuzz.txt"))
    except InputError as error:
        assert "fuzz" in error.cause
        return
    assert all(0 <= share <= 1 for share in run(order, 0.1, 1, 0.9).conditions[0].accuracy)


@given(
    st.lists(st.lists(st.integers(2, 30), min_size=1, max_size=4), min_size=1),
    st.sampled_from([" ", "\t", ", ", ";"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_an_order_reads_back_as_written(trials, gap, end):
    order = parse_order(end.join(gap.join(map(str, trial)) for trial in trials), Path("order.txt"))
    assert [[int(order.words[w]) for w in words] for words, _ in order.trials] == list(map(sorted, trials))


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "\ufeffStudy 1\n\n" + LONG.replace(",", "; ").replace(".5", "0,5").title(),
        LONG.replace(",", "\t").replace("\t\n", "\tNA\n").replace("2\ta", "2\tA"),
        "trial,word,accuracy\n10,c,.5\n1,a,.5\n1,b,.5\n2,a,\n2,c,\n10,b,\n",
        "block,trial,word,accuracy\n1,1,ä,.5\n1,1,犬,.5\n1,2,Ä,\n1,2,na,.5\n2,1,na,\n2,1,犬,\n",
        "trial,role,item,accuracy\n"
        + "".join(f"{t},word,{w},.5\n{t},object,{w},\n" for t, w in zip("112233", "abaccb", strict=True)),
        "trial,word,object,referent,accuracy\n1,a,y,x,.5\n1,b,x,Y,.5\n2,a,x\n2,c,z,z,.5\n3,c,y\n3,b,z\n",
        "trial,word,referent,accuracy\n1,a,x,.5\n1,b,y,.5\n2,a\n2,c,z,.5\n3,c\n3,b\n",
        "phase,trial,word,accuracy\n"
        + "".join(f"train,{t},{w},\n" for t, w in zip("112233", "abaccb", strict=True))
        + "test,1,c,.5\ntest,2,a,.5\ntest,3,b,.5\n",
    ],
)
@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
def test_long_tables_as_people_save_them(read, name, text):
    assert sse(read(name, text)) == pytest.approx(SSE, abs=1e-13)


def test_a_long_table_with_objects_on_offer(read):
    rows = "".join(f"train,{line.rsplit(',', 1)[0]},\n" for line in LONG.splitlines()[1:])
    data = read(
        "data.csv", f"phase,trial,word,object,accuracy\n{rows}test,1,a,a,.9\ntest,1,a,c,\ntest,1,,c,\n"
    )
    [outcome] = run(data, 0.1, 0.98, 1).conditions
    own, other = (outcome.matrix[0, data[0].objects.index(thing)] for thing in "ac")
    assert outcome.sse == pytest.approx((own / (own + 2 * other) - 0.9) ** 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LONG.replace("2,a,a,", "2,a,a,.6"), "`data`: rows 2 and 4 .* differ in `accuracy`"),
        (LONG.replace("2,c,c,.5", "2,c,c,"), "`data`: `c` has no accuracy"),
        (LONG.replace("2,c,c,.5", "2,c,c,50"), "`data`: the accuracy of `c` is 50"),
        (LONG.replace("2,c,c,.5", "2,c,c,half"), "`data`: .*row 5"),
        (LONG.replace("2,c,c", ",c,c"), "row 5 names no trial"),
        (LONG.replace("trial", "step"), "no column `trial`"),
        ("trial,word,object,accuracy\n1,dax,dog.png,.5\n", "test is empty"),
        ("trial,word,picture\n1,a,a\n1,,b\n", "no column `object`"),
        ("trial,word,object,referent\n1,a,dog,dgo\n", "no trial shows `dgo`"),
        ("subject,trial,word\n1,1,a\n2,1,b\n", "differ in `subject`"),
        ("phase,trial,word,object\ntrain,1,a,a\ntest,1,a,a\n", "offers one object"),
        ("phase,trial,word\npractice,1,a\n", "`phase` is 'practice'"),
    ],
)
def test_long_tables_that_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read("data.csv", text)


@pytest.mark.parametrize(
    "content",
    [
        RECORD,
        [RECORD],
        {"xsl_datasets": [RECORD]},
        {"pilot": {"train": TRAIN, "accuracy": [0.5] * 3}},
        [{**RECORD, "label": ["pilot"], "test": {}, "n_subj": [12]}],
        [{**RECORD, "test": None, "n_subj": []}],
        [{name.upper(): value for name, value in RECORD.items()}],
        [{**RECORD, "test": {"words": [1, 2, 3], "objects": [[1, 2, 3]] * 3}}],
        [{**RECORD, "train": {**TRAIN, "words": [[1.0, 2.0, None], ["1", "3", "NA"], [3, 2]]}}],
        [{**RECORD, "accuracy": {"3": 0.5, "1": 0.5, "2": 0.5}}],
    ],
)
def test_json_as_people_and_r_write_it(read, content):
    data = read("data.json", content)
    assert (data[0].label, sse(data)) == ("pilot", pytest.approx(SSE, abs=1e-13))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"accuracy": [0.5, 1.2, 0.5]}, "accuracy of `2` is 1.2"),
        ({"accuracy": [0.5, -0.1, 0.5]}, "accuracy of `2` is -0.1"),
        ({"accuracy": [0.5, None, 0.5]}, "accuracy of `2` is missing"),
        ({"accuracy": [0.5, float("nan"), 0.5]}, "accuracy of `2` is missing"),
        ({"accuracy": [0.5, True, 0.5]}, "accuracy of `2` is True"),
        ({"accuracy": [0.5, 0.5]}, "2 accuracies for 3 tests"),
        ({"accuracy": []}, "0 accuracies for 3 tests"),
        ({"test": {"words": [], "objects": []}}, "test is empty"),
        ({"test": {"words": [], "objects": []}, "accuracy": []}, "test is empty"),
        ({"test": {"words": [[1]], "objects": [[]]}, "accuracy": [0.5]}, "does not offer"),
        ({"test": {"words": [[1]], "objects": [[2, 3]]}, "accuracy": [0.5]}, "does not offer"),
        ({"test": {"words": [[1, 2]], "objects": [[1, 2]]}, "accuracy": [0.5]}, "test 1"),
        ({"test": {"words": [[9]], "objects": [[9, 2]]}, "accuracy": [0.5]}, "never links `9`"),
        ({"train": {"words": [[1, 3]], "objects": [[1, 3]]}}, "never links `2`"),
        ({"train": {"words": [[1], [2]], "objects": [[1]]}}, "words for 2 trials and objects for 1"),
        ({"train": {"words": [], "objects": []}}, "no trial shows"),
        ({"train": {"words": [[1.5]], "objects": [[1]]}}, "trial 1"),
        ({"train": {"words": [[-1]], "objects": [[1]]}}, "trial 1"),
        ({"train": {"words": [list("abc")], "objects": [list("abc")]}}, "which accuracy is whose"),
        ({"train": None}, "lacks"),
        ({"n_subj": 0}, "`n_subj` is 0"),
        ({"n_subj": None}, "no `n_subj`"),
    ],
)
def test_bad_data_exits_2_and_names_the_condition(lexproof, tmp_path, change, cause):
    good = {**RECORD, "n_subj": 10}
    (path := tmp_path / "data.json").write_text(json.dumps([good, {**good, "label": "second", **change}]))
    for command in ["run", "--set=X=.1", "--set=B=1", "--set=C=1"], ["fit"], ["cv", "--folds=2"]:
        result = lexproof("learn", *command, path)
        assert (result.code, result.out) == (2, "")
        assert "Condition `second`" in result.err
        assert cause in result.err


@pytest.mark.parametrize(
    "text",
    ["[", "[]", "[" * 100_000, '{"train": 1, "train": 2}', "9" * 5000, json.dumps([RECORD, {"label": "x"}])],
    ids=lambda text: text[:12],
)
def test_json_that_is_refused(read, text):
    with pytest.raises(InputError):
        read("data.json", text)


def test_a_broken_condition_in_a_named_list_is_not_passed_over(read):
    with pytest.raises(InputError, match="`second`"):
        read("data.json", {"first": RECORD, "second": {"trian": TRAIN}})


values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.sampled_from(["", "a", 10**400]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["words", "objects"]), inner),
    max_leaves=8,
)


@given(st.sampled_from(["label", "train", "test", "accuracy", "n_subj", "words", "objects"]), values)
@settings(max_examples=300)
def test_any_value_in_any_field_runs_or_is_refused(field, value):
    record = {**RECORD, "train": {**TRAIN, field: value}, field: value}
    with contextlib.suppress(InputError):
        total = sse(xsl.read_json(Path("fuzz.json"), json.dumps(record)))
        assert total is None or 0 <= total <= 3


def test_files_that_r_saves(tmp_path, need):
    need(shutil.which("Rscript"), "R")
    script = """
    m <- matrix(c(1, 2, 1, 3, 3, 2), 3, byrow = TRUE)
    one <- function(side, accuracy = rep(.5, 3)) structure(class = c("xslData", "list"),
        list(train = list(words = side, objects = side), test = list(), accuracy = accuracy, label = "pilot"))
    rows <- lapply(1:3, function(i) m[i, ])
    named <- matrix(c("z", "b", "a")[m], 3)
    data <- list(one(rows), one(m), one(cbind(m, NA)), one(as.data.frame(m)), one(lapply(rows, factor)),
        one(lapply(1:3, function(i) as.data.frame(m)[i, ])), one(rows, tapply(rep(.5, 3), 1:3, mean)),
        one(named, c(a = .5, b = .5, z = .5)))
    note <- "something else in the workspace"
    save(data, note, file = "a.rda", compress = "xz"); save(data, file = "b.RData", compress = FALSE)
    saveRDS(data, "c.rds")
    """
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    for name in "a.rda", "b.RData", "c.rds":
        outcomes = run(read_experiments(tmp_path / name), 0.1, 0.98, 1).conditions
        assert [outcome.sse for outcome in outcomes] == pytest.approx([SSE] * 8, abs=1e-13)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "R data"),
        (b"RDX3\nX\n\0\0", "R data"),
        (b"BZh9", "R data"),
        (bz2.compress(bytes(2000)), "limit"),
    ],
)
def test_r_files_that_are_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(r_files, "MAX_BYTES", 1000)
    (tmp_path / "data.rda").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_experiments(tmp_path / "data.rda")
