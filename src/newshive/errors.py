"""The one family of exceptions that newshive raises. Each message names the cause and the mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class NewshiveError(Exception):
    """Base of every error that newshive raises on purpose."""


class InputError(NewshiveError):
    """An input, or an option that describes it, cannot be used."""


class StoreError(NewshiveError):
    """The database cannot be opened, read or written."""


class BusyError(StoreError):
    """Another process is adding articles to this database."""


class ClusterError(NewshiveError):
    """The Dask cluster cannot be reached, or failed."""


class NotFoundError(NewshiveError):
    """No article, story, topic, burst or source has this id."""


class ExtractError(NewshiveError):
    """A document is not the feed, sitemap or OPML file that it was taken for."""


class FetchError(NewshiveError):
    """An address could not be fetched."""


class AddressError(FetchError):
    """The address is not http or https, or leads to a private network."""


class RobotsError(FetchError):
    """The site's robots.txt forbids the address, or fails and so forbids everything for now."""


class NetworkError(FetchError):
    """The host cannot be found or reached, or broke off its answer."""


class TooSlowError(NetworkError):
    """The answer took longer than the limit."""


class TooLargeError(FetchError):
    """The answer, once decompressed, is larger than the limit."""


class RedirectError(FetchError):
    """The redirects go on past the limit."""


class OffSiteError(FetchError):
    """A redirect leads off the sites that the fetch was to stay on, and was not followed."""


class StatusError(FetchError):
    """The server answered with an error, whose code is `status`."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class RetryLaterError(FetchError):
    """The host is to be left alone for `retry_after` seconds."""

    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class HostDownError(RetryLaterError):
    """The host's last requests went unanswered, so this one was not sent."""


def check_choice(value: object, choices: tuple[object, ...], name: str) -> None:
    if value not in choices:
        raise InputError(
            f"{value!r} is not a known {name}. Choose one of: {', '.join(map(str, filter(None, choices)))}."
        )


@contextmanager
def needing_cluster_extra(feature: str) -> Iterator[None]:
    """Goes around the import of Dask or fsspec."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{feature} needs the package {error.name}, which comes with the `cluster` extra: "
            "run `uv sync --extra cluster`, or install 'newshive[cluster]'."
        ) from None
