"""Machine code kept on disk. The cache may change the time taken, and nothing else.

An entry is one file, named by a digest of all that went into it, written whole or not at all, and
checked when it is read. There is no index to share, so any number of processes may use the folder
at once. Whatever goes wrong with it, the code is simply compiled.
"""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from core.errors import InputError
from core.files import new_file

ENTRIES = 500  # past this many, those that were used longest ago are deleted
CHECKSUM = 32  # bytes, at the head of an entry
NAME = "valuelab-machine-code"


def folder() -> Path:
    try:
        return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path().expanduser(), NAME)
    except RuntimeError:  # the user has no home, as in some containers, so nothing is kept
        return Path(os.devnull, NAME)


def copy_to(root: Path) -> None:
    """Start a cache, with what is compiled so far, for processes whose NUMBA_CACHE_DIR is root."""
    with suppress(OSError):
        shutil.copytree(folder(), root / NAME)


def read(key: str) -> bytes | None:
    try:
        entry = (folder() / key).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(folder() / key)  # so that `_prune` keeps it
    code = entry[CHECKSUM:]
    return code if entry[:CHECKSUM] == _checksum(key, code) else None


def make_folder() -> None:
    """`write` does not: it may come after a temporary folder has been removed."""
    with suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)


def write(key: str, code: bytes) -> None:
    _prune()
    with suppress(InputError), new_file(folder() / key, replace=True) as draft:
        draft.write_bytes(_checksum(key, code) + code)


def _checksum(key: str, code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + code).digest()


def _prune() -> None:
    """Make room for one more entry. Drafts that a killed process left go in their turn."""
    with suppress(OSError):  # another process is doing the same
        newest_first = sorted(folder().iterdir(), key=lambda path: -path.stat().st_mtime_ns)
        for path in newest_first[ENTRIES - 1 :]:
            path.unlink()
