"""Forked children, and file systems with no locks."""

import os
import shutil
import subprocess
import sys

import pytest

import nimgames as ng

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")

FORK_DURING_A_CALL = """
import os, signal, threading, time
import nimgames as ng

game, started = {game}, threading.Event()
threading.Thread(target=lambda: game.{call}, daemon=True).start()
started.wait()
for _ in range(10):
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(game.genus({small}) != ({game}).genus({small}))
    assert os.waitpid(child, 0)[1] == 0
    time.sleep(0.01)
os._exit(0)
"""


@pytest.mark.parametrize(
    ("game", "call", "small"),
    [
        ("ng.Officers()", "period(10**10", "9"),
        ("ng.Kayles()", "genus(200", "9"),
        ("ng.GameSum([ng.Officers(), ng.Nim()])", "grundy([9_999_999, 1]", "[9, 1]"),
        ("ng.Game.from_options(range)", "grundy(10**6", "9"),
    ],
)
def test_a_child_can_use_a_game_that_a_thread_of_its_parent_is_using(game, call, small):
    script = FORK_DURING_A_CALL.format(game=game, call=f"{call}, progress=lambda *_: started.set())", small=small)
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)


@pytest.mark.parametrize("call", ["ng.Officers().survey(10**6", "ng.sweep(['0.6'], max_heaps=10**6"])
def test_a_child_does_not_keep_the_lock_of_a_parent_that_was_killed(tmp_path, call):
    script = f"""if True:
        import os, sys
        import nimgames as ng

        def fork_and_die(*_):
            if os.fork():
                os.kill(os.getpid(), 9)
            print("forked", flush=True)
            sys.stdin.read()
            os._exit(0)

        {call}, checkpoint="run", progress=fork_and_die)
    """
    command = [sys.executable, "-W", "ignore", "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        assert (parent.stdout.readline(), parent.wait()) == (b"forked\n", -9)
        if "survey" in call:
            assert ng.Officers().survey(100, checkpoint=tmp_path / "run").heaps == 100
        else:
            assert ng.sweep(["0.77"], max_heaps=1000, checkpoint=tmp_path / "run")[0].period == 12


@pytest.mark.skipif(not shutil.which("cc") and not os.environ.get("CI"), reason="needs a C compiler")
def test_a_file_system_with_no_locks_gets_a_warning(tmp_path, nimgames):
    source, shim = (
        "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }",
        tmp_path / "shim.so",
    )
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", shim], input=source, text=True, check=True)
    for name, command in [("a", ["survey", "0.6", "-n", "1000"]), ("b", ["sweep", "0.77"])]:
        done = nimgames(*command, "--checkpoint", name, LD_PRELOAD=str(shim))
        assert done.returncode == 0
        assert done.stderr.startswith(f"nimgames: warning: cannot lock the checkpoint {name}")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", "shim.so"]
