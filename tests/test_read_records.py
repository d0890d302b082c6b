"""Columns, dates and identity, through the reader of Python objects."""

import json
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import count

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xxhash import xxh3_128_digest

from newshive.errors import InputError
from newshive.read import read_records
from newshive.rows import Layout

NOON = int(datetime(2014, 10, 21, 12, tzinfo=UTC).timestamp())
MIDNIGHT = NOON - 12 * 3600


def read(records, **layout):
    problems = []
    return list(read_records(records, Layout(**layout), problems.append)), problems


def one(record, **layout):
    return read(record, **layout)[0][0]


@pytest.mark.parametrize(
    "record",
    [
        {"HEADLINE ": "T", "Pub Date": "2014-10-21 12:00", "Link": "https://www.Post.example/a"},
        {"title": "T", "date": "21 Oct 2014", "time": "12:00", "outlet": "post.example"},
        {"title": "T", "indexed_date": "2020-01-01", "publish_date": NOON, "media_name": "post.example"},
        {"title": "T", "seendate": "20141021T120000Z", "domain": "post.example", "sourcecountry": "Peru"},
        {"title": "T", "publishedAt": "2014-10-21T12:00:00Z", "source": {"id": None, "name": "post.example"}},
        {"title": "T", "date_download": "2020-01-01", "date_publish": NOON, "source_domain": "post.example"},
    ],
    ids=["spelling", "time column", "Media Cloud", "GDELT", "NewsAPI", "news-please"],
)
def test_usual_columns_need_no_options(record):
    row = one(record)
    assert (row.title, row.published, row.source) == ("T", NOON, "post.example")


def test_the_fullest_text_is_taken_and_the_rest_is_kept():
    row = one({"id": 7, "description": "Short", "maintext": "Long", "text": None, "tags": ["a", 1]})
    assert (row.id, row.title, row.text) == ("7", "", "Long")
    assert json.loads(row.extra) == {"description": "Short", "tags": ["a", 1]}
    assert one({"content": " ", "description": "Short"}).text == "Short"


def test_the_layout_overrides_usual_names_but_not_identity():
    record = {"title": "Dr", "Description": "The headline"}
    row = one(record, title="description")
    assert (row.title, row.text, row.extra) == ("The headline", "", '{"title":"Dr"}')
    assert row.digest == one(record).digest


@pytest.mark.parametrize(
    "value",
    [
        "2014-10-21T12:00:00.250Z",
        "2014-10-21 17:30+05:30",
        "2014-10-21 12:00:00 +0000 UTC",
        "2014/10/21 19:00 GMT+7",
        "Tue, 21 Oct 2014 14:00:00 +0200",
        "Tue, 21 Oct 2014 07:00:00 EST",
        "Tue Oct 21 2014 14:00:00 GMT+0200 (Central European Summer Time)",
        "Tue Oct 21 12:00:00 +0000 2014",
        "October 21, 2014 at 4:00 a.m. PST",
        "Oct. 21st, 2014 8:00 AM ET",
        "21.10.2014, 14:00 CEST",
        "10/21/14 12:00 PM",
        "21-Oct-14 12:00",
        "21 Oct 2014 5.30pm +0530",
        "21.10.2014 17.30 IST",
        "2014-10-21 17.30+05:30",
        "2014-10-21 17h30 IST",
        {"$date": "2014-10-21T12:00:00Z"},
        {"$date": {"$numberLong": str(NOON * 1000)}},
        "2014年10月21日 12:00",
        "20141021120000",
        "41933.5",
        NOON,
        NOON * 1000,
        f"{NOON}.5",
        datetime(2014, 10, 21, 13, tzinfo=timezone(timedelta(hours=1))),
    ],
)
def test_date_spellings(value):
    assert one({"title": "T", "date": value}).published == NOON


@pytest.mark.parametrize("value", ["2014-10-21", 20141021, "21 October 2014", date(2014, 10, 21)])
def test_a_day_alone_starts_at_midnight_in_the_given_zone(value):
    assert one({"title": "T", "date": value}).published == MIDNIGHT
    assert one({"title": "T", "date": value}, timezone="Europe/Berlin").published == MIDNIGHT - 7200


@pytest.mark.parametrize("day", ["2014-10-21", "21.10.2014", "21 Oct 2014"])
@pytest.mark.parametrize("clock", ["12:30", "12.30", "12h30", "1230", "123000"])
def test_clock_spellings(day, clock):
    assert one({"title": "T", "date": day, "time": clock}).published == NOON + 1800


