"""This lesson's data and pictures. Some pictures take your own functions as arguments."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image, make_blobs, make_moons
from sklearn.metrics import pairwise_distances_argmin, pairwise_distances_argmin_min, silhouette_score

from centroid_kit import Rules
from centroid_kit.drawn import SteadyGenerator
from centroid_kit.plots import (
    COLOURS,
    FEATURES,
    draw_cells,
    draw_centres,
    draw_groups,
    legend_below,
    legend_beside,
    panels,
    plt,
    show,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Yours = Callable[..., Any]

READY_MADE_SEARCHES = Rules(
    ban=(
        "sklearn.cluster",
        "sklearn.neighbors",
        "sklearn.metrics.pairwise_distances_argmin",
        "sklearn.metrics.pairwise_distances_argmin_min",
        "sklearn.metrics.pairwise.pairwise_distances_argmin",
        "sklearn.metrics.pairwise.pairwise_distances_argmin_min",
        "scipy.cluster",
        "scipy.spatial.KDTree",
        "scipy.spatial.cKDTree",
    )
)
READY_MADE_KMEANS = Rules(ban=("sklearn.cluster", "scipy.cluster.vq.kmeans", "scipy.cluster.vq.kmeans2"))

# The fifth cluster is grey, because the shared fifth colour is too like the first when both are pale.
LOOKS = np.array([0, 1, 2, 3, 7, 5, 4, 6])


def _draw_cells(ax: Axes, X: np.ndarray, centres: Any, labels: Any = None, names: Any = None) -> None:
    """The centres' Voronoi cells, under the examples. Without labels, an example takes its cell's colour."""
    centres = np.asarray(centres, dtype=float)
    margin = 0.1 * np.ptp(X, axis=0).max()
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    draw_cells(ax, centres, np.resize(LOOKS, len(centres)))
    labels = pairwise_distances_argmin(X, centres) if labels is None else labels
    looks = LOOKS[np.asarray(labels, dtype=int) % len(LOOKS)]
    names = None if names is None else dict(zip(LOOKS, names, strict=False))
    draw_groups(ax, X, looks, names, size=60 if len(X) < 20 else 16)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", **FEATURES)


def _draw_starts(ax: Axes, centres: np.ndarray, name: str) -> None:
    ax.scatter(centres[:, 0], centres[:, 1], s=150, facecolors="none", edgecolors="black", zorder=6, label=name)


def _draw_ends(ax: Axes, centres: Any, name: str) -> None:
    """Crosses small enough to fit inside the circle of a centre that has not moved."""
    x, y = np.asarray(centres, dtype=float).T
    ax.scatter(x, y, s=65, marker="X", color="black", edgecolors="white", linewidths=0.6, zorder=5, label=name)


def six_numbers(rng: SteadyGenerator) -> np.ndarray:
    ranges = [(0, 1), (2, 5), (5, 8), (10, 12), (23, 28), (30, 35)]
    shift = rng.integers(1, 30)
    return np.array([shift + rng.integers(low, high) for low, high in ranges])


def three_clusters(rng: SteadyGenerator) -> tuple[int, list[np.ndarray]]:
    """One number, and three clusters from left to right. The number is in the middle cluster."""
    x, side = rng.integers(40, 60), rng.choice([-1, 1])
    ranges = [[(-38, -28), (-8, -6)], [(-6, -1), (0, 1), (2, 8)], [(9, 12), (12, 16), (16, 21)]]
    while True:
        gaps = [np.array([rng.integers(low, high) for low, high in cluster]) for cluster in ranges]
        if gaps[2].sum() % 3 == 0 and np.abs(gaps[1]).sum() % 2 == 0:  # Whole means are easier by hand.
            return x, [np.sort(x + side * cluster) for cluster in gaps][::side]


def four_blobs(rng: SteadyGenerator) -> np.ndarray:
    """Fifteen examples for each blob, one blob after the other."""
    grid = 7 * np.array([[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]]) + rng.integers(5, 80, 2)
    places = rng.choice(grid, 4, replace=False) + rng.uniform(-0.5, 0.5, (4, 2))
    spread = rng.triangular(-1.25, 0, 1.25, (60, 2))  # This has no long tails, so no example strays to another blob.
    return np.asarray(np.repeat(places, 15, axis=0) + spread).round(2)


def blobs() -> np.ndarray:
    places = [[0, 0], [6, 1], [12, 0], [2, 7], [10, 7]]
    return np.asarray(make_blobs(200, centers=places, cluster_std=0.9, random_state=0)[0])


def pixels() -> np.ndarray:
    return np.loadtxt(Path(__file__).parent / "pixels.csv", delimiter=",")


def plus_plus(X: np.ndarray, k: int, rng: np.random.RandomState, seeding_probabilities: Yours) -> np.ndarray:
    """Draw k starting centres from the rows of X."""
    chosen = [rng.choice(len(X))]
    while len(chosen) < k:
        chance = np.asarray(seeding_probabilities(X.copy(), X[chosen]), dtype=float)
        chosen.append(rng.choice(len(X), p=chance.clip(0)))  # Rounding can leave a zero slightly negative.
    return X[chosen]


def _run(kmeans: Yours, X: np.ndarray, start: np.ndarray, rounds: int = 100) -> tuple[np.ndarray, np.ndarray]:
    centres, labels = kmeans(X.copy(), start.copy(), rounds)
    return np.asarray(centres, dtype=float), np.asarray(labels, dtype=int)


def cells(X: np.ndarray, centres: np.ndarray) -> None:
    [ax] = panels(size=(6.0, 4.4))
    _draw_cells(ax, X, centres, names=[f"cluster {number}" for number in range(len(centres))])
    _draw_starts(ax, centres, "starting centre")
    for point in X:
        ax.annotate(f"({point[0]:g}, {point[1]:g})", point, (0, -17), textcoords="offset points", ha="center")
    ax.set_title("Three centres and their Voronoi cells")
    legend_beside(ax)
    show("Eight points, and three centres at (2, 10), (5, 8) and (1, 2). A shaded cell surrounds each centre.")


def worked_rounds(X: np.ndarray) -> None:
    """The four rounds of the lesson's table."""
    end = [[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]]
    history = [[[2, 10], [5, 8], [1, 2]], [[2, 10], [6, 6], [1.5, 3.5]], [[3, 9.5], [6.5, 5.25], [1.5, 3.5]], end, end]
    axes = panels(4, size=(2.6, 4.2))
    for number, (ax, (old, new)) in enumerate(zip(axes, itertools.pairwise(np.array(history)), strict=True), 1):
        _draw_cells(ax, X, old)
        ax.plot(*np.stack([old, new]).transpose(2, 0, 1), color="black", linewidth=1.3)
        _draw_starts(ax, old, "centre before the update")
        _draw_ends(ax, new, "centre after it")
        ax.set_title(f"Round {number}" + (": nothing moves" if number == 4 else ""))
        ax.label_outer()
    legend_below(axes[0])
    plt.suptitle("Colours show each round's assignment, and lines show its update")
    show("The four rounds of the table. (4, 9) joins cluster 0 in round 2, and (5, 8) in round 3. Then nothing moves.")


