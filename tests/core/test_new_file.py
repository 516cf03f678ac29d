import os

import pytest

from core.errors import InputError
from core.files import new_file

pytestmark = pytest.mark.skipif(os.name == "nt", reason="links, pipes and modes differ there")


def write(path):
    with new_file(path, replace=True) as draft:
        draft.write_text("new")


def test_a_replaced_file_keeps_its_links_and_stays_private(tmp_path):
    file, link = tmp_path / "marks.csv", tmp_path / "latest.csv"
    file.touch(0o600)
    link.symlink_to(file)
    write(link)
    assert link.is_symlink()
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_name_that_ends_in_a_slash_means_a_folder(tmp_path):
    with pytest.raises(InputError, match="Give the name of a file"):
        write(f"{tmp_path}/results/")
    assert not list(tmp_path.iterdir())


def test_force_is_not_advised_where_it_cannot_help(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        write(tmp_path / "pipe")
