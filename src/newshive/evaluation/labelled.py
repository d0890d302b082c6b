"""Organises labelled articles in a throw-away database, and scores the result."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from newshive.api import Newshive
from newshive.errors import InputError
from newshive.evaluation.measures import Scores, score
from newshive.exporter import PathLike
from newshive.methods import Method
from newshive.records import Progress
from newshive.rows import Layout, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from newshive.api import Frame


@dataclass(frozen=True, slots=True)
class Evaluation:
    method: str
    articles: int
    """How many were scored."""
    unlabelled: int
    """How many were organised with the others, but had no label to be scored by."""
    duplicates: int
    """Rows that repeat an earlier one in every field. They count once."""
    skipped: int
    """Rows that could not be read."""
    stories: Scores
    topics: Scores


def evaluate(
    articles: "PathLike | Sequence[PathLike] | Iterable[Mapping[str, Any]] | Frame",
    label: str,
    *,
    method: Method | str | None = None,
    layout: Layout | None = None,
    on_problem: Callable[[Problem], None] | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> Evaluation:
    """Score a method's stories and topics against the column `label`, which no model sees.

    Files are sorted by time, as `Newshive.add_files` sorts them. Dicts and frames keep their order.

    >>> rows = [{"title": "Ferry sinks off Corvath", "event": 1}, {"title": "Bank cuts rates", "event": 2}]
    >>> evaluate(rows, "event").stories.bcubed.f1
    1.0
    """
    from newshive.read import label_of

    layout = replace(layout or Layout(), label=label)
    given: Any = [articles] if isinstance(articles, str | os.PathLike) else articles
    with Newshive(method=method) as news:
        if isinstance(given, list | tuple) and given and isinstance(given[0], str | os.PathLike):
            added = news.add_files(*given, layout=layout, on_problem=on_problem, on_progress=on_progress)
        else:
            added = news.add(given, layout, on_problem=on_problem)
        name, stored = news.overview().method, news.articles()
    if not stored:
        raise InputError(
            "There are no articles to score. Give rows that have a title or a text, and a label."
        )
    labels = [label_of(article.extra, layout) for article in stored]
    scored = [article for article, own in zip(stored, labels, strict=True) if own is not None]
    if not scored:
        spare = ", ".join(map(repr, sorted({column for article in stored for column in article.extra})[:30]))
        raise InputError(
            f"None of the {len(stored):,} articles has a label in a column {label!r}. "
            f"Name the column that holds the labels{spare and f', perhaps one of: {spare}'}."
        )
    true = [own for own in labels if own is not None]
    return Evaluation(
        name,
        len(scored),
        len(stored) - len(scored),
        added.duplicates,
        sum(problem.skipped for problem in added.problems),
        score(true, [article.story for article in scored]),
        score(true, [article.topic for article in scored]),
    )
