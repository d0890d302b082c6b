"""The detector, on invented streams in which it is known what happened."""

import math
import random
from datetime import timedelta

import pytest
from conftest import START, invented_stream, invented_word

from newshive import InputError, Newshive
from newshive.course import Counts, phase

QUAKE = [
    "Strong earthquake shakes Velmora coast",
    "Velmora earthquake topples harbour cranes",
    "Rescuers search rubble after Velmora earthquake",
    "Tsunami warning follows earthquake off Velmora",
    "Velmora hospitals fill with earthquake victims",
    "Earthquake cuts power across Velmora province",
    "Army airlifts tents to Velmora earthquake zone",
    "Velmora airport shut by earthquake damage",
]


def at(hours):
    return START + timedelta(hours=hours)


def steady(days, per_day, subjects, seed=0, outlets=20):
    """Subjects that each keep their share, with quiet nights and weekends."""
    chance = random.Random(seed)
    filler = [invented_word(chance) for _ in range(4000)]
    own = [[invented_word(chance) for _ in range(10)] for _ in range(subjects)]
    shares = [1 / (rank + 3) for rank in range(subjects)]
    hours = []
    while len(hours) < days * per_day:
        hour = chance.uniform(0, 24 * days)
        if chance.random() < (1 + 0.8 * math.sin(math.tau * hour / 24)) / (4.5 if hour % 168 > 120 else 1.8):
            hours.append(hour)
    return [
        {
            "title": " ".join(chance.sample(chance.choices(own, shares)[0], 4) + chance.sample(filler, 4)),
            "published": at(hour),
            "source": f"outlet {chance.randrange(outlets)}",
        }
        for hour in sorted(hours)
    ]


def event(titles, hour, gap=0.2, source=None):
    return [
        {"title": title, "published": at(hour + gap * number), "source": source or f"outlet {number}"}
        for number, title in enumerate(titles)
    ]


def fed(*parts, **settings):
    news = Newshive(**settings)
    news.add(sorted((row for part in parts for row in part), key=lambda row: row["published"]))
    return news


def every_burst(news):
    return list(news.bursts(since=None, limit=None))


@pytest.mark.parametrize(("per_day", "subjects"), [(30, 8), (300, 12), (700, 400)])
def test_a_steady_stream_has_under_one_burst_a_week(per_day, subjects):
    with fed(steady(28, per_day, subjects)) as news:
        assert not news.overview().learning
        assert len(every_burst(news)) < 4


@pytest.mark.parametrize("outlets", [1, 500])
def test_one_event_is_one_burst_with_a_start_a_peak_and_an_end(outlets):
    source = "outlet 0" if outlets == 1 else None
    quake = event(QUAKE[:2], 100, 0.5, source) + event(QUAKE[2:7], 101.6, 0.1, source)
    with fed(steady(7, 100, 30, outlets=outlets), quake, event(QUAKE[7:], 105, source=source)) as news:
        (burst,) = every_burst(news)
        assert (burst.scope, burst.reports, burst.end) == ("global", 8, at(105))
        assert at(100) <= burst.start <= at(101.6) <= burst.peak <= at(102)
        assert {"Velmora", "earthquake"} <= set(burst.words)
        (then,) = news.bursts(as_of=at(103))
        assert (then, then.reports, then.end) == (burst, 7, None)
        later = [news.burst(burst.id, as_of=at(hour)) for hour in (110, 115)]
        assert [(one.ongoing, one.end) for one in later] == [(True, None), (False, None)]
        phases = [news.story(burst.story, as_of=at(hour)).phase for hour in (103, 115, 165)]
        assert phases == ["bursting", "new", "fading"]


def test_a_new_turn_bursts_locally_while_its_topic_is_loud():
    chance = random.Random(1)
    angles = [invented_word(chance) for _ in range(300)]
    loud = [f"Velmora earthquake {' '.join(chance.sample(angles, 3))}" for _ in range(200)]
    turn = [
        "Plutonium leaks from Velmora reactor",
        "Velmora reactor crew flees plutonium leak",
        "Engineers fight plutonium leak at reactor in Velmora",
        "Plutonium from Velmora reactor reaches river",
        "Velmora widens evacuation around plutonium reactor",
        "Reactor operator admits plutonium leak after Velmora earthquake",
        "Farmers near Velmora reactor fear plutonium",
    ]
    with fed(steady(7, 100, 30), event(loud, 60, 0.4), event(turn, 130, 0.1)) as news:
        (burst,) = (burst for burst in every_burst(news) if "plutonium" in burst.title.lower())
        assert burst.scope == "local"
        assert news.topic(burst.topic).reports > 100


