"""Adds sources: by discovery from an address, or as they stand in an OPML file or the starter list."""

import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from newshive.collect import pauses
from newshive.collect.causes import failure
from newshive.collect.network import Network
from newshive.collect.roster import describe, typed_url
from newshive.collect.starter import STARTER
from newshive.dates import find_zone
from newshive.errors import ExtractError, InputError, NewshiveError
from newshive.extract import Subscription, read_opml
from newshive.fetch import Found, discover
from newshive.following import Failure, Subscribed
from newshive.store import sources
from newshive.store.database import Database
from newshive.store.sources import Followed
from newshive.urls import normalise_url, without_password


def subscribe(
    db: Database,
    addresses: Sequence[str | os.PathLike[str] | bytes],
    starter: bool,
    timezone: str | None,
    pages: bool | None,
    delay: float,
    trusted: bool,
) -> Subscribed:
    """Bytes are an OPML document. Only a trusted address may be private, or name a file."""
    if not addresses and not starter:
        raise InputError("Nothing to add. Give a site's address or an OPML file, or try --starter.")
    if timezone is not None:
        find_zone(timezone)
    feeds, typed = list(STARTER if starter else ()), []
    for address in addresses:
        if isinstance(address, bytes):
            feeds += _opml(address, "The file")
        elif trusted and (not isinstance(address, str) or _names_a_file(address)):
            feeds += _opml(_contents(path := Path(address).expanduser()), str(path))
        elif url := typed_url(str(address)):
            typed.append(url)
        else:
            raise InputError(
                f"{without_password(str(address))!r} is neither an http or https address nor an OPML file."
            )

    result = Subscribed([], [], [])
    found: dict[str, tuple[Found, str | None]] = {
        feed.url: (Found(feed.url, "feed", feed.title), None) for feed in feeds
    }
    found |= _discovered(db, dict.fromkeys(typed), delay, trusted, result.failures)
    with db.writing():
        for url, (one, typed_as) in found.items():
            known = sources.at(db, url)
            source = known or Followed(id=sources.next_id(db), url=url, kind=one.kind, title=one.title)
            before = source.typed, source.timezone, source.pages
            source.typed = typed_as if trusted and typed_as else source.typed
            source.timezone = timezone or source.timezone
            source.pages = source.pages if pages is None else pages
            if before != (source.typed, source.timezone, source.pages):
                source.due, source.versions = 0, {}
            sources.save(db, source)
            (result.known if known else result.added).append(describe(source))
    return result


def _names_a_file(address: str) -> bool:
    named = address.lower().endswith(".opml") or os.path.isfile(address)  # noqa: PTH113 (never raises)
    return "://" not in address and named


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}). Check its name.") from None


def _opml(document: bytes, name: str) -> Sequence[Subscription]:
    try:
        feeds = read_opml(document)
    except ExtractError as error:
        raise InputError(f"{name}: {error} To read articles from a file, use `newshive run`.") from None
    if not feeds:
        raise InputError(f"{name} lists no http or https feeds. Export it again from your feed reader.")
    return feeds


def _discovered(
    db: Database, typed: Iterable[str], delay: float, trusted: bool, failures: list[Failure]
) -> dict[str, tuple[Found, str]]:
    found: dict[str, tuple[Found, str]] = {}
    with Network(delay) as network:
        searches = {}
        with db.reading():
            network.fetcher.trust_only([*(typed if trusted else ()), *sources.typed(db)])
            pauses.restore(db, network.fetcher, time.time())
            for url in typed:
                if known := sources.at(db, url):  # so that its settings can be changed while it is down
                    found[url] = Found(url, known.kind, known.title), url
                else:
                    searches[url] = network.start(discover(network.fetcher, url))
        for url, search in searches.items():
            try:
                found |= {normalise_url(one.url) or one.url: (one, url) for one in search.result()}
            except NewshiveError as error:
                failures.append(failure(url, error))
    return found
