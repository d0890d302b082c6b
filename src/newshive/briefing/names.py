"""Finds names by their capitals, and tells places from the rest by a short gazetteer and by "in"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from newshive.briefing.sentences import pieces
from newshive.labels import LITTLE_WORDS
from newshive.profiles import Mention
from newshive.script import bare_title

_SHOWN = 8
_WORD = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:(?:[&'’]|-(?=[A-Z]))\w{2,}|&\w)*|\S")
_LINKS = frozenset(("of", "de", "van", "von", "bin", "al", "da", "la"))
_PLACE_CUES = frozenset(("in", "near"))
_OPENERS = frozenset(":\"“‘'|-–—(")
_NOT_NAMES = LITTLE_WORDS | frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december jan feb aug sept oct nov dec mr mrs ms dr president minister prime
    chief executive ceo cfo pm secretary chairman senator governor inc corp ltd co plc update video easter
    christmas
    """.split()  # noqa: SIM905
)
_REGIONS = """Africa, Asia, Europe, Middle East, Latin America, Britain, England, Scotland, Wales, UK, US,
    U.S., United States, South Korea, North Korea, Gaza, West Bank, Beijing, New Delhi, Washington, Alabama,
    Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii, Idaho, Illinois,
    Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
    Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, North Carolina,
    North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee,
    Texas, Utah, Vermont, Virginia, West Virginia, Wisconsin, Wyoming"""
_TICKER = re.compile(r"\b[A-Z0-9]{2,}[a-z]?\.[A-Z]{1,2}\b")
_NATIONALITY = re.compile(r"(\w{4})\w*(?:an|ese|ish|i)s?")


def names_and_places(openings: Sequence[str]) -> tuple[tuple[Mention, ...], tuple[Mention, ...]]:
    """Each opening is an article's title and, after a line break, the start of its text."""
    found = [[use for piece in pieces(bare_title(opening)) for use in _uses(piece)] for opening in openings]
    uses = Counter((name, before) for article in found for name, before in article)
    totals, placed = Counter[str](), Counter[str]()
    for (name, before), count in uses.items():
        # Any word has a capital at the start of a sentence.
        totals[name] += count * bool(before or name in _gazetteer())
        placed[name] += count * (before in _PLACE_CUES)
    places = {
        name for name, total in totals.items() if name in _gazetteer() or placed[name] > max(1, 0.4 * total)
    }
    full = _in_full(Counter({name: total for name, total in totals.items() if total and name not in places}))
    full |= {place: place for place in places}
    holders = Counter(
        name for article in found for name in sorted({full[name] for name, _ in article if name in full})
    )
    least = 1 if len(openings) < 4 else 2
    ranked = [
        Mention(name, round(count / len(openings), 2))
        for name, count in holders.most_common()
        if count >= least
    ]
    return (
        tuple(mention for mention in ranked if mention.text not in places)[:_SHOWN],
        tuple(mention for mention in ranked if mention.text in places)[:_SHOWN],
    )


def _uses(sentence: str) -> Iterator[tuple[str, str]]:
    """Each run of capitalised words, with the word before it. That is empty where a sentence begins."""
    words = _WORD.findall(_TICKER.sub(";", sentence))
    long = [word for word in words[1:] if len(word) > 3 and word.lower() not in LITTLE_WORDS]
    if long and sum(word[0].islower() for word in long) < 0.2 * len(long):  # A Headline Like This
        return
    run: list[str] = []
    before = ""
    for word in [*words, "."]:
        if _is_name(word) or (run and word in _LINKS and " ".join(run) not in _gazetteer()):
            run.append(word)
        else:
            while run and run[-1] in _LINKS:
                run.pop()
            if len(run) > 1 or (run and not _is_adjective(run[0])):
                yield " ".join(run), before
            run, before = [], "" if word in _OPENERS else word.lower()


def _is_name(word: str) -> bool:
    if word.isupper() and word.isalpha():  # An acronym is short, and the rest is shouting.
        return 1 < len(word) <= 4 and (word == "WHO" or word.lower() not in _NOT_NAMES)
    return word[0].isupper() and (word == "New" or word.lower() not in _NOT_NAMES)


def _is_adjective(word: str) -> bool:
    if (match := _NATIONALITY.fullmatch(word)) and word not in _gazetteer():
        return any(place.startswith(match[1]) for place in _gazetteer())
    return word in ("New", "North", "South", "East", "West", "French", "Dutch", "Swiss", "Greek")


def _in_full(uses: Counter[str]) -> dict[str, str]:
    """Leads "Merkel" to "Angela Merkel", and "Rio" to "Rio Tinto" unless it is far more often alone."""
    longer: dict[str, str] = {}
    for name, count in uses.most_common():
        if len(words := name.split()) == 2:
            longer.setdefault(words[1], name)
            if 3 * count >= uses[words[0]]:
                longer.setdefault(words[0], name)
    return {name: longer.get(name, name) for name in uses}


@cache
def _gazetteer() -> frozenset[str]:
    """The time zone database lists every country and a few hundred cities."""
    folder = files("tzdata") / "zoneinfo"

    def column(table: str, at: int) -> list[str]:
        lines = (folder / table).read_text("utf8").splitlines()
        return [line.split("\t")[at] for line in lines if not line.startswith("#")]

    countries = (name.split(" (")[0] for name in column("iso3166.tab", 1))
    cities = (
        zone.split("/")[1].replace("_", " ") for zone in column("zone1970.tab", 2) if zone.count("/") == 1
    )
    return frozenset([*countries, *cities, *re.split(r",\s+", _REGIONS)])
