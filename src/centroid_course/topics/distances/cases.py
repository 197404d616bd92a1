"""Inputs for 02_distances. Each function is a family: it yields tuples of arguments.

Points that coincide are multiples of 1/4. The expanded square is then exact, and cannot dip below zero.
"""

import numpy as np

from centroid_course.hidden.inputs import Cases, Rng, real, scales, shapes, whole


def _pair(rng: Rng, length: int, scale: float = 1, offset: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Two vectors that stay apart in every position, so no distance drowns in rounding error."""
    a = real(rng, length, scale=scale, offset=offset)
    return a, a + rng.uniform(0.3, 3, length) * rng.choice([-scale, scale], length)


def _lengths(rng: Rng) -> list[int]:
    return [1, 2, 3, 4, 5, 13, int(rng.integers(110, 140))]


def _quarters(rng: Rng, *shape: int) -> np.ndarray:
    return np.asarray(whole(rng, *shape, low=-20, high=21) / 4)


def small_vectors(rng: Rng) -> Cases:
    for gaps in ([2, -3], [-1, 4], [1, -2, 5], [-4, 2, -1], [3, 0, -3, 2]):
        a = whole(rng, len(gaps), low=6)
        yield a, a - np.array(gaps)
    yield whole(rng, 3, low=-9, high=0), whole(rng, 3, low=1)


def vectors_of_any_length(rng: Rng) -> Cases:
    for length in _lengths(rng):
        yield tuple(vector.round(2) for vector in _pair(rng, length, offset=5))
    yield whole(rng, 3), whole(rng, 3) + 0.25
    yield whole(rng, 3) + 0.75, whole(rng, 3)


def vectors_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield _pair(rng, 4, scale, offset)
    a = _quarters(rng, 3) + 6
    yield from [(a, a.copy()), (a, -a), (np.zeros(3), a)]


def small_directions(rng: Rng) -> Cases:
    for a, b in [([1, 2], [3, 1]), ([2, 1], [-3, 1]), ([1, 2, 2], [4, 0, 3]), ([2, -1, 3], [1, 4, -2])]:
        yield np.array(a) * rng.integers(1, 4), np.array(b) * rng.integers(1, 4)
    yield whole(rng, 4, low=1), whole(rng, 4, low=1)


def directions_of_any_length(rng: Rng) -> Cases:
    for length in _lengths(rng):
        yield _at_an_angle(rng, length)
    for scale, _ in scales():
        yield tuple(vector * scale for vector in _at_an_angle(rng, 3))
    yield np.array([3, 1, 2]), -whole(rng, 3) - 0.25
    yield -whole(rng, 3) - 0.75, np.array([3, 1, 2])


def _at_an_angle(rng: Rng, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Neither is zero, and their cosine is well short of 1."""
    while True:
        a, b = real(rng, 2, length, scale=2).round(2)
        if a @ b < 0.95 * np.linalg.norm(a) * np.linalg.norm(b):
            return a, b


def special_angles(rng: Rng) -> Cases:
    x, y, z = whole(rng, 3, low=1) / 2
    a = np.array([x, y, z])
    for b in (3 * a, -2 * a, np.array([y, -x, 0]), a.copy(), np.array([0, 0, 2.0])):
        yield a.copy(), b


def _recoded(rng: Rng, length: int, changes: int, codes: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Two rows of category codes that differ in exactly `changes` positions."""
    a = whole(rng, length, high=codes)
    shift = whole(rng, length, low=1, high=codes) * (rng.permutation(length) < changes)
    return a, (a + shift) % codes


def small_codes(rng: Rng) -> Cases:
    yield np.array([1, 4, 2]), np.array([4, 1, 2])
    yield np.array([0, 3, 3, 1]), np.array([0, 1, 2, 4])
    for length, changes in [(3, 1), (4, 3), (5, 2), (6, 4)]:
        yield _recoded(rng, length, changes)


def codes_of_any_length(rng: Rng) -> Cases:
    for length, changes in [(1, 1), (1, 0), (4, 4), (5, 0), (13, 6), (400, int(rng.integers(260, 390)))]:
        yield _recoded(rng, length, changes)
    yield _recoded(rng, 8, 3, codes=2)


def codes_of_any_kind(rng: Rng) -> Cases:
    for changes, (step, first) in enumerate([(1.0, 0), (0.25, 7), (1, -3), (1.0, 40_000_000)], 2):
        yield tuple(codes * step + first for codes in _recoded(rng, 7, changes))
    yield np.array([7, 8, 9]), np.array([7.5, 8.0, 9.25])


def small_tables(rng: Rng) -> Cases:
    yield np.array([[0, 0], [1, 5]]), np.array([[3, 4], [7, 2]])
    yield np.array([[1, 2, 0]]), np.array([[3, 0, 4], [0, 5, 7]])
    for n, m, features in [(2, 3, 2), (3, 2, 2), (2, 2, 3), (3, 3, 3)]:
        yield whole(rng, n, features, low=-4), whole(rng, m, features, low=-4)


def tables_of_any_shape(rng: Rng) -> Cases:
    for (n, features), m in zip(shapes(rng), [3, 4, 1, 5, 2, 1, 9, 40], strict=True):
        yield _quarters(rng, n, features), _quarters(rng, m, features) + 0.125
    yield whole(rng, 2, 3), whole(rng, 3, 3) + 0.25
    yield whole(rng, 2, 3) + 0.75, whole(rng, 3, 3)


def tables_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield real(rng, 4, 3, scale=scale, offset=offset), real(rng, 5, 3, scale=scale, offset=offset)
    A = np.vstack([_quarters(rng, 2, 2) + 6, np.zeros((1, 2))])
    yield A, A.copy()
    yield A[[0, 1, 0, 2]], A[[2, 0, 0]]


def _training(rng: Rng, rows: int, features: int) -> np.ndarray:
    """Whole numbers. No column is constant, and each has its own centre and spread."""
    while True:
        table = whole(rng, rows, features)
        if np.ptp(table, axis=0).min() > 0:
            return np.asarray(table * (1 + np.arange(features) % 4) + whole(rng, features))


def small_training_sets(rng: Rng) -> Cases:
    yield np.array([[1, 10], [5, 40]]), np.array([[4, 20], [8, 70]])
    yield np.array([[0, 2], [1, 8], [8, 5]]), np.array([[2, 9], [7, 0], [4, 1]])
    for rows, new_rows, features in [(2, 3, 2), (4, 2, 2), (3, 2, 3)]:
        yield _training(rng, rows, features), whole(rng, new_rows, features, high=30)


def training_sets_of_any_shape(rng: Rng) -> Cases:
    for (new_rows, features), rows in zip(shapes(rng), [3, 6, 2, 4, 7, 3, 30, 120], strict=True):
        yield _training(rng, rows, features) / 4, real(rng, new_rows, features, scale=3, offset=4).round(1) + 0.01
    yield _training(rng, 4, 2), whole(rng, 3, 2) + 0.25
    yield _training(rng, 4, 2) / 4, whole(rng, 3, 2)


def training_sets_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield real(rng, 8, 3, scale=scale, offset=offset), real(rng, 4, 3, scale=2 * scale, offset=offset)
    units = np.array([1e-3, 1, 1e4])
    yield real(rng, 6, 3) * units, real(rng, 3, 3) * units
    repeated = _training(rng, 3, 2)[[0, 1, 0, 2, 0]] / 2
    yield repeated, repeated.copy()
    yield repeated, repeated[[1, 1]] + 0.1
