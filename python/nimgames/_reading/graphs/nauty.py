"""graph6 and sparse6, the formats of nauty: one graph to a line, with six bits to a character."""

import re

from nimgames._reading.graphs.graph import Graph, check_size, numbered
from nimgames._run.extras import require


def parse_line(line: str) -> Graph:
    """As in nauty, a line's first character says which format it has."""
    text = re.sub("^>>(?:graph6|sparse6|digraph6)<<", "", line)
    if text.startswith("&"):
        raise ValueError(f"{text[:40]!r} is digraph6, for a directed graph; nauty's underlyingg makes graph6 of it")
    is_sparse, body = text.startswith(":"), text.removeprefix(":")
    if not re.fullmatch(r"~~[?-~]{6,}|~[?-}][?-~]{2,}|[?-}][?-~]*", body):
        raise ValueError(f"{text[:40]!r} is not graph6 or sparse6, whose characters run from ? to ~")
    bits = "".join(f"{ord(character) - 63:06b}" for character in body)
    # A large order is a ~ and three characters, or ~~ and six.
    start, end = (12, 48) if body.startswith("~~") else (6, 24) if body.startswith("~") else (0, 6)
    vertices = numbered(int(bits[start:end], 2), 0)
    if is_sparse:
        check_size(edges=(len(bits) - end) // (1 + max(1, (len(vertices) - 1).bit_length())))
        edges = require("networkx", "graphs").from_sparse6_bytes(text.encode()).edges()
        return Graph(vertices, [(str(u), str(v)) for u, v in edges])
    used = end + len(vertices) * (len(vertices) - 1) // 2
    if not used <= len(bits) < used + 6 or "1" in bits[used:]:
        raise ValueError(f"{text[:40]!r} is not graph6: its length or its last character does not fit its order")
    check_size(edges=bits.count("1", end))
    # The upper triangle, column by column.
    triangle = iter(bits[end:])
    return Graph(vertices, [(v, u) for at, v in enumerate(vertices) for u in vertices[:at] if next(triangle) == "1"])
