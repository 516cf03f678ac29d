"""Random draws for kernel functions.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). NumPy's generators cannot be inlined
into compiled code or kept inside the cursor; this one is a single integer and five lines.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices, Ints, frozen, indices
from core.cursor import Cursor
from core.kernel import kernel, unsigned

BITS = 0xFFFFFFFFFFFFFFFF  # Python's integers do not wrap by themselves
GUIDE_SIZE = 2**18  # entries: a larger guide would not stay in the processor's cache


@kernel
def scramble(z: int) -> int:
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & BITS
    return z ^ (z >> 31)


@kernel
def roll(c: Cursor) -> int:
    """A whole number from 0 to 2^53 − 1."""
    c.dice = (c.dice + 0x9E3779B97F4A7C15) & BITS
    return scramble(c.dice) >> 11


@kernel
def uniform(c: Cursor) -> float:
    """A number in [0, 1)."""
    return roll(c) / 2.0**53


@kernel
def below(c: Cursor, n: int) -> int:
    """A whole number from 0 to n − 1, each as likely."""
    return int(uniform(c) * n)


class Odds(NamedTuple):
    """Ragged rows of probabilities, arranged for an indexed search.

    The rolls are cut into 2^bits equal slices. For each row and slice, `guide` holds the entry
    that the slice's lowest roll would draw, and most of its other rolls draw that one too.
    """

    totals: NDArray[np.uint64]  # running along each row, times 2^53
    guide: Indices
    bits: int

    @staticmethod
    def of(probability: Floats, first: Ints) -> "Odds":
        running = np.concatenate([[0.0], np.cumsum(probability)])
        before, lengths = running[first], np.diff(first)
        within = running[1:] - np.repeat(before[:-1], lengths)
        within /= np.repeat(np.diff(before), lengths)  # so each row ends at 1, where `draw` stops
        rows, widest = len(lengths), int(lengths.max())
        bits = min((16 * (widest - 1)).bit_length(), (GUIDE_SIZE // 2 // rows).bit_length())
        # With the rows' slices numbered one after another, one search serves them all.
        ends = np.repeat(np.arange(rows) << bits, lengths) + np.ceil(within * 2**bits).astype(int)
        guide = np.searchsorted(ends, np.arange(rows << bits), side="right")
        return Odds(frozen(np.ceil(within * 2**53).astype(np.uint64)), indices(guide), bits)


@kernel
def draw(c: Cursor, odds: Odds, row: int) -> int:
    """The first entry of this row whose running total is above a roll."""
    u = roll(c)
    i = odds.guide[unsigned((row << odds.bits) + (u >> (53 - odds.bits)))]
    while odds.totals[i] <= u:  # seldom true, so the processor runs ahead without waiting for it
        i += 1
    return unsigned(int(i))
