"""The folder of machine code gives back what was written, or nothing."""

import errno
import os
from pathlib import Path

import pytest

from core.compiled import cache

CODE = bytes(range(256)) * 4


@pytest.fixture(autouse=True)
def empty(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    cache.make_folder()


def test_a_damaged_or_renamed_entry_is_not_read():
    cache.write("key", CODE)
    assert (cache.read("key"), cache.read("other")) == (CODE, None)
    entry = cache.folder() / "key"
    whole = entry.read_bytes()
    for damaged in (b"", whole[:500], whole[:500] + b"\xa5\x5a" + whole[502:]):
        entry.write_bytes(damaged)
        assert cache.read("key") is None
    (cache.folder() / "other").write_bytes(whole)
    assert cache.read("other") is None


def test_a_user_with_no_home_has_no_cache(tmp_path, monkeypatch):
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.chdir(tmp_path / "cache")
    cache.make_folder()
    cache.write("key", CODE)
    assert cache.read("key") is None
    assert [path.name for path in Path().iterdir()] == [cache.NAME]


def test_a_full_disk_leaves_nothing(monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    cache.write("key", CODE)
    assert not list(cache.folder().iterdir())


def test_a_folder_that_has_been_removed_is_not_made_again():
    cache.folder().rmdir()
    cache.write("key", CODE)
    assert not cache.folder().exists()


def test_another_process_may_write_the_same_entry_meanwhile(monkeypatch):
    write = Path.write_bytes

    def overtaken(path, data):
        monkeypatch.setattr(Path, "write_bytes", write)
        write(path, data[:100])
        assert cache.read("key") is None
        cache.write("key", CODE)
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", overtaken)
    cache.write("key", CODE)
    assert cache.read("key") == CODE
    assert len(list(cache.folder().iterdir())) == 1


def test_the_entries_used_longest_ago_are_deleted(monkeypatch):
    for age, key in enumerate("abcde"):
        cache.write(key, CODE)
        os.utime(cache.folder() / key, (100 - age, 100 - age))
    monkeypatch.setattr(cache, "ENTRIES", 3)
    cache.read("e")
    cache.write("new", CODE)
    assert {path.name for path in cache.folder().iterdir()} == {"a", "e", "new"}
