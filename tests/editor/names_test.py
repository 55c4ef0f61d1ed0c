"""Definitions, references, renaming, completion and the outline."""

from lsp_client import EXAMPLES, EditorTest, Json, point

FSP = """range R = 0..N // N is elsewhere
decision MODE : {Fast, Safe}
P(K=N) = Q[0],
Q[i:R] = (when (i < K && MODE == Fast) put[i] -> Q[i+1] | get[j:R] -> Q[j] | tick[i:R] -> P).
OTHER = Q, Q = (put[N] -> Q).
||S = (a:P(N) || OTHER).
fluent FULL = <a.put[R], a.get[R]>
assert OK = [](FULL -> P@Q[N])
"""
PROMELA = """#include "sizes.h"
mtype = { ping, pong };
typedef features { bool Fast; bool Safe };
features f;
chan link = [SIZE] of { mtype };
byte count, Fast;
inline bump(v) { v = v + count }
active proctype sender() {
  byte count = SIZE;
again: gd :: f.Fast -> link!ping; bump(count) :: else -> goto again dg
}
proctype taker(byte n; chan from) { again: from?ping; count = (n > 0 -> n : count); goto again }
init { run taker(Fast, link) }
ltl live { []<>(sender@again && count > 0) }
"""


class Names(EditorTest):
    def places(self, locations: list[Json], more: int) -> list[str]:
        names = [self.name_of(place["uri"]) for place in locations]
        return [f"{name}:{place['range']['start']['line']} {self.passage(name, place['range'], more)}"
                for name, place in zip(names, locations)]

    def definition(self, name: str, marked: str) -> list[str]:
        return self.places(self.ask("definition", name, marked), 0)

    def references(self, name: str, marked: str) -> list[str]:
        return sorted(self.places(self.ask("references", name, marked, context={"includeDeclaration": True}), 1))

    def renamed(self, name: str, marked: str, fresh: str) -> dict[str, str]:
        return self.applied(self.ask("rename", name, marked, newName=fresh))

    def offered(self, name: str, marked: str) -> set[str]:
        return {item["label"] for item in self.ask("completion", name, marked)}

    def outline(self, name: str) -> list[tuple[str, list[str]]]:
        tree = self.ask("documentSymbol", name, "")
        return [(top["name"], [inner["name"] for inner in top["children"]]) for top in tree]

    def setUp(self) -> None:
        super().setUp()
        self.start({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}})

    def test_fsp_names_keep_to_their_scopes_and_their_model(self) -> None:
        self.save("sizes.fsp", "const N = 2\n")
        self.save("user.fsp", "Z = (z[N] -> Z).\n||T = (Z).")
        self.save("unrelated.fsp", "const N = 3\nP = (put[N] -> P).")
        self.open("m.fsp", FSP)
        self.assertEqual(self.definition("m.fsp", "0..^N"), ["sizes.fsp:0 N"])
        self.assertEqual(self.definition("m.fsp", "a:^P"), ["m.fsp:2 P"])
        self.assertEqual(self.definition("m.fsp", "P@^Q"), ["m.fsp:3 Q"])
        self.assertEqual(self.definition("m.fsp", "== ^Fast"), ["m.fsp:1 Fast"])
        self.assertEqual(self.references("m.fsp", "OTHER = ^Q"), ["m.fsp:4 Q ", "m.fsp:4 Q)", "m.fsp:4 Q,"])
        self.assertEqual(self.references("m.fsp", "(^i <"), ["m.fsp:3 i ", "m.fsp:3 i+", "m.fsp:3 i:", "m.fsp:3 i]"])
        self.assertEqual(self.references("m.fsp", "a.^put"), ["m.fsp:3 put[", "m.fsp:4 put[", "m.fsp:6 put["])
        self.assertEqual(self.renamed("m.fsp", "K=^N", "M"), {
            "sizes.fsp": "const M = 2\n", "user.fsp": "Z = (z[M] -> Z).\n||T = (Z).",
            "m.fsp": FSP.replace("N", "M").replace("// M", "// N")})
        self.assertEqual(self.outline("m.fsp"), [("R", []), ("MODE", ["Fast", "Safe"]), ("P", ["K", "Q"]),
                                                 ("OTHER", ["Q"]), ("S", []), ("FULL", []), ("OK", [])])

    def test_a_process_and_its_indexed_states_have_one_name(self) -> None:
        self.open("m.fsp", "P = P[0], P[i:0..1] = (a -> P[1] | b -> P).")
        self.assertEqual(self.renamed("m.fsp", "P[1]", "Q")["m.fsp"], self.texts["m.fsp"].replace("P", "Q"))

    def test_a_rename_that_would_change_the_meaning_is_refused(self) -> None:
        self.open("m.fsp", "const N = 2\n" + FSP)
        for marked, fresh in [("MODE", "R"), ("MODE", "mode"), ("MODE", "A B"), ("MODE", "STOP"), ("MODE", "K"),
                              ("j:R", "i"), ("K=", "R"), ("put", "get"), ("elsewhere", "x")]:
            answer = self.exchange("textDocument/rename", self.cursor("m.fsp", marked, newName=fresh))
            self.assertEqual(answer.get("error", {}).get("code"), -32803, (marked, fresh))

    def test_completes_a_half_typed_process(self) -> None:
        self.open("m.fsp", "const N = 2\n" + FSP + "NEW = LOCAL, LOCAL = (when (MO")
        self.assertLessEqual({"MODE", "N", "LOCAL", "OTHER", "put", "when"}, self.offered("m.fsp", "when (MO^"))
        self.assertNotIn("K", self.offered("m.fsp", "when (MO^"))

    def test_archface_methods_go_by_their_component(self) -> None:
        copier = (EXAMPLES / "copier.arch").read_text()
        self.save("parts.arch", copier[:copier.index("interface connector")])
        self.save("later.arch", "interface connector cLater extends cOffice { require (P.copy.GET == 1); }")
        self.open("m.arch", copier[copier.index("interface connector"):])
        self.assertEqual(self.definition("m.arch", "-> scanner.^get"), ["parts.arch:10 get"])
        self.assertEqual(self.definition("m.arch", "{^printer"), ["m.arch:0 printer"])
        self.assertEqual(self.references("m.arch", "printer.^put"), ["m.arch:3 put ", "parts.arch:4 put("])
        self.assertEqual(self.renamed("m.arch", "(^GET", "TAKE")["later.arch"],
                         self.texts["later.arch"].replace("GET", "TAKE"))
        self.assertEqual(self.renamed("m.arch", "cClerk ^P", "A")["m.arch"].count("A.copy"), 2)
        self.assertEqual(self.outline("m.arch"),
                         [("cOffice", ["P", "Q", "printer", "scanner", "GET", "WORK", "P.copy", "Q.copy"])])
        self.lenses("m.arch")
        self.replace("m.arch", "Q.copy);", "Q.copy); require (P.copy.); X = (scanner.")
        self.assertEqual(self.offered("m.arch", "X = (scanner.^"), {"get", "put", "scan", "utility"})
        self.assertEqual(self.offered("m.arch", "(P.copy.^)"), {"GET"})

    def test_archface_labels_protocols_and_extensions(self) -> None:
        shop = (EXAMPLES / "shop.arch").read_text()
        shop = shop.replace("  require", "  printer = (get -> put -> printer);\n  require")
        self.open("m.arch", shop)
        self.assertEqual(self.renamed("m.arch", "(^quality ==", "grade")["m.arch"], shop.replace("quality", "grade"))
        self.assertEqual(self.renamed("m.arch", "void ^get", "take")["m.arch"], shop.replace("get", "take"))
        self.assertEqual(self.renamed("m.arch", "printer.^fine", "best")["m.arch"], shop.replace("fine", "best"))
        line = point(shop, "printer = ")["line"]
        self.assertEqual(self.definition("m.arch", "put -> ^printer)"), [f"m.arch:{line} printer"])

    def test_a_field_is_known_through_a_macro(self) -> None:
        link = (EXAMPLES / "promela/link.pml").read_text()
        self.open("m.pml", link)
        self.assertEqual(self.renamed("m.pml", "has(^Loses", "Drops")["m.pml"], link.replace("Loses", "Drops"))

    def test_a_local_that_a_macro_shares_is_not_renamed_alone(self) -> None:
        self.open("m.pml", "#define STEP i++\nproctype p() { byte i; STEP }\ninit { int i; STEP }")
        self.assertIn("error", self.exchange("textDocument/rename", self.cursor("m.pml", "int ^i", newName="k")))

    def test_promela_names_keep_to_their_scopes(self) -> None:
        self.save("sizes.h", "#define SIZE \\\n  2\n")
        self.open("m.pml", PROMELA)
        self.assertEqual(self.definition("m.pml", "[^SIZE"), ["sizes.h:0 SIZE"])
        self.assertEqual(self.definition("m.pml", "f.^Fast"), ["m.pml:2 Fast"])
        self.assertEqual(self.definition("m.pml", "taker(^Fast"), ["m.pml:5 Fast"])
        self.assertEqual(self.definition("m.pml", "sender@^again"), ["m.pml:9 again"])
        self.assertEqual(self.definition("m.pml", "from?^ping"), ["m.pml:1 ping"])
        self.assertEqual(self.references("m.pml", "bump(^count"), ["m.pml:8 count ", "m.pml:9 count)"])
        self.assertEqual(self.references("m.pml", "n : ^count"),
                         ["m.pml:11 count ", "m.pml:11 count)", "m.pml:13 count ", "m.pml:5 count,", "m.pml:6 count "])
        self.assertEqual(self.references("m.pml", "goto ^again }"), ["m.pml:11 again ", "m.pml:11 again:"])
        self.assertEqual(self.renamed("m.pml", "link!", "wire")["m.pml"], PROMELA.replace("link", "wire"))
        self.assertEqual(self.offered("m.pml", "f.^Fast"), {"Fast", "Safe"})
        self.assertEqual(self.outline("m.pml")[2:], [
            ("features", ["Fast", "Safe"]), ("f", []), ("link", []), ("count", []), ("Fast", []), ("bump", []),
            ("sender", ["count", "again"]), ("taker", ["n", "from", "again"]), ("init", []), ("live", [])])
