"""The arithmetic of the containers method, against its definitions."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from newshive.organise.containers.bags import Bag, space_of
from newshive.organise.containers.fuzzy import cluster, silhouette
from newshive.organise.containers.level import Level
from newshive.organise.containers.succession import succeed


def bag(*terms):
    return Bag(np.array(terms, np.uint32), np.ones(len(terms), np.float32))


def test_novelty_is_the_cosine_to_the_mean_weights_in_the_learnt_space():
    level = Level(most_terms=8, most_groups=3)
    space = space_of([bag(1, 2), bag(1, 3), bag(5)], 8)
    level.learn(space, np.array([0, 0, 1]), np.array([7, 9]), np.array([2, 1]))
    common, rare = np.log(4 / 2), np.log(4 / 1)
    label, article = np.array([common, rare / 2, rare / 2]), np.array([common, rare, 0])
    expected = label @ article / np.linalg.norm(label) / np.linalg.norm(article)
    assert level.cosines(bag(0, 1, 2, 4, 99)) == pytest.approx([expected, 0])
    assert level.cosines(bag(99)).tolist() == [0, 0]


def test_a_full_space_keeps_its_commonest_terms():
    assert space_of([bag(1, 5, 9), bag(2, 5, 9), bag(3, 9)], 2).terms.tolist() == [5, 9]


def test_the_silhouette_agrees_with_scikit_learn():
    chance = np.random.default_rng(0)
    vectors = space_of([bag(*np.unique(chance.integers(30, size=8))) for _ in range(40)], 99).vectors
    clusters = np.array([0, 1, 2] * 13 + [3])
    expected = silhouette_score(vectors.toarray(), clusters, metric="cosine")
    assert silhouette(vectors, clusters) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [5, "auto"])
def test_copies_make_one_cluster(count):
    assert cluster(space_of([bag(1, 2)] * 6, 9).vectors, count, 1.1).tolist() == [0] * 6


def test_the_larger_part_keeps_the_id_and_an_emptied_group_is_merged():
    before, clusters = np.array([1, 1, 1, 1, 1, 2]), np.array([0, 0, 1, 1, 1, 1])
    found = succeed(before, clusters, {1: 50, 2: 1}, next_id=3)
    assert (found.ids.tolist(), found.sizes.tolist()) == ([3, 1], [2, 49])
    assert (found.parents, found.heirs) == ({3: 1}, {2: 1})


def test_a_few_leftovers_do_not_pass_their_id_to_a_new_subject():
    found = succeed(np.array([1] + [0] * 20), np.zeros(21, np.int64), {1: 80}, next_id=2)
    assert (found.ids.tolist(), found.heirs) == ([2], {})
