"""One story in depth."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from newshive.briefing.lead import lead
from newshive.briefing.names import names_and_places
from newshive.briefing.spans import Ruler
from newshive.catalogue import Catalogue
from newshive.profiles import Citation, Outlet, Piece, StoryProfile
from newshive.sampling import sample
from newshive.store import articles, groups
from newshive.store.members import Members
from newshive.store.selection import Selection

_LEAD, _READ_FOR_NAMES, _MOST_COPIED = 3, 32, 10


def story_profile(catalogue: Catalogue, number: int) -> StoryProfile:
    view, stream = catalogue.view, catalogue.period(Selection())
    members = groups.members(view, Selection(story=number))
    ruler = Ruler(members.times, stream)
    cited = articles.cited(view, members.positions)
    ordered = in_order_of_publication(members, stream)
    pieces = _folded(ordered, cited, articles.originals(view, members.positions))
    names, places = names_and_places(articles.openings(view, sample(members.telling, _READ_FOR_NAMES)))
    copied = sorted((piece for piece in pieces if piece.copies), key=lambda piece: -len(piece.copies))
    return StoryProfile(
        story=catalogue.story(number, Selection()),
        lead=lead(catalogue, members.telling, _LEAD),
        spans=ruler.spans,
        reports=ruler.count(compress(members.times, members.reports)),
        articles=ruler.count(members.times),
        first=pieces[0].article,
        copied=tuple(copied[:_MOST_COPIED]),
        outlets=_outlets([cited[position] for position in ordered], pieces),
        names=names,
        places=places,
    )


def in_order_of_publication(members: Members, stream: tuple[int, int] | None) -> list[int]:
    """A date from before the stream is a bad one, and makes no outlet the first."""
    start, end = stream or (0, 0)
    times = (end if time is None or time < start else time for time in members.times)
    return [position for _, position in sorted(zip(times, members.positions, strict=True))]


def _folded(ordered: Sequence[int], cited: dict[int, Citation], originals: dict[int, int]) -> list[Piece]:
    """The copy that arrived first need not be the one that was published first."""
    versions: dict[int, list[Citation]] = defaultdict(list)
    for position in ordered:
        versions[originals.get(position, position)].append(cited[position])
    return [Piece(first, tuple(rest)) for first, *rest in versions.values()]


def _outlets(ordered: Sequence[Citation], pieces: Sequence[Piece]) -> tuple[Outlet, ...]:
    published: dict[str | None, list[Citation]] = defaultdict(list)
    own: dict[str | None, list[Piece]] = defaultdict(list)
    for article in ordered:
        published[article.source].append(article)
    for piece in pieces:
        own[piece.article.source].append(piece)
    return tuple(
        Outlet(source, every[0].published, len(every), len(every) - len(own[source]), tuple(own[source]))
        for source, every in published.items()
    )
