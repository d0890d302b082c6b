"""Writes down what each poll and each look at a page found. The caller holds the transaction.

A source's validators are stored together with its items, so a stop at any moment loses none of them.
"""

from dataclasses import replace

from newshive.alerts.posting import post_failure
from newshive.collect import likeness, pace, pauses, versions
from newshive.collect.causes import failure
from newshive.collect.visits import Looked, Polled
from newshive.extract import Entry, NotArticle, Page
from newshive.following import Failure, Update
from newshive.moments import to_datetime
from newshive.store import links, revisions, sources
from newshive.store.database import Database
from newshive.store.links import Fields, Link
from newshive.store.sources import Followed
from newshive.urls import outlet_of


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._told: dict[int, str] = {}
        self._update = Update(time=to_datetime(0))

    def take_update(self, now: int) -> Update:
        """What has been noted since the last call."""
        update, self._update = self._update, Update(time=to_datetime(now))
        update.time = to_datetime(now)
        return update

    def note_poll(self, source: Followed, result: Polled | BaseException, now: int) -> None:
        pause = 0
        if isinstance(result, BaseException):
            failed, pause = failure(source.url, result), pauses.remember(self._db, result, now)
            if self._told.get(source.id) != failed.cause:
                self._told[source.id] = failed.cause
                self._update.failures.append(failed)
            source.last_failure, source.cause, source.error = now, failed.cause, failed.message
            source.failures += 1
            post_failure(self._db, source, now)
        else:
            if result.entries is not None:
                # Of two entries with one address, a feed's first is its newest.
                distinct = {versions.key(entry, source): entry for entry in reversed(result.entries)}
                times = [self._note_entry(source, key, entry, now) for key, entry in distinct.items()]
                source.items, source.items_since = pace.output(times, now)
            if result.moved_to and not sources.at(self._db, result.moved_to):
                links.rename(self._db, source.url, result.moved_to)
                source.url = result.moved_to
            if source.failures:
                self._told.pop(source.id, None)
                self._update.recovered.append(source.url)
            source.title, source.versions = source.title or result.title, result.versions
            source.last_success, source.failures = now, 0
        source.due = now + max(pace.poll_interval(source), pause)
        sources.save(self._db, source)

    def note_look(self, source: Followed, link: Link, result: Looked | BaseException, now: int) -> None:
        pause, unread = 0, None
        if isinstance(result, BaseException):
            unread, pause = failure(link.key, result), pauses.remember(self._db, result, now)
        elif (page := result.page) and page.not_article:
            unread = Failure(link.key, page.not_article.value, f"The page is {page.not_article}.")
            if page.not_article is NotArticle.PAYWALL:
                self._note_paywall(link, page)
        elif page and likeness.is_notice(page, self._known(link)):
            unread = Failure(link.key, "unrelated to its headline", "The page is unrelated to its headline.")
        else:
            link.etag, link.last_modified = result.validators.etag, result.validators.last_modified
            if page:
                self._note_page(source, link, page, now)
        if unread and link.looked is None:
            self._update.unread.append(unread)
        # However old an article is, a page that could not be had is tried again.
        missed = isinstance(result, BaseException) and link.read is None
        due = pace.next_look(link.seen, link.seen if missed else link.changed, now)
        link.looked, link.due, link.ready = now, due and max(due, now + pause), link.draft is not None
        links.save(self._db, link)

    def note_find(self, source: Followed, url: str, result: Looked | BaseException, now: int) -> None:
        """A page that foraging chose becomes one of the source's items, if it is a dated article on its site.

        Menus lead to pages such as "About us", which read like articles and have no date.
        """
        if isinstance(result, BaseException):
            pauses.remember(self._db, result, now)
            return
        page = result.page
        if not page or page.not_article or not page.published or page.outlet != outlet_of(url):
            return
        if links.keyed(self._db, url) is None:
            self._note_entry(source, url, Entry(url=url, outlet=page.outlet), now)
            link = links.keyed(self._db, url)
            assert link
            # Foraging looks where a story is rising, so older finds would raise bursts of its own making.
            link.backfill = now - page.published > pace.FRESH_FIND
            self.note_look(source, link, result, now)
            self._update.foraged += 1

    def _note_entry(self, source: Followed, key: str, entry: Entry, now: int) -> int:
        """Returns the item's time."""
        link, rank = links.keyed(self._db, key), versions.rank(entry, source)
        seen = link.seen if link else now
        fields = versions.said(entry, seen, source.timezone)
        time: int = fields["published"] or min(entry.updated or seen, seen)
        listed = versions.marks(fields) | {"updated": entry.updated}
        if link is None:
            url = versions.address(entry)
            fetched = bool(url and source.pages)
            link = Link(
                key=key,
                canonical=key,
                url=url,
                source=source.id,
                rank=rank,
                seen=now,
                backfill=pace.is_backfill(source, fields["published"], now),
                changed=time,
                listed=listed,
                draft=fields | {"id": entry.id, "url": entry.url, "source": entry.outlet, "extra": None},
                ready=not fetched,
                due=now if fetched else None,
            )
        elif (listed != link.listed) if link.source == source.id else (rank > link.rank):
            edited = link.source == source.id
            edits = versions.edits(fields, link.listed)
            if link.read is not None:
                # Only the outlet may overrule its page, and never with a summary.
                edits = edits | {"text": None} if edited and rank >= versions.OWN else {}
            self._edit(link, edits, now)
            if link.url and source.pages and (edited or link.looked is None):
                link.due = now if link.looked is None else pace.look_after_edit(seen, link.looked, now)
            elif link.draft and not source.pages:
                link.ready = True
            link.source, link.rank, link.listed = source.id, rank, listed
        else:
            return time
        links.save(self._db, link)
        return time

    def _note_page(self, source: Followed, link: Link, page: Page, now: int) -> None:
        if link.canonical == link.key != page.url and self._is_taken(page):
            page = replace(page, url=link.key)
        if link.read is not None and page.url != link.canonical:
            return  # The address now leads to another article.
        fields = versions.said(page, link.seen, source.timezone)
        if link.read is None:
            edits = versions.filled_out(self._known(link), fields, link.rank >= versions.OWN)
        else:
            edits = versions.edits(fields, link.read)
        if link.draft:
            link.draft |= {"url": page.url, "source": page.outlet, "extra": versions.extra(page)}
            link.changed = edits.get("published") or link.changed
        self._edit(link, edits, now)
        link.canonical, link.read = page.url or link.key, versions.marks(fields)

    def _note_paywall(self, link: Link, page: Page) -> None:
        """Under the item's own headline, a paywall still tells which article it is."""
        if link.draft and page.url and link.read is None:
            claims = [link, *links.claiming(self._db, page.url)]
            if all(likeness.same_title(page, self._known(one)) for one in claims):
                link.canonical = page.url
                link.draft |= {"url": page.url, "source": page.outlet}

    def _is_taken(self, page: Page) -> bool:
        """A faulty template gives many articles one canonical address, such as their section's."""
        holder = links.read_as(self._db, page.url or "")
        return holder is not None and likeness.is_another(page, self._known(holder))

    def _known(self, link: Link) -> Fields:
        return link.draft or revisions.shown(self._db, link.article or 0)

    def _edit(self, link: Link, edits: Fields, now: int) -> None:
        if link.draft:
            link.draft |= {name: value for name, value in edits.items() if value}
            link.ready = link.ready or link.looked is not None
        elif link.article and revisions.revise(self._db, link.article, edits, now):
            link.changed = now
            self._update.revisions += 1
