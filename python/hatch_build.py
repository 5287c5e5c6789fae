"""Puts the built JavaScript into the package. A source distribution already holds it."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Bundle(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        if (root / "PKG-INFO").exists():
            return
        if not (root.parent / "dist" / "bridge.js").exists():
            raise RuntimeError("Run `npm ci` in the repository first: it builds the code that this package carries.")
        for file in (root.parent / "dist").rglob("*"):
            if file.is_file() and file.suffix != ".cache":
                build_data["force_include"][str(file)] = f"fairset/node/{file.relative_to(root.parent / 'dist')}"
        build_data["force_include"][str(root.parent / "LICENSE")] = "fairset/LICENSE"
