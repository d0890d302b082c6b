import json
from itertools import combinations
from statistics import mean

import pandas
import polars
import pytest
from conftest import invented_stream, write_lines
from hypothesis import given
from hypothesis import strategies as st

from newshive import Containers, InputError, Layout, Newshive, evaluate
from newshive.evaluation import measures
from newshive.features import Extractor

ROWS = [row | {"event": f"label{number % 5}"} for number, row in enumerate(invented_stream(120))]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=30))
def test_the_measures_follow_their_definitions(articles):
    true, found = zip(*articles, strict=True)
    scores = measures.score(true, found)
    assert scores.bcubed.precision == pytest.approx(
        mean(articles.count(a) / found.count(a[1]) for a in articles)
    )
    assert scores.bcubed.recall == pytest.approx(mean(articles.count(a) / true.count(a[0]) for a in articles))
    pairs = [(a[0] == b[0], a[1] == b[1]) for a, b in combinations(articles, 2)]
    right, wrong = pairs.count((True, True)), pairs.count((True, False)) + pairs.count((False, True))
    assert scores.pairwise_f1 == pytest.approx(2 * right / (2 * right + wrong) if right + wrong else 1)
    largest = [max(articles.count((label, group)) for label in true) for group in set(found)]
    assert scores.purity == sum(largest) / len(articles)


def test_an_article_with_no_group_is_a_group_of_its_own():
    scores = measures.score("aabb", ["x", "x", None, None])
    assert (scores.found, scores.true, scores.ungrouped) == (3, 2, 2)
    assert scores.bcubed == measures.BCubed(1, 0.75, pytest.approx(6 / 7))
    assert scores.ami == pytest.approx(4 / 7)


def test_it_scores_what_a_run_without_the_labels_finds(method):
    with Newshive(method=method) as news:
        news.add({name: value for name, value in row.items() if name != "event"} for row in ROWS)
        articles, true = news.articles(), [row["event"] for row in ROWS]
    result = evaluate(ROWS, "event", method=method)
    assert result.stories == measures.score(true, [article.story for article in articles])
    assert result.topics == measures.score(true, [article.topic for article in articles])


def test_files_dicts_and_frames_agree(tmp_path):
    frame = polars.DataFrame(ROWS)
    frame.write_csv(tmp_path / "rows.csv")
    halves = [write_lines(tmp_path / f"{start}.jsonl", ROWS[start : start + 60]) for start in (0, 60)]
    expected = evaluate(ROWS, "event")
    for articles in (iter(ROWS), frame, pandas.DataFrame(ROWS), str(tmp_path / "rows.csv"), halves):
        assert evaluate(articles, "Event") == expected


@pytest.mark.parametrize("column", ["source", "story_id", "description", "headline", "url", "date", "time"])
def test_the_label_reaches_no_model_whatever_its_name(column, monkeypatch):
    seen, extract = [], Extractor.extract
    monkeypatch.setattr(Extractor, "extract", lambda self, rows: seen.extend(rows) or extract(self, rows))
    rows = [{"title": row["title"], "n": row["id"], column: row["event"]} for row in ROWS]
    assert evaluate(rows, column).stories.true == 5
    assert [(row.id, row.url, row.source, row.text, row.published) for row in seen] == [
        (None, None, None, "", None)
    ] * len(ROWS)
    assert [row.title for row in seen] == [row["title"] for row in ROWS]


def test_the_label_cannot_be_named_as_another_column():
    with pytest.raises(InputError, match="both --label and --text-column"):
        evaluate(ROWS, "event", layout=Layout(text="Event"))


def test_rows_with_no_label_are_counted_and_not_scored():
    labels = [0, "0", 0.0, False, None, " "]
    rows = [{"title": f"Ferry sinks {number}", "event": label} for number, label in enumerate(labels)]
    result = evaluate([*rows, {"title": "Bank fails"}, rows[0], {"event": 1}], "event")
    assert (result.articles, result.unlabelled, result.duplicates, result.skipped) == (4, 3, 1, 1)
    assert result.stories.true == 2


def test_a_missing_column_is_named_with_those_that_there_are(tmp_path):
    for articles in (ROWS, polars.DataFrame(ROWS), write_lines(tmp_path / "rows.jsonl", ROWS)):
        with pytest.raises(InputError, match=r"'cluster'.*'event'"):
            evaluate(articles, "cluster")
    with pytest.raises(InputError, match="no articles"):
        evaluate([], "event")


def test_the_command_prints_the_scores_and_leaves_no_database(cli, tmp_path):
    rows = [{"was": row["title"], "event": row["event"]} for row in ROWS] + [{"was": "Ferry sinks"}]
    path = write_lines(tmp_path / "rows.jsonl", rows)
    expected = evaluate(path, "event", method=Containers(topics=3), layout=Layout(title="was"))
    words = ["evaluate", path, "--title-column", "was", "--method", "containers", "--topics", 3, "--label"]
    assert json.loads(cli(*words, "event", "--json").stdout)["topics"]["ami"] == expected.topics.ami
    done = cli(*words, "event", "--db", "other.db")
    assert f"{expected.stories.bcubed.f1:.3f}" in done.stdout
    assert "1 row had no label" in done.stderr
    assert "no column 'cluster'" in cli(*words, "cluster", status=1).stderr
    assert list(tmp_path.iterdir()) == [path]