def test_the_given_zone_settles_an_abbreviation_but_never_beats_an_offset():
    assert one({"title": "T", "date": "2014-10-21 06:00 CST"}).published == NOON
    for value in ("2014-10-21 20:00 CST", "2014-10-21T12:00Z"):
        assert one({"title": "T", "date": value}, timezone="Asia/Shanghai").published == NOON


@pytest.mark.parametrize(
    "value",
    [
        *("yesterday", "Monday", "12:00", "October 21", "October 2014", "2014", "2014-13-01", "31/02/2014"),
        *(
            "2014-10-21 12:00 XYZ",
            0,
            "1970-01-01T00:00:00Z",
            "0001-01-01T00:00:00",
            "9999-12-31",
            1e300,
            {"day": 21},
            True,
        ),
    ],
)
def test_what_is_no_date_is_kept_and_reported(value):
    (row,), (problem,) = read({"title": "T", "date": value})
    assert row.published is None
    assert "date" in json.loads(row.extra)
    assert not problem.skipped


def test_only_the_layout_settles_the_order_of_a_record_s_date():
    records = [{"title": "T", "date": "21/10/2014"}, {"title": "T", "date": "03/04/2024"}]
    with pytest.raises(InputError, match="--day-first"):
        read(records)
    assert (
        one(records[1], day_first=True).published - one(records[1], day_first=False).published == 30 * 86400
    )
    assert one(records[0], day_first=False).published is None


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*"0129-/:.+ TZ", "2014", "9999", "10", "Oct", "GMT", "pm"])).map("".join))
def test_any_date_that_is_read_is_a_datetime(text):
    published = one({"title": "T", "date": text}, day_first=True).published
    assert published is None or 1 <= (datetime(1970, 1, 1) + timedelta(seconds=published)).year <= 9999


def test_the_digest_s_spelling_is_fixed():
    assert one({"title": "é", "id": "1"}).digest == xxh3_128_digest(b"\xfcid\xfftitle\xfd1\xff\xc3\xa9\xfe")
    assert one({"title": "T", "x": [1.5, None, {"a": True}]}).digest == xxh3_128_digest(
        b"\xfctitle\xffx\xfdT\xff\xfc1.5\xff\xfb\xff\xfca\xfdtrue\xfe\xfd\xfe"
    )


FIELDS = st.dictionaries(
    st.text("ab\ud800", max_size=2), st.text("ab\0\ud800", min_size=1, max_size=2), max_size=3
)


@settings(derandomize=True, deadline=None)
@given(FIELDS.filter(lambda fields: "\ud800" not in "".join(fields)), FIELDS)
def test_identity_is_all_the_filled_fields_in_any_order(first, second):
    row = one({"title": "T", **first})
    assert row == one({"blank": "", **dict(reversed(first.items())), "none": None, "title": "T"})
    other = one({"title": "T", **second})
    assert (row.digest == other.digest) == (first == second)
    assert b"\\u0000" not in (other.extra or "").encode()


def test_dicts_and_frames_give_the_same_rows():
    zone = timezone(timedelta(hours=2))
    records = [
        {"id": 1, "title": "A", "date": datetime(2024, 1, 2, 3, tzinfo=zone), "source": {"name": "Post"}},
        {"text": "B", "score": 0.5, "tags": ["x", "y"], "source": {"id": "star"}},
    ]
    expected = read(records)
    assert expected == ([one(record) for record in records], [])
    frame = pd.DataFrame(records)
    for form in (pl.DataFrame(records), pl.LazyFrame(records), frame, frame.convert_dtypes().set_index("id")):
        assert read(form) == expected


def test_records_are_read_lazily_and_bad_ones_are_numbered():
    assert next(read_records(({"title": str(n)} for n in count()), Layout(), print)).title == "0"
    loop = {"title": "Loop"}
    loop["self"] = loop
    rows, problems = read([{"title": " "}, "text", loop, {"title": "T", 3: "numbered"}])
    assert [row.extra for row in rows] == ['{"3":"numbered"}']
    assert [(problem.line, problem.skipped) for problem in problems] == [(1, True), (2, True), (3, True)]


@pytest.mark.parametrize(
    "records", ["news.csv", 3, pl.DataFrame({"what": ["x"]})], ids=["str", "int", "frame"]
)
def test_what_holds_no_articles_is_refused(records):
    with pytest.raises(InputError):
        read(records)


def test_plain_records_import_no_heavy_library():
    script = """
import sys
from newshive.read import read_records
from newshive.rows import Layout
list(read_records({"title": "T", "date": "2024-01-01"}, Layout(), print))
print(*{"polars", "pandas", "dateutil", "chardet", "python_calamine"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
