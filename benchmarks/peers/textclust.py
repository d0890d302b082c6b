# /// script
# requires-python = ">=3.11"
# dependencies = ["river==0.28.*", "scikit-learn"]
# ///
"""river's TextClust: uv run benchmarks/peers/textclust.py FILE.jsonl.gz RADIUS...

Prints each article's micro-cluster, for each radius in turn. A radius of 0 lets TextClust choose its own.
"""

import gzip
import json
import sys

from river.cluster import TextClust
from river.feature_extraction import BagOfWords
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS


class Labelling(TextClust):
    """`learn_one` does not say where an article went, and asking `predict_one` would double its time."""

    def _get_closest_mc(self, *arguments):
        closest, distance = super()._get_closest_mc(*arguments)
        self.label = self._cluster_id if closest is None else closest
        return closest, distance


words = BagOfWords(stop_words=set(ENGLISH_STOP_WORDS))
with gzip.open(sys.argv[1]) as lines:
    bags = [
        words.transform_one(f"{row.get('title', '')}\n{row.get('text', '')}")
        for row in map(json.loads, lines)
    ]
for radius in map(float, sys.argv[2:]):
    # Merging compares all pairs of clusters, and would change no label that was given already.
    model = Labelling(radius=radius or 1, auto_r=not radius, auto_merge=False)
    for number, bag in enumerate(bags):
        model.label = f"wordless-{number}"
        model.learn_one(bag)
        print(model.label)