def endings(kmeans: Yours, inertia: Yours) -> None:
    """Where k-means ends from six random starts."""
    X = blobs()
    rows = [
        [18, 170, 107, 98, 177],
        [113, 50, 68, 155, 57],
        [49, 136, 166, 146, 198],
        [130, 122, 113, 14, 61],
        [115, 127, 166, 27, 12],
        [53, 120, 134, 113, 160],
    ]
    axes, totals = panels(3, 2, size=(3.4, 3.1)), []
    for number, (ax, start) in enumerate(zip(axes, X[rows], strict=True)):
        centres, labels = _run(kmeans, X, start)
        _draw_cells(ax, X, centres, labels)
        _draw_starts(ax, start, "starting centre")
        _draw_ends(ax, centres, "final centre")
        totals.append(f"{float(inertia(X.copy(), labels.copy(), centres.copy())):,.0f}")
        ax.set_title(f"Start {number}: inertia {totals[-1]}")
        ax.label_outer()
    legend_below(axes[0])
    plt.suptitle("The same data and the same algorithm, from six starts")
    show(
        "Six runs on five blobs. With a correct kmeans, two find every blob. Four split one blob and join two others. "
        f"Their inertias are {'; '.join(totals)}."
    )


def chances(seeding_probabilities: Yours) -> None:
    X = blobs()
    chosen = plus_plus(X, 4, SteadyGenerator(1), seeding_probabilities)
    axes = panels(3, size=(3.4, 3.6))
    for ax, count in zip(axes, (1, 2, 4), strict=True):
        areas = 4000 * np.asarray(seeding_probabilities(X.copy(), chosen[:count].copy()), dtype=float).clip(0)
        ax.scatter(X[:, 0], X[:, 1], s=2, color=COLOURS[7], linewidths=0)
        ax.scatter(X[:, 0], X[:, 1], s=areas, color=COLOURS[0], alpha=0.5, linewidths=0, label="area shows the chance")
        draw_centres(ax, chosen[:count], "centre already chosen")
        ax.set(title=f"With {count} chosen", aspect="equal", **FEATURES)
        ax.label_outer()
    legend_below(axes[0])
    plt.suptitle("Where will the next centre be drawn?")
    show("Five blobs, with one, two and four centres chosen. Points in blobs without a centre have the best chances.")


