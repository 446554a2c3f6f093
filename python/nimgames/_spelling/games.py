"""Reads the name of a game, and hands a typed position to its game's reader."""

import contextlib
import difflib
import inspect
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from nimgames._catalogue.base import CATALOGUE, CatalogueGame
from nimgames._catalogue.codes import Octal, TakeAndBreak
from nimgames._catalogue.coins import CoinTurning
from nimgames._catalogue.heap import HeapGame
from nimgames._catalogue.rule import Rule
from nimgames._catalogue.sums import Combined, ConjunctiveSum, GameSum, OrdinalSum, SelectiveSum
from nimgames._core import Split
from nimgames._game.game import Game
from nimgames._positions.shapes import Shape
from nimgames._reading.graphs.graph import GraphOptions
from nimgames._run.errors import PositionError, RulesError
from nimgames._spelling import graphs, parameters, positions
from nimgames._spelling.calls import parse_call
from nimgames._spelling.codes import is_code, without_ellipsis

_CODE_CLASSES = {"octal": Octal, "takeandbreak": TakeAndBreak}
# The + in a code's {0,3+} joins no games.
_PLUS = re.compile(r"\+(?![^{}]{0,1000}+\})")
_RULE = re.compile("->|\N{RIGHTWARDS ARROW}")
_CALL = re.compile(r"[\w.]+\s*\(")
_READERS: dict[Shape | None, Callable[[Sequence[str]], Any]] = {
    Shape.TOTAL: positions.one_number,
    Shape.ROWS: positions.chomp_rows,
    Shape.BOARD: positions.board,
    Shape.COINS: positions.coins,
    Shape.COIN_BOARD: positions.coin_board,
    Shape.STACKS: positions.stacks,
}


def parse_game(text: str) -> Game:
    """Reads a code, a name with its parameters, a game as it prints, or several of them with + between, or a rule."""
    if _RULE.search(text):
        return parse_call(text, _class_named) if _CALL.match(text) and re.search("['\"]", text) else Rule(text)
    games = [_parse_one(term.strip()) for term in _PLUS.split(text)]
    return games[0] if len(games) == 1 else GameSum(games)


def is_rule(game: object) -> bool:
    """Whether it is a Rule, perhaps with a pass or an ending, or text that names one or has the arrow of one."""
    if not isinstance(game, str):
        return isinstance(game, Game) and game._rule() is not None
    if _RULE.search(game):
        return True
    with contextlib.suppress(ValueError):
        return not is_code(game.strip()) and is_rule(parse_game(game))
    return False


def parse_heap_game(text: str) -> HeapGame:
    text = text.strip()
    return TakeAndBreak(without_ellipsis(text)) if is_code(text) else heap_game(parse_game(text))


def heap_game(game: Game) -> HeapGame:
    if isinstance(game, Rule) and len(game.names) == 1:
        return game._heap_game()
    if not isinstance(game, HeapGame):
        command = "sequence" if isinstance(game, CoinTurning) else "table" if is_rule(game) else "solve"
        raise RulesError(
            f"{name_of(game)} is not a heap game, as its positions are not sums of heaps; "
            f"`nimgames {command}` gives its values"
        )
    return game


def sequence_of(game: Game, count: int, threads: int | None) -> Any:
    """The values of a heap game, of a rule on one number, or of single coins."""
    if isinstance(game, CoinTurning):
        return game.sequence(count)
    heaps = heap_game(game)
    return (game if isinstance(game, Rule) else heaps).sequence(count, threads=threads)


def name_of(game: Game) -> str:
    return game.code if isinstance(game, TakeAndBreak) else game._title()


def closest_name(text: str, likeness: float = 0.75) -> str | None:
    """The name in the catalogue that this may be a slip for."""
    return next(iter(difflib.get_close_matches(text[:100].casefold(), CATALOGUE, 1, likeness)), None)


