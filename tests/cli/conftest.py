import pytest
from support.files import orders

import farfield as ff
from farfield.cli import run


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "orders.ff"
    ff.train(orders(30), iterations=30).save(path)
    return path


@pytest.fixture
def farfield(tmp_path, monkeypatch, capfd):
    """Runs a command in a folder that holds orders.jsonl, and gives its output and its messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FARFIELD_THREADS", "1")
    ff.write(orders(12, seed=1), "orders.jsonl")

    def command(*arguments, status=0):
        found = run(list(map(str, arguments)))
        printed = capfd.readouterr()
        assert found == status, printed.err
        return printed

    return command
