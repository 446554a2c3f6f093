"""Holds the package to a release: griffe compares the signatures, and the release's examples run on what is installed.

Usage: released_python.py RELEASED_TREE NEW_TREE
"""

import ast
import contextlib
import doctest
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import griffe

import nimgames as ng


def public_api(tree: Path) -> griffe.Object | griffe.Alias:
    package = griffe.load("nimgames", search_paths=[tree / "python"], allow_inspection=False)
    # The package computes its `__all__` from its imports, which griffe cannot follow.
    for name, member in package.members.items():
        is_own = not isinstance(member, griffe.Alias) or member.target_path.startswith("nimgames.")
        member.public = is_own and not name.startswith("_")
    return package


def broken_signatures(released: Path, new: Path) -> list[str]:
    breakages = griffe.find_breaking_changes(public_api(released), public_api(new))
    # griffe takes every name in double underscores for public, but no program reads this one.
    return [breakage.explain() for breakage in breakages if breakage.obj.name != "__slots__"]


def manual(tree: Path) -> Iterator[tuple[str, str]]:
    """The place and the text of each page and docstring."""
    for page in [tree / "README.md", *sorted(tree.glob("docs/*.md"))]:
        # In a page, a fence ends an example's output, and an empty line does not.
        blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), flags=re.S)
        yield page.name, "\n".join(block.replace("\n\n", "\n<BLANKLINE>\n") for block in blocks)
    for module in sorted(tree.glob("python/**/*.py")):
        for node in ast.walk(ast.parse(module.read_bytes())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                yield f"{module.name} {getattr(node, 'name', '')}", ast.get_docstring(node) or ""
    for binding in sorted(tree.glob("src/python/**/*.rs")):
        for comment in re.findall(r"(?m)(?:^ *///.*\n)+", binding.read_text(encoding="utf-8")):
            yield binding.name, re.sub(r"(?m)^ */// ?", "", comment)


def broken_examples(released: Path) -> list[str]:
    reports: list[str] = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    names = vars(ng) | {"ng": ng}
    for place, text in manual(released):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            runner.run(doctest.DocTestParser().get_doctest(text, names, place, place, 0), out=reports.append)
    for command in re.findall(r"(?m)^nimgames .*", (released / "README.md").read_text(encoding="utf-8")):
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([sys.executable, "-m", *command.split()], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            reports.append(f"{command}: {done.stderr}")
    print(f"Ran {runner.tries} examples of the released manual.")
    return reports if runner.tries else ["The released manual has no examples."]


if __name__ == "__main__":
    os.environ["MPLBACKEND"] = "Agg"
    released, new = (Path(argument).resolve() for argument in sys.argv[1:])
    sys.exit("\n".join(broken_signatures(released, new) + broken_examples(released)) or 0)
