"""Getting a part's machine code, from the cache or from the compiler's process, and calling it.

Loading the code takes only LLVM, in a tenth of the time that Numba would take to start.
"""

import ctypes
import hashlib
import pickle
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from core.background import start_process
from core.compiled import cache
from core.compiled.packing import Layout, Packed, Raised
from core.compiled.recipe import recipe
from core.compiled.rules import cannot_compile

COMPILED, REFUSED = b"+", b"-"  # the first byte of the compiler's answer

# Numba's convention: places for the result and for an exception, and then the arguments.
# It returns 0 unless the code raised.
SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3, ctypes.c_int64)


def this_processor() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"  # as Numba has it
    return target.create_target_machine(*_processor(), reloc=reloc, jit=True)


def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


class Function:
    """Plays a packed block, while other threads have the interpreter."""

    def __init__(self, code: bytes) -> None:
        """`code` is a line with the functions that it calls, and then an object file."""
        needs, _, file = code.partition(b"\n")
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_processor())
        if not all(map(llvm.address_of_symbol, needs.decode().split())):
            from numba.core.registry import cpu_target

            cpu_target.target_context.refresh()  # a few, such as math.ldexp, are Numba's own
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(file))
        self._engine.finalize_object()
        self._play = SIGNATURE(self._engine.get_function_address("play"))

    def __call__(self, packed: Packed) -> bool:
        result, error = ctypes.c_bool(), ctypes.c_void_p()
        if self._play(ctypes.byref(result), ctypes.byref(error), packed.address, len(packed.block)):
            raise Raised
        return result.value


class Order:
    """For the machine code of one layout."""

    def __init__(self, layout: Layout, checked: bool) -> None:
        self._recipe, self._checked = recipe(layout, checked), checked
        self.key = hashlib.sha256(_tools() + self._recipe).hexdigest()

    def from_cache(self) -> Function | None:
        code = cache.read(self.key)
        return None if code is None else Function(code)

    def from_compiler(self) -> Function:
        """If this process ends first, the compiler still leaves the code in the cache."""
        cache.make_folder()
        try:
            with start_process("core.compiled.compiler") as process:
                order = _libraries_first(), self.key, self._recipe
                answer, _ = process.communicate(pickle.dumps(order))
        except OSError as error:
            raise cannot_compile(str(error), users_fault=False) from error
        if answer.startswith(COMPILED) and not process.returncode:
            return Function(answer[1:])
        message = answer[1:].decode(errors="replace")
        raise cannot_compile(message, self._checked and answer.startswith(REFUSED))


def _libraries_first() -> list[str]:
    """Where to look for Numba and all that it imports. A student may have a queue.py, too."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    own = ["", script and str(Path(script).resolve().parent)]
    with suppress(OSError):  # the working folder may have been removed
        own.append(str(Path.cwd()))
    return sorted(map(str, sys.path), key=own.__contains__)


def _tools() -> bytes:
    """What else decides the code. Numba's version is known by its file, since it is not loaded."""
    numba = PathFinder.find_spec("numba", _libraries_first())
    installed = numba and numba.origin and (numba.origin, Path(numba.origin).stat().st_mtime_ns)
    versions = sys.version, np.__version__, llvm.llvm_version_info, installed
    ours = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return b"".join([ascii((versions, llvm.get_process_triple(), _processor())).encode(), *ours])
