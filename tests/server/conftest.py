import pytest
from support.serving import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served"), "--workers", 1, "--max-upload", 1) as running:
        yield running
    assert "Traceback" not in running.log
