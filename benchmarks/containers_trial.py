"""Runs the containers organiser over labelled threads a day at a time, and measures it as its paper does."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Literal, NamedTuple

from newshive import Containers, Layout
from newshive.evaluation.measures import purity
from newshive.features import Extractor
from newshive.moments import DAY
from newshive.organise.containers import ContainersOrganiser
from newshive.organise.protocol import Batch
from newshive.organise.screen import Screen
from newshive.read import label_of, read_paths

THREADS = ("egypt", "libya", "syria", "bpoil")
PAPER = Containers(topics=5, stories=2, global_delta=0.2, local_delta=0.3, global_sigma=200, local_sigma=100)
"""Table 2, with the first row of Table 3."""

LEAST_PURITY = 0.85
MOST_LOSS = 0.05
"""Against re-clustering every day."""

Strategy = Literal["never", "daily", "overflow"]


class Stream(NamedTuple):
    days: list[Batch]
    threads: list[str | None]
    """Of each article. They are kept apart from what the organiser gets."""


@dataclass
class Trial:
    """The lists have an item for each day with news, from the one on which the window first fills."""

    purity: list[float] = field(default_factory=list)
    """Size-weighted, over the window. An article in the global container counts for its nearest topic."""
    unweighted: list[float] = field(default_factory=list)
    """The paper's: the mean over the topics, without the global container."""
    one_group: list[float] = field(default_factory=list)
    """What putting the whole window into one topic would score."""
    container: list[int] = field(default_factory=list)
    reorganisations: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    """Processor time in the organiser."""


def read_stream(data: Path) -> Stream:
    layout = Layout(label="gold")
    labelled = (
        (row, label_of(json.loads(row.extra or "{}"), layout))
        for row in read_paths([data / "topics/threads.jsonl.gz"], layout, print, lambda _: None)
    )
    chosen = [(row, thread) for row, thread in labelled if thread in THREADS]
    extractor, screen, days, position = Extractor(), Screen(), [], 1
    for _, group in groupby((row for row, _ in chosen), lambda row: (row.published or 0) // DAY):
        rows = list(group)
        days.append(screen.admit(position, extractor.extract(rows), [row.published for row in rows]))
        position += len(rows)
    return Stream(days, [thread for _, thread in chosen])


def run(stream: Stream, settings: Containers, strategy: Strategy = "overflow") -> Trial:
    if strategy != "overflow":  # With a δ of 0 nothing is novel, so each article joins its nearest story.
        settings = replace(settings, global_delta=0, local_delta=0)
    organiser, trial = ContainersOrganiser(settings), Trial()
    for day in stream.days:
        started = time.process_time()
        organiser.place(day)
        full = organiser.memory.seen >= settings.window
        if full and strategy == "daily":
            organiser.hierarchy.reorganise_globally()
            trial.reorganisations["global"] += 1
        trial.seconds += time.process_time() - started
        if full:
            _measure(organiser, stream, trial)
    trial.reorganisations.update(organiser.reorganisations)
    return trial


def _measure(organiser: ContainersOrganiser, stream: Stream, trial: Trial) -> None:
    memory, level = organiser.memory, organiser.hierarchy.topics
    slots = memory.in_order(memory.in_window())
    threads = [stream.threads[position - 1] for position in memory.positions[slots]]
    topics = memory.topics[slots].tolist()
    # Leaving the waiting out, or in a group of their own, would flatter the method against its baselines.
    nearest = [
        topic or int(level.ids[level.cosines(bag).argmax()])
        for topic, bag in zip(topics, memory.bags(slots), strict=True)
    ]
    trial.purity.append(purity(threads, nearest))
    trial.unweighted.append(mean(list(_topic_purities(threads, topics)) or [0.0]))
    trial.one_group.append(purity(threads, [0] * len(threads)))
    trial.container.append(int(memory.container(0).sum()))


def _topic_purities(threads: Sequence[Hashable], topics: Sequence[int]) -> Iterator[float]:
    members: dict[int, Counter[Hashable]] = defaultdict(Counter)
    for thread, topic in zip(threads, topics, strict=True):
        if topic:
            members[topic][thread] += 1
    return (max(counts.values()) / counts.total() for counts in members.values())
