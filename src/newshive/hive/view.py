"""Reads the graph of articles and story words from the store, whichever method organised it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from newshive import ids
from newshive.catalogue import Catalogue, moment
from newshive.script import headline
from newshive.store import articles, groups, hive, ranking
from newshive.store.database import Database
from newshive.store.selection import Page, Selection
from newshive.store.view import View
from newshive.swarming import Edge, Graph, HiveView, Node, Turn

_ARTICLE_SHARE = 0.7
"""Of a bounded graph's nodes. The rest are for story words and then for links' targets."""
_NODES_A_STORY = 15


def view(catalogue: Catalogue, chosen: Selection, limit: int) -> HiveView:
    db, shown = catalogue.view.db, graph(catalogue, chosen, limit)
    return HiveView(shown.nodes, shown.edges, hive.dances(db), tuple(map(turn, hive.turns(db))))


def turn(tasks: hive.StoredTurn) -> Turn:
    return Turn(tasks[0], moment(tasks[1]), *tasks[2:])


def graph(catalogue: Catalogue, chosen: Selection, limit: int | None = None) -> Graph:
    """With a limit, the latest articles of the leading stories, and what most of them lead to."""
    known, db = catalogue.view, catalogue.view.db
    found = (
        articles.selected(known, chosen)
        if limit is None
        else articles.at(known, _leading(known, chosen, limit))
    )
    nodes = {
        article.key: Node(
            id=article.key,
            kind="article",
            label=headline(article.title, article.text),
            story=article.story,
            topic=article.topic,
            published=article.published,
            url=article.url,
        )
        for article in found
    }
    others, edges = (
        _foraged(db, nodes) if hive.last_article(db) else _labelled(catalogue, nodes.values(), chosen)
    )
    neighbours = defaultdict(list)
    for edge in edges:
        neighbours[edge.target].append(nodes[edge.source])
    others.sort(key=lambda node: (node.kind != "word", -len(neighbours[node.id])))
    for node in others[: None if limit is None else limit - len(nodes)]:
        story, topic = Counter((one.story, one.topic) for one in neighbours[node.id]).most_common(1)[0][0]
        nodes[node.id] = replace(node, story=story, topic=topic)
    return Graph(tuple(nodes.values()), tuple(edge for edge in edges if edge.target in nodes))


def _leading(known: View, chosen: Selection, limit: int) -> list[int]:
    latest_first = [
        sorted(groups.members(known, replace(chosen, story=story)).positions, reverse=True)
        for story in ranking.top_stories(known, chosen, Page(1 + limit // _NODES_A_STORY))
    ]
    in_turn = filter(None, chain.from_iterable(zip_longest(*latest_first)))
    return sorted(islice(in_turn, round(limit * _ARTICLE_SHARE)))


def _foraged(db: Database, shown: dict[str, Node]) -> tuple[list[Node], list[Edge]]:
    """What the agents found."""
    pages = hive.pages_of(db, (ids.number(key, "article") for key in shown))
    targets = hive.unvisited(db, {target for page in pages for target in page.links})
    names = {page.number: ids.article_key(page.article) for page in pages}
    names |= {page.number: f"u{page.number}" for page in targets}

    def edges_of(page: hive.StoredPage) -> Iterator[Edge]:
        own = names[page.number]
        yield from (Edge(own, names[target], "hyperlink", 1.0) for target in page.links if target in names)
        yield from (Edge(own, f"w:{word}", "relevance", weight) for word, weight in page.words.items())
        for other, _, weight in page.ties:
            if other < page.number and other in names:
                yield Edge(own, names[other], "shared word", weight)

    words = dict.fromkeys(word for page in pages for word in page.words)
    others = [_word(word, hive.popularity(db, word)) for word in words]
    others += (
        Node(id=names[page.number], kind="unvisited", label=page.label, story=None, topic=None, url=page.url)
        for page in targets
    )
    return others, [edge for page in pages for edge in edges_of(page)]


def _labelled(
    catalogue: Catalogue, shown: Iterable[Node], chosen: Selection
) -> tuple[list[Node], list[Edge]]:
    """Without agents, a story's words lead to those of its headlines that hold them."""
    by_story: defaultdict[str | None, list[Node]] = defaultdict(list)
    for node in shown:
        by_story[node.story].append(node)
    words, edges = dict[str, Node](), list[Edge]()
    for story, members in by_story.items():
        if story and len(members) > 1:
            for word in catalogue.story(ids.number(story, "story"), chosen).words:
                if holders := _holding(word, members):
                    node = words.setdefault(word.casefold(), _word(word, len(holders) / len(members)))
                    edges += (Edge(holder.id, node.id, "relevance", 1.0) for holder in holders)
    return list(words.values()), edges


def _holding(word: str, nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if word.casefold() in node.label.casefold()]


def _word(word: str, popularity: float | None) -> Node:
    return Node(id=f"w:{word}", kind="word", label=word, story=None, topic=None, popularity=popularity)
