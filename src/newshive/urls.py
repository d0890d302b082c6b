"""Web addresses in one spelling, and the outlet that each belongs to."""

import re
from collections.abc import Iterable
from functools import lru_cache

from yarl import URL

_TRACKING = re.compile(
    r"(?:utm_\w*|at_(?:medium|campaign|link\w*|format|bbc_team|ptr_name)|ns_(?:m?channel|source|campaign|linkname|fee)"
    r"|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|ocid|cmpid|icid|smid|xtor|wt_z?mc|wt\.mc_id|_ga|ref_src"
    r"|traffic_source)(?:=|$)",
    re.IGNORECASE,
)
_EDITION = re.compile(r"^(?:(?:www\d?|m|mobile|amp)\.(?=.+\.))+")
_PLAIN = re.compile(r"(https?://[a-z][a-z0-9.-]*[a-z])?(?=/)(?:/[\w~,=+@-][\w~,=+@.-]*+)*+/?", re.ASCII)
_CREDENTIALS = re.compile(r"^((?:\s*[\w+.-]+:/+)?+)[^/:]*:.*@", re.DOTALL)
_parse_base = lru_cache(maxsize=16)(URL)


def normalise_url(address: str, base: str | None = None) -> str | None:
    """Return the absolute address without fragment, password or tracking; None unless it is http or https.

    >>> normalise_url("../b?id=7&utm_source=rss#top", "HTTPS://Paper.example:443/news/a/")
    'https://paper.example/news/b?id=7'
    """
    # Most of a page's hundreds of links are in this form already, or lack only the site.
    if plain := _PLAIN.fullmatch(address):
        if plain[1]:
            return address
        if base and (site := _site(base)):
            return site + address
    try:
        url = URL(address.strip())
        if base and not (url.scheme and url.absolute):
            url = _parse_base(base).join(url)
        if (
            url.scheme not in ("http", "https")
            or not (host := (url.raw_host or "").strip("."))
            or " " in host
        ):
            return None
        site, query = str(url.host_port_subcomponent).lower(), url.raw_query_string
        if query:
            query = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
        return f"{url.scheme}://{site}{url.raw_path}{'?' if query else ''}{query}"
    except ValueError:
        return None


def without_password(text: str) -> str:
    """For messages about text that may be too faulty to parse as an address.

    >>> without_password("htp://ann:se/cret@paper.example/feed")
    'htp://paper.example/feed'
    """
    return _CREDENTIALS.sub(r"\1", text)


@lru_cache(maxsize=16)
def _site(base: str) -> str | None:
    url = normalise_url(base)
    return url and origin_of(url)


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalised address."""
    return "/".join(url.split("/", 3)[:3])


def path_of(url: str) -> str:
    """All that follows the origin and its slash, so nothing for a front page."""
    return "".join(url.split("/", 3)[3:])


def news_first(urls: Iterable[str]) -> list[str]:
    """Those named for news, then the others, each in the order given."""
    return sorted(urls, key=lambda url: "news" not in path_of(url).lower())


def outlet_of(url: str) -> str:
    """The host of a normalised address, with its port if it has one, less `www.`, `m.` or `amp.`.

    Other subdomains count as other outlets, because on a blog platform they are.
    """
    return _EDITION.sub("", url.split("/", 3)[2])


def is_within(url: str, outlet: str) -> bool:
    """Whether a normalised address is on this outlet or on one of its subdomains.

    >>> is_within("https://feeds.post.example/rss", "post.example")
    True
    >>> is_within("https://eveningpost.example/rss", "post.example")
    False
    """
    return f".{outlet_of(url)}".endswith(f".{outlet}")


def outlet_named(name: str) -> str:
    """The outlet that someone means by a host or an address.

    >>> outlet_named("WWW.Paper.example"), outlet_named("https://m.paper.example/a")
    ('paper.example', 'paper.example')
    """
    url = normalise_url(name)
    return outlet_of(url) if url else _EDITION.sub("", name.lower())