def compare_starts(kmeans: Yours, inertia: Yours, seeding_probabilities: Yours) -> None:
    """The final inertias of 100 runs, in order, for each way of starting."""
    X, rng = blobs(), SteadyGenerator(0)
    starts = {
        "random points": [X[rng.choice(len(X), 5, replace=False)] for _ in range(100)],
        "k-means++": [plus_plus(X, 5, rng, seeding_probabilities) for _ in range(100)],
    }
    runs = {name: [_run(kmeans, X, start) for start in some] for name, some in starts.items()}
    totals = {name: [inertia(X.copy(), labels, centres) for centres, labels in some] for name, some in runs.items()}
    [ax] = panels(size=(7.6, 3.6))
    best, results = min(map(min, totals.values())), []
    for (name, values), colour, style in zip(totals.items(), COLOURS, ("--", "-"), strict=False):
        results.append(f"{name}: {np.count_nonzero(np.array(values) < 1.01 * best)} of 100 reach the lowest")
        ax.step(range(1, 101), np.sort(values), style, where="mid", color=colour, label=results[-1])
    ax.set(xlabel="runs, from best to worst", ylabel="final inertia (no unit)", ylim=(0, None))
    ax.set_title("How often does a start end well?")
    ax.legend(frameon=False, loc="upper left")
    show(f"The final inertias from two ways of starting. {'; '.join(results)}.")


def elbow_and_silhouette() -> None:
    X = blobs()
    models = {k: KMeans(k, n_init=5, random_state=0).fit(X) for k in range(1, 10)}
    totals = {k: model.inertia_ for k, model in models.items()}
    means = {k: silhouette_score(X, model.labels_) for k, model in models.items() if k > 1}
    left, right = panels(2, size=(4.4, 3.3))
    for ax, scores, name, offset in ((left, totals, "the elbow", (25, 40)), (right, means, "the highest", (35, 15))):
        ax.plot(list(scores), list(scores.values()), marker="o", color=COLOURS[0])
        ax.annotate(name, (5, scores[5]), offset, textcoords="offset points", arrowprops={"arrowstyle": "->"})
        ax.set(xlabel="k (number of clusters)", xticks=list(scores))
    left.set(ylabel="inertia (no unit)", ylim=(0, None))
    right.set(ylabel="mean silhouette (no unit)", ylim=(0, 1))
    plt.suptitle("Two ways to choose k for the five blobs")
    show(
        f"The inertia falls from {totals[1]:.0f} at k = 1 to {totals[5]:.0f} at k = 5, and is nearly flat after that. "
        f"The mean silhouette is also best at k = 5, where it reaches {means[5]:.2f}."
    )


