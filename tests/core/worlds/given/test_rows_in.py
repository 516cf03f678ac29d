"""CSV tables, and the model that is counted from a log."""

import re

import numpy as np
import pytest

from core import InputError, Run, World, load_world, solve
from core.experience import read_experience

TABLE = """idstatefrom,idaction,idstateto,probability,reward
0,0,0,0.1,0
0,0,1,0.9,0
1,0,0,0.1,0
1,0,2,0.9,0
2,0,0,0.1,4
2,0,2,0.9,4
0,1,0,1,0
1,1,0,1,1
2,1,0,1,2
"""
# Example 6.4 of Sutton and Barto
LOG = "s,a,r,sp\nA,go,0,B\nB,go,0,end\n" + "B,go,1,end\n" * 6 + "B,go,0,end\n"


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "w.csv").write_bytes(text.encode())
        return tmp_path / "w.csv"

    return file


def headed(header):
    return lambda text: header + text[text.index("\n") :]


SAVED = [
    lambda text: text,
    lambda text: "\ufeffWeek 3\r\n\r\n" + text.replace("\n", "\r\n,,,\r\n"),
    lambda text: "sep=;\n" + text.replace(",", ";").replace(".", ","),
    lambda text: text.replace(",", "\t"),
    lambda text: text.replace(",", " , "),
    lambda text: re.sub(r"(?<![.\d])\d(?![.\d])", r"\g<0>.000", text),
    lambda text: re.sub(r"^\d", r"\g<0>.0", text, flags=re.MULTILINE),
    lambda text: "".join(f",{line}\n" for line in text.splitlines()),
]


@pytest.mark.parametrize(
    "saved",
    [
        *SAVED,
        headed("From,Action,To,P,R"),
        headed("s,a,s',prob,r"),
        lambda text: text.replace("0.1", "10%").replace("0.9", "rest"),
        lambda text: text.replace("0,0,1,0.9,0\n", "0,0,1,0.3,0\n" * 3) + "0,2,0,0,0\n",
    ],
)
def test_the_forest_as_a_table(file, saved):
    world = load_world(file(saved(TABLE)), gamma=0.9)
    assert solve(world).values == pytest.approx({"0": 26.244, "1": 29.484, "2": 33.484})
    assert not world.mdp.counted


@pytest.mark.parametrize(
    "saved",
    [*SAVED, headed("State,Action,Reward,NextState"), lambda text: re.sub("go,|a,", "", text)],
)
def test_a_log_alone_gives_the_answer_of_batch_td(file, saved):
    world = load_world(file(saved(LOG)))
    assert solve(world).values == {"A": 0.75, "B": 0.75, "end": 0}
    assert (world.mdp.counted, world.mdp.start.tolist()) == (9, [1 / 8, 7 / 8, 0])
    assert "never leaves them: 'end'" in world.notes[0]


def test_a_long_log_against_counts_in_dense_arrays():
    pd = pytest.importorskip("pandas")
    rng = np.random.default_rng(0)
    s, a, s2 = rng.integers([[12], [3], [12]], size=(3, 2000))
    a[s == 4], r = 0, rng.normal(-1, size=2000)
    N, total, V = np.zeros((12, 3, 12)), np.zeros((12, 3)), np.zeros(12)
    np.add.at(N, (s, a, s2), 1)
    np.add.at(total, (s, a), r)
    for _ in range(300):
        with np.errstate(invalid="ignore"):
            V = np.nanmax((total + 0.9 * N @ V) / N.sum(axis=2), axis=1)
    frame = pd.DataFrame({"s": s, "a": a, "r": r, "sp": s2 + 0.0})
    for rows in (frame, frame.to_dict("records"), zip(s, a, r, s2, strict=True)):
        world = World.from_experience(rows, gamma=0.9)
        assert pytest.approx(V) == solve(world).V
    assert list(solve(world).q["4"]) == ["0"]
    assert "Left out, as never tried: 2 state-action pairs." in world.notes


def test_where_a_log_stops_is_no_way_out(file):
    log = file(
        "s,a,r,sp,done\n"
        "a,slow,-5,goal,True\na,quick,-1,b,False\nb,quick,-1,c,False\na,slow,-3,a,True\n"
    )
    world = load_world(log)
    assert solve(world).q == {"a": {"slow": -4}}
    assert "2 moves into them, since the log stops there: 'b' and 'c'" in world.notes[0]
    assert read_experience(world, log).reward.tolist() == [-5, -3]


