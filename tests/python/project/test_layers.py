"""Holds both languages to the layers that docs/architecture.md states."""

import ast
import graphlib
import re

import pytest

from samples import ROOT

ARCHITECTURE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def stated_layers(heading):
    """Each name in the second column of the table under this heading, with the number in the first."""
    section = ARCHITECTURE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| ([0-9]+) \| ([^|]+) \|", section, re.MULTILINE)
    return {name: int(layer) for layer, names in rows for name in re.findall(r"`(\w+)/?`", names)}


def python_imports():
    """From each module to those that it imports: at the top, in a function, or for types alone."""
    package = ROOT / "python/nimgames"
    files = {path.relative_to(package).with_suffix("").parts: path for path in package.rglob("*.py")}
    modules = {parts[:-1] if parts[-1] == "__init__" else parts: path for parts, path in files.items()}
    graph = {}
    for module, path in modules.items():
        named, tree = [], ast.parse(path.read_bytes())
        guards = [node for node in tree.body if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"]
        for_types = [node for guard in guards for node in guard.body]
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                named += [alias.name.split(".") for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, path
                # The modules that do the work of Game's methods may name it in their annotations.
                if node in for_types and module[:1] == ("_game",) and node.module == "nimgames._game.game":
                    continue
                named += [[*node.module.split("."), alias.name] for alias in node.names]
        own = [tuple(parts[1:]) for parts in named if parts[0] == "nimgames" and parts[1:2] != ["_core"]]
        graph[module] = {longest_start(parts, modules) for parts in own} - {module}
    return graph


def longest_start(parts, modules):
    return next(parts[:length] for length in range(len(parts), -1, -1) if parts[:length] in modules)


def product_code(path):
    """Without comments, and without the tests at the end of the file."""
    text = re.split(r"#\[cfg\(test\)\]\s*(?:pub\S* )?mod \w+ \{", path.read_text(encoding="utf-8"))[0]
    return re.sub(r"//.*", "", text)


def expand(tree):
    """The paths that a::{b, c::{d, e}} stands for."""
    while inner := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = [inner[1] + path.strip() for path in inner[2].split(",") if path.strip()]
        tree = tree[: inner.start()] + ",".join(paths) + tree[inner.end() :]
    return [tuple(path.split()[0].split("::")) for path in tree.split(",")]


def rust_imports():
    """From each module to those that it names, with the crate's own exports traced to where they come from."""
    source = ROOT / "src"
    files = {path.relative_to(source).with_suffix("").parts: path for path in source.rglob("*.rs")}
    modules = {parts[:-1] if parts[-1] in ("mod", "lib") else parts: path for parts, path in files.items()}
    exports = {
        path[-1]: path for tree in re.findall(r"pub use ([^;]+);", product_code(modules[()])) for path in expand(tree)
    }
    graph = {}
    for module, file in modules.items():
        if not module or any(part.endswith("tests") for part in module):
            continue
        code = product_code(file)
        paths = [path for tree in re.findall(r"\buse ((?:crate|super)::[^;]+);", code) for path in expand(tree)]
        paths += [tuple(path.split("::")) for path in re.findall(r"(?<!use )\bcrate(?:::\w+)+", code)]
        graph[module] = set()
        for path in paths:
            if path[0] == "crate":
                # The catalogue is exported with a star.
                absolute = path[1:] if path[1:2] in modules else exports.get(path[1], ("games",))
            else:
                absolute = module[: -path.count("super")] + path[path.count("super") :]
            # What is left with no module comes from another crate.
            graph[module] |= {longest_start(absolute, modules)} - {()}
    return graph


@pytest.mark.parametrize(("heading", "imports"), [("The crate", rust_imports), ("The package", python_imports)])
def test_imports_go_down_the_layers(heading, imports):
    layers, graph = stated_layers(heading), imports()

    def top(module):
        return module[0] if module else "__init__"

    assert {top(module) for module in graph} == set(layers)
    upward = [
        (module, used)
        for module, all_used in graph.items()
        for used in all_used
        if layers[top(used)] > layers[top(module)]
    ]
    assert not upward


def test_no_python_modules_import_each_other():
    graph = python_imports()
    assert ("_game", "game") in graph["_catalogue", "base"]
    graphlib.TopologicalSorter(graph).prepare()


def test_no_rust_modules_side_by_side_import_each_other():
    """A module and those inside it count as one to the modules beside it."""
    beside = {}
    for module, all_used in rust_imports().items():
        for used in all_used:
            if (
                depth := next((i for i, (a, b) in enumerate(zip(module, used, strict=False)) if a != b), None)
            ) is not None:
                beside.setdefault(module[: depth + 1], set()).add(used[: depth + 1])
    assert ("game",) in beside["solve",]
    graphlib.TopologicalSorter(beside).prepare()


def test_the_extension_imports_nothing_of_the_package_and_tests_run_what_ships():
    for path in (ROOT / "src").rglob("*.rs"):
        assert not re.search(r"import[_\w!]*\([^)]*nimgames|cfg!\(test\)", product_code(path)), path


def test_the_prover_imports_no_guesser_and_no_table():
    trusted = [("automata",), ("rule", "proof")]
    # A program is how a model is held.
    allowed = [*trusted, ("rule", "language"), ("rule", "program"), ("run",), ("game",)]

    def is_in(module, folders):
        return any(module[: len(folder)] == folder for folder in folders)

    used = {used for module, all_used in rust_imports().items() if is_in(module, trusted) for used in all_used}
    assert ("automata",) in used
    assert [module for module in used if not is_in(module, allowed)] == []
