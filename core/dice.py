"""Random draws for kernel functions.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). NumPy's generators cannot be inlined
into compiled code or kept inside the cursor; this one is a single integer and five lines.
"""

import numpy as np

from core.arrays import Floats, Ints, frozen
from core.cursor import Cursor
from core.kernel import kernel

BITS = 0xFFFFFFFFFFFFFFFF  # Python's integers do not wrap by themselves


@kernel
def scramble(z: int) -> int:
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & BITS
    return z ^ (z >> 31)


@kernel
def uniform(c: Cursor) -> float:
    """A number in [0, 1)."""
    c.dice = (c.dice + 0x9E3779B97F4A7C15) & BITS
    return (scramble(c.dice) >> 11) * 1.1102230246251565e-16  # 53 bits, times 2^−53


@kernel
def below(c: Cursor, n: int) -> int:
    """A whole number from 0 to n − 1, each as likely."""
    return int(uniform(c) * n)


@kernel
def draw(c: Cursor, cumulative: Floats, first: int) -> int:
    """Draw from the row of `cumulative` that starts at `first`, and return the index."""
    u = uniform(c)
    i = first + (cumulative[first] <= u)  # no branch for the processor to guess at in a coin toss
    while cumulative[i] <= u:
        i += 1
    return int(i)


def accumulate(probability: Floats, first: Ints) -> Floats:
    """Running totals along each ragged row. Each ends at exactly 1, so that `draw` stops."""
    running = np.concatenate([[0.0], np.cumsum(probability)])
    before, lengths = running[first], np.diff(first)
    within: Floats = running[1:] - np.repeat(before[:-1], lengths)
    within /= np.repeat(np.diff(before), lengths)
    return frozen(within)
