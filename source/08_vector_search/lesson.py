"""Data, a student's own numbers, and pictures for 08_vector_search."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import indexes
from centroid_kit.checks import failed, look_up, recorded
from centroid_kit.drawn import SteadyGenerator
from centroid_kit.play import slider
from centroid_kit.plots import COLOURS, PERCENT, draw_cells, legend_below, panels, show
from indexes import MOST_BYTES, MOST_DISTANCES, STEPS, K, stored, vectors

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Function = Callable[..., Any]
BLUE, ORANGE, GREEN, PINK, _, RED, _, GREY = COLOURS
STAR: dict[str, Any] = {"s": 240, "marker": "*", "color": "gold", "edgecolors": "black", "zorder": 6}
FOUND: dict[str, Any] = {"s": 46, "marker": "o", "color": BLUE, "zorder": 4}
MISSED: dict[str, Any] = {"s": 60, "marker": "X", "color": RED, "zorder": 4}
SHOWN = 8  # descriptions in the opening
FOLLOWED = 3  # the description that the sliders follow


def dictionary() -> tuple[np.ndarray, np.ndarray]:
    """The 20,000 words, and a unit vector for each."""
    return stored("words").astype(str), vectors().copy()


def descriptions() -> tuple[list[str], np.ndarray]:
    """Some descriptions that are not in the dictionary, and a unit vector for each."""
    return stored("descriptions").astype(str).tolist(), vectors("described").copy()


def meaning(*words: str) -> np.ndarray:
    """The unit vector that points between these words."""
    known = stored("words").astype(str).tolist()
    for word in words:
        if word not in known:
            similar = ", ".join(difflib.get_close_matches(word, known)) or "another noun"
            raise ValueError(f"There is no {word!r} here. Try {similar}.")
    return indexes.unit(vectors()[[known.index(word) for word in words]].sum(axis=0))


def inverted_file(cells: int) -> tuple[np.ndarray, list[np.ndarray]]:
    centres, lists = indexes.inverted_file(cells)
    return centres.copy(), [rows.copy() for rows in lists]


def codebooks(pieces: int) -> np.ndarray:
    """With shape (pieces, 256, width). `pieces` has to divide 96."""
    return np.array([indexes.quantised(piece)[0] for piece in indexes.in_order(pieces)])


def a_collection(rng: SteadyGenerator) -> tuple[int, int, int]:
    """How many queries, stored vectors and columns."""
    return 50 * int(rng.integers(2, 10)), 10_000 * int(rng.integers(3, 10)), int(rng.choice([128, 256, 384, 512, 768]))


def words_on_a_line(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray, int]:
    """The positions of ten words, of three centres and of a query."""
    gaps = np.sort(rng.choice(np.arange(3, 20), 8, replace=False))
    sides = np.concatenate([rng.permutation([-1, 1, rng.choice([-1, 1])]), rng.permutation([-1, -1, -1, 1, 1])])
    half = int(rng.integers(10, 14))
    words, centres = np.append(gaps * sides, [3 * half, 3 * half + 4]), 2 + half * np.array([-1, 1, 3])
    query, direction = int(rng.integers(45, 56)), rng.choice([-1, 1])
    return query + direction * rng.permutation(words), np.sort(query + direction * centres), query


def small_codebooks(rng: SteadyGenerator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two codebooks of three entries, a word and a query."""
    grid = np.array([(x, y) for x in (2, 5, 8) for y in (2, 5, 8)])
    books = np.array([rng.choice(grid, 3, replace=False) for _ in range(2)])
    blur = rng.permutation([0, 1, 1, 1]) * rng.choice([-1, 1], 4)
    word = np.concatenate([rng.choice(book) for book in books]) + blur
    return books, word, word + rng.integers(2, 5, 4) * np.where(word < 5, 1, -1)


def print_line(positions: np.ndarray, centres: np.ndarray, query: int) -> None:
    print("row     ", *(f"{row:>3}" for row in range(len(positions))))
    print("position", *(f"{position:>3}" for position in positions))
    print(f"The centres are at {centres.tolist()}, and the query is at {query}.")


def print_codebooks(books: np.ndarray, word: np.ndarray, query: np.ndarray) -> None:
    for number, book in enumerate(books.tolist()):
        print(f"codebook {number}:", *(f"  entry {entry} is {tuple(point)}" for entry, point in enumerate(book)))
    print(f"The word is {tuple(word.tolist())}, and the query is {tuple(query.tolist())}.")


