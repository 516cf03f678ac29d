"""Reading and writing users' files, so that every failure is a message and nothing is lost."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core import limits
from core.errors import InputError


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark, with any line ending."""
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            too_large = os.fstat(file.fileno()).st_size > limits.FILE_BYTES
            text = "" if too_large else file.read(limits.FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it with the encoding UTF-8.") from None
    if too_large or len(text) > limits.FILE_BYTES:
        raise InputError(f"{path} is too large. The limit is {limits.FILE_BYTES >> 20} MB.")
    return text


@contextmanager
def new_file(path: str | os.PathLike[str], *, replace: bool = False) -> Iterator[Path]:
    """Yield a draft to write to. It takes the name `path` only once the block has finished.

    Enter the block before any long work: a name that is taken or a folder that is missing is
    then refused at once.
    """
    final = Path(path)
    draft = final.parent / f".draft-{secrets.token_hex(4)}{final.suffix}"

    def check_name() -> None:
        if final.is_dir():
            raise InputError(f"{final} is a folder. Give the name of a file.")
        if os.path.lexists(final) and not (replace and final.is_file()):
            raise InputError(f"{final} already exists. Choose another name, or use --force.")

    try:
        check_name()
        draft.touch(exist_ok=False)
        try:
            yield draft
            check_name()  # it may have appeared during the work
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:  # the reader of standard output left, which is no fault of this file
        raise
    except OSError as error:
        raise InputError(f"Cannot write {final}: {error.strerror}.") from None
