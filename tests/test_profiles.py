"""Stories and topics in depth."""

import json

import pytest
from conftest import invented_stream

from newshive import Newshive
from newshive.briefing.names import names_and_places
from newshive.briefing.sentences import sentences


def test_a_lead_is_taken_word_for_word(sample_news):
    for story in sample_news.stories(limit=5):
        lead = sample_news.story_profile(story.id).lead
        assert len({sentence.text for sentence in lead}) == len(lead) > 0
        for sentence in lead:
            article = sample_news.article(sentence.article.key)
            assert sentence.text in article.text
            assert article.story == story.id


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "KESSMOUTH, March 5 (Wire) - Dr. Ilse Teskey left the U.S. Embassy at 4 p.m. on Monday. She has",
            ["Dr. Ilse Teskey left the U.S. Embassy at 4 p.m. on Monday."],
        ),
        (
            'Share this\nHe said: "The port stays shut." Pay rose by 2.5 per cent last year.',
            ['He said: "The port stays shut."', "Pay rose by 2.5 per cent last year."],
        ),
        (
            "科瓦斯高架桥上一列火车周一脱轨，造成十二人受伤。救援",
            ["科瓦斯高架桥上一列火车周一脱轨，造成十二人受伤。"],
        ),
    ],
)
def test_sentences_are_whole_and_have_no_dateline(text, expected):
    assert list(sentences(text)) == expected


def test_names_are_told_from_places():
    names, places = names_and_places(
        [
            "Union Leader Held As Port Strike Spreads\nPolice in Kessmouth held Ilse Teskey on Monday.",
            "Police hold Teskey\nDockers in Kessmouth said that Norrow Terminals ( NRW.L ) had left Norway.",
            "Strike goes on\nThe Norwegian owner of Norrow Terminals would not comment.",
        ]
    )
    assert [name.text for name in names] == ["Ilse Teskey", "Norrow Terminals"]
    assert [place.text for place in places] == ["Kessmouth", "Norway"]


def test_the_first_to_publish_is_first_whenever_it_arrived():
    title = "Train derails on Corvath viaduct, twelve hurt"
    rows = [
        ("Copier", title, "15:00", "javascript:alert(1)"),
        ("Wire", title, "14:12", "https://wire.example/1"),
        ("Beacon", "Twelve hurt as train derails on Corvath viaduct in fog", "14:40", None),
    ]
    with Newshive() as news:
        news.add(
            {"source": s, "title": t, "published": f"2031-03-10T{at}Z", "url": u} for s, t, at, u in rows
        )
        profile = news.story_profile("s1")
    assert (profile.first.source, profile.first.link) == ("Wire", "https://wire.example/1")
    assert [(copy.source, copy.link) for copy in profile.copied[0].reprints] == [("Copier", None)]
    outlets = [(one.source, one.articles, one.reprints, len(one.pieces)) for one in profile.outlets]
    assert outlets == [("Wire", 1, 0, 1), ("Beacon", 1, 0, 1), ("Copier", 1, 1, 0)]
    assert (profile.spans.seconds, profile.articles) == (600, (1, 0, 0, 1, 0, 1))


def test_an_outlet_does_not_copy_itself():
    title = "Train derails on Corvath viaduct, twelve hurt"
    with Newshive() as news:
        news.add({"source": "Wire", "title": title, "published": f"2031-03-10T{at}:00Z"} for at in (14, 15))
        profile = news.story_profile("s1")
    assert len(profile.outlets[0].pieces[0].reprints) == 1
    assert profile.copied == ()


def test_charts_add_up_and_respect_as_of(method):
    rows = invented_stream(900)
    with Newshive(method=method) as news, Newshive(method=method) as partial:
        news.add(rows[:600])
        news.add(rows)
        partial.add(rows[:600])
        topic, story, then = partial.topics()[0], partial.stories()[0], rows[599]["published"]
        profile = news.topic_profile(topic.id, as_of=then)
        assert profile == partial.topic_profile(topic.id)
        assert news.story_profile(story.id, as_of=then) == partial.story_profile(story.id)
    assert sum(sum(layer.reports) for layer in profile.layers) == topic.reports
    assert {len(layer.reports) for layer in profile.layers} == {len(profile.spans.starts)}
    assert [turn.time for turn in profile.turns] == sorted(turn.time for turn in profile.turns) != []


def test_a_local_burst_is_a_key_turn(sample_news):
    burst = sample_news.bursts(scope="local")[0]
    profile = sample_news.topic_profile(burst.topic)
    assert burst in profile.bursts
    assert [turn.story.id for turn in profile.turns if turn.burst == burst.id] == [burst.story]


def test_articles_with_no_dates_have_a_profile_with_no_chart():
    with Newshive() as news:
        news.add({"title": f"Train derails on Corvath viaduct, {hurt} hurt"} for hurt in (12, 30))
        profile = news.story_profile("s1")
    assert (profile.spans.starts, profile.reports, profile.first.key) == ((), (), "a1")


def test_show_gives_the_profile(cli, sample_db, sample_news):
    story = sample_news.stories()[0]
    profile = sample_news.story_profile(story.id)
    shown = " ".join(cli("show", story.id, "--db", sample_db).stdout.split())
    assert profile.lead[0].text in shown
    assert f"Who had it first {profile.first.source}" in shown
    assert json.loads(cli("show", story.topic, "--json", "--db", sample_db).stdout)["profile"]["turns"]


def test_related_topics_share_a_subject(data):
    with Newshive() as news:
        news.add_files(data / "bursts/wire-2014-10.jsonl.gz")
        russia = next(topic for topic in news.topics() if "rouble" in topic.words)
        assert any("Ukraine" in one.topic.words for one in news.topic_profile(russia.id).related)
