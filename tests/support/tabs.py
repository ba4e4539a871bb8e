"""The page in a tab of Chromium, with the things that a person does there."""

import json
from pathlib import Path

from support.serving import settled

_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
_SELECT = """(words) => {
  const walker = document.createTreeWalker(document.getElementById("rows"), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const [node, at] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
  getSelection().setBaseAndExtent(node, at, node, at + words.length);
  node.parentElement.click();
}"""


class Tab:
    def __init__(self, page):
        self.page = page

    def __getitem__(self, selector):
        return self.page.text_content(selector)

    def all(self, selector):
        return self.page.locator(selector).all_text_contents()

    def marks(self, label):
        return self.all(f'mark[data-label="{label}"]')

    def settle(self):
        settled(self.page)

    def click(self, selector, **options):
        self.page.locator(selector).first.click(**options)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def pick(self, selector, words):
        """Open the picker, type, and take the first that fits."""
        if selector:
            self.click(selector)
        self.page.keyboard.insert_text(words)
        self.press("Enter")

    def begin(self, model):
        if self.page.is_hidden("#start"):
            self.click("#new")
        if model is not None:
            self.page.select_option("#model", model)

    def paste(self, text, model=None):
        self.begin(model)
        self.page.fill("#text", text)
        self.click("#read")

    def upload(self, model, files):
        self.begin(model)
        given = [{"name": x, "mimeType": "text/plain", "buffer": data} for x, data in files.items()]
        self.page.set_input_files("#files", given)
        self.settle()

    def drop(self, name, text):
        self.page.evaluate(_DROP, [name, text])
        self.settle()

    def select(self, words):
        """As by dragging over the first place that has these words."""
        self.page.evaluate(_SELECT, words)
        self.settle()

    def mark(self, words, label):
        self.select(words)
        self.click(f'#labels [value="{label}"]')

    def teach(self):
        self.click("#teach")
        self.page.wait_for_selector("#teach:enabled", timeout=180_000)
        self.settle()

    def download(self, to):
        with self.page.expect_download() as download:
            self.pick("#download", to)
        return Path(download.value.path()).read_text("utf-8-sig")

    def json(self, to):
        return json.loads(self.download(to))

    def reload(self):
        self.page.reload()
        self.settle()
