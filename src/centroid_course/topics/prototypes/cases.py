"""Inputs for 05_prototypes. Each function is a family: it yields tuples of arguments.

Ties are everywhere in this topic: two members share their medoid, and so do the middle two of an even number on a
line. Random cases are therefore redrawn until every choice, in every round, has a clear winner.
"""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from centroid_course.hidden.inputs import Cases, Rng, real, scales, whole
from centroid_course.topics import Array
from centroid_course.topics.prototypes import reference
from centroid_course.topics.prototypes.reference import distances

Labelled: TypeAlias = tuple[Array, Array]


def clear(costs: Array) -> bool:
    """Does the least cost, in each row, beat the next by more than rounding could undo?"""
    ranked = np.sort(np.atleast_2d(costs), axis=1)
    return ranked.shape[1] == 1 or bool((ranked[:, 1] - ranked[:, 0] > 1e-4 * ranked[:, -1]).all())


def clear_medoid_moves(D: Array, medoids: Array) -> int:
    """In how many rounds k-medoids moves a medoid, or -1 if any round has a tie."""
    moves = 0
    while clear(D[:, medoids]):
        labels = D[:, medoids].argmin(axis=1)
        if not all(clear(D[labels == j][:, labels == j].sum(axis=1)) for j in range(len(medoids))):
            break
        previous, medoids = medoids, reference.kmedoids(D, medoids, 1)
        if np.array_equal(medoids, previous):
            return moves
        moves += 1
    return -1


def _clear_means(rows: Array, centres: Array) -> bool:
    """Is k-means free of ties, of empty clusters, and of steps so small that scikit-learn would stop early?"""
    while clear(gaps := distances(rows, centres)) and len(set(labels := gaps.argmin(axis=1))) == len(centres):
        previous, centres = centres, np.array([rows[labels == j].mean(axis=0) for j in range(len(centres))])
        if (step := np.square(centres - previous).sum()) <= 1e-3 * rows.var(axis=0).mean():
            return bool(step == 0)
    return False


def _redraw(draw: Callable[[], Array], good: Callable[[Array], bool]) -> Array:
    while not good(drawn := draw()):
        pass
    return drawn


def _points(rng: Rng, rows: int, features: int, scale: float = 1, offset: float = 0) -> Callable[[], Array]:
    return lambda: real(rng, rows, features).round(2) * scale + offset


def _city_blocks(X: Array) -> Array:
    return np.asarray(np.abs(X[:, None] - X).sum(axis=2))


def _euclidean(X: Array) -> Array:
    return distances(X, X)


