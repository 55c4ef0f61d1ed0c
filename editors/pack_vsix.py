"""Packs a folder with a package.json as a .vsix: a zip file with the folder as `extension/`, and two manifests."""

import io
import json
import sys
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

TYPES = {".json": "application/json", ".js": "application/javascript", ".md": "text/markdown",
         ".vsixmanifest": "text/xml"}


def manifest(folder: Path) -> Element:
    package = json.loads((folder / "package.json").read_text(encoding="utf-8"))
    root = Element("PackageManifest", Version="2.0.0", xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011")
    metadata = SubElement(root, "Metadata")
    SubElement(metadata, "Identity", Language="en-US", Id=package["name"], Version=package["version"],
               Publisher=package["publisher"])
    SubElement(metadata, "DisplayName").text = package["displayName"]
    SubElement(metadata, "Description").text = package["description"]
    SubElement(metadata, "Categories").text = ",".join(package["categories"])
    SubElement(SubElement(metadata, "Properties"), "Property", Id="Microsoft.VisualStudio.Code.Engine",
               Value=package["engines"]["vscode"])
    SubElement(SubElement(root, "Installation"), "InstallationTarget", Id="Microsoft.VisualStudio.Code")
    SubElement(root, "Dependencies")
    assets = SubElement(root, "Assets")
    for kind, name in [("Code.Manifest", "package.json"), ("Services.Content.Details", "README.md")]:
        SubElement(assets, "Asset", Type=f"Microsoft.VisualStudio.{kind}", Path=f"extension/{name}", Addressable="true")
    return root


def content_types(files: list[Path]) -> Element:
    root = Element("Types", xmlns="http://schemas.openxmlformats.org/package/2006/content-types")
    for suffix in sorted({file.suffix for file in files if file.suffix} | {".vsixmanifest"}):
        SubElement(root, "Default", Extension=suffix, ContentType=TYPES.get(suffix, "application/octet-stream"))
    return root


def main() -> None:
    folder, output = map(Path, sys.argv[1:])
    files = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
    files = [file for file in files if not any(part.startswith(".") for part in file.parts)
             and file.suffix != ".ts" and file.name != "package-lock.json"]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, root in [("extension.vsixmanifest", manifest(folder)), ("[Content_Types].xml", content_types(files))]:
            archive.writestr(name, tostring(root, "utf-8", xml_declaration=True))
        for file in files:
            archive.write(folder / file, f"extension/{file.as_posix()}")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(packed.getvalue())


if __name__ == "__main__":
    main()
