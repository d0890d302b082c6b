"""How agents move through the graph, and what they leave in it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from random import Random
from typing import Literal

from newshive.swarm.agents import Agent
from newshive.swarm.reading import candidates
from newshive.swarm.space import Page, Space
from newshive.swarm.words import Word

_GLANCES = 8
"""How many of a page's links an agent reads, so that no page makes a turn dear."""

Access = Literal["ready", "awaited", "barred"]
"""A page can be read now, is on its way, or needs a request that its host has no room for."""


class Roaming:
    """A `Meadow` in which agents follow links, and shared words where links give out."""

    def __init__(self, space: Space, chance: Random, reach: Callable[[Page], Access] | None = None) -> None:
        """`reach` fetches a page if that is due. Without it, only articles can be visited."""
        self._space, self._draw, self._reach = space, chance.random, reach
        self._tried: defaultdict[Word, int] = defaultdict(int)
        """How many of its holders each word has been carried to."""
        self.unscouted: list[Page] = []
        """Articles that no candidate has been drawn from. They come first."""

    def scout(self, agent: Agent) -> None:
        space, waiting = self._space, self.unscouted
        for _ in range(_GLANCES if space.pages else 0):
            if waiting:
                at = int(self._draw() * len(waiting))
                page, waiting[at] = waiting[at], waiting[-1]
                waiting.pop()
                if page.words:
                    continue
            else:
                page = space.pages[int(self._draw() * len(space.pages))]
            if found := candidates(page.label):
                agent.take_up(space.word(found[int(self._draw() * len(found))]), page)
                agent.goal = page
                return
        agent.take_up(None, None)

    def visit(self, agent: Agent, word: Word) -> float | None:
        for page in [agent.goal] if agent.goal else self._ways(agent.place, word):
            access = self._reach(page) if self._reach else "ready" if page.reading else "barred"
            if access == "awaited":
                agent.goal = page
                return None
            if access == "ready":
                agent.goal, agent.place = None, page
                if page.reading:
                    return self._evaluate(agent, word, page, word.relevance(page.reading))
                return None
        agent.goal = None
        return None

    def _ways(self, here: Page, word: Word) -> Iterator[Page]:
        """Where an agent would go, the best first."""
        space, draw, first = self._space, self._draw, word.terms[0]
        near = self._glance(here.links) + self._glance(here.backlinks)
        for page in near:
            if first in page.heading and word not in page.words and not page.reading:
                yield page
        for page in near:
            if first in page.heading and word not in page.words and page.reading:
                yield page
        holders = space.holders.get(first, ())
        while (tried := self._tried[word]) < len(holders):
            self._tried[word] = tried + 1
            if word not in holders[tried].words:
                yield holders[tried]
        if near:
            at = int(draw() * len(near))
            yield from near[at:] + near[:at]
        anywhere = space.articles or space.pages
        yield anywhere[int(draw() * len(anywhere))]

    def _glance(self, links: list[Page]) -> list[Page]:
        if len(links) <= _GLANCES:
            return links
        start = int(self._draw() * (len(links) + _GLANCES - 1)) - _GLANCES + 1
        return links[max(0, start) : start + _GLANCES]

    def _evaluate(self, agent: Agent, word: Word, page: Page, relevance: float) -> float:
        if relevance > self._space.alpha:
            self._space.mark(page, word, relevance)
            if agent.anchor:
                self._space.tie(page, agent.anchor, word)
            agent.anchor = page
        return relevance
