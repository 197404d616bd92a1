"""Data, a student's own numbers, and pictures for 04_knn."""

from __future__ import annotations

import csv
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.datasets import load_breast_cancer, make_blobs, make_moons
from sklearn.metrics import confusion_matrix, euclidean_distances
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from centroid_kit import Rules
from centroid_kit.drawn import SteadyGenerator
from centroid_kit.play import slider
from centroid_kit.plots import (
    CLASSES,
    COLOURS,
    FEATURES,
    MARKERS,
    PERCENT,
    draw_groups,
    draw_regions,
    legend_below,
    legend_beside,
    panels,
    plt,
    show,
)
from trees import count_distances, leaves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STAR: dict[str, Any] = {"s": 220, "marker": "*", "color": COLOURS[5], "edgecolors": "black", "zorder": 6}
DIAGNOSES = ["malignant", "benign"]
MENU = {
    "bread": ["white", "rye", "wrap"],
    "filling": ["cheese", "egg", "tuna"],
    "sauce": ["chilli", "garlic", "mustard"],
    "side": ["chips", "salad", "soup"],
    "drink": ["juice", "tea", "water"],
}
DESSERTS = ["biscuit", "cake", "fruit", "pancake", "pie", "yoghurt"]

NO_READY_MADE_VOTES = Rules(ban=("sklearn.neighbors", "statistics.mode", "statistics.multimode", "scipy.stats.mode"))
NO_READY_MADE_WEIGHTED_VOTES = Rules(ban=("sklearn.neighbors", "sklearn.utils.extmath.weighted_mode"))


@cache
def tumours() -> list[np.ndarray]:
    """The features of 400 past and 169 new tumours, and then the diagnoses of each."""
    data = load_breast_cancer()
    names = data.target_names[data.target]
    return list(train_test_split(data.data, names, train_size=400, stratify=data.target, random_state=0))


@cache
def past_votes() -> tuple[np.ndarray, np.ndarray]:
    """Each past tumour's diagnosis, and how many of its nine nearest neighbours in the other folds are malignant."""
    table = np.loadtxt(Path(__file__).parent / "votes.csv", dtype=str, delimiter=",", skiprows=1)
    return table[:, 0], table[:, 1].astype(int)


