import random
import re
from itertools import pairwise
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest

from core import language
from core.dp import solve
from core.errors import InputError
from core.worlds import load_world
from core.worlds.layouts import Chain

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
MACHINE = (EXAMPLES / "machine.toml").read_text(encoding="utf-8")
BRIDGE = (EXAMPLES / "bridge.toml").read_text(encoding="utf-8")


@pytest.fixture
def load(tmp_path):
    def load(text, **settings):
        (tmp_path / "w.toml").write_bytes(text.encode())
        return load_world(tmp_path / "w.toml", **settings)

    return load


def table(*rows, top='terminal = "end"'):
    """Each row is (from, action, to, further keys)."""
    lines = [f'{{ from = "{s}", action = "{a}", to = "{to}" {rest} }},' for s, a, to, rest in rows]
    return "\n".join([top, "transitions = [", *lines, "]"])


def grid(drawn, cells="G = { reward = 1, terminal = true }", keys=""):
    return f'[grid]\nmap = """\n{drawn}\n"""\n{keys}\n[grid.cells]\n{cells}'


def contents(world):
    return {key: np.asarray(value).tolist() for key, value in vars(world.mdp).items()}


def test_the_machine_example():
    world = load_world(EXAMPLES / "machine.toml")
    # Always fixing: good = 3 + 0.9 (0.2 worn + 0.8 good), and worn = −2 + 0.9 good.
    assert solve(world).values["good"] == pytest.approx(2.64 / 0.118)
    assert solve(world.changed(p=0)).values["good"] == pytest.approx(30)
    p, repair = world.blueprint.parameters
    assert (world.name, p.low, p.high, repair.low, repair.high) == ("Machine repair", 0, 1, -10, 0)


def test_the_bridge_example():
    world = load_world(EXAMPLES / "bridge.toml", slip=0)
    assert solve(world).start_value == pytest.approx(7)
    assert solve(world.changed(slip=0.3)).policy["1,0"] != "right"


def test_a_map_of_the_four_by_three_world(load):
    cells = "G = { reward = 1, terminal = true }\nH = { reward = -1, terminal = true }"
    world = load(grid("...G\n.#.H\nS...", cells, "step_reward = -0.04\nslip = 0.2"))
    assert contents(world) == contents(load_world("four-by-three"))
    assert list(world.parameters) == ["slip", "step_reward"]


def test_changing_a_parameter_does_not_read_the_file(load):
    world = load(MACHINE)
    assert load_world(world.source).name == world.name
    Path(world.source).unlink()
    assert world.changed(p="1/4").mdp.probability[0] == 0.25


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ([("a", "x", "end", ", reward = 1")], 1),
        ([("a", "x", "end", ", reward = -1"), ("b", "y", "end", "")], -1),
        ([("a", "x", "end", "")], 0),
        ([("a", "x", "end", f", probability = {p}, reward = {p}") for p in (0.7, 0.2, 0.1)], 0.54),
        ([("a", "x", "end", f", probability = 0.5, reward = {r}") for r in (1, 3)], 2),
    ],
)
def test_small_tables(load, rows, value):
    world = load(table(*rows))
    assert solve(world).values["a"] == pytest.approx(value)
    assert len(world.mdp.reward) == len(rows)


def test_a_loop_paying_one(load):
    world = load(table(("a", "x", "a", ", reward = 1"), top="gamma = 0.99"))
    assert solve(world).values["a"] == pytest.approx(100)


def test_repeated_rows_add_up(load):
    world = load(table(*[("a", "x", "end", ', probability = "1/3"')] * 3))
    assert world.mdp.probability.tolist() == [1]


