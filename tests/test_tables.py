"""The fixed-size tables, against what an unbounded one would say."""

import random
from collections import defaultdict

import numba
import numpy as np

from newshive.bursts import uses
from newshive.compiled import records
from newshive.features import lexicon
from newshive.features.words import Splitter


@numba.njit
def note_all(rings, lasts, terms):
    for report, term in enumerate(terms, 1):
        lasts[term] = uses.note(rings[0], lasts[term], report, -1)


@numba.njit
def reports_using(rings, last, oldest):
    found = []
    while last:
        found.append(uses.at(rings[0], last).report)
        last = uses.earlier(rings[0], last, oldest)
    return found


def test_a_terms_recent_uses_outlast_the_rings_turning():
    terms = np.random.default_rng(1).zipf(1.1, 3_000_000) % 400_000
    rings, lasts = records(uses.Uses), np.zeros(400_000, np.int64)
    note_all(rings, lasts, terms)
    assert rings["taken"][0] > 2 * rings["ring"].size
    every = defaultdict(list)
    for report, term in enumerate(terms.tolist(), 1):
        every[term].append(report)
    oldest = len(terms) - 300_000
    for term in set(terms[-2000:].tolist()):
        true = every[term][::-1]
        assert reports_using(rings, lasts[term], oldest) == [report for report in true if report >= oldest]
        # Further back some are lost, and no other term's is ever taken for its own.
        found = reports_using(rings, lasts[term], 1)
        assert found == true[: len(found)]


def test_words_that_fight_over_a_place_in_the_lexicon_keep_their_own_facts(monkeypatch):
    roomy, splitter, draw = lexicon.Lexicon(), Splitter(), random.Random(1)
    texts = [" ".join("".join(draw.choices("abcdes", k=3)) for _ in range(60)) for _ in range(20)]
    found = [splitter.split([text]) for text in texts]
    expected = [roomy.look_up(words.vocabulary, words.hashes) for words in found]
    monkeypatch.setattr(lexicon, "_PLACES", 16)
    cramped = lexicon.Lexicon()
    for words, facts in zip(found, expected, strict=True):
        assert np.array_equal(cramped.look_up(words.vocabulary, words.hashes), facts)
