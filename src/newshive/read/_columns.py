"""Which of an input's columns holds the title, the text, the date and so on."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from newshive.errors import InputError
from newshive.rows import Layout

# Best first: a row that has several takes the first that is not empty.
_USUAL = {
    "id": "id article_id story_id stories_id doc_id document_id news_id uuid guid",
    "url": "url link article_url canonical_url web_url story_url source_url permalink href",
    "source": """source source_name outlet publisher publication media_name newspaper site_name site
        source_domain domain""",
    "title": "title headline article_title news_title headline_text web_title heading headlines",
    "text": """text maintext full_text body body_text article_body article_text content content_text article
        description summary abstract short_description lead_paragraph lead snippet excerpt""",
    "published": """published published_at published_date publish_date publication_date date_published
        date_publish pub_date published_on published_time publish_time publication_time published_utc
        web_publication_date date_time date timestamp seen_date created_at created time""",
    "clock": "published_time publish_time publication_time pub_time time",
}
_OPTIONS = {
    "id": "--id-column",
    "url": "--url-column",
    "source": "--source-column",
    "title": "--title-column",
    "text": "--text-column",
    "published": "--date-column",
    "label": "--label",
}


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


_FOLDED = {role: [_fold(name) for name in names.split()] for role, names in _USUAL.items()}


def find_roles(names: Collection[str], layout: Layout) -> dict[str, str]:
    """Map each role that these columns can fill to its column."""
    free = {_fold(name): name for name in sorted(names)}
    named = _named(layout)
    roles = {
        role: name if name in names else free[_fold(name)]
        for role, name in named.items()
        if _fold(name) in free
    }
    for role, name in named.items():
        if role != "label" and layout.label is not None and _fold(name) == _fold(layout.label):
            raise InputError(
                f"{name!r} cannot be both --label and {_OPTIONS[role]}: the method would see the answers. "
                "Name another column for one of them."
            )
    for name in roles.values():
        free.pop(_fold(name), None)
    for role, usual in _FOLDED.items():
        if role not in named and (found := next((name for name in usual if name in free), None)):
            roles[role] = free.pop(found)
    return roles


def fit(names: Collection[str], layout: Layout) -> int:
    """Count the roles that these columns fill; 0 if they hold neither a title nor a text."""
    roles = find_roles(names, layout)
    return len(roles) if "title" in roles or "text" in roles else 0


def lack(names: Collection[str], layout: Layout) -> str | None:
    """Say what these columns lack, and the mend: one that the layout names, or anything to read."""
    roles = find_roles(names, layout)
    for role, name in _named(layout).items():
        if role not in roles:
            return f"no column {name!r}. Give {_OPTIONS[role]} one of its columns: {_listed(names)}."
    if not fit(names, layout):
        return f"no title or text column. Give --title-column or --text-column one of: {_listed(names)}."
    return None


def check_columns(names: Collection[str], layout: Layout, path: str) -> None:
    if lacking := lack(names, layout):
        raise InputError(f"{path} has {lacking}")


def _named(layout: Layout) -> dict[str, str]:
    return {role: name for role in _OPTIONS if (name := getattr(layout, role)) is not None}


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "") or "(none)"
