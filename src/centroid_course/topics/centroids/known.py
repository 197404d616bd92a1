"""Wrong answers to 01_centroids, most common first, and right answers in other styles."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue

centroid, cluster_centroids, to_original_units, farthest_points = (Catalogue() for _ in range(4))


@centroid.mistake("You averaged each row. A centroid has one value per feature, so average each column.")
def averages_each_row(X: Any) -> Any:
    return X.mean(axis=1)


@centroid.mistake("You averaged the whole table into one number. Give `mean` an axis, so that features stay apart.")
def averages_everything(X: Any) -> Any:
    return X.mean()


@centroid.mistake("That is each column's median, its middle value. A centroid is the mean, to which every row adds.")
def takes_the_median(X: Any) -> Any:
    return np.median(X, axis=0)


@centroid.mistake("You added each column up, but did not divide by the number of examples.")
def only_sums(X: Any) -> Any:
    return X.sum(axis=0)


@centroid.mistake("You divided by the number of features. Each sum has one term per example, so divide by the rows.")
def divides_by_the_features(X: Any) -> Any:
    return X.sum(axis=0) / X.shape[1]


@centroid.mistake("`//` rounds down, and a mean is rarely a whole number. Divide with `/`.")
def rounds_down(X: Any) -> Any:
    return X.sum(axis=0) // len(X)


@centroid.mistake("That is halfway between each column's extremes, which ignores all the rows between them.")
def takes_the_midrange(X: Any) -> Any:
    return (X.min(axis=0) + X.max(axis=0)) / 2


@centroid.mistake("You handle only the first two features. Data can have any number of columns.")
def uses_two_features(X: Any) -> Any:
    return X[:, :2].mean(axis=0)


@centroid.mistake("The values are right, but they sit in a table of one row. Return a flat vector, shape `(d,)`.")
def keeps_a_row_axis(X: Any) -> Any:
    return X.mean(axis=0, keepdims=True)


@centroid.right
def centroid_in_plain_python(X: Any) -> Any:
    return [sum(column) / len(column) for column in zip(*X.tolist(), strict=True)]


@centroid.right
def centroid_by_running_total(X: Any) -> Any:
    total = np.zeros(X.shape[1])
    for row in X:
        total += row
    return total / len(X)


@centroid.right
def centroid_by_weights(X: Any) -> Any:
    return tuple(np.full(len(X), 1 / len(X)) @ X)


@cluster_centroids.mistake(
    "Your result has the same type as `X`, so with integer data each mean loses its decimals. "
    "Collect the means in an array of floats."
)
def cuts_means_to_integers(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].mean(axis=0) for j in range(labels.max() + 1)]).astype(X.dtype)


@cluster_centroids.mistake("The last cluster is missing. Labels start at 0, so k is the largest label plus one.")
def misses_the_last_cluster(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].mean(axis=0) for j in range(labels.max())])


@cluster_centroids.mistake("Each cluster came out as one number. Average down the columns, to keep one per feature.")
def averages_each_cluster_whole(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].mean() for j in range(labels.max() + 1)])


@cluster_centroids.mistake("Your rows come in the order in which labels first appear. Row `j` belongs to label `j`.")
def orders_by_first_appearance(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].mean(axis=0) for j in dict.fromkeys(labels)])


@cluster_centroids.mistake("You divided by the size of the whole data set. Divide each sum by its own cluster's size.")
def divides_by_all_rows(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].sum(axis=0) / len(X) for j in range(labels.max() + 1)])


@cluster_centroids.mistake("Those are medians. A centroid is the mean of the cluster's rows.")
def takes_medians(X: Any, labels: Any) -> Any:
    return np.array([np.median(X[labels == j], axis=0) for j in range(labels.max() + 1)])


@cluster_centroids.mistake("You added each cluster's rows up, but did not divide by how many there are.")
def sums_each_cluster(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].sum(axis=0) for j in range(labels.max() + 1)])


@cluster_centroids.mistake("You always make four clusters, as in the lesson. Work k out from `labels`.")
def assumes_four_clusters(X: Any, labels: Any) -> Any:
    return np.array([X[labels == j].mean(axis=0) for j in range(4)])


@cluster_centroids.mistake("Your centroids are columns. Return one row for each cluster, shape `(k, d)`.")
def transposes_the_centroids(X: Any, labels: Any) -> Any:
    return np.column_stack([X[labels == j].mean(axis=0) for j in range(labels.max() + 1)])


@cluster_centroids.right
def centroids_by_one_hot(X: Any, labels: Any) -> Any:
    member = np.eye(len(set(labels)))[labels]
    return member.T @ X / member.sum(axis=0)[:, None]


@cluster_centroids.right
def centroids_by_dictionary(X: Any, labels: Any) -> Any:
    members: dict[int, list[Any]] = {}
    for row, label in zip(X, labels, strict=True):
        members.setdefault(int(label), []).append(row)
    return [sum(rows) / len(rows) for _, rows in sorted(members.items())]


@cluster_centroids.right
def centroids_by_bincount(X: Any, labels: Any) -> Any:
    return np.transpose([np.bincount(labels, column) / np.bincount(labels) for column in X.T])


@to_original_units.mistake("You standardised the centres a second time. Undo each step instead, last one first.")
def standardises_again(centres: Any, mean: Any, scale: Any) -> Any:
    return (centres - mean) / scale


@to_original_units.mistake("You added the mean first, so it was scaled too. The division came last, so undo it first.")
def adds_before_scaling(centres: Any, mean: Any, scale: Any) -> Any:
    return (centres + mean) * scale


@to_original_units.mistake("The units are right, but you have each centre's offset from average. Add the mean back.")
def forgets_the_mean(centres: Any, mean: Any, scale: Any) -> Any:
    return centres * scale


@to_original_units.mistake("You added standard deviations to a mean in real units. Multiply by `scale` first.")
def forgets_the_scale(centres: Any, mean: Any, scale: Any) -> Any:
    return centres + mean


@to_original_units.mistake("Standardising subtracted the mean, so going back has to add it.")
def subtracts_the_mean(centres: Any, mean: Any, scale: Any) -> Any:
    return centres * scale - mean


@to_original_units.mistake("Standardising divided by `scale`, so going back has to multiply by it.")
def divides_by_the_scale(centres: Any, mean: Any, scale: Any) -> Any:
    return centres / scale + mean


@to_original_units.mistake("`mean` and `scale` have swapped roles. `scale` stretches a feature, and `mean` shifts it.")
def swaps_mean_and_scale(centres: Any, mean: Any, scale: Any) -> Any:
    return centres * mean + scale


@to_original_units.right
def units_in_plain_python(centres: Any, mean: Any, scale: Any) -> Any:
    return [[m + z * s for z, m, s in zip(row, mean, scale, strict=True)] for row in centres]


@to_original_units.right
def units_on_a_copy(centres: Any, mean: Any, scale: Any) -> Any:
    result = centres.astype(float)
    result *= scale
    result += mean
    return result


@to_original_units.right
def units_by_matrix_product(centres: Any, mean: Any, scale: Any) -> Any:
    return mean + centres @ np.diag(scale)


@farthest_points.mistake(
    "You ranked examples by their distance to the farthest centre, which belongs to another cluster. "
    "An example's own centre is its nearest one."
)
def measures_to_the_farthest_centre(D: Any, n: Any) -> Any:
    return np.argsort(-D.max(axis=1))[:n]


@farthest_points.mistake("You found the right examples, but the farthest comes last. Reverse them.")
def puts_the_farthest_last(D: Any, n: Any) -> Any:
    return np.argsort(D.min(axis=1))[-n:]


@farthest_points.mistake("Those are the examples nearest to their centres: `argsort` puts the smallest values first.")
def takes_the_nearest(D: Any, n: Any) -> Any:
    return np.argsort(D.min(axis=1))[:n]


@farthest_points.mistake("Those are the distances. The task asks which rows have them, and `argsort` gives positions.")
def returns_distances(D: Any, n: Any) -> Any:
    return np.sort(D.min(axis=1))[::-1][:n]


@farthest_points.mistake("You took the minimum of each column, so you ranked clusters. Each example is a row.")
def ranks_the_clusters(D: Any, n: Any) -> Any:
    return np.argsort(-D.min(axis=0))[:n]


@farthest_points.mistake("You always return three rows. Use the argument `n`.")
def ignores_n(D: Any, n: Any) -> Any:
    return np.argsort(-D.min(axis=1))[:3]


@farthest_points.mistake("You measured every example from centre 0. Each has its own centre: the nearest in its row.")
def measures_to_the_first_centre(D: Any, n: Any) -> Any:
    return np.argsort(-D[:, 0])[:n]


@farthest_points.right
def farthest_by_sorted(D: Any, n: Any) -> Any:
    return sorted(range(len(D)), key=lambda row: min(D[row]), reverse=True)[:n]


@farthest_points.right
def farthest_one_at_a_time(D: Any, n: Any) -> Any:
    own, rows = D.min(axis=1).astype(float), np.zeros(n)
    for place in range(n):
        rows[place] = own.argmax()
        own[own.argmax()] = -1
    return rows


@farthest_points.right
def farthest_by_labels(D: Any, n: Any) -> Any:
    own = D[np.arange(len(D)), D.argmin(axis=1)]
    return own.argsort()[-n:][::-1]
