"""Pictures, data and your own numbers for 06_knn_vs_kmeans."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_moons
from sklearn.metrics import accuracy_score, adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.neighbors import KNeighborsClassifier

from centroid_kit.checks import failed, look_up, recorded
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
    draw_regions,
    legend_below,
    legend_beside,
    panels,
    plt,
    show,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PETALS = {"xlabel": "petal length (cm)", "ylabel": "petal width (cm)"}
ROOM = 50
Pair = tuple[np.ndarray, np.ndarray]


def six_examples(rng: SteadyGenerator) -> Pair:
    """The classes and the clusters of six examples."""
    classes = np.array([0, 0, 0, 1, *rng.integers(3, size=2)])
    clusters = np.array([0, 0, 1, *rng.integers(3, size=3)])
    order = rng.permutation(6)
    return rng.permutation(["cat", "dog", "fox"])[classes[order]], rng.permutation(3)[clusters[order]]


def seven_points(rng: SteadyGenerator) -> Pair:
    """The positions and classes of seven points on a line. No two pairs are equally far apart, so nothing ties."""
    while True:
        places = 2 * np.cumsum(rng.integers([0, 16, 1, 1, 1, 11, 2], [5, 23, 6, 6, 6, 16, 9]))
        if len(set(pdist(places[:, None]))) == 21:
            break
    while True:
        order = np.append(0, 1 + rng.permutation(6))
        middle = [point for point in order if 1 <= point <= 4]
        if middle[0] == 1 and middle[1] != 4:
            break
    classes = rng.permutation(["a", "b"])[[0, 0, 1, 1, 1, 0, 0]]
    return (places if rng.integers(2) else 130 - places)[order], classes[order]


def digit_split(rng: SteadyGenerator) -> Pair:
    """The rows of 300 validation pictures and 297 test pictures. Rows 0 to 1,199 are for training."""
    rows = 1200 + rng.permutation(597)
    return rows[:300], rows[300:]


@functools.cache
def _ready_made_stores() -> np.ndarray:
    return np.loadtxt(Path(__file__).parent / "prototypes.csv", delimiter=",", skiprows=1)


def prototypes(n: int) -> Pair:
    """A ready-made store of n prototypes of the training pictures, equally many for each digit."""
    table = _ready_made_stores()
    if n not in table[:, 0]:
        raise ValueError(f"The ready-made stores have {np.unique(table[:, 0]).astype(int).tolist()} points, not {n!r}.")
    rows = table[table[:, 0] == n]
    return rows[:, 2:], rows[:, 1].astype(int)


def print_table(rows: dict[str, Any]) -> None:
    for name, values in rows.items():
        print(f"{name:<20}" + "".join(f"{value!s:>6}" for value in values))


def check_store() -> None:
    """Confirm the form of `my_store`."""
    if (store := look_up("my_store")) is ...:
        return None
    try:
        points, classes = (np.asarray(part, dtype=float) for part in store)
    except (TypeError, ValueError):
        return failed("my_store should be a pair of arrays: the points, and then their classes.")
    if classes.ndim != 1 or points.shape != (len(classes), 64):
        return failed(f"my_store should have the shapes (n, 64) and (n,). It has {points.shape} and {classes.shape}.")
    if not 0 < len(points) <= ROOM:
        return failed(f"my_store has {len(points)} points. The scanner has room for 1 to {ROOM}.")
    return recorded(f"my_store has {len(points)} points, so it fits. The grader will judge its accuracy.")


def _moons() -> Pair:
    X, y = make_moons(n_samples=600, noise=0.15, random_state=0)
    return X[:300], y[:300]


def _kmeans(X: np.ndarray, k: int) -> Any:
    return KMeans(k, n_init=1, random_state=0).fit(X)


def _scanner(store: Any) -> Any:
    return KNeighborsClassifier(1).fit(*map(np.asarray, store))


def _log_axis(ax: Axes, ticks: Sequence[int]) -> None:
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.minorticks_off()


def two_questions(X: np.ndarray, species: np.ndarray, km: Any) -> None:
    """What each method is given, above what it gives back."""
    labelled, bare, classified, clustered = panels(2, 2, size=(4.8, 2.7))
    names, y = np.unique(species, return_inverse=True)
    draw_groups(labelled, X, y, names)
    bare.scatter(X[:, 0], X[:, 1], s=22, color=COLOURS[7], alpha=0.7, linewidths=0)
    draw_regions(classified, KNeighborsClassifier(5).fit(X, y).predict, X)
    draw_groups(classified, X, y, names)
    draw_regions(clustered, km.predict, X)
    draw_groups(clustered, X, km.labels_, [f"cluster {j}" for j in range(km.n_clusters)])
    draw_centres(clustered, km.cluster_centers_, None)
    titles = {
        labelled: "KNN is given features and classes",
        bare: "k-means is given features alone",
        classified: "It answers with a species (k = 5)",
        clustered: f"It answers with a cluster number (k = {km.n_clusters})",
    }
    for ax, title in titles.items():
        ax.set(title=title, xlim=classified.get_xlim(), ylim=classified.get_ylim(), aspect="equal", **PETALS)
        if ax is not bare:
            ax.legend(loc="upper left", framealpha=1, fontsize=9)
    show(
        "Four plots of petal width against length. KNN is given three species, and divides the plane among them. "
        "k-means is given grey points, and divides the plane into three numbered clusters. The two maps are similar."
    )


def counts(clusters: np.ndarray, species: np.ndarray) -> None:
    [ax] = panels(size=(4.8, 2.8))
    table = contingency_matrix(clusters, species)
    ax.imshow(table, cmap="Blues", aspect="auto")
    for (row, column), count in np.ndenumerate(table):
        ax.text(column, row, count, ha="center", va="center", color="white" if count > table.max() / 2 else "black")
    ax.set_xticks(range(table.shape[1]), np.unique(species))
    ax.set_yticks(range(len(table)))
    ax.set(title="Flowers of each species in each cluster", xlabel="species", ylabel="cluster")
    rows = (f"Cluster {j}: {', '.join(map(str, row))}." for j, row in enumerate(table))
    show(f"A table of counts for {', '.join(np.unique(species))}. {' '.join(rows)}")


def two_kinds_of_k() -> None:
    X, y = make_moons(n_samples=150, noise=0.3, random_state=6)
    axes = panels(3, 2, size=(3.5, 2.7))
    for above, below, k in zip(axes[:3], axes[3:], (1, 15, 125), strict=True):
        draw_regions(above, KNeighborsClassifier(k).fit(X, y).predict, X, steps=100)
        draw_groups(above, X, y, CLASSES, size=12)
        above.set(title=f"KNN, k = {k}", **FEATURES)
        draw_cells(below, _kmeans(X, k).cluster_centers_, [7] * k)
        below.scatter(X[:, 0], X[:, 1], s=6, color="black", linewidths=0)
        below.set(title=f"k-means, k = {k}", xlim=above.get_xlim(), ylim=above.get_ylim(), **FEATURES)
    legend_below(axes[0])
    show(
        "Two noisy moons. Above, KNN: the border is jagged at k = 1, follows the moons at k = 15, and is almost "
        "straight at k = 125. Below, k-means: the plane is cut into more and smaller cells as k grows."
    )


def _after_naming(label_clusters: Callable[..., Any], clusters: np.ndarray, y: np.ndarray) -> float:
    """The share of the examples whose cluster is named after their own class."""
    names = list(label_clusters(clusters.copy(), y.copy()))
    return float(accuracy_score(y, [names[j] for j in clusters]))


def two_scores(label_clusters: Callable[..., Any], X: np.ndarray, y: np.ndarray) -> None:
    ks = [2, 3, 6, 12]
    clusterings = [_kmeans(X, k).labels_ for k in ks]
    curves = {
        "accuracy after naming": [_after_naming(label_clusters, clusters, y) for clusters in clusterings],
        "ARI": [adjusted_rand_score(y, clusters) for clusters in clusterings],
    }
    [ax] = panels(size=(7.4, 3.2))
    for look, (name, values) in enumerate(curves.items()):
        ax.plot(ks, values, color=COLOURS[look], marker=MARKERS[look], label=name)
    _log_axis(ax, ks)
    ax.set(title="Two scores for the same clusterings", xlabel="k (clusters)", ylabel="score (1 is perfect)")
    ax.set_ylim(0, 1.05)
    legend_beside(ax)
    lines = (f"{name}: {', '.join(f'{value:.2f}' for value in values)}" for name, values in curves.items())
    show(f"Two scores for 2, 3, 6 and 12 clusters of the irises. {'; '.join(lines)}.")


def on_a_line(places: np.ndarray, classes: np.ndarray) -> None:
    [ax], order = panels(size=(10.0, 2.0)), places.argsort()
    draw_groups(ax, np.column_stack([places, np.zeros(len(places))]), classes, {"a": "class a", "b": "class b"}, 70)
    look: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "fontsize": 8}
    for rank, row in enumerate(order):  # Labels take turns above and below, as points can be close together.
        ax.annotate(f"row {row}", (places[row], 0), (0, -18 if rank % 2 else 10), **look)
    ax.set(title="Your seven points", xlabel="position", yticks=[], ylim=(-1, 1))
    ax.spines["left"].set_visible(False)
    legend_beside(ax)
    show(f"From left to right: {'; '.join(f'row {row} at {places[row]}, class {classes[row]}' for row in order)}.")


def _draw_kept(ax: Axes, X: np.ndarray, y: np.ndarray, kept: np.ndarray) -> int:
    """Shades the plane by the nearest kept row, and returns how many rows that gets wrong."""
    draw_cells(ax, X[kept], y[kept])
    draw_groups(ax, X, y, CLASSES, size=9)
    wrong = _scanner((X[kept], y[kept])).predict(X) != y
    for label in np.unique(y[kept]):
        xs, ys = X[kept[y[kept] == label]].T
        ax.scatter(xs, ys, s=40, color=COLOURS[label], marker=MARKERS[label], edgecolors="black", zorder=3)
    if wrong.any():
        ax.scatter(X[wrong, 0], X[wrong, 1], s=12, color="black", marker="x", linewidths=0.6)
    ax.set(xlim=(-1.5, 2.5), ylim=(-1.1, 1.6), aspect="equal", **FEATURES)
    return int(wrong.sum())


def condensing_steps(condense: Callable[..., Any]) -> None:
    X, y = _moons()
    kept = np.asarray(condense(X.copy(), y.copy()), dtype=int)

    def frame(count: int) -> str:
        [ax] = panels(size=(5.2, 3.7))
        wrong = _draw_kept(ax, X, y, kept[:count])
        ax.set_title(f"{count} kept (large), {wrong} wrong (crosses)")
        return f"With {count} of the 300 points kept, the nearest kept point gives the wrong class for {wrong}."

    slider("Points kept", np.unique(np.linspace(1, len(kept), 10).round().astype(int)).tolist(), frame, start=3)


def condensing_noise(condense: Callable[..., Any]) -> None:
    X, y = _moons()
    noisy = np.where(np.arange(len(y)) % 10 == 0, 1 - y, y)
    voters = KNeighborsClassifier(5).fit(X, noisy).kneighbors(return_distance=False)
    trusted = (noisy[voters] == noisy[:, None]).sum(axis=1) >= 3
    views = {
        "True classes": (X, y),
        "One label in ten is wrong": (X, noisy),
        "Edited first": (X[trusted], noisy[trusted]),
    }
    axes, words = panels(3, size=(3.7, 3.3)), []
    for ax, (title, (points, classes)) in zip(axes, views.items(), strict=True):
        kept = np.asarray(condense(points.copy(), classes.copy()), dtype=int)
        _draw_kept(ax, points, classes, kept)
        ax.set_title(f"{title}\n{len(kept)} of {len(points)} kept (large)")
        words.append(f"{title}: {len(kept)} of {len(points)} kept.")
    legend_below(axes[0])
    show(f"Three condensed sets of the moons. {' '.join(words)}")


def _draw_digit(ax: Axes, pixels: np.ndarray, title: str) -> None:
    ax.imshow(pixels.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
    ax.set_title(title, fontsize=10)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="grey")


def shifted_digit() -> None:
    X, y = (part[:1200] for part in load_digits(return_X_y=True))
    moved = np.pad(X[1].reshape(8, 8), ((0, 0), (1, 0)))[:, :8].ravel()
    distances = cdist(X[[1]], X, "cityblock")[0]
    other = np.where(y != y[1], distances, np.inf).argmin()
    far = cdist(X[[1]], [moved], "cityblock").item()
    first, second, third = panels(3, size=(2.4, 2.4))
    _draw_digit(first, X[1], f"A picture of {y[1]}\n")
    _draw_digit(second, moved, f"Moved one pixel right\ndistance {far:.0f}")
    _draw_digit(third, X[other], f"A picture of {y[other]}\ndistance {distances[other]:.0f}")
    show(
        f"A handwritten {y[1]} is at distance {far:.0f} from itself moved one pixel to the right, "
        f"but only {distances[other]:.0f} from a handwritten {y[other]}."
    )


def stores(by_kmeans: Any, by_prototypes: Any) -> None:
    """A row of 8 × 8 pictures for each (points, classes), sorted by class."""
    strips, words = plt.figure(figsize=(10.5, 3.3), layout="constrained").subfigures(2, squeeze=False)[:, 0], []
    rows = {"Labelled k-means": by_kmeans, "Prototypes": by_prototypes}
    for strip, (title, (points, classes)) in zip(strips, rows.items(), strict=True):
        points, names = np.asarray(points, dtype=float), np.asarray(classes, dtype=int)
        strip.suptitle(title)
        for ax, j in zip(strip.subplots(1, len(names)), names.argsort(), strict=True):
            _draw_digit(ax, points[j], f"class {names[j]}")
        words.append(f"{title}: classes {', '.join(map(str, np.sort(names)))}.")
    show(f"Two rows of stored points, which look like blurred digits. {' '.join(words)}")


def trade_off(kmeans_store: Callable[..., Any], train: Pair, val: Pair, full: Any) -> None:
    X, y = train
    sizes, random = [10, 20, 40, 100, 200], SteadyGenerator(0)

    def at_random(n: int) -> float:
        rows = np.concatenate([random.choice(np.flatnonzero(y == d), n // 10, replace=False) for d in range(10)])
        return float(_scanner((X[rows], y[rows])).score(*val))

    curves = {
        "prototypes": [_scanner(prototypes(n)).score(*val) for n in sizes],
        "labelled k-means": [_scanner(kmeans_store(X.copy(), y.copy(), n)).score(*val) for n in sizes],
        "random pictures (mean of 3 draws)": [sum(at_random(n) for _ in range(3)) / 3 for n in sizes],
    }
    [ax] = panels(size=(7.4, 4.2))
    for look, (name, accuracy) in enumerate(curves.items()):
        ax.plot(sizes, accuracy, color=COLOURS[look], marker=MARKERS[look], label=name)
    if isinstance(full, float):
        ax.scatter(len(X), full, s=60, color=COLOURS[3], marker=MARKERS[3], label="your full_accuracy")
    ax.axvline(ROOM, color="grey", linestyle=":", label="the scanner's limit")
    _log_axis(ax, [*sizes, len(X)])
    ax.yaxis.set_major_formatter(PERCENT)
    ax.grid(axis="y", alpha=0.3)
    ax.set(title="Reading digits: accuracy against memory", xlabel="stored points", ylabel="validation accuracy")
    ax.legend(loc="lower right", framealpha=1)
    lines = (f"{name}, {values[0]:.0%} and {values[3]:.0%}" for name, values in curves.items())
    show(f"Validation accuracy against stored points. With 10 and with 100 points: {'; '.join(lines)}.")
