"""Inputs for 01_centroids. Each function is a family: it yields tuples of arguments."""

import numpy as np

from centroid_course.hidden.inputs import Cases, Rng, labels, real, scales, shapes, whole


def small_tables(rng: Rng) -> Cases:
    for shape in [(2, 3), (3, 2), (3, 2), (3, 3), (4, 2), (3, 1), (5, 3), (7, 2)]:
        yield (whole(rng, *shape),)
    yield (whole(rng, 7, 3, low=-9),)


def tables_of_any_shape(rng: Rng) -> Cases:
    for shape in shapes(rng):
        yield (real(rng, *shape, offset=5).round(2),)


def tables_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield (real(rng, 5, 3, scale=scale, offset=offset),)
    yield (real(rng, 3, 2).round(1)[[0, 1, 0, 2, 0]],)
    yield (np.vstack([real(rng, 3, 2).round(1), np.zeros((2, 2))]),)


def small_clusters(rng: Rng) -> Cases:
    yield whole(rng, 3, 2), np.array([1, 0, 1])
    yield whole(rng, 4, 3), np.array([1, 1, 0, 1])
    yield whole(rng, 6, 2), np.array([2, 0, 1, 0, 2, 0])
    for rows, features, k in [(5, 2, 2), (6, 3, 2), (7, 1, 3), (9, 3, 2)]:
        yield whole(rng, rows, features, low=-5), labels(rng, rows, k)


def any_number_of_clusters(rng: Rng) -> Cases:
    for rows, features, k in [
        (3, 2, 1),
        (3, 3, 3),
        (1, 2, 1),
        (6, 1, 2),
        (7, 4, 3),
        (40, 2, 12),
        (130, 21, 5),
    ]:
        yield real(rng, rows, features, offset=5).round(2), labels(rng, rows, k)


def clusters_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield real(rng, 9, 3, scale=scale, offset=offset), labels(rng, 9, 3)
    yield real(rng, 3, 2).round(1)[[0, 1, 0, 2, 0, 1]], np.array([1, 1, 1, 0, 1, 0])
    yield np.vstack([real(rng, 3, 2).round(1), np.zeros((2, 2))]), np.array([0, 1, 1, 0, 1])


def small_centres(rng: Rng) -> Cases:
    for k, features in [(1, 2), (2, 2), (2, 3), (3, 2)]:
        centres = whole(rng, k, features, low=1, high=4) * rng.choice([-1, 1], (k, features))
        yield centres, whole(rng, features, low=2) * 10, whole(rng, features, low=2)
    yield whole(rng, 2, 2, low=-3, high=4), whole(rng, 2) + 0.25, whole(rng, 2) + 0.5


def centres_of_any_shape(rng: Rng) -> Cases:
    for k, features in shapes(rng):
        yield (
            real(rng, k, features).round(2),
            real(rng, features, offset=50).round(1),
            rng.uniform(2, 9, features).round(1),
        )


def centres_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield real(rng, 3, 2), real(rng, 2, scale=scale, offset=offset), rng.uniform(0.5, 2, 2) * scale


def _distinct(rng: Rng, rows: int, k: int) -> np.ndarray:
    """No two distances are equal, so no order is in doubt."""
    return rng.permutation(rows * k).reshape(rows, k).astype(np.int64) + 1


def small_distances(rng: Rng) -> Cases:
    for rows, k, n in [
        (3, 2, 1),
        (3, 2, 2),
        (4, 2, 2),
        (4, 3, 2),
        (5, 2, 3),
        (5, 3, 4),
        (6, 2, 3),
        (6, 3, 5),
    ]:
        yield _distinct(rng, rows, k), n


def distances_of_any_shape(rng: Rng) -> Cases:
    for rows, k in shapes(rng):
        yield _distinct(rng, rows, k) / 4, int(rng.integers(rows // 2, rows) + 1)
    for scale in (1e-4, 1e4):
        yield _distinct(rng, 8, 3) * scale, 4
    yield _distinct(rng, 6, 2) - 1.0, 6  # One example lies on its centre.


def one_or_all(rng: Rng) -> Cases:
    for rows in (4, 5, 9, 30, 31):
        yield _distinct(rng, rows, 3) / 10, 1
        yield _distinct(rng, rows, 2) / 10, rows
