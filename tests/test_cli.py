import csv
import json
import subprocess
import sys
import time

import polars
import pytest
from conftest import NEWSHIVE, invented_stream, write_lines

from newshive import Newshive

HOSTILE = "=1+1 [bold red]Ferry[/] \x1b]0;owned\x07sinks \x9b31m :smile:"


def test_run_shows_topics_stories_and_bursts_and_a_later_run_adds(cli, tmp_path, sample):
    cli("run", write_lines(tmp_path / "first.jsonl", sample[:100]))
    done = cli("run", write_lines(tmp_path / "all.jsonl", sample))
    assert "Added 55 articles" in done.stderr
    assert "100 rows stored already" in done.stderr
    for expected in ("Topics", "Kessmouth port strike", "bursts", "global", "█"):
        assert expected in done.stdout


def test_run_shows_the_bursts_that_it_counts_however_long_ago(cli, tmp_path):
    days = [f"2031-{month:02}-{day:02}" for month in (2, 3) for day in range(1, 29)]
    quiet = [{"title": f"Notice {number}", "published": day} for number, day in enumerate(days)]
    file = write_lines(tmp_path / "news.jsonl", invented_stream(2000) + quiet)
    assert "all of them earlier" in cli("run", file).stdout


def test_a_bad_row_is_reported_and_the_rest_load(cli, tmp_path):
    (tmp_path / "news.csv").write_text("Headline,When\nFerry sinks,05/03/2031 14:00\n,06/03/2031\n")
    done = cli("run", "news.csv", "--date-column", "When", "--day-first", "--timezone", "Asia/Tokyo")
    assert "Skipped news.csv:3: the row has no title and no text" in done.stderr
    assert json.loads(cli("export", "articles").stdout)["published"] == "2031-03-05T05:00:00Z"


def test_a_pipe_that_stays_open_is_stored_as_it_arrives(tmp_path):
    command = [*NEWSHIVE, "run", "-", "--db", tmp_path / "news.db"]
    with Newshive(tmp_path / "news.db") as news, subprocess.Popen(command, stdin=subprocess.PIPE) as run:
        run.stdin.write(b'{"title": "Ferry sinks"}\n')
        run.stdin.flush()
        deadline = time.monotonic() + 120
        while not news.overview().articles and time.monotonic() < deadline:
            time.sleep(0.05)
        assert (news.overview().articles, run.poll()) == (1, None)
    assert run.returncode == 0


@pytest.mark.parametrize(
    "words", [["stories"], ["topics"], ["bursts", "--all"], ["search", "strike", "-Teskey"]]
)
def test_every_listing_prints_a_table_or_one_json_array(cli, sample_db, words):
    first = json.loads(cli(*words, "--json", NEWSHIVE_DB=str(sample_db)).stdout)[0]
    assert first["title"][:30] in cli(*words, "--db", sample_db).stdout
    assert json.loads(cli(*words, "--json", "--source", "nobody", "--db", sample_db).stdout) == []


def test_an_empty_listing_suggests_all_only_where_that_looks_further(cli, tmp_path):
    cli("run", write_lines(tmp_path / "news.jsonl", invented_stream(60, per_day=1)))
    assert "in 31 days; --all" in cli("stories", "--offset", 99).stderr
    for bound in (["--all"], ["--since", "2d"]):
        assert "No stories found. " in cli("stories", "--offset", 99, *bound).stderr


def test_another_spelling_of_an_id_is_no_merge(cli, sample_db):
    assert cli("show", "S01", "--db", sample_db).stderr == ""


@pytest.mark.parametrize(
    ("id", "expected"),
    [("t1", "Stories"), ("s1", "Articles"), ("b1", "were expected"), ("a5", "Words shared")],
)
def test_show_takes_any_id(cli, sample_db, id, expected):
    assert expected in cli("show", id, "--db", sample_db).stdout
    assert id in json.loads(cli("show", id, "--json", "--db", sample_db).stdout).values()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["stories"], 1, "no database at newshive.db"),
        (["run", "missing.csv"], 1, "matches no file"),
        (["run", "-", "--method", "magic"], 1, "not a known method"),
        (["export", "gossip"], 2, "articles"),
        (["search", "ferry", "--jsn"], 2, "--jsn"),
    ],
)
def test_errors_name_their_cause(cli, words, status, message):
    assert message in cli(*words, status=status, stdin="").stderr


def test_outside_text_stays_text(cli, tmp_path):
    cli("run", "-", stdin=json.dumps({"title": HOSTILE, "text": HOSTILE, "source": HOSTILE}))
    for words in (["stories"], ["show", "a1"], ["show", "s1"], ["search", "ferry"], ["export", "articles"]):
        shown = cli(*words).stdout
        assert "[bold red]Ferry[/]" in shown
        assert not {"\x1b", "\x07", "\x9b"} & set(shown)
    assert json.loads(cli("export", "articles").stdout)["title"] == HOSTILE
    cli("export", "articles", "-o", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["title"] == f"'{HOSTILE}"


@pytest.mark.parametrize(
    ("what", "key"), [("articles", "key"), ("stories", "id"), ("topics", "id"), ("bursts", "id")]
)
def test_the_export_formats_agree(sample_news, tmp_path, what, key):
    readers = {"jsonl": polars.read_ndjson, "csv": polars.read_csv, "parquet": polars.read_parquet}
    expected = getattr(sample_news, what)(limit=None).to_polars()
    for ending, read in readers.items():
        sample_news.export(what, tmp_path / f"out.{ending}")
        frame = read(tmp_path / f"out.{ending}")
        assert frame.columns == expected.columns
        assert frame.select(key, "title").equals(expected.select(key, "title"))


def test_an_export_never_replaces_the_database(cli, sample_db):
    done = cli("export", "articles", "--format", "csv", "-o", sample_db, "--db", sample_db, status=1)
    assert "the database itself" in done.stderr


def test_listings_load_no_heavy_library(sample_db):
    command = [sys.executable, "-X", "importtime", "-m", "newshive", "stories", "--db", sample_db]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"fastapi", "numpy", "numba", "polars", "scipy", "aiohttp"}


def test_other_options_for_stored_rows_are_not_ignored_in_silence(cli, tmp_path):
    (tmp_path / "news.csv").write_text("title,when_pub\nFerry sinks,2031-03-05\n")
    assert "--date-column and a new --db" in cli("run", "news.csv").stderr
    assert "1 row would have another date" in cli("run", "news.csv", "--date-column", "when_pub").stderr


def test_one_argument_is_a_whole_query(cli, sample_db):
    def found(*words):
        return len(json.loads(cli("search", *words, "--all", "--json", "--db", sample_db).stdout))

    assert found("strike Kessmouth") == found("strike", "Kessmouth") > found("strike Kessmouth", "port")
