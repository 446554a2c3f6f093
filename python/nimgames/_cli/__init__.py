"""The command line. Exit status: 0 done, 1 a limit or a failure, 2 bad input, 130 interrupted."""

import functools
import io
import logging
import os
import sys
import warnings
from typing import Any, NoReturn

import click

import nimgames as ng
from nimgames._cli import heaps, play, quotient, research, solve, table, theorems
from nimgames._cli.solution import with_advice


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Turns every failure into one line and an exit status."""
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            _fail("interrupted", 130)
        except ng.LimitError as error:
            _fail(with_advice(error), 1)
        except MemoryError:
            _fail("the system has no memory left", 1)
        except ImportError as error:
            _fail(str(error), 1)
        except ng.CycleError as error:
            _fail(f"{error}. For endless play as a draw, pass --loopy to solve, play or table", 2)
        except ValueError as error:
            _fail(str(error), 2)
        except BrokenPipeError:
            # The reader has all that it wants, as with `| head`.
            _discard_output()
            sys.exit(0)
        except OSError as error:
            _discard_output()
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
        return result


def _discard_output() -> None:
    """Keeps Python from failing again as it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _warning_line(message: Warning | str, *_place: object, **_source: object) -> str:
    """A warning, without the line of this package that gave it."""
    return f"nimgames: warning: {message}\n"


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"nimgames: {message}", err=True)
    sys.exit(status)


@click.group(
    cls=_Commands,
    commands=[
        solve.solve,
        solve.games,
        table.table,
        theorems.prove,
        theorems.check,
        heaps.period,
        heaps.sequence,
        research.survey,
        research.sweep,
        research.verify,
        quotient.quotient,
        play.play,
    ],
)
@click.help_option("-h", "--help")
@click.version_option(ng.__version__, prog_name="nimgames")
def cli() -> None:
    """Impartial games: Grundy values, proved periods and winning moves.

    GAME is a code, such as 0.77 or 0.F6, a name with its parameters, such as moore:2 or subtraction:1-3,7,
    a game as it prints, such as 'Bachet(3, 1)', or a rule, such as 'n -> n - k * k'.
    Counts may be typed 1000000, 1_000_000, 1e6 or 2^20.
    """


def _log_methods(context: click.Context, _option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        logger, handler = logging.getLogger("nimgames"), logging.StreamHandler()
        context.call_on_close(functools.partial(logger.setLevel, logger.level))
        context.call_on_close(functools.partial(logger.removeHandler, handler))
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)


for _command in cli, *cli.commands.values():
    _help = "Say on standard error which methods are tried, and why each is passed over."
    click.option("-v", "--verbose", is_flag=True, expose_value=False, callback=_log_methods, help=_help)(_command)


def main() -> None:
    """The entry point."""
    # Python's guard against long numbers is for servers. Here they are the user's own.
    sys.set_int_max_str_digits(0)
    warnings.formatwarning = _warning_line
    # A redirected stream may have an encoding, such as cp1252, that lacks the signs of mathematics.
    for stream, errors in (sys.stdout, "backslashreplace"), (sys.stdin, "replace"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    # On Windows, click would take a code such as 0.[37] for a glob, and replace it with a file's name.
    cli(prog_name="nimgames", windows_expand_args=False)
