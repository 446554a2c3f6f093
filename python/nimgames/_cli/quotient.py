"""The command for misère quotients."""

import json
import textwrap

import click

import nimgames as ng
from nimgames._cli.arguments import COUNT, game_argument, json_flag
from nimgames._spelling.games import heap_game, name_of


@click.command()
@game_argument
@click.option("-n", "--through-heap", type=COUNT, help="Only the heaps up to and including this one.  [default: all]")
@json_flag
def quotient(game: ng.Game, through_heap: int | None, as_json: bool) -> None:
    """Print the misère quotient of GAME.

    If a limit ends the hunt, the last quotient found is printed, and the exit status is 1.
    """
    show = _print_json if as_json else _print_text
    try:
        show(name_of(game), heap_game(game).misere_quotient(through_heap))
    except ng.LimitError as error:
        if error.partial is not None:
            show(name_of(game), error.partial)
        raise


def _print_json(name: str, found: ng.Quotient) -> None:
    fields = {"game": name, "order": found.order, "complete": found.complete, "through_heap": found.through_heap}
    click.echo(json.dumps(fields | vars(found) | {"multiplication": found.multiplication.tolist()}))


def _print_text(name: str, found: ng.Quotient) -> None:
    def section(title: str, text: str) -> None:
        # A line breaks only after a comma.
        items = text.replace(" ", "\N{NO-BREAK SPACE}").replace(",\N{NO-BREAK SPACE}", ", ")
        lines = textwrap.fill(items, 100, initial_indent="  ", subsequent_indent="  ", break_long_words=False)
        click.echo(f"\n{title}\n" + lines.replace("\N{NO-BREAK SPACE}", " "))

    scope = "complete" if found.complete else f"through heap {found.through_heap}, not complete"
    click.echo(f"{name}: order {found.order}, P-portion of {len(found.p_portion)}, {scope}")
    section("Presentation", found.presentation)
    section("P-portion", ", ".join(found.names[element] for element in found.p_portion) or "none")
    repeats, shown = "", found.heap_elements
    if found.preperiod is not None and found.period is not None:
        repeats = f", with period {found.period} from heap {found.preperiod}"
        shown = shown[: found.preperiod + found.period]
    section(f"Heaps{repeats}", ", ".join(f"{heap}: {found.names[element]}" for heap, element in enumerate(shown)))
