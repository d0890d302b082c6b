"""Draws what `watch` finds: stories and bursts as results, and the state of things as messages."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from rich.text import Text

from newshive import Burst, Failure, Newshive, Story, Update, Watched
from newshive.cli.terminal import console, say
from newshive.script import headline
from newshive.wording import counted, rounded, tamed

_STORIES, _CITED, _EXAMPLES = 10, 4, 3
_INDENT = " " * 7
_BUSY, _STEADY, _QUIET = timedelta(seconds=30), timedelta(minutes=10), timedelta(hours=1)
"""The time between tallies: while a backlog is worked off, while articles come in, and while none do."""


class Ticker:
    def __init__(self, news: Newshive) -> None:
        self._news = news
        self._untold = Watched()
        self._unread: Counter[str] = Counter()
        self._tallied: datetime | None = None
        self._unread_hour: int | None = None
        self._day = ""
        self._all_failing = False

    def show(self, update: Update) -> None:
        at = f"{update.time:%H:%M}"
        if (update.stories or update.grown or update.bursts) and self._day != (
            day := f"{update.time:%A %d %B %Y}"
        ):
            self._day = day
            console().print(day, style="bold")
        _stories(at, ("new  ", "green"), update.stories)
        _stories(at, ("grows", "yellow"), update.grown)
        for burst in update.bursts:
            self._burst(at, burst)
        _failures(at, update.failures)
        if update.recovered:
            which = (
                update.recovered[0] if len(update.recovered) == 1 else f"{len(update.recovered):,} sources"
            )
            say(f"{at}  Answering again: {which}", "green")
        if update.all_failing and not self._all_failing:
            say(
                f"{at}  Every source is failing. Check the network; `newshive sources` has each error.", "red"
            )
        self._all_failing = update.all_failing
        self._tally(update)

    def conclude(self, watched: Watched, stopped: bool) -> None:
        self._tell_unread()
        say(f"{'Stopped' if stopped else 'Done'}: {_summary(watched)}.", "red" if watched.all_failing else "")

    def _burst(self, at: str, burst: Burst) -> None:
        scope = f"in {burst.topic}" if burst.scope == "local" else "in all news"
        note = f"{burst.observed} reports against {rounded(burst.expected)} expected, {scope}"
        _line(at, ("BURST", "bold red"), burst.id, (burst.title, "bold"), note)
        for article in map(self._news.article, burst.articles[-_CITED:]):
            words = _plain(f"{article.source or ''}: {headline(article.title, article.text)}")
            link = tamed(f"  {article.url or ''}")
            console().print(Text.assemble(_INDENT, words, (link, "dim")), soft_wrap=True)

    def _tally(self, update: Update) -> None:
        untold = self._untold
        untold.articles += update.articles
        untold.revisions += update.revisions
        untold.foraged += update.foraged
        untold.sources, untold.failing, untold.waiting = update.sources, update.failing, update.waiting
        self._unread.update(failure.cause for failure in update.unread)
        self._tallied = self._tallied or update.time - _BUSY * bool(update.waiting)
        gap = _BUSY if update.waiting > _STORIES else _STEADY if untold.articles else _QUIET
        if update.time - self._tallied >= gap:
            say(f"{update.time:%H:%M}  {_summary(untold)}", "red" if untold.all_failing else "dim")
            if self._unread and update.time.hour != self._unread_hour:  # A paywall would be in every tally.
                self._unread_hour = update.time.hour
                self._tell_unread()
            self._untold, self._tallied = Watched(), update.time

    def _tell_unread(self) -> None:
        if self._unread:
            causes = "; ".join(f"{cause} ({count:,})" for cause, count in self._unread.most_common())
            pages = counted(self._unread.total(), "page")
            say(f"{_INDENT}{pages} gave no article, so any title and summary were kept: {causes}", "yellow")
            self._unread.clear()


def _summary(watched: Watched) -> str:
    parts = [counted(watched.articles, "new article")]
    if watched.foraged:
        parts.append(f"{watched.foraged:,} found by foraging")
    if watched.revisions:
        parts.append(counted(watched.revisions, "edit"))
    if watched.waiting:
        parts.append(f"{counted(watched.waiting, 'page')} still to fetch")
    if watched.failing:
        parts.append(f"{watched.failing:,} of {counted(watched.sources, 'source')} failing")
    return ", ".join(parts)


def _stories(at: str, kind: tuple[str, str], stories: list[Story]) -> None:
    for story in stories[:_STORIES]:
        note = f"{counted(story.reports, 'report')}, {counted(story.sources, 'outlet')}"
        _line(at, kind, story.id, (story.title, ""), note)
    if rest := stories[_STORIES:]:
        console().print(f"{_INDENT}and {counted(len(rest), 'smaller story')}", style="dim")


def _line(at: str, kind: tuple[str, str], id: str, title: tuple[str, str], note: str) -> None:
    parts = (
        (f"{at}  ", "dim"),
        kind,
        (f" {id:<5} ", "cyan"),
        (_plain(title[0]), title[1]),
        (f"  {note}", "dim"),
    )
    console().print(Text.assemble(*parts), soft_wrap=True)


def _failures(at: str, failures: list[Failure]) -> None:
    by_cause = defaultdict(list)
    for failure in failures:
        by_cause[failure.cause].append(failure)
    for cause, alike in sorted(by_cause.items(), key=lambda pair: -len(pair[1])):
        say(f"{at}  {counted(len(alike), 'source')} failing: {cause}", "yellow")
        for failure in alike[:_EXAMPLES]:
            say(_INDENT + _plain(f"{failure.address}: {failure.message}"), "dim")
        if rest := alike[_EXAMPLES:]:
            say(f"{_INDENT}and {len(rest):,} more", "dim")


def _plain(text: str) -> str:
    return tamed(" ".join(text[:400].split()))
