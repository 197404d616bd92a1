"""Reference implementations for 05_prototypes."""

import numpy as np

from centroid_course.topics import Array


def distances(A: Array, B: Array) -> Array:
    return np.asarray(np.linalg.norm(A[:, None] - B, axis=2))


def nearest_to_mean(X: Array) -> int:
    return int(np.linalg.norm(X - X.mean(axis=0), axis=1).argmin())


def medoid(D: Array) -> int:
    return int(D.sum(axis=1).argmin())


def kmedoids(D: Array, medoids: Array, max_iter: int) -> Array:
    for _ in range(max_iter):
        labels = D[:, medoids].argmin(axis=1)
        clusters = [np.flatnonzero(labels == j) for j in range(len(medoids))]
        previous, medoids = medoids, np.array([rows[medoid(D[np.ix_(rows, rows)])] for rows in clusters])
        if np.array_equal(medoids, previous):
            break
    return medoids


def nearest_prototype(prototypes: Array, prototype_labels: Array, X: Array) -> Array:
    return np.asarray(prototype_labels[distances(X, prototypes).argmin(axis=1)])


def kmeans_centres(rows: Array, m: int) -> Array:
    from sklearn.cluster import KMeans

    return np.asarray(KMeans(m, init=rows[:m], n_init=1).fit(rows).cluster_centers_)


def kmeans_prototypes(X: Array, y: Array, m: int) -> tuple[Array, Array]:
    classes = np.unique(y)
    return np.vstack([kmeans_centres(X[y == label], m) for label in classes]), classes.repeat(m)


def medoid_positions(rows: Array, m: int) -> Array:
    return kmedoids(distances(rows, rows), np.arange(m), 100)


def kmedoids_prototypes(X: Array, y: Array, m: int) -> tuple[Array, Array]:
    classes = np.unique(y)
    return np.vstack([X[y == label][medoid_positions(X[y == label], m)] for label in classes]), classes.repeat(m)
