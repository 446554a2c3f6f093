"""The examples in the README, the manual and the docstrings are run."""

import doctest
import inspect
import re

import pytest

import nimgames as ng
from samples import ROOT

PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
PUBLIC = {name: getattr(module, name) for module in (ng, ng.plot, ng.tabletop) for name in module.__all__}
# Methods and properties. A field is described by its class.
MEMBERS = {
    f"{base.__name__}.{member}": value.__func__ if isinstance(value, staticmethod | classmethod) else value
    for owner in PUBLIC.values()
    for base in getattr(owner, "__mro__", ())
    if base.__module__.startswith("nimgames")
    for member, value in vars(base).items()
    if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property))
    if member not in getattr(base, "_fields", ())
}
TEXTS = PAGES | {name: value.__doc__ or "" for name, value in (PUBLIC | MEMBERS).items()}


@pytest.mark.parametrize("name", sorted(name for name, text in TEXTS.items() if ">>>" in text))
def test_examples_print_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # In a page, a fence ends an example's output, and an empty line does not.
    text = re.sub(
        r"```python\n(.*?)```", lambda block: block[1].replace("\n\n", "\n<BLANKLINE>\n"), TEXTS[name], flags=re.S
    )
    examples = doctest.DocTestParser().get_doctest(text, {"ng": ng, **vars(ng)}, name, name, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


def test_every_public_name_has_an_example():
    assert [name for name in PUBLIC | MEMBERS if ">>>" not in TEXTS[name]] == []


@pytest.mark.parametrize("command", re.findall(r"^nimgames (.*)", PAGES["README.md"], flags=re.M))
def test_a_command_in_the_readme_runs(nimgames, command):
    assert nimgames(*command.split()).returncode == 0


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", PAGES[page]):
        target = ROOT / ("" if page == "README.md" else "docs") / (path or page)
        headings = re.findall(r"^#+ (.*)", PAGES.get(target.name, ""), flags=re.M)
        assert target.exists()
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]
