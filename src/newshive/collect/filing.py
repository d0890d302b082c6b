"""Moves finished drafts into the log.

A draft is dropped only after its article is stored, and its digest keeps a second attempt from doubling it.
"""

from collections.abc import Callable, Iterable

import orjson
from xxhash import xxh3_128_digest

from newshive.catalogue import consulting
from newshive.following import Update
from newshive.records import Added
from newshive.rows import Row
from newshive.store import groups, links, log, revisions
from newshive.store.database import Database
from newshive.store.links import Fields, Link
from newshive.store.selection import Selection

Organise = Callable[[Iterable[Row]], Added]
_SIZES = (2, 5, 10, 20, 50, 100, 200, 500, 1000)
"""A story is told of when its reports reach each of these."""


def digest_of(canonical: str) -> bytes:
    return xxh3_128_digest(f"fetched {canonical}".encode())


def file_drafts(
    db: Database, organise: Organise, restate: Callable[[Row], Row], update: Update, now: int
) -> None:
    """Adds what came of it to `update`."""
    with db.reading():
        drafts = [(restate(_row(link, link.draft)), link) for link in links.ready(db) if link.draft]
        # Hosts answer in any order, and stories are best found in the order of publication.
        drafts.sort(key=lambda pair: (pair[0].published or pair[1].seen, pair[0].digest, -len(pair[0].text)))
        fresh = [row for row, link in drafts if (row.title or row.text) and not _position(db, row, link)]
    if not drafts:
        return
    added = organise(fresh) if fresh else Added(0)
    unclaimed = set(range(added.first_position, added.first_position + added.articles))
    with db.writing():
        for row, link in drafts:
            if not links.keyed(db, link.key):  # Its source was removed meanwhile.
                continue
            link.ready = False
            if position := _position(db, row, link):
                if position not in unclaimed:
                    update.duplicates += 1
                    update.revisions += _join(db, row, link, position, now)
                unclaimed.discard(position)
                link.article, link.draft = position, None
            links.save(db, link)
    update.articles, update.bursts = added.articles, added.bursts
    if added.articles:
        _note_stories(db, added.first_position, update)


def _note_stories(db: Database, first_position: int, update: Update) -> None:
    with consulting(db) as catalogue:
        gainers = groups.gainers(catalogue.view, first_position, Selection(muted=False))
        for number, before, now in sorted(gainers, key=lambda gainer: (-gainer[2], gainer[0])):
            if any(before < size <= now for size in _SIZES):
                told = update.stories if before < _SIZES[0] else update.grown
                told.append(catalogue.story(number, Selection()))


def _row(link: Link, draft: Fields) -> Row:
    return fetched_row(link.canonical, draft, link.seen, link.backfill)


def fetched_row(canonical: str, draft: Fields, seen: int, backfill: bool) -> Row:
    extra = {name: value for name, value in (draft["extra"] or {}).items() if value}
    fields: Fields = draft | {"extra": orjson.dumps(extra).decode() if extra else None}
    return Row(digest_of(canonical), **fields, seen=seen, backfill=backfill)


def _position(db: Database, row: Row, link: Link) -> int:
    # An article that was logged before its page was read has the digest of its link.
    other = links.logged_as(db, link.canonical)
    return (other and other.article) or log.position_of(db, row.digest)


def _join(db: Database, row: Row, link: Link, position: int, now: int) -> bool:
    """Makes a link one more way to a stored article, and returns whether it brought a revision."""
    other = links.logged_as(db, link.canonical)
    if other and other.due:
        link.due = None
    if link.read is None:
        link.read = {}
        return False
    if other and other.read is None:
        other.read = {}  # Its summary must not come back over the page's text.
        links.save(db, other)
    return revisions.revise(db, position, {"text": row.text}, now)