def _parse_one(text: str) -> Game:
    if is_code(text):
        return TakeAndBreak(without_ellipsis(text))
    if _letters(text).startswith("cointurning") and "*" in text:
        rows, *columns = (_parse_one(factor.strip()) for factor in text.split("*"))
        if not (isinstance(rows, CoinTurning) and len(columns) == 1 and isinstance(columns[0], CoinTurning)):
            raise RulesError("a product is of two coin-turning games")
        return rows * columns[0]
    if _CALL.match(text):
        return parse_call(text, _class_named)
    name, _, typed = text.partition(":")
    if code_class := _CODE_CLASSES.get(_letters(name)):
        return code_class(without_ellipsis(typed))
    known = _catalogue_name(name)
    make = CATALOGUE[known]
    try:
        arguments = inspect.signature(make).bind(*parameters.READERS[make._parameters](typed))
    except TypeError:
        raise RulesError(f"write this game as {known}{parameters.usage(make)}") from None
    except ValueError as error:
        raise RulesError(str(error)) from None
    return make(*arguments.args)


def _class_named(name: str) -> Callable[..., Game]:
    kinds = GameSum, SelectiveSum, ConjunctiveSum, OrdinalSum, Rule
    unlisted: dict[str, Callable[..., Game]] = {**_CODE_CLASSES, **{_letters(kind.__name__): kind for kind in kinds}}
    return unlisted.get(_letters(name)) or CATALOGUE[_catalogue_name(name)]


def _catalogue_name(name: str) -> str:
    letters = "grundysgame" if _letters(name) == "grundy" else _letters(name)
    for known in CATALOGUE:
        if _letters(known) == letters:
            return known
    advice = f"did you mean {close}? " if (close := closest_name(name, 0.6)) else ""
    raise RulesError(f"there is no game {name[:40]!r}; {advice}`nimgames games` lists them")


def _letters(name: str) -> str:
    return re.sub(r"[-_'\N{RIGHT SINGLE QUOTATION MARK}\s]", "", name).casefold()


def parse_position(game: Game, words: Sequence[str], options: GraphOptions | None = None) -> Any:
    """Reads a position. A sum's is one for each game, with + between, however its sums nest."""
    if game._position_shape in graphs.GRAPH_SHAPES:
        return graphs.as_position(graphs.graph(words, options or GraphOptions()), game._position_shape)
    if not isinstance(game, Combined | Rule):
        return _READERS.get(game._position_shape, positions.heaps)(words)
    # The + of 1e+6 is a part of its number.
    terms = re.split(r"(?<![0-9][eE])\+", " ".join(words))
    if isinstance(game, Rule):
        parts = [positions.heaps(term.split()) for term in terms]
        # Several numbers of a rule on one are a sum too, as they are of any heap game.
        if len(game.names) == 1 and len(heaps := list(itertools.chain(*parts))) > 1:
            return Split(*heaps)
        return parts[0] if len(parts) == 1 else Split(*parts)
    if len(terms) != _count_games(game):
        raise PositionError(f"a sum of {_count_games(game)} games takes as many positions, with + between them")
    return _take_positions(game, iter(terms), options)


def starting_position(game: Game) -> Any:
    """Where a match starts if no position is given."""
    if isinstance(game, Combined):
        return tuple(map(starting_position, game.games))
    if isinstance(game, Rule):
        return tuple(itertools.islice(itertools.cycle(positions.heaps([Shape.NUMBERS.start])), len(game.names)))
    typed = game._start if isinstance(game, CatalogueGame) else None
    return parse_position(game, (typed or (game._position_shape or Shape.HEAPS).start).split())


def _count_games(game: Game) -> int:
    return sum(map(_count_games, game.games)) if isinstance(game, Combined) else 1


def _take_positions(game: Game, terms: Iterator[str], options: GraphOptions | None) -> Any:
    if isinstance(game, Combined):
        return tuple(_take_positions(part, terms, options) for part in game.games)
    return parse_position(game, next(terms).split(), options)
