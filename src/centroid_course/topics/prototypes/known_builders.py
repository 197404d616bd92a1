"""Wrong and right answers to the two tasks of 05_prototypes that reduce a training set to prototypes."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue
from centroid_course.topics.prototypes import reference

kmeans_prototypes, kmedoids_prototypes = Catalogue(), Catalogue()

ALTERNATING = "Your labels take turns, but the prototypes come class by class. Repeat each class `m` times in a row."
POSITIONS = "You labelled the classes 0, 1, 2 and so on. Use their own labels, which may be strings or have gaps."


def _each_class(X: Any, y: Any, m: Any, centres: Any) -> Any:
    return np.vstack([centres(X[y == label]) for label in np.unique(y)]), np.unique(y).repeat(m)


@kmeans_prototypes.mistake("You clustered all of `X` for every class. Give `KMeans` only the rows of that class.")
def clusters_all_rows(X: Any, y: Any, m: Any) -> Any:
    return _each_class(X, y, m, lambda rows: reference.kmeans_centres(X, m))


@kmeans_prototypes.mistake("Your labels are cluster numbers. A prototype's label is the class that it was made from.")
def labels_with_cluster_numbers(X: Any, y: Any, m: Any) -> Any:
    return reference.kmeans_prototypes(X, y, m)[0], np.tile(np.arange(m), len(np.unique(y)))


@kmeans_prototypes.mistake("You return one label per class. Each of its `m` prototypes needs its own copy.")
def labels_each_class_once(X: Any, y: Any, m: Any) -> Any:
    return reference.kmeans_prototypes(X, y, m)[0], np.unique(y)


@kmeans_prototypes.mistake("Your prototypes are a stack of tables, one per class. `np.vstack` joins them into one.")
def keeps_a_table_per_class(X: Any, y: Any, m: Any) -> Any:
    prototypes, labels = reference.kmeans_prototypes(X, y, m)
    return prototypes.reshape(-1, m, X.shape[1]), labels


@kmeans_prototypes.mistake(ALTERNATING)
def alternates_the_labels(X: Any, y: Any, m: Any) -> Any:
    return reference.kmeans_prototypes(X, y, m)[0], np.tile(np.unique(y), m)


@kmeans_prototypes.mistake(POSITIONS)
def numbers_the_classes(X: Any, y: Any, m: Any) -> Any:
    return reference.kmeans_prototypes(X, np.unique(y, return_inverse=True)[1], m)


@kmeans_prototypes.right
def means_with_growing_lists(X: Any, y: Any, m: Any) -> Any:
    prototypes, labels = [], []
    for label in sorted(set(y.tolist())):
        prototypes += reference.kmeans_centres(X[y == label], m).tolist()
        labels += [label] * m
    return [prototypes, labels]


@kmeans_prototypes.right
def means_from_scratch(X: Any, y: Any, m: Any) -> Any:
    def settle(rows: Any, centres: Any) -> Any:
        nearest = reference.distances(rows, centres).argmin(axis=1)
        moved = np.array([rows[nearest == j].mean(axis=0) for j in range(m)])
        return moved if np.allclose(moved, centres) else settle(rows, moved)

    return _each_class(X, y, m, lambda rows: settle(rows, rows[:m]))


@kmeans_prototypes.right
def means_by_scipy(X: Any, y: Any, m: Any) -> Any:
    from scipy.cluster.vq import kmeans2

    return _each_class(X.astype(float), y, m, lambda rows: kmeans2(rows, rows[:m], iter=30, minit="matrix")[0])


@kmedoids_prototypes.mistake(
    "`kmedoids` saw only one class, so it gives positions within that class, and you used them as rows of `X`. "
    "Index that class's rows with them."
)
def indexes_all_of_x(X: Any, y: Any, m: Any) -> Any:
    return _each_class(X, y, m, lambda rows: X[reference.medoid_positions(rows, m)])


@kmedoids_prototypes.mistake("Those are the medoids' positions. The classifier needs their features: look them up.")
def returns_positions(X: Any, y: Any, m: Any) -> Any:
    positions = [reference.medoid_positions(X[y == label], m) for label in np.unique(y)]
    return np.concatenate(positions), np.unique(y).repeat(m)


@kmedoids_prototypes.mistake("Those are k-means centres. Each prototype should be one of the rows of `X`.")
def still_takes_means(X: Any, y: Any, m: Any) -> Any:
    return reference.kmeans_prototypes(X, y, m)


@kmedoids_prototypes.mistake("Your matrix holds squared distances, which pick other medoids. Take the square root.")
def leaves_distances_squared(X: Any, y: Any, m: Any) -> Any:
    def centres(rows: Any) -> Any:
        return rows[reference.kmedoids(reference.distances(rows, rows) ** 2, np.arange(m), 100)]

    return _each_class(X, y, m, centres)


@kmedoids_prototypes.mistake(ALTERNATING)
def alternates_the_medoid_labels(X: Any, y: Any, m: Any) -> Any:
    return reference.kmedoids_prototypes(X, y, m)[0], np.tile(np.unique(y), m)


@kmedoids_prototypes.mistake(POSITIONS)
def numbers_the_medoid_classes(X: Any, y: Any, m: Any) -> Any:
    return reference.kmedoids_prototypes(X, np.unique(y, return_inverse=True)[1], m)


@kmedoids_prototypes.right
def medoids_from_one_matrix(X: Any, y: Any, m: Any) -> Any:
    from scipy.spatial.distance import pdist, squareform

    D, kept = squareform(pdist(X)), []
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        kept += rows[reference.kmedoids(D[np.ix_(rows, rows)], np.arange(m), 100)].tolist()
    return X[kept], y[kept]


@kmedoids_prototypes.right
def medoids_by_expanded_square(X: Any, y: Any, m: Any) -> Any:
    def centres(rows: Any) -> Any:
        squares = (rows**2).sum(axis=1)
        D = np.sqrt(np.maximum(squares[:, None] - 2 * rows @ rows.T + squares, 0))
        return rows[reference.kmedoids(D, np.arange(m), 100)]

    return _each_class(X, y, m, centres)


@kmedoids_prototypes.right
def medoids_by_dictionary(X: Any, y: Any, m: Any) -> Any:
    members: dict[Any, list[Any]] = {}
    for row, label in zip(X.tolist(), y.tolist(), strict=True):
        members.setdefault(label, []).append(row)
    pairs = [
        (rows[position], label)
        for label, rows in sorted(members.items())
        for position in reference.medoid_positions(np.array(rows), m)
    ]
    return tuple(zip(*pairs, strict=True))
