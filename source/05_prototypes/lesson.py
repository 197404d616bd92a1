"""Data and pictures for 05_prototypes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.datasets import make_blobs
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from centroid_kit.drawn import SteadyGenerator
from centroid_kit.play import slider
from centroid_kit.plots import (
    CLASSES,
    COLOURS,
    FEATURES,
    MARKERS,
    PERCENT,
    draw_cells,
    draw_centres,
    draw_groups,
    legend_below,
    legend_beside,
    panels,
    show,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

READY_MADE_KMEDOIDS = ("sklearn_extra", "pyclustering", "kmedoids")
MOON_PANEL = (4.7, 4.1)
Function = Callable[..., Any]


def eight_houses(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray]:
    """Positions along a road, and the two that k-medoids starts from. The ranges leave no room for a tie."""
    five = np.cumsum([0, *rng.integers(1, 4, 3), rng.integers(12, 20)])
    first = five[rng.integers(2)]
    last = 2 * five[-1] - first + rng.integers(1, 5)
    three = last - np.cumsum([0, *rng.choice(range(2, 7), 2, replace=False)])
    places, start = np.concatenate([five, three]), np.array([first, last])
    if rng.integers(2):
        places, start = last - places, last - start
    shift = rng.integers(10, 40)
    return np.sort(places) + shift, np.sort(start) + shift


def moons(rng: SteadyGenerator, count: int) -> tuple[np.ndarray, np.ndarray]:
    y, angles = np.arange(count) % 2, rng.uniform(0, np.pi, count)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.where(y[:, None], [1, 0.5] - arc, arc) + rng.normal(0, 0.27, (count, 2)), y


@functools.cache
def kept_rows() -> np.ndarray:
    """One line for each training set: its seed, then the rows of its medoids for m = 1, 2, 4, 8 and 16."""
    return np.loadtxt(Path(__file__).parent / "kept_rows.csv", delimiter=",", dtype=int)


def training_set(line: np.ndarray) -> tuple[np.ndarray, np.ndarray, dict[int, list[int]]]:
    X, y = moons(SteadyGenerator(line[0]), 200)
    return X, y, {m: line[2 * m - 1 : 4 * m - 1].tolist() for m in (1, 2, 4, 8, 16)}


def own_moons(rng: SteadyGenerator) -> tuple[Any, ...]:
    """A training set and its classes, a validation set and its classes, and the rows of the medoids."""
    X, y, kept = training_set(kept_rows()[rng.integers(len(kept_rows()))])
    return X, y, *moons(rng, 400), kept


def _ring(ax: Axes, points: Any, name: str, colour: str = "black", marker: str = "o", size: float = 150) -> None:
    x, y = np.reshape(points, (-1, 2)).T
    ax.scatter(x, y, s=size, marker=marker, facecolors="none", edgecolors=colour, linewidths=1.5, zorder=6, label=name)


def _spokes(ax: Axes, members: np.ndarray, centres: np.ndarray, colour: str) -> None:
    ends = np.stack([members, centres[pairwise_distances_argmin(members, centres)]])
    ax.plot(ends[..., 0], ends[..., 1], color=colour, linewidth=0.7, alpha=0.5, zorder=0)


def village() -> None:
    random = SteadyGenerator(1)
    angles = np.linspace(0, np.pi, 40)
    houses = random.normal(2, 0.13, (40, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    [ax] = panels(size=(6.6, 3.1))
    shore = np.linspace(0, np.pi, 100)
    ax.fill(1.6 * np.cos(shore), 1.6 * np.sin(shore), color=COLOURS[4], alpha=0.25, linewidth=0, label="water")
    ax.scatter(houses[:, 0], houses[:, 1], s=22, color=COLOURS[0], label="house")
    draw_centres(ax, [houses.mean(axis=0)], "mean")
    ax.set(title="Houses round a bay", xlabel="east (km)", ylabel="north (km)", aspect="equal")
    legend_beside(ax)
    show("Forty houses form a half circle round a bay. Their mean lies in the water, far from every house.")


def move_one_point(nearest_to_mean: Function, medoid: Function) -> None:
    group = [[0, 0], [-1.2, 0.7], [-0.8, -1], [0.1, 1.3], [0.3, -1.2], [1.1, 0.3], [2.1, -0.5], [-1.9, -0.1]]

    def frame(x: int) -> str:
        X = np.array([*group, [x, 1]])
        mean = X.mean(axis=0)
        nearest, central = X[int(nearest_to_mean(X.copy()))], X[int(medoid(pairwise_distances(X)))]
        [ax] = panels(size=(9.0, 2.7))
        ax.scatter(X[:-1, 0], X[:-1, 1], s=22, color=COLOURS[0], zorder=7, label="member")
        ax.scatter(x, 1, s=45, color=COLOURS[3], marker="D", label="moving member")
        ax.scatter(mean[0], mean[1], s=45, marker="x", color="black", zorder=8, label="mean")
        _ring(ax, nearest, "your nearest_to_mean", COLOURS[5], "s", 300)
        _ring(ax, central, "your medoid", COLOURS[2])
        ax.set(title="One of nine points moves away", xlim=(-3, 21), ylim=(-2.4, 2.4), aspect="equal")
        ax.set(**FEATURES)
        legend_below(ax)
        return (
            f"Along feature 1, the moving member is at {x} and the mean is at {mean[0]:.1f}. "
            f"The member nearest to the mean is at {nearest[0]:.1f}, and the medoid is at {central[0]:.1f}."
        )

    slider("Position of the moving member", range(2, 21, 2), frame, start=9)


def _draw_clusters(ax: Axes, X: np.ndarray, rows: Any, title: str) -> str:
    medoids = X[np.asarray(rows, dtype=int)]
    _spokes(ax, X, medoids, "grey")
    draw_groups(ax, X, pairwise_distances_argmin(X, medoids), [f"cluster {j}" for j in range(len(medoids))])
    _ring(ax, medoids, "medoid", size=110)
    ax.set(title=title, aspect="equal", **FEATURES)
    return f"{title}: medoids at {', '.join(f'({x:.1f}, {y:.1f})' for x, y in medoids)}."


def rounds(kmedoids: Function) -> None:
    X, _ = make_blobs(n_samples=60, centers=[[0, 0], [5, 1], [2, 5]], random_state=0)
    start = X[:, 0].argsort()[:3]
    stops = {"After round 1": 1, "After round 2": 2, "At the end": 100}
    history = {"A bad start": start} | {t: kmedoids(pairwise_distances(X), start.copy(), n) for t, n in stops.items()}
    axes = panels(len(history), size=(2.7, 3.2))
    words = [_draw_clusters(ax, X, history[title], title) for ax, title in zip(axes, history, strict=True)]
    legend_below(axes[0])
    show(" ".join(["k-medoids on three groups, near (0, 0), (5, 1) and (2, 5).", *words]))


def _frame(ax: Axes, title: str) -> None:
    ax.set(title=title, xlim=(-1.9, 2.9), ylim=(-1.6, 2.1), aspect="equal", **FEATURES)


def _draw_prototypes(ax: Axes, prototypes: np.ndarray, labels: np.ndarray) -> None:
    for label in np.unique(labels):
        x, y = prototypes[labels == label].T
        look: dict[str, Any] = {"color": COLOURS[label], "marker": MARKERS[label], "edgecolors": "black"}
        ax.scatter(x, y, s=90 if len(labels) <= 8 else 40, zorder=5, label=f"prototype of class {label}", **look)


def stages(X: np.ndarray, y: np.ndarray, prototypes: np.ndarray, labels: np.ndarray) -> None:
    """From a training set to a classifier, in four pictures."""
    data, clusters, kept, cells = axes = panels(2, 2, size=MOON_PANEL)
    draw_groups(data, X, y, CLASSES, size=16)
    draw_groups(clusters, X, y, size=8)
    for label in np.unique(y):
        _spokes(clusters, X[y == label], prototypes[labels == label], COLOURS[label])
    draw_cells(cells, prototypes, labels)
    for ax in (clusters, kept, cells):
        _draw_prototypes(ax, prototypes, labels)
    titles = (
        f"1. The {len(X)} training examples",
        "2. Each class clustered on its own",
        f"3. Only the {len(prototypes)} centres are kept",
        "4. Their Voronoi cells",
    )
    for ax, title in zip(axes, titles, strict=True):
        _frame(ax, title)
    legend_below(data, kept)
    show(
        "Four stages. Two moons overlap. Each is split into four clusters. Only the eight centres are kept. "
        "Their Voronoi cells divide the plane, and the boundary between the classes is made of straight pieces."
    )


def _shade(ax: Axes, points: np.ndarray, labels: np.ndarray, k: int) -> None:
    """For two classes and an odd k. The border is where a growing circle reaches a majority of both at once."""
    xs, ys = np.meshgrid(np.linspace(-1.9, 2.9, 240), np.linspace(-1.6, 2.1, 180))
    grid, majority = np.column_stack([xs.ravel(), ys.ravel()]), k // 2 + 1
    first, second = (KDTree(points[labels == j]).query(grid, [majority])[0].reshape(xs.shape) for j in (0, 1))
    ax.contourf(xs, ys, first - second, [-99, 0, 99], colors=COLOURS[:2], alpha=0.2)
    ax.contour(xs, ys, first - second, [0], colors="black", linewidths=0.8)


def _classifiers(X: np.ndarray, y: np.ndarray, models: Mapping[str, Any], alt: str) -> None:
    """Each title maps to prototypes and their labels, whose decision regions are drawn under the examples."""
    axes = panels(len(models), size=MOON_PANEL)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        prototypes, labels = np.asarray(model[0], dtype=float), np.asarray(model[1], dtype=int)
        _shade(ax, prototypes, labels, 1)
        draw_groups(ax, X, y, CLASSES, size=9)
        if len(prototypes) < len(X):
            _draw_prototypes(ax, prototypes, labels)
        _frame(ax, title)
    legend_below(*axes)
    show(alt)


def two_classifiers(X: np.ndarray, y: np.ndarray, by_means: Function, by_medoids: Function) -> None:
    builders = {"Your k-means prototypes": by_means, "Your k-medoids prototypes": by_medoids}
    models = {title: build(X.copy(), y.copy(), 4) for title, build in builders.items()}
    _classifiers(X, y, models, "The moons twice, with four k-means centres and with four medoids for each class.")


def few_and_all(X: np.ndarray, y: np.ndarray, prototypes: np.ndarray, labels: np.ndarray) -> None:
    models = {"4 prototypes per class": (prototypes, labels), "Every example is a prototype": (X, y)}
    alt = "Eight prototypes give a boundary of a few straight pieces. With all 200, it bends round single examples."
    _classifiers(X, y, models, alt)


def mistakes(X: np.ndarray, y: np.ndarray, prototypes: np.ndarray, labels: np.ndarray, predictions: Any) -> None:
    wrong = np.asarray(predictions, dtype=int) != y
    [ax] = panels(size=(7.8, 4.0))
    draw_cells(ax, prototypes, labels)
    draw_groups(ax, X, y, CLASSES, size=16)
    _draw_prototypes(ax, prototypes, labels)
    _ring(ax, X[wrong], "wrongly classified", size=90)
    _frame(ax, "Your predictions for the training examples")
    legend_beside(ax)
    show(f"The training set on the cells of eight prototypes. Rings mark your {wrong.sum()} wrong predictions.")


def accuracies(steps: Sequence[int], curves: Mapping[str, Any], xlabel: str, title: str) -> None:
    """One line of validation accuracies for each name, over evenly spaced `steps`."""
    lines = {name: np.array([float(value) for value in values]) for name, values in curves.items()}
    [ax] = panels(size=(6.4, 3.4))
    for look, (name, values) in enumerate(lines.items(), 2):
        ax.plot([str(step) for step in steps], values, color=COLOURS[look], marker=MARKERS[look], label=name)
    ax.yaxis.set_major_formatter(PERCENT)
    ax.locator_params(axis="y", steps=[1, 2, 5, 10], nbins=8)
    ax.set(title=title, xlabel=xlabel, ylabel="validation accuracy")
    ax.grid(axis="y", alpha=0.3)
    if len(lines) > 1:
        ax.legend(frameon=False)
    words = [f"For {name}: {', '.join(f'{value:.1%}' for value in values)}." for name, values in lines.items()]
    show(" ".join([f"Your validation accuracies against {xlabel} = {', '.join(map(str, steps))}.", *words]))


def votes(prototypes: np.ndarray, labels: np.ndarray) -> None:
    """The decision regions when the k nearest prototypes vote."""
    axes = panels(3, size=(3.6, 3.3))
    for ax, k in zip(axes, (1, 3, 7), strict=True):
        _shade(ax, prototypes, labels, k)
        _draw_prototypes(ax, prototypes, labels)
        _frame(ax, f"k = {k}")
    legend_below(axes[0])
    show("The regions of eight prototypes for k = 1, 3 and 7. At k = 7, they no longer follow the moons.")
