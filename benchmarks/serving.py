"""`farfield serve` on loopback: one citation's latency, a soak, and a correction on the page.

python benchmarks/serving.py CORPORA [latency] [page] [soak] [--seconds 120]
"""

import argparse
import http.client
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import numpy as np
import psutil
from common import table

import farfield as ff

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.serving import Server, chromium, settled

# From the click to the first frame after the page has drawn the answer.
TIMED_CLICK = """async (button) => {
  const start = performance.now();
  button.click();
  await new Promise((done) => new MutationObserver(() => {
    if (document.body.ariaBusy === "false") done();
  }).observe(document.body, { attributeFilter: ["aria-busy"] }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
EDITS = {
    "relabel": "#labels button[aria-pressed=false]",
    "accept a reference": "[data-action=acceptRow]",
    "split": "[data-action=split]",
}


def citations(corpora, count):
    found = []
    for path in sorted((corpora / "data/pdfs").glob("*.pdf")):
        found += [item["custom"]["source"] for item in ff.parse_references(path)]
        if len(found) >= count:
            return found[:count]
    return found


def latency(server, corpora):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    form = {"Content-Type": "application/x-www-form-urlencoded"}

    def over_http(string):
        connection.request("POST", "/api/processCitation", urlencode({"citations": string}), form)
        assert b"<biblStruct" in connection.getresponse().read()

    times = {over_http: [], lambda string: ff.parse_references([string]): []}
    for string in citations(corpora, 300):
        for call, own in times.items():
            start = time.perf_counter()
            call(string)
            own.append(1000 * (time.perf_counter() - start))
    served, called = map(median, times.values())
    table(["Python, ms", "HTTP, ms", "Allowed, ms"], [[called, served, 2 * called + 5]])


def page(server, corpora):
    strings, rows = citations(corpora, 500), []
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        metrics = tab.context.new_cdp_session(tab)
        metrics.send("Performance.enable", {"timeDomain": "threadTicks"})

        def processor():
            """The seconds that the server's processes and the tab's main thread have used."""
            processes = psutil.Process(server.process.pid), *server.workers()
            own = {x["name"]: x["value"] for x in metrics.send("Performance.getMetrics")["metrics"]}
            return np.array([sum(sum(x.cpu_times()[:2]) for x in processes), own["TaskDuration"]])

        for size in 50, 1000:
            lines = enumerate(islice(cycle(strings), size), 1)
            text = "\n".join(f"[{n}] {x.lstrip('[]0123456789. ')}" for n, x in lines)
            added = server.post("/review/documents?model=references", json={"text": text})
            tab.goto(f"{server.url}/#document={added.json()['ids'][0]}")
            tab.reload()
            settled(tab)
            for name, button in EDITS.items():
                times = np.array([timed_edit(tab, button, processor) for _ in range(10)])
                rows.append([size, name, *map(round, np.median(times, axis=0))])
    table(["References", "Edit", "Wait, ms", "Server's processor", "Tab's"], rows)


def timed_edit(tab, button, processor):
    """Edit the least sure span. Return the wait and the processor's times, in milliseconds."""
    tab.locator("#review a").first.click()
    settled(tab)
    if "split" in button:
        tab.locator(".line.current mark").last.click()
    target = tab.locator(button).first.element_handle()
    before = processor()
    wait = target.evaluate(TIMED_CLICK)
    used = 1000 * (processor() - before)
    assert tab.text_content("#status").endswith(" Saved."), tab.text_content("#notices")
    if "split" in button:
        tab.click("#undo")
        settled(tab)
    return wait, *used


def soak(server, corpora, seconds):
    files = sorted((corpora / "data/pdfs").glob("*.pdf"), key=lambda path: path.stat().st_size)[:10]
    right = {
        path.read_bytes(): json.loads(ff.format_references(ff.parse_references(path)))
        for path in files
    }
    end = time.monotonic() + seconds

    def client(seed):
        rng, outcomes = random.Random(seed), Counter()
        while time.monotonic() < end:
            data = sent = rng.choice(list(right))
            if damaged := rng.random() < 0.1:
                cut = rng.randrange(len(data))
                sent = data[:cut] + rng.choice([b"", rng.randbytes(2000) + data[cut + 2000 :]])
            answer = server.post("/v1/references", files={"file": ("paper.pdf", sent)})
            if not answer.ok:
                assert answer.json()["error"]
            verdict = (
                "error" if not answer.ok else "right" if answer.json() == right[data] else "other"
            )
            outcomes["damaged" if damaged else "sound", answer.status_code, verdict] += 1
        return outcomes

    memory = []
    with ThreadPoolExecutor(8) as threads:
        clients = [threads.submit(client, seed) for seed in range(8)]
        for step in range(1, 9):
            time.sleep(seconds / 8)
            processes = psutil.Process(server.process.pid), *server.workers()
            sizes = [round(each.memory_info().rss / 1e6) for each in processes]
            memory.append([round(step * seconds / 8), sizes[0], ", ".join(map(str, sizes[1:]))])
            if step == 4:
                processes[1].kill()
        outcomes = sum((each.result() for each in clients), Counter())
    table(["File", "Status", "Answer", "Requests"], [[*k, n] for k, n in sorted(outcomes.items())])
    table(["Seconds", "Server, MB", "Workers, MB"], memory)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=["latency", "page", "soak"])
    parser.add_argument("--seconds", type=float, default=120)
    given = parser.parse_args()
    parts = {"latency": latency, "page": page, "soak": lambda *a: soak(*a, given.seconds)}
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as running:
        for part in given.parts:
            parts[part](running, given.corpora)
            print(f"\nLoad average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
