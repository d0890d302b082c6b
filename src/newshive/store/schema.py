"""The tables, as the steps that lead to them. A released step never changes; a new one is added instead."""

APPLICATION_ID = int.from_bytes(b"NwHv")

_LOG = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The truth. Rows of these two tables are only ever added. Times are seconds since 1970 in UTC.
CREATE TABLE articles (
    position INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    id TEXT,
    url TEXT,
    source TEXT,
    published INTEGER,
    seen INTEGER,  -- when it was fetched; null for an archive's rows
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
    runner_up_score REAL NOT NULL
);
CREATE INDEX placements_by_story ON placements (story, time, report);
CREATE INDEX placements_by_time ON placements (time, story, report);
CREATE INDEX placements_by_original ON placements (original) WHERE original > 0;

CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    subject INTEGER NOT NULL,
    other INTEGER NOT NULL
);
CREATE INDEX changes_by_subject ON changes (kind, subject);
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
"""

SEARCH_TABLE = """fts5(
    title, text, content='', tokenize="porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
)"""

_CACHES = f"""
-- Both can be made again from the tables above.
CREATE TABLE snapshot (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE VIRTUAL TABLE search USING {SEARCH_TABLE};
"""

MIGRATIONS = [_LOG + _DECISIONS + _CACHES]
"""Step n leads from schema version n to n + 1. Each statement ends its line with a semicolon."""
