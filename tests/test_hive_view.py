"""The graph of articles and story words, as it is shown and exported."""

import pytest

from newshive import Newshive


@pytest.mark.parametrize("limit", [0, 1, 20, 300])
def test_the_view_is_bounded_and_whole(sample_news, limit):
    view = sample_news.hive(limit=limit)
    names = {node.id for node in view.nodes}
    assert len(names) == len(view.nodes) <= limit
    assert all({edge.source, edge.target} <= names for edge in view.edges)
    assert (view.dances, view.turns) == ((), ())


def test_any_archive_shows_its_leading_stories_and_their_words(sample_news):
    view, leading = sample_news.hive(), sample_news.stories()[0]
    nodes = {node.id: node for node in view.nodes}
    assert leading.id in {node.story for node in view.nodes if node.kind == "article"}
    assert f"w:{leading.words[0]}" in nodes
    assert view.edges
    assert all(nodes[edge.target].label.lower() in nodes[edge.source].label.lower() for edge in view.edges)


def test_an_empty_database_has_an_empty_view():
    with Newshive() as news:
        assert news.hive().nodes == ()
