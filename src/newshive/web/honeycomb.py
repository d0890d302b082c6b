"""Lays out the hive's graph: a cell for each story, with its articles in a ring around its title."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice
from textwrap import wrap

from newshive.swarming import Edge, Graph, Node

_SIDE = 104
_RING, _OUTER_RING = 72, 83
_COLUMNS = 5
_WORDS, _LINE = 3, 13
_TITLE_LINES, _TITLE_WIDTH = 3, 21
_WIDTH = _SIDE * math.sqrt(3)

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Cell:
    story: str | None
    outline: str
    title: str
    heading: list[tuple[str, Point]]
    """The lines of the title that fit."""
    words: list[tuple[Node, Point]]
    dots: list[tuple[Node, Point]]


@dataclass(frozen=True, slots=True)
class Comb:
    width: float
    height: float
    cells: list[Cell]
    lines: list[tuple[Edge, Point, Point, bool]]
    """Each with whether it stays inside one cell."""


def lay_out(graph: Graph, titles: Mapping[str | None, str]) -> Comb:
    """A story that is not in `titles` goes by the headline of one of its articles."""
    by_story: defaultdict[str | None, list[Node]] = defaultdict(list)
    for node in graph.nodes:
        by_story[node.story].append(node)
    stories = sorted(by_story.values(), key=len, reverse=True)
    topics = [nodes[0].topic for nodes in stories]
    stories.sort(key=lambda nodes: topics.index(nodes[0].topic))  # so that a topic's cells touch
    centres = list(islice(_centres(), len(stories)))
    cells = [
        _cell(nodes, titles.get(nodes[0].story, nodes[0].label), centre)
        for nodes, centre in zip(stories, centres, strict=True)
    ]
    places = {node.id: (point, cell) for cell in cells for node, point in (*cell.words, *cell.dots)}
    lines = []
    for edge in graph.edges:
        if edge.source in places and edge.target in places:
            (start, one), (end, other) = places[edge.source], places[edge.target]
            lines.append((edge, start, end, one is other))
    height = max((y for _, y in centres), default=0) + _SIDE
    return Comb(round(_WIDTH * (_COLUMNS + 0.5)), height, cells, lines)


def _centres() -> Iterator[Point]:
    """Row by row, there and back."""
    for row in count():
        for column in range(_COLUMNS)[:: -1 if row % 2 else 1]:
            yield round(_WIDTH * (column + 0.5 + row % 2 / 2), 1), _SIDE * (1 + 1.5 * row)


def _cell(nodes: list[Node], title: str, centre: Point) -> Cell:
    def around(share: float, radius: float) -> Point:
        angle = share * math.tau
        return round(centre[0] + radius * math.sin(angle), 1), round(centre[1] - radius * math.cos(angle), 1)

    words = sorted((node for node in nodes if node.kind == "word"), key=lambda node: -(node.popularity or 0))
    words = words[:_WORDS]
    lines = wrap(title, _TITLE_WIDTH, max_lines=_TITLE_LINES, placeholder="…")
    top = centre[1] - _LINE * (len(lines) + len(words) - 1) / 2
    dots = []
    for kind, radius in (("article", _RING), ("unvisited", _OUTER_RING)):
        ring = [node for node in nodes if node.kind == kind]
        dots += [(node, around(at / len(ring), radius)) for at, node in enumerate(ring)]
    return Cell(
        nodes[0].story,
        " ".join("{},{}".format(*around(corner / 6, _SIDE - 3)) for corner in range(6)),
        title,
        [(line, (centre[0], top + _LINE * at)) for at, line in enumerate(lines)],
        [(word, (centre[0], top + _LINE * at)) for at, word in enumerate(words, len(lines))],
        dots,
    )
