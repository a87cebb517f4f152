"""Files that could be misread: each gives the clean file's trials, or is refused with its cause."""

import json
import re

import pytest

from lexproof.cli.readers.experiments import read_experiments
from lexproof.proofs.errors import InputError

NUMBERED = "1 2/1 3/2 3/3 4"
NAMED = "dax wug/dax fep/fep wug"
TRAIN = {"words": [[1, 2], [1, 3]], "objects": [[1, 2], [1, 3]]}


@pytest.fixture
def read(tmp_path):
    """In these files a slash ends a line."""

    def read(name, text):
        (tmp_path / name).write_text(text.replace("/", "\n"), encoding="utf-8")
        return read_experiments(tmp_path / name)

    return read


def shown(data):
    [only] = data
    words, objects = (
        "/".join(" ".join(sorted(labels[i] for i in trial[side])) for trial in only.trials)
        for side, labels in enumerate((only.words, only.objects))
    )
    return words if words == objects else f"{words} | {objects}"


@pytest.mark.parametrize(
    ("text", "trials"),
    [
        ("Trial_no\tw1\tw2/1\t1\t2/2\t1\t3/3\t2\t3/4\t3\t4", NUMBERED),
        ("trial a b/11 1 2/12 1 3/14 2 3/15 3 4", NUMBERED),
        ('"1" 1 2/"2" 1 3/"3" 2 3/"4" 3 4', NUMBERED),
        ('"V1" "V2"/"4" 1 2/"2" 1 3/"1" 2 3/"3" 3 4', NUMBERED),
        (",0,1/0,1,2/1,1,3/2,2,3/3,3,4", NUMBERED),
        (",0,1/3,1,2/1,1,3/0,2,3/2,3,4", NUMBERED),
        ("1: 1 2/2: 1 3/3: 2 3/4: 3 4", NUMBERED),
        ("Trial 1: 1 2/Trial 2: 1 3/Trial 3: 2 3/Trial 4: 3 4", NUMBERED),
        ("1. 1 2/2. 1 3/3) 2 3/4) 3 4", NUMBERED),
        ("1. 2./1. 3./2. 3./3. 4.", NUMBERED),
        ("  [,1] [,2]/[1,] 1 2/[2,] 1 3/[3,] 2 3/[4,] 3 4", NUMBERED),
        (f"Experiment 2/{NUMBERED}", NUMBERED),
        (f"Wort1 Wort2/{NUMBERED}", NUMBERED),
        ('"V1" "V2"/"1" "dax" "wug"/"2" "dax" "fep"/"3" "wug" "fep"', NAMED),
        (",0,1/0,dax,wug/1,dax,fep/2,wug,fep", NAMED),
        ("1 dax wug/2 dax fep/3 wug fep", NAMED),
        (f"word1\tword2/{NAMED}", NAMED),
        (f"0 1/{NAMED}", NAMED),
        *((text, text) for text in ["1 2/2 3/3 4/4 5", "0 1/0 2/1 2", "w1 w2/w3 w4", "left right/left up"]),
    ],
)
def test_an_orders_margins_are_not_items(read, text, trials):
    assert shown(read("order.txt", text)) == trials


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dax 2/1 3/2 3", "'dax' stands among numbered items"),
        ("1 1 2/2 1 3/3 2 3", "counts the lines"),
        ("0,1/1,2/1,3/2,3", "pandas"),
        (f"links rechts/{NAMED}", "a header or a trial"),
        ("word1 word2 object1 object2/1 2 2 1/1 3 1 3", "words and of objects"),
        ("block trial w1 w2/1 1 1 2/1 2 1 3", "column `block`"),
        ("trial w1/1 1/1 2/2 1", "repeat or go back"),
        ("T1 1 2/T2 1 3", "unlike the others"),
        ("(1, 2)/(1, 3)", "not an item"),
        ("teddy bear,dog/dog,cat", "part of a name"),
    ],
)
def test_a_doubtful_order_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read("order.txt", text)


