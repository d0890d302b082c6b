"""A small sample of invented news. Every place, person, outlet and event in it is fictional."""

import json
from pathlib import Path

from newshive.api import Newshive
from newshive.errors import InputError
from newshive.records import Added

SAMPLE = Path(__file__).with_name("sample.jsonl")


def load(news: Newshive) -> Added:
    """Add the sample, unless the database holds other news, whose clock the sample's dates would move."""
    rows = [json.loads(line) for line in SAMPLE.read_bytes().splitlines()]
    titles = {row["title"] for row in rows}
    if any(article.title not in titles for article in news.articles(limit=len(rows) + 1)):
        raise InputError(
            "This database holds real articles, and the demo's are invented. Give the demo another --db."
        )
    return news.add(rows)
