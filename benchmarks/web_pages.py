"""Score page extraction, and time it beside trafilatura: python benchmarks/web_pages.py DATA_FOLDER"""

import gzip
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean
from typing import Any

from newshive.extract import Page, extract_page

Sample = tuple[bytes, dict[str, Any]]


def load(data: Path) -> list[Sample]:
    folder = data / "web" / "pages"
    golds = map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines())
    return [(gzip.decompress((folder / gold["file"]).read_bytes()), gold) for gold in golds]


def overlap(found: str, expected: str) -> tuple[float, float]:
    """Precision and recall of 4-word shingles. Finding nothing scores 0 on both."""
    ours, theirs = _shingles(found), _shingles(expected)
    shared = (ours & theirs).total()
    return shared / (ours.total() or 1), shared / (theirs.total() or 1)


def body_f1(texts: list[str], samples: list[Sample], half: str) -> float:
    pairs = zip(texts, samples, strict=True)
    scores = [overlap(text, gold["text"]) for text, (_, gold) in pairs if gold["file"].startswith(half)]
    precision, recall = map(mean, zip(*scores, strict=True))
    return 2 * precision * recall / (precision + recall)


def right_day(page: Page, gold: dict[str, Any]) -> bool:
    expected = datetime.fromisoformat(gold["published"])
    found = page.published and datetime.fromtimestamp(page.published, expected.tzinfo or UTC).date()
    return found == expected.date()


def right_opening(page: Page, gold: dict[str, Any]) -> bool:
    """Whether the first paragraph is the body's first, which comes after any standfirst."""
    return _alike(page.first_paragraph, (gold.get("paragraphs") or gold["text"].strip().split("\n"))[0])


def right_lead(page: Page, gold: dict[str, Any]) -> bool:
    """As `right_opening`, but without asking whether the text's first paragraph is a standfirst."""
    first = gold["text"].strip().split("\n")[0]
    return right_opening(page, gold) or _alike(page.first_paragraph, first)


def score(samples: list[Sample]) -> dict[str, float]:
    pages = [(extract_page(html, gold["url"]), gold) for html, gold in samples]
    texts = [page.text for page, _ in pages]
    return {
        "body F1, aeb": body_f1(texts, samples, "aeb"),
        "body F1, fundus": body_f1(texts, samples, "fundus"),
        "right day": mean(right_day(page, gold) for page, gold in pages if gold["published"]),
        "right first paragraph": mean(right_opening(page, gold) for page, gold in pages),
        "right first paragraph, a standfirst allowed": mean(right_lead(page, gold) for page, gold in pages),
        "right title": mean(_alike(page.title, gold["title"]) for page, gold in pages if gold["title"]),
        "taken for an article": mean(page.not_article is None for page, _ in pages),
    }


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)) if words)


def _alike(found: str, expected: str) -> bool:
    return SequenceMatcher(None, found, " ".join(expected.split()), autojunk=False).ratio() >= 0.9


def main() -> None:
    import trafilatura

    samples = load(Path(sys.argv[1]))
    for name, value in score(samples).items():
        print(f"{name}: {value:.3f}")
    extractors: dict[str, Callable[[bytes, str], str]] = {
        "newshive": lambda html, url: extract_page(html, url).text,
        "trafilatura": lambda html, url: trafilatura.extract(html, url) or "",
    }
    spent = dict.fromkeys(extractors, 0.0)
    texts: dict[str, list[str]] = {name: [] for name in extractors}
    # Page by page in turn, so that both meet the same load on the machine.
    for html, gold in samples:
        for name, extract in extractors.items():
            start = time.process_time()
            texts[name].append(extract(html, gold["url"]))
            spent[name] += time.process_time() - start
    for name, seconds in spent.items():
        halves = ", ".join(f"{half} {body_f1(texts[name], samples, half):.3f}" for half in ("aeb", "fundus"))
        print(f"{name}: {len(samples) / seconds:.0f} pages/s; body F1 {halves}")
    print(f"speed against trafilatura: {spent['trafilatura'] / spent['newshive']:.1f} times")


if __name__ == "__main__":
    main()
