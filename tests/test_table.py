import csv
import io
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexproof.cli.readers.table import MAX_COLUMNS, read_table
from lexproof.proofs.errors import InputError

CLEAN = "size,color\n1.5,blue\n20,red\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, required=("size", "color"), aliases=None):
        (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "t.csv", required, aliases)

    return save_and_read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("blue", "blue\0\0"),
        "size;color\n1,5;blue\n20;red\n",
        "sep=;\nsize;color\n1,5;blue\n20;red\n",
        'size,color\n"1,5",blue\n20,red\n',
        ' SIZE , Colour\u00a0\n 1.5 , "Blue"\n20,RED \n',
        "Sizes, by color\n\nsize,color\n\n1.5,blue\n,\n20,red\n\n",
        "size,color,,\n1.5,blue,,\n20,red\n",
        ",,\n,size,color\n,1.5,blue\n,20,red\n",
        '"","size","color"\n"1",1.5,"blue"\n"2",20,"red"\n',
        '"size" "color"\n"7" 1.5 "blue"\n"3" 20 "red"\n',
        '"size","color"\n"7",1.5,"blue"\n"3",20,"red"\n',
        'color,note,size\nblue,"two\nlines",15E-1\nred,,+20.0\n',
    ],
)
def test_a_table_as_people_save_it(read, text):
    table = read(text)
    rows = [(table.number("size", row), table.word("color", row)) for row in range(len(table))]
    assert rows == [(1.5, "blue"), (20, "red")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column `size` or `color`"),
        ("size;shade\n1;blue\n", "no column `color`"),
        ("size,color\n", "no rows"),
        ("size,color,Colour\n1,a,b\n", "two columns `color`"),
        ("size,color\n1,blue\n2,5,red\n", "row 3 has 3 cells"),
        ("size,color\n8,5,blue\n2,5,red\n", "row 2 has 3 cells"),
        ('size,color\n1,"blue\n2,red\n3,tan\n', "row 2: a quote is not closed"),
        ("size,color\n1,rosé\n".encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("size,color" + "," * MAX_COLUMNS + "\n1,a\n", "no column"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_table_that_cannot_be_read(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (["1.250", "900", "0.5"], 1.25),
        (["1,250", "0,5"], 1.25),
        (["0,125"], 0.125),
        (["−3"], -3),
        ([".5"], 0.5),
    ],
)
def test_numbers(read, cells, value):
    assert read("size;color\n" + "".join(f"{cell};red\n" for cell in cells)).number("size", 0) == value


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,250"], "decimal or thousands"),
        (["1.250"], "decimal or thousands"),
        (["1.250", "900", "950", "100"], "decimal or thousands"),
        (["1.250", "0,5"], "decimal or thousands"),
        (["1.250,5"], "not a number"),
        (["1e999"], "not a number"),
        (["inf"], "not a number"),
        (["1_0"], "not a number"),
        (["NA"], "has no value"),
        ([""], "has no value"),
    ],
)
def test_a_number_is_never_guessed(read, cells, cause):
    with pytest.raises(InputError, match=f"row 2: `size` .*{cause}"):
        read("size;color\n" + "".join(f"{cell};red\n" for cell in cells)).number("size", 0)


@pytest.mark.parametrize("separator", ",\t")
def test_a_point_is_decimal_unless_its_column_suggests_thousands(read, separator):
    assert read("size,color\n1.250,a\n12,b\n".replace(",", separator)).number("size", 0) == 1.25
    with pytest.raises(InputError, match="decimal or thousands"):
        read("size,color,x\n1.250,a,0.5\n900,b,1\n".replace(",", separator)).number("size", 0)


def test_a_device_or_a_folder_is_called_so(tmp_path):
    for path, cause in (Path(os.devnull), "not a regular file"), (tmp_path, "is a folder"):
        with pytest.raises(InputError, match=cause):
            read_table(path, ["size"])


def test_flags(read):
    cells = ["1", "TRUE", "yes", "x", "1.0", "0", "False", "", "NA", "2"]
    table = read("size,color\n" + "".join(f"{cell},red\n" for cell in cells))
    assert [table.flag("size", row) for row in range(9)] == [True] * 5 + [False] * 4
    with pytest.raises(InputError, match="row 11"):
        table.flag("size", 9)


def test_rows_are_numbered_as_the_user_sees_them(read):
    assert read("Title\n\nsize,color\n1,a\n\n2,b\n").lines == [4, 6]


def test_patterns_and_aliases(read):
    table = read("Target H,target.s,Round-ID\n1,2,3\n", ["target_*", "game"], {"round_id": "game"})
    assert table.columns == {"target_h": ["1"], "target_s": ["2"], "game": ["3"]}


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("aé语,;|\t \"'", max_size=6), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_written_text_reads_back(read, words, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("size", "color"), *enumerate(words)])
    assert read(text.getvalue()).columns["color"] == [word.strip() for word in words]
