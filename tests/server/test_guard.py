"""The rules on addresses, tokens, size and time. Nothing here opens a port."""

import asyncio
import os
import time
from contextlib import closing
from functools import partial

import pytest
from starlette.responses import Response

import farfield as ff
from farfield.server.errors import Refusal
from farfield.server.guard import Guard
from farfield.server.settings import Settings
from farfield.server.workers import Pool

PUBLIC = Settings(host="0.0.0.0", token="secret")


def status(settings, path="/v1/tag", full=False, receive=None, **headers):
    async def app(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        await Response()(scope, receive, send)

    async def nothing():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    sent = []
    given = {"host": "localhost:8070", **headers}
    raw = [(key.replace("_", "-").encode(), value.encode()) for key, value in given.items()]
    scope = {"type": "http", "method": "POST", "path": path, "headers": raw}
    try:
        asyncio.run(Guard(app, settings, lambda: full)(scope, receive or nothing, send))
    except Refusal as refusal:
        return refusal.status
    return sent[0]["status"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"host": "[::1]:8070", "origin": "http://[::1]:8070"}, 200),
        ({"host": "site.example:8070"}, 403),
        ({"host": "localhost.site.example"}, 403),
        ({"host": "["}, 403),
        ({"origin": "https://site.example"}, 403),
        ({"origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
        ({"content_length": "50000001"}, 413),
    ],
)
def test_on_loopback_only_this_site_is_answered(headers, expected):
    assert status(Settings(), **headers) == expected


def test_on_another_address_the_page_needs_the_token_and_parsing_does_not():
    assert status(PUBLIC, host="server.example") == 200
    assert status(PUBLIC, "/review/teach") == 401
    assert status(PUBLIC, "/review/teach", authorization="Bearer sécret") == 401
    assert status(PUBLIC, "/review/teach", authorization="Bearer secret") == 200
    with pytest.raises(ff.FarfieldError, match="needs a token"):
        Settings(host="0.0.0.0")


def test_an_endless_or_stalled_upload_and_a_full_queue_are_refused():
    async def endless():
        return {"type": "http.request", "body": b"x" * 10**6, "more_body": True}

    assert status(Settings(), receive=endless) == 413
    assert status(Settings(seconds=0.01), receive=partial(asyncio.sleep, 60)) == 408
    assert status(Settings(), full=True) == 503


@pytest.mark.extras
def test_a_crash_or_a_time_out_costs_one_job_and_a_full_queue_refuses():
    async def outcomes(*jobs):
        found = await asyncio.gather(*map(pool.run, jobs), return_exceptions=True)
        return [each.status if isinstance(each, Refusal) else each for each in found]

    def recovered():
        while (found := asyncio.run(outcomes(int))) == [503]:
            pass
        return found == [0]

    with closing(Pool(1, 1, 1, int)) as pool:
        assert asyncio.run(outcomes(int, int, int)) == [0, 0, 503]
        assert asyncio.run(outcomes(partial(os._exit, 1))) == [500] and recovered()
        assert asyncio.run(outcomes(partial(time.sleep, 600))) == [504] and recovered()


@pytest.mark.extras
def test_a_scan_that_takes_too_long_is_named_as_the_cause():
    from farfield.formats.ocr.pages import report_progress

    def job():
        report_progress("a.pdf", 38, 2, 40)
        time.sleep(600)

    cause = r"a\.pdf is a scan, and OCR had read 2 of at most 40 pages.*--timeout"
    prepare = partial(report_progress, "loading", 1, 0, 1)
    with closing(Pool(1, 1, 2, prepare)) as pool, pytest.raises(Refusal, match=cause):
        asyncio.run(pool.run(job))
