"""Shows and removes sources."""

from newshive.catalogue import moment
from newshive.collect import pace
from newshive.errors import NotFoundError
from newshive.following import Source
from newshive.store import sources
from newshive.store.database import Database
from newshive.store.sources import Followed
from newshive.urls import normalise_url, outlet_of, path_of, without_password


def describe(source: Followed) -> Source:
    rate = pace.items_a_day(source)
    return Source(
        id=source.id,
        url=source.url,
        kind=source.kind,
        title=source.title,
        timezone=source.timezone,
        pages=bool(source.pages),
        status="failing" if source.failures else "new" if source.last_success is None else "ok",
        items_a_day=rate and round(rate, 1),
        last_success=moment(source.last_success),
        last_failure=moment(source.last_failure),
        last_error=source.error,
        cause=source.cause,
        failures=source.failures,
        next_poll=moment(source.due or None),
    )


def typed_url(text: str) -> str | None:
    """People leave out the scheme."""
    return normalise_url(text if "://" in text else f"https://{text.strip()}")


def remove(db: Database, name: str) -> list[Source]:
    with db.writing():
        named = _named(sources.every(db), name)
        if not named:
            raise NotFoundError(
                f"There is no source {without_password(name)}. `newshive sources` lists them."
            )
        for source in named:
            sources.remove(db, source.id)
    return list(map(describe, named))


def _named(every: list[Followed], name: str) -> list[Followed]:
    if name.isdecimal() or not (url := typed_url(name)):
        return [source for source in every if str(source.id) == name]
    if not path_of(url):
        return [
            one for one in every if outlet_of(url) in (outlet_of(one.url), outlet_of(one.typed or one.url))
        ]
    return [one for one in every if one.url == url] or [one for one in every if one.typed == url]
