"""The rate that play really reaches, which a slow learner keeps below the speed that is set."""

import math

WINDOW = 1.0  # seconds over which it is measured
GAP = 0.5  # seconds without a frame: play was paused, or a dialog was open
ENOUGH = 0.9  # of the speed that is set, from which it counts as reached


class RealSpeed:
    def __init__(self) -> None:
        self.limit = math.inf  # steps a second, to two digits
        self._began: float | None = None
        self._lost, self._noted = 0.0, -math.inf

    def note(self, now: float, speed: float, lost: float | None) -> None:
        """Call in each frame of play, with the seconds' worth of steps that were just given up.

        While a step is under way that is not known, and `lost` is None.
        """
        if now - self._noted > GAP:
            self._began = None
        self._noted = now
        if lost is None:
            return
        self._lost += lost
        if self._began is not None:
            if now - self._began < WINDOW:
                return
            share = max(0, 1 - self._lost / (now - self._began))
            self.limit = float(f"{share * speed:.2g}") if share < ENOUGH else math.inf
        self._began, self._lost = now, 0.0
