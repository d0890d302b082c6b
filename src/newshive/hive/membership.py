"""How surely each node belongs to its story, by the paper's three functions (section 4.2)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from newshive.swarm.communities import symmetric
from newshive.swarming import Graph, Membership

_ROWS_AT_ONCE = 500
"""A story word with thousands of articles makes the adjacency's square too dense to hold whole."""
_DENSE_UP_TO = 100
"""In nodes. Most components are this small, and the sparse solver is slow to start."""


def memberships(graph: Graph) -> dict[Membership, list[float]]:
    """From 0 to 1, in the order of the nodes. All three see the graph as simple and unweighted."""
    count, index = len(graph.nodes), {node.id: at for at, node in enumerate(graph.nodes)}
    if not graph.edges:
        return {"clustering": [0.0] * count, "eigenvector": [0.0] * count, "degree": [0.0] * count}
    adjacency = symmetric([(index[edge.source], index[edge.target], 1) for edge in graph.edges], count).sign()
    degrees = adjacency.getnnz(axis=1)

    blocks = (adjacency[start : start + _ROWS_AT_ONCE] for start in range(0, count, _ROWS_AT_ONCE))
    closed = np.concatenate([(rows @ adjacency).multiply(rows).sum(axis=1).A1 for rows in blocks])
    # The paper's results are articles, and story words would dwarf their degrees.
    of_articles = degrees[[node.kind == "article" for node in graph.nodes]]
    spread = max(1, of_articles.max() - of_articles.min())
    return {
        "clustering": (closed / np.maximum(1, degrees * (degrees - 1.0))).tolist(),
        "eigenvector": _centralities(adjacency).round(9).tolist(),
        "degree": ((degrees - of_articles.min()) / spread).clip(0, 1).tolist(),
    }


def _centralities(adjacency: Any) -> NDArray[np.float64]:
    """Within each connected component, since the whole graph's eigenvector is 0 in all but one."""
    components = connected_components(adjacency, directed=False)[1]
    order, sizes = np.argsort(components, kind="stable"), np.bincount(components)
    blocks, found = adjacency[order][:, order], np.zeros(len(order))
    for end, size in zip(sizes.cumsum().tolist(), sizes.tolist(), strict=True):
        if size > 1:
            own = slice(end - size, end)
            if size <= _DENSE_UP_TO:
                vectors = np.linalg.eigh(blocks[own, own].toarray())[1]
            else:
                vectors = eigsh(blocks[own, own], 1, which="LA", v0=np.ones(size), tol=1e-8)[1]
            central = np.abs(vectors[:, -1])
            found[order[own]] = central / central.max()
    return found
