"""What every reader of graphs is told, and what it gives."""

import collections
import dataclasses
from collections.abc import Iterable
from typing import TypeAlias

Edge: TypeAlias = tuple[str, str]

# Only so that a slip is refused before it is built. A game may have a lower limit of its own.
MAX_VERTICES, MAX_EDGES = 1 << 20, 1 << 21


@dataclasses.dataclass(frozen=True)
class GraphOptions:
    """What the user has said about a graph."""

    format: str | None = None
    undirected: bool = False
    ground: str | None = None


@dataclasses.dataclass(frozen=True)
class Graph:
    """A multigraph. `vertices` need not list the ends of the edges, and may repeat."""

    vertices: list[str]
    edges: list[Edge]
    is_directed: bool = False

    def undirected(self, options: GraphOptions) -> "Graph":
        if not self.is_directed:
            return self
        if not options.undirected:
            raise ValueError("this graph is directed, and the game's is not; to drop the directions, pass --undirected")
        return Graph(self.vertices, paired(self.edges))

    def neighbours(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Every vertex, with each edge at its first end. A checkpoint depends on this order of the vertices."""
        others: dict[str, list[str]] = {vertex: [] for vertex in self.vertices}
        for vertex, other in self.edges:
            others.setdefault(vertex, []).append(other)
            others.setdefault(other, [])
        return tuple((vertex, tuple(listed)) for vertex, listed in others.items())


def of_items(items: list[list[str]]) -> Graph:
    """Each item is a vertex, and then any neighbours."""
    return Graph([item[0] for item in items], [(item[0], other) for item in items for other in item[1:]])


def paired(arcs: Iterable[Edge]) -> list[Edge]:
    """An edge for each arc, but only one for two opposite arcs."""
    edges, unpaired = [], collections.Counter[Edge]()
    for tail, head in arcs:
        if tail != head and unpaired[head, tail]:
            unpaired[head, tail] -= 1
        else:
            unpaired[tail, head] += 1
            edges.append((tail, head))
    return edges


def check_size(vertices: int = 0, edges: int = 0) -> None:
    if vertices > MAX_VERTICES or edges > MAX_EDGES:
        raise ValueError(f"a graph may have up to {MAX_VERTICES} vertices and {MAX_EDGES} edges")


def numbered(count: int, first: int) -> list[str]:
    """The names of so many vertices."""
    check_size(count)
    return [str(number) for number in range(first, first + count)]


def best_names(labels: dict[str, str | None]) -> dict[str, str]:
    """Each vertex is called by its label if all have one of their own, and else by its identifier."""
    named = {vertex: label for vertex, label in labels.items() if label}
    return named if len(set(named.values())) == len(labels) else {vertex: vertex for vertex in labels}
