"""A stand-in for Numba's library of code, which only keeps what it is given."""

from typing import Any

import llvmlite.binding as llvm
from numba.core.cgutils import normalize_ir_text
from numba.core.codegen import JITCodeLibrary


class Library(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.modules: list[Any] = []
        self.called: list[Library] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: "Library") -> None:
        self.called.append(library)

    def finalize(self) -> None:
        pass

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def linked(self) -> Any:
        """Its code, and all that this calls, as one LLVM module."""
        libraries: list[Library] = [self]
        for library in libraries:  # the list grows on the way
            libraries += (x for x in dict.fromkeys(library.called) if x not in libraries)
        texts = (normalize_ir_text(str(x)) for library in libraries for x in library.modules)
        whole, *others = map(llvm.parse_assembly, texts)
        for module in others:
            whole.link_in(module)
        whole.verify()
        return whole
