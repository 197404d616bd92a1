"""Reference implementations for 06_knn_vs_kmeans, and the scikit-learn side of its experiments."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

from centroid_course.topics import Array


def label_clusters(clusters: Array, y: Array) -> Array:
    tallies = [np.unique(y[clusters == j], return_counts=True) for j in range(clusters.max() + 1)]
    return np.array([classes[counts.argmax()] for classes, counts in tallies])


def condense(X: Array, y: Array) -> Array:
    kept, before = [0], 0
    while len(kept) > before:
        before = len(kept)
        for row in range(len(X)):
            if row not in kept and y[nearest_kept(X, kept, row)] != y[row]:
                kept.append(row)
    return np.array(kept)


def nearest_kept(X: Array, kept: list[int], row: int) -> int:
    return kept[int(((X[kept] - X[row]) ** 2).sum(axis=1).argmin())]


def knn_accuracy(X_stored: Array, y_stored: Array, X_new: Array, y_new: Array, k: int = 1) -> float:
    return float((KNeighborsClassifier(k).fit(X_stored, y_stored).predict(X_new) == y_new).mean())


def fit_kmeans(X: Array, k: int) -> KMeans:
    return KMeans(k, n_init=1, random_state=0).fit(X)


def labelled_centres(X: Array, y: Array, n: int) -> tuple[Array, Array]:
    km = fit_kmeans(X, n)
    return km.cluster_centers_, label_clusters(km.labels_, y)


def class_prototypes(X: Array, y: Array, per_class: int) -> tuple[Array, Array]:
    classes = np.unique(y)
    centres = [fit_kmeans(X[y == name], per_class).cluster_centers_ for name in classes]
    return np.vstack(centres), classes.repeat(per_class)
