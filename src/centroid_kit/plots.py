"""The look that the lessons' pictures share."""

from __future__ import annotations

import base64
import html
import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The Okabe-Ito colours, which colour-blind readers can tell apart. Each also has its own marker.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "<", ">")
FEATURES = {"xlabel": "feature 1 (no unit)", "ylabel": "feature 2 (no unit)"}
CLASSES = ("class 0", "class 1")
PERCENT = "{x:.0%}"  # for `set_major_formatter`


class _Pyplot:
    """Stands for pyplot, and imports it at first use. The grader imports a lesson for its data, and draws nothing."""

    def __getattr__(self, name: str) -> Any:
        import matplotlib.pyplot

        return getattr(matplotlib.pyplot, name)


plt = _Pyplot()


def panels(columns: int = 1, rows: int = 1, size: tuple[float, float] = (5.6, 4.0)) -> list[Axes]:
    """A new figure's axes, row by row. `size` is that of one panel, in inches."""
    figsize = (size[0] * columns, size[1] * rows)
    _, grid = plt.subplots(rows, columns, figsize=figsize, layout="constrained", squeeze=False)
    for ax in grid.flat:
        ax.spines[["top", "right"]].set_visible(False)
    return list(grid.flat)


def show(alt: str) -> None:
    """End a picture. `alt` says what it shows, to a reader who cannot see it."""
    image = as_png()
    publish(as_image(image, alt), image, alt)


def as_png() -> str:
    """Closes the current figure, and returns it in base 64."""
    file, figure = io.BytesIO(), plt.gcf()
    # Without a layout, long labels reach beyond the figure's edge. Jupyter also widens the picture to hold them.
    edges = None if figure.get_constrained_layout() else "tight"
    figure.savefig(file, format="png", dpi=90, facecolor="white", bbox_inches=edges)  # `plt.savefig` would draw twice.
    plt.close()
    return base64.b64encode(file.getvalue()).decode()


def as_image(png: str, alt: str) -> str:
    return f'<img src="data:image/png;base64,{png}" alt="{html.escape(alt)}" style="max-width: 100%">'


def publish(page: str, png: str, words: str) -> None:
    """JupyterLab gives a plain PNG no alt text, so the picture goes out as HTML too."""
    from IPython.display import display

    display({"text/html": page, "image/png": png, "text/plain": words}, raw=True)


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


def legend_below(*axes: Axes) -> None:
    entries = {name: handle for ax in axes for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)}
    plt.figlegend(entries.values(), entries.keys(), loc="outside lower center", ncols=len(entries), frameon=False)


def draw_cells(ax: Axes, sites: np.ndarray, looks: Any) -> None:
    """Voronoi cells, each in the colour numbered in `looks`. The caller sets the limits of the axes."""
    from scipy.spatial import Voronoi

    # Four sites far outside the picture close the outer cells, which would otherwise be unbounded.
    diagram = Voronoi(np.vstack([sites, [[-999, -999], [-999, 999], [999, -999], [999, 999]]]))
    for region, look in zip(diagram.point_region, looks, strict=False):
        corners = diagram.vertices[diagram.regions[region]]
        ax.fill(*corners.T, facecolor=(COLOURS[look], 0.15), edgecolor="grey", linewidth=0.6, zorder=0)


def draw_regions(ax: Axes, predict: Callable[[np.ndarray], Any], X: np.ndarray, steps: int = 150) -> None:
    """Shade the plane around X by what is predicted there: a class numbered from 0."""
    margin = 0.08 * np.ptp(X, axis=0)
    xs, ys = np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, steps).T)
    predicted = np.asarray(predict(np.column_stack([xs.ravel(), ys.ravel()])), dtype=int).reshape(xs.shape)
    for label in np.unique(predicted):
        ax.contourf(xs, ys, predicted == label, [0.5, 1.5], colors=[COLOURS[label]], alpha=0.16)