def test_a_log_may_go_on_in_an_absorbing_state(file):
    log = file("episode,s,r,sp\n1,a,2,z\n1,z,0,z\n1,z,0,z\n2,a,4,z\n")
    world = load_world(log)
    assert (solve(world).V.tolist(), world.mdp.terminal.tolist()) == ([3, 0], [False, True])
    assert read_experience(world, log).last.tolist() == [True, True]


@pytest.mark.parametrize("horizon", [None, 9])
def test_a_log_with_no_episodes_is_replayed_in_a_known_world(file, horizon):
    world = load_world("corridor", horizon=horizon)
    rows = "1,left,-1,1\n1,left,10,goal\n3,left,-1,2\n1,left,-1,1\n1,left,10,goal\n"
    run = Run(world, "td", experience=file(f"State,Action,Reward,NextState\n{rows}"))
    typed = Run(world, "td", paths=["1 1 goal", "3 2", "1 1 goal"])
    run.advance(), typed.advance()
    assert (run.values, run.episodes) == (typed.values, 3)
    cut = read_experience(world, file("s,a,r,sp,done\n1,left,-1,1,1\n1,left,10,goal,1"))
    assert cut.last.tolist() == [True, True]


@pytest.mark.parametrize(
    ("rows", "reward"),
    [('a,"1,250",z\nb,0.5,z', 1250), ('a,"1,250",z\nb,"0,5",z', 1.25), ("a,1.250,z", 1.25)],
)
def test_other_numbers_show_the_decimal_mark(file, rows, reward):
    assert solve(load_world(file(f"s,r,sp\n{rows}"))).values["a"] == reward


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            TABLE.replace("0.9,4", "0.8,4"),
            "state '2', action '0' has probabilities that sum to 0.9",
        ),
        (TABLE.replace("0.9,4", "x,4"), "line 7: 'x' is not a probability"),
        (TABLE.replace("probability", "probabilty"), "If that is the probability"),
        (TABLE.replace("idaction", "action_id"), "If that is the action"),
        (TABLE.replace("reward", "pay"), "no column for reward"),
        (TABLE.replace("\n1,1,", "\n1,,"), "line 9: The column action is empty"),
        (LOG.replace("A,go,0,B", "A,go,0,b"), "line 2: 'B' and 'b' look like one"),
        (LOG.replace("A,go,0", "A,go,nan"), "line 2: 'nan' is not a finite number"),
        (LOG.replace("A,go,0,B", "A,go,0,#REF!"), "spreadsheet's error"),
        ("s,sp,p,r\ngood,wron,1,3\nworn,end,1,1", "Did you mean 'worn'"),
        ("s;r;sp\na;1.250;z", "two ways"),
        ("s,r,sp,done\na,1,z,maybe", "line 2: The column done"),
        ("s,r,sp,done\na,1,z,0", "No move of the log can be counted"),
        ("s,r,sp\n", "no transitions"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_an_error_names_the_place(file, text, message):
    with pytest.raises(InputError, match=r"w\.csv") as error:
        load_world(file(text))
    assert message in str(error.value)


@pytest.mark.parametrize(
    "rows", [None, 3, [], [1, 2], [(1, 2)], [{"s": 1}], [("a", "b", None, "c")]]
)
def test_rows_of_the_wrong_kind(rows):
    with pytest.raises(InputError):
        World.from_experience(rows)


def test_a_name_is_the_same_however_its_accents_are_stored(file):
    composed, apart = "\u30b4ール", "\u30b3\u3099ール"
    log = file(f"s,r,sp\nA,1,{apart}\nA,3,{composed}\n")
    world = load_world(log)
    assert (world.mdp.states, solve(world).values["A"]) == (("A", composed), 2)
    assert read_experience(world, log).reward.tolist() == [1, 3]


def test_a_stray_full_stop_makes_no_new_action(file):
    with pytest.raises(InputError, match=r"'go' and 'go\.' look like one"):
        load_world(file(LOG + "B,go.,1,end\n"))
