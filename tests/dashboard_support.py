"""A served database, a plain client for it, and news that tries to be markup."""

import json
import shutil
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from newshive import Newshive
from newshive.web.listener import listen
from newshive.web.server import serving

MARKUP = '<img src=x onerror="document.title=1"></title></script>]]>{{7*7}}\x1b\u202e'


class Client:
    def __init__(self, url, db=None):
        self.url, self.db = url.rstrip("/"), db

    def ask(self, path, method="GET", body=None, *, form=None, send=None, status=200, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if form is not None:
            body, headers["content-type"] = urlencode(form, doseq=True), "application/x-www-form-urlencoded"
        if send is not None:
            body, headers["content-type"] = json.dumps(send), "application/json"
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        try:
            connection.request(method, path.removeprefix(self.url), body, headers)
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        assert status is None or response.status == status, (path, text[:2000])
        return SimpleNamespace(status=response.status, headers=response.headers, text=text)

    def json(self, path, method="GET", **options):
        return json.loads(self.ask(path, method, **options).text)

    def html(self, path, method="GET", **options):
        return self.ask(path, method, accept="text/html", **options).text


@contextmanager
def served(db, token=None):
    Newshive(db).close()
    listener = listen(port=0, token=token)
    client = Client(listener.url, db)
    with serving(db, listener):
        yield client


def copy_of(db, folder):
    with Newshive(db) as news:  # The last to close folds the log into the file.
        news.prepare_search()
    for part in db.parent.glob(f"{db.name}*"):
        shutil.copy(part, folder)
    return folder / db.name


def with_markup(sample):
    """The sample, with markup in every field. It still makes stories, topics and bursts."""
    return [
        row
        | {
            "title": f"={row['title']} {MARKUP}",
            "text": f"{MARKUP} {row['text']}",
            "source": f"@{row['source']}{MARKUP}",
            "url": f"javascript:alert({number})",
        }
        for number, row in enumerate(sample)
    ]


def every_page(db):
    """An address for each kind of page."""
    with Newshive(db) as news:
        story, topic = news.stories()[0], news.topics()[0]
        article, burst = news.articles(story=story.id)[1], news.bursts()[0]
    return [
        *(
            "/",
            f"/?as_of={burst.detected:%FT%R}",
            "/bursts",
            "/stories",
            "/topics",
            "/growth",
            "/corrections",
        ),
        *(f"/stories/{story.id}", f"/topics/{topic.id}", f"/bursts/{burst.id}", f"/articles/{article.key}"),
        *(f"/articles?story={story.id}", "/search?q=strike", "/hive", "/hive?colour=age", "/sources"),
        *("/alerts", "/alerts?on=burst", "/api"),
    ]
