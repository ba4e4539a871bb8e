"""What only shows in a process of its own."""

import json
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.files import orders

import farfield as ff
from farfield.formats.writers.jsonl import render as to_jsonl

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def heed_interrupts():
    # A shell's background job ignores SIGINT, and so would the children of a test run in one.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(*arguments):
    command = [sys.executable, "-m", "farfield", *arguments]
    return subprocess.Popen(command, preexec_fn=heed_interrupts, **PIPES)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "farfield", "tag", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "--decoder" in done.stdout and "typer" in imported
    assert not imported & {"numpy", "numba", "rich.console"}


def test_a_closed_pipe_ends_the_run_quietly(model, tmp_path):
    ff.write(orders(2000), tmp_path / "in.jsonl")
    with start("tag", model, tmp_path / "in.jsonl") as process:
        assert b"order-0" in process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 1


def test_an_interrupt_leaves_no_output_and_no_traceback(model, tmp_path):
    with start("tag", model, "-", "-o", tmp_path / "out.jsonl") as process:
        # More than a pipe holds, so the write returns only once tagging is under way.
        process.stdin.write("".join(map(to_jsonl, orders(3000))).encode())
        process.stdin.flush()
        opened = [*Path(f"/proc/{process.pid}/fd").glob("*"), *tmp_path.glob(".*.part")]
        assert tmp_path in {file.resolve().parent for file in opened}
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130 and not list(tmp_path.iterdir())


def test_each_line_of_a_pipe_is_answered_before_the_next_is_sent(model):
    with start("tag", model, "-", "--each-line") as process:
        for line in "Send 3 crates to Dana Marsh in Zeldam today.", "", "é":
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 100)[0]
            assert json.loads(process.stdout.readline())["text"] == line
        assert process.communicate() == (b"", b"")


@pytest.mark.parametrize("command", ["tag", "references"])
def test_the_process_that_compiles_ahead_runs_through(command):
    # The command discards its output, so nothing else would show that it had failed.
    arguments = [sys.executable, "-m", "farfield.cli.ahead", command]
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
