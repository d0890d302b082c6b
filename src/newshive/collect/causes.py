"""Names failures by cause, so that a hundred alike can be told in one line."""

from newshive import errors
from newshive.following import Failure

_CAUSES = {
    errors.TooSlowError: "too slow",
    errors.NetworkError: "unreachable",
    errors.HostDownError: "unreachable",
    errors.RetryLaterError: "asked to wait",
    errors.RobotsError: "barred by robots.txt",
    errors.AddressError: "address refused",
    errors.TooLargeError: "too large",
    errors.RedirectError: "endless redirects",
    errors.OffSiteError: "redirected off the site",
    errors.NewshiveError: "unreadable",
}


def failure(address: str, error: BaseException) -> Failure:
    if isinstance(error, errors.StatusError):
        return Failure(address, f"HTTP {error.status}", str(error))
    for kind, cause in _CAUSES.items():
        if isinstance(error, kind):
            return Failure(address, cause, str(error))
    # One document that trips a parser must not end months of watching.
    return Failure(address, "a fault in newshive", repr(error))
