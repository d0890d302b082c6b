"""What the fetcher is given and what it returns."""

from dataclasses import dataclass

from newshive.following import DELAY


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    delay: float = DELAY
    """Seconds from the end of one request to a host to the start of the next. Crawl-delay can raise it."""
    seconds: float = 20
    """For all the hops of one fetch together. Waiting in a host's queue does not count."""
    size: int = 15 * 2**20
    """Bytes, after decompression."""
    redirects: int = 5
    patience: float = 120
    """The longest Retry-After or Crawl-delay that is waited out. A longer one raises RetryLaterError."""


@dataclass(frozen=True, slots=True)
class Validators:
    """What to store with a source, and to hand back so that its server can answer "not modified"."""

    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Response:
    url: str
    """Where the answer came from, after redirects."""
    moved: bool
    """There were redirects and each was 301 or 308, so `url` should replace the stored address."""
    not_modified: bool
    """The validators still hold, and `body` is empty."""
    body: bytes
    content_type: str | None
    validators: Validators
