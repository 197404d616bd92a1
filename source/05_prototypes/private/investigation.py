"""Judges the investigation of the foods. Each function gives a sentence about what is wrong, or "" if nothing is.

A step is judged on the student's own earlier results, so that a mistake is paid for once.
"""

import functools

import foods
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from centroid_kit.show import as_array

FOOD_NAMES, NUTRIENTS = foods.load()
STANDARDISED = (NUTRIENTS - NUTRIENTS.mean(axis=0)) / NUTRIENTS.std(axis=0)
SIX_CLUSTERS = foods.cluster(STANDARDISED, 6)
DEFENSIBLE_KS = (5, 6)  # the elbow, and the highest silhouette

# With ten starts, k-means still ends differently from seed to seed for some k. These limits allow for that.
INERTIA_SHARE = 0.25
SILHOUETTE_GAP, USUAL_SILHOUETTE_GAP = 0.15, 0.03

# For each name that can be right, foods from the clusters that it covers when k is 6.
KINDS = {
    "watery foods": ["apple"],
    "starches and sweets": ["sugar"],
    "meat and fish": ["cod"],
    "cheeses": ["Cheddar cheese"],
    "nuts and seeds": ["almonds"],
    "oils and fats": ["olive oil"],
    "fatty foods": ["almonds", "olive oil"],
}
MOST_MEMBERS = 0.6  # the share of a cluster that its name has to cover


def numbers(value, shape):
    """`value` as an array of floats, or None if it is not one of that shape."""
    array = as_array(value)
    if array is None or array.shape != shape or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        return None
    return array.astype(float)


def scaling_fault(scaled):
    if (table := numbers(scaled, NUTRIENTS.shape)) is None:
        return "`scaled` should be a table of numbers, with the same shape as `nutrients`."
    if np.allclose(table, STANDARDISED, rtol=0.003, atol=0.006):  # Dividing by n - 1, and rounding, are both fine.
        return ""
    if np.allclose(table, NUTRIENTS):
        return "`scaled` is still in grams and milligrams, so calcium decides nearly every distance."
    if np.allclose(table.mean(axis=1), 0):
        return "You standardised each food's row. It is the nutrients that need a common scale, so work by column."
    if np.allclose([table.mean(), table.std()], [0, 1], atol=0.01):
        return "You used one mean and one standard deviation for the whole table. Each column needs its own."
    if np.allclose(table.min(axis=0), 0) and np.allclose(table.max(axis=0), 1):
        return "You scaled each column to run from 0 to 1. That is another method: here we asked you to standardise."
    return "Each column of `scaled` should be that nutrient minus its mean, divided by its standard deviation."


def own_table(scaled):
    """The table on which the student's later steps are judged."""
    table = numbers(scaled, NUTRIENTS.shape)
    return STANDARDISED if table is None or not scaling_fault(scaled) else table


def curves(clustered, measured=None):
    """The inertias and silhouettes of k-means on one table. The silhouettes can be measured on another."""
    return _curves(clustered.tobytes(), (clustered if measured is None else measured).tobytes())


@functools.lru_cache(maxsize=8)
def _curves(*tables):
    clustered, measured = (np.frombuffer(table).reshape(NUTRIENTS.shape) for table in tables)
    runs = [foods.cluster(clustered, k) for k in foods.KS]
    inertias = [((clustered - means(clustered, labels)[labels]) ** 2).sum() for labels in runs]
    return np.array(inertias), np.array([silhouette_score(measured, labels) for labels in runs])


def means(table, labels):
    return np.array([table[labels == j].mean(axis=0) for j in range(labels.max() + 1)])


curves(STANDARDISED)  # Nearly everyone needs these. Worked out now, they are ready by the time the sandbox has started.


def _are_like_inertias(found, expected):
    return np.allclose(found, expected, rtol=INERTIA_SHARE)


def _are_like_silhouettes(found, expected):
    gaps = np.abs(found - expected)
    return gaps.max() <= SILHOUETTE_GAP and (gaps <= USUAL_SILHOUETTE_GAP).mean() >= 0.5


def curves_fault(scaled, inertias, silhouettes):
    table = own_table(scaled)
    inertias, silhouettes = (numbers(curve, (len(foods.KS),)) for curve in (inertias, silhouettes))
    if inertias is None or silhouettes is None:
        return "`inertias` and `silhouettes` should each hold eight numbers, one for each k from 2 to 9."
    if not _are_like_inertias(inertias, curves(table)[0]):
        if _are_like_inertias(inertias, curves(NUTRIENTS)[0]):
            return "Those inertias come from the table before scaling. Fit `KMeans` on `scaled`."
        if _are_like_inertias(-inertias, curves(table)[0]):
            return "Your inertias are negative, which is what `score` gives. Read the attribute `inertia_` instead."
        return "Some inertias are off. Check that k runs from 2 to 9, and that `n_init=10` protects it from bad starts."
    if _are_like_silhouettes(silhouettes, curves(table)[1]):
        return ""
    if _are_like_silhouettes(silhouettes, curves(table, NUTRIENTS)[1]):
        return "You measured the silhouettes in grams and milligrams. Give `silhouette_score` the table `scaled` too."
    return "Some silhouettes are off. For each k, use `n_init=10`, and score `scaled` with the labels of that model."


