"""The parameters that are typed after a game's name."""

import inspect
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any

from nimgames._catalogue.base import CatalogueGame
from nimgames._catalogue.subtraction import MAX_AMOUNTS
from nimgames._positions.shapes import Parameters
from nimgames._run.errors import RulesError
from nimgames._spelling.counts import parse_count, parse_counts, split_list


def amounts(text: str) -> tuple[Iterator[int]]:
    """The one argument that 1,3,4 or {1,3,4} or 1-3,7 stands for."""
    text = text.strip()
    if "..." in text or "…" in text:
        raise RulesError(f"the amounts {text[:40]!r} trail off; list them all, or give a range such as 1-9")
    is_set = text.startswith("{") and text.endswith("}")
    closed_up = "-".join(part.strip() for part in re.split("[-\N{EN DASH}]", text[1:-1] if is_set else text))
    runs = [_run(item) for item in split_list(closed_up)]
    if not runs and not is_set:
        raise TypeError("the amounts are missing")
    if sum(run.stop - run.start for run in runs) > MAX_AMOUNTS:
        raise RulesError(f"there are more than {MAX_AMOUNTS} amounts")
    return (itertools.chain.from_iterable(runs),)


def amounts_or_name(text: str) -> tuple[Iterator[int] | str]:
    return (text,) if text.strip()[:1].isalpha() else amounts(text)


def lists(text: str) -> tuple[list[tuple[int, ...]]]:
    """The one argument that 1,0/2,3 stands for."""
    if not text.strip():
        raise TypeError("the lists are missing")
    return ([parse_counts(piece) for piece in text.split("/")],)


def switch(text: str) -> tuple[bool, ...]:
    counts = parse_counts(text)
    if any(count > 1 for count in counts):
        raise RulesError("this game's parameter is 1 for yes or 0 for no")
    return tuple(map(bool, counts))


# Each turns what is typed into the constructor's arguments.
READERS: dict[Parameters, Callable[[str], tuple[Any, ...]]] = {
    Parameters.COUNTS: parse_counts,
    Parameters.SWITCH: switch,
    Parameters.AMOUNTS: amounts,
    Parameters.AMOUNTS_OR_NAME: amounts_or_name,
    Parameters.LISTS: lists,
}
_USAGES = {
    Parameters.AMOUNTS: ":AMOUNT,...",
    Parameters.AMOUNTS_OR_NAME: ":AMOUNT,...|squares|primes",
    Parameters.LISTS: ":N,.../N,...",
}


def usage(game: type[CatalogueGame]) -> str:
    """What is typed after the game's name. Brackets mark what may be left out."""
    text = ""
    for place, parameter in reversed(list(enumerate(inspect.signature(game).parameters.values()))):
        text = f"{',' if place else ':'}{parameter.name.upper()}{text}"
        if parameter.default is not parameter.empty:
            text = f"[{text}]"
    return _USAGES.get(game._parameters, text)


def _run(item: str) -> range:
    ends = item.split("-")
    if len(ends) > 2 or not all(ends):
        raise RulesError(f"{item[:40]!r} is neither an amount from 1 up nor a range such as 1-3")
    least, most = parse_count(ends[0]), parse_count(ends[-1])
    if least > most:
        raise RulesError(f"the range {item[:40]!r} runs backwards")
    return range(least, most + 1)
