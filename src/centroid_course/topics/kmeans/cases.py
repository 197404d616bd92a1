"""Inputs for 03_kmeans. Each public function is a family: it yields tuples of arguments."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from centroid_course.hidden.inputs import Cases, Rng, labels, real, scales, shapes, whole
from centroid_course.topics import Array
from centroid_course.topics.kmeans import reference

AMPLE = 40  # more rounds than any run here needs


def _sizes(rng: Rng) -> Iterator[tuple[int, int, int]]:
    """(rows, features, k), with one centre, many centres, and more centres than rows."""
    for (rows, features), k in zip(shapes(rng), [3, 2, 1, 4, 2, 1, 12, 5], strict=True):
        yield rows, features, k


def _no_ties(X: Array, centres: Array) -> bool:
    ranked = np.sort(reference.squared_distances(X, centres), axis=1)
    return len(centres) == 1 or bool((ranked[:, 0] < 0.999 * ranked[:, 1]).all())


def _untied(rng: Rng, rows: int, features: int, k: int, unit: float = 1, offset: float = 0) -> tuple[Array, Array]:
    """Examples and centres on a grid of this unit. An integer unit gives integers."""
    while True:
        table = whole(rng, rows + k, features, high=10 if isinstance(unit, int) else 60) * unit + offset
        if _no_ties(table[:rows], table[rows:]):
            return table[:rows], table[rows:]


def small_assignments(rng: Rng) -> Cases:
    shift = whole(rng, 2)
    # Row (0, 0) gets another label by Manhattan distance in the first case, and by Chebyshev distance in the second.
    yield np.array([[0, 0], [9, 3], [3, 4]]) + shift, np.array([[5, 0], [3, 3]]) + shift
    yield np.array([[6, 1], [0, 0], [1, 5]]) + shift, np.array([[4, 4], [5, 0]]) + shift
    # Only the third feature tells these centres apart.
    yield np.array([[1, 2, 8], [3, 0, 1]]) + shift[0], np.array([[2, 2, 0], [2, 2, 7]]) + shift[0]
    yield np.array([[19], [1], [11], [7]]) + shift[0], np.array([[12], [0], [8], [4], [18]]) + shift[0]
    for rows, features, k in [(3, 2, 2), (4, 2, 3), (5, 3, 2), (6, 1, 3)]:
        yield _untied(rng, rows, features, k, offset=-4)


def assignments_of_any_shape(rng: Rng) -> Cases:
    for size in _sizes(rng):
        yield _untied(rng, *size, unit=0.25)


def assignments_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield _untied(rng, 9, 3, 3, unit=scale / 16, offset=offset - 2 * scale)
    X, centres = _untied(rng, 3, 2, 3, unit=0.25)
    yield np.vstack([X, centres[::-1], X]), centres
    # Whole-number examples with centres that are not, and gaps that vanish if either is rounded.
    shift = int(rng.integers(9))
    yield np.array([[1], [3], [2]]) + shift, np.array([[0.25], [1.5], [2.75], [3.125]]) + shift


def small_updates(rng: Rng) -> Cases:
    # By construction: means that are neither whole nor medians, and labels that are not the nearest centres.
    shift = whole(rng, 2)
    yield np.array([[0, 1], [9, 9], [1, 5], [7, 2]]) + shift, np.array([1, 0, 1, 1]), np.array([[1, 1], [8, 7]]) + shift
    for rows, features, k in [(4, 3, 2), (5, 2, 2), (6, 2, 3), (7, 1, 3)]:
        yield whole(rng, rows, features, low=-5), labels(rng, rows, k), whole(rng, k, features)
    yield whole(rng, 5, 2), labels(rng, 5, 2), whole(rng, 2, 2) + 0.5
    yield whole(rng, 5, 2) + 0.25, labels(rng, 5, 2), whole(rng, 2, 2)


def updates_of_any_shape_or_scale(rng: Rng) -> Cases:
    for rows, features, k in _sizes(rng):
        k = min(k, rows)
        yield real(rng, rows, features, offset=5).round(2), labels(rng, rows, k), real(rng, k, features).round(2)
    for scale, offset in scales():
        table = real(rng, 12, 3, scale=scale, offset=offset)
        yield table[:9], labels(rng, 9, 3), table[9:]
    yield real(rng, 3, 2).round(1)[[0, 1, 0, 2, 0, 1]], np.array([1, 1, 1, 0, 1, 0]), real(rng, 2, 2).round(1)
    # A cluster whose sum is zero is not empty, and nor is one whose only member is row 0.
    yield np.array([[0.0, 0.0], [2.0, -3.0], [-2.0, 3.0], [5.0, 1.0]]), np.array([2, 0, 0, 1]), whole(rng, 3, 2) + 0.5


def empty_clusters(rng: Rng) -> Cases:
    for given, k in [([0, 0], 2), ([1, 1, 1], 2), ([2, 0, 2], 3), ([1, 0, 1, 0], 3), ([3, 1, 3], 6)]:
        yield whole(rng, len(given), 2), np.array(given), whole(rng, k, 2, low=10, high=20)
    yield whole(rng, 3, 3), np.array([2, 0, 0]), whole(rng, 4, 3) + 0.5
    yield real(rng, 30, 4).round(2), labels(rng, 30, 4) * 2, real(rng, 9, 4, offset=3).round(2)


def small_seedings(rng: Rng) -> Cases:
    shift = whole(rng, 2)
    X = np.array([[0, 0], [1, 2], [4, 0], [6, 5]]) + shift
    yield X, X[[0]]
    yield X, X[[3, 0]]
    for rows, features, k in [(4, 1, 1), (5, 3, 2), (6, 2, 3)]:
        X = whole(rng, rows, features, low=-5)
        X[:, 0] = rng.permutation(12)[:rows]  # The rows differ, so some are not centres yet.
        yield X, X[rng.permutation(rows)[:k]]


def seedings_of_any_shape(rng: Rng) -> Cases:
    for rows, features, k in _sizes(rng):
        yield whole(rng, rows, features, high=40) / 4, whole(rng, k, features, high=40) / 4 + 0.125


def seedings_at_any_scale(rng: Rng) -> Cases:
    # Powers of two keep the expanded square exact, so that a row on a centre is at zero and not just below it.
    for unit, offset in [(0.25, -5), (0.25, -40), (2.0**-16, 0), (2.0**12, 2.0**17)]:
        X = rng.permutation(40)[:24].reshape(8, 3) * unit + offset
        yield X, X[[5, 2]]
    X = rng.permutation(20)[:8].reshape(4, 2) / 2
    yield X[[0, 1, 0, 2, 3, 2]], X[[0, 3]]
    yield whole(rng, 4, 2), whole(rng, 2, 2) + 0.5


class _Run(NamedTuple):
    X: Array
    centres: Array  # at the start, then after each round that moved something
    labels: Array  # the assignment to each of those

    @property
    def rounds(self) -> int:
        return len(self.centres) - 1

    @property
    def sizes(self) -> Array:
        return np.array([np.bincount(row, minlength=self.centres.shape[1]) for row in self.labels])


def _fair_run(X: Array, start: Array) -> _Run | None:
    """The whole run, unless it meets a near-tie, or a move so small that a sound stopping test might miss it."""
    centres, assigned = [start], []
    while _no_ties(X, centres[-1]) and len(centres) < AMPLE - 2:
        assigned.append(reference.assign_clusters(X, centres[-1]))
        moved = reference.update_centres(X, assigned[-1], centres[-1])
        if np.array_equal(moved, centres[-1]):
            return _Run(X, np.array(centres), np.array(assigned))
        if np.allclose(moved, centres[-1], rtol=3e-5, atol=2e-6):
            break
        centres.append(moved)
    return None


def _find(draw: Callable[[], tuple[Array, Array]], wanted: Callable[[_Run], object]) -> tuple[Array, Array]:
    while True:
        X, start = draw()
        if (run := _fair_run(X, start)) and wanted(run):
            return X, start


def _slow(rng: Rng, rows: int, features: int, k: int, rounds: int, unit: float = 1) -> tuple[Array, Array]:
    """A run of at least this many rounds, in which no cluster is ever empty. The centres start at one side."""

    def draw() -> tuple[Array, Array]:
        X = whole(rng, rows, features, high=max(20, 3 * rows)) * unit
        return X, X[rng.permutation(np.argsort(X[:, 0])[:k])]

    return _find(draw, lambda run: run.rounds >= rounds and run.sizes.all())


def _creeping(rng: Rng) -> tuple[Array, Array]:
    """Five numbers and two centres. Each of three rounds moves both centres up, and the final means are not whole."""
    X = rng.permutation([0, 3, 5, 11, 18]).reshape(-1, 1)
    shift = int(rng.integers(1, 9))
    return X + shift, rng.permutation([-1, 4]).reshape(-1, 1) + shift


def whole_runs(rng: Rng) -> Cases:
    yield *_creeping(rng), 10
    for rows, features, k, rounds in [(5, 2, 2, 2), (7, 2, 3, 3), (6, 3, 2, 2)]:
        yield *_slow(rng, rows, features, k, rounds), 20
    for rows, features, k, rounds in [(4, 2, 1, 1), (3, 3, 3, 0), (10, 21, 4, 1), (60, 4, 7, 4), (40, 1, 5, 12)]:
        yield *_slow(rng, rows, features, k, rounds, unit=0.25), AMPLE
    yield whole(rng, 1, 3), whole(rng, 1, 3) + 0.5, 5
    X, start = _creeping(rng)
    yield np.vstack([X, X]) * -1e5, start * -1e5, 10


def runs_cut_short(rng: Rng) -> Cases:
    """Every run is stopped while its labels are still changing, or at the very round that ends it."""
    X, start = _creeping(rng)
    for max_iter in (1, 2, 3):
        yield X, start, max_iter
    for rows, features, k, max_iter in [(6, 2, 2, 1), (7, 2, 3, 2), (24, 3, 4, 3), (30, 1, 3, 5)]:
        yield *_slow(rng, rows, features, k, max_iter + 1, unit=0.5), max_iter


def runs_that_look_finished(rng: Rng) -> Cases:
    X, start = _creeping(rng)
    still = [[int(rng.integers(60, 90))]]
    yield np.vstack([X, still]), np.vstack([still, start]), 10  # The first centre never moves,
    yield np.vstack([X, still]), np.vstack([start, still]), 10  # or the last one,
    yield np.insert(X, 0, 7, axis=1), np.insert(start, 0, 7, axis=1), 10  # or one coordinate of each.
    yield -X, -start, 10  # Every move is negative.
    yield np.hstack([X, -X]), np.hstack([start, -start]), 10  # The moves add up to zero.
    yield X / 1e5, start / 1e5, 10  # Every move is below 0.0001,
    yield X + 10_000.0, start + 10_000.0, 10  # or below a thousandth of the values.
    # Two examples change places, so the clusters' sizes stay as they were.
    shift = whole(rng, 2)
    yield np.array([[0, 0], [0, 3], [1, -1], [9, 3], [9, 0], [8, 4]]) + shift, np.array([[4, 0], [4, 3]]) + shift, 10


def runs_with_empty_clusters(rng: Rng) -> Cases:
    X, start = _creeping(rng)
    for place in (0, 1, 2):
        yield X, np.insert(start, place, rng.integers(60, 90), axis=0), 10
    shift = int(rng.integers(1, 9))
    # A cluster that starts empty and gains a member, and one that moves and is then left empty.
    yield np.array([[0], [1], [10]]) + shift, np.array([[9], [12]]) + shift, 10
    yield np.array([[0], [4], [22], [26]]) + shift, np.array([[-9], [12], [37]]) + shift, 10
    yield *_find(lambda: _untied(rng, 4, 3, 6, unit=0.25), lambda run: run.rounds), 10
