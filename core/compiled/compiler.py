"""The compiler's process: from a recipe to machine code. It is the only one that needs Numba.

Left to itself, Numba optimises each method and makes machine code of it, and then does both again
inside each of its callers. Here it only translates, and LLVM optimises the whole once. That takes
half the time, and relies on `_library_class` and `set_env`, which are private to Numba.
"""

import gc
import os
import pickle
import sys
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from core.compiled import cache, recipe
from core.compiled.machine import COMPILED, REFUSED, this_processor


def main() -> None:
    gc.disable()  # it lives for a second
    sys.modules["scipy"] = None  # type: ignore[assignment]  # Numba would load it to look for BLAS
    for name in list(os.environ):  # the recipe alone decides the code
        if name.startswith("NUMBA_") and name != "NUMBA_CACHE_DIR":
            del os.environ[name]
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        sys.path[:], key, ordered = pickle.load(sys.stdin.buffer)
        code = _optimised(_translated(ordered))
    except Exception as error:
        answer.write(REFUSED + f"{type(error).__name__}: {error}".encode(errors="replace"))
    else:
        cache.write(key, code)
        answer.write(COMPILED + code)
    answer.flush()
    os._exit(0)  # there is nothing to tidy up


def _translated(ordered: bytes) -> Any:
    """One LLVM module, whose function `play` is the entry point."""
    import numba
    from numba.core.codegen import JITCPUCodegen
    from numba.core.registry import cpu_target
    from numba.extending import register_jitable

    from core.compiled import domains, lowering
    from core.compiled.library import Library

    JITCPUCodegen._library_class, JITCPUCodegen.set_env = Library, lambda *_: None
    cpu_target.target_context.refresh()
    if checked := bool(ordered[0]):
        domains.check_math()  # before the recipe's functions import from it
        lowering.define_extreme("max", np.argmax)
        lowering.define_extreme("min", np.argmin)
    layout = pickle.loads(ordered[1:])
    options = lowering.jit_options(checked)
    for function in recipe.functions:
        register_jitable(**options)(function)
    entry = numba.njit(lowering.entry_point(layout, checked), **options)
    cpu_target.typing_context.refresh()
    arguments = numba.types.CPointer(numba.int64), numba.int64
    entry.compile(arguments)
    result = entry.overloads[arguments]
    module = result.library.linked()
    module.get_function(result.fndesc.mangled_name).name = "play"
    return module


def _optimised(module: Any) -> bytes:
    """The code as machine.Function takes it."""
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name.startswith("numba.dynamic.globals"):  # an address in this process
            raise ValueError("An array of over a megabyte must be a field. Set it in prepare.")
        if not symbol.is_declaration:
            symbol.linkage = "external" if symbol.name == "play" else "internal"
    processor = this_processor()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization, tuning.loop_unrolling = True, False  # most loops are a few actions
    passes = llvm.create_pass_builder(processor, tuning)
    passes.getModulePassManager().run(module, passes)
    outside = (x.name for x in (*module.functions, *module.global_variables) if x.is_declaration)
    needs = " ".join(name for name in outside if not name.startswith("llvm."))
    return b"\n".join([needs.encode(), processor.emit_object(module)])
