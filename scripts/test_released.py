"""The comparisons with the release see each kind of break, and pass what is free to change."""

import pytest

import released_python
import released_rust

PACKAGE = {
    "python/nimgames/__init__.py": "from nimgames._heap import Heap as Heap\nfrom nimgames._heap import mex as mex",
    "python/nimgames/_core.pyi": "class Game:\n    def grundy(self, position, *, misere=False): ...",
    "python/nimgames/plot.py": '__all__ = ["graph"]\ndef graph(): ...',
    "python/nimgames/_heap.py": """
from nimgames import _core
class _Base(_core.Game):
    def take(self, count, most=10): ...
    def _hook(self): ...
class Heap(_Base):
    def __init__(self, size): ...
def mex(*values): ...
""",
}
CRATE = {
    "Cargo.toml": '[package]\nname = "nimgames"\nedition = "2024"\n'
    "[features]\nserde = []\n[dependencies]\n[dev-dependencies]",
    "Cargo.lock": "version = 4",
    "src/lib.rs": "/// ```\n/// # use nimgames::*;\n/// in_comment();\n/// ```\n"
    "pub fn in_comment() {}\npub fn in_guide() {}\npub fn in_test() {}\npub fn in_example() {}\nfn private() {}",
    "docs/rust.md": "```rust\nnimgames::in_guide();\n```",
    "tests/solver.rs": "#[test]\nfn solves() { nimgames::in_test() }",
    "examples/euclid.rs": "fn main() { nimgames::in_example() }",
}


def tree(root, files, old="", new=""):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text.replace(old, new))
    return root


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("mex", "least", True),
        ("take", "remove", True),
        ("count", "amount", True),
        ("most=10", "most=9", True),
        ("size", "size, name", True),
        ("misere=False", "play=False", True),
        ("graph", "tree", True),
        ("_Base", "_Other", False),
        ("_hook", "_other", False),
        ("size", "size, name=None", False),
    ],
)
def test_signatures(tmp_path, old, new, breaks):
    trees = tree(tmp_path / "old", PACKAGE), tree(tmp_path / "new", PACKAGE, old, new)
    assert bool(released_python.broken_signatures(*trees)) == breaks


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/usage.md", "```python\n>>> ng.mex([0])\nANSWER\n```"),
        ("python/nimgames/_heap.py", 'def mex():\n    """\n    >>> mex([0])\n    ANSWER\n    """'),
        ("src/python/ask.rs", "    /// >>> mex([0])\n    /// ANSWER\n    fn mex() {}"),
        ("README.md", "```python\n>>> 1\n1\n```\nnimgames solve moore:ANSWER 3"),
    ],
)
@pytest.mark.parametrize("answer", ["1", "0"])
def test_examples(tmp_path, name, text, answer):
    released = tree(tmp_path, {"README.md": "", name: text}, "ANSWER", answer)
    assert bool(released_python.broken_examples(released)) == (answer == "0")


@pytest.mark.parametrize("name", ["in_comment", "in_guide", "in_test", "in_example", "private"])
def test_rust(tmp_path, monkeypatch, capfd, name):
    monkeypatch.delenv("CARGO_TARGET_DIR", raising=False)
    status = released_rust.check(tree(tmp_path / "old", CRATE), tree(tmp_path / "new", CRATE, name, "renamed"))
    assert (status != 0) == (f"cannot find function `{name}`" in capfd.readouterr().err) == (name != "private")
