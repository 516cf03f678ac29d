"""Python raises for log(0) or exp(1000). Compiled, they would give −∞ or ∞ and go on unnoticed."""

import math
from collections.abc import Callable
from typing import Any

from numba.extending import register_jitable

from core.compiled.lowering import jit_options

MAY_RAISE = "sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos sinh cosh acosh atanh"


def check_math() -> None:
    """For the compiler's process alone: it replaces the functions in the module itself."""

    def raising(function: Callable[[float], float]) -> Any:
        def call(x: float) -> float:
            y = function(x)
            if (math.isnan(y) and not math.isnan(x)) or (math.isinf(y) and math.isfinite(x)):
                raise ValueError
            return y

        return register_jitable(**jit_options(checked=True))(call)

    for name in MAY_RAISE.split():
        setattr(math, name, raising(getattr(math, name)))
