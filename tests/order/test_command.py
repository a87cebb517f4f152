from fractions import Fraction

import numpy as np
import pytest

from lexproof.cli.plots.order import phase_diagram
from lexproof.cli.readers.ratings import read_ratings
from lexproof.cli.readers.scenes import read_scenes
from lexproof.numeric.order import order, scene
from lexproof.numeric.order.landscapes import landscape
from lexproof.numeric.order.questions import ask
from lexproof.proofs.errors import InputError

HEADER = "scene,size,color,target\n"
A = HEADER + "A,big,blue,1\nA,small,blue,0\nA,small,green,0\nA,small,red,0\n"
MEASURED = HEADER + "A,8.5,blue,1\nA,7,red,0\nA,2.25,blue,0\n"


def test_json_of_a_mixed_scene(lexproof, saved):
    run = lexproof("order", saved(A), "--json")
    assert (run.code, run.err) == (0, "")
    assert run.json["scenes"] == [
        {
            "scene": "A",
            "verdict": "mixed",
            "size": "big",
            "color": "blue",
            "condition": "c*(3 - 2*s) < 2*s",
            "witnesses": [
                {"s": "7/10", "c": "7/10", "order": "size-first"},
                {"s": "7/10", "c": "9/10", "order": "color-first"},
            ],
        }
    ]


def test_json_has_the_exact_ratio_once_s_and_c_are_set(lexproof, saved):
    file = saved("size,color,target\nbig,blue,1\nsmall,blue,0\nsmall,green,0\nsmall,red,0\n")
    assert lexproof("order", file, "--set", "s=0.99", "--set", "c=19/20", "--json").json["scenes"] == [
        {
            "scene": "1",
            "verdict": "size-first",
            "size": "big",
            "color": "blue",
            "condition": None,
            "witnesses": [],
            "ratio": "660/323",
            "p_size_first": "660/983",
        }
    ]
    assert "ratio" not in lexproof("order", file, "--set", "s=0.99", "--json").json["scenes"][0]


def test_a_computed_order_is_never_called_proved(lexproof, saved):
    run = lexproof("order", saved(MEASURED), "--speaker", "paper", "--json")
    (record,) = run.json["scenes"]
    assert (run.code, record["verdict"], record["condition"], record["witnesses"]) == (
        0,
        "computed",
        None,
        [],
    )
    assert 0 < record["error"] < 1e-3 < record["p_size_first"] < 1
    text = lexproof("order", saved(MEASURED), "--speaker", "paper").out
    assert text.count("proved") == text.count("computed, not proved") == 1


def test_only_a_proof_is_printed_as_proved(lexproof, saved):
    assert "A (big blue): size-first, proved" in lexproof("order", saved(A), "--given", "s > c").out
    assert "proved" not in lexproof("order", saved(A)).out
    one_color = saved(HEADER + "A,big,blue,1\nA,small,blue,0\nA,small,blue,0\n")
    run = lexproof("order", one_color, "--speaker", "stepwise", "--set", "beta=1.5", "--timeout", "0.3")
    assert run.code == 1
    assert "unknown" in run.out
    assert "proved" not in run.out


def test_the_target_need_not_come_first_nor_a_scenes_rows_together(lexproof, saved):
    file = saved(HEADER + "x,big,red,0\ny,big,red,0\nx,small,red,1\ny,big,tan,1\n")
    records = lexproof("order", file, "--json").json["scenes"]
    assert [(r["scene"], r["verdict"]) for r in records] == [("x", "size-first"), ("y", "color-first")]
    assert lexproof("order", file, "--scene", "Y", "--json").json["scenes"] == records[1:]


