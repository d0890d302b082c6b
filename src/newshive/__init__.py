"""Groups news into stories and topics as it arrives, and flags bursts."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newshive.alerting import Alert, Channel, Rule
    from newshive.api import Newshive
    from newshive.briefing.brief import Brief, BriefItem, BriefSection
    from newshive.errors import BusyError, ClusterError, InputError, NewshiveError, NotFoundError, StoreError
    from newshive.evaluation.labelled import Evaluation, evaluate
    from newshive.following import Failure, Source, Subscribed, Update, Watched
    from newshive.listing import Listing
    from newshive.methods import Adaptive, Containers, Hive
    from newshive.profiles import (
        Citation,
        KeyTurn,
        Layer,
        Mention,
        Outlet,
        Piece,
        Related,
        Sentence,
        Spans,
        StoryProfile,
        TopicProfile,
    )
    from newshive.records import (
        Added,
        Article,
        Burst,
        Change,
        Correction,
        Count,
        Explanation,
        Growth,
        Overview,
        Progress,
        Pruned,
        Story,
        Topic,
    )
    from newshive.rows import Layout, Problem
    from newshive.swarming import Crawled, Dance, Edge, Graph, HiveView, Node, Turn

__all__ = [
    "Adaptive",
    "Added",
    "Alert",
    "Article",
    "Brief",
    "BriefItem",
    "BriefSection",
    "Burst",
    "BusyError",
    "Change",
    "Channel",
    "Citation",
    "ClusterError",
    "Containers",
    "Correction",
    "Count",
    "Crawled",
    "Dance",
    "Edge",
    "Evaluation",
    "Explanation",
    "Failure",
    "Graph",
    "Growth",
    "Hive",
    "HiveView",
    "InputError",
    "KeyTurn",
    "Layer",
    "Layout",
    "Listing",
    "Mention",
    "Newshive",
    "NewshiveError",
    "Node",
    "NotFoundError",
    "Outlet",
    "Overview",
    "Piece",
    "Problem",
    "Progress",
    "Pruned",
    "Related",
    "Rule",
    "Sentence",
    "Source",
    "Spans",
    "StoreError",
    "Story",
    "StoryProfile",
    "Subscribed",
    "Topic",
    "TopicProfile",
    "Turn",
    "Update",
    "Watched",
    "evaluate",
]

_HOMES = (
    "errors",
    "rows",
    "records",
    "profiles",
    "briefing.brief",
    "listing",
    "methods",
    "following",
    "swarming",
    "alerting",
    "api",
    "evaluation.labelled",
)


def __getattr__(name: str) -> object:
    # Nothing is imported before it is asked for, so that the program can deal with Ctrl-C from its start.
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"newshive.{home}"), name, None):
            return found
    raise AttributeError(f"module 'newshive' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
