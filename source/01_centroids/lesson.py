"""This lesson's data and its pictures."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from centroid_kit.drawn import SteadyGenerator
from centroid_kit.play import slider
from centroid_kit.plots import COLOURS, FEATURES, draw_centres, draw_groups, legend_beside, panels, plt, show
from centroid_kit.show import as_array

LABEL_BOX = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.9, "linewidth": 0}
GROUP_NAMES = ("good at Biology only", "average", "good at both", "good at Maths only")
SHOP_FEATURES = ("age (years)", "visits a month", "spend per visit (€)")
SHOP_STARTS = [[0, -1, 2], [-1, 1, -1], [0, -1, 0], [2, 1, 0]]

StudentFunction = Callable[..., Any]


def _groups(rng: SteadyGenerator, means: Any, spreads: Any, sizes: list[int]) -> tuple[np.ndarray, np.ndarray]:
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return rng.normal(np.array(means)[labels], np.array(spreads)[labels]), labels


def one_more_member(rng: SteadyGenerator) -> tuple[int, int, int]:
    """A cluster's size, the age of its centroid, and the age of a person who joins it."""
    return int(rng.integers(3, 10)), int(rng.integers(19, 36)), int(rng.integers(55, 86))


def exam_marks(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray]:
    """Maths and Biology marks of 120 invented pupils, and the group (0 to 3) of each."""
    means = np.array([[33, 79], [55, 54], [83, 84], [79, 32]]) + rng.uniform(-4, 4, (4, 2))
    X, groups = _groups(rng, means, np.full((4, 2), 5.5), [26, 44, 22, 28])
    return X.round().clip(0, 100).astype(np.int64), groups


def small_distance_matrix(rng: SteadyGenerator) -> np.ndarray:
    """Six invented examples and three centres. No two distances are equal."""
    bands = [np.sort(rng.choice(np.arange(low, low + 14), 6, replace=False)) for low in (7, 21, 35)]
    rows = np.column_stack([bands[0], rng.permutation(bands[1]), bands[2][[4, 3, 5, 0, 2, 1]]])
    return np.array([rng.permutation(row) for row in rng.permutation(rows)])


def print_distances(D: np.ndarray) -> None:
    print(" " * 5 + "".join(f"   centre {j}" for j in range(D.shape[1])))
    for i, row in enumerate(D):
        print(f"row {i}" + "".join(f"{distance:11}" for distance in row))


def shop_customers() -> np.ndarray:
    """Age (years), visits a month and spend per visit (euros) of 240 invented customers of a shop."""
    means = [[23, 12, 14], [41, 4.5, 160], [68, 15, 24], [48, 2.5, 28]]
    spreads = [[3.5, 1.2, spend] for spend in (5, 32, 7, 8)]
    X, _ = _groups(SteadyGenerator(1), means, spreads, [70, 55, 50, 65])
    return X.round().clip(1, None)


def only_item(answer: Any) -> Any:
    """`farthest_points(D, 1)` gives its one row number in a list, which is as good as the number."""
    array = as_array(answer)
    return array.item() if array is not None and array.shape == (1,) else answer


def triangle_and_cloud() -> None:
    left, right = panels(2, size=(4.6, 3.6))
    corners = np.array([[0, 0], [8, 0], [4, 6]])
    left.fill(*corners.T, color=COLOURS[4], alpha=0.25)
    left.scatter(*corners.T, color=COLOURS[0], zorder=3)
    for corner, opposite in zip(corners, [[6, 3], [2, 3], [4, 0]], strict=True):
        left.plot(*np.transpose([corner, opposite]), color="grey", linestyle=":")
        offset = (0, 7) if corner[1] else (0, -14)
        left.annotate(
            f"({corner[0]}, {corner[1]})", (corner[0], corner[1]), offset, textcoords="offset points", ha="center"
        )
    left.annotate("(4, 2)", (4, 2), (10, -3), textcoords="offset points")
    draw_centres(left, [[4, 2]])
    half = SteadyGenerator(3).normal(0, [1.9, 1.3], (15, 2))
    cloud = np.vstack([half, -half]) + np.array([4, 2])
    for point in cloud:
        right.plot([4, point[0]], [2, point[1]], color="lightgrey", linewidth=0.8, zorder=1)
    right.scatter(cloud[:, 0], cloud[:, 1], color=COLOURS[0], s=20, zorder=3)
    draw_centres(right, [[4, 2]])
    for ax, title in ((left, "Three corners balance at one point"), (right, "So do thirty examples")):
        ax.set(title=title, xlabel="x (cm)", ylabel="y (cm)", xlim=(-1.5, 9.5), ylim=(-1.5, 7), aspect="equal")
    right.legend(frameon=False)
    show("Left: a triangle with corners (0, 0), (8, 0) and (4, 6). Right: thirty points. Both balance at (4, 2).")


