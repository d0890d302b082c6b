import json
import os
import random
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import settings

from newshive import Newshive
from newshive.demo import SAMPLE
from newshive.methods import METHODS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")

START = datetime(2031, 1, 6, tzinfo=UTC)
NEWSHIVE = [sys.executable, "-m", "newshive"]


@pytest.fixture(scope="session")
def data():
    """The folder of evaluation data, which is not part of the project."""
    if not (folder := os.environ.get("NEWSHIVE_DATA")):
        pytest.skip("NEWSHIVE_DATA does not name a folder of evaluation data")
    return Path(folder).resolve(strict=True)


@pytest.fixture(params=list(METHODS))
def method(request):
    return request.param


@pytest.fixture(scope="session")
def sample():
    return [json.loads(line) for line in SAMPLE.read_bytes().splitlines()]


@pytest.fixture(scope="session")
def sample_db(sample, tmp_path_factory):
    """For tests that only read."""
    path = tmp_path_factory.mktemp("sample") / "news.db"
    with Newshive(path) as news:
        news.add(sample)
    return path


@pytest.fixture
def sample_news(sample_db):
    with Newshive(sample_db) as news:
        yield news


@pytest.fixture
def cli(tmp_path):
    def call(*words, stdin=None, status=0, **environment):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEWSHIVE_")}
        done = subprocess.run(
            [*NEWSHIVE, *map(str, words)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf8",
            env=inherited | environment,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return call


@pytest.fixture
def serve():
    """Starts `web_support.site`s on another thread, for tests that block."""
    from web_support import site

    from newshive.collect.network import Network

    with Network(0) as network, ExitStack() as stack:
        yield lambda routes, ssl=None: stack.enter_context(network.entered(site(routes, ssl)))


def invented_word(chance):
    return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(3)) + "k"


def invented_stream(count, per_day=200, seed=0):
    """Headlines in an invented language, on events that come and go inside a few lasting subjects."""
    chance = random.Random(seed)

    def words(number):
        return [invented_word(chance) for _ in range(number)]

    filler, subjects = words(3000), [[word.title() for word in words(3)] for _ in range(8)]
    events = [(chance.choice(subjects), words(6)) for _ in range(12)]
    rows = []
    for number in range(count):
        if chance.random() < 0.08:
            events[chance.randrange(len(events))] = (chance.choice(subjects), words(6))
        subject, own = events[min(chance.randrange(12), chance.randrange(12))]
        title = chance.sample(subject, 2) + chance.sample(own, 4) + chance.sample(filler, 2)
        if chance.random() < 0.3:
            title = chance.sample(filler, 8)
        chance.shuffle(title)
        title = rows[-1]["title"] if rows and chance.random() < 0.05 else " ".join(title)
        published = START + timedelta(days=number / per_day)
        rows.append(
            {
                "id": f"{seed}-{number}",
                "title": title,
                "source": f"outlet {number % 7}",
                "published": published.isoformat(timespec="seconds"),
            }
        )
    return rows


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf8")
    return path


def outcome(news):
    """All that was decided, for comparing two runs."""
    return list(news.articles()), list(news.bursts(since=None, limit=None))
