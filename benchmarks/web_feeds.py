"""Score feed reading: python benchmarks/web_feeds.py DATA_FOLDER"""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from newshive.dates import read_web_date
from newshive.extract import Entry, extract_feed
from newshive.urls import normalise_url


def score_feeds(data: Path) -> dict[str, bool]:
    """For each feed with expected entries, whether their number, titles, links and times are all right."""
    folder = data / "web" / "feeds"
    results = {}
    for gold in _lines(folder / "gold.jsonl"):
        if (expected := gold["entries"]) is not None:
            found = extract_feed((folder / gold["file"]).read_bytes()).entries
            results[gold["file"]] = len(found) == len(expected) and all(map(_is_right, found, expected))
    return results


def score_dates(data: Path) -> dict[str, list[str]]:
    results: dict[str, list[str]] = {"right": [], "unread": [], "wrong": []}
    for gold in _lines(data / "web" / "feeds" / "dates.jsonl"):
        found = read_web_date(gold["input"], UTC)
        outcome = "unread" if found is None else "right" if found == _seconds(gold["utc"]) else "wrong"
        results[outcome].append(gold["input"])
    return results


def _is_right(entry: Entry, gold: dict[str, Any]) -> bool:
    """A field that the expected entry leaves null is not compared."""
    return (
        (not gold["title"] or entry.title == " ".join(gold["title"].split()))
        and (not gold["link"] or entry.url == normalise_url(gold["link"]))
        and (not gold["published"] or entry.published == _seconds(gold["published"]))
    )


def _seconds(iso: str) -> int:
    return int(datetime.fromisoformat(iso).timestamp())


def _lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


if __name__ == "__main__":
    feeds = score_feeds(Path(sys.argv[1]))
    print(f"feeds right: {sum(feeds.values())} of {len(feeds)}; not:", *(f for f in feeds if not feeds[f]))
    for outcome, dates in score_dates(Path(sys.argv[1])).items():
        print(f"dates {outcome}: {len(dates)}", "" if outcome == "right" else dates)
