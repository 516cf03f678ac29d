import numpy as np
import pytest

from core.arrays import offsets, reduce_rows


@pytest.mark.parametrize("ufunc", [np.add, np.maximum])
@pytest.mark.parametrize("lengths", [[2], [0, 4, 4], [7, 0], [3, 5], [1], [8]])
def test_many_rows_at_once_give_the_bits_of_each_alone(ufunc, lengths):
    first = offsets(np.tile(lengths, 20))
    values = np.random.default_rng(0).normal(size=(200, first[-1]))
    together = reduce_rows(ufunc, values, first)
    assert together.tobytes() == np.array([reduce_rows(ufunc, x, first) for x in values]).tobytes()
    expected = [ufunc.reduce(x) if len(x) else 0 for x in np.split(values[0], first[1:-1])]
    assert together[0] == pytest.approx(expected)
