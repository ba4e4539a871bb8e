"""GraphML, for Gephi and networkx: an edge from each paper to each work that it cites."""

from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element, SubElement

from farfield.formats.xml_writing import add, streamed
from farfield.tasks.references.library.graph import Node, graph_of
from farfield.tasks.references.variables import Item

SUFFIXES = (".graphml",)

_ATTRIBUTES = {
    "node": {
        **dict.fromkeys(("label", "title", "authors", "venue", "type", "doi", "file"), "string"),
        **{"year": "int", "cited_by": "int", "citations": "int", "in_folder": "boolean"},
    },
    "edge": {"weight": "int"},
}


def write(items: Iterable[Item]) -> Iterator[str]:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for holder, attributes in _ATTRIBUTES.items():
        for name, kind in attributes.items():
            SubElement(
                root, "key", {"id": name, "for": holder, "attr.name": name, "attr.type": kind}
            )
    graph = SubElement(root, "graph", edgedefault="directed")
    return streamed(root, graph, _elements(graph_of(items)))


def _elements(nodes: list[Node]) -> Iterator[Element]:
    for node in nodes:
        counts = node.counts()
        values = {name: getattr(node, name) for name in ("label", "title", "authors", "venue")}
        values |= {"type": node.type, "doi": node.doi, "file": "; ".join(node.files)}
        values |= {"year": node.year, "cited_by": len(counts), "citations": counts.total()}
        values["in_folder"] = "true" if node.files else "false"
        yield _with_data(Element("node", id=node.key), values)
    for node in nodes:
        for paper, count in node.counts().items():
            yield _with_data(Element("edge", source=paper.key, target=node.key), {"weight": count})


def _with_data(element: Element, values: Mapping[str, object]) -> Element:
    for name, value in values.items():
        add(element, "data", "" if value is None else str(value), {"key": name})
    return element
