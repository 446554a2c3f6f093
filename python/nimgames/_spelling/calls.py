"""Games as they print, such as Bachet(3, 1). The text is parsed, and never run."""

import ast
from collections.abc import Callable
from typing import Any

from nimgames._game.game import Game
from nimgames._run.errors import RulesError


def parse_call(text: str, class_named: Callable[[str], Callable[..., Game]]) -> Game:
    """Reads a call of a game's class, whose arguments are literals, ranges, games or lists of those."""

    def game(call: ast.expr) -> Game:
        if not isinstance(call, ast.Call):
            raise TypeError("it is not a name with its arguments in brackets")
        name = ast.unparse(call.func).removeprefix("ng.").removeprefix("nimgames.")
        keywords = {keyword.arg or "**": value(keyword.value) for keyword in call.keywords}
        if len(keywords) < len(call.keywords):
            raise TypeError("an argument is given twice")
        return class_named(name)(*map(value, call.args), **keywords)

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "range" and not node.keywords:
            return range(*map(value, node.args))
        if isinstance(node, ast.Call):
            return game(node)
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return [value(item) for item in node.elts]
        if isinstance(node, ast.Constant):
            return node.value
        kinds = "a count, a string, True, False, a game such as Nim(), or a list of those"
        raise TypeError(f"{ast.unparse(node)[:40]} is not {kinds}")

    try:
        return game(ast.parse(" ".join(text.split()), mode="eval").body)
    except SyntaxError as error:
        raise RulesError(f"{text[:40]!r} is not a game: {error.msg}") from None
    except (TypeError, UnicodeError) as error:
        raise RulesError(f"{text[:40]!r} is not a game: {error}") from None
    except (RecursionError, MemoryError):
        # The parser reports too deep a nesting as either.
        raise RulesError(f"{text[:40]!r} nests too deep to be a game") from None
