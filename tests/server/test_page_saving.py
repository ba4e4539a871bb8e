"""Nothing is lost, whatever other tabs, other servers and other programs do. In Chromium."""

import json
import stat
import subprocess
import sys

import pytest
from support.serving import Server

import farfield as ff

pytestmark = pytest.mark.extras

TEXT = "Dana Marsh flew to Oslo. Omar Vesk stayed in Leeds."


def test_a_tab_that_is_behind_undoes_only_its_own_step(tab, visit):
    tab.paste(TEXT, "entities")
    tab.mark("Oslo", "ORG")
    other = visit(tab.page.url)
    assert other.page.is_disabled("#undo")
    other.mark("Leeds", "PER")
    tab.click("#undo")
    assert "Oslo" not in tab.marks("ORG") and tab.all("mark.known") == ["Leeds"]
    tab.mark("Dana Marsh", "ORG")
    assert "changed in another tab" in tab["#notices"]
    # The document is shown again only after the time at which a slow save says "Saving…".
    other.page.route(
        "**/documents/*?*", lambda x: (other.page.wait_for_timeout(300), x.continue_())
    )
    other.mark("Omar Vesk", "LOC")
    assert "was not made" in other["#notices"] and other.all("mark.known") == tab.all("mark.known")
    assert other["#status"] == "That change was not saved."
    other.click("#new")
    assert not other["#notices"]


def test_an_edit_by_hand_is_noticed_and_kept(server, tab):
    tab.paste(text := f"{TEXT} By hand.", "entities")
    tab.mark("Oslo", "ORG")
    records = [json.loads(line) for line in server.corrections.read_bytes().splitlines()]
    records[-1]["spans"][1]["label"], records[-1]["remark"] = "PER", "mine"
    server.corrections.write_text("".join(json.dumps(each) + "\n" for each in records))
    for _ in range(2):
        tab.mark("Leeds", "ORG")
        assert "corrections.jsonl, outside this page" in tab["#notices"]
    [saved] = (each for each in ff.read(server.corrections) if each.text == text)
    spans = [(span.text, span.label) for span in saved.spans if span.label != "?"]
    assert spans == [("Oslo", "PER"), ("Leeds", "ORG")] and saved.meta["remark"] == "mine"
    assert stat.S_IMODE(server.corrections.stat().st_mode) == 0o600


def test_a_second_server_on_the_same_file_names_the_first(server, tab, tmp_path):
    tab.paste(TEXT, "entities")
    tab.mark("Oslo", "ORG")
    (link := tmp_path / "link.jsonl").symlink_to(server.corrections)
    command = [sys.executable, "-m", "farfield", "serve", "--port", "0", "--corrections", link]
    second = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert second.returncode and f"in use by the server at {server.url}" in second.stderr
    tab.mark("Leeds", "PER")
    tab.reload()
    assert tab.all("mark.known") == ["Oslo", "Leeds"]


def test_a_few_marks_teach_a_model_that_outlasts_its_documents_and_the_server(
    visit, tmp_path, monkeypatch
):
    monkeypatch.setenv("FARFIELD_TOKEN", "a+secret")
    (tmp_path / "corrections-1.ff").write_text("older")
    lines = ["We met Dana Marsh at the quay.", "The tide was out, said Omar Vesk to the crew."]
    lines += ["It was Ann Bell who paid.", "The crew met Ruth Okoro at noon, and the ferry left."]
    with Server(tmp_path, "entities", "--workers", 1) as server:
        assert "token" in visit(server.url)["#notices"]
        tab = visit(f"{server.url}/#token=a%2Bsecret")
        tab.begin("")
        tab.page.fill("#own-labels", "person")
        tab.paste("\n".join(lines))
        for name in "Dana Marsh", "Omar Vesk", "Ann Bell":
            tab.mark(name, "person")
        tab.teach()
        assert tab.marks("person") == ["Dana Marsh", "Omar Vesk", "Ann Bell", "Ruth Okoro"]
        tab.pick("#more", "Remove")
        tab.pick(None, "Remove")
        server.process.kill()
    with Server(tmp_path, "entities", "--workers", 1, port=server.port):
        tab.reload()
        tab.paste("Then we met Lena Tam at the lock.", "my labels")
        assert tab.marks("person") == ["Lena Tam"] and "corrections-2.ff" in tab["#teaching"]
        places = [ff.Document("Then we met Lena Tam at the lock.", [ff.Span(28, 32, "place")])]
        ff.train(places * 3).save(tmp_path / "corrections-2.ff")
        tab.reload()
        assert tab.marks("place") == ["lock"] and not tab.marks("person")
        (tmp_path / "corrections-2.ff").unlink()
        tab.reload()
        assert not tab.marks("person") and "is no longer there" in tab["#teaching"]
        tab.mark("lock", "person")
        tab.teach()
        assert tab.marks("person") == ["lock"] and "corrections-3.ff" in tab["#teaching"]
    assert (tmp_path / "corrections-1.ff").read_text() == "older"
