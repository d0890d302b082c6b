"""Fuzzy c-means (Bezdek, 1981) on sparse unit vectors, with one minus the cosine as the squared distance.

Nothing here calls BLAS, whose rounding depends on its threads.
"""

from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from newshive.compiled import Floats, Ints

_COUNTS = (2, 3, 4, 6, 8, 12, 16)
"""What `auto` chooses from."""
_STARTS = 3
_MOST_ROUNDS = 30
_SETTLED = 1e-4
"""The relative fall of the objective at which the rounds end."""
TINY = 1e-6

Count = int | Literal["auto"]


def most_clusters(count: Count) -> int:
    return _COUNTS[-1] if count == "auto" else count


def cluster(vectors: csr_array, count: Count, fuzzifier: float) -> Ints:
    """Each row's most similar cluster (section 3.3). Clusters are numbered from 0, and none is empty."""
    chance = np.random.default_rng(0)
    if count != "auto":
        tries = [_c_means(vectors, count, fuzzifier, chance) for _ in range(_STARTS)]
        return min(tries, key=lambda tried: tried[0])[1]
    best, best_width, misses = np.zeros(vectors.shape[0], np.int64), 0.0, 0
    for candidate in _COUNTS:
        _, clusters = _c_means(vectors, candidate, fuzzifier, chance)
        if (width := silhouette(vectors, clusters)) > best_width:
            best, best_width, misses = clusters, width, 0
        elif (misses := misses + 1) == 2:
            break
    return best


def sums(vectors: csr_array, clusters: Ints) -> Floats:
    """A column for each cluster."""
    summed: Floats = vectors.T @ np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
    return summed


def lengths(columns: Floats) -> Floats:
    found: Floats = np.maximum(np.sqrt(np.einsum("ij,ij->j", columns, columns)), TINY)
    return found


def silhouette(vectors: csr_array, clusters: Ints) -> float:
    """The mean silhouette width (Rousseeuw, 1987) by cosine distance, which sums give without any pairs."""
    sizes, rows = np.bincount(clusters), np.arange(len(clusters))
    if len(sizes) == 1:
        return 0.0
    cosines = vectors @ sums(vectors, clusters)
    fellows = sizes[clusters] - 1
    inside = 1 - (cosines[rows, clusters] - 1) / np.maximum(fellows, 1)
    cosines[rows, clusters] = -np.inf
    outside = 1 - (cosines / sizes).max(axis=1)
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), TINY)
    return float(np.where(fellows > 0, widths, 0).mean())


def _c_means(
    vectors: csr_array, count: int, fuzzifier: float, chance: np.random.Generator
) -> tuple[float, Ints]:
    """The objective, and the crisp clusters."""
    cosines, by_term, objective = _seed_cosines(vectors, count, chance), vectors.T, np.inf
    for _ in range(_MOST_ROUNDS):
        distances = np.maximum(1 - cosines, TINY)
        # Ratios to the nearest centre are at most 1, so no power of them overflows.
        memberships = (distances.min(axis=1, keepdims=True) / distances) ** (1 / (fuzzifier - 1))
        weights = (memberships / memberships.sum(axis=1, keepdims=True)) ** fuzzifier
        before, objective = objective, float((weights * distances).sum())
        if before - objective <= _SETTLED * objective:
            break
        centres = by_term @ weights
        cosines = vectors @ centres / lengths(centres)
    return objective, np.unique(cosines.argmax(axis=1), return_inverse=True)[1]


def _seed_cosines(vectors: csr_array, count: int, chance: np.random.Generator) -> Floats:
    """Each row's cosine to up to `count` rows that lie far apart (Arthur and Vassilvitskii, 2007)."""
    distances, columns = np.ones(vectors.shape[0]), []
    for _ in range(count):
        row = chance.choice(len(distances), p=distances / distances.sum())
        span = slice(*vectors.indptr[row : row + 2])
        seed = np.zeros(vectors.shape[1], np.float32)
        seed[vectors.indices[span]] = vectors.data[span]
        columns.append(vectors @ seed)
        distances = np.minimum(distances, (1 - columns[-1]) ** 2)
        distances[row] = 0
        if distances.max() < TINY:
            break
    return np.stack(columns, axis=1)
