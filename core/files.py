"""Reading and writing users' files, so that every failure is a message and nothing is lost."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core import limits, visitor
from core.errors import InputError
from core.language import tr


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark, with any line ending."""
    visitor.admit(path)
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            too_large = os.fstat(file.fileno()).st_size > limits.FILE_BYTES
            text = "" if too_large else file.read(limits.FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(
            tr("Cannot read {path}: {strerror}.", path=path, strerror=error.strerror)
        ) from None
    except UnicodeDecodeError:
        raise InputError(
            tr("{path} is not UTF-8 text. Save it with the encoding UTF-8.", path=path)
        ) from None
    if too_large or len(text) > limits.FILE_BYTES:
        raise InputError(
            tr(
                "{path} is too large. The limit is {limit} MB.",
                path=path,
                limit=limits.FILE_BYTES >> 20,
            )
        )
    return text


@contextmanager
def new_file(path: str | os.PathLike[str], *, replace: bool = False) -> Iterator[Path]:
    """Yield a draft to write to. It takes the name `path` only once the block has finished.

    Enter the block before any long work: a name that is taken or a folder that is missing is
    then refused at once.
    """
    named = Path(path)
    final = Path(os.path.realpath(named))  # replace what a link leads to, and not the link
    draft = final.parent / f".draft-{secrets.token_hex(4)}{named.suffix}"

    def check_name() -> None:
        if named.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise InputError(tr("{path} names a folder. Give the name of a file.", path=named))
        if os.path.lexists(named) and not named.is_file():
            raise InputError(tr("{path} is not an ordinary file. Choose another name.", path=named))
        if named.exists() and not replace:
            raise InputError(
                tr("{path} already exists. Choose another name, or use --force.", path=named)
            )

    with writing(named):
        check_name()
        draft.touch(exist_ok=False)
        try:
            yield draft
            check_name()  # it may have appeared during the work
            if final.exists():
                shutil.copymode(final, draft)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Blame this file for any failure of the disk inside the block."""
    try:
        yield
    except BrokenPipeError:  # the reader of standard output left, which is no fault of this file
        raise
    except OSError as error:
        raise InputError(
            tr("Cannot write {path}: {strerror}.", path=path, strerror=error.strerror)
        ) from None
