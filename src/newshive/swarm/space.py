"""The graph of pages and story words, as far as it has been explored (section 3.4)."""

from collections import defaultdict

from newshive.script import headline
from newshive.swarm.reading import Reading, Terms, read, terms
from newshive.swarm.words import Word


class Page:
    """An article, a page of another kind, or a link's target that has not been fetched."""

    __slots__ = (
        *("backlinks", "fetched", "heading", "label", "links", "number", "position", "reading", "ties"),
        *("url", "validators", "words"),
    )

    def __init__(self, number: int, url: str | None, label: str) -> None:
        self.number, self.url, self.label = number, url, label
        self.heading: Terms = terms(label)
        """Of its label: its title or, until that is known, the text of the link to it."""
        self.reading: Reading | None = None
        """Only an article has one."""
        self.position: int | None = None
        self.fetched: int | None = None
        self.validators: tuple[str | None, str | None] = (None, None)
        self.links: list[Page] = []
        self.backlinks: list[Page] = []
        self.words: dict[Word, float] = {}
        self.ties: dict[Page, tuple[Word, float]] = {}

    @property
    def is_node(self) -> bool:
        """Front and section pages are left out of the graph: they link all stories to each other."""
        return bool(self.reading or not self.fetched)


class Space:
    def __init__(self, alpha: float) -> None:
        self.alpha = alpha
        self.pages: list[Page] = []
        self.articles: list[Page] = []
        self.by_url: dict[str, Page] = {}
        self.words: dict[Terms, Word] = {}
        self.holders: defaultdict[str, list[Page]] = defaultdict(list)
        """The articles with each term in their title or, if they have none, in their lead."""
        self.changed: set[int] = set()
        """The numbers of the pages that differ from their stored copies."""

    def add(self, url: str | None, label: str) -> Page:
        page = Page(len(self.pages), url, label)
        self.pages.append(page)
        self.changed.add(page.number)
        if url:
            self.by_url.setdefault(url, page)
        return page

    def page_at(self, url: str, label: str = "") -> Page:
        page = self.by_url.get(url) or self.add(url, label)
        if not page.reading and len(label) > len(page.label):  # One link says "More", another the headline.
            page.label, page.heading = label, terms(label)
            self.changed.add(page.number)
        return page

    def word(self, spelling: str) -> Word:
        key = terms(spelling)
        return self.words.get(key) or self.words.setdefault(key, Word(spelling))

    def write(self, page: Page, title: str, text: str) -> None:
        """Makes the page an article, or edits it. Edges that the new text does not bear out go."""
        before, reading = page.reading, read(title, text)
        if before is None:
            self.articles.append(page)
        known = set(before.title or before.lead) if before else ()
        page.label, page.reading, page.heading = headline(title, text), reading, reading.title or reading.lead
        for term in dict.fromkeys(page.heading):
            if term not in known:
                self.holders[term].append(page)
        weighed = {word: word.relevance(reading) for word in page.words}
        page.words = {word: relevance for word, relevance in weighed.items() if relevance > self.alpha}
        for other, (word, _) in list(page.ties.items()):
            del page.ties[other], other.ties[page]
            self.tie(page, other, word)
            self.changed.add(other.number)
        self.changed.add(page.number)

    def link(self, page: Page, targets: list[Page]) -> None:
        before, page.links = set(page.links), [one for one in dict.fromkeys(targets) if one is not page]
        if page.reading:
            for target in before.difference(page.links):
                target.backlinks = [source for source in target.backlinks if source is not page]
            for target in page.links:
                if target not in before:
                    target.backlinks.append(page)
        self.changed.add(page.number)

    def mark(self, page: Page, word: Word, relevance: float) -> None:
        if word not in page.words:
            page.words[word] = relevance
            self.changed.add(page.number)

    def tie(self, page: Page, other: Page, word: Word) -> None:
        """Two articles keep their strongest tie."""
        weight = min(page.words.get(word, 0), other.words.get(word, 0))
        if weight > (page.ties[other][1] if other in page.ties else 0) and page is not other:
            page.ties[other] = other.ties[page] = word, weight
            self.changed.update((page.number, other.number))
