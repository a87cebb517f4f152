import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexproof.cli.readers.rounds import read_pairs, read_rounds
from lexproof.numeric.game.words import Vocabulary, join_words, split_words
from lexproof.proofs.errors import InputError

HEADER = "game,target_x,target_big,first_x,first_big,description\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "rounds.csv").write_bytes(text.encode())
        return tmp_path / "rounds.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "a,0.5,1,2,0,grün\na,1.5,0,3,1,null\n",
        "\ufeffMy study\r\n\r\nGame;Target X;Target Big;First X;First Big;Description\r\n"
        "A;0,5;TRUE;2;FALSE; grün \r\n;;;;;\r\na ;1,5;false;3;True;null\r\n",
        '"game"\t"target.x"\t"target.big"\t"first.x"\t"first.big"\t"description"\n'
        '"1"\t"a"\t0.5\t1\t2\t0\t"gru\u0308n"\n"2"\t"a"\t1.5\t0\t3\t1\t"null"\n',
        ",description,first_big,first_x,second_x,target_big,target_x,game\n0,grün,0,2,?,1,.5,a\n1,null,1,3,?,0,15e-1,a",
    ],
)
def test_rounds_as_people_save_them(file, text):
    rounds = read_rounds(file(text))
    assert (rounds.features, rounds.descriptions, rounds.games) == (
        ["big", "x"],
        ["grün", "null"],
        ["a", "a"],
    )
    assert (rounds.targets.tolist(), rounds.distractors.tolist()) == ([[1, 0.5], [0, 1.5]], [[0, 2], [1, 3]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("target_x,first_x\n1,2", "no column `description`"),
        ("target_x,description\n1,a", r"no column `first_\*`"),
        ("target_x,target_y,first_x,description\n1,2,3,a", "no column `first_y`"),
        ("target_x,first_x,first_y,description\n1,2,3,a", "no column `target_y`"),
        (HEADER + "a,1,1,1,1,a\n\na,red,1,1,1,a", "row 4: `target_x` is 'red', not a number"),
        (HEADER + "a,inf,1,1,1,a", "`target_x` is 'inf', not a number"),
        (HEADER + "a,1,1,,1,a", "row 2: `first_x` has no value"),
        (HEADER + ",1,1,1,1,a", "row 2: `game` has no value"),
    ],
)
def test_bad_rounds(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_rounds(file(text))


def test_pairs_need_only_the_models_features(file):
    pairs = read_pairs(file("game,target_name,target_x,first_x,description\n,Bob,1,2,\n"), ["x"])
    assert (pairs.targets.tolist(), pairs.distractors.tolist(), pairs.descriptions) == ([[1]], [[2]], None)


@pytest.mark.parametrize(
    ("text", "words", "said"),
    [
        ("The DARK one, not blue/green!", 6, "the dark one not blue green"),
        ("it’s blue-ish - 'sort of'", 4, "it's blue-ish sort of"),
        ("Weiß, İnce, Γκρι", 3, "weiß ince γκρι"),
        ("हल्का नीला", 2, "हल्का नीला"),
        ("أَزْرَق فاتح", 2, "أَزْرَق فاتح"),
        ("밝은 파랑", 2, "밝은 파랑"),
        ("深红色，不是蓝", 6, "深红色 不是蓝"),
        ("濃い ブルー", 5, "濃い ブルー"),
        ("สีแดง", 4, "สีแดง"),
        ("🔴 <UNK> one", 2, "🔴 one"),
        ("\x1b =+ ...", 0, ""),
        ("a " * 30, 20, " ".join("a" * 20)),
    ],
)
def test_words_in_any_language(text, words, said):
    assert (len(split_words(text)), join_words(split_words(text))) == (words, said)


@given(st.lists(st.text(), max_size=5))
def test_any_text_survives_the_vocabulary(texts):
    descriptions = [split_words(text) for text in texts]
    vocabulary = Vocabulary.of(descriptions * 2)
    ids = vocabulary.encode(descriptions)
    assert vocabulary.decode(ids) == descriptions
    assert (vocabulary.ngrams(ids) > 0).sum(axis=1).tolist() == [max(0, 2 * len(w) - 1) for w in descriptions]
