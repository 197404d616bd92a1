"""This lesson's data, pictures and drawn questions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler

from centroid_kit import Rules
from centroid_kit.drawn import SteadyGenerator
from centroid_kit.play import slider
from centroid_kit.plots import COLOURS, FEATURES, MARKERS, draw_groups, legend_beside, panels, plt, show

STAR: dict[str, Any] = {"s": 200, "marker": "*", "color": "black", "edgecolors": "white", "zorder": 6}
CULTIVARS = ("cultivar 0", "cultivar 1", "cultivar 2")
WINE = load_wine()
COLUMNS = [name.replace("_", " ").replace("color", "colour") for name in WINE.feature_names]
IS_NEW = np.arange(len(WINE.data)) % 3 == 0

# What the from-scratch tasks rule out. The checks and the grader both use these.
READY_MADE_DISTANCES = ("scipy.spatial", "sklearn.metrics")
NO_READY_MADE_DISTANCES = Rules(ban=READY_MADE_DISTANCES)
NO_NORMS_OR_READY_MADE_DISTANCES = Rules(ban=("numpy.linalg", "math.dist", "scipy.linalg", *READY_MADE_DISTANCES))
NO_LOOPS_OR_READY_MADE_DISTANCES = Rules(ban=READY_MADE_DISTANCES, loops=False)
NO_READY_MADE_SCALING = Rules(ban=("sklearn.preprocessing", "scipy.stats.zscore", "scipy.stats.zmap"))

Function = Callable[..., Any]


def wines() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Fresh copies of the known wines, their cultivars, the new wines and their cultivars."""
    return WINE.data[~IS_NEW], WINE.target[~IS_NEW], WINE.data[IS_NEW], WINE.target[IS_NEW]


def three_customers(rng: SteadyGenerator) -> np.ndarray:
    """Rows of (age, income): the new customer, A and B."""
    age, income = rng.integers(22, 41), 500 * rng.integers(50, 100)
    # These gaps work out in whole numbers on paper.
    a_older, b_older, b_richer = rng.choice([(13, 5, 12), (15, 9, 12), (17, 8, 15), (20, 12, 16), (25, 7, 24)])
    a = [age + a_older, income]
    b = [age + b_older, income + b_richer * 50 * rng.integers(8, 25)]
    return np.array([[age, income], a, b])


def seven_columns(rng: SteadyGenerator) -> np.ndarray:
    return np.sort(rng.choice(13, 7, replace=False))


def unit_circles(euclidean: Function, manhattan: Function) -> None:
    """The points at distance 1 from the origin, found by calling each function."""
    chebyshev = metrics.DistanceMetric.get_metric("chebyshev")
    distances: dict[str, Function] = {
        "your euclidean": euclidean,
        "your manhattan": manhattan,
        "Chebyshev": lambda a, b: chebyshev.pairwise([a], [b])[0, 0],
    }
    angles = np.linspace(0, 2 * np.pi, 361)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    for ax, colour, (name, distance) in zip(
        panels(len(distances), size=(3.2, 3.3)), COLOURS, distances.items(), strict=False
    ):
        x, y = np.transpose([point / float(distance(np.zeros(2), point.copy())) for point in directions])
        ax.fill(x, y, color=colour, alpha=0.15)
        ax.plot(x, y, color=colour, linewidth=2)
        ax.scatter(0, 0, **STAR)
        ax.set(title=name, xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), xticks=[-1, 0, 1], yticks=[-1, 0, 1], **FEATURES)
        ax.set_aspect("equal")
        ax.grid(alpha=0.3)
    plt.suptitle("Every point at distance 1 from the star")
    show("Three unit circles. They should be a round circle, a diamond with its corners on the axes, and a square.")


def three_winners() -> None:
    """One query and three candidates. The shading holds all that is nearer than the winner."""
    query, candidates = np.array([[7, 6]]), np.array([[4, 9], [12, 6], [12.5, 12]])
    xs, ys = np.meshgrid(np.linspace(0.01, 14, 300), np.linspace(0.01, 14, 300))
    grid = np.column_stack([xs.ravel(), ys.ravel()])
    for ax, metric in zip(panels(3, size=(3.3, 3.6)), ("euclidean", "manhattan", "cosine"), strict=True):
        found = metrics.pairwise_distances(query, candidates, metric=metric)[0]
        field = metrics.pairwise_distances(query, grid, metric=metric).reshape(xs.shape)
        winner = found.argmin()
        ax.contourf(xs, ys, field, [-1, found[winner]], colors=[COLOURS[winner]], alpha=0.25)
        ax.scatter(query[:, 0], query[:, 1], **STAR)
        for number, point in enumerate(candidates):
            ax.scatter(point[0], point[1], s=60, color=COLOURS[number], marker=MARKERS[number], zorder=3)
            ax.annotate("PQR"[number], (point[0], point[1]), (-4, 7), textcoords="offset points", ha="center")
        ax.set(title=f"{metric.capitalize()}: {'PQR'[winner]} is nearest", aspect="equal", **FEATURES)
        ax.set(xlim=(0, 14), ylim=(0, 14), xticks=range(0, 15, 2))
    show(
        "A star at (7, 6), with P at (4, 9), Q at (12, 6) and R at (12.5, 12). "
        "A circle reaches P first, a diamond reaches Q first, and a narrow angle from the origin reaches R first."
    )


