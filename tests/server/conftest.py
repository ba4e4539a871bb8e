import pytest
from support.serving import Server, chromium
from support.tabs import Tab


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served"), "--workers", 1, "--max-upload", 1) as running:
        yield running
    assert "Traceback" not in running.log


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a script does, or if a request leaves the server."""
    faults, context = [], browser.new_context(viewport={"width": 1280, "height": 800})

    def opened(url):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        page.goto(url)
        (tab := Tab(page)).settle()
        return tab

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def tab(server, visit):
    return visit(server.url)
