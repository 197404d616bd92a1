"""Pictures for the lessons: one module for each assignment, and here the look that they share."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

# The Okabe-Ito colours, which colour-blind readers can tell apart. Each also has its own marker.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "<", ">")


def panels(columns: int = 1, rows: int = 1, size: tuple[float, float] = (5.6, 4.0)) -> list[Axes]:
    """A new figure's axes, row by row. `size` is that of one panel, in inches."""
    figsize = (size[0] * columns, size[1] * rows)
    _, grid = plt.subplots(rows, columns, figsize=figsize, layout="constrained", squeeze=False)
    for ax in grid.flat:
        ax.spines[["top", "right"]].set_visible(False)
    return list(grid.flat)


def draw_groups(ax: Axes, X: np.ndarray, labels: np.ndarray, names: Any = None, size: float = 22) -> None:
    """Scatter the first two columns. `names[label]` goes into the legend."""
    for position, label in enumerate(np.unique(labels)):
        look = (int(label) if np.issubdtype(labels.dtype, np.number) else position) % len(COLOURS)
        x, y = X[labels == label, :2].T
        name = None if names is None else names[label]
        ax.scatter(x, y, s=size, color=COLOURS[look], marker=MARKERS[look], alpha=0.7, linewidths=0, label=name)


def draw_centres(ax: Axes, centres: Any, name: str | None = "centroid") -> None:
    x, y = np.asarray(centres, dtype=float)[:, :2].T
    ax.scatter(x, y, s=170, marker="X", color="black", edgecolors="white", linewidths=1.2, zorder=5, label=name)


def legend_beside(ax: Axes) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
