"""The commands on the catalogue and its positions."""

import functools
import inspect
import itertools
import json
from collections.abc import Callable, Iterator
from typing import Any

import click

import nimgames as ng
from nimgames._catalogue.base import CATALOGUE
from nimgames._catalogue.searched import SearchedGame
from nimgames._catalogue.sums import Combined
from nimgames._cli.arguments import checkpoint_option, game_argument, json_flag, loopy_flag, misere_flag, threads_option
from nimgames._cli.solution import Solution, with_advice
from nimgames._positions.shapes import Shape
from nimgames._reading.graphs.files import EXTENSIONS, Entry, read_graphs
from nimgames._reading.graphs.graph import GraphOptions
from nimgames._reading.graphs.rows import vertex_name
from nimgames._spelling.games import name_of, parse_position
from nimgames._spelling.graphs import GRAPH_SHAPES, as_position, graph_file, name_or_number
from nimgames._spelling.parameters import usage

_MOVES_SHOWN = 20


# Unknown options are let through so that a negative heap is refused as a heap.
@click.command(context_settings={"ignore_unknown_options": True})
@game_argument
@click.argument("words", metavar="POSITION...", nargs=-1, required=True)
@misere_flag
@loopy_flag
@click.option(
    "--format",
    "form",
    type=click.Choice(list(EXTENSIONS), case_sensitive=False),
    help="The format of a graph; counted is edges after a line `n m`.  [default: by the file's extension, else edges]",
)
@click.option("--undirected", is_flag=True, help="Drop the directions of a directed graph.")
@click.option("--ground", metavar="VERTEX", help="The ground of Hackenbush.  [default: 0]")
@checkpoint_option
@threads_option
@json_flag
def solve(
    game: ng.Game,
    words: tuple[str, ...],
    misere: bool,
    form: str | None,
    undirected: bool,
    ground: str | None,
    checkpoint: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Say who wins POSITION of GAME, how and why.

    For example: nimgames solve nim 3 4 5, or nimgames solve kayles+wythoff 5 + 3 4. If the value or the list of moves
    passes a limit, the rest is printed and the exit status is 1. Cram, Tac-Tix and Node Kayles take --checkpoint and
    --threads.

    A graph may be in a file, or for -, on standard input. A file of several graphs gives a result for each.
    """
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    search = {name: given for name, given in [("threads", threads), ("checkpoint", checkpoint)] if given is not None}
    if search and not isinstance(game, SearchedGame):
        raise click.UsageError("--checkpoint and --threads are for the games on boards and graphs")
    if (form or undirected) and not _has_graph(game):
        raise click.UsageError("--format and --undirected are for the games on graphs")
    if ground is not None:
        game = _with_ground(game, ground)
    options = GraphOptions(form, undirected, str(game.ground) if isinstance(game, ng.Hackenbush) else None)
    is_given = click.get_current_context().params["positions"] is not None
    solution_of = functools.partial(Solution, game, misere=misere, search=search, is_positions_limit_given=is_given)
    if game._position_shape in GRAPH_SHAPES and (path := graph_file(words)):
        entries = read_graphs(path, options)
        first, *others = itertools.islice(entries, 2)
        if others:
            if checkpoint is not None:
                raise click.UsageError(f"a checkpoint belongs to one graph, and {path} holds several")
            _print_each(game, itertools.chain([first], others, entries), solution_of, as_json)
            return
        try:
            position = as_position(first.read(), game._position_shape)
        except ValueError as error:
            raise ValueError(f"{path}, {first.unit} {first.number}: {error}") from None
    else:
        position = parse_position(game, words, options)
    solution = solution_of(position, note=_note)
    if as_json:
        click.echo(json.dumps(solution.fields(), default=_as_json))
    else:
        _print_in_full(solution)
    if not solution.is_whole:
        raise click.exceptions.Exit(1)


def _as_json(value: ng.Split | ng.Loopy) -> dict[str, list[Any]]:
    return {"split": list(value)} if isinstance(value, ng.Split) else {"exits": sorted(value.exits)}


def _has_graph(game: ng.Game) -> bool:
    return any(map(_has_graph, game.games)) if isinstance(game, Combined) else game._position_shape in GRAPH_SHAPES


def _with_ground(game: ng.Game, ground: str) -> ng.Game:
    if game != ng.Hackenbush():
        raise click.UsageError("--ground is for hackenbush by itself; in a sum, write Hackenbush(ground='g')")
    grounded = ng.Hackenbush(ground=name_or_number(vertex_name(ground)))
    grounded.limits = game.limits
    return grounded


def _note(message: str) -> None:
    click.echo(f"nimgames: {message}", err=True)


def _print_in_full(solution: Solution) -> None:
    parts = f"{name_of(solution.game)} at {solution.position}", solution.explanation, f"Outcome: {solution.outcome}"
    click.echo("\n\n".join(filter(None, parts)))
    kind, moves = ("Drawing", solution.draws) if solution.draws else ("Winning", solution.moves)
    if solution.has_value:
        click.echo(_value_in_words(solution))
    click.echo(f"{kind} moves: {'too many to list' if moves is None else len(moves)}")
    for move in (moves or [])[:_MOVES_SHOWN]:
        click.echo(f"  to {move.position}: {move}")
    if moves and len(moves) > _MOVES_SHOWN:
        click.echo(f"  and {len(moves) - _MOVES_SHOWN} more, which --json lists")


def _value_in_words(solution: Solution) -> str:
    return f"{'Misère ' * solution.misere}Grundy value: {'out of reach' if solution.value is None else solution.value}"


def _print_each(game: ng.Game, entries: Iterator[Entry], solution_of: Callable[..., Solution], as_json: bool) -> None:
    """Prints a line for each graph as soon as it is solved. One that fails has an error, and the others go on."""
    count = failed = 0
    try:
        for count, entry in enumerate(entries, 1):
            notes: list[str] = []
            fields: dict[str, Any] = {}
            text = ""
            # So that whether a graph passes a limit does not depend on those before it.
            game.clear_cache()
            try:
                solution = solution_of(as_position(entry.read(), game._position_shape), note=notes.append)
                if as_json:
                    fields = solution.fields()
                else:
                    text = f" Outcome: {solution.outcome}. {_value_in_words(solution)}."
            except (ValueError, ng.LimitError) as error:
                notes.append(with_advice(error) if isinstance(error, ng.LimitError) else str(error))
            failed += bool(notes)
            if as_json:
                row = {entry.unit: entry.number, **fields, "error": "; ".join(notes) or None}
                click.echo(f"{'[' if count == 1 else ', '}{json.dumps(row)}")
            else:
                click.echo(f"{entry.unit} {entry.number}:{text}{' Error: ' * bool(notes)}{'; '.join(notes)}")
    except ValueError as error:
        # The rest of the file cannot be read, as when it is cut short. What was printed must still be a list.
        if as_json:
            click.echo(f", {json.dumps({'error': str(error)})}]")
        raise
    if as_json:
        click.echo("]")
    if failed:
        _note(f"{failed} of {count} graphs failed")
        raise click.exceptions.Exit(1)


@click.command()
@click.help_option("-h", "--help")
@json_flag
def games(as_json: bool) -> None:
    """List the games that have a name."""
    rows = [
        {
            "name": name,
            "usage": name + usage(game),
            "rules": (inspect.getdoc(game) or "").partition("\n")[0],
            "position": (game._position_shape or Shape.HEAPS).description,
        }
        for name, game in sorted(CATALOGUE.items())
    ]
    if as_json:
        click.echo(json.dumps(rows))
        return
    for row in rows:
        click.echo(f"{row['usage']}\n    {row['rules']}\n    Position: {row['position']}.")
    click.echo("\nAny code, such as 0.16 or 0.F6, is a game too. So is a sum, such as kayles+wythoff,")
    click.echo("and a rule, such as 'n -> n - k * k'.")