def _nearest(query: np.ndarray, X: np.ndarray, k: int = K) -> np.ndarray:
    return np.asarray(cdist([query], X)[0].argsort()[:k])


def _rows(result: Any) -> np.ndarray:
    return np.asarray(result).astype(int)


def print_results(texts: list[str], found: Any) -> None:
    for text, rows in zip(texts, found, strict=True):
        print(f"{text:>56}  →  {', '.join(stored('words')[_rows(rows)].astype(str))}")


def ask() -> None:
    texts, Q = descriptions()
    print_results(texts[:SHOWN], [_nearest(query, vectors(), 3) for query in Q[:SHOWN]])


def embeddings() -> None:
    words = ["bee", "beetle", "ant", "violin", "cello", "piano", "rain", "snow", "storm"]
    V = np.array([meaning(word) for word in words])
    left, right = panels(2, size=(4.8, 3.9))
    image = left.imshow(V, cmap="RdBu_r", vmin=-0.35, vmax=0.35, aspect="auto", interpolation="nearest")
    left.figure.colorbar(image, label="value")
    left.set(yticks=range(9), yticklabels=words, xlabel="column", title="Each word is 96 numbers")
    cosines = 1 - cdist(V, V, "cosine")
    right.imshow(cosines, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), cosine in np.ndenumerate(cosines):
        colour = "white" if cosine > 0.6 else "black"
        right.text(column, row, f"{round(cosine, 1) + 0:.1f}", ha="center", va="center", color=colour, size=9)
    right.set(yticks=range(9), yticklabels=words, title="The cosine of each pair")
    right.set_xticks(range(9), words, rotation=45, ha="right")
    show(
        "The vectors of three insects, three instruments and three kinds of weather, and the cosine of each pair. "
        "Cosines are high inside each group, and near zero between groups."
    )


def _draw_probes(ax: Axes, points: np.ndarray, centres: np.ndarray, query: np.ndarray, probes: int) -> None:
    cells, probed = cdist(points, centres).argmin(axis=1), _nearest(query, centres, probes)
    truth, is_seen = _nearest(query, points), np.isin(cells, probed)
    draw_cells(ax, centres, [1 if cell in probed else 7 for cell in range(len(centres))])
    ax.scatter(points[:, 0], points[:, 1], s=7, c=np.where(is_seen, "black", "darkgrey").tolist(), linewidths=0)
    ax.scatter(centres[:, 0], centres[:, 1], s=45, marker="+", color="black", linewidths=1, label="centre")
    ax.scatter(*points[truth[is_seen[truth]]].T, label="true neighbour, found", **FOUND)
    ax.scatter(*points[truth[~is_seen[truth]]].T, label="true neighbour, missed", **MISSED)
    ax.scatter(query[0], query[1], label="query", **STAR)
    ax.set(xlim=(0, 10), ylim=(0, 8), xticks=[], yticks=[], aspect="equal")
    ax.set_title(f"Invented points, 2 columns: {is_seen[truth].sum()} of 10 found")


def slide_probes() -> None:
    points = np.random.RandomState(3).uniform((0, 0), (10, 8), (260, 2))
    sites, spot = KMeans(14, init=points[:14], n_init=1).fit(points).cluster_centers_, np.array([5.9, 3.2])
    text, query = descriptions()[0][FOLLOWED], vectors("described")[FOLLOWED]
    centres, lists = indexes.inverted_file(128)
    order, truth = _nearest(query, centres, len(centres)), _nearest(query, vectors())
    needed = np.array([next(n for n, cell in enumerate(order, 1) if row in lists[cell]) for row in truth])

    def frame(probes: int) -> str:
        left, right = panels(2, size=(4.7, 4.1))
        _draw_probes(left, points, sites, spot, probes)
        is_found, places = needed <= probes, np.arange(K)
        right.axvspan(0.5, probes + 0.5, color=ORANGE, alpha=0.15, linewidth=0, label="probed")
        right.scatter(needed[is_found], places[is_found], **FOUND)
        right.scatter(needed[~is_found], places[~is_found], **MISSED)
        right.set(yticks=places, yticklabels=stored("words")[truth].astype(str), ylim=(K - 0.5, -0.5))
        right.set(xticks=range(1, 9), xlim=(0.5, 8.5), xlabel="probes needed to find the word")
        right.set_title(f"Real words, 96 columns: {is_found.sum()} of 10 found")
        right.grid(axis="y", color="whitesmoke")
        right.set_axisbelow(True)
        legend_below(left, right)
        seen = sum(len(lists[cell]) for cell in order[:probes])
        return (
            f"Probes: {probes}. The search for “{text}” looks at {seen:,} of the 20,000 words, "
            f"and finds {is_found.sum()} of the 10 true neighbours."
        )

    slider("probes", range(1, 9), frame)


