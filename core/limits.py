"""The largest inputs that valuelab accepts. Past these it refuses before it starts the work."""

from core.errors import InputError

STATES = 2_000_000
TRANSITIONS = 30_000_000
HORIZON = 100_000
CUTOFF = 10_000_000  # steps in one episode
STEPS = 10**15  # steps, episodes or sweeps asked for at once
LEARNERS = 32  # side by side
SEEDS = 100_000
CHECKPOINTS = 10_000
MEASUREMENTS = 10_000_000  # seeds × checkpoints × learners: each takes up to 80 bytes
THREADS = 256
MAGNITUDE = 1e12  # of a reward or an initial value: sums of these stay far from overflow
SAVED_MOVES = 1_000_000  # in the experience that x saves: about as many as a spreadsheet holds
FILE_BYTES = 100 * 2**20
SCREENS = 5_000  # in a lesson: one for each press of "next"
LESSON_STEPS = 10**10  # of all its learners together
LESSON_TRANSITIONS = 30_000_000  # of the world, for each learner and screen: each is kept ready
GAP_TIMES = 20_000  # in a lesson's made-up run, each drawn as a dot
CAPTION = 1_000  # columns


def check(what: str, count: int, limit: int) -> None:
    """Refuse a count that is past its limit."""
    if count > limit:
        shown = f"{count:,}" if count < 10**18 else "more than 10^18"
        raise InputError(f"Too many {what}: {shown}. The limit is {limit:,}.")
