"""One set of clusters in a feature space of its own: the topics, or the stories of one topic."""

import numpy as np

from newshive.compiled import Floats, Ints
from newshive.organise.containers.bags import Bag, Space
from newshive.organise.containers.fuzzy import TINY, lengths, sums
from newshive.organise.protocol import State

_TERMS, _GROUPS = range(2)


class Level:
    """The labels stay as they are from one reorganisation to the next."""

    def __init__(self, most_terms: int, most_groups: int) -> None:
        self.most_terms, self.most_groups = most_terms, most_groups
        self._used = np.zeros(2, np.int64)
        self._terms, self._idf = np.zeros(most_terms, np.uint32), np.zeros(most_terms, np.float32)
        self._labels = np.zeros((most_terms, most_groups), np.float32)
        self._label_lengths = np.zeros(most_groups, np.float32)
        self._ids, self._sizes = np.zeros(most_groups, np.int64), np.zeros(most_groups, np.int64)
        self.arrivals = np.zeros(1, np.int64)
        """How many articles were compared with these labels."""
        self.state: State = {
            "used": self._used,
            "terms": self._terms,
            "idf": self._idf,
            "labels": self._labels,
            "label_lengths": self._label_lengths,
            "ids": self._ids,
            "sizes": self._sizes,
            "arrivals": self.arrivals,
        }

    @property
    def ids(self) -> Ints:
        return self._ids[: self._used[_GROUPS]]

    @property
    def sizes(self) -> Ints:
        """How many articles each group holds, the forgotten among them."""
        return self._sizes[: self._used[_GROUPS]]

    def size_by_id(self) -> dict[int, int]:
        return dict(zip(self.ids.tolist(), self.sizes.tolist(), strict=True))

    def learn(self, space: Space, clusters: Ints, ids: Ints, sizes: Ints) -> None:
        """A cluster's label is the mean weight of each term in its articles (definition 1)."""
        labels = (sums(space.vectors, clusters) / np.bincount(clusters)).astype(np.float32)
        terms, groups = self._used[:] = labels.shape
        self._terms[:terms], self._idf[:terms] = space.terms, space.idf
        self._labels[:terms, :groups], self._label_lengths[:groups] = labels, lengths(labels)
        self._ids[:groups], self._sizes[:groups], self.arrivals[0] = ids, sizes, 0

    def cosines(self, bag: Bag) -> Floats:
        """To each label, with the article's TF and this space's IDF. Other terms drop out (section 3.2)."""
        terms, groups = self._used
        places = self._terms[: terms - 1].searchsorted(bag.terms)
        weights = bag.frequencies * self._idf[places] * (self._terms[places] == bag.terms)
        length = max(float((weights * weights).sum()) ** 0.5, TINY)
        products: Floats = (weights[:, None] * self._labels[places, :groups]).sum(axis=0)
        return np.minimum(products / (self._label_lengths[:groups] * length), 1)