def matrix(D: Any, count_right: Function, title: str) -> None:
    """Distances from the new wines to the known wines. Both are sorted by cultivar."""
    _, columns, _, rows = wines()
    D = np.asarray(D, dtype=float)
    title = f"{title}: {count_right(D)} of 60 correct"
    [ax] = panels(size=(7.2, 3.6))
    low, high = np.percentile(D, [2, 98])  # A few extreme pairs would hide the blocks.
    image = ax.imshow(D, cmap="cividis", vmin=low, vmax=high, aspect="auto")
    for classes, axis, line in ((rows, ax.yaxis, ax.axhline), (columns, ax.xaxis, ax.axvline)):
        sizes = np.bincount(classes)
        axis.set_ticks(sizes.cumsum() - sizes / 2, CULTIVARS)
        for edge in sizes.cumsum()[:-1]:
            line(edge - 0.5, color="white", linewidth=1.5)
    ax.set(title=title, xlabel="known wines (one per column)", ylabel="new wines (one per row)")
    plt.colorbar(image, label="distance", extend="both")
    means = "; ".join(", ".join(f"{D[rows == i][:, columns == j].mean():.1f}" for j in range(3)) for i in range(3))
    show(f"{title}. A distance matrix in three by three blocks. Their mean distances, row by row: {means}.")


def change_the_unit(pairwise_distances: Function) -> None:
    """One new wine among the known wines, on alcohol and proline, as the unit of proline grows."""
    known, cultivars, new, _ = wines()
    differences = (known - new[59])[:, [0, 12]]

    def frame(unit: int) -> str:
        points = differences / [1, unit]
        distances = np.asarray(pairwise_distances(np.zeros((1, 2)), points.copy()), dtype=float)[0]
        row = distances.argmin()
        [ax] = panels(size=(5.9, 4.0))
        draw_groups(ax, points, cultivars, CULTIVARS, size=34)
        ax.scatter(0, 0, label="new wine", **STAR)
        x, y = points[row]
        ax.scatter(x, y, s=130, facecolors="none", edgecolors=COLOURS[5], linewidths=2, label="its nearest")
        ax.add_patch(plt.Circle((0, 0), distances[row], fill=False, linestyle="--", color="grey"))
        ax.set(xlim=(-2.8, 2.8), ylim=(-2.8, 2.8), aspect="equal", title=f"1 unit of proline = {unit} mg per litre")
        ax.set(xlabel="difference in alcohol (%)", ylabel="difference in proline (units)")
        legend_beside(ax)
        alcohol, proline = abs(differences[row])
        return (
            f"With a unit of {unit} mg per litre, the nearest wine is number {row}, of cultivar {cultivars[row]}. "
            f"It differs by {alcohol:.2f} in alcohol and by {proline:.0f} mg per litre in proline."
        )

    slider("Unit of proline", [1, 2, 5, 10, 20, 50, 100, 300], frame)


def compare(count_right: Function, standardize: Function, *distances: Function) -> None:
    """Print the score of Euclidean, Manhattan and cosine distance, before and after standardising."""
    known, _, new, _ = wines()
    scaled = [np.asarray(standardize(known.copy(), table.copy())) for table in (new, known)]
    lines = ["Correct, of 60    raw   standardised"]
    for name, distance in zip(("Euclidean", "Manhattan", "cosine"), distances, strict=True):
        before, after = (
            count_right([[distance(a.copy(), b.copy()) for b in B] for a in A]) for A, B in ([new, known], scaled)
        )
        lines.append(f"{name:<16}{before:>5}{after:>15}")
    print(*lines, sep="\n")


def noisy_wines() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The new and the known wines, standardised and with 100 columns of invented noise, and a weight per column."""
    known, cultivars, _, _ = wines()
    noise = SteadyGenerator(0).normal(size=(len(IS_NEW), 100))
    table = np.hstack([StandardScaler().fit(known).transform(WINE.data), noise])
    return table[IS_NEW], table[~IS_NEW], NearestCentroid().fit(table[~IS_NEW], cultivars).centroids_.var(axis=0)


def add_noise(count_right: Function) -> None:
    new, known, _ = noisy_wines()
    extra = np.arange(0, 101, 10)
    scores = [count_right(metrics.pairwise_distances(new[:, : 13 + n], known[:, : 13 + n])) for n in extra]
    [ax] = panels(size=(7.2, 3.4))
    ax.plot(extra, scores, color=COLOURS[5], marker=MARKERS[0])
    ax.set(title="Irrelevant features lower the score", ylim=(0, 63))
    ax.set(xlabel="columns of noise added", ylabel="new wines correct (of 60)")
    ax.grid(alpha=0.3)
    show(f"The score falls unevenly, from {scores[0]} with no noise to {scores[-1]} with 100 columns of noise.")


def final_test(chosen: Any, known_scaled: np.ndarray, new_scaled: np.ndarray, count_right: Function) -> None:
    columns = [int(column) for column in chosen]
    print("You measure:", ", ".join(COLUMNS[column] for column in columns))
    matrix(metrics.pairwise_distances(new_scaled[:, columns], known_scaled[:, columns]), count_right, "Your choice")