def moving_example(centroid: StudentFunction) -> None:
    def examples(step: int) -> np.ndarray:
        return np.array([[1.0, 2], [2, 5], [3, 1], [4, 4], [5 + step, 3]])

    start = np.asarray(centroid(examples(0)), dtype=float)

    def frame(step: int) -> str:
        X, centre = examples(step), np.asarray(centroid(examples(step)), dtype=float)
        [ax] = panels(size=(7.4, 2.7))
        for point in X:
            ax.plot(*np.transpose([point, centre]), color="lightgrey", linewidth=1, zorder=1)
        ax.scatter(X[:4, 0], X[:4, 1], color=COLOURS[0], label="fixed examples", zorder=3)
        ax.scatter(X[4, 0], X[4, 1], s=70, marker="s", color=COLOURS[1], label="moving example", zorder=3)
        ax.scatter(start[0], start[1], s=90, facecolors="none", edgecolors="black", label="centroid at the start")
        draw_centres(ax, [centre], "your centroid")
        ax.set(xlim=(0, 24), ylim=(0, 6), title="The centroid follows a moving example", **FEATURES)
        legend_beside(ax)
        return f"The example has moved {step} to the right. Your centroid has moved {centre[0] - start[0]:.1f}."

    slider("Distance moved", range(0, 20, 2), frame, start=5)


def cost_of_a_centre(values: Sequence[float], centroid: StudentFunction) -> None:
    """The total squared distance to `values` from each possible centre, with the student's centroid on it."""
    points = np.array(values)
    at = float(np.asarray(centroid(points[:, None].copy())).item())
    [ax] = panels(size=(6.4, 3.6))
    tried = np.linspace(points.min() - 1, points.max() + 1, 200)
    ax.plot(tried, np.square(tried[:, None] - points).sum(axis=1), color=COLOURS[0])
    ax.scatter(points, np.zeros(len(points)), color=COLOURS[1], label="the journeys", zorder=3)
    draw_centres(ax, [[at, np.square(at - points).sum()]], "your centroid")
    ax.set(xlabel="candidate centre (minutes)", ylabel="total squared distance (minutes²)")
    ax.set_title("Total squared distance to the journeys")
    ax.legend(frameon=False)
    lowest = tried[np.square(tried[:, None] - points).sum(axis=1).argmin()]
    show(f"A U-shaped curve, with its lowest point near {lowest:.0f} minutes. Your centroid is at {at:g} minutes.")


def marks(X: np.ndarray, groups: np.ndarray, centres: Any = None) -> None:
    [ax] = panels(size=(7.2, 4.4))
    draw_groups(ax, X, groups, [f"{number}: {name}" for number, name in enumerate(GROUP_NAMES)])
    if centres is not None:
        draw_centres(ax, centres, "your centroids")
    ax.set(xlabel="Maths (marks out of 100)", ylabel="Biology (marks out of 100)", aspect="equal")
    ax.set(xlim=(5, 102), ylim=(5, 102), title=f"{len(X)} pupils in four groups")
    legend_beside(ax)
    show(
        "Biology against Maths. Group 0 is at the top left, group 1 in the middle, group 2 at the top right and "
        "group 3 at the bottom right." + ("" if centres is None else " Crosses mark your centroids.")
    )


def with_and_without_scaling(customers: np.ndarray, labels: np.ndarray) -> None:
    unscaled = KMeans(n_clusters=4, n_init=10, random_state=0).fit(customers).labels_
    views = {"k-means on the raw features": unscaled, "k-means on standardised features": labels}
    for ax, (title, found) in zip(panels(2, size=(4.6, 3.5)), views.items(), strict=True):
        draw_groups(ax, customers[:, [0, 2]], found)
        ax.set(title=title, xlabel=SHOP_FEATURES[0], ylabel=SHOP_FEATURES[2])
    plt.suptitle("One colour and marker for each cluster (visits are not drawn)")
    show(
        "Spend against age, twice. On the raw features, one cluster holds two groups of different ages, and two "
        "clusters share the group that spends most. On standardised features, each of the four groups is one cluster."
    )


def profiles(centres: Any) -> None:
    """One bar chart for each feature, with one bar for each cluster."""
    centres = np.asarray(centres, dtype=float)
    axes = panels(len(SHOP_FEATURES), size=(3.0, 2.7))
    rows = [f"segment {number}" for number in range(len(centres))]
    for ax, feature, values in zip(axes, SHOP_FEATURES, centres.T, strict=True):
        bars = ax.barh(rows, values, color=COLOURS[: len(centres)])
        ax.bar_label(bars, [f"{value:,.0f}" if abs(value) > 99 else f"{value:.1f}" for value in values], padding=3)
        ax.invert_yaxis()
        ax.margins(x=0.25)
        ax.set_xlabel(feature)
        ax.tick_params(labelleft=ax is axes[0])
    plt.suptitle("The typical customer of each segment")
    facts = [
        f"Segment {j}: age {c[0]:.0f}, {c[1]:.1f} visits a month, €{c[2]:.0f} a visit." for j, c in enumerate(centres)
    ]
    show("Three bar charts. " + " ".join(facts))


