"""The default organiser: online stories and topics, with no fixed number of either."""

from newshive.organise.adaptive.organiser import AdaptiveOrganiser

__all__ = ["AdaptiveOrganiser"]
