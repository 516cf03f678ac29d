"""A recipe holds all that the compiled code reads, and nothing that varies by itself."""

import pickle
import subprocess
import sys
from textwrap import dedent
from types import ModuleType

import pytest

from core.compiled.packing import Layout
from core.compiled.recipe import edition, recipe
from core.parts import Part


def ordered(text):
    """For a part whose `play` is f, as a notebook makes it, with no file behind it."""
    scope = {"__name__": "cell"}
    exec(dedent(text), scope)
    return recipe(Layout(type("Root", (Part,), {"play": scope["f"]}), ()), True)[1:]


@pytest.mark.parametrize(
    "text",
    [
        "def f(): return {}",
        "K = {}\ndef f(): return K",
        "K = (0, ({}, 0))\ndef f(): return K[1][0]",
        "import numpy\nK = numpy.arange(5000) == 2000 + {}\ndef f(): return K.argmax() - 2000",
        "def g(k={}): return k\ndef f(): return g()",
        "def g(*, k={}): return k\ndef f(): return g()",
        "K = {}\ndef g(n): return f(n - 1) if n else K\ndef f(n=2): return g(n)",
        "K = {}\ndef f(): return [K for _ in range(2)][0]",
        "import numpy\nK = numpy.eye(3)\ndef f(): return len(K[:{}, 0:]) + len(K[3:])",
        "def make(k): return lambda: k\nf = make({})",
        "import types\nm = types.ModuleType('code2')\nm.m, m.K = m, {}\ndef f(): return m.K",
        "import enum\nclass E(enum.IntEnum): A = {}\ndef f(): return E.A",
        "import typing\nclass P(typing.NamedTuple): a: int = {}\ndef f(): return P().a",
        "import math\ng = [0, math.floor, math.ceil][{}]\ndef f(): return g(1.5)",
        "import numpy\ng = [0, numpy.floor, numpy.ceil][{}]\ndef f(): return g(1.5)",
        "import numba\n@numba.njit\ndef g(): return {}\ndef f(): return g()",
    ],
)
def test_it_carries_values_that_are_in_no_file(text):
    one, again, two = (ordered(text.format(k)) for k in (1, 1, 2))
    assert one == again
    assert [pickle.loads(x).cls.play() for x in (one, two)] == [1, 2]


@pytest.mark.parametrize(
    "edit",
    [
        "Inner.K = 2",
        "Base.f = lambda self: 2",
        "Inner.f = lambda self: 2",
        "g = math.ceil",
        "MODE = 'b'",
        "TABLE[0] = 1",
        "helper.__defaults__ = (2,)",
    ],
)
def test_an_edit_of_what_a_part_reads_makes_another_edition(edit):
    text = """
        import math, numpy
        g, MODE, TABLE = math.floor, "a", numpy.zeros(2)
        def helper(k=1): return g(k) + len(MODE) + TABLE[0]
        class Base(Part):
            def f(self): return self.K + helper()
        class Inner(Base): K = 1
        class Root(Part):
            def play(self): return self.inner.f()
        """
    exec(dedent(text), scope := {"__name__": "cell", "Part": Part})
    layout = Layout(scope["Root"], (("inner", Layout(scope["Inner"], ())),))
    before = edition(layout)
    assert edition(layout) == before
    exec(edit, scope)
    assert edition(layout) != before


@pytest.mark.parametrize("prefix", ["/a/link/to/python", "/"])
def test_the_standard_library_is_known_wherever_python_says_that_it_lies(prefix, monkeypatch):
    """Python may be reached through a link, or lie above the user's own `code.py`."""
    monkeypatch.setattr(sys, "base_prefix", prefix)
    monkeypatch.setitem(sys.modules, "code", own := ModuleType("code"))
    own.__file__, own.K = "/homework/code.py", 2.5
    sent = ordered("import code\nfrom math import floor\ndef f(): return floor(code.K)")
    own.K = 0
    assert pickle.loads(sent).cls.play() == 2


def test_what_could_not_be_compiled_is_left_out():
    layout = pickle.loads(ordered("import threading\nK = threading.Lock()\ndef f(): return K"))
    with pytest.raises(NameError, match="K"):
        layout.cls.play()


def test_each_learner_has_its_own_and_it_is_the_same_in_every_process():
    script = """
        import hashlib, sys, core
        from core.compiled.packing import Packed
        from core.compiled.recipe import recipe
        from core.engine.course import Course
        from core.learners import LEARNERS

        for name in sorted(LEARNERS, reverse=sys.argv[1] == "later"):
            run = core.Run(core.load_world("corridor"), name)
            if sys.argv[1] == "later":
                [run.step() for _ in range(20)]
                run = run.copy()
            layout = Packed(Course(run.loop, [0, 0, 0])).layout
            print(hashlib.sha256(recipe(layout, False)).hexdigest(), name)
        """
    first, later = (
        subprocess.check_output([sys.executable, "-c", dedent(script), when], text=True).split("\n")
        for when in ("first", "later")
    )
    assert sorted(first) == sorted(later)
    assert len({line[:64] for line in first}) == len(first) > 20
