"""Scores on the scanner's pictures. A student's own store is scored, so a wrong store is paid for once."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

X, y = load_digits(return_X_y=True)
training = X[:1200], y[:1200]
ROUNDING = 0.00051  # The task allows three decimals.
SAME = 0.005  # Points this near are one point, even if the student pasted it with three decimals.
BEYOND_CHANCE = 6  # standard errors, which an honest store exceeds about twice in a billion splits


def as_store(store, room):
    """(points, classes) as arrays, or None if it is not a store of 1 to `room` points."""
    try:
        points, classes = (np.asarray(part, dtype=float) for part in store)
    except (TypeError, ValueError):
        return None
    fits = classes.ndim == 1 and 0 < len(classes) <= room and points.shape == (len(classes), 64)
    return (points, classes) if fits and np.isfinite(points).all() else None


def accuracy(store, rows):
    points, classes = store
    nearest = ((points**2).sum(axis=1) - 2 * X[rows] @ points.T).argmin(axis=1)
    return float((classes[nearest] == y[rows]).mean())


def slips(expected, others):
    """Two sets of pictures can give the same score by chance. It is then no slip."""
    return {sentence: value for sentence, value in others.items() if abs(value - expected) > 2 * ROUNDING}


def uses_other_pictures(store, val, test):
    """Was the store made from validation or test pictures? Choosing a store by its validation score is allowed."""
    points, classes = store
    D = cdist(X, points)
    holds_a_copy = D[np.concatenate([val, test])].min() < SAME
    within_its_class = np.where(y[:, None] == classes, D, np.inf)
    holds_a_mean = any(_holds_a_mean(points, table.argmin(axis=1), val, test) for table in (D, within_its_class))
    return holds_a_copy or holds_a_mean or _fits_one_half_better(D.min(axis=1), val, test)


def _holds_a_mean(points, cells, val, test):
    """k-means leaves each centre at the exact mean of its cell, which shows which pictures it was given."""
    train = np.arange(len(training[0]))
    for others in (val, test, np.concatenate([val, test])):
        for rows in (others, np.concatenate([train, others])):
            reached = np.unique(cells[others])
            members = reached[:, None] == cells[rows]  # a row for each of those cells
            means = members @ X[rows] / members.sum(axis=1, keepdims=True)
            if (np.linalg.norm(means - points[reached], axis=1) < SAME).any():
                return True
    return False


def _fits_one_half_better(distances, val, test):
    """The two sets are random halves of one pool, so a store that was made from neither is equally near to both."""
    gap = abs(distances[val].mean() - distances[test].mean())
    standard_error = np.sqrt(distances[val].var() / len(val) + distances[test].var() / len(test))
    return gap > BEYOND_CHANCE * standard_error
