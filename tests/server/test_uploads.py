import asyncio
import tracemalloc

from starlette.requests import Request

from farfield.runtime.collector import not_collecting
from farfield.server.uploads import file_of


def test_an_upload_is_freed_without_the_garbage_collector():
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.pdf"\r\n\r\n'
    headers = [(b"content-type", b"multipart/form-data; boundary=x")]

    async def receive():
        return {"type": "http.request", "body": head + bytes(10**6) + b"\r\n--x--\r\n"}

    async def upload():
        request = Request({"type": "http", "headers": headers, "query_string": b""}, receive)
        assert len((await file_of(request, "file")).content) == 10**6

    with not_collecting():
        tracemalloc.start()
        for _ in range(10):
            asyncio.run(upload())
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert held < 3 * 10**6
