"""The settings file and its overrides."""

import json

import pytest


def test_an_option_beats_the_environment_which_beats_the_file(cli, tmp_path, sample_db):
    (tmp_path / "newshive.toml").write_text(
        f"db = {json.dumps(str(sample_db))}\n[stories]\nlimit = 2\njson = true"
    )

    def count(*words, **environment):
        return len(json.loads(cli("stories", *words, **environment).stdout))

    assert count() == 2
    assert count(NEWSHIVE_STORIES_LIMIT="3") == 3
    assert count("--limit", 4, NEWSHIVE_STORIES_LIMIT="3") == 4
    assert "no database at other.db" in cli("stories", NEWSHIVE_DB="other.db", status=1).stderr
    assert "NEWSHIVE_DELAY cannot be used" in cli("stories", NEWSHIVE_DELAY="slow", status=1).stderr
    assert "newshive-demo.db" in cli("demo", "--help").stdout


def test_a_named_file_has_paths_of_its_own_and_reaches_inner_commands(cli, tmp_path, sample_news):
    (tmp_path / "etc").mkdir()
    sample_news.backup(tmp_path / "etc" / "news.db")
    (tmp_path / "etc" / "a.toml").write_text('db = "news.db"\n[alerts.backtest]\non = ["story"]')
    assert "New story" in cli("alerts", "backtest", NEWSHIVE_CONFIG="etc/a.toml").stdout
    assert "No such file" in cli("--config", "gone.toml", "stories", status=1).stderr


def test_a_flag_s_opposite_is_a_setting_too(cli, tmp_path):
    (tmp_path / "newshive.toml").write_text("[run]\nmonth-first = true")
    (tmp_path / "a.csv").write_text("title,date\nFerry sinks,03/04/2024")
    for db, environment, day in (("a.db", {}, "03-04"), ("b.db", {"NEWSHIVE_RUN_DAY_FIRST": "1"}, "04-03")):
        cli("run", "a.csv", "--db", db, **environment)
        assert f"2024-{day}T" in cli("export", "articles", "--db", db).stdout


def test_a_port_in_the_file_does_not_stop_a_watch_that_serves_nothing(cli, tmp_path):
    (tmp_path / "newshive.toml").write_text("port = 8000")
    assert "no sources" in cli("watch", "--once", status=1).stderr
    cli("watch", "--once", "--port", 8000, status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dealy = 2", "dealy is not a setting. Did you mean delay?"),
        ("[run]\ntime_zone = 'UTC'", "under [run]. Did you mean timezone?"),
        ("[wacth]", "Did you mean watch?"),
        ("once = true", "belongs under [watch]"),
        ("watch = 1", "under [watch]"),
        ("delay = -1", "newshive.toml: delay cannot be used"),
        ("db = ['a']", "single value"),
        ("db = ", "line 1"),
    ],
)
def test_a_mistake_is_named(cli, tmp_path, text, message):
    (tmp_path / "newshive.toml").write_text(text + "\n")
    assert message in cli("sources", status=1).stderr
