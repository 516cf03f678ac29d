"""Worlds from .csv and .npz files. Nothing in them is run as code."""

import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from core import limits
from core.errors import InputError
from core.language import later
from core.options import Option
from core.text import listing
from core.toml_files import at
from core.worlds.common import GAMMA, Built
from core.worlds.given.arrays import ORDERS, mdp_from_arrays, order_in_doubt
from core.worlds.given.records import read_records
from core.worlds.given.tables import COUNTED, counted_model, stated_model
from core.worlds.layouts import Layout
from core.worlds.names import remark
from core.worlds.world import Blueprint

ORDER = Option("order", "ass", "the order of P's axes", kind="word", words=tuple(ORDERS))
_KEYS = ("p", "r", "states", "actions", "start", "terminal", "order", "gamma")


def read_csv_world(path: str) -> Blueprint:
    """A table of transitions if it has a column of probabilities, and otherwise a log."""
    records = read_records(path)
    with at(path):
        mdp, notes, left_out = (stated_model if records.is_table else counted_model)(records)
    about = later("A table of transitions.") if records.is_table else COUNTED
    return Blueprint.fixed(Path(path).stem, about, Built(mdp, Layout()), notes, path, left_out)


def read_npz_world(path: str, settings: Mapping[str, Any]) -> Blueprint:
    """`order` is a parameter only where the user sets it."""
    with at(path):
        arrays, others = _read_arrays(path)
        if missing := [key.upper() for key in "pr" if key not in arrays]:
            held = f" It holds {listing([repr(name) for name in others])}." if others else ""
            raise InputError(f"It lacks {listing(missing)}.{held} Use np.savez(file, P=P, R=R).")
        _refuse_near_misses(others, [key for key in _KEYS if key not in arrays])
        P, R = arrays.pop("p"), arrays.pop("r")
        given = {key: _plain(key, array) for key, array in arrays.items()}
        gamma = float(GAMMA.parse(given.pop("gamma", 1.0)))
        chosen, stored = settings.get("order"), given.pop("order", None)
        order = stored if chosen is None else chosen
        if order is not None:
            order = ORDER.parse(order)
        elif order_in_doubt(P):
            raise InputError(
                f"P has the shape {P.shape}, which leaves the order of its axes in doubt. "
                "Give --set order=ass for P[a, s, s′], or --set order=sas for P[s, a, s′]."
            )

    def build(order: Any) -> Built:
        with at(path):
            return Built(replace(mdp_from_arrays(P, R, order, **given), gamma=gamma), Layout())

    built = build(order)
    notes = remark("Arrays that are not read", others)
    blueprint = Blueprint.fixed(Path(path).stem, later("The arrays P and R."), built, notes, path)
    if chosen is None:
        return blueprint
    return replace(blueprint, build=build, parameters=(replace(ORDER, default=order),))


def _refuse_near_misses(others: list[str], absent: list[str]) -> None:
    """Without its γ or its terminal states, a file would mean another world."""
    for name in others:
        word = name.casefold().replace("discount", "gamma")
        for key in get_close_matches(word, absent, n=1, cutoff=0.8):
            raise InputError(
                f"It has an array {name[:40]!r}. If that is {key}, name it {key}. "
                "Otherwise give it a name less like it."
            )


def _plain(key: str, array: Any) -> Any:
    """Data that came from MATLAB or HDF5 has vectors as columns, and text as padded bytes."""
    if array.dtype.kind == "S":
        array = np.strings.decode(array, "utf-8", "replace")
    if array.dtype.kind == "U":
        array = np.strings.strip(array)
    if key in ("gamma", "order"):
        return array.squeeze().tolist()
    return (array.ravel() if 1 in array.shape else array).tolist()


def _read_arrays(path: str) -> tuple[dict[str, Any], list[str]]:
    """The arrays that we know, by their names in lower case, and the names of the others."""
    arrays, others = {}, []
    try:
        limits.check("bytes in the file", Path(path).stat().st_size, limits.ARRAY_BYTES)
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check("bytes of arrays", unpacked, limits.ARRAY_BYTES)
            limits.check_memory("these arrays", unpacked)
        with np.load(path, allow_pickle=False) as file:
            for name in file.files:
                if (key := name.casefold()) in arrays:
                    raise InputError(f"Two arrays are named {key}, in different letter cases.")
                if key in _KEYS:
                    arrays[key] = np.asarray(file[name])
                else:
                    others.append(name)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from None
    except (ValueError, EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            "It is damaged, or not an .npz file of plain arrays. Python objects, such as sparse "
            "matrices, are never read from a file, since that could run code."
        ) from None
    return arrays, others
