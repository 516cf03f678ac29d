"""Names for the arrays that everything is stored in, and sums over their ragged rows."""

from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

MANY = 2000  # entries, from which it pays to look for a quicker way to reduce them


def frozen(array: Array) -> Array:
    """Mark an array as read-only, so that runs and snapshots can share it without copying."""
    array.flags.writeable = False
    return array


def offsets(lengths: Ints) -> Ints:
    """Where each row starts when rows of these lengths lie end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def reduce_rows(ufunc: np.ufunc, values: NDArray[Any], first: Ints) -> NDArray[Any]:
    """Reduce each row `values[..., first[i]:first[i + 1]]`. An empty row gives 0."""
    filled = first[:-1] < first[1:]
    starts = first[:-1][filled]
    width = values.shape[-1] // max(len(starts), 1)
    short = values.size > MANY and 1 < width < 8 and values.dtype == np.float64
    if short and (np.diff(starts, append=first[-1]) == width).all():
        # reduceat is slow on short rows. Whole columns give the same bits, in this order.
        head, *rest = values.reshape(-1, width).T
        reduced = ufunc(head, reduce(ufunc, rest)).reshape(*values.shape[:-1], -1)
    else:
        reduced = ufunc.reduceat(values, starts, axis=-1)
    result = np.zeros((*values.shape[:-1], len(filled)), dtype=reduced.dtype)
    result[..., filled] = reduced
    return result
