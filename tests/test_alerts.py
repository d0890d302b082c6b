"""Rules, the outbox and delivery, against a webhook and a mail server on loopback."""

import json
import logging
import subprocess
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from alert_support import SECRET, keys, mail_server, webhook
from conftest import NEWSHIVE, invented_stream, outcome, write_lines
from dashboard_support import served
from test_watch import NOW, Desk
from web_support import answer, item, rss, until

from newshive import InputError, Newshive, NotFoundError, Rule
from newshive.alerts import hours
from newshive.collect.network import Network
from newshive.moments import DAY, HOUR, MINUTE, to_datetime, to_seconds

ARTICLES = Rule(on="article")
DERAILED = [
    "Express train derails on Corvath viaduct, police say",
    "Corvath viaduct: dozens hurt as express train derails",
    "Rescuers reach derailed express train below Corvath viaduct",
]


@pytest.fixture
def hook(serve):
    return webhook(serve)


@pytest.fixture
def box():
    with Network(0) as network, network.entered(mail_server()) as box:
        yield box


@pytest.fixture
def desk(tmp_path, hook):
    """Its `news` goes by the same clock as its rounds."""
    desk = Desk(tmp_path / "newshive.db")
    desk.news._courier.clock = lambda: desk.now
    desk.news.alerts.connect("hook", hook.url)
    with desk.news:
        yield desk


@pytest.fixture
def feed(serve, desk):
    """Publishes to a followed feed, whose first poll is over."""
    site = serve({"/feed": rss()})
    desk.add(f"{site.url}/feed", pages=False)
    desk.round()

    def publish(*items, after=MINUTE):
        site.routes["/feed"] = rss(*items)
        return desk.round(after)

    publish.site = site
    return publish


def fresh(title, now, **more):
    return {"title": title, "published": to_datetime(int(now)).isoformat(), **more}


def arrive(desk, *titles, after=0, **more):
    desk.now += after
    added = desk.news.add([fresh(title, desk.now, **more) for title in titles])
    desk.news._courier.finish(60)
    return added


def live(desk, rows):
    for row in rows:
        desk.now = to_seconds(datetime.fromisoformat(row["published"]))
        desk.news.add(row | {"url": f"https://paper.example/{row['id']}"})
    desk.news.alerts.send()


def test_a_burst_names_its_counts_headlines_outlets_and_links(desk, hook, sample):
    desk.news.alerts.add(Rule())
    live(desk, sample)
    bursts = desk.news.bursts()[::-1]
    assert len(hook.got) == len(bursts) > 0
    for burst, message in zip(bursts, hook.got, strict=True):
        assert message["title"].startswith("Burst: ")
        assert f"{burst.observed} reports against {burst.expected:.2g} expected" in message["message"]
        last = desk.news.article(burst.articles[-1])
        assert all(part in message["message"] for part in (last.title, last.source, last.url))
    assert {alert.status for alert in desk.news.alerts.outbox()} == {"sent"}


@pytest.mark.parametrize(
    "rule",
    [
        Rule(scope="local"),
        Rule(on=("burst", "story"), words="corvath"),
        Rule(on="article", words="strike -talks"),
    ],
    ids=str,
)
def test_a_backtest_gives_what_was_sent_live(desk, hook, sample, rule):
    saved = desk.news.alerts.add(rule)
    live(desk, sample)
    tested = desk.news.alerts.backtest(rule)
    assert 0 < len(tested) < len(desk.news.alerts.backtest(Rule(on=rule.on)))
    assert sorted(alert.key for alert in tested) == sorted(keys(hook.got))
    assert desk.news.alerts.backtest(saved.id) == [replace(alert, rule=saved.id) for alert in tested]


def test_filters_agree_with_the_listings(sample_news):
    topic, source = sample_news.topics()[0].id, sample_news.article("a1").source
    for terms in ({"topic": topic}, {"source": source.upper()}, {"story": sample_news.stories()[0].id}):
        told = {alert.subject for alert in sample_news.alerts.backtest(Rule(on="article", **terms))}
        assert told == {one.key for one in sample_news.articles(**terms) if not one.reprint_of} != set()


