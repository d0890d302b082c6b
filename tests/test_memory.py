"""What a connection remembers across writes never makes its answers differ from those of the tables."""

import shutil
from contextlib import suppress

from conftest import START, invented_stream

from newshive import InputError, Newshive
from newshive.store import revisions


def answers(news, **when):
    topics = news.topics(since=None, limit=None, **when)
    return (
        topics,
        news.stories(since=None, limit=40, **when),
        *(ask(since="2d", limit=None, **when) for ask in (news.stories, news.topics)),
        *(news.stories(since="2d", topic=topic.id, **when) for topic in topics[:3]),
    )


def test_a_lasting_reader_keeps_up_with_articles_and_corrections(method, tmp_path):
    rows, path = invented_stream(900), tmp_path / "news.db"
    with Newshive(path, method=method) as adding, Newshive(path) as lasting:
        for count in (500, 510, 540, 580, 610, 650, 900):
            adding.add(rows[:count])
            if count == 540:
                stories, topics = adding.stories(), adding.topics()
                adding.corrections.merge(stories[0].id, into=stories[1].id)
                adding.corrections.merge(stories[2].id, into=stories[3].id)
                adding.corrections.move(adding.articles(story=stories[3].id)[-1].key, to=stories[4].id)
                adding.corrections.mute(stories[5].id)
                with suppress(InputError):  # The hive's stories are its topics, so these may be one by now.
                    adding.corrections.merge(topics[4].id, into=topics[5].id)
            with Newshive(path) as fresh:
                # With `as_of`, the stories are counted by a query of their own.
                assert answers(lasting) == answers(fresh, as_of=fresh.overview().mark)


def test_a_ranking_agrees_with_the_records_after_corrections(sample_db, tmp_path):
    with Newshive(shutil.copy(sample_db, tmp_path)) as news:
        stories = news.stories()
        news.corrections.move([one.key for one in news.articles(story=stories[0].id, limit=9)], stories[7].id)
        news.corrections.merge(stories[0].id, into=stories[9].id)
        news.corrections.merge(stories[9].id, into=stories[5].id)
        for topic in (None, stories[5].topic):
            ranked = news.stories(topic=topic, limit=None)
            reports = [story.reports for story in ranked[:10]]
            assert reports == sorted(reports, reverse=True)
            assert sum(story.articles for story in ranked) == len(news.articles(topic=topic))


def test_a_lasting_reader_forgets_what_a_rebuild_replaced(sample_db, tmp_path):
    path = shutil.copy(sample_db, tmp_path)
    with Newshive(path) as lasting, Newshive(path) as other:
        before = answers(lasting)
        other.rebuild("containers")
        assert answers(lasting) == answers(other) != before


def test_a_revision_and_a_rollback_reach_the_headline():
    with Newshive() as news:
        news.add({"title": "Ferry sinks", "published": START})
        assert news.story("s1").title == "Ferry sinks"
        with suppress(KeyError), news._db.writing():
            revisions.revise(news._db, 1, {"title": "Ferry runs aground"}, 0)
            assert news.story("s1").title == "Ferry runs aground"
            raise KeyError
        assert news.story("s1").title == "Ferry sinks"
