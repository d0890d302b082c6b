"""The JSON API. Its records are those of the Python API."""

from newshive.web.rest import alerts, corrections, digests, news, sources

ROUTERS = (news.router, digests.router, corrections.router, sources.router, alerts.router)
