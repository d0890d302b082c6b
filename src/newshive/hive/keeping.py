"""Keeps the graph in memory in step with its stored copy."""

from newshive.store import hive
from newshive.store.database import Database
from newshive.swarm.space import Page, Space
from newshive.urls import normalise_url


def load(db: Database, alpha: float) -> Space:
    space, stored = Space(alpha), hive.pages(db)
    pages = [space.add(row.url, row.label) for row in stored]
    articles = {row.article: page for row, page in zip(stored, pages, strict=True) if row.article}
    for row, page in zip(stored, pages, strict=True):
        page.position, page.fetched, page.validators = row.article, row.fetched, (row.etag, row.last_modified)
        page.words = {space.word(word): relevance for word, relevance in row.words.items()}
        page.ties = {pages[other]: (space.word(word), weight) for other, word, weight in row.ties}
    for position, url, title, text, _ in hive.texts(db):
        if position in articles:
            space.write(articles[position], title, text)
            if url:
                space.by_url[url] = articles[position]
    for row, page in zip(stored, pages, strict=True):
        space.link(page, [pages[target] for target in row.links])
    for spelling, relevance, visits in hive.words(db):
        word = space.word(spelling)
        word.relevance_sum, word.visits = relevance, visits
    space.changed.clear()
    return space


def take_in(db: Database, space: Space) -> list[Page]:
    """Adds the articles that are logged and not in the graph yet, and returns them."""
    added = []
    for position, given, title, text, links in hive.texts(db, hive.last_article(db)):
        url = given and normalise_url(given)
        page = space.by_url.get(url or "")
        if page is None or page.position:  # Two rows of an archive may have one address.
            page = space.add(url, "")
        page.position = position
        space.write(page, title, text)
        targets = (normalise_url(link) for link in links if isinstance(link, str))
        space.link(page, [space.page_at(target) for target in targets if target])
        added.append(page)
    return added


def save(db: Database, space: Space) -> None:
    """The caller holds the transaction."""
    pages = [space.pages[number] for number in sorted(space.changed)]
    for page in pages:
        hive.save_page(
            db,
            hive.StoredPage(
                number=page.number,
                url=page.url,
                label=page.label,
                article=page.position,
                fetched=page.fetched,
                etag=page.validators[0],
                last_modified=page.validators[1],
                links=[target.number for target in page.links],
                words={word.spelling: relevance for word, relevance in page.words.items()},
                ties=[(other.number, word.spelling, weight) for other, (word, weight) in page.ties.items()],
            ),
        )
    words = {word for page in pages for word in page.words}
    hive.save_words(db, ((word.spelling, word.relevance_sum, word.visits) for word in words))
    space.changed.clear()
