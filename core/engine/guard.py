"""Errors in a user's agent, reported by the user's own line and the move at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb

from core.compiled.rules import refuse_contents
from core.engine.loop import IllegalAction, Loop
from core.mdp import MDP
from core.own.errors import FAILURES, AgentError, Attempt, blame, place_of
from core.text import listing


@contextmanager
def guarded(loop: Loop, mdp: MDP) -> Iterator[None]:
    """Inside, the agent may be called. What a user's code raises becomes an AgentError."""
    agent, c = loop.agent, loop.cursor
    if not agent.is_own:
        yield
        return
    try:
        with agent.playing():
            yield
        if agent.compiles:
            refuse_contents(agent)
    except IllegalAction:
        offered = [f"{a} ({mdp.action_name(pair)})" for a, pair in enumerate(mdp.pairs(c.s))]
        problem = f"act returned {c.a}, but state {mdp.states[c.s]} offers {listing(offered)}."
        move = Attempt(mdp, c.s, step=c.steps + 1)
        raise AgentError(problem, place_of(agent.act), str(move)) from None
    except FAILURES as error:
        acting = any(
            frame.f_code is Loop.step.__code__ for frame, _ in walk_tb(error.__traceback__)
        )
        move = Attempt(mdp, c.s, c.a, c.r, c.s2, c.steps)
        fault = blame(error, Attempt(mdp, c.s, step=c.steps + 1) if acting else move)
        # If none of the user's lines raised, it was what `act` returned.
        place = fault.place or (place_of(agent.act) if acting and agent.compiles else None)
        raise AgentError(fault.problem, place, fault.move) from error
