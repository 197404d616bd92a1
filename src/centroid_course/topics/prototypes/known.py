"""Wrong answers to 05_prototypes, most common first, and right answers in other styles."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue
from centroid_course.topics.prototypes import reference

nearest_to_mean, medoid, kmedoids, nearest_prototype = (Catalogue() for _ in range(4))


@nearest_to_mean.mistake("That is the row itself. The task asks for its row number, which `argmin` gives.")
def returns_the_row(X: Any) -> Any:
    return X[reference.nearest_to_mean(X)]


@nearest_to_mean.mistake("That is the smallest distance. `min` gives the value, and `argmin` says which row has it.")
def returns_the_distance(X: Any) -> Any:
    return np.linalg.norm(X - X.mean(axis=0), axis=1).min()


@nearest_to_mean.mistake("You got one distance per column. Each example is a row, so add up along `axis=1`.")
def measures_columns(X: Any) -> Any:
    return np.linalg.norm(X - X.mean(axis=0), axis=0).argmin()


@nearest_to_mean.mistake("You averaged the whole table into one number. The mean has one value for each feature.")
def averages_everything(X: Any) -> Any:
    return np.linalg.norm(X - X.mean(), axis=1).argmin()


@nearest_to_mean.mistake("That row is the farthest from the mean. The nearest has the smallest distance.")
def takes_the_farthest_row(X: Any) -> Any:
    return np.linalg.norm(X - X.mean(axis=0), axis=1).argmax()


@nearest_to_mean.mistake("You added absolute differences, which is the Manhattan distance. Use the Euclidean one.")
def measures_in_city_blocks(X: Any) -> Any:
    return np.abs(X - X.mean(axis=0)).sum(axis=1).argmin()


@nearest_to_mean.mistake("You measured from each column's median. This task measures from the mean.")
def measures_from_the_median(X: Any) -> Any:
    return np.linalg.norm(X - np.median(X, axis=0), axis=1).argmin()


@nearest_to_mean.mistake("That row has the least total distance to the others. Measure to the mean instead.")
def takes_the_medoid(X: Any) -> Any:
    return reference.medoid(reference.distances(X, X))


@nearest_to_mean.right
def nearest_in_plain_python(X: Any) -> Any:
    import math

    mean = [sum(column) / len(column) for column in X.T.tolist()]
    return min(range(len(X)), key=lambda row: math.dist(X[row], mean))


@nearest_to_mean.right
def nearest_by_expanded_square(X: Any) -> Any:
    mean = X.mean(axis=0)
    return float(((X**2).sum(axis=1) - 2 * X @ mean + mean @ mean).argmin())


@nearest_to_mean.right
def nearest_by_least_squared_total(X: Any) -> Any:
    return np.argsort([((X - row) ** 2).sum() for row in X])[0]


@medoid.mistake("That is the least total. The task asks which row has it: use `argmin`, not `min`.")
def returns_the_total(D: Any) -> Any:
    return D.sum(axis=1).min()


@medoid.mistake("You looked for the smallest single entry, which is a zero on the diagonal. Compare the rows' totals.")
def finds_the_smallest_entry(D: Any) -> Any:
    return D.argmin()


@medoid.mistake("That member has the greatest total distance, so it is the least central. Take the least.")
def takes_the_greatest_total(D: Any) -> Any:
    return D.sum(axis=1).argmax()


@medoid.mistake("You squared the distances, which gives a far-off member extra weight. Add them up as they are.")
def squares_the_distances(D: Any) -> Any:
    return (D**2).sum(axis=1).argmin()


@medoid.mistake("You treated the rows of `D` as coordinates. They are distances already, and only need adding up.")
def treats_distances_as_points(D: Any) -> Any:
    return reference.nearest_to_mean(D)


@medoid.mistake("You judged each member by its largest distance alone. Every distance in its row counts.")
def minimises_the_worst_distance(D: Any) -> Any:
    return D.max(axis=1).argmin()


@medoid.right
def medoid_by_running_best(D: Any) -> Any:
    best, least = 0, float("inf")
    for row, gaps in enumerate(D.tolist()):
        if sum(gaps) <= least:
            best, least = row, sum(gaps)
    return best


@medoid.right
def medoid_by_column_means(D: Any) -> Any:
    return D.mean(axis=0).argsort()[0]


@medoid.right
def medoid_by_matrix_product(D: Any) -> Any:
    return float(np.argmin(D @ np.ones(len(D))))


def _rounds(D: Any, medoids: Any, max_iter: Any, choose: Any) -> Any:
    for _ in range(max_iter):
        labels = D[:, medoids].argmin(axis=1)
        medoids = np.array([choose(np.flatnonzero(labels == j)) for j in range(len(medoids))])
    return medoids


@kmedoids.mistake(
    "The medoid of a cluster's own small matrix is a position within that cluster, and you used it as a row of `D`. "
    "Look that position up among the cluster's row numbers."
)
def uses_the_position_as_a_row(D: Any, medoids: Any, max_iter: Any) -> Any:
    return _rounds(D, medoids, max_iter, lambda rows: reference.medoid(D[rows][:, rows]))


@kmedoids.mistake("You added up each member's distances to all examples. Keep only its own cluster's columns too.")
def totals_over_every_cluster(D: Any, medoids: Any, max_iter: Any) -> Any:
    return _rounds(D, medoids, max_iter, lambda rows: rows[D[rows].sum(axis=1).argmin()])


@kmedoids.mistake(
    "You always stop after one round. Check that `return` is outside the loop, and that the old medoids are a copy: "
    "an array always equals itself."
)
def stops_after_one_round(D: Any, medoids: Any, max_iter: Any) -> Any:
    return reference.kmedoids(D, medoids, 1)


@kmedoids.mistake("When the rounds run out, your result is one round behind. Return the medoids of round `max_iter`.")
def runs_one_round_too_few(D: Any, medoids: Any, max_iter: Any) -> Any:
    return reference.kmedoids(D, medoids, max_iter - 1)


@kmedoids.mistake("You carry on until nothing moves. Stop after `max_iter` rounds, even if a medoid is still moving.")
def ignores_max_iter(D: Any, medoids: Any, max_iter: Any) -> Any:
    return reference.kmedoids(D, medoids, 100)


@kmedoids.mistake("The medoids are right, but you sorted them. Entry `j` belongs to the cluster of `medoids[j]`.")
def sorts_the_medoids(D: Any, medoids: Any, max_iter: Any) -> Any:
    return np.sort(reference.kmedoids(D, medoids, max_iter))


@kmedoids.mistake(
    "`D[rows, rows]` pairs the two lists up, and gives only zeros from the diagonal. "
    "Pick the rows first and then the columns, or use `np.ix_`."
)
def takes_the_diagonal(D: Any, medoids: Any, max_iter: Any) -> Any:
    return _rounds(D, medoids, max_iter, lambda rows: rows[D[rows, rows].argmin()])


@kmedoids.mistake("You always make two clusters, as in the example. There is one for each entry of `medoids`.")
def assumes_two_clusters(D: Any, medoids: Any, max_iter: Any) -> Any:
    return reference.kmedoids(D, medoids[[0, 1]], max_iter)


@kmedoids.right
def kmedoids_in_plain_python(D: Any, medoids: Any, max_iter: Any) -> Any:
    table, current = D.tolist(), medoids.tolist()
    for _ in range(max_iter):
        clusters: dict[int, list[int]] = {centre: [] for centre in current}
        for row, gaps in enumerate(table):
            clusters[min(current, key=gaps.__getitem__)].append(row)
        moved = [min((sum(table[i][j] for j in rows), i) for i in rows)[1] for rows in clusters.values()]
        if set(moved) == set(current):
            break
        current = moved
    return current


@kmedoids.right
def kmedoids_by_one_hot(D: Any, medoids: Any, max_iter: Any) -> Any:
    for _ in range(max_iter):
        member = D[medoids].argmin(axis=0)[:, None] == np.arange(len(medoids))
        medoids = np.where(member, D @ member, np.inf).argmin(axis=0)
    return medoids.astype(float)


@kmedoids.right
def kmedoids_by_recursion(D: Any, medoids: Any, max_iter: Any) -> Any:
    def settle(old: Any, left: int) -> Any:
        new = _rounds(D, old, 1, lambda rows: rows[D[rows][:, rows].mean(axis=0).argmin()])
        return new if left == 1 or np.allclose(new, old) else settle(new, left - 1)

    return tuple(settle(medoids, max_iter))


@nearest_prototype.mistake("Those are the row numbers of the nearest prototypes. Look them up in `prototype_labels`.")
def returns_row_numbers(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    return reference.distances(X, prototypes).argmin(axis=1)


@nearest_prototype.mistake("You found each prototype's nearest example. Go the other way: one answer per row of `X`.")
def searches_the_wrong_axis(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    return prototype_labels[reference.distances(X, prototypes).argmin(axis=0)]


@nearest_prototype.mistake("Those labels belong to the farthest prototypes. The nearest has the smallest distance.")
def takes_the_farthest_prototype(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    return prototype_labels[reference.distances(X, prototypes).argmax(axis=1)]


@nearest_prototype.mistake("You store labels in an array of numbers, but they may be strings. Collect them in a list.")
def assumes_numeric_labels(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    found = np.zeros(len(X))
    for row, label in enumerate(reference.nearest_prototype(prototypes, prototype_labels, X)):
        found[row] = label
    return found


@nearest_prototype.mistake("You added absolute differences, which is the Manhattan distance. Use the Euclidean one.")
def classifies_in_city_blocks(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    return prototype_labels[np.abs(X[:, None] - prototypes).sum(axis=2).argmin(axis=1)]


@nearest_prototype.mistake("You measure with only the first two features. Data can have any number of columns.")
def uses_two_features(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    return reference.nearest_prototype(prototypes[:, :2], prototype_labels, X[:, :2])


@nearest_prototype.right
def classify_in_plain_python(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    import math

    pairs = list(zip(prototypes.tolist(), prototype_labels.tolist(), strict=True))
    return [min((math.dist(row, prototype), label) for prototype, label in pairs)[1] for row in X.tolist()]


@nearest_prototype.right
def classify_by_expanded_square(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    squares = (X**2).sum(axis=1)[:, None] - 2 * X @ prototypes.T + (prototypes**2).sum(axis=1)
    return prototype_labels.astype(object).take(squares.argmin(axis=1))


@nearest_prototype.right
def classify_class_by_class(prototypes: Any, prototype_labels: Any, X: Any) -> Any:
    from scipy.spatial.distance import cdist

    classes = np.unique(prototype_labels)
    gaps = [cdist(prototypes[prototype_labels == label], X).min(axis=0) for label in classes]
    return tuple(classes[np.argmin(gaps, axis=0)])