def test_a_stream_dated_only_by_the_day_can_burst():
    rows = steady(10, 60, 30) + event(QUAKE, 24 * 8 + 3)
    with fed([row | {"published": row["published"].date()} for row in rows]) as news:
        (burst,) = every_burst(news)
        assert (burst.detected, "Velmora" in burst.title) == (at(24 * 8), True)


def test_a_quiet_feed_can_burst():
    with fed(steady(10, 8, 30, outlets=1), event(QUAKE[:6], 241, source="outlet 0")) as news:
        (burst,) = every_burst(news)
        assert "Velmora" in burst.title


def test_the_baseline_outlasts_an_outage():
    later = [row | {"published": row["published"] + timedelta(days=16)} for row in steady(6, 600, 30)[-400:]]
    with fed(steady(5, 600, 30), later, event(QUAKE, 21 * 24 + 9)) as news:
        assert ["Velmora" in burst.title for burst in every_burst(news)] == [True]


def test_a_weekly_fixture_bursts_only_the_first_time_and_lets_no_noise_in():
    clubs = ["Arden", "Brill", "Corby", "Dunmore", "Elmet", "Frome", "Garth", "Hythe"]
    verbs = ["beat", "hold", "stun", "edge", "crush", "deny", "sink", "rout"]
    chance, saturdays = random.Random(0), []
    for week in range(5):
        titles = [f"League football: {' {} '.join(chance.sample(clubs, 2)).format(verb)}" for verb in verbs]
        saturdays += event(titles, 168 * week + 137)
    with fed(steady(35, 80, 30), saturdays) as news:
        assert [burst.detected.date() for burst in every_burst(news)] == [at(137).date()]


def test_rewrites_of_one_item_are_no_burst():
    tails = ["", " - agency", ": officials", ", witnesses say", " on Friday", " before dawn", " (video)"]
    rewrites = [
        f"UPDATE {n + 1}-Strong earthquake shakes Velmora coast{tail}" for n, tail in enumerate(tails)
    ]
    with fed(steady(7, 100, 30), event(rewrites, 100, 0.1, "outlet 0")) as news:
        assert every_burst(news) == []


def test_the_daily_number_is_kept_and_holds(tmp_path):
    rows = invented_stream(6000, per_day=300)
    with fed(rows) as plenty, Newshive(tmp_path / "few.db", bursts_per_day=1) as few:
        few.add(rows[:10])
        assert len(every_burst(plenty)) > 2 * 20
    with Newshive(tmp_path / "few.db") as few, fed(rows, bursts_per_day=1) as unbroken:
        few.add(rows[10:])
        assert few.overview().bursts_per_day == 1
        assert 0.3 * 20 < len(every_burst(few)) < 1.3 * 20
        assert every_burst(few) == every_burst(unbroken)


def test_a_changed_daily_number_survives_reopening(tmp_path):
    rows, found = invented_stream(3000, per_day=300), []
    for name, cuts in (("once", [3000]), ("twice", [2000, 3000])):
        with Newshive(tmp_path / name, bursts_per_day=1) as news:
            news.add(rows[:1500])
        for cut in cuts:
            with Newshive(tmp_path / name, bursts_per_day=30) as news:
                news.add(rows[:cut])
                bursts = every_burst(news)
        found.append(bursts)
    assert found[0] == found[1] != []


@pytest.mark.parametrize("number", [0, -1, 1e6, math.nan])
def test_an_unusable_daily_number_is_refused(number):
    with pytest.raises(InputError, match="Bursts per day cannot be"):
        Newshive(bursts_per_day=number)


def test_it_says_that_it_is_learning(cli, tmp_path):
    rows = steady(3, 100, 30)
    with Newshive(tmp_path / "newshive.db") as news:
        news.add(rows[:20])
        assert "still learning" in cli("bursts").stderr
        news.add(rows[20:])
        assert (news.overview().learning, news.overview(as_of="a20").learning) == (False, True)
        assert "still learning" not in cli("bursts").stderr


@pytest.mark.parametrize(
    ("story", "stream", "expected"),
    [
        ((20, 15), (100, 300), "growing"),
        ((10, 30), (100, 300), "steady"),
        ((2, 30), (20, 300), "steady"),  # a Sunday
        ((2, 3), (100, 300), "steady"),  # too few to tell
        ((2, 40), (100, 300), "fading"),
        ((0, 2), (100, 300), "fading"),
    ],
)
def test_a_phase_follows_the_share_of_the_stream(story, stream, expected):
    assert phase(Counts(*story), Counts(*stream), 9 * 86400, 9 * 86400, bursting=False) == expected


def test_a_young_story_does_not_grow_against_the_days_before_it_began():
    assert phase(Counts(20, 20), Counts(100, 400), 2 * 86400, 9 * 86400, bursting=False) == "steady"
