"""Reference implementations for 02_distances."""

import numpy as np

from centroid_course.topics import Array


def euclidean(a: Array, b: Array) -> float:
    return float(np.sqrt(((a - b) ** 2).sum()))


def manhattan(a: Array, b: Array) -> float:
    return float(np.abs(a - b).sum())


def cosine_distance(a: Array, b: Array) -> float:
    return float(1 - a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


def hamming(a: Array, b: Array) -> int:
    return int((a != b).sum())


def pairwise_distances(A: Array, B: Array) -> Array:
    return np.asarray(np.sqrt(((A[:, None] - B) ** 2).sum(axis=2)))


def standardize(X_train: Array, X: Array) -> Array:
    return np.asarray((X - X_train.mean(axis=0)) / X_train.std(axis=0))