def _practice(count: int) -> tuple[np.ndarray, np.ndarray]:
    return vectors("practice")[:count].copy(), stored("practice_truth")[:count].astype(int)


def price_of_recall(candidates: Function, best_of: Function, recall_at_k: Function) -> None:
    (Q, truth), X, (centres, lists) = _practice(100), vectors().copy(), inverted_file(128)
    settings, costs, recalls = (1, 2, 4, 8, 16, 32), [], []
    for probes in settings:
        gathered = [_rows(candidates(q.copy(), centres, lists, probes)) for q in Q]
        found = [_rows(best_of(q.copy(), X, rows, K)) for q, rows in zip(Q, gathered, strict=True)]
        costs.append((len(centres) + np.mean([len(rows) for rows in gathered])) / len(X))
        recalls.append(float(recall_at_k(np.array(found), truth.copy())))
    [ax] = panels(size=(6.4, 3.8))
    ax.plot(costs, recalls, "o-", color=BLUE)
    for probes, cost, recall in zip(settings, costs, recalls, strict=True):
        name = "1 probe" if probes == 1 else f"{probes} probes"
        ax.annotate(name, (cost, recall), (5, -13), textcoords="offset points")
    ax.set(xlim=(0, 0.32), xlabel="distances, as a share of exact search", ylabel="recall at 10")
    ax.set(ylim=(min(0.45, min(recalls)), 1.02), title="Your inverted file, on 100 queries")
    ax.xaxis.set_major_formatter(PERCENT)
    show(
        f"Recall rises steeply and then levels off. One probe gives {recalls[0]:.2f} for {costs[0]:.1%} of the "
        f"distances, and eight give {recalls[3]:.2f} for {costs[3]:.1%}."
    )


def slide_pieces() -> None:
    X, text, query = vectors(), descriptions()[0][FOLLOWED], vectors("described")[FOLLOWED]
    true = cdist([query], X, "sqeuclidean")[0]
    truth, near = true.argsort()[:K], true.argsort()[K:2000]

    def frame(pieces: int) -> str:
        rough = cdist([query], indexes.rebuilt(indexes.in_order(pieces)), "sqeuclidean")[0]
        places = rough.argsort().argsort()[truth] + 1
        [ax] = panels(size=(7.0, 4.2))
        ax.axline((1, 1), slope=1, color=GREY, linewidth=1, label="a perfect estimate")
        ax.axhline(
            np.sort(rough)[K - 1 : K + 1].mean(),
            color="black",
            linestyle=":",
            label="10 smallest estimates are below",
        )
        ax.scatter(true[near], rough[near], s=6, color=GREY, alpha=0.5, linewidths=0)
        ax.scatter(true[truth[places <= K]], rough[truth[places <= K]], label="found", **FOUND)
        ax.scatter(true[truth[places > K]], rough[truth[places > K]], label="missed", **MISSED)
        ax.set(xlim=(0.3, 1.8), ylim=(0.3, 1.9), xlabel="true squared distance", ylabel="estimate")
        ax.set_title(f"“{text}”, with {pieces} bytes for each word")
        legend_below(ax)
        return (
            f"With {pieces} pieces, the 10 best estimates hold {np.sum(places <= K)} of the 10 true neighbours. "
            f"The best {places.max():,} hold all of them."
        )

    slider("pieces", [3, 6, 12, 24], frame, start=2)


def rescue(encode: Function, estimates: Function, best_of: Function, recall_at_k: Function) -> None:
    """On few queries, as the student's functions may loop over the words."""
    (Q, truth), X, books = _practice(30), vectors().copy(), codebooks(12)
    codes = np.vstack([_rows(encode(part.copy(), books.copy())) for part in np.array_split(X, 20)])
    orders = [np.argsort(estimates(q.copy(), codes.copy(), books.copy())) for q in Q]
    print(f"The vectors take {X.nbytes:,} bytes. Your codes take {codes.size:,}, and their codebooks {books.nbytes:,}.")
    for shortlist in (10, 20, 50, 100):
        found = [_rows(best_of(q.copy(), X, order[:shortlist].copy(), K)) for q, order in zip(Q, orders, strict=True)]
        print(f"shortlist of {shortlist:>3}: recall at 10 is {float(recall_at_k(np.array(found), truth.copy())):.2f}")