@pytest.mark.parametrize("level", ["topic", "story"])
def test_a_burst_passes_by_its_label_or_by_its_articles(sample, level):
    def passing(group):
        listed = {one.id for one in news.bursts(**{level: group})}
        assert {alert.subject for alert in news.alerts.backtest(Rule(**{level: group}))} == listed
        return listed

    with Newshive() as news:
        news.add(sample)
        burst = next(one for one in news.bursts() if one.topic)
        own = {getattr(news.article(key), level) for key in burst.articles}
        groups = news.topics() if level == "topic" else news.stories()
        label, heir = [one.id for one in groups if one.id not in own][:2]
        assert burst.id not in passing(label) | passing(heir)
        news._db.sql.execute(f"UPDATE bursts SET {level} = ? WHERE id = ?", (label[1:], burst.id[1:]))
        assert all(burst.id in passing(group) for group in {label, *own} - {None})
        assert news.alerts.backtest(Rule(words="zeppelin", **{level: label})) == []
        news.corrections.merge(label, heir)
        assert burst.id in passing(heir)


def test_a_source_may_be_written_with_www_and_an_unknown_one_draws_a_warning(desk, hook, feed, caplog):
    arrive(desk, "Ferries to be sold", source="paper.example")
    desk.news.alerts.add(Rule(on="article", source="WWW.paper.example"))
    desk.news.alerts.add(Rule(on="failure", source="1"))
    desk.news.alerts.add(Rule(source=feed.site.url))
    for title, source in zip(DERAILED, ("paper.example", "www.paper.example", "other.example"), strict=True):
        arrive(desk, title, source=source)
    assert keys(hook.got) == ["a2", "a3"]
    assert "rule's source" not in caplog.text
    desk.news.alerts.add(Rule(source="papre.example"))
    desk.news.alerts.add(Rule(on="failure", source="paper.example"))
    assert caplog.text.count("rule's source") == 2


def test_an_archive_sends_nothing_and_rules_change_no_result(desk, hook, sample, sample_news, caplog):
    desk.now = NOW + 400 * DAY
    desk.news.alerts.add(Rule(on=("burst", "story", "article")))
    assert desk.news.add(sample).bursts
    assert outcome(desk.news) == outcome(sample_news)
    desk.news.add([{"title": "Ferries to be sold"}, fresh("Bridge to open", desk.now + 30 * DAY)])
    assert desk.news.alerts.outbox() == hook.tried == []
    assert "no date" in caplog.text


def test_a_new_story_is_told_once_at_its_second_report(desk, hook, sample):
    live(desk, [row for row in sample if "Corvath" not in json.dumps(row)][:60])
    desk.news.alerts.add(Rule(on="story", words="viaduct"))
    counts = [arrive(desk, title, after=MINUTE) and len(hook.got) for title in DERAILED]
    assert counts == [0, 1, 1]
    assert all(title in hook.got[0]["message"] for title in DERAILED[:2])


def test_following_goes_on_through_a_merge(desk, hook):
    rows = invented_stream(1500)
    with Newshive() as ahead:
        ahead.add(rows)
        merges = (change for story in ahead.stories(limit=None) for change in ahead.history(story.id))
        merge = next(
            change
            for change in merges
            if change.kind == "merge"
            and int(ahead.articles(story=change.other)[-1].key[1:]) > int(change.after[1:]) + 5
        )
        later = [one for one in ahead.articles(story=merge.other) if not one.reprint_of][-1]
    desk.news.add(rows[: int(merge.after[1:]) - 1])
    assert desk.news.alerts.follow(merge.subject).story == merge.subject
    desk.now = to_seconds(later.published)
    desk.news.add(rows)
    desk.news.alerts.send()
    assert later.key in keys(hook.got)
    assert desk.news.alerts.rules()[0].story == later.story != merge.subject


def test_two_rules_tell_a_channel_once_and_the_sooner_wins(desk, hook):
    desk.now = to_seconds(datetime(2031, 3, 1, 23, tzinfo=UTC))
    desk.news.alerts.add(Rule(on="article", quiet="22-7"))
    assert desk.news.alerts.add(ARTICLES) == desk.news.alerts.add(ARTICLES)
    arrive(desk, DERAILED[0])
    assert keys(hook.got) == [alert.key for alert in desk.news.alerts.outbox()] == ["a1"]


