"""Diagnostics, verdicts, hovers and code actions."""

import os
import shutil
import unittest

from lsp_client import EXAMPLES, EditorTest, Json

COPIER = (EXAMPLES / "copier.arch").read_text()
PAYMENT = (EXAMPLES / "payment.fsp").read_text()
PROMELA = """typedef features {
  bool Retry;
  bool Log
};
features f;
byte tries;
active proctype shop() {
  do
  :: tries = 1;
     gd :: f.Retry -> tries = 0 :: else -> tries == 0 dg
  od
}
ltl bounded { [](tries < 2) }
"""
# Its only deadlock lies 10^18 steps deep.
ENDLESS = """decision D
DIGIT = AT[0], AT[n:0..9] = (when (n < 9) in -> AT[n+1] | when (n == 9) in -> out -> AT[0]).
TOP = (d[18] -> STOP).
||S = (forall [i:0..17] DIGIT/{d[i]/in, d[i+1]/out} || TOP).
"""


class Verdicts(EditorTest):
    def verdict(self, name: str, code: str) -> Json:
        found = self.diagnostics(name, lambda all: any(each.get("code") == code for each in all))
        return next(each for each in found if each.get("code") == code)

    def hover(self, name: str, marked: str) -> str:
        return str(self.ask("hover", name, marked)["contents"]["value"])

    def action(self, name: str, marked: str, title: str) -> Json:
        return next(each for each in self.ask("codeAction", name, marked) if each["title"].startswith(title))

    def test_reports_all_errors_at_their_utf16_places(self) -> None:
        self.start()
        for name, start, end in [("a.fsp", "", "\n"), ("b.fsp", "\ufeff", "\r\n"), ("c.fsp", "\t", "\r")]:
            self.open(name, f"{start}/* 😀é */ P = (a -> -> P).{end}/* 😀😀 */ Q = (b -> Q Q).{end}")
            errors = self.diagnostics(name)
            self.assertEqual([self.passage(name, error["range"], 3) for error in errors], ["-> P", f"Q).{end[0]}"])
            self.replace(name, "-> -> ", "-> ")
            self.replace(name, "Q Q", "Q")
            self.assertEqual(self.diagnostics(name), [])

    def test_checks_a_buffer_without_a_file(self) -> None:
        self.start()
        self.open("untitled:1", PAYMENT, "fsp")
        self.assertIn("Maybe", self.verdict("untitled:1", "deadlock")["message"])
        self.send(method="textDocument/didClose", params={"textDocument": self.document("untitled:1")})
        del self.versions["untitled:1"]
        self.assertEqual(self.diagnostics("untitled:1"), [])

    def test_a_maybe_stands_at_the_system_with_its_run(self) -> None:
        self.start()
        self.open("m.arch", COPIER)
        found = self.verdict("m.arch", "deadlock")
        self.assertEqual((found["severity"], self.passage("m.arch", found["range"])), (2, "cOffice"))
        steps = {step["message"][3:]: self.passage("m.arch", step["location"]["range"], 8)
                 for step in found["relatedInformation"][:2]}
        self.assertEqual(sorted(steps.values()), ["printer.get -> ", "scanner.get -> "])
        self.assertTrue(all(place.startswith(step[2:]) for step, place in steps.items()))
        self.assertIn("deadlock: Maybe, holds in 8 of 16 designs (50%)", self.lenses("m.arch"))
        hints = self.ask("inlayHint", "m.arch", "cOffice")
        self.assertEqual([hint["label"] for hint in hints], self.lenses("m.arch"))

    def test_an_assert_stands_at_its_declaration_beside_a_broken_one(self) -> None:
        self.start()
        self.open("m.fsp", "P = (a -> b -> P).\nassert NEVER = []!b\nassert BROKEN = []MISSING\nassert FINE = []<>a")
        found = self.verdict("m.fsp", "NEVER")
        self.assertEqual((found["severity"], self.passage("m.fsp", found["range"])), (1, "NEVER"))
        self.assertEqual([self.passage("m.fsp", step["location"]["range"]) for step in found["relatedInformation"]][:2],
                         ["a", "b"])
        self.assertIn("FINE: True, holds in 1 of 1 design (100%)", self.lenses("m.fsp"))
        self.assertEqual([each["severity"] for each in self.diagnostics("m.fsp") if "MISSING" in each["message"]], [1])

    def test_clashing_constraints_are_errors(self) -> None:
        self.start()
        self.open("m.fsp", PAYMENT + "require (RETRIES)\nrequire (!RETRIES)")
        self.assertIn("Inconsistent", self.diagnostics("m.fsp", bool)[0]["message"])

    def test_a_long_check_blocks_nothing_and_the_next_edit_ends_it(self) -> None:
        self.start(timeout=1000)
        self.open("m.fsp", ENDLESS)
        self.diagnostics("m.fsp")
        self.assertIn("still running", self.hover("m.fsp", "decision ^D"))
        self.retype("m.fsp", PAYMENT)
        self.assertIn("Maybe", self.verdict("m.fsp", "deadlock")["message"])

    def test_a_check_that_runs_out_of_time_is_unknown(self) -> None:
        self.start(timeout=1)
        self.open("m.fsp", ENDLESS)
        self.assertRegex(self.lenses("m.fsp")[0], "^deadlock: (Unknown|not checked)")
        self.assertNotIn("wait", self.hover("m.fsp", "decision ^D"))

    def test_hover_tells_what_a_decision_decides(self) -> None:
        self.start()
        self.open("m.fsp", PAYMENT + "decision SPARE : {Red, Green}\ndecision SET : 1..3\nrequire (SET > 2)\n")
        self.lenses("m.fsp")
        while "With" not in (text := self.hover("m.fsp", "when (^RETRIES)")):
            pass
        self.assertIn("It decides `deadlock`, `safety`", text)
        self.assertIn("With `0`: `deadlock is False, safety is True`", text)
        self.assertRegex(self.hover("m.fsp", "Green"), r"(?s)`0 \(Red\)`, `1 \(Green\)`.*It can wait")
        self.assertIn("forced to `3`", self.hover("m.fsp", "SET >"))
        self.open("m.arch", COPIER)
        self.lenses("m.arch")
        for marked in ("({printer", "GET  =", "get, scan^ner"):
            self.assertRegex(self.hover("m.arch", marked), r"(?s)`P.copy.GET`.*decides `deadlock`.*`Q.copy.GET`")
        self.assertIn("decides `consistency`", self.hover("m.arch", "utility"))

    def test_adds_the_require_that_makes_a_property_true(self) -> None:
        self.start()
        bare = "interface component c { void x(); void y(); }\nT = ({c.x, c.y} -> T); // last\nassert A = []!c.y\n"
        for name, text, marked, code in [("a.arch", COPIER.replace("\n", "\r\n"), "cOffice", "deadlock"),
                                         ("b.fsp", PAYMENT, "PAYMENT", "safety"), ("other/c.arch", bare, "A =", "A")]:
            self.open(name, text)
            self.verdict(name, code)
            fixed = self.applied(self.action(name, marked, f"Make {code} True")["edit"])[name]
            self.assertEqual("".join(line for line in fixed.splitlines(True) if "require" not in line), text)
            self.retype(name, fixed)
            self.assertTrue(any(title.startswith(f"{code}: True") for title in self.lenses(name)), fixed)

    def test_resolves_a_decision_in_all_its_files(self) -> None:
        self.start()
        self.save("decisions.fsp", "decision RETRIES\ndecision REMEMBERS\n")
        self.open("m.fsp", PAYMENT.replace(self.texts["decisions.fsp"], ""))
        self.lenses("m.fsp")
        changed = self.applied(self.action("m.fsp", "(^RETRIES)", "Resolve RETRIES to 1")["edit"])
        self.assertEqual(changed["decisions.fsp"], "decision REMEMBERS\n")
        self.assertIn("| timeout -> ASKING )).", changed["m.fsp"])

    def test_an_edit_can_be_asked_for_later_while_the_text_stays(self) -> None:
        self.start({"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}})
        self.open("m.arch", COPIER)
        self.lenses("m.arch")
        action = self.action("m.arch", "[public", "Resolve cPrinter.utility to 1")
        edit = self.request("codeAction/resolve", action)["edit"]
        self.assertIn("\n  public void utility();", self.applied(edit)["m.arch"])
        self.replace("m.arch", "Two", "2")
        self.assertEqual(self.exchange("codeAction/resolve", action)["error"]["code"], -32801)

    def test_finds_a_models_files_among_other_models(self) -> None:
        self.start()
        self.save("common/sizes.fsp", "const N = 2\n")
        self.save("parts.fsp", "range R = 0..N\ndecision D\nP = (a[R] -> P | when (D) b -> STOP).\n")
        self.save("system.fsp", "||S = (P).\n")
        self.save("other.fsp", "const N = 5\nO = (x -> O).\n")
        self.save("rules.fsp", "require (D)\n")
        self.open("parts.fsp")
        self.assertIn("False", self.verdict("system.fsp", "deadlock")["message"])
        self.open("other.fsp")
        self.assertIn("deadlock: True", self.lenses("other.fsp")[0])
        self.save("rules.fsp", "require (!D || D)\n")
        self.send(method="workspace/didChangeWatchedFiles", params={"changes": [self.document("rules.fsp")]})
        self.diagnostics("system.fsp", lambda all: all and "Maybe" in all[0]["message"])
        self.replace("parts.fsp", "b -> STOP", "b -> P")
        self.diagnostics("system.fsp", lambda all: not all)

    def test_finds_the_feature_model(self) -> None:
        self.start()
        self.save("features.uvl", (EXAMPLES / "features/shop.uvl").read_text())
        self.open("shop.fsp", (EXAMPLES / "features/shop.fsp").read_text())
        self.assertIn("deadlock: Maybe", self.lenses("shop.fsp")[0])
        self.assertIn("decides `deadlock`", self.hover("shop.fsp", '"Guest ^Checkout"'))

    def test_promela_has_errors_verdicts_and_actions(self) -> None:
        self.start()
        self.open("m.pml", PROMELA.replace("tries = 1;", "/* 😀 */ tris = 1;"))
        self.assertEqual(self.passage("m.pml", self.diagnostics("m.pml")[0]["range"]), "tris")
        self.retype("m.pml", PROMELA)
        found = self.verdict("m.pml", "deadlock")
        self.assertEqual(self.passage("m.pml", found["range"]), "shop")
        self.assertEqual(self.passage("m.pml", found["relatedInformation"][0]["location"]["range"], 4), "tries = 1")
        self.assertIn("bounded: True, holds in 4 of 4 designs (100%)", self.lenses("m.pml"))
        self.assertIn("It decides `deadlock`", self.hover("m.pml", "f.^Retry"))
        self.assertEqual(self.ask("codeAction", "m.pml", "shop"), [])
        for marked, title, share in [("f.^Retry", "Resolve Retry to 1", "2 of 2"),
                                     ("Log", "Resolve Log to 0", "1 of 1")]:
            self.retype("m.pml", self.applied(self.action("m.pml", marked, title)["edit"])["m.pml"])
            self.assertTrue(any(f"deadlock: True, holds in {share}" in title for title in self.lenses("m.pml")))
        self.assertEqual(self.texts["m.pml"], PROMELA[PROMELA.index("byte"):].replace("f.Retry", "true"))

    def test_promela_has_the_feature_model_of_its_name(self) -> None:
        self.start()
        self.save("m.uvl", "features\n Shop\n  mandatory\n   Retry\n  optional\n   Log\n")
        self.open("m.pml", PROMELA)
        self.lenses("m.pml")
        self.assertIn("forced to `1`", self.hover("m.pml", "f.^Retry"))

    def test_settings_name_a_model(self) -> None:
        self.start(models=[{"files": ["m.fsp"], "system": "P", "constants": {"N": 0}}])
        self.open("m.fsp", "const N = 1\nP = (when (N) a -> P).\nQ = (b -> Q).")
        self.assertEqual(self.passage("m.fsp", self.verdict("m.fsp", "deadlock")["range"]), "P")

    @unittest.skipUnless(os.environ.get("PM_SAT_HAS_JAVA"), "pm-sat was built without a JDK")
    def test_conformance_problems_stand_in_the_java_files(self) -> None:
        shutil.copytree(EXAMPLES / "copyshop-java/src", self.folder / "src")
        clerk = "src/main/java/shop/Clerk.java"
        good = (self.folder / clerk).read_text()
        self.save(clerk, good.replace("scanner.put();", "/* 😀 */ scanner.get();"))
        self.start()
        self.open("design/shop.arch", (EXAMPLES / "copyshop-java/copyshop.arch").read_text())
        problem = self.diagnostics(clerk, bool)[0]
        self.assertEqual((problem["code"], self.passage(clerk, problem["range"])), ("departure", "get"))
        self.open(clerk, good, "java")
        del self.versions[clerk]
        self.diagnostics(clerk, lambda all: not all)
