"""A small sample of invented news. Every place, person, outlet and event in it is fictional."""

from pathlib import Path

from newshive.api import Newshive
from newshive.records import Added

SAMPLE = Path(__file__).with_name("sample.jsonl")


def load(news: Newshive) -> Added:
    """Crawl the sample from loopback and let agents roam it, unless the database holds other news."""
    from newshive.demo._crawl import crawl
    from newshive.demo._swarm import roam

    added = crawl(news, SAMPLE)
    roam(news._db)
    return added
