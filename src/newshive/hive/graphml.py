"""Writes the graph as GraphML, with the attribute names that Gephi takes for labels and weights."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, BinaryIO, get_args

from lxml import etree

from newshive.errors import InputError
from newshive.hive.membership import memberships
from newshive.swarming import Graph, Membership
from newshive.wording import tamed

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_KEYS = {
    "node": dict.fromkeys(("label", "kind", "story", "topic", "published", "url"), "string")
    | dict.fromkeys(("popularity", *get_args(Membership)), "double"),
    "edge": {"relation": "string", "weight": "double"},
}


def write(graph: Graph, out: BinaryIO, membership: Membership, threshold: float) -> None:
    """Articles whose membership is below the threshold are uncertain, and are left out."""
    if membership not in get_args(Membership) or not 0 <= threshold <= 1:
        raise InputError(
            f"A membership cannot be {membership!r} from {threshold}. "
            f"Choose one of {', '.join(get_args(Membership))}, and a threshold from 0 to 1."
        )
    sureness, kept = memberships(graph), set()
    writer: Any = etree.xmlfile
    with writer(out, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for owner, keys in _KEYS.items():
                for name, kind in keys.items():
                    described = {"id": name, "for": owner, "attr.name": name, "attr.type": kind}
                    xml.write("\n", etree.Element("key", described))
            with xml.element("graph", edgedefault="undirected"):
                for at, node in enumerate(graph.nodes):
                    if node.kind != "article" or sureness[membership][at] >= threshold:
                        kept.add(node.id)
                        values = asdict(node) | {name: column[at] for name, column in sureness.items()}
                        del values["id"]
                        xml.write("\n", _element("node", {"id": node.id}, values))
                for edge in graph.edges:
                    if edge.source in kept and edge.target in kept:
                        ends = {"source": edge.source, "target": edge.target}
                        xml.write(
                            "\n", _element("edge", ends, {"relation": edge.kind, "weight": edge.weight})
                        )
    out.write(b"\n")


def _element(tag: str, attributes: dict[str, str], values: dict[str, object]) -> etree._Element:
    element = etree.Element(tag, {name: tamed(value) for name, value in attributes.items()})
    for key, value in values.items():
        if value is not None:
            text = value.isoformat() if isinstance(value, datetime) else str(value)
            etree.SubElement(element, "data", key=key).text = tamed(text)
    return element
