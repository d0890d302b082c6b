"""How newshive reaches the web: politely, within limits, and never into a private network."""

from newshive.fetch._discover import Found, discover
from newshive.fetch._fetcher import Fetcher
from newshive.fetch._hosts import PausedError
from newshive.fetch._records import Limits, Response, Validators

__all__ = ["Fetcher", "Found", "Limits", "PausedError", "Response", "Validators", "discover"]
