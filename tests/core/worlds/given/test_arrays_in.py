"""P and R, against the forest of the MDP toolboxes and against plain value iteration."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import core
from core import InputError, World, load_world, solve

P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]], float)
FOREST = pytest.approx([26.244, 29.484, 33.484], abs=1e-5)
R3 = np.repeat(R.T[:, :, None], 3, axis=2)


def changed(array, place, value):
    array = array.copy()
    array[place] = value
    return array


@pytest.mark.parametrize(
    ("p", "r", "order"),
    [
        (P, R, None),
        (P.tolist(), R.tolist(), None),
        (P.astype(np.float32), R3, None),
        (P.transpose(1, 0, 2), R3.transpose(1, 0, 2), "sas"),
        (P.transpose(1, 2, 0), R, "ssa"),
        ([sparse.csr_matrix(p) for p in P], R, None),
        ([sparse.csc_array(p) for p in P], [sparse.lil_matrix(r) for r in R3], None),
        (np.array([sparse.coo_matrix(p) for p in P]), R3, None),
        (sparse.coo_array(P), sparse.csr_array(R), None),
        ([[[Fraction(str(x)) for x in row] for row in p] for p in P], R, None),
    ],
)
def test_the_forest_in_every_form(p, r, order):
    assert solve(World.from_arrays(p, r, gamma=0.9, order=order)).V == FOREST


@pytest.mark.parametrize("seed", range(9))
def test_random_arrays_against_value_iteration(seed):
    rng = np.random.default_rng(seed)
    p = rng.random((4, 30, 30)) * (rng.random((4, 30, 30)) < 0.2) + np.eye(30)[::-1] / 9
    p /= p.sum(axis=2, keepdims=True)
    r = rng.normal(size=[(30,), (30, 4), p.shape][seed % 3])
    if r.ndim == 2:
        r[::3, 1] = -np.inf
    mean, V = (p * r).sum(axis=2) if r.ndim == 3 else r.T, np.zeros(30)
    for _ in range(200):
        V = (mean + 0.8 * p @ V).max(axis=0)
    given = [sparse.csr_array(x) for x in p] if seed % 2 else p
    assert pytest.approx(V) == solve(World.from_arrays(given, r, gamma=0.8)).V


def test_a_sparse_world_is_never_made_dense():
    n = 100_000  # 80 GB if it were
    step = sparse.eye_array(n, k=1)
    world = World.from_arrays([step], [-step])
    assert (len(world.mdp.reward), world.mdp.terminal.nonzero()[0].tolist()) == (n - 1, [n - 1])


def test_as_many_actions_as_states_is_read_as_documented_and_says_so():
    p, r = [[[0, 1], [0, 1]], [[1, 0], [1, 0]]], [0, 1]  # action 0 leads to 1, and action 1 to 0
    with pytest.warns(UserWarning, match='order="sas"'):
        assert pytest.approx([1, 2]) == solve(World.from_arrays(p, r, gamma=0.5)).V
    assert pytest.approx([2 / 3, 4 / 3]) == solve(World.from_arrays(p, r, 0.5, order="sas")).V


def test_names_start_and_barred_actions():
    names = {"states": ["young", "mid", "old"], "actions": ["wait", "cut"]}
    r = changed(R, (2, 0), -np.inf)
    for start in ({"young": 0.9, "old": 0.1}, [0.9, 0, 0.1], ["young"] * 9 + [2]):
        world = World.from_arrays(P, r, 0.9, start=start, **names)
        assert world.mdp.start == pytest.approx([0.9, 0, 0.1])
    assert list(solve(world).q["old"]) == ["cut"]
    rows = P.transpose(1, 0, 2).tolist()
    rows[2][0] = None
    others = (
        World.from_arrays(rows, R, 0.9, order="sas", **names),
        World.from_arrays(changed(P, (0, 2), 0), changed(R3, (0, 2), -np.inf), 0.9, **names),
    )
    assert all(solve(other).q == solve(world).q for other in others)


@pytest.mark.parametrize(
    ("last", "terminal"), [([0, 0, 1], None), ([0, 0, 0], None), ([1, 0, 0], [False, False, True])]
)
def test_ways_to_write_a_terminal_state(last, terminal):
    world = World.from_arrays([[0.5, 0.5, 0], [0, 0, 1], last], [1, 2, 0], terminal=terminal)
    assert pytest.approx([4, 2, 0]) == solve(world).V
    assert world.mdp.start.tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"P": changed(P, (1, 2, 0), 0.9)},
            "state '2', action '1' has probabilities that sum to 0.9",
        ),
        ({"P": changed(P, (1, 2, 0), 0)}, "state '2', action '1' .* sum to 0. To bar"),
        ({"P": changed(P, (0, 1, 1), np.nan)}, "state '1', action '0' has the probability nan"),
        ({"R": changed(R, (1, 0), np.inf)}, "state '1', action '0' has the reward inf"),
        ({"R": changed(R, 1, -np.inf)}, "listed as terminal: '1'"),
        ({"P": P.transpose(1, 0, 2)}, "give the order 'sas'"),
        ({"R": R.T}, "Transpose it"),
        ({"R": [0, 0, 1], "terminal": 2}, "never be paid"),
        ({"P": "P"}, "array of numbers"),
        ({"P": [[[1], [1, 0]]]}, "equal length"),
        ({"R": None}, "array of numbers"),
        ({"R": R * 1j}, "array of numbers"),
        ({"states": "abc"}, "states must be a list"),
        ({"states": [1, "1", 2]}, "Two states have the name '1'"),
        ({"actions": ["wait"]}, "P has 2 actions"),
        ({"start": [0.5, 0.2, 0.2]}, "start: The probabilities sum to 0.9"),
        ({"start": 0, "states": [1, 2, 3]}, "Unknown state '0'"),
        ({"order": "as"}, "Unknown order"),
        ({"gamma": 2}, "gamma must be"),
    ],
)
def test_an_error_names_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        World.from_arrays(**{"P": P, "R": R, **given})


def test_a_bare_mdp_goes_wherever_a_world_does():
    mdp = World.from_arrays(P, R, 0.9).mdp
    assert core.iterate(mdp, "value-iteration").solution.V == FOREST
    assert list(core.Run(mdp, "q-learning").report().exact.values()) == FOREST
    assert core.Setup.of(mdp).world.from_python
    assert core.compare(mdp, ["q-learning"], seeds=2, steps=20).learners[0].samples[-1] == 20


def test_a_saved_world_opens_as_it_was(tmp_path):
    names = ['a "b"', "B\\", "木"]
    world = World.from_arrays(P / 3 * 3, R / 7, 0.9, states=names, start=[0.25, 0.75, 0])
    world.changed(horizon=5).save(tmp_path / "w.toml")
    again = load_world(tmp_path / "w.toml")
    assert solve(again).values == solve(world.changed(horizon=5)).values
    assert again.base.start.tolist() == [0.25, 0.75, 0]
    with pytest.raises(InputError, match="exists"):
        world.save(tmp_path / "w.toml")


def test_an_npz_file(tmp_path):
    np.savez_compressed(tmp_path / "f.npz", P=P, r=R, states=["a", "b", "c"], start="b", V=R)
    world = load_world(tmp_path / "f.npz", gamma=0.9)
    assert (solve(world).V, world.mdp.start[1], world.from_python) == (FOREST, 1, False)
    assert world.notes == ("Arrays that are not read: 'V'.",)
    np.savez(tmp_path / "cube.npz", P=[[[0, 1], [0, 1]], [[1, 0], [1, 0]]], R=[0, 1], gamma=0.5)
    with pytest.raises(InputError, match="in doubt"):
        load_world(tmp_path / "cube.npz")
    world = load_world(tmp_path / "cube.npz", order="sas")
    assert pytest.approx([2 / 3, 4 / 3]) == solve(world).V
    assert pytest.approx([1, 2]) == solve(world.changed(order="ass")).V


def test_an_npz_file_is_never_unpickled(tmp_path, monkeypatch):
    np.savez(tmp_path / "objects.npz", P=np.array([sparse.csr_array(p) for p in P]), R=R)
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps({"P": P, "R": R}))
    (tmp_path / "cut.npz").write_bytes((tmp_path / "objects.npz").read_bytes()[:99])
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("It was unpickled."))
    for name in ("objects", "pickle", "cut"):
        with pytest.raises(InputError, match="plain arrays"):
            load_world(tmp_path / f"{name}.npz")


def test_a_file_of_an_unknown_kind_is_told_the_kinds(tmp_path):
    (tmp_path / "w.json").write_text('{"P": []}')
    with pytest.raises(InputError, match=r"\.toml.*\.csv.*\.npz.*\.py"):
        load_world(tmp_path / "w.json")


def test_an_npz_file_of_data_from_matlab(tmp_path):
    np.savez(
        tmp_path / "f.npz",
        P=P.transpose(1, 0, 2),
        R=R,
        gamma=[[0.9]],
        order=b"SAS",
        states=[[b"young "], [b"middle"], [b"old   "]],
        actions=["wait", "cut "],
        start=[[0.0], [1], [0]],
    )
    mdp = load_world(tmp_path / "f.npz").mdp
    assert (mdp.states, mdp.actions) == (("young", "middle", "old"), ("wait", "cut"))
    assert (solve(mdp).V, mdp.start[1]) == (FOREST, 1)


@pytest.mark.parametrize(("name", "meant"), [("discount", "gamma"), ("Terminals", "terminal")])
def test_an_array_that_is_nearly_named_right_is_not_passed_over(tmp_path, name, meant):
    np.savez(tmp_path / "f.npz", P=P, R=R, **{name: 0})
    with pytest.raises(InputError, match=f"{name}.*name it {meant}"):
        load_world(tmp_path / "f.npz")
