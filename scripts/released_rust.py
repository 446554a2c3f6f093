"""Type-checks the release's integration tests, examples, guide and doctests against the new crate.

Usage: released_rust.py RELEASED_TREE NEW_TREE. The released tree is rewritten into a package that uses the new crate.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

MANIFEST = """
[workspace]

[package]
name = "released"
edition = "2024"

[features]
default = ["serde"]
serde = []

[lints.rust]
unused = "allow"

[dependencies]
nimgames = {{ path = {crate}, features = ["serde"] }}
"""


def doctests(tree: Path) -> Iterator[str]:
    """Each example of the guide and of the doc comments, as a function."""
    for path in [tree / "docs/rust.md", *sorted(tree.glob("src/**/*.rs"))]:
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".rs":
            text = "\n".join(re.findall(r"(?m)^ *//[/!] ?(.*)", text))
        for number, (language, code) in enumerate(re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text)):
            if language in ("", "rust", "no_run"):
                name = re.sub(r"\W", "_", f"{path.relative_to(tree)}_{number}")
                result = "-> nimgames::Result<()>" if code.rstrip().endswith("(())") else ""
                shown = re.sub(r"(?m)^ *#( |$)", "", code)
                yield f"fn {name}() {result} {{\n{shown}}}\n"


def rewrite(released: Path, new: Path) -> None:
    library = "\n".join(doctests(released))
    shutil.rmtree(released / "src")
    shutil.rmtree(released / "benches", ignore_errors=True)
    # This one is made of the crate's private modules.
    (released / "tests/emulated.rs").unlink(missing_ok=True)
    (released / "src").mkdir()
    (released / "src/lib.rs").write_text(library, encoding="utf-8")

    code = "".join(path.read_text(encoding="utf-8") for path in released.rglob("*.rs"))
    old = tomllib.loads((released / "Cargo.toml").read_text(encoding="utf-8"))
    manifest = MANIFEST.format(crate=json.dumps(str(new), ensure_ascii=False))
    for name, entry in (old["dependencies"] | old["dev-dependencies"]).items():
        if f"{name.replace('-', '_')}::" in code:
            fields = {"version": entry} if isinstance(entry, str) else entry
            manifest += "".join(f"{name}.{key} = {json.dumps(fields[key])}\n" for key in fields if key != "optional")
    (released / "Cargo.toml").write_text(manifest, encoding="utf-8")
    shutil.copy(new / "Cargo.lock", released)


def check(released: Path, new: Path) -> int:
    """Cargo's exit status."""
    rewrite(released, new)
    environment = {"CARGO_TARGET_DIR": str(new / "target")} | dict(os.environ)
    command = ["cargo", "check", "--quiet", "--all-targets", "--manifest-path", str(released / "Cargo.toml")]
    return subprocess.run(command, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(check(*(Path(argument).resolve() for argument in sys.argv[1:])))
