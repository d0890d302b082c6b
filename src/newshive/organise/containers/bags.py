"""Articles as bags of terms, and the TF-IDF feature space of a set of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newshive.compiled import Floats
from newshive.features import Features

MOST_TERMS = 256
_LEAST_STRENGTH = 5.0
"""Takes the place of a list of stop words: "said" and "would" are below it, "people" and "new" above."""

Terms = NDArray[np.uint32]


class Bag(NamedTuple):
    terms: Terms
    frequencies: Floats
    """TF, as 1 + log(count)."""


class Space(NamedTuple):
    """f(M), with the articles of M in it."""

    terms: Terms
    """In ascending order."""
    idf: Floats
    vectors: csr_array
    """A row of unit length for each article."""


def bag_of(features: Features, article: int) -> Bag | None:
    """None if the article has no words."""
    tokens = features.tokens[features.bounds[2 * article] : features.bounds[2 * article + 2]]
    if not len(tokens):
        return None
    telling = tokens[features.words["strength"][tokens] >= _LEAST_STRENGTH]
    terms, firsts, counts = np.unique(
        features.words["term"][telling if len(telling) else tokens], return_index=True, return_counts=True
    )
    if len(terms) > MOST_TERMS:
        kept = np.sort(np.lexsort((firsts, -counts))[:MOST_TERMS])
        terms, counts = terms[kept], counts[kept]
    return Bag(terms, 1 + np.log(counts, dtype=np.float32))


def space_of(bags: Sequence[Bag], most_terms: int) -> Space:
    """Of more than `most_terms`, the rarest are left out."""
    terms, columns, holders = np.unique(
        np.concatenate([bag.terms for bag in bags]), return_inverse=True, return_counts=True
    )
    # A term that all of a topic's articles hold weighs next to nothing inside it, as section 1 asks.
    idf = np.log((len(bags) + 1) / holders).astype(np.float32)
    weights = np.concatenate([bag.frequencies for bag in bags]) * idf[columns]
    bounds = np.cumsum([0, *(len(bag.terms) for bag in bags)])
    weights /= np.repeat(np.sqrt(np.add.reduceat(weights**2, bounds[:-1])), np.diff(bounds))
    vectors = csr_array((weights, columns, bounds), shape=(len(bags), len(terms)))
    if len(terms) <= most_terms:
        return Space(terms, idf, vectors)
    kept = np.sort(np.argsort(-holders, kind="stable")[:most_terms])
    return Space(terms[kept], idf[kept], vectors[:, kept])
