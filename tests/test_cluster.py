"""A real scheduler and two worker processes give what one process gives."""

import gzip
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from conftest import NEWSHIVE, invented_stream, outcome, write_lines
from loopback_cluster import LoopbackCluster
from test_read_web import record
from web_support import page, until

from newshive import ClusterError, InputError, Newshive, cluster
from newshive.pipeline import batches, flights
from newshive.read import _spread


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("dask")) as started:
        yield started


@pytest.fixture
def dask(running, monkeypatch):
    """Shares and batches are small, so that a small archive makes many tasks."""
    running.grow_to(2)
    monkeypatch.setattr(_spread, "_SHARE_FILES", 1)
    monkeypatch.setattr(batches, "_FEWEST_ROWS", 40)
    return running


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """WARCs that each hold a missing page, and tables that each hold a bad row, interleaved in time."""
    folder, rows = tmp_path_factory.mktemp("archive"), invented_stream(1200)
    for part in range(6):
        pages = [
            record(
                row["id"], page(title=row["title"], head=f'<meta name="date" content="2024-03-0{n % 3 + 1}">')
            )
            for n, row in enumerate(rows[part:120:6])
        ]
        pages.insert(3, record(f"gone-{part}", status="404 Not Found"))
        (folder / f"{part}.warc.gz").write_bytes(b"".join(map(gzip.compress, pages)))
        write_lines(folder / f"{part}.jsonl", [*rows[120 + part :: 6], {"id": "no words"}])
    return folder


def run(*paths, **options):
    with Newshive() as news:
        added = news.add_files(*paths, **{"on_problem": lambda _: None} | options)
        return outcome(news), added.problems


@pytest.fixture(scope="module")
def alone(archive):
    (articles, bursts), problems = result = run(archive)
    assert (len(articles), len(problems)) == (1200, 12)
    assert bursts
    return result


def tasks_done(dask):
    return dask.client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_both_workers_take_part_and_the_result_is_the_same(dask, archive, alone):
    before, read = tasks_done(dask), []

    def when_read(now):
        if now.stage == "reading":
            read.append(sum(tasks_done(dask).values()) - sum(before.values()))

    assert run(archive, cluster=dask.address, on_progress=when_read) == alone
    after = tasks_done(dask)
    assert read == [12]
    assert sum(after.values()) - sum(before.values()) > 12 + 20
    assert all(after[worker] > before[worker] for worker in before)


@pytest.mark.parametrize("stage", ["reading", "organising"])
def test_a_worker_killed_midway_changes_nothing(dask, archive, alone, stage):
    killed = []

    def kill_one_that_has_work(*_):
        if not killed:
            held = dask.client.run(lambda dask_worker: (len(dask_worker.state.tasks), os.getpid()))
            tasks, pid = max(held.values())
            [victim] = (worker for worker in dask.workers if worker.pid == pid)
            victim.kill()
            victim.wait()
            killed.append(tasks)

    hooks = {
        "reading": {"on_problem": kill_one_that_has_work},
        "organising": {"on_progress": lambda now: now.total and now.done and kill_one_that_has_work()},
    }
    assert run(archive, cluster=dask.client, **hooks[stage]) == alone
    assert killed[0] > 0


def test_results_do_not_pile_up_when_the_workers_outrun_the_writer(dask, archive, alone):
    held = []

    def dawdle(_):
        while any(dask.client.processing().values()):
            time.sleep(0.01)
        held.append(len(dask.client.who_has()))

    assert run(archive, cluster=dask.client, on_problem=dawdle, on_progress=dawdle) == alone
    # Dask forgets a result a moment after it was taken.
    assert len(held) > 30
    assert 4 <= max(held) <= flights._IN_FLIGHT_ON_CLUSTER + 2


def test_files_too_large_to_hand_back_are_read_by_the_caller(dask, archive, alone, monkeypatch):
    monkeypatch.setattr(_spread, "_MOST_RETURNED", 5000)
    assert run(archive, cluster=dask.client) == alone


def test_files_that_only_the_caller_can_see_are_read_there(dask, archive):
    import fsspec

    for file in archive.iterdir():
        fsspec.filesystem("memory").pipe(f"/private/{file.name}", file.read_bytes())
    assert run("memory://private", cluster=dask.client) == run("memory://private")


def test_a_worker_reads_no_other_file_of_the_same_name(tmp_path):
    from newshive.read._files import local

    file = local(write_lines(tmp_path / "a.jsonl", [{"title": "Ferry sinks"}]))
    assert file.is_within_reach()
    write_lines(tmp_path / "a.jsonl", [{"title": "Another file"}])
    assert not file.is_within_reach()


def test_the_pages_of_a_single_warc_are_spread(dask, archive):
    assert run(archive / "0.warc.gz", cluster=dask.client) == run(archive / "0.warc.gz")


def test_a_bad_file_is_refused_as_on_one_machine(dask, archive, tmp_path):
    (tmp_path / "bad.csv").write_text("when,what\n1,2\n")
    with pytest.raises(InputError, match=r"bad\.csv has no title or text column"):
        run(archive, tmp_path / "bad.csv", cluster=dask.client)


def test_workers_with_another_version_are_refused(dask, archive, monkeypatch):
    monkeypatch.setattr(cluster, "_version", lambda: "older")
    with pytest.raises(ClusterError, match="another newshive"):
        run(archive, cluster=dask.client)


def test_nothing_listens_beyond_this_machine(dask):
    processes = [psutil.Process(one.pid) for one in (dask.scheduler, *dask.workers)]
    sockets = [one for process in processes for one in process.net_connections() if one.status == "LISTEN"]
    assert {one.laddr.ip for one in sockets} == {"127.0.0.1"}


def test_when_the_scheduler_dies_the_same_call_adds_the_rest(archive, alone, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_FEWEST_ROWS", 40)
    with Newshive() as news, LoopbackCluster(tmp_path) as doomed:
        doomed.grow_to(1)
        with pytest.raises(ClusterError, match="The cluster failed"):
            news.add_files(
                archive,
                cluster=doomed.address,
                on_progress=lambda now: now.total and now.done and doomed.scheduler.kill(),
            )
        assert 0 < news.overview().articles < 1200
        news.add_files(archive)
        assert outcome(news) == alone[0]


def test_the_command_starts_a_local_cluster(cli, archive, alone, tmp_path):
    said = cli("run", archive, "--cluster", "local").stderr
    assert "Added 1,200 articles" in said
    assert "distributed" not in said
    with Newshive(tmp_path / "newshive.db") as news:
        assert outcome(news) == alone[0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot signal a group")
def test_ctrl_c_while_a_local_cluster_starts_shows_no_traceback(tmp_path):
    command = [*NEWSHIVE, "run", "-", "--cluster", "local", "--db", tmp_path / "news.db"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        until(lambda: len(psutil.Process(process.pid).children()) > 1)
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read() == "Stopped. Nothing was stored yet.\n"


def test_an_address_where_nothing_answers(archive, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_FOR_SCHEDULER", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match="No Dask scheduler answers"):
            run(archive, cluster=f"tcp://127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize("words", [["-", "--cluster", "local"], ["memory://news"]])
def test_without_the_extra_the_message_names_it(words, tmp_path):
    script = "import sys; sys.modules.update(distributed=None, fsspec=None); import newshive.__main__"
    done = subprocess.run(
        [sys.executable, "-c", script, "run", *words], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 1
    assert b"newshive[cluster]" in done.stderr