def test_a_start_that_is_named_again_weighs_more(load):
    rows = [("a", "x", "end", ", reward = 4"), ("b", "x", "end", "")]
    world = load(table(*rows, top='terminal = "end"\nstart = ["a", "A", "a", "b"]'))
    assert (solve(world).start_value, world.notes) == (pytest.approx(3), ())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (MACHINE.replace("{ p =", "{ q = 1, p ="), "under parameters, but not used: 'q'."),
        (MACHINE.replace("{ p =", '{ " p" = 1, p ='), "under parameters, but counted once: 'p'."),
        (
            MACHINE.replace('["scrap"]', '["scrap", "scrap"]'),
            "terminal, but counted once: 'scrap'.",
        ),
        ('states = ["good", "worn", "Good"]\n' + MACHINE, "states, but counted once: 'good'."),
        (BRIDGE + "X = { reward = 3 }", "not on the map: 'X'."),
        (BRIDGE + '" m" = { reward = -2 }', "cells, but counted once: 'm'."),
    ],
    ids=range(6),
)
def test_a_part_without_effect_is_named_and_the_file_opens(load, text, note):
    world, clean = load(text), load(BRIDGE if "[grid]" in text else MACHINE)
    assert [said[-len(note) :] for said in world.notes] == [note]
    assert (contents(world), clean.notes) == (contents(clean), ())
    assert next(iter(world.parameters)) == next(iter(clean.parameters))  # which [ and ] move


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (MACHINE.replace('= "repair"', "= -2"), "repair"),
        ("parameters = { prize = 1 }\n" + grid("S.", 'G = { reward = "prize" }'), "prize"),
        ("parameters = { slip = 0.1, p = 0.2 }\n" + grid("SG", keys='slip = "p"'), "slip"),
    ],
    ids=range(3),
)
def test_a_parameter_that_nothing_uses_cannot_be_set(load, text, name):
    with pytest.raises(InputError, match=f"{name} cannot be changed: nothing in this world uses"):
        load(text).changed(**{name: 0.5})


def test_a_rest_of_nothing_is_no_way_out(load):
    rows = [("a", "x", "a", f", probability = {p}, reward = -1") for p in (0.01, 0.29, 0.7)]
    world = load(table(*rows, ("a", "x", "end", ', probability = "rest"')))
    assert solve(world).values["a"] == -np.inf


def test_names_in_any_script_stay_text(load):
    names = ["良好", "[/x]", "=1+1", "in repair", "end"]
    rows = [(s, "使う", to, ", reward = 1") for s, to in pairwise(names)]
    assert solve(load(table(*rows))).values == pytest.approx(
        dict(zip(names, [4, 3, 2, 1, 0], strict=True))
    )


def test_numbers_as_names_and_the_optional_keys(load):
    world = load(
        'format = 1\nlayout = "chain"\nstates = [0, 1, 2]\nterminal = 0\nstart = [2]\nhorizon = 3\n'
        '[[transitions]]\nfrom = 2\naction = 1\nto = "1"\n'
        "[[transitions]]\nfrom = 1\naction = 1\nto = 0"
    )
    assert (world.base.states, world.horizon, world.name) == (("0", "1", "2"), 3, "w")
    assert isinstance(world.layout, Chain)


def test_a_slippery_map_turned_by_90_degrees(load):
    drawn = np.array([list(row) for row in ("S..#.", ".#m.C", "...#G")])
    cells = 'G = { reward = 5, terminal = true }\nm = { reward = -3 }\nC = { to = "start" }'

    def values(drawn):
        text = grid("\n".join(map("".join, drawn)), cells, "slip = 0.3\nstep_reward = -0.1")
        world = load(text, gamma=0.95)
        V = np.array([*map(solve(world).values.get, world.mdp.states), 0])
        return V[world.layout.cells]

    assert values(np.rot90(drawn)) == pytest.approx(np.rot90(values(drawn)))


def test_walking_into_a_wall_costs_a_step_even_from_a_marked_cell(load):
    world = load(grid("Sm", "m = { reward = -5 }", "step_reward = -1"), gamma=0)
    assert solve(world, policy="right").values == {"0,0": -5, "0,1": -1}


def test_a_jump_lands_evenly_on_its_targets(load):
    mdp = load(grid("SC#aa", 'C = { to = "a", reward = 2 }\na = { terminal = true }')).mdp
    jump = mdp.outcomes(mdp.pair_index(0, "right"))
    assert [mdp.states[s] for s in mdp.next_state[jump]] == ["0,3", "0,4"]
    assert (mdp.probability[jump].tolist(), mdp.reward[jump].tolist()) == ([0.5, 0.5], [2, 2])


