"""Workers, clusters and interrupted runs all give the output of a plain run."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from chartula.collection.pipeline import Pipeline
from chartula.collection.workspace import workspace


@pytest.fixture
def expected(tag, charters):
    return tag(charters, "--to", "jsonl")[1]


def before_batch(patch, number, action):
    original, calls = Pipeline.annotate, count(1)

    def annotate(self, texts):
        if next(calls) == number:
            action()
        return original(self, texts)

    patch.setattr(Pipeline, "annotate", annotate)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture
def killed(tag, monkeypatch):
    """Runs `tag` in a child that gets SIGKILL after ten charters."""

    def killed(*arguments):
        with monkeypatch.context() as patch:
            before_batch(patch, 6, die)
            child = multiprocessing.get_context("fork").Process(target=tag, args=arguments)
            child.start()
        child.join()
        assert child.exitcode == -signal.SIGKILL

    return killed


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_workers(method, tag, charters, expected, monkeypatch):
    pool = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context(method))
    monkeypatch.setattr("chartula.collection.workers.ProcessPoolExecutor", pool)
    assert tag(charters, "--to", "jsonl", "--workers", 2)[:2] == (0, expected)


def test_a_dead_worker_is_an_error_and_not_a_hang(tag, charters, monkeypatch):
    pool = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("fork"))
    monkeypatch.setattr("chartula.collection.workers.ProcessPoolExecutor", pool)
    before_batch(monkeypatch, 3, die)
    status, _, err = tag(charters, "-o", "out.jsonl", "--workers", 2)
    assert status == 1 and "a worker died" in err
    assert not Path("out.jsonl").exists()


def test_a_killed_run_leaves_the_old_output_and_resumes(tag, killed, charters, expected):
    output = Path("out.jsonl")
    output.write_text("old")
    killed(charters, "-o", output)
    assert output.read_text() == "old"
    status, _, err = tag(charters, "-o", output)
    assert (status, output.read_text()) == (0, expected)
    assert "10 had been tagged before" in err
    assert sorted(map(str, Path().iterdir())) == ["charters.jsonl", "out.jsonl"]


@pytest.mark.parametrize("change", ["input", "model", "options"])
def test_resuming_is_never_stale(change, tag, killed, charters, save_model):
    arguments = [charters, "--model", save_model("own"), "--to", "jsonl"]
    killed(*arguments, "-o", "out")
    if change == "input":
        charters.write_text(charters.read_text().replace("ego Hugo dedi 1 ", "Ego hugo dedi 1 "))
    elif change == "model":
        save_model("own", "LOC")
    else:
        arguments += ["--scheme", "pers-loc"]
    tag(*arguments, "-o", "out")
    assert Path("out").read_text() == tag(*arguments)[1]


def test_a_repeated_text_is_no_resumption(tag, charters, expected):
    charters.write_text(charters.read_text() * 2)
    _, out, err = tag(charters, "--to", "jsonl")
    assert out == expected * 2 and "Resumed" not in err


def test_two_runs_do_not_share_an_output(tag, charters):
    with workspace(Path(".out.jsonl.partial")) as (drafts, _):
        status, _, err = tag(charters, "-o", "out.jsonl")
        assert status == 1 and "another run" in err
        assert drafts.is_dir()


def test_a_scheduler_can_unpickle_a_task_without_spacy(model):
    code = "import pickle, sys; pickle.load(sys.stdin.buffer); sys.exit('spacy' in sys.modules)"
    task = pickle.dumps(Pipeline.find(model).annotate)
    assert subprocess.run([sys.executable, "-c", code], input=task).returncode == 0


def test_a_cluster_that_loses_a_worker(tag, charters, expected, monkeypatch):
    distributed = pytest.importorskip("distributed")
    # By default the dashboard listens on every interface, and in-process transport opens a
    # socket towards a public address to learn the machine's own.
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )

    def lose_this_worker():
        worker, gone = distributed.get_worker(), threading.Event()

        async def drop():
            await worker.close(executor_wait=False)
            gone.set()

        worker.loop.add_callback(drop)
        gone.wait(10)

    before_batch(monkeypatch, 5, lose_this_worker)
    with cluster:
        result = tag(charters, "--to", "jsonl", "--scheduler", cluster.scheduler_address)
        assert len(cluster.scheduler.workers) == 1
    assert result[:2] == (0, expected)
