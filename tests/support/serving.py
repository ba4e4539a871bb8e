"""`farfield serve` as a process, on a free port of the loopback address."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import psutil
import requests


class Server:
    def __init__(self, folder, *arguments, port=0):
        self.corrections = folder / "corrections.jsonl"
        command = [sys.executable, "-m", "farfield", "serve", "--port", port, *arguments]
        self.process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stderr=subprocess.PIPE, encoding="utf-8"
        )
        said = []
        for line in self.process.stderr:
            said.append(line)
            if found := re.search(r"http://127.0.0.1:(\d+)", line):
                self.url, self.port = found[0], int(found[1])
                return
        raise AssertionError("".join(said))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.log = self.process.communicate(timeout=60)[1]

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=60, **options)

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "popen_loky" in " ".join(child.cmdline())]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to start as root.
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            chromium_sandbox=os.geteuid() != 0,
            args=["--disable-gpu", "--disable-quic", "--disable-sync"],
        )


def settled(tab):
    """Wait until the page has done all that it was asked."""
    tab.wait_for_selector("body[aria-busy=false]", state="attached")
