"""The server in a real Neovim, and the package for VS Code."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CONFIGURATION = ROOT / "editors/neovim/pm-sat.lua"


class Neovim(unittest.TestCase):
    def test_a_session(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(ROOT / "examples/copier.arch", folder)
            homes = {f"XDG_{kind}_HOME": f"{folder}/.{kind}" for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
            path = f"{Path(os.environ['PM_SAT']).parent}{os.pathsep}{os.environ['PATH']}"
            run = subprocess.run(["nvim", "--headless", "-n", "-i", "NONE", "-u", CONFIGURATION,
                                  "-S", HERE / "neovim_session.lua"],
                                 cwd=folder, env={**os.environ, **homes, "PATH": path}, stdin=subprocess.DEVNULL,
                                 capture_output=True, text=True, timeout=600, check=False)
            self.assertIn("the session passed", run.stdout, run.stderr)
            self.assertEqual(Path(folder, "copier.arch").read_bytes(), (ROOT / "examples/copier.arch").read_bytes())

    def test_the_manual_gives_that_configuration(self) -> None:
        self.assertIn(CONFIGURATION.read_text(encoding="utf-8"), (ROOT / "docs/editors.md").read_text(encoding="utf-8"))


class VsCode(unittest.TestCase):
    def test_the_package_has_all_that_its_manifests_name(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, ROOT / "editors/pack_vsix.py", ROOT / "editors/vscode", f"{folder}/a.vsix"],
                           check=True)
            with zipfile.ZipFile(f"{folder}/a.vsix") as archive:
                manifest = ElementTree.fromstring(archive.read("extension.vsixmanifest"))
                package = json.loads(archive.read("extension/package.json"))
                parts = package["contributes"]
                named = [package["main"], *(each["path"] for each in parts["grammars"]),
                         *(each["configuration"] for each in parts["languages"])]
                wanted = {"[Content_Types].xml", *(f"extension/{name.removeprefix('./')}" for name in named),
                          *(asset.attrib["Path"] for asset in manifest.findall(".//{*}Asset"))}
                self.assertLessEqual(wanted, set(archive.namelist()))
        version = subprocess.run([os.environ["PM_SAT"], "--version"], capture_output=True, text=True, check=True).stdout
        self.assertEqual(version.split()[1], package["version"])

    def test_the_grammars_tell_keywords_from_names(self) -> None:
        for language, line, scope in [("fsp", "decision A", "storage.type"), ("fsp", "STOP", "constant.language"),
                                      ("fsp", "when (A)", "keyword.control"), ("fsp", "cost -> P", None),
                                      ("archface", "uncertain component c", "storage.modifier"),
                                      ("archface", "// void", "comment.line.double-slash"),
                                      ("archface", "lock a;", "keyword.other"), ("archface", "lock -> P", None),
                                      ("promela", "gd", "keyword.control")]:
            rules = json.loads((ROOT / f"editors/vscode/syntaxes/{language}.json").read_bytes())["patterns"]
            scopes = [rule.get("name") or rule["captures"]["1"]["name"]
                      for rule in rules if re.match(rule.get("match") or rule["begin"], line)]
            self.assertEqual(scopes[0] if scopes else None, scope, line)
