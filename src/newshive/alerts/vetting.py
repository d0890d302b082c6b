"""Refuses a rule that could never fire, or that would fail when it did."""

import logging
from dataclasses import replace
from typing import get_args

from newshive import ids
from newshive.alerting import Rule, Trigger
from newshive.alerts import hours
from newshive.alerts.matching import names, selection
from newshive.catalogue import Catalogue
from newshive.dates import find_zone
from newshive.errors import InputError, NotFoundError
from newshive.records import Scope
from newshive.store import alerts, groups, search, sources
from newshive.store.database import Database
from newshive.store.selection import Selection

_TEXTS = ("words", "story", "topic", "source", "scope", "quiet", "digest")
_LONGEST = 2000


def vetted(catalogue: Catalogue, rule: Rule) -> Rule:
    """Its blank fields become None, as a form sends them, and its ids lead to their successors."""
    texts = {name: " ".join(str(getattr(rule, name) or "").split()) or None for name in _TEXTS}
    for name, text in texts.items():
        if text and not (len(text) <= _LONGEST and text.isprintable()):
            raise InputError(f"A rule's `{name}` must be printable text of up to {_LONGEST:,} characters.")
    rule = replace(rule, **texts, timezone=rule.timezone or "UTC")  # type: ignore[arg-type]
    if not rule.on or not set(rule.on) <= set(get_args(Trigger)):
        raise InputError(f"A rule fires on one or more of: {', '.join(get_args(Trigger))}.")
    if rule.scope and (rule.scope not in get_args(Scope) or "burst" not in rule.on):
        raise InputError("A scope is global or local, and needs a rule that fires on bursts.")
    if rule.on == ("failure",) and (rule.words or rule.story or rule.topic):
        raise InputError("A failing source has no words, story or topic. Only `source` narrows such a rule.")
    if rule.words:
        search.expression(rule.words)
    find_zone(rule.timezone)
    hours.release(rule, 0)
    catalogue.select(story=rule.story, topic=rule.topic)
    return current(catalogue, rule)


def current(catalogue: Catalogue, rule: Rule) -> Rule:
    chosen = selection(catalogue.view, rule)
    return replace(
        rule, story=rule.story and ids.story_id(chosen.story), topic=rule.topic and ids.topic_id(chosen.topic)
    )


def warn_of_unknown_source(catalogue: Catalogue, rule: Rule) -> None:
    """It may be a slip, or an outlet that is yet to come."""
    if rule.source is None or any(names(rule, source) for source in sources.every(catalogue.view.db)):
        return
    if rule.on == ("failure",):
        doubt = "is no followed source's id or host. `newshive sources` lists them"
    elif not groups.holds_any(catalogue.view, Selection(source=rule.source)):
        doubt = "matches no article's outlet and no followed source so far. Check its spelling"
    else:
        return
    logging.getLogger("newshive").warning(f"The rule's source {doubt}.")


def check_channels(db: Database, channels: tuple[str, ...]) -> None:
    if not (known := alerts.services(db)):
        raise NotFoundError(
            "There is nowhere to send alerts yet. Run `newshive alerts connect NAME URL` first."
        )
    if not set(channels) <= known.keys():
        # What was given is not repeated, since it may be an address.
        raise NotFoundError(
            f"That is not the name of a channel. Choose from: {', '.join(known)}. "
            "An address becomes one with `newshive alerts connect NAME URL`."
        )