@pytest.mark.parametrize(
    ("text", "trials"),
    [
        ("trial,word/1.1,dax/1.1,wug/1.2,dax/1.2,fep/1.10,fep/1.10,wug", NAMED),
        ("trial,word/1.25,dax/1.25,wug/1.5,dax/1.5,fep/2,fep/2.0,wug", NAMED),
        ("trial,word/1,dax/2,dax/2,fep/3,fep/1,wug/3,wug", NAMED),
        ("trial,word,object/1,a,a/2,b,a/1,b,b/2,a,b", "a b/a b"),
        ("trial,word,object/1,a,/1,b,/2,a,/2,c,/1,,a/1,,b/2,,a/2,,c", "a b/a c"),
        ("session,trial,word/1,1,a/1,1,b/2,2,a/2,2,c", "a b/a c"),
        ("condition,group,trial,word/A,rare,1,a/A,common,1,b/Ａ,rare,2,ａ/A,rare,2,c", "a b/a c"),
        ("trial,word,image/1,a,a.png/1,b,b.png/2,a,a.png/2,c,c.png", "a b/a c"),
        ("trial,word,position/1,1,1/1,2,2/2,3,1/2,1,2", "1 2/1 3"),
        ("trial,word,type/1,a,study/1,b,study/2,a,test", "a b"),
        ("trial,word,object/1,a,a/1,a,b/1,b,a/1,b,b/2,a,a/2,a,c", "a b/a | a b/a c"),
        ("trial,word,object/1,a,a/1,a,b/2,b,b/2,c,c", "a a/b c | a b/b c"),
        ("trial,word/1,ice cream/2,dog/3,ice cream", "ice cream/dog/ice cream"),
        ("trial,word/1,ice cream/1,ice cube/2,ice cream", "ice cream ice cube/ice cream"),
    ],
)
def test_a_table_in_another_arrangement(read, text, trials):
    assert shown(read("data.csv", text)) == trials


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("group,trial,word/A,1,a/A,1,b/B,1,c/B,1,d", "differ in `group`"),
        ("experiment,trial,word/A,1,a/A,1,b/B,2,c/B,2,d", "differ in `experiment`"),
        ("session,trial,word/1,1,a/1,2,b/2,1,c/2,2,d", "both trial 1, but differ in `session`"),
        ("trial,word/1,a/1,b/2,a/2,c/1,c/1,d/2,d/2,b", "Rows 2 and 6 .* both trial 1"),
        ("trial,word/1,a/2,b/3,c/1,d/2,e", "both trial 1"),
        ("trial,word/x,a/x,b/y,a/y,c/z,c/z,d/y,d/y,b", "both trial y"),
        ("trial,word/1.10,a/1.2,b/1.1,c", "whether they are decimals"),
        ("trial,word,object/1,dax wug,dax wug/2,dax fep,dax fep", "'dax wug' could be one item or several"),
        ("trial,word/1,dax wug/2,fep zib", "one item or several"),
        ("trial,word/1,dax/1,wug/2,wug dax", "one item or several"),
        ('trial,words,objects/1,"1,2","1,2"', "one item or several"),
        ("trial,word,image/1,dax,dax/1,wug,lamp/2,wug,wug", "`image` seems to hold the objects"),
        ("trial,word,bild/1,dax,dax/1,wug,lamp", "`bild` seems to hold the objects"),
        ("trial,word,object,foil/1,dax,dax,lamp", "more items in the column `foil`"),
        ("trial,word,object/1,a,a/1,a,b/2,b,b/2,b,c", "once or several times"),
        ("trial,word,object/1,a,a/1,a,b/1,b,a/1,b,b/2,a,a/2,c,c", "once or several times"),
        ("trial,word,conditon/1,a,x/2,b,y", "`conditon` and no `condition`"),
        ("trial,word,N/1,a,20", "`n` and no `n_subj`"),
        ("word1,word2/dax,wug", "a row for each item shown.* save it as .txt"),
    ],
)
def test_a_doubtful_table_is_refused(read, text, cause):
    with pytest.raises(InputError) as error:
        read("data.csv", text)
    assert re.search(cause, f"{error.value.cause} {error.value.hint}")


def test_json_keys_in_other_spellings(read):
    record = {"train": TRAIN, "Tests": {"words": [2], "objects": [[2, 3]]}, "n.subjects": 20, "notes": ""}
    [only] = read("data.json", json.dumps(record))
    assert (only.tested, only.n_subj) == (("2",), 20)


def test_a_json_list_may_hold_one_name_of_two_words(read):
    sides = dict.fromkeys(TRAIN, (["ice cream"], ["teddy bear"]))
    assert shown(read("data.json", json.dumps({"train": sides}))) == "ice cream/teddy bear"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tset": TRAIN}, "`tset` and no `test`"),
        ({"test_trials": TRAIN}, "`test_trials` and no `test`"),
        ({"acuracy": [1, 1, 1]}, "`acuracy` and no `accuracy`"),
        ({"numSubjects": 9}, "and no `n_subj`"),
        ({"test": None, "tests": TRAIN}, "both `test` and `tests`"),
        ({"train": {**TRAIN, "test": TRAIN}}, "`test` is inside `train`"),
        ({"train": dict.fromkeys(TRAIN, ("dax wug", "dax fep"))}, "one item or several"),
    ],
)
def test_doubtful_json_is_refused(read, change, cause):
    with pytest.raises(InputError, match=cause):
        read("data.json", json.dumps({"train": TRAIN, **change}))