def _moving_the_winner(arrays: Iterable[Array], winner: Callable[[Array], int], axes: tuple[int, ...]) -> Cases:
    """Rotate each case so that its answer is the last row, the first or the middle one, in turn."""
    for turn, array in enumerate(arrays):
        place = (len(array) - 1, 0, len(array) // 2)[turn % 3]
        yield (np.roll(array, place - winner(array), axes),)


def _tables(draws: Iterable[Callable[[], Array]]) -> Cases:
    tables = (_redraw(draw, lambda X: clear(np.linalg.norm(X - X.mean(axis=0), axis=1))) for draw in draws)
    return _moving_the_winner(tables, reference.nearest_to_mean, (0,))


def small_tables(rng: Rng) -> Cases:
    shapes = [(3, 2), (4, 2), (5, 2), (5, 3), (6, 3), (7, 1)]
    yield from _tables(functools.partial(whole, rng, *shape, low=-3) for shape in shapes)
    yield (np.array([[1], [2], [4], [7], [21]]) + whole(rng, 1),)  # The medoid is another row.
    yield (np.array([[3, 0], [2, 2], [-5, -2]]) + whole(rng, 2),)  # So is the nearest in city blocks,
    yield (np.array([[0, 0, 7], [2, 1, 0], [-2, -1, -7]]) + whole(rng, 3),)  # the nearest in two features,
    yield (np.array([[0], [1], [2], [4]]) + whole(rng, 1),)  # and the nearest to a mean that is rounded down.


def tables_of_any_shape(rng: Rng) -> Cases:
    shapes = [(3, 3), (3, 5), (7, 2), (1, 3), (5, 1), (1, 1), (130, 5), (12, 25), (40, 3)]
    return _tables(_points(rng, *shape, offset=5) for shape in shapes)


def tables_at_any_scale(rng: Rng) -> Cases:
    def repeated() -> Array:
        return real(rng, 5, 2).round(1)[[0, 0, 1, 0, 2, 3, 1, 4]]

    return _tables([*(_points(rng, 7, 3, *scale) for scale in scales()), repeated, repeated, repeated])


def _matrices(draws: Iterable[Callable[[], Array]]) -> Cases:
    matrices = (_redraw(draw, lambda D: clear(D.sum(axis=1))) for draw in draws)
    return _moving_the_winner(matrices, reference.medoid, (0, 1))


def _between(points: Callable[[], Array], measure: Callable[[Array], Array] = _euclidean) -> Callable[[], Array]:
    return lambda: measure(points())


def small_matrices(rng: Rng) -> Cases:
    yield from _matrices(_between(functools.partial(whole, rng, rows, 2), _city_blocks) for rows in (3, 4, 4, 5, 6, 6))
    # Squaring the distances picks another row in the first, and going by the worst distance does in both.
    for places in ([1, 2, 4, 7, 21], [9, 0, 16, 3, 1]):
        yield (_city_blocks(np.array(places)[:, None]) * int(rng.integers(1, 4)),)


def matrices_of_any_size(rng: Rng) -> Cases:
    return _matrices(_between(_points(rng, rows, 3)) for rows in (3, 4, 5, 1, 6, 9, 24, 61))


def matrices_at_any_scale(rng: Rng) -> Cases:
    def repeated() -> Array:
        return real(rng, 5, 2).round(1)[[0, 0, 1, 2, 3, 1, 4]]

    return _matrices(map(_between, [*(_points(rng, 6, 2, *scale) for scale in scales()), repeated, repeated, repeated]))


def _run(rng: Rng, draw: Callable[[], Array], k: int, moves: int, max_iter: int = 50) -> tuple[Any, ...]:
    """A run in which medoids move in at least `moves` rounds, with its rows shuffled."""
    D = _redraw(draw, lambda D: clear_medoid_moves(D, np.arange(k)) >= moves)
    order = rng.permutation(len(D))
    return D[np.ix_(order, order)], order.argsort()[:k].astype(np.int64), max_iter


def _road(rng: Rng, order: list[int], medoids: list[int], max_iter: int) -> tuple[Any, ...]:
    """Six points on a line. From the first two, k-medoids needs two rounds, with clusters of 1 and 5, then 3 and 3."""
    places = np.array([0, 1, 4, 13, 15, 18]) + whole(rng, 6, high=2).cumsum()
    return _city_blocks(places[order, None]), np.array(medoids), max_iter


def small_runs(rng: Rng) -> Cases:
    yield _road(rng, [0, 1, 2, 3, 4, 5], [0, 1], 10)
    yield _road(rng, [3, 0, 5, 4, 2, 1], [1, 5], 10)
    yield _road(rng, [2, 1, 0, 5, 3, 4], [1, 2], 10)
    for rows, k in [(3, 1), (4, 2), (5, 3), (6, 2)]:
        yield _run(rng, _between(functools.partial(whole, rng, rows, 2), _city_blocks), k, moves=1)


def any_number_of_medoids(rng: Rng) -> Cases:
    for rows, features, k, moves in [(1, 2, 1, 0), (3, 2, 3, 0), (6, 3, 1, 1), (20, 2, 3, 2), (45, 2, 6, 3)]:
        yield _run(rng, _between(_points(rng, rows, features)), k, moves)
    for scale in scales():
        yield _run(rng, _between(_points(rng, 12, 2, *scale)), 2, moves=2)
    yield _run(rng, _between(lambda: real(rng, 9, 2)[[*range(9), 3, 3, 7]]), 2, moves=1)


def few_rounds(rng: Rng) -> Cases:
    yield _road(rng, [0, 1, 2, 3, 4, 5], [0, 1], 1)
    yield _road(rng, [4, 2, 0, 5, 1, 3], [4, 2], 2)
    D, medoids, _ = _run(rng, _between(_points(rng, 30, 2)), 3, moves=4)
    for max_iter in (1, 2, 3, 4):
        yield D, medoids, max_iter


def _queries(prototypes: Array, names: Any, draw: Callable[[], Array]) -> tuple[Any, ...]:
    return prototypes, np.array(names), _redraw(draw, lambda X: clear(distances(X, prototypes)))


def small_queries(rng: Rng) -> Cases:
    shift = whole(rng, 3)
    yield np.array([[3, 0], [2, 2]]) + shift[:2], np.array([1, 0]), np.array([[0, 0], [4, 0], [1, 3]]) + shift[:2]
    yield np.array([[0, 0, 7], [2, 1, 0]]) + shift, np.array([0, 1]), np.array([[0, 0, 0]]) + shift
    yield np.array([[4, -4], [1, 1], [9, 9]]), np.array([1, 0, 1]), np.array([[0, 0], [5, -3]])
    for names, rows, features in [([1, 0, 1], 3, 2), ([2, 0, 1, 0], 5, 3), ([1, 1, 0], 4, 1)]:
        prototypes = rng.permutation(19)[: len(names) * features].reshape(-1, features).astype(np.int64) - 5
        yield _queries(prototypes, names, functools.partial(whole, rng, rows, features, low=-5, high=14))


def queries_of_any_shape(rng: Rng) -> Cases:
    for count, rows, features in [(3, 3, 3), (1, 3, 2), (4, 1, 2), (3, 6, 1), (12, 60, 4), (5, 9, 24)]:
        prototypes = real(rng, count, features) + np.arange(count)[:, None] / 10
        yield _queries(prototypes, rng.permutation(count) % 5, _points(rng, rows, features))
    for scale in scales():
        yield _queries(_points(rng, 4, 3, *scale)(), [2, 0, 1, 0], _points(rng, 8, 3, *scale))
    prototypes = np.array([[0.5, 1], [3, 2.5], [-2, 4]])
    yield prototypes, np.array([2, 0, 1]), prototypes[[1, 1, 2, 0]]


def any_labels(rng: Rng) -> Cases:
    for names in (["oak", "elm"], ["elm", "willow", "ash", "elm"], [70, -1, 4], [5, 12, 5, 30]):
        prototypes = real(rng, len(names), 2).round(1) + 8 * np.arange(len(names))[:, None]
        near = prototypes[rng.permutation(len(names))] + whole(rng, len(names), 2) / 10
        yield prototypes, np.array(names), near


def _classes(rng: Rng, sizes: dict[Any, int], m: int, features: int, scale: float = 1) -> tuple[Any, ...]:
    """Overlapping classes with their rows interleaved. Each is free of ties under k-means and under k-medoids."""

    def good(rows: Array) -> bool:
        return _clear_means(rows, rows[:m]) and clear_medoid_moves(_euclidean(rows), np.arange(m)) >= (len(rows) > m)

    y = rng.permutation(np.repeat(list(sizes), list(sizes.values())))
    X = np.zeros((len(y), features))
    for label, size in sizes.items():
        X[y == label] = _redraw(_points(rng, size, features, scale), good)
    return X, y, m


def small_classes(rng: Rng) -> Cases:
    X = np.array([[0], [30], [1], [4], [45], [13], [15], [20]])
    yield X + whole(rng, 1), np.array([1, 0, 1, 1, 0, 1, 1, 1]), 2
    # In class 0 the medoid is another row if distances are squared, and another again in city blocks.
    X = np.array([[9, 9], [8, 0], [7, 6], [4, 9], [4, 6], [5, 8]])
    yield X + whole(rng, 2), np.array([1, 0, 0, 0, 0, 0]), 1


def classes_of_any_shape(rng: Rng) -> Cases:
    yield _classes(rng, {0: 24, 1: 15}, m=3, features=2)
    yield _classes(rng, {0: 8, 1: 13, 2: 2}, m=2, features=5, scale=1e-3)
    yield _classes(rng, {0: 20}, m=4, features=3, scale=1e5)


def any_class_names(rng: Rng) -> Cases:
    yield _classes(rng, {"willow": 3, "elm": 4}, m=1, features=2)
    yield _classes(rng, {12: 7, -1: 6}, m=2, features=2)


class Moons(NamedTuple):
    training: Labelled
    testing: Labelled
    prototypes: dict[int, Labelled]  # by the number per class; the notebook lists their rows as `kept`


def moons() -> Moons:
    """The inputs of the four experiments."""
    from sklearn.datasets import make_moons

    X, y = make_moons(n_samples=600, noise=0.27, random_state=10)
    prototypes = {m: reference.kmedoids_prototypes(X[:200], y[:200], m) for m in (1, 2, 4, 8, 16)}
    return Moons((X[:200], y[:200]), (X[200:], y[200:]), prototypes)


def accuracy(stored: Labelled, scored: Labelled, k: int = 1) -> float:
    """The share that an odd number k of neighbours gets right, when the classes are 0 and 1."""
    neighbours = distances(scored[0], stored[0]).argpartition(k - 1, axis=1)[:, :k]
    return float(np.mean(stored[1][neighbours].mean(axis=1).round() == scored[1]))
