"""The articles that a crawl has read, on their way into the graph and the log."""

from collections.abc import Iterator

from newshive import extract
from newshive.collect import versions
from newshive.collect.filing import fetched_row
from newshive.rows import Row
from newshive.script import headline
from newshive.store.links import Fields
from newshive.swarm.space import Page, Space


class Harvest:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._drafts: list[tuple[Page, Fields, int]] = []
        """The articles read since the last were taken, and when."""

    def add(self, page: Page, found: extract.Page, now: int) -> None:
        url = found.url or page.url or ""
        holder = self._space.by_url.get(url)
        if holder and holder.reading and holder is not page:
            if holder.label == headline(found.title, found.text):
                return  # It is another way to an article that is in the graph.
            url = page.url or ""  # A faulty template gives many articles one canonical address.
        self._space.by_url[url] = page
        self._space.write(page, found.title, found.text)
        draft = {"id": None, "url": url, "source": found.outlet, "extra": versions.extra(found)}
        self._drafts.append((page, versions.said(found, now) | draft, now))

    def take(self) -> list[tuple[Page, Row]]:
        rows, self._drafts = list(self._rows()), []
        return rows

    def _rows(self) -> Iterator[tuple[Page, Row]]:
        """Each with its links in the graph, which a rebuild has only the log to learn from."""
        canonical = {page: url for url, page in self._space.by_url.items()}
        for page, draft, seen in self._drafts:
            own = {target.url: target for target in page.links}
            links = [url for url in draft["extra"]["links"] if url not in own]
            links += (canonical.get(target, url) for url, target in own.items() if target.is_node)
            extra = draft["extra"] | {"links": links}
            yield page, fetched_row(draft["url"], draft | {"extra": extra}, seen, True)
