"""Stories as the communities of the graph (section 3.4)."""

import ctypes
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from newshive.methods import Hive
from newshive.swarm.space import Page, Space
from newshive.swarm.words import Word


def symmetric(edges: Sequence[tuple[int, int, float]], nodes: int) -> Any:
    """The adjacency matrix, in which parallel edges add up."""
    table = np.array(edges, np.float64).reshape(-1, 3)
    one_way = sparse.csr_matrix((table[:, 2], table[:, :2].T.astype(np.int64)), shape=(nodes, nodes))
    return one_way + one_way.T


def communities(space: Space, settings: Hive) -> dict[Page, int]:
    """A number for each article that has an edge or a word."""
    from sknetwork.clustering import Leiden, Louvain

    words: dict[Word, int] = {}
    edges: list[tuple[int, int, float]] = []
    for page in space.articles:
        own = page.number
        edges += [(own, target.number, 1.0) for target in page.links if target.is_node]
        edges += [(own, other.number, tie[1]) for other, tie in page.ties.items() if other.number < own]
        for word, relevance in page.words.items():
            edges.append((own, words.setdefault(word, len(space.pages) + len(words)), relevance))
    adjacency = symmetric(edges, len(space.pages) + len(words))
    labels = np.arange(adjacency.shape[0])
    linked = np.flatnonzero(adjacency.getnnz(axis=1))
    if edges:
        # The library's Leiden draws from C's own generator, which `random_state` does not reach.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(settings.seed)
        algorithm = Leiden if settings.communities == "leiden" else Louvain
        labels[linked] = len(labels) + algorithm(
            settings.resolution,
            modularity="newman",
            shuffle_nodes=True,
            random_state=settings.seed,
            return_probs=False,
            return_aggregate=False,
        ).fit_predict(adjacency[linked][:, linked])
    found = {page: int(labels[page.number]) for page in space.articles if page.heading}
    _settle(found, {word: int(labels[node]) for word, node in words.items()})
    return found


def _settle(found: dict[Page, int], of_words: dict[Word, int]) -> None:
    """An article alone in its community joins the one whose story words are most relevant to it."""
    sizes = Counter(found.values())
    by_term: defaultdict[str, list[Word]] = defaultdict(list)
    for word, community in of_words.items():
        if sizes[community] > 1:
            by_term[word.terms[0]].append(word)
    for page in [page for page, community in found.items() if sizes[community] == 1]:
        assert page.reading
        votes: defaultdict[int, float] = defaultdict(float)
        for term in dict.fromkeys(page.reading.title + page.reading.lead):
            for word in by_term.get(term, ()):
                votes[of_words[word]] += word.relevance(page.reading)
        if any(votes.values()):
            found[page] = max(votes, key=votes.__getitem__)
