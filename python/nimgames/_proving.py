"""The calls that prove things about every position of a game."""

from typing import Any, SupportsIndex

from nimgames._errors import RulesError
from nimgames._integers import flag, integer
from nimgames._progress import Progress
from nimgames._shapes import Shape
from nimgames._tabled import TabledGame
from nimgames._theorem import Theorem, Verdict, theorem_of


class ProvingGame(TabledGame):
    """A base of `Game`."""

    __slots__ = ()

    _position_shape: Shape | None = None

    def prove(
        self, claim: str, *, misere: bool = False, heaps: SupportsIndex | None = None, progress: Progress = None
    ) -> Verdict:
        """Proves or refutes that the P-positions are exactly those where the claim holds, at any size.

        The claim is a condition on a Rule's names, or else on a, b, c, ... for the heaps. Any other name means "for
        some natural number", and must be compared with a heap. A game that takes any number of heaps needs `heaps`.

        >>> Nim().prove("a ^ b ^ c == 0", heaps=3).holds
        True
        >>> Rule("n -> n - 1; n - 2 if n == 10**6").prove("n % 2 == 0").counterexample
        1000000
        """
        if not isinstance(claim, str):
            raise TypeError(
                f"a claim must be a string, such as 'a % 2 == 0', not {type(claim).__name__}; "
                "to test a function on some positions, use counterexample"
            )
        rule = self._rule_to_prove(heaps)
        proved, counterexample, outcome, other_names = rule._prove(claim, flag(misere, "misere"), progress)
        theorem = None if proved is None else theorem_of(proved)
        return Verdict(theorem is not None, counterexample, outcome, theorem, tuple(other_names))

    def theorem(
        self, *, misere: bool = False, heaps: SupportsIndex | None = None, progress: Progress = None
    ) -> Theorem | None:
        """Hunts for a description of all the P-positions, and proves it. It is None once the `work` limit is spent.

        A game that takes any number of heaps needs `heaps`.

        >>> Rule("a, b -> x, y if x + y == a - 1 or x + y == b - 1").theorem().formula
        'a % 2 == 0 and b % 2 == 0'
        """
        proved = self._rule_to_prove(heaps)._theorem(flag(misere, "misere"), progress)
        return None if proved is None else theorem_of(proved)

    def _rule_to_prove(self, heaps: SupportsIndex | None) -> Any:
        if self._is_loopy():
            raise RulesError("only a rule whose play always ends can be proved, and this game allows cycles")
        fixed = len(rule[1]) if (rule := self._rule()) else 2 if self._position_shape is Shape.TWO_HEAPS else None
        count = fixed if heaps is None else integer(heaps, "heaps", 1)
        if fixed is not None and count != fixed:
            raise ValueError(f"heaps must be {fixed} for {self}, or left out")
        if count is not None and (found := self._as_rule(count)) is not None:
            return found
        # An ending may name any of the first few heaps.
        if count is None and any(self._as_rule(few) is not None for few in range(1, 9)):
            raise ValueError(f"{self} takes any number of heaps, so say how many, as in heaps=3")
        on = "" if count is None else f" on {count} heap{'s' * (count != 1)}"
        raise RulesError(f"only a Rule can be proved, and {self} has none{on}; write it as one")