def distances_from(X: np.ndarray, km: Any, row: int) -> None:
    [ax] = panels(size=(6.4, 5.0))
    draw_groups(ax, X, km.labels_, [f"cluster {number}" for number in range(km.n_clusters)], size=14)
    draw_centres(ax, km.cluster_centers_)
    lengths = [math.dist(X[row], centre) for centre in km.cluster_centers_]
    for centre, distance in zip(km.cluster_centers_, lengths, strict=True):
        ax.plot(*np.transpose([X[row], centre]), color="black", linewidth=1, linestyle="--")
        ax.annotate(f"{distance:.2f}", centre, (11, 0), textcoords="offset points", bbox=LABEL_BOX, zorder=6)
    ax.scatter(
        X[row, 0], X[row, 1], s=150, marker="*", color=COLOURS[5], edgecolors="black", zorder=7, label=f"example {row}"
    )
    ax.set(title=f"Row {row} of the distance matrix", aspect="equal", **FEATURES)
    legend_beside(ax)
    listed = ", ".join(f"{length:.2f}" for length in lengths)
    show(f"Four clusters. Lines join example {row} to the centres 0 to 3, and their lengths are {listed}.")


def anomalies(X: np.ndarray, km: Any, rows: Any) -> None:
    rows = np.asarray(rows, dtype=int)
    [ax] = panels(size=(6.4, 5.0))
    draw_groups(ax, X, km.labels_, [f"cluster {number}" for number in range(km.n_clusters)], size=14)
    draw_centres(ax, km.cluster_centers_)
    ax.scatter(X[rows, 0], X[rows, 1], s=170, facecolors="none", edgecolors="black", label="your suspects")
    for row in rows:
        ax.plot(*np.transpose([X[row], km.cluster_centers_[km.labels_[row]]]), color="black", linewidth=1)
        ax.annotate(str(row), X[row], (10, 8), textcoords="offset points", bbox=LABEL_BOX)
    ax.set(title="Far from their own centre", aspect="equal", **FEATURES)
    ax.margins(0.1)
    legend_beside(ax)
    show(f"Four clusters. Your suspects, rows {rows.tolist()}, are circled and joined to their own centres.")


def _draw_digits(images: Any, captions: Sequence[str], title: str) -> None:
    """Up to ten rows of 64 pixel values, as 8 × 8 pictures."""
    axes = panels(10, size=(0.95, 1.7))
    for ax in axes:
        ax.axis("off")
    for ax, picture, caption in zip(axes, np.asarray(images, dtype=float).reshape(-1, 8, 8), captions, strict=False):
        ax.imshow(picture, cmap="gray_r", vmin=0, vmax=16)
        ax.set_title(caption, fontsize=9)
    plt.suptitle(title)


def typical_digits(cluster_centroids: StudentFunction) -> None:
    """Centroids from the first 1,200 digits, tried on the others."""
    pixels, written = load_digits(return_X_y=True)
    typical = np.asarray(cluster_centroids(pixels[:1200].copy(), written[:1200].copy()))
    right = np.mean(pairwise_distances_argmin(pixels[1200:], typical) == written[1200:])
    _draw_digits(typical, [f"typical {digit}" for digit in range(10)], "Your centroids of the first 1,200 pictures")
    show("Your ten centroids, one for each digit, drawn as 8 × 8 pictures.")
    print("These centroids are from the first 1,200 pictures.")
    print(f"For {right:.0%} of the other {len(pixels) - 1200} pictures, the nearest centroid is the right digit.")


def practise(cluster_centroids: StudentFunction, doubtful_labels: StudentFunction) -> None:
    """Try the student's rule on a copy of the digits with 60 changed labels. The grader changes others."""
    pixels, written = load_digits(return_X_y=True)
    rng, labels = SteadyGenerator(0), written.copy()
    changed = rng.choice(len(labels), 60, replace=False)
    labels[changed] = (labels[changed] + rng.integers(1, 10, 60)) % 10
    D = pairwise_distances(pixels, np.asarray(cluster_centroids(pixels.copy(), labels.copy())))
    chosen = np.asarray(list(doubtful_labels(D, labels.copy(), 60)), dtype=int)
    if chosen.shape != (60,):
        raise ValueError(f"asked for 60 row numbers, and got shape {chosen.shape}")
    print(f"Your rule finds {len(np.intersect1d(chosen, changed))} of the 60 wrong labels.")
    errors = {
        "Right labels that your rule doubted": np.setdiff1d(chosen, changed)[:10],
        "Wrong labels that your rule missed": np.setdiff1d(changed, chosen)[:10],
    }
    for title, rows in errors.items():
        if len(rows):
            captions = [f"a {written[row]},\nlabelled {labels[row]}".replace("a 8", "an 8") for row in rows]
            _draw_digits(pixels[rows], captions, f"{title} (up to ten)")
            show(f"{title}: " + "; ".join(captions).replace("\n", " ") + ".")
