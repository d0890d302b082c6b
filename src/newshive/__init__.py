"""Groups news into stories and topics as it arrives, and flags bursts."""

from newshive.api import Newshive
from newshive.errors import BusyError, InputError, NewshiveError, NotFoundError, StoreError
from newshive.evaluation.labelled import Evaluation, evaluate
from newshive.following import Failure, Source, Subscribed, Update, Watched
from newshive.listing import Listing
from newshive.methods import Adaptive, Containers
from newshive.records import Added, Article, Burst, Change, Explanation, Overview, Progress, Story, Topic
from newshive.rows import Layout, Problem

__all__ = [
    "Adaptive",
    "Added",
    "Article",
    "Burst",
    "BusyError",
    "Change",
    "Containers",
    "Evaluation",
    "Explanation",
    "Failure",
    "InputError",
    "Layout",
    "Listing",
    "Newshive",
    "NewshiveError",
    "NotFoundError",
    "Overview",
    "Problem",
    "Progress",
    "Source",
    "StoreError",
    "Story",
    "Subscribed",
    "Topic",
    "Update",
    "Watched",
    "evaluate",
]