def wide_searches() -> dict[str, dict[int, float]]:
    """For each of three data sets, the five-fold accuracy of each k that was tried."""
    searches: dict[str, dict[int, float]] = {}
    with (Path(__file__).parent / "searches.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            searches.setdefault(row["data"], {})[int(row["k"])] = float(row["accuracy"])
    return searches


def points_on_a_line(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray]:
    positions = 2 * np.cumsum(rng.integers(1, 5, 12))
    start, labels = rng.integers(2, 7), np.full(12, "A")
    labels[start : start + rng.integers(2, 5)] = "B"
    return positions, labels


def hundred_tumours(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[int]]:
    """Features, diagnoses, fold numbers, and four values of k."""
    X, _, y, _ = tumours()
    rows = rng.choice(len(X), 100, replace=False)
    ks = [int(rng.choice(group)) for group in ([1, 3], [5, 7, 9], [11, 15, 19], [35, 45, 55])]
    return X[rows], y[rows], np.arange(100) % 4, ks


def seven_lunches(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Seven past lunches, the dessert that followed each, and a new lunch."""
    dishes = np.array([rng.permutation(choices) for choices in MENU.values()])
    changes = [1, 2, 2, *rng.integers(3, 6, 4)]
    picks = np.array([(rng.permutation(5) < count) * rng.integers(1, 3, 5) for count in changes])
    desserts, order = rng.permutation(DESSERTS)[[0, 1, 1, 0, 0, 2, 3]], rng.permutation(7)
    return dishes[np.arange(5), picks[order]], desserts[order], dishes[:, 0]


def laboratory(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray, int]:
    """The diagnoses and votes of 250 past tumours, and the cost of missing a malignant one."""
    actual, votes = past_votes()
    rows = rng.choice(len(votes), 250, replace=False)
    return actual[rows], votes[rows], int(rng.integers(3, 16))


def print_columns(**columns: Any) -> None:
    for row in [tuple(columns), *zip(*columns.values(), strict=True)]:
        print("".join(f"{value!s:>11}" for value in row))


def print_lunches(lunches: np.ndarray, desserts: np.ndarray, new_lunch: np.ndarray) -> None:
    features = dict(zip(MENU, np.vstack([lunches, new_lunch]).T, strict=True))
    print_columns(row=[*range(len(lunches)), "new"], **features, dessert=[*desserts, "?"])


def fruit() -> None:
    X, new = np.array([[82, 75], [62, 95], [76, 72], [46, 48], [67, 84], [63, 104], [50, 59]]), np.array([70, 80])
    kinds = np.array(["apple", "pear", "apple", "plum", "pear", "pear", "plum"])
    [ax] = panels(size=(6.0, 4.6))
    draw_groups(ax, X, kinds, {kind: kind for kind in kinds}, size=80)
    ax.scatter(new[0], new[1], label="new fruit", **STAR)
    for row, point in enumerate(X):
        ax.plot(*np.transpose([new, point]), color="lightgrey", linewidth=1, zorder=0)
        side = -1 if point[0] < new[0] else 1
        ax.annotate(f"row {row}", point, (8 * side, -3), textcoords="offset points", ha="right" if side < 0 else "left")
    ax.set(xlabel="width (mm)", ylabel="height (mm)", xlim=(32, 98), aspect="equal", title="Which fruit is the star?")
    legend_beside(ax)
    show("Seven fruits by width and height. The new fruit lies between the pears and the apples, far from the plums.")


def slide_k(knn_predict: Callable[..., Any]) -> None:
    """Drawn by the student's own function, on a grid coarse enough for one written with loops."""
    samples = [make_moons(n_samples=150, noise=0.3, random_state=seed) for seed in (6, 7)]
    new, truth = make_moons(n_samples=400, noise=0.3, random_state=0)
    everything = np.vstack([X for X, _ in samples])

    def frame(k: int) -> str:
        axes, answers = panels(2, size=(4.2, 3.3)), []
        for number, (ax, (X, y)) in enumerate(zip(axes, samples, strict=True), 1):

            def predict(points: np.ndarray, X: np.ndarray = X, y: np.ndarray = y) -> np.ndarray:
                return np.asarray(knn_predict(X.copy(), y.copy(), points.copy(), k))

            draw_regions(ax, predict, everything, steps=48)
            draw_groups(ax, X, y, CLASSES, size=14)
            ax.set(title=f"Training set {number}, k = {k}", **FEATURES)
            answers.append(predict(new))
        legend_below(*axes)
        first, second = answers
        return (
            f"With k = {k}, the two classifiers disagree on {np.mean(first != second):.0%} of 400 new points. "
            f"They are right on {np.mean(first == truth):.0%} and {np.mean(second == truth):.0%} of them."
        )

    slider("k", [1, 3, 7, 15, 31, 61, 125], frame)


def outliers() -> None:
    points, truth = make_blobs(n_samples=280, centers=[[0, 0], [6, 0]], random_state=0)
    X, y = points[:80], np.concatenate([1 - truth[:4], truth[4:80]])
    axes, errors = panels(2, size=(4.6, 3.4)), []
    for ax, k in zip(axes, (1, 5), strict=True):
        model = KNeighborsClassifier(k).fit(X, y)
        errors.append(np.sum(model.predict(points[80:]) != truth[80:]))
        draw_regions(ax, model.predict, X)
        draw_groups(ax, X, y, CLASSES)
        ax.scatter(X[:4, 0], X[:4, 1], s=130, facecolors="none", edgecolors="black", label="wrong label")
        ax.set(title=f"k = {k}: wrong on {errors[-1]} of 200 new points", **FEATURES)
    legend_below(*axes)
    show(
        "Two separate classes with four wrong labels. With k = 1 the wrong labels make regions of their own, "
        f"and {errors[0]} of 200 new points are misclassified. With k = 5 those regions are gone, "
        f"and the number of errors is {errors[1]}."
    )


def rule_of_thumb() -> None:
    """Five-fold accuracy against k, with a panel for each data set. The accuracies were measured beforehand."""
    axes, words = panels(3, size=(3.5, 3.5)), []
    for ax, (name, by_k) in zip(axes, wide_searches().items(), strict=True):
        tried, scores = list(by_k), np.array(list(by_k.values()))
        best = int(scores.argmax())
        ax.axvspan(0.8, 20, color="grey", alpha=0.13, linewidth=0, label="k up to 20")
        ax.plot(tried, scores, color=COLOURS[0], marker="o", markersize=4)
        ax.scatter(tried[best], scores[best], label="best k tried", **STAR)
        ax.set(xscale="log", xlim=(0.8, 1400), xlabel="k (log scale)", title=f"{name}\nbest k: {tried[best]}")
        ax.set_xticks([1, 5, 20, 125, 1000], ["1", "5", "20", "125", "1,000"])
        ax.minorticks_off()
        ax.margins(y=0.12)
        ax.locator_params(axis="y", steps=[1, 2, 5, 10], nbins=7)
        ax.yaxis.set_major_formatter(PERCENT)
        words.append(f"For {name}, the best k is {tried[best]}, with {scores[best]:.1%}.")
    axes[0].set_ylabel("cross-validated accuracy")
    legend_below(*axes)
    show(f"Accuracy against k. {' '.join(words)} On the moons, the best k up to 20 gets {scores[:5].max():.1%}.")


def tree_boxes() -> None:
    """The leaves of a KD-tree, and the circle that reaches the k-th neighbour."""
    X, query, k = SteadyGenerator(0).uniform(size=(300, 16))[:, :2], np.array([0.47, 0.66]), 5
    [ax] = panels(size=(7.2, 4.4))
    radius = NearestNeighbors(n_neighbors=k).fit(X).kneighbors([query])[0].max()
    named = set()
    for leaf in leaves(X, leaf_size=10):
        low, high = leaf.min(axis=0), leaf.max(axis=0)
        near = bool(np.linalg.norm(query - query.clip(low, high)) <= radius)
        label = "_" if near in named else "box that must be opened" if near else "box that can be skipped"
        look: dict[str, Any] = {"facecolor": (COLOURS[1], 0.35) if near else "none", "edgecolor": "grey"}
        ax.add_patch(plt.Rectangle(low, *(high - low), label=label, **look))
        named.add(near)
    ax.scatter(X[:, 0], X[:, 1], s=9, color=COLOURS[0], zorder=3, label="stored example")
    ax.scatter(query[0], query[1], label="query", **STAR)
    ax.add_patch(
        plt.Circle((query[0], query[1]), radius, fill=False, linestyle="--", label=f"circle around the {k} nearest")
    )
    ax.set(title=f"A KD-tree of {len(X)} points", aspect="equal", **FEATURES)
    legend_beside(ax)
    show("300 points in 32 boxes. A small circle holds the five nearest to the query, and touches only a few boxes.")


def search_cost() -> None:
    stored, queries = np.split(SteadyGenerator(0).uniform(size=(600, 16)), [500])
    [ax], dimensions, words = panels(size=(7.0, 3.7)), [2, 4, 8, 12, 16], []
    ax.axhline(len(stored), color="black", linestyle="--", label="brute force")
    for look, (tree, name) in enumerate({"kd": "KD-tree", "ball": "ball tree"}.items()):
        counts = [count_distances(stored[:, :d], queries[:, :d], tree).mean() for d in dimensions]
        ax.plot(dimensions, counts, color=COLOURS[look], marker=MARKERS[look], label=name)
        words.append(f"The {name} computes {counts[0]:.0f} with 2 features, and {counts[-1]:.0f} with 16.")
    ax.set(xlabel="number of features", ylabel="distances for one query (mean)", xticks=dimensions, ylim=(0, None))
    ax.set_title("The work of a search among 500 points")
    legend_beside(ax)
    show(f"Distances computed for one query. Brute force always computes 500. {' '.join(words)}")


def noise_scores() -> dict[str, dict[int, float]]:
    """Each classifier's accuracy on 1,000 new points of the moons, by the number of noise features added."""
    moons, y = make_moons(n_samples=3000, noise=0.2, random_state=0)
    X = np.hstack([StandardScaler().fit(moons[:2000]).transform(moons), SteadyGenerator(0).normal(size=(3000, 80))])
    models = {
        "KNN, k = 15": KNeighborsClassifier(15),
        "decision tree": DecisionTreeClassifier(max_depth=6, random_state=0),
        "neural network": MLPClassifier((16,), alpha=0.3, learning_rate_init=0.02, max_iter=300, random_state=0),
    }
    scores: dict[str, dict[int, float]] = {name: {} for name in models}
    for added in (0, 5, 10, 20, 40, 80):
        train, new = np.split(X[:, : 2 + added], [2000])
        for name, model in models.items():
            scores[name][added] = model.fit(train, y[:2000]).score(new, y[2000:])
    return scores


def add_noise() -> None:
    [ax], words = panels(size=(7.4, 3.8)), []
    for look, (name, by_noise) in enumerate(noise_scores().items()):
        ax.plot(list(by_noise), list(by_noise.values()), color=COLOURS[look], marker=MARKERS[look], label=name)
        words.append(f"{name}: {by_noise[0]:.0%}, {by_noise[10]:.0%} and {by_noise[80]:.0%}.")
    ax.set(xlabel="noise features added", ylabel="accuracy on new points", xticks=list(by_noise), ylim=(0.7, 1))
    ax.set_title("Two useful features among more and more noise")
    ax.yaxis.set_major_formatter(PERCENT)
    legend_beside(ax)
    show(f"The accuracy of three classifiers with 0, 10 and 80 noise features. {' '.join(words)}")


def _confusion(ax: Axes, actual: np.ndarray, predicted: Any, title: str) -> str:
    counts = confusion_matrix(actual, np.asarray(predicted, dtype=str), labels=DIAGNOSES)
    ax.imshow(np.eye(2), cmap="Blues", vmin=0, vmax=3, aspect="auto")
    for place, name in enumerate(["found", "missed", "false alarm", "cleared"]):
        ax.text(place % 2, place // 2, f"{counts.flat[place]}\n{name}", ha="center", va="center", fontsize=13)
    ax.set_xticks([0, 1], DIAGNOSES)
    ax.set_yticks([0, 1], DIAGNOSES)
    ax.set(xlabel="predicted", ylabel="actual", title=title)
    return "{}. Found: {}. Missed: {}. False alarms: {}. Cleared: {}.".format(title, *counts.flat)


def past_confusion() -> None:
    [ax] = panels(size=(4.8, 3.2))
    actual, votes = past_votes()
    show(_confusion(ax, actual, np.where(votes > 4, *DIAGNOSES), "400 past tumours, majority of nine"))


def final_test(knn_predict: Callable[..., Any], nearest_neighbours: Callable[..., Any], threshold: int) -> None:
    past, new, diagnoses, actual = tumours()
    scaler = StandardScaler().fit(past)
    past, new = scaler.transform(past), scaler.transform(new)
    majority = knn_predict(past.copy(), diagnoses.copy(), new.copy(), 9)
    rows = np.array([nearest_neighbours(row, 9) for row in euclidean_distances(new, past)], dtype=int)
    chosen = np.where((diagnoses[rows] == "malignant").sum(axis=1) < threshold, "benign", "malignant")
    left, right = panels(2, size=(4.6, 3.2))
    first = _confusion(left, actual, majority, "169 new tumours, majority vote")
    show(f"{first} {_confusion(right, actual, chosen, f'Your threshold of {threshold}')}")
