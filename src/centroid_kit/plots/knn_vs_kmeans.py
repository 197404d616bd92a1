"""Pictures for 06_knn_vs_kmeans."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from sklearn.cluster import KMeans
from sklearn.metrics.cluster import contingency_matrix
from sklearn.neighbors import KDTree, KNeighborsClassifier

from centroid_kit.plots import COLOURS, MARKERS, draw_centres, draw_groups, legend_beside, panels

PETALS = {"xlabel": "petal length (cm)", "ylabel": "petal width (cm)"}
FEATURES = {"xlabel": "feature 1 (no unit)", "ylabel": "feature 2 (no unit)"}


def _shade(ax: Axes, model: Any, X: np.ndarray, count: int) -> None:
    """Colour the plane around X by what the model predicts, which is a number below `count`."""
    xs, ys = np.meshgrid(*np.linspace(X.min(axis=0) - 0.3, X.max(axis=0) + 0.3, 140).T)
    predicted = model.predict(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
    for label in range(count):
        ax.contourf(xs, ys, predicted == label, [0.5, 1.5], colors=[COLOURS[label]], alpha=0.15)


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
    _shade(classified, KNeighborsClassifier(5).fit(X, y), X, len(names))
    draw_groups(classified, X, y, names)
    _shade(clustered, km, X, km.n_clusters)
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
    plt.show()


def two_kinds_of_k(X: np.ndarray, species: np.ndarray) -> None:
    axes = panels(3, 2, size=(3.3, 2.1))
    names, y = np.unique(species, return_inverse=True)
    for above, below, k in zip(axes[:3], axes[3:], (1, 3, 6), strict=True):
        _shade(above, KNeighborsClassifier(k).fit(X, y), X, len(names))
        draw_groups(above, X, y, size=10)
        above.set(title=f"KNN, k = {k}", aspect="equal", **PETALS)
        km = KMeans(k, n_init=1, random_state=0).fit(X)
        _shade(below, km, X, k)
        draw_groups(below, X, km.labels_, size=10)
        below.set(title=f"k-means, k = {k}", aspect="equal", **PETALS)
    plt.show()


def counts(clusters: np.ndarray, species: np.ndarray) -> None:
    [ax] = panels(size=(4.8, 2.8))
    table = contingency_matrix(clusters, species)
    ax.imshow(table, cmap="Blues", aspect="auto")
    for (row, column), count in np.ndenumerate(table):
        ax.text(column, row, count, ha="center", va="center", color="white" if count > table.max() / 2 else "black")
    ax.set_xticks(range(table.shape[1]), np.unique(species))
    ax.set_yticks(range(len(table)))
    ax.set(title="Flowers of each species in each cluster", xlabel="species", ylabel="cluster")
    plt.show()


def two_scores(ks: Sequence[int], accuracy: Any, agreement: Any) -> None:
    [ax] = panels(size=(7.4, 3.4))
    for look, (name, values) in enumerate({"accuracy after naming": accuracy, "your ARI": agreement}.items()):
        ax.plot(ks, np.asarray(values, dtype=float), color=COLOURS[look], marker=MARKERS[look], label=name)
    _log_axis(ax, ks)
    ax.set(title="Two verdicts on the same clusterings", xlabel="k (clusters)", ylabel="score (1 is perfect)")
    ax.set_ylim(0, 1.05)
    legend_beside(ax)
    plt.show()


def search_cost() -> None:
    """Counts distances, not seconds, so that every computer draws the same picture."""
    [ax] = panels(size=(7.4, 3.4))
    random, sizes = np.random.RandomState(0), [100, 1000, 10_000, 100_000]
    ax.plot(sizes, sizes, color=COLOURS[6], linestyle="--", label="brute force")
    for look, features in enumerate((10, 2)):
        measured = []
        for size in sizes:
            tree = KDTree(random.rand(size, features), leaf_size=10)
            tree.query(random.rand(50, features), k=1)
            measured.append(tree.get_n_calls() / 50)
        ax.plot(sizes, measured, color=COLOURS[look], marker=MARKERS[look], label=f"KD-tree, {features} features")
    _log_axis(ax, sizes)
    ax.set(title="Finding one nearest neighbour among invented points", yscale="log")
    ax.set(xlabel="stored points", ylabel="distances measured")
    legend_beside(ax)
    plt.show()


def condensed(views: Mapping[str, tuple[np.ndarray, np.ndarray, Any]]) -> None:
    """One panel for each title and its (X, y, kept rows), shaded by the nearest kept row."""
    axes = panels(len(views), size=(3.6, 3.2))
    everything = np.vstack([X for X, _, _ in views.values()])
    for ax, (title, (X, y, rows)) in zip(axes, views.items(), strict=True):
        kept = np.asarray(rows, dtype=int)
        _shade(ax, KNeighborsClassifier(1).fit(X[kept], y[kept]), everything, 2)
        draw_groups(ax, X, y, ["class 0", "class 1"], size=10)
        ax.scatter(X[kept, 0], X[kept, 1], s=42, facecolors="none", edgecolors="black", linewidths=0.8, label="kept")
        ax.set(title=f"{title}\n{len(kept)} of {len(X)} kept", aspect="equal", **FEATURES)
    plt.figlegend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    plt.show()


def choice_of_k(ks: Sequence[int], X: np.ndarray, y: np.ndarray, validation: Any) -> None:
    [ax] = panels(size=(7.4, 3.4))
    training = [KNeighborsClassifier(k).fit(X, y).score(X, y) for k in ks]
    for look, (name, values) in enumerate({"on the training set": training, "your k_scores": validation}.items()):
        ax.plot(ks, np.asarray(values, dtype=float), color=COLOURS[look], marker=MARKERS[look], label=name)
    _log_axis(ax, ks)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(title="Too few neighbours, and too many", xlabel="k (neighbours)", ylabel="accuracy")
    legend_beside(ax)
    plt.show()


def stores(rows: Mapping[str, tuple[Any, Any]]) -> None:
    """One row of 8 × 8 pictures for each title and its (points, classes), sorted by class."""
    figure = plt.figure(figsize=(9.5, 1.5 * len(rows)), layout="constrained")
    strips = figure.subfigures(len(rows), squeeze=False)[:, 0]
    for strip, (title, (points, classes)) in zip(strips, rows.items(), strict=True):
        pictures, names = np.asarray(points, dtype=float).reshape(-1, 8, 8), np.asarray(classes, dtype=int)
        strip.suptitle(title)
        for ax, j in zip(strip.subplots(1, len(names)), names.argsort(), strict=True):
            ax.imshow(pictures[j], cmap="gray_r", vmin=0, vmax=16)
            ax.set_title(f"reads as {names[j]}", fontsize=9)
            ax.axis("off")
    plt.show()


def trade_off(sizes: Sequence[int], curves: Mapping[str, Any], points: Mapping[str, tuple[int, float]]) -> None:
    """`curves` have an accuracy for each size. `points` are methods that choose their own size."""
    [ax] = panels(size=(7.6, 4.6))
    for look, (name, accuracy) in enumerate(curves.items()):
        ax.plot(sizes, accuracy, color=COLOURS[look], marker=MARKERS[look], label=name)
    for look, (name, (size, accuracy)) in enumerate(points.items(), len(curves)):
        label = f"{name} ({size:,} points)"
        ax.scatter(size, accuracy, s=70, color=COLOURS[look], marker=MARKERS[look], zorder=3, label=label)
    _log_axis(ax, [*sizes, max(size for size, _ in points.values())])
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(axis="y", alpha=0.3)
    ax.set(title="Reading digits: accuracy against memory", xlabel="stored points (64 numbers each)")
    ax.set_ylabel("accuracy on the test pictures")
    ax.legend(loc="lower right", framealpha=1)
    plt.show()
