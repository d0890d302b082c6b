"""Runs the manual's examples, each page in a folder of its own that holds the demo's news."""

import re
import shlex
import shutil
from pathlib import Path

import polars
import pytest
from conftest import write_lines

from newshive import Newshive
from newshive.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These wait for Ctrl-C, ask for input or reach another machine, so only their spelling is checked.
NOT_RUN = re.compile(r"://|\b(watch|serve|crawl|cluster|connect)\b|--starter")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf8"), re.DOTALL | re.MULTILINE)


def commands(page):
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    return [shlex.split(line, comments=True) for line in re.findall(r"\bnewshive ([^|&\n]+)", script)]


@pytest.fixture
def folder(tmp_path, monkeypatch, sample, sample_db, serve):
    labelled = [row | {"event": row["title"].split()[0]} for row in sample]
    for name in ("archive.csv", "labelled.csv"):
        polars.DataFrame(labelled).write_csv(tmp_path / name)
    (tmp_path / "archive").mkdir()
    write_lines(tmp_path / "news.jsonl", sample)
    write_lines(tmp_path / "archive/news.jsonl", sample)
    monkeypatch.chdir(tmp_path)

    def stock(name):
        shutil.copy(sample_db, name)
        with Newshive(name) as news:
            news.alerts.connect("local", serve({"/": ""}).url.replace("http", "json"))

    return stock


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run(page, folder, cli):
    if commands(page)[0][0] not in ("demo", "run"):
        folder("newshive.db")
    for words in commands(page):
        if NOT_RUN.search(" ".join(words)) or words[:2] == ["alerts", "test"]:
            command = app
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            command.make_context("newshive", words)
        elif words[:2] != ["alerts", "add"] or "--db" not in words:  # It needs the `connect` before it.
            cli(*words)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_runs(page, folder):
    folder("news.db")
    folder("given.db")
    with Newshive("given.db") as news:
        for block in blocks(page, "python"):
            code = compile(block, page.name, "exec")
            if "://" not in block:
                exec(code, {"news": news, "Newshive": Newshive})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
