"""Reference implementations for 04_knn."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from centroid_course.topics import Array


def nearest_neighbours(distances: Array, k: int) -> Array:
    return np.argsort(distances)[:k]


def majority_vote(labels: Array) -> Any:
    names, counts = np.unique(labels, return_counts=True)
    return names[counts.argmax()]


def weighted_vote(labels: Array, distances: Array) -> Any:
    return max(np.unique(labels), key=lambda name: np.sum(1 / distances[labels == name]))


def knn_predict(X_train: Array, y_train: Array, X: Array, k: int) -> Array:
    return np.array([majority_vote(y_train[nearest_neighbours(np.linalg.norm(X_train - x, axis=1), k)]) for x in X])


def accuracies(X: Array, y: Array, ks: Sequence[int], splits: Iterable[tuple[Any, Any]]) -> Array:
    """Each k's mean accuracy over the (training rows, held-out rows) pairs."""
    rounds = [[np.mean(knn_predict(X[train], y[train], X[held], k) == y[held]) for k in ks] for train, held in splits]
    return np.asarray(np.mean(rounds, axis=0))
