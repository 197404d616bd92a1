"""Reference implementations for 01_centroids."""

import numpy as np

from centroid_course.topics import Array


def centroid(X: Array) -> Array:
    return np.asarray(X.mean(axis=0))


def cluster_centroids(X: Array, labels: Array) -> Array:
    return np.array([centroid(X[labels == j]) for j in range(labels.max() + 1)])


def to_original_units(centres: Array, mean: Array, scale: Array) -> Array:
    return np.asarray(centres * scale + mean)


def farthest_points(D: Array, n: int) -> Array:
    return np.argsort(-D.min(axis=1))[:n]
