"""This warm-up's invented numbers and its pictures."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np

from centroid_kit.drawn import SteadyGenerator
from centroid_kit.play import slider
from centroid_kit.plots import COLOURS, panels, plt, show

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def some_numbers(rng: SteadyGenerator) -> tuple[np.ndarray, int]:
    """Seven different numbers, and a limit that five of them exceed."""
    pool = np.sort(rng.choice(np.arange(10, 100, 2), 7, replace=False))
    cycle, large = rng.permutation(5), np.empty(5, dtype=np.int64)
    large[cycle] = pool[2:][np.roll(cycle, 1)]
    return np.insert(large, [0, rng.integers(1, 5)], pool[:2]), int(pool[1]) + 1


def some_sizes(rng: SteadyGenerator) -> tuple[int, int, int, int]:
    """Three different lengths, and an axis."""
    first, second, third = rng.choice(np.arange(2, 10), 3, replace=False).tolist()
    return first, second, third, int(rng.integers(3))


def some_pixels(rng: SteadyGenerator) -> np.ndarray:
    """Two rows of three pixels. The second row is brighter in two places, and darker in one."""
    left = rng.integers(50, 200, 3)
    change = rng.choice(range(2, 41), 3, replace=False) * rng.permutation([1, 1, -1])
    return np.array([left, left + change], dtype=np.uint8)


def _draw_table(ax: Axes, table: np.ndarray, title: str, colours: np.ndarray, strengths: np.ndarray) -> None:
    for (i, j), value in np.ndenumerate(table):
        ax.add_patch(plt.Rectangle((j, i), 1, 1, facecolor=(COLOURS[colours[i, j]], strengths[i, j]), edgecolor="grey"))
        ax.text(j + 0.5, i + 0.5, str(value), ha="center", va="center", fontsize=13)
    ax.set(xlim=(-0.05, table.shape[1] + 0.05), ylim=(len(table) + 0.05, -0.05), aspect="equal", title=title)
    ax.axis("off")


def sums_along_each_axis() -> None:
    X = np.array([[1, 2, 3], [4, 5, 6]])
    rows, columns = np.indices((2, 3))
    left, right = panels(2, size=(3.8, 2.4))
    _draw_table(left, X, "X.sum(axis=0) is [5, 7, 9]\none result for each column", columns, np.full(X.shape, 0.35))
    _draw_table(right, X, "X.sum(axis=1) is [6, 15]\none result for each row", rows, np.full(X.shape, 0.35))
    show(
        "A table with the rows 1, 2, 3 and 4, 5, 6. Axis 0 adds down each column and gives 5, 7, 9. "
        "Axis 1 adds along each row and gives 6, 15."
    )


def broadcasting() -> None:
    column, row = np.array([[10], [20]]), np.array([1, 2, 3, 4])
    rows, columns = np.indices((2, 4))

    def frame(place: tuple[int, int]) -> str:
        i, j = place
        is_here = (rows == i) & (columns == j)
        views = [
            (np.broadcast_to(column, (2, 4)), "a, shape (2, 1)\nrepeated to the right", columns == 0),
            (np.broadcast_to(row, (2, 4)), "b, shape (4,)\nrepeated downwards", rows == 0),
            (column + row, "a + b\nshape (2, 4)", rows >= 0),
        ]
        for ax, (table, title, is_stored) in zip(panels(3, size=(2.7, 1.9)), views, strict=True):
            _draw_table(ax, table, title, np.zeros_like(rows), np.where(is_stored, 0.3, 0))
            ax.add_patch(plt.Rectangle((j, i), 1, 1, fill=False, edgecolor=COLOURS[5], linewidth=4, clip_on=False))
        total = (column + row)[is_here].item()
        return f"Entry [{i}, {j}] of the result is a[{i}, 0] + b[{j}], which is {column[i, 0]} + {row[j]} = {total}."

    slider("Entry of the result", list(itertools.product(range(2), range(4))), frame, start=6)
