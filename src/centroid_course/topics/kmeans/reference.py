"""Reference implementations for 03_kmeans."""

import numpy as np

from centroid_course.topics import Array


def squared_distances(X: Array, centres: Array) -> Array:
    return np.asarray(((X[:, None] - centres) ** 2).sum(axis=2))


def assign_clusters(X: Array, centres: Array) -> Array:
    return np.asarray(squared_distances(X, centres).argmin(axis=1))


def update_centres(X: Array, labels: Array, centres: Array) -> Array:
    return np.array([X[labels == j].mean(axis=0) if j in labels else old for j, old in enumerate(centres)])


def inertia(X: Array, labels: Array, centres: Array) -> float:
    return float(((X - centres[labels]) ** 2).sum())


def kmeans(X: Array, centres: Array, max_iter: int) -> tuple[Array, Array]:
    for _ in range(max_iter):
        old, centres = centres, update_centres(X, assign_clusters(X, centres), centres)
        if np.array_equal(old, centres):
            break
    return centres, assign_clusters(X, centres)


def seeding_probabilities(X: Array, centres: Array) -> Array:
    weights = squared_distances(X, centres).min(axis=1)
    return np.asarray(weights / weights.sum())
