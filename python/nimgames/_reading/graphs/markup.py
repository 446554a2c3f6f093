"""GML and GraphML, which networkx parses."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from nimgames._reading.graphs.graph import Graph, best_names
from nimgames._reading.source import Source
from nimgames._run.extras import require


def read_gml(source: Source) -> Graph:
    networkx = require("networkx", "graphs")
    # networkx refuses parallel edges without this key, which is its own and which other programs do not write.
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", source.text(), count=1)
    with _refusing(source, "GML"):
        return _plain(networkx.parse_gml(text.splitlines(), label=None))


def read_graphml(source: Source) -> list[Graph]:
    networkx, contents = require("networkx", "graphs"), source.contents()
    with _refusing(source, "GraphML"):
        # parse_graphml alone would drop every graph but the first. It does take a file with no namespace.
        reader = networkx.GraphMLReader(force_multigraph=True)
        graphs = list(reader(string=contents))
        if reader.xml.find(".//{*}node/{*}graph") is not None:
            raise ValueError("a node holds a graph of its own")
        if not graphs and len(reader.xml.findall("graph")) > 1:
            raise ValueError("it has several graphs, and lacks GraphML's namespace")
        return [_plain(graph) for graph in graphs or [networkx.parse_graphml(contents.decode(), force_multigraph=True)]]


@contextlib.contextmanager
def _refusing(source: Source, format_name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # On a damaged file, networkx raises whatever its parser runs into.
        raise ValueError(f"{source.path} cannot be read as {format_name}: {str(error)[:200]}") from None


def _plain(graph: Any) -> Graph:
    names = best_names({str(node): None if label is None else str(label) for node, label in graph.nodes(data="label")})
    if len(names) < len(graph):
        raise ValueError("two nodes have the same id")
    return Graph(list(names.values()), [(names[str(u)], names[str(v)]) for u, v in graph.edges()], graph.is_directed())
