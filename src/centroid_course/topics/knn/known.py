"""Wrong answers to 04_knn, most common first, and right answers in other styles."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue
from centroid_course.topics.knn import reference

nearest_neighbours, majority_vote, weighted_vote, knn_predict = (Catalogue() for _ in range(4))


@nearest_neighbours.mistake("Those are the distances. The vote needs to know whose they are, so return positions.")
def returns_distances(distances: Any, k: Any) -> Any:
    return np.sort(distances)[:k]


@nearest_neighbours.mistake("You took the farthest examples. A small distance means a near neighbour.")
def takes_the_farthest(distances: Any, k: Any) -> Any:
    return np.argsort(-distances)[:k]


@nearest_neighbours.mistake("You took the end of the sorted order, where the farthest are. The nearest come first.")
def takes_the_wrong_end(distances: Any, k: Any) -> Any:
    return np.argsort(distances)[-k:]


@nearest_neighbours.mistake("You skip the nearest example. The new one is not in the list, so nothing needs skipping.")
def skips_the_nearest(distances: Any, k: Any) -> Any:
    return np.argsort(distances)[1 : k + 1]


@nearest_neighbours.mistake("You return one neighbour too few. A slice `[:k]` already stops before position `k`.")
def stops_one_short(distances: Any, k: Any) -> Any:
    return np.argsort(distances)[: k - 1]


@nearest_neighbours.mistake("You found the right examples, but list them in row order. Put the nearest first.")
def keeps_row_order(distances: Any, k: Any) -> Any:
    return np.sort(np.argsort(distances)[:k])


@nearest_neighbours.mistake("You cut the list to `k` entries before sorting it. The nearest can be anywhere in it.")
def cuts_before_sorting(distances: Any, k: Any) -> Any:
    return np.argsort(distances[:k])


@nearest_neighbours.mistake("You always return three neighbours. Use the argument `k`.")
def ignores_k(distances: Any, k: Any) -> Any:
    return np.argsort(distances)[:3]


@nearest_neighbours.mistake(
    "You are right until two distances are equal. Looking a distance up by its value finds the same position for "
    "every copy of it, so sort the positions instead."
)
def looks_positions_up_by_value(distances: Any, k: Any) -> Any:
    return [list(distances).index(distance) for distance in sorted(distances)[:k]]


@nearest_neighbours.right
def nearest_by_sorted_pairs(distances: Any, k: Any) -> Any:
    return [row for _, row in sorted((distance, row) for row, distance in enumerate(distances))[:k]]


@nearest_neighbours.right
def nearest_one_at_a_time(distances: Any, k: Any) -> Any:
    left, rows = distances.astype(float), np.zeros(k)
    for place in range(k):
        rows[place] = left.argmin()
        left[left.argmin()] = np.inf
    return rows


@nearest_neighbours.right
def nearest_by_partition(distances: Any, k: Any) -> Any:
    rows = np.argpartition(distances, k - 1)[:k]
    return tuple(rows[np.argsort(-distances[rows])][::-1])


@majority_vote.mistake("`np.bincount` counts only whole numbers from 0 up. Labels can be negative, or strings.")
def counts_with_bincount(labels: Any) -> Any:
    return np.bincount(labels).argmax()


@majority_vote.mistake("That is the winner's position among the distinct labels. Use it to look the label itself up.")
def returns_a_position(labels: Any) -> Any:
    return np.unique(labels, return_counts=True)[1].argmax()


@majority_vote.mistake("That is how many votes the winner has. Return the label that got them.")
def returns_the_count(labels: Any) -> Any:
    return np.unique(labels, return_counts=True)[1].max()


@majority_vote.mistake("You return the label that sorts last. `max` compares labels, unless told to compare counts.")
def takes_the_largest_label(labels: Any) -> Any:
    return max(labels)


@majority_vote.mistake("The counts line up with the distinct labels, but you looked the winner up among all the votes.")
def looks_in_the_wrong_array(labels: Any) -> Any:
    return labels[np.unique(labels, return_counts=True)[1].argmax()]


@majority_vote.mistake("You count votes only for 0, 1, 2 and so on. Count them for the labels that really occur.")
def assumes_labels_from_zero(labels: Any) -> Any:
    return np.argmax([np.sum(labels == label) for label in range(len(set(labels)))])


@majority_vote.mistake("The last vote always wins. If you keep a best count so far, update it whenever it is beaten.")
def lets_the_last_decide(labels: Any) -> Any:
    return labels[-1]


@majority_vote.mistake("That is the middle label in sorted order. It is sure to win only with over half of the votes.")
def takes_the_middle_label(labels: Any) -> Any:
    return np.sort(labels)[len(labels) // 2]


@majority_vote.right
def vote_by_counter(labels: Any) -> Any:
    from collections import Counter

    return Counter(labels.tolist()).most_common(1)[0][0]


@majority_vote.right
def vote_by_running_best(labels: Any) -> Any:
    winner = labels[0]
    for label in set(labels):
        if list(labels).count(label) >= list(labels).count(winner):
            winner = label
    return winner if isinstance(winner, str) else float(winner)


@majority_vote.right
def vote_by_comparing_all_pairs(labels: Any) -> Any:
    return labels[(labels[:, None] == labels).sum(axis=1).argmax()]


def _best(labels: Any, distances: Any, score: Any) -> Any:
    return max(np.unique(labels), key=lambda name: score(distances[labels == name]))


@weighted_vote.mistake("You added up the distances, so far neighbours count for more. Each weight is 1 / distance.")
def weights_by_distance(labels: Any, distances: Any) -> Any:
    return _best(labels, distances, np.sum)


@weighted_vote.mistake("Every neighbour still has one whole vote. Add 1 / distance to its label's total, not 1.")
def ignores_the_distances(labels: Any, distances: Any) -> Any:
    return _best(labels, distances, len)


@weighted_vote.mistake("The single largest weight wins for you. Add up each label's weights before you compare.")
def lets_the_nearest_decide(labels: Any, distances: Any) -> Any:
    return labels[distances.argmin()]


@weighted_vote.mistake("Each weight replaces its label's earlier ones. Add it to the total instead.")
def overwrites_the_total(labels: Any, distances: Any) -> Any:
    return _best(labels, distances, lambda own: 1 / own[-1])


@weighted_vote.mistake("You added the distances first, so every extra vote harms its label. Take 1 / distance first.")
def inverts_the_sum(labels: Any, distances: Any) -> Any:
    return _best(labels, distances, lambda own: 1 / own.sum())


@weighted_vote.mistake("You averaged each label's weights, which forgets how many voted for it. Add them up.")
def averages_the_weights(labels: Any, distances: Any) -> Any:
    return _best(labels, distances, lambda own: np.mean(1 / own))


@weighted_vote.mistake("You weight by 1 / distance², which favours the nearest too much. The task uses 1 / distance.")
def squares_the_distances(labels: Any, distances: Any) -> Any:
    return _best(labels, distances, lambda own: np.sum(1 / own**2))


@weighted_vote.mistake("`np.bincount` needs whole numbers from 0 up as labels. These can be negative, or strings.")
def weighs_with_bincount(labels: Any, distances: Any) -> Any:
    return np.bincount(labels, weights=1 / distances).argmax()


@weighted_vote.right
def weights_in_a_dictionary(labels: Any, distances: Any) -> Any:
    totals: dict[Any, float] = {}
    for label, distance in zip(labels.tolist(), distances.tolist(), strict=True):
        totals[label] = totals.get(label, 0) + 1 / (distance + 1e-9)
    return sorted(totals, key=lambda label: -totals[label])[0]


@weighted_vote.right
def weights_by_label_codes(labels: Any, distances: Any) -> Any:
    names, codes = np.unique(labels, return_inverse=True)
    return names[np.bincount(codes, weights=1 / distances).argmax()]


@weighted_vote.right
def weights_as_shares(labels: Any, distances: Any) -> Any:
    weights = distances.min() / distances
    return labels[((labels[:, None] == labels) @ weights / weights.sum()).argmax()]


def _table(X_train: Any, X: Any) -> Any:
    return np.linalg.norm(X[:, None] - X_train, axis=2)


def _vote_on(table: Any, y_train: Any, k: Any) -> Any:
    return np.array([reference.majority_vote(y_train[rows[:k]]) for rows in table.argsort(axis=1)])


@knn_predict.mistake("You store predictions in an array of numbers, where strings do not fit. Collect them in a list.")
def stores_labels_as_numbers(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    predictions = np.zeros(len(X))
    for row, label in enumerate(reference.knn_predict(X_train, y_train, X, k)):
        predictions[row] = label
    return predictions


@knn_predict.mistake("An array made with `dtype=str` keeps one character of each label. Collect them in a list.")
def keeps_one_character(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    predictions = np.empty(len(X), dtype=str)
    predictions[:] = reference.knn_predict(X_train, y_train, X, k)
    return predictions


@knn_predict.mistake("Your array has room only for strings as long as the first label, and cuts the rest. Use a list.")
def cuts_long_labels_short(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    predictions = np.full(len(X), y_train[0])
    predictions[:] = reference.knn_predict(X_train, y_train, X, k)
    return predictions


@knn_predict.mistake("You let the farthest examples vote. The neighbours are those with the smallest distances.")
def asks_the_farthest(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return _vote_on(-_table(X_train, X), y_train, k)


@knn_predict.mistake("You return the label of the k-th neighbour alone. All of the k nearest have a vote.")
def lets_the_kth_decide(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return y_train[_table(X_train, X).argsort(axis=1)[:, k - 1]]


@knn_predict.mistake("The single nearest example always decides, whatever `k` is. Let the k nearest vote.")
def asks_only_the_nearest(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return y_train[_table(X_train, X).argmin(axis=1)]


@knn_predict.mistake(
    "Your vote uses `np.bincount`, which needs labels 0, 1, 2 and so on. They can be negative, or text."
)
def votes_with_bincount(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return [np.bincount(y_train[rows[:k]]).argmax() for rows in _table(X_train, X).argsort(axis=1)]


@knn_predict.mistake("You return only the first row's label. Is `return` inside the loop?")
def returns_inside_the_loop(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return reference.knn_predict(X_train, y_train, X[:1], k)


@knn_predict.mistake("You added absolute differences, which is Manhattan distance. Euclidean distance squares them.")
def uses_manhattan_distance(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return _vote_on(np.abs(X[:, None] - X_train).sum(axis=2), y_train, k)


@knn_predict.mistake("Your distance uses only the first two features. Examples can have any number of them.")
def uses_two_features(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    return reference.knn_predict(X_train[:, :2], y_train, X[:, :2], k)


@knn_predict.right
def knn_in_plain_python(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    import math

    predictions = []
    for x in X.tolist():
        pairs = sorted((math.dist(x, row), label) for row, label in zip(X_train, y_train.tolist(), strict=True))
        votes = [label for _, label in pairs[:k]]
        predictions.append(max(votes, key=votes.count))
    return predictions


@knn_predict.right
def knn_by_expanded_square(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    squared = (X**2).sum(axis=1)[:, None] - 2 * X @ X_train.T + (X_train**2).sum(axis=1)
    names = np.unique(y_train)
    votes = y_train[np.argpartition(np.sqrt(squared), k - 1, axis=1)[:, :k]]
    winners = names[(votes[:, :, None] == names).sum(axis=1).argmax(axis=1)]
    return winners if winners.dtype.kind == "U" else winners.astype(float)


@knn_predict.right
def knn_by_radius(X_train: Any, y_train: Any, X: Any, k: Any) -> Any:
    from scipy.spatial.distance import cdist

    predictions = np.empty(len(X), dtype=object)
    for row, distances in enumerate(cdist(X, X_train)):
        predictions[row] = reference.majority_vote(y_train[distances <= np.sort(distances)[k - 1]])
    return predictions
