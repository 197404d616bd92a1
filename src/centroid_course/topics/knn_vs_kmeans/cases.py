"""Inputs for 06_knn_vs_kmeans. Each public function is a family: it yields tuples of arguments."""

import numpy as np

from centroid_course.hidden.inputs import Cases, Rng, labels, real, scales, whole

# Of unequal length and with shared beginnings, so that a name cut short shows.
WORDS = ("ant", "antelope", "bee", "cat", "catfish", "dog", "red deer", "Zebra")
# (rows, clusters, classes): fewer, as many and more clusters than classes.
GROUPINGS = ((1, 1, 1), (5, 1, 3), (4, 4, 2), (7, 2, 3), (9, 3, 3), (12, 2, 5), (45, 12, 3), (130, 5, 8))


def _words(rng: Rng, count: int) -> np.ndarray:
    return rng.choice(WORDS, count, replace=False)


def _gappy(rng: Rng, count: int) -> np.ndarray:
    return rng.choice(np.arange(10, 300, 7), count, replace=False).astype(np.int64)


def _votes_by_hand(classes: np.ndarray) -> Cases:
    """`classes` holds three. Each takes a turn at winning, so no rule about their order can pass."""
    for turn in range(3):
        names = np.roll(classes, turn)
        yield np.array([1, 0, 0, 0]), names[[2, 1, 0, 0]]
        yield np.array([2, 0, 1, 1, 1]), names[[0, 1, 0, 0, 1]]  # Two clusters share a class.
        yield np.array([0, 0, 0, 0]), names[[1, 0, 0, 2]]  # The winner has only half of the votes.
    yield np.zeros(7, dtype=np.int64), classes[[1, 0, 2, 0, 1, 0, 2]]  # And here, less than half.
    yield np.array([0, 0, 0, 1, 1, 1]), classes[[0, 1, 0, 0, 0, 0]]  # A class lies wholly where it loses.


def _votes(rng: Rng, rows: int, k: int, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    clusters, codes = labels(rng, rows, k), rng.integers(len(classes), size=rows)
    for j in range(k):
        members = np.flatnonzero(clusters == j)
        counts = np.bincount(codes[members])
        leaders = rng.permutation(np.flatnonzero(counts == counts.max()))
        if len(leaders) > 1:  # One changed vote settles a tie.
            codes[rng.choice(members[codes[members] == leaders[1]])] = leaders[0]
    return clusters, classes[codes]


def classes_from_zero(rng: Rng) -> Cases:
    yield from _votes_by_hand(rng.permutation(3).astype(np.int64))
    for rows, k, count in GROUPINGS:
        yield _votes(rng, rows, k, np.arange(count, dtype=np.int64))


def classes_with_gaps(rng: Rng) -> Cases:
    yield from _votes_by_hand(_gappy(rng, 3))
    yield np.array([0, 1, 1, 1]), np.array([1, 1, -1, -1])
    for rows, k, count in GROUPINGS:
        yield _votes(rng, rows, k, _gappy(rng, count) - 50)


def classes_as_strings(rng: Rng) -> Cases:
    yield from _votes_by_hand(_words(rng, 3))
    yield np.array([1, 0]), np.array(["07", "10"])
    for rows, k, count in GROUPINGS:
        yield _votes(rng, rows, k, _words(rng, count))


def unsorted_clusters(rng: Rng) -> Cases:
    for rows, k, count in GROUPINGS[2:]:
        yield _votes(rng, rows, k, np.arange(count, dtype=np.int64))
    yield np.array([2, 0, 1, 0, 0]), np.array([1, 2, 2, 0, 0])


def _free_of_ties(X: np.ndarray, y: np.ndarray) -> bool:
    """No row is about as far from two rows of different classes, whichever of them are kept."""
    squared = ((X[:, None] - X) ** 2).sum(axis=2)
    order = squared.argsort(axis=1)
    close = np.diff(np.sort(squared, axis=1)) <= 1e-6 * squared.max()
    return not (close & (y[order[:, 1:]] != y[order[:, :-1]])).any()


def _training_set(
    rng: Rng, rows: int, features: int, classes: np.ndarray, scale: float = 10, offset: float = 0, digits: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Classes that overlap, so that some rows are kept and some are not."""
    while True:
        codes = labels(rng, rows, len(classes))
        X = real(rng, len(classes), features, scale=features**-0.25)[codes] + real(rng, rows, features)
        X = (X * scale + offset).round(digits)
        if _free_of_ties(X, codes):
            return X, classes[codes]


def _chain(length: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pass keeps one row, which spoils only the row before it: `length` passes are needed."""
    along, side = [0, 0, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610][: length + 2], np.arange(length + 2) % 2
    X = np.column_stack([along, 2 * side - 1])
    X[-1, 1] *= -2  # The last row starts it, by lying on the other class's side.
    return X, side


def small_training_sets(rng: Rng) -> Cases:
    by_hand: list[tuple[list[list[int]], list[int]]] = [
        ([[0], [7], [9], [1]], [0, 1, 1, 0]),  # Keeping row 1 puts row 2 right.
        ([[2], [6], [7]], [0, 0, 1]),  # Keeping row 2 spoils row 1.
        ([[3], [2], [7], [8]], [0, 0, 1, 0]),  # Position 1 among the kept is not row 1.
        ([[5], [8], [7], [4]], [1, 1, 0, 0]),  # Row 3 has its turn before row 1 has a second.
        ([[1, 5], [6, 3], [5, 9]], [1, 0, 0]),  # Manhattan distance picks another neighbour.
    ]
    for X, y in by_hand:
        yield np.array(X) + whole(rng, len(X[0])), rng.permutation(2)[y]
    for rows, features in [(5, 2), (6, 3), (7, 2)]:
        points, classes = _training_set(rng, rows, features, np.arange(2), digits=0)
        yield points.astype(np.int64), classes


def training_sets_of_any_shape(rng: Rng) -> Cases:
    for rows, features, count in [(1, 2, 1), (4, 2, 1), (3, 3, 3), (8, 1, 2), (9, 4, 3), (12, 21, 2), (30, 3, 4)]:
        yield _training_set(rng, rows, features, _words(rng, count))
    yield _training_set(rng, 10, 2, _gappy(rng, 3) - 50)
    X, y = _training_set(rng, 5, 2, _gappy(rng, 2))
    repeats = [0, 0, 1, 2, 1, 3, 4, 2]
    yield X[repeats], y[repeats]
    # Only the last of five features tells the classes apart.
    yield np.column_stack([np.ones((4, 4)), [0, 7, 9, 1]]), _words(rng, 2)[[0, 1, 1, 0]]


def many_passes(rng: Rng) -> Cases:
    for length in (2, 3, 4, 6, 12):
        X, y = _chain(length)
        yield X + whole(rng, 2), rng.permutation(2)[y]


def training_sets_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        yield _training_set(rng, 12, 3, np.arange(3), scale, offset, digits=6)
    yield np.array([[2.0], [6.0], [7.0]]) / 1000, np.array([0, 0, 1])
    yield np.array([[0.0], [7.0], [9.0], [1.0]]) * 1e6, np.array([1, 0, 0, 1])