def _supported_ks(inertias, silhouettes):
    """The sharpest bend and the highest silhouette of a student's own curves."""
    inertias, silhouettes = (numbers(curve, (len(foods.KS),)) for curve in (inertias, silhouettes))
    if inertias is None or silhouettes is None:
        return ()
    drops = np.maximum(-np.diff(inertias), 1e-9)
    return foods.KS[1 + (drops[:-1] / drops[1:]).argmax()], foods.KS[silhouettes.argmax()]


def choice_fault(inertias, silhouettes, my_k):
    if (k := numbers(my_k, ())) is None or k not in foods.KS:
        return "`my_k` should be one whole number, from 2 to 9."
    if k in DEFENSIBLE_KS or k in _supported_ks(inertias, silhouettes):
        return ""
    return (
        "Neither curve supports that k. The inertia always falls, so look for the last large drop, and for the k with "
        "the highest silhouette. Read k from the axis: it starts at 2, so a position in your list is not k."
    )


def own_clusters(clusters):
    labels = numbers(clusters, (len(NUTRIENTS),))
    assert labels is not None, "There are no clusters to describe yet. They are made from your `scaled` and `my_k`."
    return np.unique(labels, return_inverse=True)[1]


def centroids_fault(scaled, labels, centroids):
    expected = means(NUTRIENTS, labels)
    if (found := numbers(centroids, expected.shape)) is None:
        return "`centroids` should have a row for each of your clusters, and a column for each of the five nutrients."
    if np.allclose(found, expected, rtol=0.003, atol=0.51):  # Whole grams are exact enough to read.
        return ""
    if np.allclose(found, means(own_table(scaled), labels), atol=0.06):
        return "Those centroids are in standard deviations. To read them as food, you need grams and milligrams."
    if np.allclose(np.sort(found, axis=0), np.sort(expected, axis=0), rtol=0.15, atol=2):
        return "Those look like the centroids of another run of k-means, in its own order. Use the given `clusters`."
    return "Row `j` of `centroids` should be the mean of `nutrients` over the foods with `clusters == j`."


def _are_medoids(rows, table, labels, metric="euclidean"):
    """Several oils have the same nutrients, so any member with the least total counts."""
    for j, row in enumerate(rows):
        members = table[labels == j]
        least = cdist(members, members, metric).sum(axis=1).min()
        if labels[row] != j or cdist(table[[row]], members, metric).sum() > least * (1 + 1e-6) + 1e-6:
            return False
    return True


def medoids_fault(scaled, labels, medoid_rows):
    table, found = own_table(scaled), numbers(medoid_rows, (labels.max() + 1,))
    if found is None or not np.isin(found, np.arange(len(labels))).all():
        return "`medoid_rows` should hold one row number of the table for each of your clusters."
    rows, exact = found.astype(int), numbers(scaled, NUTRIENTS.shape)
    if _are_medoids(rows, table, labels) or (exact is not None and _are_medoids(rows, exact, labels)):
        return ""
    if (rows < np.bincount(labels)).all():
        return "Those look like positions within each cluster. Turn each one into a row number of the whole table."
    if _are_medoids(rows, NUTRIENTS, labels):
        return "You measured the distances before scaling, where calcium decides. Measure them in `scaled`."
    if _are_medoids(rows, table, labels, "sqeuclidean"):
        return "Those foods are nearest to the means. Use `medoid`, which looks for the least total distance."
    return "Entry `j` should be the medoid of the foods with `clusters == j`, counting only distances among them."


@functools.cache
def _foods_of(kind):
    return np.isin(SIX_CLUSTERS, SIX_CLUSTERS[np.isin(FOOD_NAMES, KINDS[kind])])


def fitting_names(members):
    """The names that cover most of a cluster. If it is too mixed for any to do so, those that cover the most."""
    shares = {kind: _foods_of(kind)[members].mean() for kind in KINDS}
    enough = MOST_MEMBERS if max(shares.values()) >= MOST_MEMBERS else max(shares.values()) / 2
    return [kind for kind, share in shares.items() if share >= enough]


def names_fault(labels, cluster_names):
    given = as_array(cluster_names)
    if given is None or given.shape != (labels.max() + 1,):
        return "`cluster_names` should be a list with one name for each of your clusters."
    for j, name in enumerate(" ".join(str(name).lower().split()) for name in given):
        if name not in foods.CLUSTER_NAMES:
            return f"The name of cluster {j} is not one of those in the question. Check its spelling."
        if name not in KINDS:
            return f'"{name}" leaves out most of cluster {j}. A medoid is only one member, so read the others too.'
        if name not in fitting_names(labels == j):
            return f'"{name}" does not fit enough of cluster {j}. Read its centroid and all of its members again.'
    return ""