def spread() -> None:
    variances = vectors().var(axis=0)
    [ax] = panels(size=(7.0, 2.6))
    ax.bar(range(len(variances)), variances, color=BLUE)
    ax.set(xlabel="column", ylabel="variance", xlim=(-1, 96), title="How much each column varies over the words")
    show(
        f"The variance falls steadily. The first column has {variances[0] / variances[-1]:.0f} times that of the last."
    )


def check_design(name: str) -> None:
    if (design := look_up(name)) is ...:
        return None
    try:
        index = indexes.read(design)
    except indexes.BadDesign as problem:
        return failed(f"{name} cannot be built.", str(problem))
    if (size := sum(index.bytes_for().values())) > MOST_BYTES:
        return failed(f"{name} takes {size:,} bytes, and the limit is {MOST_BYTES:,}.")
    if (work := round(sum(index.distances_for().values()))) > MOST_DISTANCES:
        return failed(f"{name} needs {work:,} distances for a query, and the limit is {MOST_DISTANCES:,}.")
    return recorded(f"{name} keeps to both limits. Its recall will be measured after you hand in.")


def _draw_bar(ax: Axes, parts: Mapping[str, float], title: str, colours: tuple[str, ...], style: str) -> None:
    start = 0.0
    for (name, size), colour in zip(parts.items(), colours, strict=False):
        ax.barh(0, size, left=start, color=colour, edgecolor="white", label=f"{name}: {size:{style}}")
        start += size
    ax.set(yticks=[], ylim=(-0.6, 0.6))
    ax.set_title(title, loc="left")
    ax.spines["left"].set_visible(False)
    ax.xaxis.set_major_formatter(f"{{x:{style}}}")
    ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False, fontsize=9, labelspacing=0.2)


def rehearse(design: Any) -> None:
    """Draws where a design spends its bytes and distances, and where it loses its neighbours."""
    try:
        index, score = indexes.read(design), indexes.measure(design)
    except indexes.BadDesign as problem:
        if design is ...:
            raise
        return failed("This design cannot be built.", str(problem))
    memory, work, outcome = panels(1, 3, size=(8.6, 1.35))
    verdicts = []
    for ax, parts, what, used, limit in (
        (memory, index.bytes_for(), "bytes", score.bytes, MOST_BYTES),
        (work, index.distances_for(), "distances", score.distances, MOST_DISTANCES),
    ):
        verdicts.append(f"{used:,} {what}, {'within' if used <= limit else 'OVER'} the limit of {limit:,}")
        _draw_bar(ax, parts, verdicts[-1], (BLUE, ORANGE, GREEN, PINK), ",.0f")
        ax.axvline(limit, color="black", linewidth=2)
        ax.set_xlim(0, 1.08 * max(used, limit))
    fates = {
        "found": score.recall,
        "cut from the shortlist": score.reached - score.recall,
        "in a cell not probed": 1 - score.reached,
    }
    verdicts.append(f"Recall at 10 is {score.recall:.3f}")
    _draw_bar(outcome, fates, f"{verdicts[-1]}. Each dotted line earns 2 points", (BLUE, RED, GREY), ".2f")
    outcome.vlines(STEPS, -0.6, 0.6, color="black", linestyle=":")
    outcome.set_xlim(0, 1)
    return show(". ".join(verdicts) + f". The probed cells hold {score.reached:.0%} of the true neighbours.")


def last_search(design: Any, candidates: Function, estimates: Function, best_of: Function) -> None:
    """The student's index and functions, on the descriptions that the opening did not show."""
    index, X, (texts, Q) = indexes.read(design), vectors().copy(), descriptions()
    centres, lists = inverted_file(index.cells)
    parts = [(piece, *indexes.quantised(piece)) for piece in index.pieces]
    found, same = [], 0
    for q in Q[SHOWN:]:
        rows = _rows(candidates(q.copy(), centres, lists, index.probes))
        rough = np.zeros(len(rows))
        for piece, book, entries in parts:  # One at a time, as the pieces may differ in width.
            rough += np.asarray(estimates(q[list(piece)], entries[rows, None].astype(int), book[None].copy()))
        found.append(_rows(best_of(q.copy(), X, rows[rough.argsort()[: index.shortlist]], 3)))
        same += found[-1][0] == _nearest(q, X, 1)[0]
    print_results(texts[SHOWN:], found)
    print(f"\nIn {same} of these {len(found)} searches, your first word is the one that exact search gives.")
