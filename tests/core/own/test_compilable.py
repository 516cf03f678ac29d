"""A user's class that is built from our tables."""

import numpy as np
import pytest

import core
from core import InputError, Run, load_world

CORRIDOR = load_world("corridor")
SOURCE = """
import math, random
import numpy as np
from core import ActionValues, Agent, EpsilonGreedy, compilable
BONUS = 0.0

@compilable
class Mine(Agent):
    Q: ActionValues
    policy: EpsilonGreedy
    gamma: float
    n: int = 0
    {field}
    def prepare(self, task):
        {prepare}
    def act(self, s):
        return self.policy.sample(self.Q, s, self.rng)
    def learn(self, s, a, r, s2, done):
        self.n += 1
        {line}
        self.Q.move_toward(s, a, r + BONUS + self.gamma * self.Q.max(s2))
"""


@pytest.fixture
def mine(tmp_path):
    def write(line="pass", field="", prepare="pass"):
        (tmp_path / "hw.py").write_text(SOURCE.format(line=line, field=field, prepare=prepare))
        return f"{tmp_path / 'hw.py'}:Mine"

    return write


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("r = max([r, 0])", "makes a list"),
        ("r = max([self.Q[s, b] for b in range(2)])", "makes a list"),
        ("seen = {s: r}", "a dict"),
        ("r += np.random.random()", "self.rng"),
        ("r += random.random()", "self.rng"),
        ("print(r)", r"print\(\)"),
        ("super().learn(s, a, r, s2, done)", r"super\(\)"),
        ("self.last = r", "Declare last"),
        ("r = np.exp(r)", "NumPy's exp"),
        ("r = r ** 3", "last digits"),
        ("r = math.hypot(r, 1)", "last digits"),
        ("r = math.gamma(r)", "last digits"),
        ("r = math.lgamma(r)", "last digits"),
        ("r = round(abs(r), 2)", "last digits"),
        ("r = round(r, ndigits=2)", "last digits"),
        ("r = self.x.sum()", "as a loop"),
    ],
)
def test_code_that_cannot_compile_is_refused_at_once(mine, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        Run(CORRIDOR, mine(line))
    assert str(error.value).endswith(f"hw.py, line 20: {line}")


@pytest.mark.parametrize(
    "parts",
    [
        {"prepare": "self.seen = {}"},
        {"prepare": "self.seen = ([],)"},
        {"prepare": "self.seen = np.zeros(3, np.float32)"},
        {"field": "seen = []"},
    ],
)
def test_what_would_not_be_taken_back_is_refused_by_name(mine, parts):
    with pytest.raises(InputError, match=r"Mine\.seen is "):
        Run(CORRIDOR, mine(**parts))


@pytest.mark.parametrize(
    ("fault", "name"), [("self.Q[s, 2]", "IndexError"), ("min(0.0, math.log(0 * s))", "ValueError")]
)
def test_a_fault_in_compiled_code_is_the_one_that_python_finds(mine, interpreted, fault, name):
    spec = mine(f"if self.rng.random() < 0.001: r = {fault}")
    slow, fast, said = Run(CORRIDOR, spec), Run(CORRIDOR, spec), []
    with interpreted(), pytest.raises(InputError) as error:
        slow.advance(steps=10**5)
    said.append(str(error.value))
    assert fast.compile()
    with pytest.raises(InputError, match=rf"{name}.*\n.*line 20") as error:
        fast.advance(steps=10**5)
    assert said == [str(error.value)]
    assert slow.values == fast.values


def test_rounding_to_a_whole_number_is_allowed(mine):
    run = Run(CORRIDOR, mine("r = min(round(max(r / 4, 0)), 5)"), alpha=1, paths=["3 goal"])
    run.advance()
    assert run.values["3"] == 2


def test_the_extremes_of_an_array_compile(mine, interpreted):
    line = "self.x[s, a] += r - 0.1; r += self.x[s].max() + np.min(self.x[:, a]) + self.x.min()"
    spec = mine(line, prepare="self.x = np.zeros((9, 2))")
    slow, fast = Run(CORRIDOR, spec), Run(CORRIDOR, spec)
    with interpreted():
        slow.advance(steps=200)
    assert fast.compile()
    fast.advance(steps=200)
    assert fast.values == slow.values


def test_a_whole_number_is_never_given_a_rounded_float(mine):
    with pytest.raises(InputError, match=r"Declare it as a float.\n.*line 20: self.n \+= 0.5"):
        Run(CORRIDOR, mine("self.n += 0.5")).compile()


def test_a_constant_that_changes_during_a_run_takes_effect(mine, interpreted):
    def values(compiled):
        run = Run(CORRIDOR, mine())
        for bonus in (0.0, 1.0, 0.0):
            run.learner.learn.__globals__["BONUS"] = bonus
            assert run.compile() == compiled
            run.advance(steps=100)
        return run.values

    with interpreted():
        slow = values(compiled=False)
    assert values(compiled=True) == slow


def test_a_changed_first_value_is_taken_up(mine):
    cls = Run(CORRIDOR, mine()).learner
    cls.n = 5
    assert Run(CORRIDOR, cls).agent.n == 5


def test_check_says_that_it_takes_plain_classes(mine):
    with pytest.raises(InputError, match="takes a plain class"):
        core.check(mine())


def test_a_constant_too_large_to_compile_in_is_refused(mine):
    cls = Run(CORRIDOR, mine("r += TABLE[s]")).learner
    cls.learn.__globals__["TABLE"] = np.zeros(200_000)
    with pytest.raises(InputError, match="over a megabyte must be a field"):
        Run(CORRIDOR, cls).compile()
