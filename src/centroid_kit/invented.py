"""Invented data sets. Each call builds the same arrays afresh."""

import numpy as np


def _groups(seed: int, means: list[list[float]], spread: list[float], sizes: list[int]) -> tuple[np.ndarray, ...]:
    # RandomState, unlike default_rng, promises the same numbers in every NumPy version.
    random = np.random.RandomState(seed)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return np.array(means)[labels] + random.normal(size=(len(labels), len(spread))) * spread, labels


def marks() -> tuple[np.ndarray, np.ndarray]:
    """Maths and Biology marks of 120 invented pupils, and the group (0 to 3) of each."""
    X, groups = _groups(4, [[36, 79], [55, 54], [84, 85], [77, 35]], [6.5, 6.5], [26, 44, 22, 28])
    return X.round().clip(0, 100).astype(np.int64), groups


def customers() -> np.ndarray:
    """Age (years), visits a month and spend per visit (euros) of 240 invented customers of a shop."""
    means: list[list[float]] = [[23, 12, 14], [41, 4.5, 135], [68, 15, 24], [45, 2.5, 28]]
    X, _ = _groups(1, means, [3.5, 1.2, 5], [70, 55, 50, 65])
    return X.round().clip(1, None)
