"""The dashboard's pages. Each gathers records for its template."""

from newshive.web.pages import (
    alerts,
    corrections,
    details,
    following,
    front,
    hive,
    listings,
    reference,
    sources,
)

ROUTERS = tuple(
    module.router
    for module in (front, listings, details, following, corrections, hive, alerts, sources, reference)
)
