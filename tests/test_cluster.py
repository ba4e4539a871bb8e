"""A real cluster of two processes on loopback, whose workers are killed in mid-run."""

import logging
import os
import signal
from dataclasses import replace

import pytest
from support.files import orders

import farfield as ff
from farfield import cluster
from farfield.cli import run
from farfield.formats.writers.jsonl import render as to_jsonl
from farfield.pipeline.streaming import TaggingJob
from farfield.runtime.dask import local_cluster

pytestmark = pytest.mark.extras
# About a dozen batches, and here a batch is a shard.
DOCUMENTS = [replace(order, text=order.text.ljust(5000), spans=()) for order in orders(600)]


@pytest.fixture(scope="module")
def address():
    pytest.importorskip("distributed")
    with local_cluster(2) as local:
        yield local.scheduler_address


@pytest.fixture
def workers(address, monkeypatch):
    monkeypatch.setattr(cluster, "SHARD_BATCHES", 1)
    with cluster.connect(address) as connected:
        connected.client.wait_for_workers(2)
        yield connected


@pytest.fixture(scope="module")
def job():
    return TaggingJob(ff.train(orders(30), iterations=20))


def kill_the_fullest_worker(client):
    held = client.has_what()
    victim = max(held, key=lambda worker: len(held[worker]))
    assert held[victim]
    os.kill(client.run(os.getpid, workers=[victim])[victim], signal.SIGKILL)


def alone(job):
    return "".join(map(to_jsonl, job.tagger.tag_many(DOCUMENTS)))


def test_tagging_outlives_a_worker(workers, job, tmp_path):
    def documents():
        yield from DOCUMENTS[:400]
        kill_the_fullest_worker(workers.client)
        yield from DOCUMENTS[400:]

    workers.tag_to(job, documents(), to_jsonl, tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == alone(job)
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


def test_interrupted_tagging_resumes_with_the_shards_that_are_still_right(
    workers, job, tmp_path, caplog
):
    def interrupted():
        yield replace(DOCUMENTS[0], id="changed since")
        yield from DOCUMENTS[1:]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workers.tag_to(job, interrupted(), to_jsonl, tmp_path / "out.jsonl")
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl.shards"]
    finished = len(list(tmp_path.glob("*/*.shard")))
    with caplog.at_level(logging.INFO, "farfield"):
        workers.tag_to(job, DOCUMENTS, to_jsonl, tmp_path / "out.jsonl")
    assert finished > 2 and f"{finished - 1} of " in caplog.text
    assert (tmp_path / "out.jsonl").read_text() == alone(job)


def test_training_outlives_a_worker(workers):
    def losses(pool):
        found = []

        def progress(stage, iteration, most, loss):
            found.append(loss)
            if pool and len(found) == 3:
                kill_the_fullest_worker(pool.client)

        ff.train(orders(8000), templates=["word@1"], iterations=8, progress=progress, _pool=pool)
        return found

    here = losses(None)
    assert len(here) > 5 and losses(workers) == pytest.approx(here, rel=1e-6)


def test_the_commands_give_what_they_give_on_one_machine(address, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    ff.write(orders(30), "in.jsonl")
    results = []
    for extra in ([], ["--cluster", address]):
        assert run(["train", "in.jsonl", "-o", "m", "--iterations", "9", *extra]) == 0
        assert run(["tag", "m", "in.jsonl", "--to", "conll", *extra]) == 0
        results.append(((tmp_path / "m").read_bytes(), capfd.readouterr().out))
    assert results[0] == results[1]


def test_an_address_that_is_none_is_a_plain_error():
    pytest.importorskip("distributed")
    with pytest.raises(ff.FarfieldError, match="cannot reach"), cluster.connect("nonsense://"):
        pass