@pytest.mark.parametrize(
    ("text", "options", "named"),
    [
        (A + "B,big,red,0\nB,small,red,0\n", "", ["Scene 'B'", "rows 6, 7", "no target"]),
        (A + "A,big,red,1\n", "", ["Scene 'A'", "rows 2, 6", "2 targets"]),
        (A + "B,,red,1\n", "", ["Scene 'B'", "row 6", "`size` has no value"]),
        (A + "B,big,NA,1\n", "", ["Scene 'B'", "row 6", "`color` has no value"]),
        (A + "B,big,?,1\n", "", ["Scene 'B'", "row 6", "not a word"]),
        (A + "B,big,#REF!,1\n", "", ["Scene 'B'", "row 6", "not a word"]),
        (A + ",big,red,1\n", "", ["row 6", "`scene` has no value"]),
        (A + "B,big,red,2\n", "", ["Scene 'B'", "row 6", "`target`"]),
        (A + "B,3 cm,red,1\n", "", ["Scene 'B'", "row 6", "not a number"]),
        (A + "A,3,red,0\n", "", ["Scene 'A'", "row 6", "all as words"]),
        (MEASURED.replace("8.5", "about 8"), "", ["Scene 'A'", "row 2", "'about 8'"]),
        (A + "A,blue,big,0\n", "", ["Scene 'A'", "both a color and a size"]),
        ("size,color\nbig,red\n", "", ["no column `target`"]),
        (A.replace("red", "rosé").encode("cp1252"), "", ["UTF-8"]),
        (A, "--set gamma=2", ["Unknown parameter `gamma`", "s, c, beta, k"]),
        (A, "--set w=0.5", ["Unknown parameter `w`"]),
        (A, "--set beta=0", ["`beta`"]),
        (A, "--set s=1", ["region is empty"]),
        (A, "--given s>c --given c>s", ["region is empty"]),
        (A, "--given x>1", ["x"]),
        (A, "--given s>", ["s>"]),
        (A, "--speaker stepwize", ["Did you mean stepwise"]),
        (A, "--scene Z", ["no scene 'Z'"]),
        (A, "--plot picture.doc", [".png"]),
        (A, "--speaker paper", ["Scene 'A'", "positive numbers"]),
        (MEASURED + "A,0,red,0\n", "--speaker paper", ["Scene 'A'", "positive numbers"]),
        (MEASURED, "--speaker paper --set s=0.7", ["Unknown parameter `s`"]),
        (MEASURED, "--speaker paper --given s>c", ["no region"]),
        (MEASURED, "--speaker stepwise --ratings r.csv", ["paper speaker"]),
        (A + "".join(f"A,big,c{k},0\n" for k in range(100)), "--speaker stepwise", ["limit of 100"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_bad_input(lexproof, saved, text, options, named):
    run = lexproof("order", saved(text), *options.split())
    assert (run.code, run.out) == (2, "")
    assert [part for part in [*named, "Hint"] if part not in run.err] == []


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + MEASURED.replace("\n", "\r\n"),
        MEASURED.replace(",", ";").replace(".", ","),
        MEASURED.replace(",", "\t"),
        "Pilot, March\n\n Scene , SIZE ,Colour, Target\n"
        "A, 8.5 ,Blue,TRUE\n,,,\na,7,RED,\nA,2.25,blue ,FALSE\n\n",
        '"","scene","size","color","target"\n"1","A",8.5,"blue",TRUE\n'
        '"2","A",7,"red",NA\n"3","A",2.25,"blue",NA\n',
        '"scene" "size" "color" "target"\n"1" "A" 8.5 "blue" 1\n"2" "A" 7 "red" 0\n"3" "A" 2.25 "blue" 0\n',
        "target,notes,color,object,size,scene\n1.0,,blue.,a,8.50,A\n0.0,odd,red,b,7e0,A\n0,,ｂｌｕｅ\u200b,c,2.25,A\n",
    ],
)
def test_scenes_as_people_save_them(saved, text):
    assert read_scenes(saved(text)) == [scene([(8.5, "blue"), (7, "red"), (2.25, "blue")], name="A")]


def test_words_in_any_language(lexproof, saved):
    text = HEADER + "场景,groß,Grün,1\n场景,GROSS,синий,0\n场景,小,gru\u0308n,0\n场景,小,СИНИЙ,0\n"
    (record,) = lexproof("order", saved(text), "--json").json["scenes"]
    assert (record["scene"], record["color"], record["condition"]) == ("场景", "grün", "c < s")


def test_ratings_as_people_save_them(saved):
    assert read_ratings(saved("\ufeffMeans\nScene;Size first\nA ;0,75\n;\nb;1\n")) == {"A": 0.75, "b": 1}


@pytest.mark.parametrize(
    ("row", "cause"), [("B,75", "is 75"), ("B,", "has no value"), ("a,0.2", "rated on row 2 too")]
)
def test_bad_ratings(saved, row, cause):
    with pytest.raises(InputError, match=f"Scene '{row[0]}', .*row 3: .*{cause}"):
        read_ratings(saved(f"scene,size_first\nA,0.5\n{row}\n"))


def test_ratings_are_fitted_and_drawn(lexproof, root, tmp_path):
    files = root / "examples/measured_scenes.csv", "--ratings", root / "examples/simulated_ratings.csv"
    fit = lexproof("order", *files, "--set", "w=0", "--plot", tmp_path / "fit.svg", "--json").json
    rated, held_out = (np.array([each[key] for each in fit["scenes"]]) for key in ("rating", "held_out"))
    explained = 1 - ((rated - held_out) ** 2).mean() / rated.var()
    assert fit["variance_explained"]["held_out"] == pytest.approx(explained)
    assert {each["verdict"] for each in fit["scenes"]} == {"computed"}
    assert f"variance explained: {explained:.1%}" in (tmp_path / "fit.svg").read_text()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: scene([]), "no object 0"),
        (lambda: scene([("big", "blue")], target=-1), "no object -1"),
        (lambda: scene(["big blue"]), "not a size and a color"),
        (lambda: scene([(float("nan"), "blue")]), "not a number"),
        (lambda: scene((k, "blue") for k in range(10_001)), "over the limit"),
        (lambda: order([("big", "blue")]), "Expected a scene"),
        (lambda: order(scene([("big", "blue")]), gamma=1), "Unknown parameter"),
    ],
)
def test_bad_input_from_python(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_a_scene_from_an_array():
    assert scene(np.array([[2.5, "blue"], [1, "red"]], dtype=object)).target == (Fraction(5, 2), "blue")


def test_a_plot_keeps_the_users_text(lexproof, saved, tmp_path):
    run = lexproof("order", saved(A.replace("A,", r"$\oops$,")), "--plot", tmp_path / "a.svg", "--json")
    assert run.json["scenes"][0]["scene"] == r"$\oops$"
    assert "boundary" in (tmp_path / "a.svg").read_text()


def test_the_diagram_follows_the_proved_boundary(scene_a):
    land = landscape(scene_a, ask("sequence", ["s > 0.6 and not log(s - 0.6) > -2 or c < 0.55"], [], {}))
    s, c = np.meshgrid(land.axes["s"], land.axes["c"])
    assert ((land.log_ratio > 0) == (c * (3 - 2 * s) < 2 * s)).all()
    assert (land.inside == ((s > 0.6) & (s < 0.6 + np.exp(-2)) | (c < 0.55))).all()


def test_an_equation_is_drawn_as_a_thin_band(scene_a):
    land = landscape(scene_a, ask("sequence", ["c == 0.7"], [], {}))
    assert land.inside.any(axis=0).all()
    assert abs(land.axes["c"][land.inside.any(axis=1)] - 0.7).max() < 0.01


@pytest.mark.parametrize(
    ("objects", "question", "legend"),
    [
        ([("big", "blue")], {}, ["tie"]),
        ([("big", "blue"), ("small", "blue")], {"given": "s > 0.999999"}, ["left out"]),
        ([(9, "blue"), (1, "blue")], {"speaker": "paper"}, ["size-first", "as set"]),
    ],
)
def test_the_legend_names_what_is_drawn(objects, question, legend):
    diagram = phase_diagram(scene(objects), **question).axes[-1]
    assert [text.get_text() for text in diagram.get_legend().get_texts()] == legend


def test_letters_that_no_font_has_get_one_plain_message(lexproof, saved, tmp_path):
    run = lexproof("order", saved(A.replace("A,", "𒀭𒈹,")), "--plot", tmp_path / "a.png")
    assert (run.code, run.err.count("show as boxes")) == (0, 1)


def test_added_words_are_parted_by_commas_and_shown(lexproof, saved):
    command = ["order", saved(A), "--speaker=stepwise", "--set=s=.8", "--set=c=.9"]
    run = lexproof(*command, "--words", "pink tiny")
    assert run.code == 2 and "one word or several" in run.err
    words = ["--words", "Pink; tiny", "--words", "light blue,"]
    assert lexproof(*command, *words, "--json").json["words"] == ["pink", "tiny", "light blue"]
    assert "'pink', 'tiny', 'light blue'" in lexproof(*command, *words).out


@pytest.mark.parametrize("w", ["0.5", "0"])
def test_a_phrase_that_is_true_of_nothing_is_refused(lexproof, saved, w):
    file = saved("size,color,target\n3,red,0\n2,blue,1\n")
    run = lexproof("order", file, "--speaker=paper", "--set=epsilon=0", f"--set=w={w}")
    assert (run.code, run.out) == (2, "") and "0/0" in run.err


def test_a_phrase_that_is_true_only_of_another_thing_is_never_said():
    (result,) = order(scene([(2, "blue"), (1, "blue"), (9, "red")]), "paper", epsilon=0, w=0)
    assert result.p_size_first == 0


def test_a_plot_never_replaces_the_scenes(lexproof, tmp_path):
    (file := tmp_path / "A.svg").write_text(A)
    assert lexproof("order", file, "--plot", file).code == 2
    assert file.read_text() == A


def test_a_scenes_name_may_vary_in_width(saved):
    assert read_scenes(saved(A.replace("A,small,red", "Ａ,small,red"))) == read_scenes(saved(A))


def test_a_set_of_objects_is_refused():
    with pytest.raises(InputError, match="is a set"):
        scene({("big", "blue"), ("small", "red")})
