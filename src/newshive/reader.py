"""The half of the Python API that only reads."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar, get_args

from newshive import ids
from newshive.briefing.brief import Brief
from newshive.briefing.editor import compile_brief
from newshive.briefing.story import story_profile
from newshive.briefing.topic import topic_profile
from newshive.catalogue import Period, consulting, moment
from newshive.errors import check_choice
from newshive.listing import Listing
from newshive.period import RECENT, When
from newshive.profiles import StoryProfile, TopicProfile
from newshive.records import Article, Burst, Change, Explanation, Growth, Scope, Story, Topic
from newshive.store import articles, bursts, groups, ranking, search
from newshive.store.database import Database
from newshive.store.selection import Page, Selection

G = TypeVar("G", Story, Topic)


class Reader:
    """Listings share their filters.

    `since` and `until` take a date, a time or a duration such as "24h", which counts back from the end of the
    stream. `since=None` and `limit=None` lift those bounds, and `offset` passes over the first records.
    `muted=True` takes in what is muted.

    `as_of` gives the news as it was known at a moment or a `mark`, or once the article with that key arrived.
    """

    _db: Database

    def stories(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        muted: bool = False,
        as_of: When | None = None,
        limit: int | None = 20,
        offset: int = 0,
    ) -> Listing[Story]:
        """The stories with the most independent reports."""
        with consulting(self._db, as_of) as catalogue:
            chosen = catalogue.select(since, until, topic=topic, source=source, muted=muted)
            top = ranking.top_stories(catalogue.view, chosen, Page(limit, offset))
            return _described(Story, catalogue.story, top, chosen, catalogue.period(chosen))

    def topics(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        muted: bool = False,
        as_of: When | None = None,
        limit: int | None = 20,
        offset: int = 0,
    ) -> Listing[Topic]:
        """The topics with the most independent reports."""
        with consulting(self._db, as_of) as catalogue:
            chosen = catalogue.select(since, until, topic=topic, source=source, muted=muted)
            top = ranking.top_topics(catalogue.view, chosen, Page(limit, offset))
            return _described(Topic, catalogue.topic, top, chosen, catalogue.period(chosen))

    def bursts(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        story: str | None = None,
        topic: str | None = None,
        source: str | None = None,
        scope: Scope | None = None,
        largest: bool = False,
        muted: bool = False,
        as_of: When | None = None,
        limit: int | None = 20,
        offset: int = 0,
    ) -> Listing[Burst]:
        """The newest bursts or, with `largest`, those that drew the most reports."""
        check_choice(scope, (*get_args(Scope), None), "scope")
        local = None if scope is None else scope == "local"
        with consulting(self._db, as_of) as catalogue:
            chosen = catalogue.select(since, until, story, topic, source, muted)
            found = bursts.selected(catalogue.view, chosen, local, largest, Page(limit, offset))
            return Listing(Burst, map(catalogue.burst, found), *map(moment, catalogue.period(chosen) or ()))

    def growth(
        self,
        since: When,
        *,
        only: Literal["new", "grown"] | None = None,
        topic: str | None = None,
        source: str | None = None,
        muted: bool = False,
        as_of: When | None = None,
        limit: int | None = 20,
        offset: int = 0,
    ) -> Listing[Growth]:
        """What is new and what grew since a moment or a `mark`: the stories that gained the most reports.

        It goes by when articles arrived, so one that came late counts although its date is older.
        """
        check_choice(only, ("new", "grown", None), "kind of growth")
        new = None if only is None else only == "new"
        with consulting(self._db, as_of) as catalogue:
            chosen = catalogue.select(topic=topic, source=source, muted=muted)
            first = catalogue.first_since(since)
            found = (
                Growth(catalogue.story(number, chosen), now - before, not before)
                for number, before, now in groups.gainers(
                    catalogue.view, first, chosen, new, Page(limit, offset)
                )
            )
            return Listing(Growth, found)

    def brief(
        self,
        since: When = "24h",
        *,
        topics: str | Sequence[str] = (),
        as_of: When | None = None,
        limit: int | None = 6,
    ) -> Brief:
        """What is bursting, what is new and what grew since a moment or a `mark`, `limit` stories of each.

        The `topics`, and those that alert rules follow, each get a section of their own.
        """
        with consulting(self._db, as_of) as catalogue:
            asked = [topics] if isinstance(topics, str) else topics
            return compile_brief(catalogue, since, asked, Page(limit).limit)

    def articles(
        self,
        *,
        since: When | None = None,
        until: When | None = None,
        story: str | None = None,
        topic: str | None = None,
        source: str | None = None,
        as_of: When | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing[Article]:
        """Articles in the order in which they were added, muted or not."""
        with consulting(self._db, as_of) as catalogue:
            chosen = catalogue.select(since, until, story, topic, source)
            return Listing(Article, articles.selected(catalogue.view, chosen, Page(limit, offset)))

    def search(
        self,
        words: str,
        *,
        since: When | None = None,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        as_of: When | None = None,
        limit: int | None = 20,
        offset: int = 0,
    ) -> Listing[Article]:
        """The newest articles with all the words. `"a phrase"`, `prefix*`, `-not` and `a OR b` work too."""
        match, page = search.expression(words), Page(limit, offset)
        search.catch_up(self._db)
        with consulting(self._db, as_of) as catalogue:
            view, chosen = catalogue.view, catalogue.select(since, until, topic=topic, source=source)
            return Listing(Article, articles.at(view, search.find(view, match, chosen, page)))

    def prepare_search(self) -> None:
        """Index the latest articles now, so that the next search need not."""
        search.catch_up(self._db)

    def get(self, id: str, *, as_of: When | None = None) -> Article | Story | Topic | Burst:
        """Whatever the id names. A merged story's or topic's id leads to its successor."""
        kind, _ = ids.parse(id)
        found: Article | Story | Topic | Burst = getattr(self, kind)(id, as_of=as_of)
        return found

    def article(self, key: str, *, as_of: When | None = None) -> Article:
        with consulting(self._db, as_of) as catalogue:
            return articles.at(catalogue.view, [catalogue.position(key)])[0]

    def story(self, id: str, *, as_of: When | None = None) -> Story:
        with consulting(self._db, as_of) as catalogue:
            return catalogue.story(catalogue.current(id, "story"), Selection())

    def topic(self, id: str, *, as_of: When | None = None) -> Topic:
        with consulting(self._db, as_of) as catalogue:
            return catalogue.topic(catalogue.current(id, "topic"), Selection())

    def story_profile(self, id: str, *, as_of: When | None = None) -> StoryProfile:
        """A story's lead, coverage curve, outlets, reprints, names and places."""
        with consulting(self._db, as_of) as catalogue:
            return story_profile(catalogue, catalogue.current(id, "story"))

    def topic_profile(
        self, id: str, *, since: When | None = None, until: When | None = None, as_of: When | None = None
    ) -> TopicProfile:
        """A topic's stories over time, its key turns and the topics that are related to it."""
        with consulting(self._db, as_of) as catalogue:
            chosen = catalogue.select(since, until, topic=id, muted=False)
            return topic_profile(catalogue, catalogue.current(id, "topic"), chosen)

    def burst(self, id: str, *, as_of: When | None = None) -> Burst:
        number = ids.number(id, "burst")
        with consulting(self._db, as_of) as catalogue:
            for found in bursts.numbered(catalogue.view, range(number, number + 1)):
                return catalogue.burst(found)
            raise catalogue.missing("burst", id)

    def history(self, id: str, *, as_of: When | None = None) -> Listing[Change]:
        """The merges and splits that made a story or topic, oldest first."""
        level = "topic" if ids.parse(id)[0] == "topic" else "story"
        with consulting(self._db, as_of) as catalogue:
            return Listing(Change, catalogue.history(level, catalogue.current(id, level)))

    def explain(self, key: str, *, as_of: When | None = None) -> Explanation:
        """Why an article is in its story."""
        with consulting(self._db, as_of) as catalogue:
            return catalogue.explanation(catalogue.position(key))


def _described(
    kind: type[G],
    describe: Callable[[int, Selection, Period], G],
    top: list[int],
    chosen: Selection,
    shown: Period,
) -> Listing[G]:
    return Listing(kind, (describe(number, chosen, shown) for number in top), *map(moment, shown or ()))
