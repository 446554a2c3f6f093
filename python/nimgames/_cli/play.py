"""A game against the computer, in the terminal."""

import re
import sys
from typing import TYPE_CHECKING

import click

import nimgames as ng
from nimgames._cli.arguments import COUNT, limit_options, loopy_flag, misere_flag, parse_with_cycles
from nimgames._reading.graphs.graph import GraphOptions
from nimgames._spelling.games import parse_position, starting_position

if TYPE_CHECKING:
    from nimgames._play.match import Match
    from nimgames._play.rules import Step

_TABLE_GAMES = {"apples": "Apples", "22apples": "Apples", "colors": "Colors", "lobo77": "Lobo77", "straw": "Straw"}
_LISTED = 12
_HELP = (
    "Type the position after your move (in a table game, the card or the cells), or # and a move's number, "
    "or moves, hint, undo or quit."
)


@click.command(context_settings={"ignore_unknown_options": True})
@click.help_option("-h", "--help")
@click.argument("name", metavar="GAME")
@click.argument("words", metavar="[POSITION]...", nargs=-1)
@misere_flag
@loopy_flag
@click.option("--second", is_flag=True, help="Let the computer start.")
@click.option("--seed", type=COUNT, help="For the deal of apples, colors, lobo77 or straw.")
@limit_options
def play(
    limits: dict[str, int], name: str, words: tuple[str, ...], misere: bool, loopy: bool, second: bool, seed: int | None
) -> None:
    """Play GAME, or apples, colors, lobo77 or straw, against the computer."""
    from nimgames._play.impartial import Impartial
    from nimgames._play.match import Match
    from nimgames._play.table import rules_of

    game = None
    if kind := _TABLE_GAMES.get("".join(filter(str.isalnum, name.casefold()))):
        if words or misere:
            raise click.UsageError("a table game starts from a deal, and has no misère play")
        state = getattr(ng.tabletop, kind).deal(seed)
        match = Match(rules_of(state), state, not second)
    else:
        game = parse_with_cycles(name, loopy)
        game.limits = ng.Limits(**limits)
        start = game._normal_position(parse_position(game, words) if words else starting_position(game))
        match = Match(Impartial(game, misere), start, not second)
    click.echo(f"{match.rules.heading} {_HELP}")
    while match.steps:
        board = [match.rules.drawing.text(match.state), *match.rules.facts(match.state)]
        shown = [*match.news, *board, *_listing(match, _LISTED)]
        click.echo("\n".join(["", *shown, "> "]), nl=False)
        answer = (sys.stdin.readline() or "quit").strip()
        if answer.casefold() in ("quit", "q", "exit"):
            return
        if answer.casefold() in ("hint", "undo"):
            getattr(match, answer.casefold())()
        elif answer.casefold() == "moves":
            match.news = _listing(match, len(match.steps))
        elif answer.casefold() in ("help", "?"):
            match.news = [_HELP]
        elif answer and (step := _read_step(match, game, answer)):
            match.play(step)
        else:
            match.news = [f"{answer[:40]!r} is not a legal move. {_HELP}"]
    click.echo("\n".join(["", *match.news[:-1], *match.rules.facts(match.state), match.news[-1]]))


def _listing(match: "Match", most: int) -> list[str]:
    lines = [f"  #{number} {step.words}" for number, step in enumerate(match.steps[:most], 1)]
    return [*lines, f"  and {len(match.steps) - most} more"] if len(match.steps) > most else lines


def _read_step(match: "Match", game: ng.Game | None, answer: str) -> "Step | None":
    """The move that was typed. `game` is None for a table game."""
    if numbered := re.fullmatch(r"#([0-9]{1,18})", answer):
        number = int(numbered[1])
        return match.steps[number - 1] if 1 <= number <= len(match.steps) else None
    if game is None:
        words = re.findall(r"[-\w]+", answer.casefold())
        return next((step for step in match.steps if re.findall(r"[-\w]+", step.words)[1:] == words), None)
    try:
        typed = game._normal_position(parse_position(game, answer.split(), GraphOptions("edges")))
    except (ValueError, TypeError):
        return None
    unordered = game._unordered(typed)
    alike = [step for step in match.steps if game._unordered(step.after) == unordered]
    return next((step for step in alike if step.after == typed), alike[0] if alike else None)
