"""The life of a session, and messages that are wrong."""

import random

from lsp_client import EXAMPLES, EditorTest, Json, framed, point


class Protocol(EditorTest):
    def test_keeps_to_the_order_of_a_session(self) -> None:
        self.assertEqual(self.exchange("textDocument/hover")["error"]["code"], -32002)
        self.start()
        self.assertEqual(self.exchange("initialize", {})["error"]["code"], -32600)
        self.assertIsNone(self.request("shutdown"))
        self.assertEqual(self.exchange("textDocument/hover")["error"]["code"], -32600)
        self.send(method="exit")
        self.assertEqual(self.server.wait(), 0)

    def test_exit_without_shutdown_is_a_failure(self) -> None:
        self.start()
        self.send(method="exit")
        self.assertEqual(self.server.wait(), 1)

    def test_each_malformed_message_gets_one_error(self) -> None:
        self.start()
        hover = b'{"jsonrpc": "2.0", "id": "x", "method": "textDocument/hover", "params": %s}'
        for data, code in [(framed(b"{not json}"), -32700), (framed(b""), -32700), (framed(b'"\xff"'), -32700),
                           (framed(b"[" * 100_000 + b"]" * 100_000), -32700),
                           (b"Content-Length: many\r\n\r\n{}", -32700), (b"Content-Type: x\r\n\r\n", -32700),
                           (b"Content-Length: -5\r\n\r\n", -32700), (b"Content-Length: 99999999999\r\n\r\n", -32700),
                           (b'Content-Length: 5\r\n\r\n{"jsonrpc": "2.0"}', -32700),
                           (framed(b"[]"), -32600), (framed(b"7"), -32600), (framed(b'{"id": 1}'), -32600),
                           (framed(b'{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}'), -32600),
                           (framed(b'{"jsonrpc": "2.0", "id": 1, "method": "no/such"}'), -32601),
                           (framed(hover.replace(b"hover", b"codeAction ") % b"{}"), -32601),
                           (framed(hover % b"null"), -32602), (framed(hover % b'{"textDocument": 3}'), -32602)]:
            with self.subTest(data=data[:60]):
                self.write(data)
                self.assertEqual(self.response()["error"]["code"], code)
                self.assertEqual(self.exchange("still/there")["error"]["code"], -32601)

    def test_takes_messages_in_pieces_and_with_other_headers(self) -> None:
        message = framed(b'{"jsonrpc": "2.0", "id": 1, "method": "initialize"}')
        for byte in b"content-type: application/vscode-jsonrpc\r\n" + message:
            self.write(bytes([byte]))
        self.assertIn("capabilities", self.response()["result"])

    def test_passes_over_wrong_notifications_and_settings(self) -> None:
        self.start(timeout="soon")
        self.open("m.fsp", "P = (a -> P).")
        wrong: list[Json] = [None, [], {"textDocument": self.document("nowhere.fsp"), "contentChanges": [1]}]
        for method in ("didOpen", "didChange", "didClose", "didSave", "noSuch"):
            for params in wrong:
                self.send(method="textDocument/" + method, params=params)
        self.change("m.fsp", {"range": {"start": {"line": 9, "character": 0}, "end": {"line": 0, "character": 99}},
                              "text": " Q = STOP."})
        self.assertIn("deadlock: False", self.lenses("m.fsp")[0])
        params = {"textDocument": self.document("m.fsp"), "position": {"line": -1, "character": 0}}
        self.assertEqual(self.exchange("textDocument/hover", params)["error"]["code"], -32602)

    def test_answers_on_any_half_typed_text(self) -> None:
        self.start()
        chance = random.Random(1)
        promela = ("#define N(x) (x + 1)\ntypedef T { byte f }; mtype = {a, b}; chan c = [1] of {T}\n"
                   "inline go(v) { v++ }\nactive proctype p(byte i) { T t; L: do :: go(t.f); goto L od }\n"
                   "ltl s { []p@L }")
        for name, whole in [("m.arch", (EXAMPLES / "table.arch").read_text()), ("m.pml", promela),
                            ("m.fsp", (EXAMPLES / "families/readers.fsp").read_text())]:
            self.open(name, whole)
            for _ in range(40):
                cut = chance.randrange(len(whole))
                rest = whole[cut + chance.choice([1, 9, len(whole)]):]
                self.retype(name, whole[:cut] + chance.choice(["", "(", "}", '"', "/*", ".", "@", "😀"]) + rest)
                params = self.cursor(name, "", newName="Z")
                params["position"] = point(whole, whole[:cut] + "^")
                for method in ("hover", "definition", "references", "completion", "documentSymbol", "codeLens"):
                    self.request("textDocument/" + method, params)
                error = self.exchange("textDocument/rename", params).get("error", {})
                self.assertIn(error.get("code"), (None, -32803))
