"""DIMACS and Pajek, which declare how many vertices there are, and number them from 1."""

import re
from collections.abc import Iterator

from nimgames._reading.graphs.graph import Edge, Graph, best_names, check_size, numbered, paired
from nimgames._reading.source import Source

_WORD = re.compile(r'"[^"]*"|\S+')


def read_dimacs(source: Source) -> Graph:
    order, size = None, 0
    edges: list[Edge] = []
    for number, line in source.lines():
        with source.at_line(number):
            match line.split():
                case ["p", _, vertex_count, edge_count] if order is None:
                    order, size = _count(vertex_count), _count(edge_count)
                    check_size(order)
                case ["e", u, v, *_weight] if order is not None and len(_weight) < 2:
                    edges.append((_vertex(u, order), _vertex(v, order)))
                    check_size(edges=len(edges))
                case ["a", *_] if order is not None:
                    raise ValueError("an `a` line is an arc of a directed graph, and an edge is `e U V`")
                # An `n` line gives a vertex a weight.
                case [kind, *_] if kind != "n" and not kind.startswith(("c", "#")):
                    raise ValueError(f"{line.strip()[:40]!r} is not DIMACS: one line `p edge N M`, then lines `e U V`")
    if order is None:
        raise ValueError(f"{source.path} is not DIMACS, as it has no line `p edge N M`")
    # Some files list each edge in both directions, and count it once.
    if len(edges) != size and not len(edges) == 2 * len(paired(edges)) == 2 * size:
        raise ValueError(f"{source.path} lists {len(edges)} edges, and its `p` line says {size}")
    return Graph(numbered(order, 1), edges if len(edges) == size else paired(edges))


def read_pajek(source: Source) -> Iterator[Graph]:
    """networkx is not used, as it drops most of an *Edgeslist and merges the vertices that share a label."""
    labels: dict[str, str | None] = {}
    edges: list[Edge] = []
    arcs: list[Edge] = []
    section = ""

    def graph() -> Graph:
        names = best_names(labels)
        # Beside arcs, an edge is an arc each way.
        listed = [*edges, *arcs, *((v, u) for u, v in edges if arcs and u != v)]
        return Graph(list(names.values()), [(names[u], names[v]) for u, v in listed], bool(arcs))

    for number, line in source.lines():
        words = [word.strip('"') for word in _WORD.findall(line)]
        if not words or words[0].startswith(("%", "#")) or words[0].casefold() == "*network":
            continue
        if words[0].casefold() == "*vertices" and section:
            yield graph()
        with source.at_line(number):
            if words[0].casefold() == "*vertices" and len(words) > 1:
                section, labels, edges, arcs = "*vertices", dict.fromkeys(numbered(_count(words[1]), 1)), [], []
            elif section and words[0].casefold() in ("*edges", "*arcs", "*edgeslist", "*arcslist"):
                section = words[0].casefold()
            elif not section or words[0].startswith("*") or (section in ("*edges", "*arcs") and len(words) < 2):
                raise ValueError(f"{line.strip()[:40]!r} does not fit Pajek's `*Vertices N`, and then `*Edges`")
            elif section == "*vertices":
                labels[_vertex(words[0], len(labels))] = words[1] if len(words) > 1 else None
            else:
                first, *others = (_vertex(word, len(labels)) for word in (words if "list" in section else words[:2]))
                (arcs if "arcs" in section else edges).extend((first, other) for other in others)
                check_size(edges=len(edges) + len(arcs))
    if section:
        yield graph()


def _count(word: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", word):
        raise ValueError(f"{word[:40]!r} stands where a number belongs")
    return int(word)


def _vertex(word: str, order: int) -> str:
    if not 1 <= _count(word) <= order:
        raise ValueError(f"there is no vertex {word}, as they run from 1 to {order}")
    return str(int(word))
