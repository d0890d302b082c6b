"""What alerts say, as plain text in which nothing from outside can act as markup, a mention or a header."""

from collections.abc import Sequence
from typing import TypedDict
from urllib.parse import quote

from newshive.alerting import Rule
from newshive.labels import Labeller
from newshive.moments import to_datetime
from newshive.records import Article, Burst
from newshive.script import headline
from newshive.store.alerts import Letter
from newshive.store.sources import Followed
from newshive.urls import normalise_url, origin_of
from newshive.wording import counted, rounded, tamed

_CITED = 5
_LONGEST, _LONGEST_LINK = 200, 500
# Apprise escapes text for some services, but Discord and Mattermost among others get it as it is.
_LOOK_ALIKES = str.maketrans("@<>[]*_`~|\\", "＠‹›［］∗ˍˋ∼∣∖")


class Words(TypedDict):
    title: str
    body: str


TEST = Words(title="Test alert", body="Alerts from newshive will arrive here.")


def burst(burst: Burst, cited: Sequence[Article]) -> Words:
    where = f"within topic {burst.topic}" if burst.scope == "local" else "in all news"
    lead = f"{burst.observed} reports against {rounded(burst.expected)} expected {where} ({burst.id})."
    return Words(title=f"Burst: {_inert(burst.label)}", body=_citing(lead, cited))


def story(id: str, cited: Sequence[Article]) -> Words:
    title = Labeller([]).title([headline(one.title, one.text) for one in cited])
    return Words(
        title=f"New story: {_inert(title)}", body=_citing(f"{len(cited)} reports so far ({id}).", cited)
    )


def article(article: Article) -> Words:
    where = f" in {article.story}" if article.story else ""
    outlet = _inert(article.source or "an unnamed outlet")
    body = f"From {outlet}{where}.\n{_link(article.url)}"
    return Words(title=f"Article: {_inert(headline(article.title, article.text))}", body=body.strip())


def failure(source: Followed) -> Words:
    # A private feed's address may hold a token, so only its site is named.
    name = " ".join(filter(None, (_inert(source.title), _link(origin_of(source.url)))))
    last = "never" if source.last_success is None else _when(source.last_success)
    body = f"{source.failures} polls in a row have failed: {source.cause}. Last success: {last}."
    return Words(title=f"Source {source.id} is failing: {name}", body=body)


def digest(rule: Rule, since: int, state: Sequence[str]) -> Words:
    return Words(title=_heading(rule), body="\n".join([f"Since {_when(since)}.", *state]))


def refused(letter: Letter, reason: str) -> Words:
    """It holds nothing from outside, and no `Key:`, by which a receiver would take it for the alert."""
    about = f" about {letter.subject}" if letter.subject else ""
    return Words(
        title="An alert was refused",
        body=f"This channel keeps refusing an alert{about}, raised {_when(letter.time)}: {reason}. "
        "If it does not follow, see: newshive alerts outbox",
    )


def message(letters: Sequence[Letter]) -> Words:
    """What is sent for one alert, or for several together."""
    first = letters[0]
    if len(letters) == 1:
        return Words(title=first.title, body=_keyed(first))
    return Words(title=f"{len(letters)} alerts. {first.title}", body=_listed(letters))


def digest_part(rule: Rule, part: Sequence[Letter], whole: Sequence[Letter]) -> Words:
    """One message of a digest. After an outage, the whole has the heads of several days."""
    here, total = (sum(letter.kind != "digest" for letter in letters) for letters in (part, whole))
    count = counted(total, "alert") if total else "nothing new"
    if 0 < here < total:
        count = f"{here:,} of {count}"
    continued = "" if any(letter.kind == "digest" for letter in whole) else ", continued"
    return Words(title=f"{_heading(rule)}{continued}: {count}", body=_listed(part))


def _heading(rule: Rule) -> str:
    return f"Digest of {_inert(str(rule))}"


def _listed(letters: Sequence[Letter]) -> str:
    in_order = sorted(letters, key=lambda one: (one.kind != "digest", one.id))
    return "\n\n".join(
        _keyed(one) if one.kind == "digest" else f"{one.title}\n{_keyed(one)}" for one in in_order
    )


def _keyed(letter: Letter) -> str:
    return f"{letter.body}\nRaised {_when(letter.time)}. Key: {letter.key}"


def _citing(lead: str, cited: Sequence[Article]) -> str:
    lines = [lead]
    for one in cited[-_CITED:]:
        outlet = f" ({_inert(one.source)})" if one.source else ""
        lines.append(f"• {_inert(headline(one.title, one.text))}{outlet}\n  {_link(one.url)}".rstrip())
    return "\n".join(lines)


def _inert(text: str) -> str:
    line = " ".join(text[: 2 * _LONGEST].split())
    line = line if len(line) <= _LONGEST else f"{line[: _LONGEST - 1]}…"
    # A mail program would decode =?...?= in a subject, and what that hides has not been through here.
    return tamed(line).translate(_LOOK_ALIKES).replace("=?", "= ?")


def _link(address: str | None) -> str:
    url = normalise_url(tamed(address or ""))
    return quote(url, safe="/:?&=%+,;!$#") if url and len(url) <= _LONGEST_LINK else ""


def _when(time: int) -> str:
    return f"{to_datetime(time):%Y-%m-%d %H:%M} UTC"
