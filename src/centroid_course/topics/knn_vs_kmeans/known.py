"""Wrong answers to 06_knn_vs_kmeans, most common first, and right answers in other styles."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue
from centroid_course.topics.knn_vs_kmeans import reference

label_clusters, condense = Catalogue(), Catalogue()


@label_clusters.mistake(
    "`np.bincount` counts only whole numbers from 0 up. Classes can be strings or negative too, "
    "and `np.unique` can count those."
)
def counts_with_bincount(clusters: Any, y: Any) -> Any:
    return np.array([np.bincount(y[clusters == j]).argmax() for j in range(clusters.max() + 1)])


@label_clusters.mistake(
    "`argmax` gives the position of the largest count, and you returned that position. "
    "Use it to look the class up among those that you counted."
)
def returns_the_position(clusters: Any, y: Any) -> Any:
    return np.array([np.unique(y[clusters == j], return_counts=True)[1].argmax() for j in range(clusters.max() + 1)])


@label_clusters.mistake(
    "You collect the classes in an array of numbers, which cannot hold a string. Collect them in a list."
)
def stores_classes_as_numbers(clusters: Any, y: Any) -> Any:
    names = np.zeros(clusters.max() + 1)
    for j, name in enumerate(reference.label_clusters(clusters, y)):
        names[j] = name
    return names


@label_clusters.mistake(
    "You took the number of classes for the number of clusters. They need not be equal, so work k out from `clusters`."
)
def takes_k_from_the_classes(clusters: Any, y: Any) -> Any:
    tallies = [np.unique(y[clusters == j], return_counts=True) for j in range(len(set(y)))]
    return np.array([classes[counts.argmax()] for classes, counts in tallies])


@label_clusters.mistake("You let each cluster's first member name it. That one may be a stray, so count them all.")
def asks_the_first_member(clusters: Any, y: Any) -> Any:
    return np.array([y[clusters == j][0] for j in range(clusters.max() + 1)])


@label_clusters.mistake(
    "You took the class that sorts last in each cluster. Compare the counts, not the classes themselves."
)
def takes_the_largest_class(clusters: Any, y: Any) -> Any:
    return np.array([max(y[clusters == j]) for j in range(clusters.max() + 1)])


@label_clusters.mistake("You returned a class for every example. The task asks for one per cluster, shape `(k,)`.")
def labels_every_example(clusters: Any, y: Any) -> Any:
    return reference.label_clusters(clusters, y)[clusters]


@label_clusters.mistake("The last cluster is missing. Clusters start at 0, so k is the largest number plus one.")
def misses_the_last_cluster(clusters: Any, y: Any) -> Any:
    return reference.label_clusters(clusters, y)[:-1]


@label_clusters.right
def names_by_counter(clusters: Any, y: Any) -> Any:
    from collections import Counter

    votes: dict[int, Counter[Any]] = {}
    for cluster, name in zip(clusters.tolist(), y.tolist(), strict=True):
        votes.setdefault(cluster, Counter())[name] += 1
    return [votes[cluster].most_common(1)[0][0] for cluster in sorted(votes)]


@label_clusters.right
def names_by_table(clusters: Any, y: Any) -> Any:
    classes, codes = np.unique(y, return_inverse=True)
    table = np.zeros((len(set(clusters)), len(classes)))
    np.add.at(table, (clusters, codes), 1)
    return classes[table.argmax(axis=1)]


@label_clusters.right
def names_as_objects_or_floats(clusters: Any, y: Any) -> Any:
    names = np.empty(clusters.max() + 1, dtype=object if y.dtype.kind == "U" else float)
    for j in range(len(names)):
        members = list(y[clusters == j])
        names[j] = max(members, key=members.count)
    return names


@condense.mistake(
    "You stopped after one pass. A row kept late can become the nearest to a row that was right before, "
    "so go on until a whole pass keeps nothing."
)
def makes_one_pass(X: Any, y: Any) -> Any:
    kept = [0]
    for row in range(len(X)):
        if y[reference.nearest_kept(X, kept, row)] != y[row]:
            kept.append(row)
    return kept


@condense.mistake(
    "`argmin` gives a position among the kept rows, and you used it as a row of `y`. "
    "Look up which row stands at that position first."
)
def uses_the_position_as_a_row(X: Any, y: Any) -> Any:
    kept, before = [0], 0
    while len(kept) > before:
        before = len(kept)
        for row in range(len(X)):
            if row not in kept and y[((X[kept] - X[row]) ** 2).sum(axis=1).argmin()] != y[row]:
                kept.append(row)
    return kept


@condense.mistake("You kept the right rows, but sorted them. Return them in the order in which they were kept.")
def sorts_the_rows(X: Any, y: Any) -> Any:
    return np.sort(reference.condense(X, y))


@condense.mistake("Those are the kept examples. Return their row numbers, which can pick out their classes as well.")
def returns_the_examples(X: Any, y: Any) -> Any:
    return X[reference.condense(X, y)]


@condense.mistake("You keep a pass's errors together, when it ends. Keep each at once: it may put the next ones right.")
def keeps_after_the_pass(X: Any, y: Any) -> Any:
    kept = [0]
    while wrong := [row for row in range(len(X)) if y[reference.nearest_kept(X, kept, row)] != y[row]]:
        kept += wrong
    return kept


@condense.mistake("You keep the rows that are already classified correctly. It is the others that have news to add.")
def keeps_the_right_ones(X: Any, y: Any) -> Any:
    return np.flatnonzero(y == y[0])


@condense.mistake("After keeping a row, you go back to the top. Carry on with the next row, and finish the pass first.")
def restarts_the_pass(X: Any, y: Any) -> Any:
    kept = [0]
    while wrong := [row for row in range(len(X)) if y[reference.nearest_kept(X, kept, row)] != y[row]]:
        kept.append(wrong[0])
    return kept


@condense.mistake("You added up absolute differences, which is the Manhattan distance. This task uses the Euclidean.")
def uses_manhattan(X: Any, y: Any) -> Any:
    kept, before = [0], 0
    while len(kept) > before:
        before = len(kept)
        for row in range(len(X)):
            if row not in kept and y[kept[np.abs(X[kept] - X[row]).sum(axis=1).argmin()]] != y[row]:
                kept.append(row)
    return kept


@condense.right
def condense_in_plain_python(X: Any, y: Any) -> Any:
    import math

    points, kept, changed = X.tolist(), [0], True
    while changed:
        changed = False
        for row, point in enumerate(points):
            _, nearest = min((math.dist(point, points[other]), other) for other in kept)
            if y[nearest] != y[row]:
                kept.append(row)
                changed = True
    return kept


@condense.right
def condense_by_expanded_square(X: Any, y: Any) -> Any:
    lengths = (X * X).sum(axis=1)
    squared = lengths[:, None] - 2 * X @ X.T + lengths
    kept, waiting = [0], list(range(1, len(X)))
    while True:
        passed_over: list[int] = []
        for row in waiting:
            (passed_over if y[kept][squared[row, kept].argmin()] == y[row] else kept).append(row)
        if passed_over == waiting:
            return np.array(kept, dtype=float)
        waiting = passed_over


@condense.right
def condense_by_running_nearest(X: Any, y: Any) -> Any:
    gap, guess, row, kept = np.full(len(X), np.inf), y.copy(), 0, []
    while True:
        kept.append(row)
        to_row = np.linalg.norm(X - X[row], axis=1)
        guess[to_row < gap] = y[row]
        gap = np.minimum(gap, to_row)
        wrong = np.flatnonzero(guess != y)
        if not len(wrong):
            return tuple(kept)
        row = int(wrong[np.argmax(wrong > row)])
