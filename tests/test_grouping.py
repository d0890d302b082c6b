"""The adaptive organiser and reprints, on cases small enough to read."""

import random
from datetime import timedelta

import pytest
from conftest import START, invented_stream, invented_word

from newshive import Newshive


def added(rows):
    with Newshive() as news:
        result = news.add(rows)
        return news.articles(), result


def at(hours):
    return (START + timedelta(hours=hours)).isoformat()


@pytest.mark.parametrize(
    "titles",
    [
        [
            "Earthquake strikes northern Chile, dozens dead",
            "Central bank raises interest rates again",
            "Chile earthquake: death toll rises in north",
        ],
        ["四川发生强烈地震造成多人伤亡", "央行宣布再次上调存款利率", "四川地震伤亡人数继续上升"],
        [
            "Сильное землетрясение в Чили: есть погибшие",
            "Центробанк снова повысил ключевую ставку",
            "Число погибших при землетрясении в Чили выросло",
        ],
        ["زلزال قوي يضرب شمال تشيلي", "البنك المركزي يرفع أسعار الفائدة", "ارتفاع ضحايا زلزال شمال تشيلي"],
    ],
)
@pytest.mark.parametrize("field", ["title", "text"])
def test_any_script_is_grouped_from_titles_or_texts_with_no_dates(titles, field):
    (quake, rates, toll), result = added([{field: title} for title in titles])
    assert quake.story == toll.story != rates.story
    assert result.bursts == []


def test_chinese_story_words_are_whole_words():
    with Newshive() as news:
        news.add(
            {"title": f"四川地震{rest}"}
            for rest in ("造成多人伤亡", "救援正在进行", "伤亡人数上升", "后余震不断")
        )
        assert news.stories()[0].words[0] == "四川地震"


def test_five_hundred_copies_are_one_story_with_one_original_and_no_burst():
    copies = [
        {"id": f"copy {n}", "title": "Dam bursts above Tarnwick", "published": at(72 + n / 200)}
        for n in range(500)
    ]
    with Newshive() as news:
        news.add(invented_stream(600))
        result = news.add(copies)
        original, *rest = map(news.article, result.keys)
    assert {(copy.story, copy.reprint_of) for copy in rest} == {(original.story, original.key)}
    assert (original.reprint_of, result.bursts) == (None, [])


def test_retitled_and_trimmed_wire_copy_is_a_reprint():
    chance = random.Random(0)
    words = [invented_word(chance) for _ in range(300)]
    (_, copy), _ = added(
        [
            {"title": "Dam bursts above Tarnwick", "text": " ".join(words)},
            {"title": "Tarnwick flooded as dam bursts", "text": "By a reporter. " + " ".join(words[:-10])},
        ]
    )
    assert copy.reprint_of == "a1"


def test_articles_that_only_share_a_title_are_different():
    rows = [
        {"title": "Morning briefing", "text": text}
        for text in ("The ferry sank at dawn.", "Rates rose by half a point.")
    ]
    assert [article.reprint_of for article in added(rows)[0]] == [None, None]


def test_no_articles_and_no_words_form_no_story():
    with Newshive() as news:
        assert news.add([]).articles == 0
        assert news.stories() == news.topics() == news.bursts() == news.search("ferry") == []
        news.add([{"title": "***"}, {"text": "—"}])
        assert [article.story for article in news.articles()] == [None, None]
        assert news.stories() == []
        assert news.explain("a1").how == "no words"


def test_ids_and_other_columns_never_reach_the_model():
    rows = invented_stream(800)
    plain, _ = added(rows)
    dressed, _ = added([row | {"id": -number, "gold": number % 3} for number, row in enumerate(rows)])
    assert [(a.story, a.topic) for a in plain] == [(a.story, a.topic) for a in dressed]
    assert dressed[1].extra == {"gold": 1}


def test_a_topic_wakes_when_its_subject_returns():
    def outbreak(day, *developments):
        return [
            {"title": f"Redspot fever in Tarnwick: {news}", "published": at(24 * day + n)}
            for n, news in enumerate(developments)
        ]

    between = [row | {"published": at(24 + number)} for number, row in enumerate(invented_stream(3000))]
    articles, _ = added(
        [
            *outbreak(0, "schools close", "more schools close", "clinics open", "cases rise"),
            *between,
            *outbreak(130, "cases return"),
        ]
    )
    assert articles[-1].topic == articles[0].topic is not None
    assert articles[-1].story != articles[0].story


def test_a_topic_that_has_become_two_subjects_splits():
    chance = random.Random(0)

    def words(count):
        return [invented_word(chance).title() for _ in range(count)]

    north, south, filler = words(3), words(3), words(2000)
    # At first the two are reported together, and later apart.
    subjects = [north + south] * 6 + [north, south] * 150
    rows = [
        {
            "title": "on " * 6 + " ".join(chance.sample(subject, len(subject)) + chance.sample(filler, 5)),
            "published": at(30 * number),
        }
        for number, subject in enumerate(subjects)
    ]
    with Newshive() as news:
        first, second = map(news.article, news.add(rows).keys[-2:])
        assert len({None, first.topic, second.topic}) == 3
        (split,) = {
            change
            for each in (first, second)
            for change in news.history(each.topic)
            if change.kind == "split"
        }
        assert {news.topic(split.subject).id, news.topic(split.other).id} == {first.topic, second.topic}
