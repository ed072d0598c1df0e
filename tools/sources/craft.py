"""CRAFT's biomedical articles, with their chains as spans of characters."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from corefine.evaluate.gold import clusters_in_order
from sources.github import GitHub

CRAFT = "UCDenver-ccp/CRAFT/2abe82b"
SPLITS = ("train", "dev")
"""Its test articles are left unseen, for independent checks."""


def article_rows(github: GitHub, split: str) -> Iterator[dict[str, Any]]:
    names = sorted(github.get(f"{CRAFT}/articles/ids/craft-ids-{split}.txt").decode().split())
    texts = github.get_all(f"{CRAFT}/articles/txt/{name}.txt" for name in names)
    marks = github.get_all(f"{CRAFT}/coreference-annotation/knowtator-2/{name}.xml" for name in names)
    for name, text, xml in zip(names, texts, marks, strict=True):
        yield {"id": name, "text": text.decode(), "clusters": _chains(ElementTree.fromstring(xml))}


def _chains(project: ElementTree.Element) -> list[list[tuple[int, int]]]:
    """In Knowtator 2, a chain is a vertex with an edge to each mention. Discontinuous ones are left out."""
    pieces = {each.attrib["id"]: each.findall("span") for each in project.iter("annotation")}
    pieces_at = {each.attrib["id"]: pieces[each.attrib["annotation"]] for each in project.iter("vertex")}
    numbers: dict[str, int] = {}
    entity_of: dict[tuple[int, int], int] = {}
    for edge in project.iterfind(".//triple[@property='Coreferring strings']"):
        first, *others = pieces_at[edge.attrib["object"]]
        if not others:
            span = int(first.attrib["start"]), int(first.attrib["end"])
            entity_of.setdefault(span, numbers.setdefault(edge.attrib["subject"], len(numbers)))
    return [cluster for cluster in clusters_in_order(entity_of) if len(cluster) > 1]
