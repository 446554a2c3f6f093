"""What the package shows to someone who looks around."""

import pydoc
import subprocess
import sys

import pytest

import nimgames as ng


@pytest.mark.parametrize(
    ("module", "more"), [(ng, ["plot", "tabletop", "__version__"]), (ng.plot, []), (ng.tabletop, [])]
)
def test_dir_lists_only_public_names(module, more):
    assert dir(module) == sorted(module.__all__ + more)
    assert [name for name in module.__all__ if name.startswith("_")] == []


def test_help_shows_the_queries_under_game():
    assert ng.Game.__bases__ == (ng._core.Game,)
    own, _, inherited = pydoc.plain(pydoc.render_doc(ng.Game)).partition("Methods inherited from")
    assert all(f"{name}(self" in own for name in ("options", "table", "prove", "show", "p_positions", "with_pass"))
    assert all(f"{name}(self" in inherited for name in ("grundy", "misere_grundy", "outcome", "remoteness"))


def test_importing_the_package_imports_nothing_heavy():
    program = "import sys, nimgames; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"nimgames", "numpy", "matplotlib", "anywidget", "nimgames._display"} & set(modules) == {"nimgames"}
