"""What a match needs to know of a game."""

import abc
from collections.abc import Sequence
from typing import Any, NamedTuple

from nimgames._display.pieces import Drawing, Picks

WON, LOST, DRAWN = "You win.", "The computer wins.", "It is a draw."


class Step(NamedTuple):
    """A move's words and the state after it. A table game keeps the move itself too."""

    words: str
    after: Any
    move: Any = None


class Rules(abc.ABC):
    title: str
    drawing: Drawing
    # Whoever started has seat 0.
    user_seat = 0
    # Why a click is refused.
    refusal = "No move takes that. The list has every move."

    @abc.abstractmethod
    def steps(self, state: Any) -> Sequence[Step]: ...

    @abc.abstractmethod
    def picks(self, state: Any, step: Step) -> list[Picks]:
        """The pieces that a step is about, in each of the ways to point at it."""

    @abc.abstractmethod
    def seat(self, state: Any, played: int) -> int:
        """Who is to move after so many moves."""

    @abc.abstractmethod
    def best(self, state: Any, steps: Sequence[Step]) -> tuple[Step, str]:
        """One of the steps, and what there is to say about it."""

    @abc.abstractmethod
    def result(self, state: Any, played: int) -> str:
        """Why the game has ended, and who has won."""

    @property
    def heading(self) -> str:
        return f"{self.title} {self.drawing.legend}".rstrip()

    def implied(self, state: Any, step: Step) -> list[Picks]:
        """Further ways to point at a step, which count where no step is about just those pieces."""
        return []

    def start_again(self, last_start: Any) -> Any:
        """Where a new game starts."""
        return last_start

    def name(self, seat: int) -> str:
        return "You" if seat == self.user_seat else "The computer"

    def events(self, state: Any, step: Step) -> list[str]:
        """What a step brings about that its words do not say."""
        return []

    def facts(self, state: Any) -> list[str]:
        """What the drawing leaves out."""
        return []
