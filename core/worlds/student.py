"""The student MDP, from the second of David Silver's lectures on reinforcement learning."""

from core.mdp import MDP, Row
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Chain
from core.worlds.world import Blueprint


def build(pub: float) -> tuple[MDP, Chain]:
    rows = [
        Row("class1", "study", "class2", reward=-2),
        Row("class1", "facebook", "facebook", reward=-1),
        Row("facebook", "facebook", "facebook", reward=-1),
        Row("facebook", "quit", "class1"),
        Row("class2", "study", "class3", reward=-2),
        Row("class2", "sleep", "sleep"),
        Row("class3", "study", "sleep", reward=10),
        *(Row("class3", "pub", f"class{i}", p, pub) for i, p in ((1, 0.2), (2, 0.4), (3, 0.4))),
    ]
    line = ["facebook", "class1", "class2", "class3", "sleep"]
    return MDP.from_rows(rows, terminal=["sleep"], start=["class1"], states=line), Chain()


STUDENT = Blueprint(
    "student",
    "Pass three classes, or give in to Facebook and the pub.",
    build,
    parameters=(Option("pub", 1.0, "the reward for going to the pub", -10, 10, step=0.5),),
    demo=Demo(("evaluation",)),
)
