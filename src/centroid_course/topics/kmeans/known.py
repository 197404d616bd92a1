"""Wrong answers to 03_kmeans, most common first, and right answers in other styles."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue
from centroid_course.topics.kmeans import reference

assign_clusters, update_centres, inertia, kmeans, seeding_probabilities = (Catalogue() for _ in range(5))


@assign_clusters.mistake("You found each centre's nearest example. Each example needs a label, so use the other axis.")
def searches_the_wrong_axis(X: Any, centres: Any) -> Any:
    return reference.squared_distances(X, centres).argmin(axis=0)


@assign_clusters.mistake("Those are distances. A label says which centre is nearest: use `argmin`, not `min`.")
def returns_distances(X: Any, centres: Any) -> Any:
    return np.sqrt(reference.squared_distances(X, centres).min(axis=1))


@assign_clusters.mistake("You squared the sum of the differences, in which they can cancel. Square each, then add.")
def squares_the_sum(X: Any, centres: Any) -> Any:
    return ((X[:, None] - centres).sum(axis=2) ** 2).argmin(axis=1)


@assign_clusters.mistake("You added absolute differences, which is Manhattan distance. k-means adds their squares.")
def uses_manhattan_distance(X: Any, centres: Any) -> Any:
    return np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)


@assign_clusters.mistake("You measure along the first two features only. Data can have any number of columns.")
def uses_two_features(X: Any, centres: Any) -> Any:
    return reference.assign_clusters(X[:, :2], centres[:, :2])


@assign_clusters.mistake("You picked the farthest centre. The nearest is the one with the smallest distance.")
def picks_the_farthest(X: Any, centres: Any) -> Any:
    return reference.squared_distances(X, centres).argmax(axis=1)


@assign_clusters.mistake("You try only three centres, as in the lesson. There are `len(centres)` of them.")
def tries_three_centres(X: Any, centres: Any) -> Any:
    return reference.assign_clusters(X, centres[:3])


@assign_clusters.right
def assign_in_plain_python(X: Any, centres: Any) -> Any:
    import math

    return [min(range(len(centres)), key=lambda j: math.dist(row, centres[j])) for row in X]


@assign_clusters.right
def assign_by_expanded_square(X: Any, centres: Any) -> Any:
    return ((X**2).sum(axis=1)[:, None] - 2 * X @ centres.T + (centres**2).sum(axis=1)).argmin(axis=1)


@assign_clusters.right
def assign_one_centre_at_a_time(X: Any, centres: Any) -> Any:
    labels, best = np.zeros(len(X)), np.full(len(X), np.inf)
    for j, centre in enumerate(centres):
        distance = np.linalg.norm(X - centre, axis=1)
        labels[distance <= best] = j
        best = np.minimum(best, distance)
    return labels


@update_centres.mistake("An empty cluster has no mean, so you got nan. Test for that, and keep its old centre.")
def averages_an_empty_cluster(X: Any, labels: Any, centres: Any) -> Any:
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centres))])


@update_centres.mistake("A copy of integer centres holds only integers, so each mean loses its decimals. Use floats.")
def cuts_means_to_integers(X: Any, labels: Any, centres: Any) -> Any:
    return reference.update_centres(X, labels, centres).astype(centres.dtype)


@update_centres.mistake("An empty cluster's centre jumped to the origin. It should stay where it was.")
def zeroes_an_empty_cluster(X: Any, labels: Any, centres: Any) -> Any:
    return reference.update_centres(X, labels, np.zeros(centres.shape))


@update_centres.mistake("You took k from the largest label, but the last cluster may be empty. k is `len(centres)`.")
def guesses_k_from_the_labels(X: Any, labels: Any, centres: Any) -> Any:
    return reference.update_centres(X, labels, centres[: labels.max() + 1])


@update_centres.mistake("You left the empty clusters out, which renumbers the rest. Return a row for every old centre.")
def drops_empty_clusters(X: Any, labels: Any, centres: Any) -> Any:
    return np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])


@update_centres.mistake("You averaged all of a cluster's numbers together. Give `mean` an axis to keep features apart.")
def mixes_the_features(X: Any, labels: Any, centres: Any) -> Any:
    return reference.update_centres(np.ones(X.shape) * X.mean(axis=1, keepdims=True), labels, centres)


@update_centres.mistake("Those are medians. It is the mean that makes the total squared distance least.")
def takes_medians(X: Any, labels: Any, centres: Any) -> Any:
    return np.array([np.median(X[labels == j], axis=0) if j in labels else old for j, old in enumerate(centres)])


@update_centres.right
def update_in_plain_python(X: Any, labels: Any, centres: Any) -> Any:
    groups = [[row for row, label in zip(X, labels, strict=True) if label == j] for j in range(len(centres))]
    return [
        [sum(column) / len(rows) for column in zip(*rows, strict=True)] or list(old)
        for rows, old in zip(groups, centres, strict=True)
    ]


@update_centres.right
def update_by_one_hot(X: Any, labels: Any, centres: Any) -> Any:
    member = np.equal.outer(np.arange(len(centres)), labels)
    sizes = member.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, member @ X / np.maximum(sizes, 1), centres)


@update_centres.right
def update_on_a_copy(X: Any, labels: Any, centres: Any) -> Any:
    moved = np.array(centres, dtype=float)
    for label in np.unique(labels):
        moved[int(label)] = np.average(X, axis=0, weights=labels == label)
    return moved


@inertia.mistake("You added up distances. Inertia adds their squares, so it needs no square root.")
def adds_unsquared_distances(X: Any, labels: Any, centres: Any) -> Any:
    return np.linalg.norm(X - centres[labels], axis=1).sum()


@inertia.mistake("That is the mean squared distance. Inertia is the total, so do not divide.")
def takes_the_mean(X: Any, labels: Any, centres: Any) -> Any:
    return reference.inertia(X, labels, centres) / len(X)


@inertia.mistake("You measured to each example's nearest centre. Use the one that `labels` names, nearest or not.")
def ignores_the_labels(X: Any, labels: Any, centres: Any) -> Any:
    return reference.squared_distances(X, centres).min(axis=1).sum()


@inertia.mistake("You took the square root of the total. Inertia stays in squared units.")
def roots_the_total(X: Any, labels: Any, centres: Any) -> Any:
    return np.linalg.norm(X - centres[labels])


@inertia.mistake("You measured to each cluster's mean. Use the centres that you were given, which may lie elsewhere.")
def ignores_the_centres(X: Any, labels: Any, centres: Any) -> Any:
    return reference.inertia(X, labels, reference.update_centres(X, labels, centres))


@inertia.mistake("You have one squared distance for each example. Add them up into a single number.")
def leaves_the_sum_out(X: Any, labels: Any, centres: Any) -> Any:
    return ((X - centres[labels]) ** 2).sum(axis=1)


@inertia.right
def inertia_in_plain_python(X: Any, labels: Any, centres: Any) -> Any:
    import math

    return sum(math.dist(row, centres[label]) ** 2 for row, label in zip(X, labels, strict=True))


@inertia.right
def inertia_by_cluster(X: Any, labels: Any, centres: Any) -> Any:
    return sum(np.linalg.norm(X[labels == j] - centre) ** 2 for j, centre in enumerate(centres))


@inertia.right
def inertia_by_expanded_square(X: Any, labels: Any, centres: Any) -> Any:
    return np.vdot(X, X) - 2 * np.vdot(X, centres[labels]) + np.vdot(centres[labels], centres[labels])


def _one_round(X: Any, centres: Any) -> Any:
    return reference.update_centres(X, reference.assign_clusters(X, centres), centres)


@kmeans.mistake("Your labels belong to the centres before the last update. Assign once more, after the loop.")
def returns_stale_labels(X: Any, centres: Any, max_iter: Any) -> Any:
    centres, labels = reference.kmeans(X, centres, max_iter - 1)
    return reference.update_centres(X, labels, centres), labels


@kmeans.mistake("You run one round fewer than `max_iter` allows. With `max_iter=1`, the centres should move once.")
def runs_one_round_too_few(X: Any, centres: Any, max_iter: Any) -> Any:
    return reference.kmeans(X, centres, max_iter - 1)


@kmeans.mistake("You run one round more than `max_iter` allows. Look for a `<=`, or for an update outside the loop.")
def runs_one_round_too_many(X: Any, centres: Any, max_iter: Any) -> Any:
    return reference.kmeans(X, centres, max_iter + 1)


@kmeans.mistake("You always run to the end. Stop after `max_iter` rounds, even if the centres are still moving.")
def ignores_max_iter(X: Any, centres: Any, max_iter: Any) -> Any:
    return reference.kmeans(X, centres, 300)


@kmeans.mistake("You stop as soon as any one coordinate stays put. The run is over only when all of them do.")
def stops_when_anything_is_still(X: Any, centres: Any, max_iter: Any) -> Any:
    for _ in range(max_iter):
        if ((moved := _one_round(X, centres)) == centres).any():
            break
        centres = moved
    return centres, reference.assign_clusters(X, centres)


@kmeans.mistake("You take a small move for no move, but data in small units only makes small moves. Compare exactly.")
def stops_at_a_loose_tolerance(X: Any, centres: Any, max_iter: Any) -> Any:
    for _ in range(max_iter):
        if np.linalg.norm((moved := _one_round(X, centres)) - centres) < 1e-4:
            break
        centres = moved
    return centres, reference.assign_clusters(X, centres)


@kmeans.mistake("An empty cluster's centre became nan, which spoils every later round. It should stay where it was.")
def loses_an_empty_cluster(X: Any, centres: Any, max_iter: Any) -> Any:
    for _ in range(max_iter):
        centres = averages_an_empty_cluster(X, reference.assign_clusters(X, centres), centres)
    return centres, reference.assign_clusters(X, centres)


@kmeans.mistake("You always make three clusters, as in the lesson. There is one for each starting centre.")
def assumes_three_clusters(X: Any, centres: Any, max_iter: Any) -> Any:
    return reference.kmeans(X, centres[[0, 1, 2]], max_iter)


@kmeans.right
def kmeans_until_the_labels_repeat(X: Any, centres: Any, max_iter: Any) -> Any:
    labels, previous, rounds = assign_in_plain_python(X, centres), None, 0
    while labels != previous and rounds < max_iter:
        centres = update_in_plain_python(X, labels, centres)
        previous, labels, rounds = labels, assign_in_plain_python(X, centres), rounds + 1
    return [centres, labels]


@kmeans.right
def kmeans_until_allclose(X: Any, centres: Any, max_iter: Any) -> Any:
    for _ in range(max_iter):
        if np.allclose(moved := update_by_one_hot(X, assign_by_expanded_square(X, centres), centres), centres):
            break
        centres = moved
    return centres, assign_one_centre_at_a_time(X, centres)


@kmeans.right
def kmeans_by_recursion(X: Any, centres: Any, max_iter: Any) -> Any:
    if max_iter == 0 or ((moved := _one_round(X, centres)) == centres).all():
        return centres, reference.assign_clusters(X, centres)
    return kmeans_by_recursion(X, moved, max_iter - 1)


@seeding_probabilities.mistake("Your chances follow the distances. In k-means++ they follow the squared distances.")
def weights_by_distance(X: Any, centres: Any) -> Any:
    weights = np.sqrt(reference.squared_distances(X, centres).min(axis=1))
    return weights / weights.sum()


@seeding_probabilities.mistake("Those are the weights. Divide them by their total, so that the chances add up to 1.")
def returns_the_weights(X: Any, centres: Any) -> Any:
    return reference.squared_distances(X, centres).min(axis=1)


@seeding_probabilities.mistake("You measured from the newest centre only. Use each example's nearest centre.")
def uses_the_last_centre(X: Any, centres: Any) -> Any:
    return reference.seeding_probabilities(X, centres[-1:])


@seeding_probabilities.mistake("You added the squared distances to all the centres. Only the nearest one counts.")
def adds_over_the_centres(X: Any, centres: Any) -> Any:
    weights = reference.squared_distances(X, centres).sum(axis=1)
    return weights / weights.sum()


@seeding_probabilities.mistake("You divided by the largest weight. Chances add up to 1, so divide by the total.")
def divides_by_the_largest(X: Any, centres: Any) -> Any:
    weights = reference.squared_distances(X, centres).min(axis=1)
    return weights / weights.max()


@seeding_probabilities.right
def seeding_in_plain_python(X: Any, centres: Any) -> Any:
    import math

    weights = [min(math.dist(row, centre) for centre in centres) ** 2 for row in X]
    return [weight / sum(weights) for weight in weights]


@seeding_probabilities.right
def seeding_by_labels(X: Any, centres: Any) -> Any:
    misses = X - centres[reference.assign_clusters(X, centres)]
    return (misses**2).sum(axis=1) / (misses**2).sum()


@seeding_probabilities.right
def seeding_by_expanded_square(X: Any, centres: Any) -> Any:
    distances = np.sqrt((X**2).sum(axis=1) - 2 * centres @ X.T + (centres**2).sum(axis=1)[:, None]).min(axis=0)
    return tuple(distances**2 / (distances @ distances))
