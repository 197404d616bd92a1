"""Inputs for 04_knn. Each public function is a family: it yields tuples of arguments."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from centroid_course.hidden.inputs import Cases, Rng, real, scales, whole
from centroid_course.topics import Array

# Some words begin with others, so a label that is cut short can turn into a rival.
WORDS = ("fig", "pea", "pear", "peach", "apple", "plum", "blood orange", "pomegranate")
NUMBERS = (-40, -7, -1, 0, 3, 12, 25, 100)
CLASSES = (0, 1, 2, 3)

# A letter for each vote, and "a" wins. It stands first, last, in neither place, and with under half of the votes.
BALLOTS = ("baa", "aab", "baaab", "abaca", "bcaad", "bbacaca", "a", "aaa")


def _spell(ballot: str, names: Sequence[Any]) -> Array:
    return np.array([names[ord(letter) - ord("a")] for letter in ballot])


def _led_by(rng: Rng, pool: Sequence[Any], turn: int) -> list[Any]:
    """The pool in a random order, except that its members take turns to come first."""
    first = pool[turn % len(pool)]
    return [first, *rng.permutation([name for name in pool if name != first]).tolist()]


def _distinct(rng: Rng, n: int) -> Array:
    """No two distances are equal, so no order is in doubt."""
    return rng.permutation(3 * n)[:n].astype(np.int64) + 1


def small_distances(rng: Rng) -> Cases:
    for ranks, k in [([2, 0, 1], 2), ([3, 1, 0, 2], 2), ([1, 4, 2, 0, 3], 3), ([2, 3, 5, 1, 4, 0], 4)]:
        yield np.sort(_distinct(rng, len(ranks)))[ranks], k
    yield _distinct(rng, 7), 5


def any_length_and_k(rng: Rng) -> Cases:
    # On short vectors, np.argpartition happens to sort as well.
    for n, k in [(1, 1), (2, 2), (5, 1), (6, 6), (9, 8), (40, 1), (40, 21), (1200, 500)]:
        yield _distinct(rng, n) / 4, k


def distances_at_any_scale(rng: Rng) -> Cases:
    for scale in (1e-5, 0.1, 1e6):
        yield _distinct(rng, 8) * scale, 5
    yield _distinct(rng, 8) / 1000 + 500, 8
    yield rng.permutation(6) / 2, 3  # The new example lies on a training example.


def equal_distances(rng: Rng) -> Cases:
    """Several results are right, so these are judged by `is_nearest_first`."""
    for values, k in [([1, 2, 2, 2, 5, 7, 8, 9], 4), ([0, 0, 3, 3, 3, 4, 6, 6], 3), ([4] * 8, 8)]:
        yield rng.permutation(values) / 2, k


def is_nearest_first(result: Any, distances: Array, k: int) -> bool:
    rows = np.asarray(result, dtype=float)
    if rows.shape != (k,) or len(set(rows) & set(range(len(distances)))) != k:
        return False
    return np.array_equal(distances[rows.astype(int)], np.sort(distances)[:k])


def _votes(rng: Rng, pool: Sequence[Any]) -> Cases:
    for turn, ballot in enumerate(BALLOTS):
        yield (_spell(ballot, _led_by(rng, pool, turn)),)


def class_votes(rng: Rng) -> Cases:
    yield from _votes(rng, CLASSES)
    yield (np.array([0, 2, 1, 0, 3]),)


def number_votes(rng: Rng) -> Cases:
    yield from _votes(rng, NUMBERS)
    yield (np.array([7, -7, 3, -7]),)


def word_votes(rng: Rng) -> Cases:
    yield from _votes(rng, WORDS)
    yield (np.array(["pea", "peach", "pear", "peach", "pea", "peach"]),)
    yield (np.array(["7", "10", "007", "10"]),)


def long_votes(rng: Rng) -> Cases:
    """Close results, with many labels."""
    for turn, pool in enumerate([NUMBERS, WORDS, range(30), NUMBERS[::-1]]):
        lead = 300 if turn == 3 else 9
        counts = [lead, lead - 1, *rng.integers(1, 8, len(pool) - 2)]
        yield (rng.permutation(np.repeat(_led_by(rng, pool, turn), counts)),)


# "a" wins each by at least a tenth. The comment names a rule that would choose another label.
WEIGHTED_BALLOTS = (
    ("bab", (4, 1, 5)),  # the most votes
    ("aba", (3, 2, 4)),  # the nearest, 1/distance², the mean weight, the least total distance
    ("aaba", (4, 4, 2, 5)),  # equal distances counted once
    ("bcab", (9, 3, 2, 8)),  # the greatest total distance
    ("ababb", (1, 3, 9, 4, 5)),  # only each label's last vote
    ("cabaa", (3, 5, 2, 4, 8)),
    ("a", (6,)),
    ("bbabb", (9, 8, 2, 12, 10)),
    # These tell the wrong rules apart, so that each can be named.
    ("aba", (5, 4, 6)),
    ("aab", (2, 9, 3)),
    ("baa", (7, 2, 4)),
)


def _weighted_votes(rng: Rng, pool: Sequence[Any], unit: float) -> Cases:
    for turn, (ballot, distances) in enumerate(WEIGHTED_BALLOTS):
        yield _spell(ballot, _led_by(rng, pool, turn)), np.array(distances) * unit


def weighted_classes(rng: Rng) -> Cases:
    yield from _weighted_votes(rng, CLASSES, 1)


def weighted_numbers(rng: Rng) -> Cases:
    yield from _weighted_votes(rng, NUMBERS, 0.25)


def weighted_words(rng: Rng) -> Cases:
    yield from _weighted_votes(rng, WORDS, 0.5)


def weights_at_any_scale(rng: Rng) -> Cases:
    for unit in (1e-3, 1e5):
        yield from _weighted_votes(rng, NUMBERS, unit)
    for pool in (NUMBERS, WORDS, CLASSES) * 2:
        while True:
            codes, distances = rng.integers(0, 4, 25), rng.uniform(0.5, 9, 25)
            totals, counts = np.sort(np.bincount(codes, 1 / distances, 4)), np.sort(np.bincount(codes, minlength=4))
            if totals[-1] > 1.02 * totals[-2] and counts[-1] > counts[-2]:
                yield rng.permutation(pool)[codes], distances
                break


# Training rows as offsets from the new example, nearest first, with their labels and k. "a" wins each.
NEIGHBOURHOODS: tuple[tuple[list[list[int]], str, int], ...] = (
    ([[1, 0], [0, 2], [-3, 1]], "abb", 1),
    ([[2, 2], [3, 0], [0, -6]], "abc", 1),  # Manhattan distance would choose b,
    ([[4, 0], [3, 3], [0, -7]], "abc", 1),  # and so would the largest difference,
    ([[1, 1], [3, -3], [-5, -4]], "abc", 1),  # the square of the sum,
    ([[1, 1, 1], [0, 0, 4], [5, 2, 0]], "abc", 1),  # and the first two features alone.
    ([[0, 1], [3, 0], [2, -3], [-5, 1], [0, 7]], "baabb", 3),
    ([[0, 0], [2, 1], [-4, 0], [1, 5], [6, -2]], "aabbb", 3),
    ([[1], [-2], [3], [-4], [5], [-7], [9]], "bbaaabb", 5),
    ([[1, 0], [0, 2], [3, 1], [3, 1], [3, 1], [-6, 0]], "bbaaab", 5),
)


def small_neighbourhoods(rng: Rng) -> Cases:
    for turn, (offsets, ballot, k) in enumerate(NEIGHBOURHOODS):
        new, order = whole(rng, 1, len(offsets[0]), low=1), rng.permutation(len(offsets))
        yield (new + offsets)[order], _spell(ballot, _led_by(rng, (0, 1, 2), turn))[order], new, k


def _is_clear(distances: Array, codes: Array, k: int) -> Array:
    """For each row of distances: are both the k nearest and the winner of their vote beyond doubt?"""
    ordered = np.sort(distances, axis=1)
    apart = np.diff(ordered, axis=1, append=np.inf)[:, k - 1] > 1e-4 * np.abs(ordered).max()
    votes = np.sort(np.eye(codes.max() + 2)[codes[distances.argsort(axis=1)[:, :k]]].sum(axis=1), axis=1)
    return np.asarray(apart & (votes[:, -1] > votes[:, -2]))


def _problem(rng: Rng, names: Sequence[Any], rows: int, features: int, new: int, k: int) -> tuple[Any, ...]:
    """Free of ties also under the usual wrong distances, so that a mistake is recognised whatever its tie-break."""
    while True:
        X_train, X = real(rng, rows, features).round(2), real(rng, 6 * new, features).round(2)
        codes = rng.permutation(rows) % len(names) if k < rows else rng.integers(0, len(names), rows)
        gaps = np.abs(X[:, None] - X_train)
        euclidean = np.linalg.norm(gaps, axis=2)
        rulers = (euclidean, -euclidean, gaps.sum(axis=2), np.linalg.norm(gaps[:, :, :2], axis=2))
        clear = np.all([_is_clear(distances, codes, k) for distances in rulers], axis=0)
        X = X[clear & (euclidean.min(axis=1) > 0)]
        if len(X) >= new:
            return X_train, rng.permutation(names)[codes], X[:new], k


def any_shape_and_k(rng: Rng) -> Cases:
    for classes, *shape in [
        (1, 1, 1, 1, 1),
        (2, 4, 2, 2, 1),
        (3, 3, 3, 3, 1),
        (2, 5, 2, 2, 5),
        (2, 8, 1, 4, 2),
        (3, 12, 25, 6, 4),
        (4, 120, 5, 12, 23),
    ]:
        yield _problem(rng, range(classes), *shape)
    # The very last of 45 neighbours decides.
    yield np.arange(1.0, 51)[:, None], np.repeat([0, 1, 0], [22, 23, 5]), np.zeros((1, 1)), 45


def _with_labels(rng: Rng, pool: Sequence[Any]) -> Cases:
    for turn, (offsets, ballot, k) in enumerate(NEIGHBOURHOODS[4:7]):
        new = whole(rng, 1, len(offsets[0])) / 2
        yield new + offsets, _spell(ballot, _led_by(rng, pool, turn + 1)), new, k
    # The first label is short and the last is long, both in the training set and in the result.
    line = np.array([[0.0], [4.0], [9.0]])
    yield line, np.array([pool[0], pool[3], pool[-1]]), line + 1, 1
    yield _problem(rng, pool, 30, 3, 8, 5)


def labelled_with_numbers(rng: Rng) -> Cases:
    yield from _with_labels(rng, NUMBERS)


def labelled_with_words(rng: Rng) -> Cases:
    yield from _with_labels(rng, WORDS)


def features_at_any_scale(rng: Rng) -> Cases:
    for scale, offset in scales():
        X_train, y_train, X, k = _problem(rng, range(3), 14, 3, 6, 3)
        yield X_train * scale + offset, y_train, X * scale + offset, k
    # One feature dominates, and must not be standardised away.
    yield np.array([[0.0, 0.0], [30.0, 1.0], [90.0, 0.0]]), np.array([0, 1, 2]), np.array([[10.0, 1.0]]), 1
    # Only the training set holds integers.
    yield np.array([[0], [1], [3]]), np.array([2, 0, 1]), np.array([[0.75], [2.25]]), 1