def failures() -> None:
    """Three data sets: above with their true groups, and below as k-means divides them."""
    bands, band_labels = make_blobs(200, centers=[[0, -1.3], [0, 1.3]], cluster_std=0.3, random_state=0)
    uneven = make_blobs([260, 20], centers=[[0, 0], [5.5, 0]], cluster_std=[1.5, 0.25], random_state=1)
    two_moons = make_moons(200, noise=0.06, random_state=0)
    sets = {"Moons": two_moons, "Long bands": (bands * [9, 1], band_labels), "Wide and tight": uneven}
    axes, scores = panels(3, 2, size=(3.4, 3.4)), []
    for above, below, (name, (X, made)) in zip(axes[:3], axes[3:], sets.items(), strict=True):
        model = KMeans(2, n_init=10, random_state=0).fit(X)
        draw_groups(above, X, made, size=16)
        _draw_cells(below, X, model.cluster_centers_)
        draw_centres(below, model.cluster_centers_)
        true = sum(np.count_nonzero(made == group) * X[made == group].var(axis=0).sum() for group in (0, 1))
        above.set(xlim=below.get_xlim(), ylim=below.get_ylim(), aspect="equal", **FEATURES)
        above.set_title(f"{name}\ntrue groups: inertia {true:,.0f}")
        below.set_title(f"k-means: inertia {model.inertia_:,.0f}")
        scores.append(f"{name}: the true groups have an inertia of {true:,.0f}, and k-means {model.inertia_:,.0f}.")
    show(
        "k-means on three data sets. It gives one end of each moon to the other cluster. It cuts across two long "
        f"bands. It gives the edge of a wide group to a small, tight group. {' '.join(scores)}"
    )


def repaint(palette: Any) -> None:
    """The photo in the colours of a palette, and the errors of that palette on `pixels()`."""
    palette = np.asarray(palette, dtype=float).reshape(-1, 3)
    sample, photo = pixels(), load_sample_image("china.jpg")[::2, ::2]
    nearest, errors = pairwise_distances_argmin_min(sample, palette)
    labels, misses = pairwise_distances_argmin_min(photo.reshape(-1, 3).astype(float), palette)
    colours, worst = (palette / 255).clip(0, 1), np.argsort(-errors)[:16]
    original, painted, error_map, swatches = panels(2, 2, size=(4.8, 3.5))
    original.imshow(photo)
    original.set_title("The original")
    painted.imshow(colours[labels].reshape(photo.shape))
    painted.set_title(f"Repainted in {len(palette)} colours")
    image = error_map.imshow(misses.reshape(photo.shape[:2]), cmap="Greys", vmin=0, vmax=100)
    plt.colorbar(image, ax=error_map, shrink=0.7, label="error (colour units)")
    error_map.set_title("Where the errors are")
    for ax in (original, painted, error_map, swatches):
        ax.axis("off")
    rows = {
        "The palette": colours[np.argsort(colours.sum(axis=1))],
        "The 16 pixels with the largest errors": sample[worst] / 255,
        "The colours that those pixels get": colours[nearest[worst]],
    }
    for place, (title, row) in zip((0.7, 0.38, 0.08), rows.items(), strict=True):
        strip = swatches.inset_axes((0.03, place, 0.94, 0.17))
        strip.imshow(row[None], aspect="auto")
        strip.set(title=title, xticks=[], yticks=[])
    result = f"On the sample of pixels, the mean error is {errors.mean():.1f} and the largest is {errors.max():.1f}."
    plt.suptitle(result)
    show(
        f"A photo of a red tower with orange and blue-green roofs, and its copy in {len(palette)} colours. {result} "
        f"The worst pixel has the red, green and blue values {sample[worst[0]].astype(int).tolist()}."
    )
