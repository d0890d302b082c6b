"""The words that recruit agents: those of growing stories, and those that the user follows."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import lru_cache

from newshive.catalogue import consulting
from newshive.errors import NotFoundError
from newshive.moments import HOUR
from newshive.store import alerts, articles, search
from newshive.store.database import Database
from newshive.store.selection import Selection
from newshive.swarm.reading import candidates

_LATELY = 6 * HOUR
_MOST_REPORTS, _WORDS_A_STORY = 2000, 4

_candidates = lru_cache(maxsize=2 * _MOST_REPORTS)(candidates)


def rising_words(db: Database, now: int) -> dict[str, float]:
    """What the latest reports of a story share. A word weighs more, up to 1, the more of them hold it."""
    with consulting(db) as catalogue:
        view, lately = catalogue.view, Selection(since=now - _LATELY, muted=False)
        reports = view.placements("position, story", lately, "report AND story")
        stories = dict(sorted(db.sql.execute(f"SELECT * FROM {reports}", lately.parameters))[-_MOST_REPORTS:])
        sizes = Counter(stories.values())
        stories = {position: story for position, story in stories.items() if sizes[story] > 1}
        headlines = articles.headlines(view, stories)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for story, headline in zip(stories.values(), headlines, strict=True):
        counts[story].update(dict.fromkeys(_candidates(headline), 1))
    rising: dict[str, float] = {}
    for story, own in counts.items():
        for word, count in own.most_common(_WORDS_A_STORY):
            if count > 1:
                rising[word] = max(rising.get(word, 0), count / (sizes[story] + 2))
    return rising


def followed_words(db: Database) -> list[str]:
    """What the alert rules look for, and the leading words of the stories and topics that they follow."""
    words: list[str] = []
    with consulting(db) as catalogue:
        for rule in (saved.rule for saved in alerts.rules(db)):
            words += search.sought(rule.words or "")
            for level, describe in (("story", catalogue.story), ("topic", catalogue.topic)):
                if id := getattr(rule, level):
                    with suppress(NotFoundError):  # A rule can outlive its story in a rebuilt database.
                        words += describe(catalogue.current(id, level), Selection()).words[:2]
    return words