def test_a_map_can_use_parameters(load):
    cells = 'G = { reward = "prize", terminal = true }'
    world = load("parameters = { prize = 4, p = 0.5 }\n" + grid("SG", cells, 'slip = "p"'), gamma=0)
    assert solve(world).start_value == pytest.approx(2)
    assert solve(world.changed(prize=6, p=0)).start_value == pytest.approx(6)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: indent(text, "\t  "),
        lambda text: text.replace("gamma", "Gamma").replace("reward =", "REWARD ="),
        lambda text: text.replace("step_reward =", "step-reward =").replace('"rest"', '"Rest"'),
        lambda text: text.replace('to = "good"', 'to = "GOOD"').replace(
            't = "good"', 't = "ｇood"'
        ),
        lambda text: text.replace("S...G", "Ｓ．．．Ｇ"),
        lambda text: text.replace(
            "#~~~#\nS...G\n.###.\n.mmm.", "# ~ ~ ~ #\nS . . . G\n. # # # .\n. m m m ."
        ),
    ],
)
def test_files_as_people_save_them(load, saved):
    for text in (MACHINE, BRIDGE):
        assert contents(load(saved(text))) == contents(load(text))


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (MACHINE, "gamma =", "gama =", "Unknown key 'gama'. Did you mean 'gamma'?"),
        (MACHINE, 'reward = "r', 'rewrd = "r', "transitions: entry 3: Unknown key 'rewrd'. Did"),
        (MACHINE, 'to = "scrap"', 'to = "scap"', "entry 5: to: Unknown state 'scap'. Did you mean"),
        (MACHINE, 'to = "scrap", ', "", "entry 5: The key 'to' is missing."),
        (MACHINE, '"1/3"', "true", "entry 5: probability: Expected a number or text in quotes"),
        (MACHINE, '"1/3"', "1/3", "Put a fraction in quotes"),
        (MACHINE, '"1/3"', '"1/0"', "'1/0' is not a finite number"),
        (MACHINE, '"1/3"', "-0.1", "action 'use'): probability: It must be a number from 0 to 1"),
        (MACHINE, '"1/3"', '"49/120"', "'worn', action 'use' has probabilities that sum to 1.075"),
        (MACHINE, '"1/3"', "\"__import__('os')\"", "is not a finite number"),
        (MACHINE, '= "p"', '= "rest"', 'has "rest" more than once'),
        (MACHINE, '= "repair"', '= "repiar"', "Did you mean 'repair'?"),
        (MACHINE, "reward = 1 ", "reward = nan ", "not 'nan'"),
        (MACHINE, "reward = 1 ", "reward = 1e300 ", "within ±1e+12"),
        (MACHINE, "p = 0.2", "p = 2", "parameters: 'p': It must be a number from 0 to 1"),
        (MACHINE, "p = 0.2", "p = 0.2, horizon = 3", "cannot name a parameter"),
        (MACHINE, "low =", "lo =", "'repair': Unknown key 'lo'. Did you mean 'low'?"),
        (MACHINE, "gamma = 0.9", "gamma = 0,9", "Write decimals with a point"),
        (MACHINE, "gamma = 0.9", "gamma = 1.1", "gamma must be a number from 0 to 1"),
        (MACHINE, "gamma = 0.9", "gamma = 0.9\nGAMMA = 1", "'gamma' is given twice"),
        (MACHINE, "gamma = 0.9", "format = 2\nnew = 1", "It is in format 2"),
        (MACHINE, "gamma = 0.9", "a = " + "[" * 5000, "nests too deeply"),
        (MACHINE, "gamma = 0.9", "horizon = 0x" + "f" * 4000, "number too long"),
        (MACHINE, 'start = "good"', "start = “good”", "straight quotes"),
        (
            MACHINE,
            '"worn", action = "fix"',
            '"Worn", action = "fix"',
            "'Worn' and 'worn' look like",
        ),
        (MACHINE, "gamma = 0.9", "gamma =\u00a00.9", "no-break space"),
        (MACHINE, 'start = "good"', 'start = "god"', "start: Unknown state 'god'"),
        (MACHINE, 'start = "good"', 'start = "scrap"', "cannot start in the terminal state"),
        (MACHINE, '["scrap"]', '["scrap", "worn"]', "A terminal state cannot have actions: 'worn'"),
        (MACHINE, '"fix"', '"\\u001b[2J"', "'\\x1b[2J' holds a control character"),
        (MACHINE, "Machine repair", "a\\u202eb", "holds a control character"),
        (MACHINE, MACHINE, "", "either transitions or a [grid]"),
        (BRIDGE, ".mmm.", ".mm.", "grid: map: Row 4 from the top has 4 cells, but the first has 5"),
        (BRIDGE, ".mmm.", ".mXm.", "Unknown character 'X' in cell 3,2"),
        (BRIDGE, ".mmm.", ".m m.", "Write . for floor"),
        (BRIDGE, "slip = 0.05", "slip = 2", "grid: slip: It must be a number from 0 to 1"),
        (BRIDGE, "slip = 0.05", "gamma = 0.9", "gamma belongs at the top"),
        (BRIDGE, "terminal = true", "terminl = true", "cells: 'G': Unknown key 'terminl'"),
        (BRIDGE, "terminal = true", 'terminal = true, to = "start"', "cannot both"),
        (BRIDGE, '"start"', '"strat"', "Did you mean 'start'?"),
        (BRIDGE, "m = {", "mud = {", "named by one character"),
        (BRIDGE, "gamma = 1", 'start = "1,1"', "Put S on the map"),
        (grid("G#"), "", "", "no cell to move from"),
        (grid(""), "", "", "map: It is empty"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_an_error_names_the_file_the_place_and_the_cause(load, text, old, new, message):
    with pytest.raises(InputError, match=r"w\.toml: ") as error:
        load(text.replace(old, new))
    assert message in str(error.value)
    assert str(error.value).isprintable()


@pytest.mark.parametrize(("side", "message"), [(1500, "Too many states"), (2500, "Too many char")])
def test_a_map_past_the_limit(load, side, message):
    with pytest.raises(InputError, match=message):
        load(grid("\n".join(["." * side] * side)).replace('"""', "'''"))


PIECES = [
    *'"\'=,.#[]{}\n -SG~', '"""', '"rest"', '"p"', '"start"', '"\\u0007"', '"\\u0000"', '""', "[]",
    "{}", "nan", "-inf", "1e999", "9" * 400, "true", "0", "-1", "1979-05-27", '"1/0"', '"あ"',
    "[[1]]", '["a"]', "{ default = 1 }", '"m"', '" "',
]  # fmt: skip


@pytest.mark.parametrize("text", [MACHINE, BRIDGE], ids=["table", "map"])
def test_a_damaged_file_gives_a_world_or_a_message(load, text):
    rng, loaded = random.Random(0), 0
    words = re.split(r"(\"[^\"\n]*\"|[-\w.]+)", re.sub(r"# .*", "", text))
    for _ in range(400):
        damaged = words.copy()
        for _ in range(rng.randint(1, 2)):
            damaged[rng.randrange(len(words))] = rng.choice([*PIECES, *words[1::8]])
        try:
            mdp = load("".join(damaged)).mdp
        except InputError as error:
            message = str(error)
        else:
            loaded += 1
            message = "".join(mdp.states + mdp.actions)
            assert np.bincount(mdp.outcome_pair, mdp.probability) == pytest.approx(1)
        assert message.isprintable()
    assert 0 < loaded < 400


def test_the_manual_shows_the_example_files_as_they_are():
    page = (EXAMPLES.parent / "worlds.md").read_text(encoding="utf-8")
    assert re.findall(r"```toml\n(.*?)```", page, re.DOTALL) == [MACHINE, BRIDGE]


def test_a_name_holds_nothing_that_csv_or_svg_would_lose(load):
    assert load(table(("\u2009a\u2003", "go", "end", ""))).mdp.states == ("a", "end")
    with pytest.raises(InputError, match="control character"):
        load(table(("a\uffff", "go", "end", "")))


EXITS = "G = { reward = 1, exit = true }\nH = { reward = -1, exit = true }"


def test_an_exit_pays_one_action_after_it_is_entered(load):
    world = load(grid("...G\n.#.H\nS...", EXITS, "slip = 0.2"), gamma=0.9)
    solution = solve(world)
    found = [solution.values[cell] for cell in ("0,0", "0,1", "0,2", "0,3", "2,0", "done")]
    assert found == pytest.approx([0.644969, 0.744380, 0.847766, 1, 0.490684, 0], abs=1e-6)
    assert solution.policy["1,3"] == "exit"
    assert solve(load(grid("SG", EXITS, "step_reward = -0.25"))).start_value == 0.75


@pytest.mark.parametrize(("keys", "value"), [('bump = "cell"', -1.538462), ("", 0.769231)])
def test_what_a_bump_pays(load, keys, value):
    cells = "B = { reward = -1 }\nG = { reward = 1, terminal = true }"
    world = load(grid("BG", cells, keys), gamma=0.9)
    assert solve(world, policy="random").values["0,0"] == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("also", ["terminal = true", 'to = "start"'])
def test_an_exit_does_nothing_else(load, also):
    with pytest.raises(InputError, match="both"):
        load(grid("SG", f"G = {{ exit = true, {also} }}"))


def thirds(p):
    return table(*(("a", "go", "end", f", probability = {p}, reward = {r}") for r in (0, 3, 6)))


@pytest.mark.parametrize("p", [0.333, 0.333333, 0.3336])
def test_rounded_probabilities_are_normalised(load, p):
    assert solve(load(thirds(p))).values["a"] == pytest.approx(3, abs=1e-12)


def test_a_sum_further_off_suggests_fractions(load):
    with pytest.raises(InputError, match=r"state 'a', action 'go'.* 0\.99, not 1.*1/3.*\"rest\""):
        load(thirds(0.33))


PROCESS = """
terminal = "end"
start = { a = 0.9, B = 0.1 }
parameters = { p = 0.25 }
transitions = [
  { from = "a", to = "b", probability = "p", reward = 4 },
  { from = "a", to = "end", probability = "1 - p" },
  { from = "b", to = "end", reward = 8 },
  { from = "end", to = "end" },
]
"""


def test_a_reward_process_as_a_textbook_draws_it(load):
    world = load(PROCESS)
    assert world.mdp.terminal.tolist() == [False, False, True]
    assert solve(world).start_value == pytest.approx(0.9 * 3 + 0.1 * 8)
    assert solve(world.changed(p=1)).values["a"] == 12
    by_p = load(PROCESS.replace("0.9, B = 0.1", '"rest", b = "1-p"'))
    assert by_p.mdp.start.tolist() == [0.25, 0.75, 0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("B = 0.1", "b = 0.2", "start: The probabilities sum to 1.1"),
        ("B = 0.1", "A = 0.1", "given twice"),
        ("B = 0.1", "end = 0.1", "cannot start in the terminal"),
        ('to = "end" }', 'to = "end", reward = 1 }', "terminal state cannot have actions"),
        ('to = "b",', 'to = "b", action = "go",', "entry 2: The key 'action' is missing"),
        ("1 - p", "1-q", "Unknown parameter 'q'"),
    ],
)
def test_mistakes_in_a_reward_process(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(PROCESS.replace(old, new))


def test_a_fixed_word_may_be_in_any_case_and_a_wrong_one_is_told_the_choices(load):
    assert isinstance(load(f'layout = "Chain"\n{MACHINE}').layout, Chain)
    assert load(grid("S.G", keys='bump = "ＣＥＬＬ"')).map.bump == "cell"
    with pytest.raises(InputError, match=r"layout: Unknown choice 'row'.*chain and list"):
        load(f'layout = "row"\n{MACHINE}')


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("w.toml", grid("S.G\n.."), "1 行目は 3 マスですが、上から 2 行目は 2 マスです。"),
        ("w.toml", grid("S?G"), "マス 0,1（上から 1 行目）の文字 '?' は定義されていません。"),
        ("w.toml", "gamma　= 1", "引用符の外のスペースと記号は、半角にしてください。"),
        (
            "w.toml",
            "transitions = [{ from = 1.5 }]",
            "1 番目: from: 整数 か 引用符で囲んだ文字列が",
        ),
        ("w.toml", "transitions = [3]", "{table} の形の表が必要ですが、整数になっています。"),
        ("w.toml", table(("a", "go", "end", ", probability = 2")), "この項目 に '2.0' は"),
        ("w.csv", "s,a,sp,p,r\nA,go,B,0.5,1", "行動 'go' の確率の和が、1 ではなく 0.5 です。"),
        ("w.csv", "状態,報酬,次の状態\nA,,B", "2 行目: reward の列が空です。"),
        ("w.csv", "状態,次の状態\nA,B", "reward の列がありません。"),
    ],
)
def test_a_mistake_in_a_file_is_told_in_japanese(tmp_path, name, text, said):
    (tmp_path / name).write_text(text, "utf-8")
    language.use("ja")
    with pytest.raises(InputError, match=re.escape(said)):
        load_world(tmp_path / name)
