"""The use of spare requests in `watch`."""

import threading
from random import Random

import pytest
from conftest import invented_word
from hive_foraging import POLICIES
from hive_wire import Wire
from web_support import answer, item, page, paths, rss

from newshive import Newshive, Rule
from newshive.collect.calls import followed_words, rising_words
from newshive.moments import DAY, HOUR, MINUTE, to_datetime
from newshive.swarm.bees import Bees
from newshive.swarm.steering import Steering

NOW = 1_930_000_000
FRONT = "https://paper.example/"


def noise(count, seed=0):
    chance = Random(seed)
    return [" ".join(invented_word(chance) for _ in range(4)) for _ in range(count)]


@pytest.fixture(params=[Steering, Bees])
def steering(request):
    return request.param()


def chosen(steering, headlines, count, rising=None, followed=()):
    """The headlines of the first links that are chosen from a front page."""
    links = {f"{FRONT}{at}": text for at, text in enumerate(headlines)}
    assert steering.choose(FRONT, NOW) == FRONT
    steering.note(FRONT, FRONT, links.items(), True, NOW)
    steering.recruit(rising or {}, followed)
    return [links[url] for _ in range(count) if (url := steering.choose(FRONT, NOW + 1))]


def test_links_that_share_a_new_word_are_fetched_first(steering):
    quake = [f"{words} Corvath" for words in noise(4, seed=1)]
    assert set(chosen(steering, noise(20) + quake + noise(20, seed=2), 6)) >= set(quake)


def test_followed_words_come_before_the_organisers(steering):
    headlines = [*noise(20), "Ferry sinks off Corvath at dawn", "Port of New Kessmouth is closed"]
    assert chosen(steering, headlines, 4, {"ferry": 0.9}, ["new kessmouth"])[:2] == headlines[:-3:-1]


def test_where_nothing_rises_only_scouts_ask(steering):
    assert 3 <= len(chosen(steering, noise(100), 200)) <= 20


def test_a_listing_is_read_about_as_often_as_it_fills():
    steering, headlines, readings = Steering(), noise(24 * 12 + 20), []
    for now in range(NOW, NOW + DAY, MINUTE):
        if steering._frontier(FRONT).listing_due(now):
            first = (now - NOW) // (5 * MINUTE)  # so twenty links take 100 minutes
            links = [(f"{FRONT}{at}", headlines[at]) for at in range(first, first + 20)]
            steering.note(FRONT, FRONT, links, True, now)
            readings.append(now)
    assert HOUR < (readings[-1] - readings[-7]) / 6 < 2 * HOUR


def test_growing_stories_and_rules_give_the_words(sample_news, serve):
    burst = sample_news.bursts(largest=True)[0]
    rising = rising_words(sample_news._db, int(burst.detected.timestamp()))
    assert any(word.lower() in burst.title.lower() for word in rising)
    assert not rising_words(sample_news._db, NOW + 1000 * DAY)
    with Newshive() as news:
        news.add({"title": "Ferry sinks"})
        news.alerts.connect("hook", f"json://127.0.0.1:{serve({}).port}/")
        news.alerts.follow("s1")
        news.alerts.add(Rule(words='"new york" OR ebol* -dallas'))
        assert followed_words(news._db) == ["Ferry", "sinks", "new york", "ebol"]


@pytest.mark.parametrize("forage", ["greedy", "hive", "off"])
def test_watch_finds_a_followed_story_that_the_feed_does_not_list(serve, tmp_path, forage):
    other, site = serve({}), serve({})
    dated = f'<meta property="article:published_time" content="{to_datetime(NOW).isoformat()}">'
    titles = {"/listed": "Harbour bridge reopens today", "/found": "Ferry sinks off Corvath at dawn"}
    titles |= {f"/{at}": text for at, text in enumerate(noise(6))}
    targets = titles | {
        f"{other.url}/away": "Corvath ferry on another site",
        "/out": "Corvath ferry by a partner",
    }
    site.routes["/out"] = answer(302, Location=f"{other.url}/away")
    site.routes |= {path: page(title=title, head=dated) for path, title in titles.items()}
    site.routes["/"] = "".join(f'<p><a href="{url}">{text}</a></p>' for url, text in targets.items())
    site.routes["/feed"] = rss(item(f"{site.url}/listed", titles["/listed"], NOW))
    now, stop, updates = NOW, threading.Event(), []

    def told(update):
        updates.append(update)
        if len(updates) >= 100 or (
            len(updates) >= 6
            and (forage == "off" or (sum(one.foraged for one in updates) and "/out" in paths(site)))
        ):
            stop.set()

    def clock():
        nonlocal now
        now += 0.5
        return now

    with Newshive(tmp_path / "news.db") as news:
        news.add_sources(f"{site.url}/feed", delay=0)
        news.alerts.connect("hook", f"json://127.0.0.1:{site.port}/hook")
        news.alerts.add(Rule(words="corvath OR bridge"))
        watched = news.watch(delay=0, forage=forage, clock=clock, on_update=told, stop=stop)
        stored, view = {article.title: article for article in news.articles()}, news.hive()
    assert not other.log
    assert ("/out" in paths(site)) == (forage != "off")
    assert paths(site).count("/listed") == 1
    assert (titles["/found"] in stored, bool(watched.foraged)) == (forage != "off",) * 2
    assert forage != "greedy" or "Corvath" in [dance.word for dance in view.dances]
    assert bool(view.turns) == (forage == "hive")
    assert all(article.story for article in stored.values())


def test_on_a_real_wire_it_beats_breadth_first_and_newest_first(data):
    wire = Wire.read(data, "2014-10")
    blind, newest, steered = (
        wire.replay(POLICIES[name](0), 0).of_events for name in ("breadth-first", "newest-first", "greedy")
    )
    assert steered >= 2 * blind
    assert steered > newest