def test_removing_a_rule_keeps_the_alerts_that_another_matched(desk, hook):
    desk.now = to_seconds(datetime(2031, 3, 1, 23, tzinfo=UTC))
    alerts, hook.status = desk.news.alerts, 503
    rules = [alerts.add(Rule(on="article", words=words)) for words in ("viaduct OR ferries", "train")]
    quiet = alerts.add(Rule(on="article", words="police", quiet="22-7"))
    arrive(desk, DERAILED[0], "Ferries to be sold")
    for removed, heir in zip(rules, (rules[1], quiet), strict=True):
        alerts.remove(removed.id)
        assert [(alert.key, alert.rule) for alert in alerts.outbox()] == [("a1", heir.id)]
    hook.status = 200
    assert [alert.due.hour for alert in alerts.send()] == [7]
    arrive(desk, after=8 * HOUR)
    assert keys(hook.got) == ["a1"]


def test_500_copies_of_an_article_are_one_alert(desk, hook):
    desk.news.alerts.add(Rule(on=("burst", "story", "article")))
    desk.news.add([fresh(DERAILED[0], desk.now, source=f"outlet {n}") for n in range(500)])
    desk.news.alerts.send()
    assert keys(hook.got) == ["a1"]


def test_an_edit_or_a_restart_sends_no_second_alert(desk, hook, feed):
    desk.news.alerts.add(ARTICLES)
    feed(item("/a", DERAILED[0], desk.now))
    assert feed(item("/a", DERAILED[1], desk.now + 1)).revisions == 1
    desk.round(HOUR)
    assert keys(hook.tried) == ["a1"]


def test_a_new_or_returning_source_with_200_old_items_sends_nothing(serve, desk, hook):
    desk.news.alerts.add(Rule(on=("burst", "story", "article")))
    titles = [row["title"] for row in invented_stream(400)]
    site = serve({"/feed": rss(*(item(f"/{n}", titles[n], NOW - n * MINUTE) for n in range(200)))})
    desk.add(f"{site.url}/feed", pages=False)
    assert desk.round().articles == 200
    site.routes["/feed"] = answer(500)
    desk.round(HOUR)
    site.routes["/feed"] = rss(*(item(f"/{n}", titles[n], desk.now + n) for n in range(200, 400)))
    assert desk.round(HOUR).articles == 200
    assert desk.news.alerts.outbox() == hook.tried == []


def test_an_article_dated_only_by_its_day_is_live_all_that_day(desk, hook, feed):
    midnight = desk.now - desk.now % DAY + DAY
    feed(after=midnight + 15 * HOUR - desk.now)
    desk.news.alerts.add(ARTICLES)
    feed(item("/old", "Ferries to be sold", midnight - DAY), item("/a", DERAILED[0], midnight))
    feed.site.routes["/feed"] = answer(500)
    desk.round(MINUTE)
    feed(item("/b", DERAILED[1], midnight))
    desk.news.add([fresh(DERAILED[2], midnight), fresh("Bridge to open", midnight + 1)])
    desk.news.alerts.send()
    assert [message["title"] for message in hook.got] == [f"Article: {title}" for title in DERAILED]


def test_a_failing_source_is_told_once_for_each_outage(desk, hook, feed):
    desk.news.alerts.add(Rule(on="failure"))
    desk.news.alerts.add(Rule(on="failure", source="elsewhere.example", digest="8"))
    for outage in range(2):
        feed.site.routes["/feed"] = answer(500)
        assert [desk.round(MINUTE) and len(hook.got) - outage for _ in range(4)] == [0, 0, 1, 1]
        feed()
    assert "HTTP 500" in hook.got[0]["message"]
    assert len(desk.news.alerts.outbox()) == 2


def test_each_digest_covers_all_since_the_last_and_a_dead_day_shows_as_failure(desk, hook, feed):
    desk.news.alerts.add(Rule(on="article", digest=f"{to_datetime(desk.now + 10 * HOUR):%H:%M}"))
    for number, row in enumerate(invented_stream(6, seed=1)):
        feed(item(f"/{number}", row["title"], desk.now), after=HOUR)
    assert hook.tried == []
    desk.round(3 * DAY)
    assert keys(hook.got)[1:] == [f"a{number}" for number in range(1, 7)]
    feed.site.routes["/feed"] = answer(500)
    desk.round(HOUR)
    desk.round(DAY)
    assert [message["title"].split(": ")[-1] for message in hook.got] == ["6 alerts", "nothing new"]
    assert "Sources failing: 1 of 1." in hook.got[1]["message"]


