"""Files as laboratories save them give the clean file's table, or a message that names the row."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazelib as ml

HEADER = ["subject", "session", "trial", "choice", "reward"]
ROWS = [
    ["r2", 1, 1, 0, 1],
    ["r2", 1, 2, 1, 0],
    ["r2", 2, 1, 1, 1],
    ["r2", 10, 1, 0, 0],
    ["r10", 1, 1, 1, 1],
    ["r10", 1, 2, 0, 1],
]


def meaning(table):
    begins = (table["session"] != table["session"].shift()) | (table["subject"] != table["subject"].shift())
    return list(zip(table["subject"], begins, table["choice"].cat.codes, table["reward"], strict=True))


CLEAN = [(row[0], row[2] == 1, row[3], row[4]) for row in ROWS]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(text, **options):
        path = tmp_path_factory.mktemp("lab") / "lab.csv"
        path.write_bytes(text.encode())
        return ml.read_choices(path, **options)

    return read


@given(
    separator=st.sampled_from([",", ";", "\t", ", "]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    quote=st.sampled_from(["", '"']),
    top=st.sampled_from(["", "\ufeff", "Choice and reward, by trial; 2024\n\n", '"Two\nlines"\n', "sep=;\n"]),
    header=st.sampled_from([HEADER, ["Rat ID", "DAY", "Trial no.", "Arm ", "Rewarded (0/1)"]]),
    session=st.sampled_from(["{}", "{}.0", "Day {}", "2024-05-{:02}", "{}/5/2024", "05.{:02}.24"]),
    choices=st.sampled_from(
        ["LR", ["left", "right"], ["north", "south"], ["arm 1", "arm 10"], "01", "12", ["-1", "1"], ["0.0", "1.0"]]
    ),
    rewards=st.sampled_from(["01", ["-1", "1"], ["−1", "+1"], ["FALSE", "True"], ["0", "0.05"], ["no", "Yes"]]),
    rows=st.permutations(ROWS),
)
def test_any_way_of_saving_it(read, separator, end, quote, top, header, session, choices, rewards, rows):
    cells = [[row[0], session.format(row[1]), row[2], choices[row[3]], rewards[row[4]], "x"] for row in rows]
    lines = [separator.join(f"{quote}{cell}{quote}" for cell in row) for row in [[*header, "notes"], *cells]]
    assert meaning(read(top + end.join([*lines, separator * 5]))) == CLEAN


def test_a_workbook(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "lab.xlsx") as book:
        pd.DataFrame([["About"]]).to_excel(book, sheet_name="About", header=False, index=False)
        table = pd.DataFrame(ROWS, columns=HEADER).astype({"reward": bool})
        table["session"] = pd.to_datetime(table["session"], unit="D")
        table.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    assert meaning(found := ml.read_choices(path)) == CLEAN and found.index[0] == 4
    with pd.ExcelWriter(path, mode="a") as book:
        table.to_excel(book, sheet_name="More", index=False)
    with pytest.raises(ml.InputError, match="Data, More"):
        ml.read_choices(path)
    assert meaning(ml.read_choices(path, sheet="More")) == CLEAN


def test_the_least_that_a_file_needs(read):
    table = read("side;outcome\nleft;0,5\nLeft ;0\n;\nNA;\nright;0,25\nmiss;0\nside;outcome\nleft;0\n")
    assert list(table["choice"]) == ["left", "left", "right", "left"] and list(table["reward"]) == [1, 0, 0.5, 0]
    assert list(table.index) == [2, 3, 6, 9] and table.attrs["left_out"] == 2
    assert "divided by the largest, 0.5" in table.attrs["notes"]


def test_names_stay_text_and_other_columns_are_kept(read):
    table = read("rat,choice,reward,weight,cage\n007,L,1,310.5,01\nNA,R,0,,02\n007,R,0,310.5,01\n")
    assert list(table["subject"]) == ["007", "007", "NA"] and list(table["cage"]) == ["01", "01", "02"]
    assert table["weight"].sum() == 621


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("choice,reward\n", "no choices"),
        ("lever,reward\nL,1", "no choice column"),
        ("arm,side,reward\n1,L,1", "'arm' and 'side' could each be"),
        ("choice,reward\nleft,1\nR,0\nleft,0\nL,1", "row 5: the choice 'L' may be the same as 'left'"),
        ("choice,reward\nleft,1\nright,0\nleft,0\nlfet,1", "row 5: the choice 'lfet' may be the same as 'left'"),
        ("choice,reward\nleft,1\nright,0\nleft,0\nleft.,1", "row 5: the choice 'left.' may be the same"),
        ("choice,reward\n" + "1,1\n2,1\n" * 5 + "0,0", "row 12: the choice '0' is rare and never paid"),
        ("choice,reward\nL,1\nR,1\nL,999", "row 4: the reward '999' is far beyond"),
        ("date,choice,reward\n01/02/2024,L,1\n02/01/2024,R,0", "row 2: the session '01/02/2024' could begin with"),
        ("choice,reward\n0,1\n1,0\n99,0", "row 4: the choice '99' may not be an option"),
        ("choice,reward\n0,1\n-1,0\n1,0", "row 3: the choice '-1' may not be an option"),
        ("choice,reward\n0,1\n1,0\nabort,0", "row 4: the choice 'abort' mixes words and numbers"),
        ("choice,reward\nL,1\nL,0", "every choice is 'L'"),
        ("choice,reward\nL,1\n\nR,", "row 4: the reward '' is not a number"),
        ("choice,reward\nL,1\nR,0,5", "row 3 has more cells"),
        ("rat,choice,reward\na,L,1\n,R,0", "row 3: the subject '' is blank"),
        ("rat,choice,reward\nRat1,L,1\nrat 1,R,0", "row 3: the subject 'rat 1' differs"),
        ("trial,choice,reward\n1,L,1\n2,R,0\n1,R,1", "row 4: the trial '1' occurs twice"),
        ("session,choice,reward\nam,L,1\npm,R,0\nam,R,1", "row 4: the session 'am' comes back"),
    ],
)
def test_what_is_ambiguous_is_refused(read, text, message):
    with pytest.raises(ml.InputError, match=f"lab.csv: .*{message}"):
        read(text)


def test_dates_that_begin_with_the_day_are_put_in_order(read):
    assert list(read("date,choice,reward\n02/02/2026,L,1\n28/01/2026,R,0")["choice"]) == ["R", "L"]


def test_options_and_marks_settle_it(read):
    assert list(read("choice,reward\n0,1\n1,0\n99,0", missing=99)["choice"]) == ["0", "1"]
    assert list(read("choice,reward\n0,1\n3,0", options=range(4))["choice"].cat.codes) == [0, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": "012", "missing": 2}, "both as an option and as a mark"),
        ({"options": ["0", "1", "1.0"]}, "different names"),
        ({"choice": "reward", "reward": "reward"}, "both the choice and the reward column"),
        ({"sheet": "Data"}, "has no sheet 'Data'"),
    ],
)
def test_arguments_that_contradict_are_refused(read, arguments, message):
    with pytest.raises(ml.InputError, match=message):
        read("choice,reward\n0,1\n1,0", **arguments)


def test_a_table_that_has_lost_its_order_is_refused():
    table = ml.read_choices(pd.DataFrame(ROWS, columns=HEADER))
    for spoilt in (table[::-1], table.sort_values("trial"), pd.concat([table, table])):
        with pytest.raises(ml.InputError, match="out of order, or occur twice"):
            ml.replay(spoilt, ml.Random())
    assert meaning(ml.read_choices(table[::-1])) == CLEAN


def test_a_repeated_arm_on_a_track_is_refused_with_its_row(read):
    table = read("Title\nday,arm,reward\n1,A,1\n1,B,0\n2,B,1\n2,C,0\n2,C,1")
    with pytest.raises(ml.InputError, match="row 7: 'C' is chosen twice"):
        ml.replay(table, ml.Random(), track=True)
