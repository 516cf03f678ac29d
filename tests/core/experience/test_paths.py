import random

import pytest

from core.errors import InputError
from core.experience import parse_paths
from core.worlds import load_world

CORRIDOR = load_world("corridor")
WALK = [
    ("2", "left", -1, "1", False),
    ("1", "left", -1, "1", False),
    ("1", "left", 10, "goal", True),
]


@pytest.mark.parametrize(
    "path",
    [
        "2 1 1 goal",
        " 2,1, 1 ,goal, ",
        "2->1-->1 => GOAL",
        "2=>1>1→Goal",
        "２　１、１，ｇｏａｌ",
        "2:left 1 : LEFT 1:left=10 goal",
        "2=-1 1 = −1 1 goal",
    ],
)
def test_ways_to_type_one_path(told, path):
    assert told(CORRIDOR, parse_paths(CORRIDOR, [path])) == WALK


def test_paths_may_start_anywhere_and_stop_short():
    experience = parse_paths(CORRIDOR, ["3 2 3", "1 goal"])
    assert experience.last.tolist() == [False, True, True]
    assert [a.dtype.name for a in experience] == ["int64", "float64", "int64", "bool"]
    assert all(a.flags.c_contiguous and not a.flags.writeable for a in experience)
    assert len(parse_paths(CORRIDOR, []).pair) == 0


def test_names_with_commas(told):
    world = load_world("cliff")
    assert told(world, parse_paths(world, ["3,0, 2,0→2,1 3,0"]))[-1] == (
        "2,1",
        "down",
        -100,
        "3,0",
        True,
    )


def test_names_that_hold_spaces_and_punctuation(told, world_of):
    world = world_of(
        ("in repair", "wait a bit", "in"), ("in", "x", "a:b=c"), ("a:b=c", "x", "x>1"),
        ("x>1", "x", "end"), horizon=9,
    )  # fmt: skip
    steps = told(world, parse_paths(world, ["In Repair:wait a bit in a:b=c@2:x x>1 end"]))
    assert [step[0] for step in steps] == ["in repair@0", "in@1", "a:b=c@2", "x>1@3"]


def test_names_that_differ_only_in_width_are_kept_apart(world_of):
    world = world_of(("1", "x", "end"), ("①", "x", "end", 1, 5), ("a", "x", "①"))
    assert parse_paths(world, ["① ｅｎｄ", "1 end", "ａ→①"]).reward.tolist() == [5, 0, 0]


def test_bare_names_get_their_time(told):
    world = load_world("corridor", horizon=5)
    steps = told(world, parse_paths(world, ["2 1@1 goal", "3@3 2 1"]))
    assert [step[3] for step in steps] == ["1@1", "goal@2", "2@4", "1@5"]


def test_a_reward_in_doubt():
    world = load_world("max-bias")
    assert parse_paths(world, ["A B:bet2=-1.1 end"]).reward.tolist() == [0, -1.1]


@pytest.mark.parametrize(
    ("name", "path", "message"),
    [
        (
            "corridor",
            "2 1 3",
            "Step 2: There is no move from '1' to '3'. It can reach '1', '2' and",
        ),
        ("corridor", "1:right goal", "no move from '1' by 'right' to 'goal'. It can reach '2'."),
        ("corridor", "1 gaol", "Did you mean 'goal'?"),
        ("corridor", "1:lef 1", "Did you mean 'left'?"),
        ("corridor", "1 goal 1", "nothing can follow"),
        ("corridor", "1=3 goal", "pays 10, not '3'"),
        ("corridor", "1 2:left", "Add the state"),
        ("corridor", "1::left 1", "out of place"),
        ("corridor", "1", "at least two states"),
        ("corridor", "", "at least two states"),
        ("small-grid", "3,0 3,0", "The actions down and left can each lead"),
        ("max-bias", "A B:bet1 end", "can pay 0.9 and -1.1. Name the reward, as in B:bet1=0.9"),
        ("river-swim", "0:left 0@2", "no move from '0@0'"),
    ],
)
def test_an_impossible_path(name, path, message):
    with pytest.raises(InputError) as error:
        parse_paths(load_world(name), [path])
    assert message in str(error.value)


@pytest.mark.parametrize("settings", [{}, {"horizon": 3}])
def test_any_text_gives_a_path_or_a_message(settings):
    world, rng, read = load_world("corridor", **settings), random.Random(0), 0
    pieces = [*["1 ", "2 ", "1"] * 5, "goal", *":=@,>-→ \n\x1b\\(²٣", "left", "nan", "9" * 5000]
    for _ in range(1500):
        try:
            experience = parse_paths(world, ["".join(rng.choices(pieces, k=rng.randrange(7)))])
        except InputError as error:
            message = str(error)
            assert message.isprintable()
        else:
            read += 1
            assert (world.mdp.pair_state[experience.pair[1:]] == experience.next_state[:-1]).all()
    assert read > 20