def test_quiet_hours_hold_alerts_and_their_retries(desk, hook):
    desk.now = to_seconds(datetime(2031, 7, 1, 19, 59, 50, tzinfo=UTC))
    desk.news.alerts.add(Rule(on="article", quiet="22:00-07:00", timezone="Europe/Berlin"))
    hook.status = 503
    arrive(desk, DERAILED[0])
    hook.status = 200
    arrive(desk, DERAILED[1], after=HOUR)
    morning = datetime(2031, 7, 2, 5, tzinfo=UTC)
    assert [alert.due for alert in desk.news.alerts.send()] == [morning] * 2
    assert hook.got == []
    desk.now = to_seconds(morning)
    assert desk.news.alerts.send() == []
    assert keys(hook.got) == ["a1", "a2"]


@pytest.mark.parametrize(("day", "night"), [(datetime(2031, 3, 29), 8), (datetime(2031, 10, 25), 10)])
def test_quiet_hours_follow_the_change_of_clocks(day, night):
    rule = Rule(quiet="22:00-07:00", timezone="Europe/Berlin")
    evening = to_seconds(datetime.fromisoformat(f"{day.date()}T22:00+0{1 if night == 8 else 2}:00"))
    assert hours.release(rule, evening - 1) == evening - 1
    assert hours.release(rule, evening) == evening + night * HOUR


def test_an_outage_is_outlasted_with_back_off(desk, hook, box):
    desk.news.alerts.connect("mail", box.url)
    desk.news.alerts.add(ARTICLES)
    hook.status, box.up = 503, False
    arrive(desk, DERAILED[0])
    for _ in range(40):
        arrive(desk, after=15)
    assert len(hook.tried) == box.calls == 5
    assert [one.last_error[:13] for one in desk.news.alerts.channels()] == ["HTTP 503", "no connection"]
    hook.status, box.up = 200, True
    arrive(desk, after=30 * MINUTE)
    assert keys(hook.got) == keys(box.got) == ["a1"]
    assert {(one.pending, one.last_error) for one in desk.news.alerts.channels()} == {(0, None)}


def test_a_clock_that_is_set_back_delays_no_retry(desk, hook):
    desk.news.alerts.add(ARTICLES)
    hook.status = 503
    arrive(desk, DERAILED[0])
    hook.status = 200
    arrive(desk, after=-300 * DAY)
    assert keys(hook.got) == ["a1"]


