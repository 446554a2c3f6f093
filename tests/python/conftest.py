import contextlib
import os
import subprocess
import sys
import tempfile
import warnings

import pytest
from hypothesis import settings

from nimgames._cli import main

os.environ["MPLBACKEND"] = "Agg"
pytest.register_assert_rewrite("conformance")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def run_in_this_process(arguments, folder, text):
    """Calls the entry point on real files, and undoes what it sets. A new interpreter is far slower."""
    with contextlib.ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        stack.callback(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        stack.enter_context(warnings.catch_warnings(action="default"))
        patch.setattr(warnings, "formatwarning", warnings.formatwarning)
        patch.setattr(warnings, "showwarning", lambda *warning: sys.stderr.write(warnings.formatwarning(*warning[:4])))
        patch.chdir(folder)
        patch.setattr(sys, "argv", ["nimgames", *arguments])
        for name in ("stdin", "stdout", "stderr"):
            patch.setattr(sys, name, stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")))
        with pytest.raises(SystemExit) as end:
            main()
        for stream in (sys.stdout, sys.stderr):
            stream.seek(0)
        outputs = [(stream if text else stream.buffer).read() for stream in (sys.stdout, sys.stderr)]
    return subprocess.CompletedProcess(arguments, end.value.code, *outputs)


@pytest.fixture
def nimgames(tmp_path):
    """Runs the command line in an empty folder, as a process if it has an environment. It may print no traceback."""

    def run(*words, text=True, **environment):
        arguments = list(map(str, words))
        if environment:
            command = [sys.executable, "-m", "nimgames", *arguments]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=text, env=os.environ | environment)
        else:
            done = run_in_this_process(arguments, tmp_path, text)
        assert "Traceback" not in str(done.stderr)
        return done

    return run
