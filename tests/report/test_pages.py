import os
import shutil
from dataclasses import replace
from html import escape
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.announcements import FAMILY, announcements, labelled, seminar_tagger

import farfield as ff
from farfield.pipeline.describing import style_rules
from farfield.report import page

AWKWARD = '</div></script><img src=x onerror="alert(1)">&amp; \'"\r\n'


class Panes(HTMLParser):
    """The text of each pane, and the labels over each of its characters."""

    def __init__(self, html):
        super().__init__()
        self.found, self.elements, self._pane, self._labels = {}, set(), None, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.add(tag)
        if (kind := dict(attributes).get("class", "")).startswith("text "):
            self._pane = self.found.setdefault(kind[5:], [])
        if tag == "mark":
            self._labels.append(dict(attributes)["data-label"])

    def handle_endtag(self, tag):
        if tag == "mark":
            self._labels.pop()
        elif tag == "div":
            self._pane = None

    def handle_data(self, data):
        if self._pane is not None:
            self._pane += [(character, set(self._labels)) for character in data]


def painted(text, spans):
    return [(c, {s.label for s in spans if s.start <= at < s.end}) for at, c in enumerate(text)]


@given(st.text('ab <&>"\n\r😀', min_size=1, max_size=20), st.data())
def test_nested_and_crossing_spans_cover_exactly_their_text(text, data):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = [
        ff.Span(*ends, f'<"{n}') for n, ends in enumerate(data.draw(st.lists(edges, max_size=4)))
    ]
    assert Panes("".join(page([ff.Document(text, spans)]))).found == {"whole": painted(text, spans)}


def test_the_local_pane_is_the_local_answer():
    tagger = seminar_tagger()
    changed = next(d for d in tagger.tag_many(announcements(30, seed=1)) if d.changes)
    local = Panes("".join(page([changed], tagger=tagger))).found["local"]
    assert local == painted(changed.text, tagger.tag(changed, local=True).spans)


def test_the_rules_mined_from_a_list_are_shown():
    lines = [f"[author {name}]: [title On {name.lower()} bees]." for name in FAMILY]
    lists = [labelled("\n".join(lines[n:] + lines[:n])) for n in range(3)]
    tagger = ff.train(
        lists,
        "references",
        stacking=ff.Stacking("descriptive"),
        task_constraints=False,
        iterations=9,
    )
    tagged = tagger.tag(lists[0])
    rules = style_rules(tagger, tagged)
    assert rules
    assert all(escape(rule) in "".join(page([tagged], tagger=tagger)) for rule in rules[:2])


def awkward():
    text = f"Marsh {AWKWARD} Dana Marsh"
    first, name = (
        ff.Span(0, 5, AWKWARD, "Marsh", 0.4),
        ff.Span(len(text) - 10, len(text), "PER", "Dana Marsh", 0.9),
    )
    change = ff.Change(
        (replace(first, label="LOC"),), (first,), AWKWARD, "since" + AWKWARD, (name,)
    )
    return ff.Document(text, (first, name), AWKWARD, changes=(change,))


def test_no_part_of_a_document_becomes_markup():
    assert "img" not in Panes("".join(page([awkward(), ff.Document("")]))).elements


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to start as root.
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            chromium_sandbox=os.geteuid() != 0,
        )


def opened(browser, results, path):
    ff.write_report(results, path)
    tab, events = browser.new_page(), []
    for event in ("pageerror", "dialog", "console", "request"):
        tab.on(event, lambda found: events.append(getattr(found, "url", found)))
    tab.goto(path.as_uri())
    return tab, events


@pytest.mark.extras
def test_the_reason_shows_on_focus_and_on_click(browser, tmp_path):
    tab, events = opened(browser, [awkward()], path := tmp_path / "report.html")
    assert "".join(tab.locator(".text.whole").all_text_contents()) == awkward().text
    assert tab.locator("#review b").all_text_contents() == ["40%", "90%"]

    for _ in range(3):
        tab.keyboard.press("Tab")
    assert "since" + AWKWARD in tab.text_content("#detail")
    assert "40% confident" in tab.text_content("#detail")
    assert tab.locator("mark.cited").all_text_contents() == ["Dana Marsh"]

    tab.click(".whole mark[data-label=PER]")
    assert "No rule changed" in tab.text_content("#detail")
    tab.click("#review a")
    assert tab.locator("mark.chosen").all_text_contents() == ["Marsh"]
    tab.uncheck("#show-local")
    assert not tab.locator(".text.local").first.is_visible()
    assert events == [path.as_uri()]


@pytest.mark.extras
def test_an_evaluation_has_gold_and_a_confusion_matrix(browser, tmp_path):
    gold = list(announcements(4, seed=1))
    gold[0] = replace(gold[0], spans=gold[0].spans[1:])
    result = ff.evaluate(seminar_tagger(), gold)
    tab, events = opened(browser, result, path := tmp_path / "report.html")
    assert "".join(tab.locator(".text.gold").all_text_contents()) == "".join(d.text for d in gold)
    assert f"{result.f1:.2f}" in tab.text_content("#scores")
    assert tab.locator("#confusion tr:last-child .wrong").all_text_contents() == ["2"]
    tab.check("#only-differences")
    tab.locator(".whole mark[data-fault]").first.click()
    assert "not in the gold" in tab.text_content("#detail")
    assert events == [path.as_uri()]
