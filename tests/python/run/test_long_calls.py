"""Interrupts, progress and threads."""

import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nimgames as ng


class Alarm(BaseException):
    pass


@pytest.fixture
def alarm():
    def ring(*_):
        raise Alarm

    previous = signal.signal(signal.SIGALRM, ring)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("code", ["0.6", "0.007"])
def test_a_signal_ends_a_call_and_the_game_goes_on(alarm, code):
    game = ng.Octal(code)
    alarm(0.05)
    with pytest.raises(Alarm):
        game.period(10**9)
    count = game.cache_info().positions + 5000
    assert np.array_equal(game.sequence(count), ng.Octal(code).sequence(count))


def test_a_callable_sees_progress_to_the_end():
    seen = []
    ng.Octal("0.6").sequence(200_000, progress=lambda done, total: seen.append((done, total)))
    assert seen == sorted(seen)
    assert seen[0][0] < 200_000
    assert seen[-1] == (200_000, 200_000)


def test_a_callable_can_stop_the_call_but_not_enter_it():
    game = ng.Octal("0.6")
    with pytest.raises(ZeroDivisionError):
        game.period(progress=lambda *_: 1 / 0)
    with pytest.raises(RuntimeError, match="own callback"):
        game.period(progress=lambda *_: game.grundy(3))
    assert game.grundy(3) == 2


@pytest.mark.parametrize(("progress", "shown"), [(True, True), (None, False), (False, False)])
def test_a_bar_needs_a_terminal_or_a_request(alarm, capsys, monkeypatch, progress, shown):
    monkeypatch.setattr("nimgames._run.progress._DELAY_SECONDS", 0)
    ng.Octal("0.6").sequence(50_000, progress=progress)
    assert ("heaps" in capsys.readouterr().err) == shown


def test_threads_share_one_game():
    game, expected = ng.Octal("0.16"), ng.Octal("0.16").sequence(600_000)
    counts = range(600_000, 0, -50_000)
    with ThreadPoolExecutor(4) as pool:
        periods = [pool.submit(game.period) for _ in range(2)]
        for count, values in zip(counts, pool.map(game.sequence, counts), strict=True):
            assert np.array_equal(values, expected[:count])
    assert {future.result().period for future in periods} == {149_459}


def test_a_long_call_frees_the_interpreter_and_a_wait_for_it_can_be_interrupted(alarm):
    game, started, stop = ng.Octal("0.6"), threading.Event(), threading.Event()

    def watch(*_):
        started.set()
        if stop.is_set():
            raise TimeoutError

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(game.period, 10**9, progress=watch)
        try:
            assert started.wait(60)
            time.sleep(0.01)
            alarm(0.05)
            with pytest.raises(Alarm):
                game.grundy(3)
        finally:
            stop.set()
    assert isinstance(running.exception(), TimeoutError)


def halve(n):
    return range(n // 2, n)


@pytest.mark.parametrize(
    ("game", "position"),
    [
        (ng.Game.from_options(halve), 30),
        (ng.GameSum([ng.Game.from_options(halve), ng.Nim()]), (30, (1,))),
        (ng.Nim().with_pass(), (3, 2)),
        (ng.Kayles().with_pass(), (4,)),
    ],
)
def test_clearing_the_cache_disturbs_no_other_thread(game, position):
    expected, interval = game.grundy(position), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            answers = set(pool.map(lambda _: (game.grundy(position), game.clear_cache())[0], range(2000)))
    finally:
        sys.setswitchinterval(interval)
    assert answers == {expected}


def test_coins_go_on_rightly_after_any_interrupt():
    game, stops = ng.CoinTurning(range(1, 8)), 0
    while True:
        try:
            values = game.sequence(110, progress=lambda *_: 1 / 0)
            break
        except ZeroDivisionError:
            stops += 1
    assert stops > 0
    assert np.array_equal(values, ng.CoinTurning(range(1, 8)).sequence(110))


def test_a_hunt_reports_its_steps():
    game, seen = ng.Nim().with_pass(), []
    game.limits = ng.Limits(work=10**9)
    assert game.theorem(heaps=3, progress=lambda *report: seen.append(report)) is None
    assert seen == sorted(seen)
    assert {total for _, total in seen} == {10**9}
