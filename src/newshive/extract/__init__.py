"""The extraction stage: bytes in, frozen records out. Nothing here touches the network, a file or a clock."""

from newshive.extract._feeds import extract_feed
from newshive.extract._opml import read_opml, write_opml
from newshive.extract._pages import extract_page
from newshive.extract._records import Entry, Feed, Link, NotArticle, Page, Sitemap, Subscription
from newshive.extract._sitemaps import extract_sitemap

__all__ = [
    "Entry",
    "Feed",
    "Link",
    "NotArticle",
    "Page",
    "Sitemap",
    "Subscription",
    "extract_feed",
    "extract_page",
    "extract_sitemap",
    "read_opml",
    "write_opml",
]
