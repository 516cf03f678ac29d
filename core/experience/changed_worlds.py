"""Moves that were really made, though not in the world that they are read in.

When a reward changes during a run, no single world can make all its moves. So that they can be
told from typing mistakes, such a file gets a checksum in each row. Version 0.1.0 wrote none, but
the replay that it saved beside the file names the worlds that the run went through.
"""

import tomllib
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from core import limits
from core.errors import InputError
from core.files import read_text
from core.worlds.world import World

CHECK = "check"  # the heading of the checksums


def checksum(state: str, action: str, reward: float, next_state: str) -> str:
    """A spreadsheet may keep only six digits of the reward. The letter stops it seeing a number."""
    move = f"{state}\n{action}\n{reward + 0.0:.6g}\n{next_state}"
    return f"c{zlib.crc32(move.encode()):08x}"


class ReplayWorlds:
    """The worlds of the replay beside an experience file, if there is one, built one at a time."""

    def __init__(self, world: World, file: Path) -> None:
        self._world, self._file = world, file
        self._settings: list[dict[str, Any]] | None = None
        self._built: World | None = None  # from the first of the settings

    def __iter__(self) -> Iterator[World]:
        """Each once, from the one that was last left off at: the next rows are likely its own."""
        if self._settings is None:
            self._settings = self._read()
        for _ in range(len(self._settings)):
            with suppress(InputError):
                self._built = self._built or self._world.remade(self._settings[0])
            if self._built is not None and self._built.mdp.same_shape(self._world.mdp):
                yield self._built
            self._settings.append(self._settings.pop(0))
            self._built = None

    def _read(self) -> list[dict[str, Any]]:
        replay, found = self._file.with_name("replay.toml"), []
        if not (self._file.name.startswith("experience") and replay.is_file()):
            return []
        defaults = dict.fromkeys(option.name for option in self._world.blueprint.parameters)
        now = defaults
        # If the replay was edited into another form, keep the settings found so far.
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            for scene in tomllib.loads(read_text(replay))["scene"][: limits.SCREENS]:
                given = {k: v for k, v in scene.get("set", {}).items() if k in defaults}
                now = defaults if "world" in scene else now
                now = now | {name: None if v == "" else v for name, v in given.items()}
                if now not in found:
                    found.append(now)
        return found if len(found) > 1 else []
