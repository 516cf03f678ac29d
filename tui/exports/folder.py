"""What `x` saves goes into a new folder, in the background: all of it, or nothing."""

import atexit
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable
from itertools import count
from os.path import lexists
from pathlib import Path

from core import visitor
from core.background import Task, unfinished
from core.errors import InputError
from core.language import tr
from tui.exports.svg import in_cells

# Fills a folder, and yields whatever the user should know about it
Writer = Callable[[Path], Iterable[str]]

SAVING = "saving"  # the name of such a task


def save(
    subject: str, svg: str, write: Writer, download: Callable[[str], object] = print
) -> Task[str]:
    """The result says what was saved, and where. A visitor gets a zip file, through `download`."""
    name, earlier = re.sub(r"\W+", "-", subject)[:40].strip("-"), unfinished(SAVING)

    def in_order() -> str:
        for task in earlier:  # two at once could choose the same folder
            task.wait()
        return _pack(name, svg, write, download) if visitor.is_here() else _save(name, svg, write)

    return Task.calling(in_order, SAVING)


@atexit.register
def finish_saving() -> None:
    """A task does not keep the program from ending, so this waits for the saves under way."""
    for task in unfinished(SAVING):
        task.wait()


def _fill(folder: Path, svg: str, write: Writer) -> tuple[list[str], list[str]]:
    """Make the folder. Returns the names of its files, and the writer's remarks."""
    folder.mkdir()
    (folder / "screen.svg").write_text(in_cells(svg), encoding="utf-8")
    remarks = list(write(folder))
    return sorted(path.name for path in folder.iterdir()), remarks


def _save(subject: str, svg: str, write: Writer) -> str:
    draft = Path(f".draft-{secrets.token_hex(4)}")
    try:
        names, remarks = _fill(draft, svg, write)
        numbered = (Path(f"valuelab-{subject}-{n}") for n in count(1))
        final = draft.rename(next(path for path in numbered if not lexists(path)))
    except OSError as error:
        raise InputError(
            tr("Cannot save in the present folder: {strerror}.", strerror=error.strerror)
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return "\n".join(
        [tr("Saved in {folder}: {names:list}.", folder=final.absolute(), names=names), *remarks]
    )


def _pack(subject: str, svg: str, write: Writer, download: Callable[[str], object]) -> str:
    """The temporary folder is the tab's own. The server sends the zip from it, and deletes it."""
    name = f"valuelab-{subject}"
    try:
        place = Path(tempfile.mkdtemp())
        with tempfile.TemporaryDirectory() as draft, visitor.serving():  # the replay is read back
            names, remarks = _fill(Path(draft, name), svg, write)
            shutil.make_archive(str(place / name), "zip", draft, name)
    except OSError as error:
        raise InputError(tr("Cannot make the download: {why}.", why=error.strerror)) from None
    download(f"{place.name}/{name}.zip")
    return "\n".join(
        [tr("Downloading {zip}: {names:list}.", zip=f"{name}.zip", names=names), *remarks]
    )
