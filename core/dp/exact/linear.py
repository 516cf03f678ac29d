"""Solve x = b + P x, where P holds the chances of moving and every state can get out in the end.

Plain elimination finds the chance of leaving a loop as 1 − (the chance of staying), which is all
round-off when the way out is narrow. So each state's `leak`, its chance of getting out at once, is
carried separately, and the diagonal is always a sum: leak + the chances of moving elsewhere
(the idea of Grassmann, Taksar and Heyman). LU is used only where it shows itself to be safe.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints, offsets, reduce_rows
from core.dp.exact.graph import row_entries
from core.errors import InputError

Solver = Callable[[Floats, bool], Floats]  # (b, whether to use P's transpose) → x

SMALL = 100  # states that are quickest to solve as one dense matrix
DENSE = 600  # states that are quicker to solve so than to import SciPy for
ONE_THREAD = 96  # beyond this LAPACK uses threads, which stall when another core is busy
CROWDED = 0.05  # the share of entries from which a matrix is better kept dense
SAFE_MOVES = 1e11  # LU loses a digit for each digit of the mean number of moves before getting out
RESIDUAL = 1e-11  # the most by which a solution may miss its equations, as a share of its size
BALANCE = 1e-6  # the share of the flow that a count of visits may lose
UNSOLVED = "The equations of this world could not be solved accurately. Try a smaller γ."


class Moves(NamedTuple):
    """The entries of a sparse matrix, sorted by source."""

    source: Ints
    target: Ints
    p: Floats

    def only(self, kept: Bools) -> "Moves":
        index = np.flatnonzero(kept)
        return Moves(self.source[index], self.target[index], self.p[index])

    def times(self, x: Floats, transposed: bool = False) -> Floats:
        rows, columns = (self.target, self.source) if transposed else (None, self.target)
        return self.sums(self.p * x[columns], len(x), rows)

    def sums(self, values: Floats, n: int, rows: Ints | None = None) -> Floats:
        if rows is None and len(values) > 32 * n:  # long rows, which bincount is slow to add up
            return reduce_rows(np.add, values, np.searchsorted(self.source, np.arange(n + 1)))
        total = np.bincount(self.source if rows is None else rows, values, n)
        return total.astype(np.float64, copy=False)  # it holds integers if there are no entries


def factorize(moves: Moves, leak: Floats, batch: bool, use_lu: bool = True) -> Solver:
    """Prepare to solve for any b, and to check each solution. No move may lead from a state to
    itself. A batch is many separate chains, so as one dense matrix it would be nearly all zeros.
    """
    outflow = leak + moves.sums(moves.p, len(leak))
    prepared = cache(partial(_prepare, moves, leak, batch))

    def solves(method: Solver, b: Floats, x: Floats, transposed: bool) -> bool:
        if not np.abs(x).max() < 1e305:
            raise InputError(
                "Episodes here last so long that the values are too large to compute (beyond "
                "10^300). Try γ < 1."
            )
        # Visits are checked as flows: as much gets out as was put in.
        if transposed and abs((leak * x).sum() - b.sum()) > BALANCE * np.abs(b).sum():
            return False
        residual = b + moves.times(x, transposed) - outflow * x
        worst = np.abs(residual if transposed else residual / outflow).max()

        def within(x: Floats) -> bool:
            return bool(worst <= RESIDUAL * np.abs(outflow * x if transposed else x).max() + 1e-290)

        # Where the terms of b cancel, round-off is relative to what they would add up to.
        return within(x) or (b.min() < 0 < b.max() and within(method(np.abs(b), transposed)))

    @np.errstate(all="ignore")  # an overflow is caught in the solution
    def solve(b: Floats, transposed: bool) -> Floats:
        for method in map(prepared, (use_lu, False)):
            if solves(method, b, x := method(b, transposed), transposed):
                return x
        raise InputError(UNSOLVED)

    return solve


def _prepare(moves: Moves, leak: Floats, batch: bool, use_lu: bool) -> Solver:
    """Take out the states that are cheap to take out, and solve for the rest together."""
    rounds: list[_Round] = []
    tried_lu, few = not use_lu, len(leak) <= 2 * DENSE and not batch
    while True:
        n = len(leak)
        step = _Round(moves, leak) if n > SMALL else None
        if step is None or (step.fills and len(moves.p) > CROWDED * n * n):
            core = _dense(moves, leak, use_lu)
            break
        if step.fills and not tried_lu:
            tried_lu = True
            lu = _dense(moves, leak, True) if few and n <= DENSE else _sparse(moves, leak)
            if lu is not None:
                core = lu
                break
        moves, leak = step.eliminate(moves, leak)
        rounds.append(step)

    def solve(b: Floats, transposed: bool) -> Floats:
        parts = []
        for step in rounds:
            parts.append(b * step.stay)
            passed_on = (step.out if transposed else step.into).times(parts[-1], transposed)
            b = (b + passed_on)[step.kept]
        x = core(b, transposed)
        for step in reversed(rounds):
            known = np.zeros(len(step.stay))
            known[step.kept] = x
            onward = (step.into if transposed else step.out).times(known, transposed)
            x = known + parts.pop() + onward * step.stay
        return x

    return solve


class _Round:
    """Takes out many states at once, no two of them neighbours, and reroutes the moves."""

    def __init__(self, moves: Moves, leak: Floats) -> None:
        n = len(leak)
        self.outs, ins = (np.bincount(ends, minlength=n) for ends in moves[:2])
        # An end state may neighbour all the others, so it must not stand in their way.
        growth = np.where(self.outs > 0, ins * self.outs - ins - self.outs, 0)
        rank = (growth << 24) + (np.arange(n) * 10_368_889 & 0xFFFFFF)  # ties are scattered
        self.gone = np.ones(n, dtype=bool)
        later = rank[moves.source] > rank[moves.target]
        self.gone[np.where(later, moves.source, moves.target)] = False
        cheap = self.gone & (growth <= 0)  # taking these out adds no moves
        self.fills = cheap.sum() < n / 10
        if not self.fills:
            self.gone = cheap

    def eliminate(self, moves: Moves, leak: Floats) -> tuple[Moves, Floats]:
        n, gone = len(leak), self.gone
        leaving, entering = gone[moves.source], gone[moves.target]
        out, into, rest = (moves.only(x) for x in (leaving, entering, ~(leaving | entering)))
        self.out, self.into, self.kept = out, into, np.flatnonzero(~gone)
        self.stay = gone / (leak + moves.sums(moves.p, n))  # mean length of a visit
        onward, counts = row_entries(offsets(self.outs * gone), into.target)
        p = (into.p * self.stay[into.target]).repeat(counts) * out.p[onward]
        bypass = Moves(into.source.repeat(counts), out.target[onward], p)
        bypass = bypass.only(bypass.source != bypass.target)
        source, target, p = (np.concatenate(both) for both in zip(rest, bypass, strict=True))
        number = (~gone).cumsum() - 1
        leak = leak + into.times(leak * self.stay)
        return _merged(number[source], number[target], p), leak[self.kept]


def _merged(source: Ints, target: Ints, p: Floats) -> Moves:
    """Moves in order, with those between the same two states added up."""
    key = source << 32 | target
    order = np.argsort(key, kind="stable")
    key = key[order]
    starts = np.flatnonzero(np.diff(key, prepend=-1))
    if len(starts) == len(key):
        return Moves(key >> 32, key & 0xFFFFFFFF, p[order])
    return Moves(key[starts] >> 32, key[starts] & 0xFFFFFFFF, np.add.reduceat(p[order], starts))


def _dense(moves: Moves, leak: Floats, use_lu: bool) -> Solver:
    n = len(leak)
    P = moves.sums(moves.p, n * n, moves.source * n + moves.target).reshape(n, n)
    visits = _inverse(P, leak, use_lu)
    return lambda b, transposed: b @ visits if transposed else visits @ b


def _inverse(P: Floats, leak: Floats, use_lu: bool) -> Floats:
    """The mean visits to each state from each state. P's diagonal is overwritten."""
    n = len(leak)
    np.fill_diagonal(P, 0)
    outflow = leak + P.sum(axis=1)
    if n <= 1:
        return np.diag(1 / outflow)
    if use_lu and n <= ONE_THREAD and (jumps := _inverse_by_lu(P / outflow[:, None])) is not None:
        visits: Floats = jumps / outflow
        return visits
    # Take out one half of the states, by sums and products alone.
    a, b = slice(n // 2), slice(n // 2, n)
    A = _inverse(P[a, a], leak[a] + P[a, b].sum(axis=1), use_lu)
    over, back = A @ P[a, b], P[b, a] @ A
    B = _inverse(P[b, b] + P[b, a] @ over, leak[b] + back @ leak[a], use_lu)
    return np.block([[A + over @ B @ back, over @ B], [B @ back, B]])


def _inverse_by_lu(P: Floats) -> Floats | None:
    """(I − P)⁻¹, or None if that is too close to an endless loop to be accurate."""
    # Transposed and slightly tilted, the diagonal is the largest entry of every column. LAPACK
    # then swaps no rows, so the round-off of a large value never spills into a small one.
    tilt = 1 - 1e-7 * np.arange(len(P))
    try:
        inverse = np.linalg.inv(((np.eye(len(P)) - P) * tilt).T).T * tilt[:, None]
    except np.linalg.LinAlgError:
        return None
    return (
        np.asarray(inverse, dtype=np.float64) if np.abs(inverse).sum(axis=1).max() < 1e4 else None
    )


def _sparse(moves: Moves, leak: Floats) -> Solver | None:
    """SciPy's solver, or None if the system is too close to an endless loop for it."""
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import bicgstab, gmres, splu

    n = len(leak)
    outflow = leak + moves.sums(moves.p, n)
    P = csr_array((moves.p / outflow[moves.source], (moves.source, moves.target)), shape=(n, n))
    A = eye_array(n, format="csr") - P
    lu: Any = None

    def solve(b: Floats, transposed: bool) -> Floats:
        if lu is not None:
            return np.asarray(lu.solve(b, trans="N" if transposed else "T"))
        size = np.abs(b).max() or 1.0
        matrix, b = A.T if transposed else A, b / size
        x, failed = bicgstab(matrix, b, rtol=1e-13, maxiter=500)
        # BiCGSTAB breaks down when b is nearly all zeros, as with one start. GMRES cannot.
        if failed or not np.abs(matrix @ x - b).max() < 1e-12 * np.abs(x).max():
            x = gmres(matrix, b, rtol=1e-13, restart=50, maxiter=10)[0]
        return np.asarray(x * size)

    # Where moves jump all over the world, LU would fill the whole matrix, but iteration is quick.
    tangled = n > 2000 and np.abs(moves.source - moves.target).mean() > n / 10
    probe = 1 + np.arange(n) % 7.0
    if not (tangled and np.abs(A @ solve(probe, False) - probe).max() < 1e-4):
        try:
            lu = splu(A.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=4)
        except RuntimeError:  # singular, as far as floating point can tell
            return None
    if not np.abs(solve(np.ones(n), False)).max() < SAFE_MOVES:
        return None
    return lambda b, transposed: (
        solve(b, True) / outflow if transposed else solve(b / outflow, False)
    )
