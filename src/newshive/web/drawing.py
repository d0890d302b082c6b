"""The templates, and the filters with which they write times, numbers and links."""

from contextlib import suppress
from datetime import datetime, timedelta

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from newshive.records import Article
from newshive.script import headline
from newshive.web import charts
from newshive.wording import clickable, counted, rounded, tamed

_STYLES = {
    "time": "{0:%H:%M}",
    "short": "{0.day} {0:%b}, {0:%H:%M}",
    "day": "{0.day} {0:%b} {0.year}",
    "full": "{0.day} {0:%b} {0.year}, {0:%H:%M}",
    "dateline": "{0:%A} {0.day} {0:%B} {0.year}",
    "field": "{0.year:04}-{0:%m-%dT%H:%M}",
}


@pass_context
def _local(context: Context, moment: datetime, style: str = "short") -> str:
    with suppress(OverflowError):
        moment = moment.astimezone(context["visit"].zone)
    return _STYLES[style].format(moment)


@pass_context
def _when(context: Context, moment: datetime | None, style: str = "short") -> Markup:
    if moment is None:
        return Markup("<span>undated</span>")
    element = Markup('<time datetime="{}" title="{}">{}</time>')
    return element.format(moment.isoformat(), _local(context, moment, "full"), _local(context, moment, style))


def _lasting(length: timedelta) -> str:
    minutes = max(1, round(length / timedelta(minutes=1)))
    for unit, size in (("day", 1440), ("hour", 60)):
        if minutes >= 2 * size or minutes == size:
            return counted(round(minutes / size), unit)
    return counted(minutes, "minute")


def _headline(article: Article) -> str:
    return headline(article.title, article.text) or "Untitled"


def _without_controls(value: object) -> object:
    # A right-to-left override in a headline would reverse our own words after it, and XML forbids the rest.
    return tamed(value) if type(value) is str else value


TEMPLATES = Environment(
    loader=PackageLoader("newshive.web"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    finalize=_without_controls,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["charts"] = charts
TEMPLATES.filters |= {
    "local": _local,
    "when": _when,
    "headline": _headline,
    "clickable": clickable,
    "counted": counted,
    "rounded": rounded,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "lasting": _lasting,
    "per": lambda seconds: f"every {_lasting(timedelta(seconds=seconds)).removeprefix('1 ')}",
    "end": lambda spans: spans.starts[-1] + timedelta(seconds=spans.seconds),
    "number": "{:,}".format,
}
