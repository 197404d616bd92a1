"""The foods of the finale, and its pictures. DATA.md says where the data comes from."""

from __future__ import annotations

import csv
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.cluster import KMeans

from centroid_kit.plots import COLOURS, draw_groups, legend_below, legend_beside, panels, show

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NUTRIENTS = ("water (g)", "protein (g)", "fat (g)", "carbohydrate (g)", "calcium (mg)")
KS = range(2, 10)
CLUSTER_NAMES = (
    "cakes",
    "cheeses",
    "fatty foods",
    "fruit",
    "meat and fish",
    "nuts and seeds",
    "oils and fats",
    "red meat",
    "starches and sweets",
    "watery foods",
)
STABLE = 0.75


def load() -> tuple[np.ndarray, np.ndarray]:
    """The foods' names, and a row of nutrients for each."""
    with (Path(__file__).parent / "foods.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return np.array([row[0] for row in rows]), np.array([row[2:] for row in rows], dtype=float)


def cluster(table: Any, k: Any) -> np.ndarray:
    """Labels from k-means. Clusters are numbered in the order of their first rows, so every computer agrees."""
    labels = KMeans(n_clusters=int(k), n_init=10, random_state=0).fit_predict(np.asarray(table, dtype=float))
    _, first_rows = np.unique(labels, return_index=True)
    return np.asarray(first_rows.argsort().argsort()[labels])


def first_look() -> None:
    """A few rows, and each nutrient's share of the squared distances between all the foods."""
    names, nutrients = load()
    print(f"{'in 100 g of':16}", *(f"{nutrient:>17}" for nutrient in NUTRIENTS), sep="")
    for name in ("Cheddar cheese", "Parmesan cheese", "olive oil", "sugar"):
        [row] = nutrients[names == name]
        print(f"{name:16}", *(f"{amount:17.0f}" for amount in row), sep="")
    shares = 100 * nutrients.var(axis=0) / nutrients.var(axis=0).sum()
    [ax] = panels(size=(6.6, 2.3))
    ax.bar_label(ax.barh(NUTRIENTS, shares, color=COLOURS[0]), fmt="%.1f%%", padding=3)
    ax.set(title="What decides the distances before scaling?", xlabel="share of the squared distances (%)")
    ax.set(xlim=(0, 105))
    ax.invert_yaxis()
    show(f"Before scaling, calcium makes up {shares[-1]:.1f}% of the squared distances between the foods.")


def evidence(inertias: Any, silhouettes: Any) -> None:
    curves = {"inertia": [float(value) for value in inertias], "mean silhouette": [float(s) for s in silhouettes]}
    titles = ("Where is the elbow?", "Where is the silhouette highest?")
    for ax, title, (name, values) in zip(panels(2, size=(4.6, 3.3)), titles, curves.items(), strict=True):
        ax.plot(KS, values, color=COLOURS[0], marker="o")
        ax.set(title=title, xlabel="number of clusters, k", ylabel=name, xticks=KS)
        ax.grid(alpha=0.3)
    words = [f"Your {name}: {', '.join(f'{value:.3g}' for value in values)}." for name, values in curves.items()]
    show(" ".join([f"Two curves, for k from {KS[0]} to {KS[-1]}.", *words]))


def _draw_stability(ax: Axes, labels: np.ndarray, scores: np.ndarray, title: str) -> str:
    ticks = [f"cluster {j} ({size} foods)" for j, size in enumerate(np.bincount(labels))]
    bars = ax.barh(ticks, scores, color=[COLOURS[0] if score >= STABLE else COLOURS[5] for score in scores.round(2)])
    ax.bar_label(bars, fmt="%.2f", label_type="center", color="white")
    ax.axvline(STABLE, color="black", linestyle="--", linewidth=1, label=f"stable from {STABLE}")
    ax.set(title=title, xlabel="stability", xlim=(0, 1))
    ax.invert_yaxis()
    return f"{title}: the stabilities are {', '.join(f'{score:.2f}' for score in scores)}."


def survival(*trials: tuple[np.ndarray, Any]) -> None:
    """Each trial is a clustering's labels, and the stability of each of its clusters."""
    names, _ = load()
    scored = [(labels, np.array(scores, dtype=float).reshape(labels.max() + 1)) for labels, scores in trials]
    axes = panels(len(scored), size=(4.8, 3.7))
    words = [_draw_stability(ax, *trial, f"k = {len(trial[1])}") for ax, trial in zip(axes, scored, strict=True)]
    legend_below(*axes)
    show(" ".join(["A bar for each cluster.", *words]))
    for labels, scores in scored:
        members = ", ".join(names[labels == scores.argmin()])
        print(textwrap.fill(f"The least stable cluster for k = {len(scores)}: {members}.", 110), end="\n\n")


def portraits(labels: np.ndarray, centroids: Any, medoid_rows: Any) -> None:
    """Each cluster's centroid as 100 g of food, and then its members."""
    names, _ = load()
    amounts, medoids = np.array(centroids, dtype=float), names[np.array(medoid_rows, dtype=int)]
    ticks = [f"{j}: like {name}" for j, name in enumerate(medoids)]
    grams, calcium = panels(2, size=(5.0, 3.6))
    for column, look in enumerate((4, 3, 1, 2)):
        start = amounts[:, :column].sum(axis=1)
        bars = grams.barh(ticks, amounts[:, column], left=start, color=COLOURS[look], label=NUTRIENTS[column])
        grams.bar_label(bars, [f"{g:.0f}" if g >= 5 else "" for g in amounts[:, column]], label_type="center")
    calcium.bar_label(calcium.barh(ticks, amounts[:, -1], color=COLOURS[7]), fmt="%.0f", padding=3)
    grams.set(title="Your centroids and medoids", xlabel="grams in 100 g")
    calcium.set(title="The centroids' calcium", xlabel="milligrams in 100 g", yticks=[])
    for ax in (grams, calcium):
        ax.invert_yaxis()
    legend_below(grams)
    words = [
        f"Cluster {tick}, with {', '.join(f'{n} {amount:.0f}' for n, amount in zip(NUTRIENTS, row, strict=True))}."
        for tick, row in zip(ticks, amounts, strict=True)
    ]
    show(" ".join(words))
    for j in range(len(medoids)):
        print(textwrap.fill(f"Cluster {j}: {', '.join(names[labels == j])}.", 110), end="\n\n")


def food_map(labels: np.ndarray, medoid_rows: Any, cluster_names: Any) -> None:
    names, nutrients = load()
    rows, titles = np.array(medoid_rows, dtype=int), [str(name) for name in cluster_names]
    [ax] = panels(size=(10.4, 5.2))
    draw_groups(ax, nutrients, labels, titles, size=30)
    water, protein = nutrients[:, :2].T
    ax.scatter(water[rows], protein[rows], s=170, facecolors="none", edgecolors="black", linewidths=1.5, label="medoid")
    for row, title in zip(rows, titles, strict=True):
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "grey", "alpha": 0.85}
        text = f"{title},\nlike {names[row]}"
        ax.annotate(text, (water[row], protein[row]), xytext=(4, 14), textcoords="offset points", bbox=box, fontsize=9)
    ax.set(title="Your map of the foods, in two of the five nutrients", xlabel="water (g in 100 g)")
    ax.set(ylabel="protein (g in 100 g)")
    legend_beside(ax)
    found = "; ".join(f"{title}, like {names[row]}" for row, title in zip(rows, titles, strict=True))
    show(f"All the foods, by water and protein. Your clusters are: {found}.")
