"""A small client of the Language Server Protocol, and a test case that starts `pm-sat lsp` in a fresh folder."""

import json
import os
import queue
import re
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Json = Any
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PATIENCE = 120


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)


def point(text: str, marked: str) -> Json:
    """The position of the `^` in a passage of the text, or else of the passage's start."""
    before = text[:text.index(marked.replace("^", "")) + max(marked.find("^"), 0)]
    lines = re.split(r"\r\n|\r|\n", before)
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset(text: str, position: Json) -> int:
    lines = lines_of(text)
    start = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
    return sum(map(len, lines[:position["line"]])) + len(start)


def edited(text: str, edits: list[Json]) -> str:
    spans = [(offset(text, e["range"]["start"]), offset(text, e["range"]["end"]), e["newText"]) for e in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class EditorTest(unittest.TestCase):
    """Files go by their names within the folder. `texts` has them as the editor would."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="an editor é ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.server = subprocess.Popen([os.environ["PM_SAT"], "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.inbox: queue.Queue[Json] = queue.Queue()
        self.reader = threading.Thread(target=self.read)
        self.reader.start()
        self.count = 0
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.published: dict[str, Json] = {}

    def tearDown(self) -> None:
        assert self.server.stdin and self.server.stdout
        self.server.stdin.close()
        try:
            self.assertIn(self.server.wait(PATIENCE), (0, 1))
        finally:
            self.server.kill()
            self.reader.join()
            self.server.stdout.close()

    def read(self) -> None:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            self.inbox.put(json.loads(self.server.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def write(self, data: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, **message: Json) -> None:
        self.write(framed(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def receive(self) -> Json:
        message = self.inbox.get(timeout=PATIENCE)
        self.assertIsNotNone(message, "the server has ended")
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[self.name_of(message["params"]["uri"])] = message["params"]
        return message

    def response(self) -> Json:
        while "method" in (message := self.receive()):
            pass
        return message

    def exchange(self, method: str, params: Json = None) -> Json:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        message = self.response()
        self.assertEqual(message["id"], self.count)
        return message

    def request(self, method: str, params: Json = None) -> Json:
        message = self.exchange(method, params)
        self.assertNotIn("error", message)
        return message["result"]

    def start(self, capabilities: Json = None, **settings: Json) -> None:
        self.request("initialize", {"rootUri": self.folder.as_uri(), "capabilities": capabilities or {},
                                    "initializationOptions": settings})
        self.send(method="initialized", params={})

    def name_of(self, uri: str) -> str:
        return unquote(uri).removeprefix(f"file://{self.folder}/")

    def document(self, name: str) -> Json:
        return {"uri": name if ":" in name else (self.folder / name).as_uri()}

    def save(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        self.texts[name] = text

    def open(self, name: str, text: str | None = None, language: str = "") -> None:
        self.texts[name] = self.texts[name] if text is None else text
        self.versions[name] = 1
        self.send(method="textDocument/didOpen", params={"textDocument": {
            **self.document(name), "languageId": language, "version": 1, "text": self.texts[name]}})

    def change(self, name: str, *changes: Json) -> None:
        self.versions[name] += 1
        self.send(method="textDocument/didChange", params={
            "textDocument": {**self.document(name), "version": self.versions[name]}, "contentChanges": changes})

    def retype(self, name: str, text: str) -> None:
        self.texts[name] = text
        self.change(name, {"text": text})

    def replace(self, name: str, old: str, new: str) -> None:
        text = self.texts[name]
        self.texts[name] = text.replace(old, new, 1)
        self.change(name, {"range": {"start": point(text, old), "end": point(text, old + "^")}, "text": new})

    def diagnostics(self, name: str, ready: Callable[[list[Json]], object] = lambda _: True) -> list[Json]:
        """Waits for those of the file's present version."""
        while not (name in self.published and self.published[name].get("version") == self.versions.get(name)
                   and ready(self.published[name]["diagnostics"])):
            self.receive()
        return list(self.published[name]["diagnostics"])

    def lenses(self, name: str) -> list[str]:
        """Waits for all verdicts."""
        self.diagnostics(name)
        while True:
            found = self.request("textDocument/codeLens", {"textDocument": self.document(name)})
            titles = [lens["command"]["title"] for lens in found]
            if not any("checking" in title for title in titles):
                return titles

    def cursor(self, name: str, marked: str, **more: Json) -> Json:
        position = point(self.texts[name], marked)
        return {"textDocument": self.document(name), "position": position,
                "range": {"start": position, "end": position}, **more}

    def ask(self, method: str, name: str, marked: str, **more: Json) -> Json:
        return self.request("textDocument/" + method, self.cursor(name, marked, **more))

    def passage(self, name: str, span: Json, more: int = 0) -> str:
        text = self.texts[name]
        return text[offset(text, span["start"]):offset(text, span["end"]) + more]

    def applied(self, edit: Json) -> dict[str, str]:
        names = {self.name_of(uri): edits for uri, edits in edit["changes"].items()}
        return {name: edited(self.texts[name], edits) for name, edits in names.items()}
