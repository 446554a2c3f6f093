"""Take-and-break codes as they are typed."""

import re

from nimgames import _core
from nimgames._run.errors import RulesError

_ELLIPSIS = re.compile(r"(.*?)\s?(?:\.\.\.|…)", re.DOTALL)
_DIGIT = r"[0-9A-Va-v*][!?=]?"
_SHORT_CODE = re.compile(rf"([^.·,]*[.·,])((?:{_DIGIT}){{1,200}})")


def is_code(text: str) -> bool:
    """Whether this is meant as a code. Its digit before the point may be a letter."""
    return not text[:1].isalpha() or bool(re.match(r"\w[!?=]?[.·,]", text))


def without_ellipsis(code: str) -> str:
    """Spells 0.61111... as 0.6[1], and leaves any other code as it is.

    Each block that the digits end with twice is a reading. They must all be the same game, and one must be beyond
    doubt: 0.77... may well be Kayles with a trailing thought, so a single digit has to come three times.
    """
    if not (written := _ELLIPSIS.fullmatch(code.strip())):
        return code
    readings, is_sure = set(), False
    if parts := _SHORT_CODE.fullmatch(written[1]):
        digits = re.findall(_DIGIT, parts[2].upper())
        for length in range(1, len(digits) // 2 + 1):
            block = digits[-length:]
            if digits[-2 * length : -length] == block:
                readings.add(_core.normal_code(f"{parts[1]}{''.join(digits)}[{''.join(block)}]", False))
                is_sure |= length > 1 or digits[-3:] == block * 3
    if len(readings) == 1 and is_sure:
        return readings.pop()
    examples = " or ".join(sorted(readings)[:3]) or "0.6[1]"
    raise RulesError(f"it is not clear which digits of {code[:40]!r} repeat; put them in brackets, as in {examples}")
