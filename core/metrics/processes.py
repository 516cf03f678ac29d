"""Playing a plain agent's seeds in other processes, since Python's threads would only take turns.

Each thread of a comparison hands its seeds to a process of its own.
"""

import io
import marshal
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from subprocess import Popen
from threading import Event, Lock, Thread, get_ident
from time import perf_counter
from types import CodeType
from typing import IO, Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from core.background import start_process
from core.errors import InputError
from core.learners.own_class import PlainAgent, learner_of
from core.metrics.measurements import Measurements
from core.own import AgentError, OwnAgent
from core.own.isolation import GLOBAL_GENERATORS
from core.own.loading import loaded_modules
from core.parts import constant, row

REPORT = 0.1  # seconds between two reports of progress

_packing = Lock()  # cloudpickle's list of modules belongs to the whole process


class Processes:
    """`play` stands in for `Measurements.play`, on any thread. `stop` ends it even if it hangs."""

    def __init__(self, measurements: list[Measurements]) -> None:
        self._parcels = {id(measured): _pack(measured) for measured in measurements}
        self._started: dict[int, tuple[Popen[bytes], set[int]]] = {}  # with the parcels it has
        self._lock = Lock()

    def play(self, measured: Measurements, batch: range, cancelled: Event) -> None:
        if (parcel := self._parcels[key := id(measured)]) is None:
            return measured.play(batch, cancelled)
        with self._lock:
            if cancelled.is_set():
                return None
            if get_ident() not in self._started:
                self._started[get_ident()] = start_process(__name__), set()
        process, has = self._started[get_ident()]
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            _send(process.stdin, (key, None if key in has else parcel, batch))
            has.add(key)
            while not _take(pickle.load(process.stdout), measured, batch):
                pass
        except (EOFError, OSError, pickle.UnpicklingError):
            if not cancelled.is_set():
                raise AgentError(f"The process that played {measured.run.spec} died.") from None
        return None

    def stop(self) -> None:
        """Call it after cancelling, so that no thread starts another."""
        with self._lock:
            for process, _ in self._started.values():
                process.kill()

    def close(self) -> None:
        for process, _ in self._started.values():
            with suppress(OSError), process:  # which closes its pipes, and waits for it
                pass


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _take(report: Any, measured: Measurements, batch: range) -> bool:
    """Take in a process's report, and say whether it was the batch's last."""
    printed, played, outcome = report
    sys.stderr.write(printed)
    measured.played[batch.start : batch.stop] = played
    if isinstance(outcome, Exception):
        raise outcome
    for array, rows in zip(_results(measured), outcome or (), strict=False):
        array[batch.start : batch.stop] = rows
    return outcome is not None


def _results(measured: Measurements) -> list[NDArray[Any]]:
    """Its arrays that have a row for each seed."""
    public = [x for name, x in vars(measured).items() if not name.startswith("_")]
    held = [y for x in public for y in (x.values() if isinstance(x, dict) else [x])]
    return [x for x in held if isinstance(x, np.ndarray) and len(x) == len(measured.seeds)]


# Sending a learner


def _pack(measured: Measurements) -> bytes | None:
    """None if it is to be played here: it is compiled, or it uses what cannot be sent."""
    if not issubclass(learner := measured.run.learner, PlainAgent):
        return None
    # Their code itself is sent, since the files may have been edited since they were loaded.
    home = sys.modules.get(learner.source.__module__)
    file = io.BytesIO()
    with _packing:
        before = cloudpickle.list_registry_pickle_by_value()
        modules = {x for x in (home, *loaded_modules()) if x and x.__name__ not in before}
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            _Packer(file).dump(measured)
        except (TypeError, ValueError, RecursionError, pickle.PicklingError):  # an open file, say
            return None
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, memoryview):
            return constant if thing.readonly else row, (np.array(thing),)
        if isinstance(thing, CodeType):  # cloudpickle would drop the name of its file
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, OwnAgent):  # each seed makes its own
            return object, ()
        if isinstance(thing, type) and PlainAgent in thing.__bases__:
            return learner_of, (vars(thing)["source"],)
        for i, generator in enumerate(GLOBAL_GENERATORS):  # as after `from random import choice`
            if thing is generator:
                return _global_generator, (i,)
        return super().reducer_override(thing)


def _global_generator(i: int) -> object:
    return GLOBAL_GENERATORS[i]


# In the other process


class _Reporting(Event):
    """`Measurements.play` often asks whether it is cancelled, which is our chance to report."""

    def __init__(self, report: Callable[[], None]) -> None:
        self._report, self._last = report, perf_counter()

    def is_set(self) -> bool:
        if perf_counter() - self._last > REPORT:
            self._report()
            self._last = perf_counter()
        return False


def main() -> None:
    """Play the batches that arrive, until the parent ends."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # the agent's own input() and print() must not touch the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stderr = printed = io.StringIO()
    jobs: SimpleQueue[tuple[int, bytes | None, range]] = SimpleQueue()
    known: dict[int, Measurements] = {}

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(inbox))
        os._exit(0)  # even if the agent hangs

    def report(outcome: object = None) -> None:
        _send(outbox, (printed.getvalue(), known[key].played[rows] if key in known else 0, outcome))
        printed.seek(0)
        printed.truncate()

    Thread(target=listen, daemon=True).start()
    while True:
        key, parcel, batch = jobs.get()
        rows = slice(batch.start, batch.stop)
        try:
            if parcel is not None:
                known[key] = pickle.loads(parcel)
            known[key].play(batch, _Reporting(report))
            report([array[rows] for array in _results(known[key])])
        except AgentError as error:
            seed = known[key].seeds[batch[int(known[key].played[rows].argmin())]]
            report(AgentError(error.problem, error.place, f"{error.move} (seed {seed})".strip()))
        except Exception as error:
            report(error if isinstance(error, InputError) else RuntimeError(repr(error)))