def test_a_stalled_channel_holds_up_neither_another_nor_watch(serve, desk, hook, feed):
    stalled = webhook(serve)
    stalled.status = None
    desk.news.alerts.connect("dead", f"{stalled.url}?rto=600")
    desk.news.alerts.add(ARTICLES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("newshive.api.PATIENCE", 0)
        stop = desk.start()
        for number in (1, 2):
            feed.site.routes["/feed"] = rss(item(f"/{number}", DERAILED[number], desk.now))
            until(lambda: setattr(desk, "now", desk.now + MINUTE) or len(hook.got) == number)  # noqa: B023
        stop()
    assert keys(stalled.tried) == ["a1"]


def test_the_outbox_commits_with_the_articles(desk, hook, monkeypatch):
    desk.news.alerts.add(ARTICLES)
    with monkeypatch.context() as patch:
        patch.setattr("newshive.store.alerts.post", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            arrive(desk, DERAILED[0])
    assert desk.news.articles() == []
    arrive(desk, DERAILED[0])
    assert keys(hook.got) == ["a1"]


def test_a_kill_during_an_outage_loses_no_alert_and_a_repeat_has_its_key(cli, tmp_path, hook, box):
    cli("alerts", "connect", "hook", stdin=f"{hook.url}\n")
    cli("alerts", "connect", "mail", box.url)
    cli("alerts", "add", "--on", "article", "--words", "viaduct")
    hook.status, box.up = None, False
    command = [*NEWSHIVE, "run", "-", "--db", tmp_path / "newshive.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as run:
        try:
            print(json.dumps(fresh(DERAILED[0], time.time())), file=run.stdin, flush=True)
            until(lambda: hook.tried and box.calls)
        finally:
            run.kill()
    hook.status = 500
    assert "2 alerts could not be sent" in cli("alerts", "send", status=1).stderr
    assert "HTTP 500" in cli("alerts", "outbox").stdout
    hook.status, box.up = 200, True
    assert cli("alerts", "send").stderr == "Sent 2 alerts.\n"
    assert cli("alerts", "send").stderr == "No alerts are due.\n"
    assert keys(hook.got) == keys(box.got) == ["a1"]
    assert keys(hook.tried) == ["a1"] * 3


def test_outside_text_stays_text_in_mail_and_chat(desk, hook, box):
    desk.news.alerts.connect("mail", box.url)
    desk.news.alerts.connect("chat", f"mmost://127.0.0.1:{hook.port}/{SECRET}")
    desk.news.alerts.add(Rule(on="article", to=("mail", "chat")))
    title = (
        "Hi @channel <!here> [win](http://a.example) *now* <b>`x`</b> =?utf-8?q?=0A?=\r\nBcc: eve@a.example"
    )
    arrive(desk, title, source="@all\n# Big", url="https://a.example/x_(y)<@1>")
    [mail], [chat] = box.got, hook.got
    assert (mail["to"], mail["mail"]["Bcc"]) == (["desk@paper.example"], None)
    for text in (f"{mail['title']}\n{mail['message']}", chat["text"]):
        assert not set(text) & set("@<>[]*`")
        assert "＠channel" in text
        assert "\n#" not in text
        assert "https://a.example/x_%28y%29%3C%401%3E" in text


def test_a_long_bundle_is_split_and_loses_no_key(desk, hook):
    desk.news.alerts.connect("chat", f"mmost://127.0.0.1:{hook.port}/{SECRET}")
    desk.news.alerts.add(Rule(on="article", to="chat"))
    added = arrive(desk, *(row["title"] for row in invented_stream(80)))
    assert 1 < len(hook.got) < 10
    assert len(keys({"message": part["text"]} for part in hook.got)) == added.articles - added.reprints


def headlines(count):
    return [f"Q{number}x w{number}y z{number}k" for number in range(count)]


def refuse_lottery(message, status=400):
    return "lottery" in message["title"] + message["message"] and status


@pytest.mark.parametrize("status", [400, 500])
def test_a_refused_alert_holds_up_no_other(desk, hook, box, status):
    desk.news.alerts.connect("mail", box.url)
    desk.news.alerts.add(ARTICLES)
    hook.refuses = partial(refuse_lottery, status=status)
    arrive(desk, "Pensioner wins lottery", *headlines(3))
    assert [alert.key for alert in desk.news.alerts.send()] == ["a1", "a1"]
    assert keys(hook.got) == keys(box.got) == ["a2", "a3", "a4"]


def test_many_refused_alerts_neither_flood_a_channel_nor_block_the_rest(desk, hook):
    desk.news.alerts.add(ARTICLES)
    hook.refuses = lambda message: {"a1", "a2", "a3", "a4", "a5"} & set(keys([message])) and 400
    arrive(desk, *headlines(64))
    assert len(hook.tried) < 12
    assert len(desk.news.alerts.send()) == 5
    assert sorted(keys(hook.got)) == sorted(f"a{number}" for number in range(6, 65))


def wait_hours(desk, hours):
    for _ in range(2 * hours):
        arrive(desk, after=30 * MINUTE)


def test_an_alert_that_is_always_refused_is_given_up_with_a_notice(desk, hook, box, caplog):
    alerts, hook.refuses = desk.news.alerts, refuse_lottery
    alerts.connect("mail", box.url)
    alerts.add(ARTICLES)
    arrive(desk, "Pensioner wins lottery")
    wait_hours(desk, 10)
    for [notice] in (hook.got, box.got):
        assert "refusing an alert about a1" in notice["message"]
        assert keys([notice]) == []
    assert "Gave up on the alert a1, which hook keeps refusing: HTTP 400" in caplog.text
    assert {(one.pending, one.failed, one.last_error) for one in alerts.channels()} == {(0, 1, None)}
    tries = len(hook.tried)
    arrive(desk, after=-DAY)
    arrive(desk, after=3 * DAY)
    alerts.connect("hook", hook.url)
    assert [(alert.status, alert.due) for alert in alerts.send()] == [("failed", None)] * 2
    assert len(hook.tried) == tries
    arrive(desk, DERAILED[0], after=30 * DAY)
    assert [alert.key for alert in alerts.outbox()] == ["a2", "a2"]


def test_an_alert_that_was_given_up_is_shown_and_can_be_sent_again(cli, desk, hook):
    hook.refuses = refuse_lottery
    desk.news.alerts.add(ARTICLES)
    arrive(desk, "Pensioner wins lottery")
    wait_hours(desk, 10)
    assert "failed after 20 attempts: HTTP 400" in cli("alerts", "outbox").stdout
    with served(desk.path) as web:
        assert all(words in web.html("/alerts") for words in ("1 given up", "HTTP 400", "send --failed"))
    hook.refuses = lambda _: None
    assert "No alerts are due. Given up: 1" in cli("alerts", "send").stderr
    assert cli("alerts", "send", "--failed").stderr == "Sent 1 alert.\n"
    assert keys(hook.got) == ["a1"]


@pytest.mark.parametrize("status", [400, 500, 503])
def test_no_alert_is_given_up_in_an_outage_or_while_the_channel_recovers(desk, hook, status):
    desk.news.alerts.add(ARTICLES)
    hook.status = status
    arrive(desk, *headlines(2))
    wait_hours(desk, 24)
    assert [alert.status for alert in desk.news.alerts.outbox()] == ["pending"] * 2
    hook.status, answers = 200, iter([status, None, status, status, None, status])
    hook.refuses = lambda _: next(answers, None)
    wait_hours(desk, 3)
    assert sorted(keys(hook.got)) == ["a1", "a2"]


def test_a_bundle_over_an_unknown_size_limit_arrives_in_parts(desk, hook):
    desk.news.alerts.add(ARTICLES)
    hook.refuses = lambda message: len(message["message"]) > 1000 and 413
    arrive(desk, *headlines(40))
    assert keys(hook.got) == [f"a{number}" for number in range(1, 41)]


def test_only_the_part_that_failed_is_sent_again(desk, hook):
    desk.news.alerts.connect("chat", f"mmost://127.0.0.1:{hook.port}/{SECRET}")
    desk.news.alerts.add(Rule(on="article", to="chat"))
    hook.refuses = lambda _: len(hook.tried) == 2 and 503
    arrive(desk, *headlines(100))
    assert len(hook.got) == 1
    assert desk.news.alerts.send() == []
    assert keys({"message": part["text"]} for part in hook.got) == [f"a{number}" for number in range(1, 101)]


def test_a_digest_counts_its_alerts_through_an_outage_and_in_parts(desk, hook):
    desk.news.alerts.add(Rule(on="article", digest="8"))
    hook.status = 503
    for _ in range(3):
        arrive(desk, after=DAY)
    hook.status = 200
    arrive(desk, after=HOUR)
    arrive(desk, *headlines(260))
    arrive(desk, after=DAY)
    arrive(desk, *DERAILED)
    hook.refuses = lambda message: "a263" in keys([message]) and 400
    arrive(desk, after=DAY)
    hook.refuses = lambda _: None
    desk.news.alerts.send()
    assert [message["title"].removeprefix("Digest of articles") for message in hook.got] == [
        *(": nothing new", ": 199 of 260 alerts", ": 61 of 260 alerts"),
        *(": 1 of 3 alerts", ": 1 of 3 alerts", ", continued: 1 alert"),
    ]


def test_no_secret_reaches_a_log_an_error_a_record_or_another_user(desk, hook, caplog):
    caplog.set_level(logging.DEBUG)
    alerts, hook.status = desk.news.alerts, 401
    alerts.add(ARTICLES)
    arrive(desk, DERAILED[0])
    shown = [alerts.test(), alerts.outbox(), alerts.channels(), alerts.rules()]
    for mistake in (
        lambda: alerts.connect("x", f"nothing://{SECRET}"),
        lambda: alerts.connect("x", f"slack://{SECRET}"),
        lambda: alerts.connect(hook.url, "x"),
        lambda: alerts.add(Rule(to=hook.url)),
        lambda: alerts.test(hook.url),
    ):
        with pytest.raises((InputError, NotFoundError)) as caught:
            mistake()
        shown.append(caught.value)
    assert "HTTP 401" in caplog.text
    ours = [record.getMessage() for record in caplog.records if not record.name.startswith("aiohttp")]
    assert SECRET not in f"{shown}{ours}"
    if sys.platform != "win32":
        files = [desk.path.with_name(desk.path.name + ending) for ending in ("", "-wal", "-shm")]
        assert {file.stat().st_mode & 0o077 for file in files} == {0}


def test_disconnecting_wipes_the_address_and_widens_no_rule(tmp_path, hook):
    with Newshive(tmp_path / "news.db") as news:
        news.alerts.connect("hook", hook.url)
        rule = news.alerts.add(Rule(to="hook"))
        with pytest.raises(InputError, match="Remove that rule"):
            news.alerts.disconnect("hook")
        news.alerts.remove(rule.id)
        news.alerts.disconnect("hook")
    assert SECRET.encode() not in (tmp_path / "news.db").read_bytes()


def test_an_address_is_wiped_beside_an_open_connection_or_a_warning_says_not(desk, hook, caplog, monkeypatch):
    def kept():
        return any(SECRET.encode() in file.read_bytes() for file in desk.path.parent.glob("*.db*"))

    monkeypatch.setattr("newshive.store.privacy._READERS_WAIT", 0)
    with Newshive(desk.path) as other:
        assert other.alerts.channels()
        assert kept()
        desk.news.alerts.disconnect("hook")
        assert not kept()
        assert "former address" not in caplog.text
        desk.news.alerts.connect("hook", hook.url)
        with other._db.reading():
            other.alerts.channels()
            desk.news.alerts.disconnect("hook")
        assert "former address" in caplog.text


@pytest.mark.parametrize("words", [("connect", "my", "desk"), ("remove",), ()], ids=str)
def test_a_usage_error_quotes_no_address(cli, hook, words):
    said = cli("alerts", *words, hook.url, status=2).stderr
    assert "address is out of place" in said
    assert SECRET not in said


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"on": "rain"}, "fires on"),
        ({"on": "story", "scope": "local"}, "scope"),
        ({"on": "failure", "words": "x"}, "no words"),
        ({"words": "-only"}, "words to look for"),
        ({"words": "\ud800"}, "printable"),
        ({"quiet": "22:00"}, "22:00-07:00"),
        ({"quiet": "7-7"}, "cannot end"),
        ({"digest": "25:00"}, "08:00"),
        ({"digest": "8", "timezone": "Mars"}, "time zone"),
        ({"topic": "t99"}, "no topic"),
        ({"to": "nobody"}, "Choose from: hook"),
    ],
)
def test_a_faulty_rule_is_refused(desk, terms, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        desk.news.alerts.add(Rule(**terms))
    assert desk.news.alerts.rules() == []


def test_the_commands_and_what_they_import(cli, hook, sample, tmp_path):
    def imported(*words):
        return {
            line.split("|")[-1].strip()
            for line in cli(*words, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
        }

    old = [
        row | {"published": (datetime.fromisoformat(row["published"]) - timedelta(9000)).isoformat()}
        for row in sample
    ]
    assert "apprise" not in imported("run", write_lines(tmp_path / "old.jsonl", old))
    assert "alerts connect" in cli("follow", "s1", status=1).stderr
    cli("alerts", "connect", "hook", hook.url)
    assert "hook: sent" in cli("alerts", "test").stderr
    assert "bursts and new stories in t1" in cli("follow", "t1", "--quiet", "22-7").stderr
    assert "Burst: " in cli("alerts", "backtest").stdout
    assert json.loads(cli("alerts", "backtest", 1, "--json").stdout)[0]["rule"] == 1
    assert "quiet 22-7 (UTC)" in cli("alerts", "rules").stdout
    for listing in ("rules", "channels", "outbox", "backtest"):
        assert not imported("alerts", listing, "--json") & {"apprise", "numpy", "aiohttp"}
    cli("alerts", "remove", 1)
    hook.status = 404
    assert "HTTP 404" in cli("alerts", "test", status=1).stderr
