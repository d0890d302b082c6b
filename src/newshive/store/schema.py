"""The tables, as the steps that lead to them. A released step never changes; a new one is added instead."""

import re

APPLICATION_ID = int.from_bytes(b"NwHv")


def latest(known: str = "1") -> str:
    """Each article as it is shown and searched. A revision's detail holds all the fields that change."""
    return f"""SELECT articles.position, id, url, source, seen, extra,
        iif(number IS NULL, title, json_extract(detail, '$.title')) AS title,
        iif(number IS NULL, text, json_extract(detail, '$.text')) AS text,
        iif(number IS NULL, published, json_extract(detail, '$.published')) AS published
    FROM articles LEFT JOIN entries ON number = (
        SELECT max(number) FROM entries WHERE kind = 'revision' AND article = articles.position AND {known}
    )"""


_LOG = f"""
CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The truth. Rows of these two tables are only ever added. Times are seconds since 1970 in UTC.
CREATE TABLE articles (
    position INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    id TEXT,
    url TEXT,
    source TEXT,
    published INTEGER,
    seen INTEGER,  -- when a source first listed it; null for an archive's rows
    backfill INTEGER NOT NULL,
    title TEXT NOT NULL,
    extra TEXT,
    text TEXT NOT NULL
);
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,  -- of the last article logged before it
    kind TEXT NOT NULL CHECK (kind IN ('revision', 'correction', 'tick')),
    time INTEGER NOT NULL,
    article INTEGER REFERENCES articles,
    detail TEXT
);
CREATE INDEX revisions_by_article ON entries (article) WHERE kind = 'revision';
CREATE INDEX corrections ON entries (number) WHERE kind = 'correction';
CREATE VIEW latest AS {latest()};
"""

_DECISIONS = """
-- What was decided. 0 stands for no story, topic or article.
CREATE TABLE placements (
    position INTEGER PRIMARY KEY REFERENCES articles,
    time INTEGER,  -- the article's date, or else the stream's clock
    source TEXT,  -- repeated here so that listings never read the wide rows
    original INTEGER NOT NULL,
    report INTEGER NOT NULL,  -- neither a reprint nor routine
    story INTEGER NOT NULL,  -- now
    placed INTEGER NOT NULL,  -- on arrival; with the changes, this gives its story at any position
    score REAL NOT NULL,
    runner_up INTEGER NOT NULL,
    runner_up_score REAL NOT NULL,
    clock INTEGER  -- the stream's, once the article was seen. It never falls, so a time finds its position
);
CREATE INDEX placements_by_story ON placements (story, time, report, original, source, placed);
CREATE INDEX placements_by_time ON placements (time, story, report, original);
CREATE INDEX placements_by_original ON placements (original) WHERE original > 0;

CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    subject INTEGER NOT NULL,
    other INTEGER NOT NULL
);
CREATE INDEX changes_by_subject ON changes (kind, subject, position, other);
CREATE INDEX changes_by_other ON changes (kind, other);

CREATE TABLE filings (story INTEGER PRIMARY KEY, topic INTEGER NOT NULL);
CREATE INDEX filings_by_topic ON filings (topic);

CREATE TABLE bursts (
    id INTEGER PRIMARY KEY,
    position INTEGER NOT NULL REFERENCES articles,
    local INTEGER NOT NULL,
    detected INTEGER,
    story INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    expected REAL NOT NULL,
    articles TEXT NOT NULL  -- a JSON array of positions
);
CREATE INDEX bursts_by_time ON bursts (detected);
-- The later reports on a burst's event. `raiser` is the position in the table above.
CREATE TABLE sequels (raiser INTEGER, position INTEGER, PRIMARY KEY (raiser, position)) WITHOUT ROWID;
"""

_COLLECTION = """
-- What is watched, and how far each part has come. `store.sources` and `store.links` explain the columns.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    typed TEXT,
    timezone TEXT NOT NULL,
    pages INTEGER NOT NULL,
    due INTEGER NOT NULL,
    versions TEXT NOT NULL,
    items INTEGER NOT NULL,
    items_since INTEGER,
    last_success INTEGER,
    last_failure INTEGER,
    failures INTEGER NOT NULL,
    cause TEXT,
    error TEXT
);
CREATE TABLE links (
    key TEXT PRIMARY KEY,
    url TEXT,
    source INTEGER NOT NULL,  -- which may have been removed since
    rank INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    backfill INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    canonical TEXT NOT NULL,
    article INTEGER REFERENCES articles,
    ready INTEGER NOT NULL,
    due INTEGER,
    looked INTEGER,
    etag TEXT,
    last_modified TEXT,
    listed TEXT NOT NULL,
    read TEXT,
    draft TEXT
);
CREATE INDEX links_by_canonical ON links (canonical);
CREATE INDEX links_due ON links (due) WHERE due IS NOT NULL;
CREATE INDEX links_ready ON links (ready) WHERE ready;
CREATE TABLE pauses (origin TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;
"""

_HIVE = """
-- The hive's graph and its agents' latest turns. `store.hive` explains the columns.
CREATE TABLE hive_pages (
    number INTEGER PRIMARY KEY,
    url TEXT,
    label TEXT NOT NULL,
    article INTEGER REFERENCES articles,
    fetched INTEGER,
    etag TEXT,
    last_modified TEXT,
    links TEXT NOT NULL,
    words TEXT NOT NULL,
    ties TEXT NOT NULL
);
CREATE INDEX hive_pages_by_article ON hive_pages (article);
CREATE TABLE hive_words (
    word TEXT PRIMARY KEY,
    relevance REAL NOT NULL,
    visits INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE hive_turns (
    number INTEGER PRIMARY KEY,
    time INTEGER,
    foraging INTEGER NOT NULL,
    dancing INTEGER NOT NULL,
    observing INTEGER NOT NULL
);
"""

_ALERTS = """
-- `store.alerts` explains the columns. A channel's address is a secret.
CREATE TABLE channels (name TEXT PRIMARY KEY, service TEXT NOT NULL, url TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    terms TEXT NOT NULL,  -- a JSON object
    position INTEGER NOT NULL,
    digested INTEGER NOT NULL
);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT,
    article INTEGER,
    time INTEGER NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    rule INTEGER,
    other_rules TEXT NOT NULL,  -- a JSON array
    channel TEXT NOT NULL,
    digest INTEGER NOT NULL,
    due INTEGER NOT NULL,
    scheduled INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    refusals INTEGER NOT NULL,
    sent INTEGER,
    error TEXT,
    UNIQUE (key, channel, digest)
);
CREATE INDEX outbox_by_sending ON outbox (sent, channel, due, scheduled);
CREATE INDEX outbox_stories ON outbox (article) WHERE kind = 'story';
"""

SEARCH_TABLE = """fts5(
    title, text, content='', tokenize="porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
)"""

_CACHES = f"""
-- Both can be made again from the tables above.
CREATE TABLE snapshot (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE VIRTUAL TABLE search USING {SEARCH_TABLE};
"""

DECIDED = [*re.findall(r"CREATE TABLE (\w+)", _DECISIONS + _HIVE), "snapshot"]
"""The tables that a rebuild fills anew."""

MIGRATIONS = [_LOG + _DECISIONS + _COLLECTION + _HIVE + _ALERTS + _CACHES]
"""Step n leads from schema version n to n + 1. Each statement ends its line with a semicolon."""
