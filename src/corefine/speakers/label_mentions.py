"""Make each nameplate one mention, whatever the parser made of it."""

from bisect import bisect_right
from dataclasses import replace

from corefine.lexicon.titles import GENDERED_TITLES, MASCULINE_TITLES
from corefine.link.links import Link, Linked
from corefine.mentions.markable import Markable
from corefine.mentions.names import split_title
from corefine.parse.syntax import Syntax
from corefine.voices.nameplates import Nameplate
from corefine.voices.turns import Turn


def with_nameplates(
    syntax: Syntax, plates: list[Nameplate], turns: list[Turn], linked: Linked, are_people: bool = True
) -> tuple[Linked, list[int]]:
    """The same chains with one mention for each plate, and the numbers of those mentions."""
    markables, origins, labels = _mentions(syntax, plates, turns, linked.markables, are_people)
    chain_of = linked.chain_numbers()
    place: dict[int, int] = {}
    latest: dict[int, int] = {}
    links: list[Link | None] = [None] * len(origins)
    for number, origin in enumerate(origins):
        if origin >= 0:
            if (link := linked.links[origin]) and chain_of[origin] in latest:
                links[number] = replace(link, antecedent=place.get(link.antecedent, latest[chain_of[origin]]))
            place[origin] = latest[chain_of[origin]] = number
    return Linked(markables, links), labels


def _mentions(
    syntax: Syntax, plates: list[Nameplate], turns: list[Turn], markables: list[Markable], are_people: bool
) -> tuple[list[Markable], list[int], list[int]]:
    """The mentions in the order of the text, the old number of each or -1, and the number of each plate."""
    parts: list[Nameplate | Turn] = [*plates, *turns]
    edges = sorted({0, syntax.size, *(edge for part in parts for edge in (part.first, part.stop))})
    plate_firsts = {plate.first for plate in plates}
    held: dict[int, int] = {}
    spans: dict[tuple[int, int], tuple[Markable, int]] = {}
    for number, markable in enumerate(markables):
        place = bisect_right(edges, markable.head)
        first, stop = edges[place - 1 : place + 1]
        if markable.given:
            spans[markable.first, -markable.stop] = markable, number
            continue
        if first in plate_firsts:
            held.setdefault(first, number)
            continue
        # The parser may run a phrase across a label.
        if markable.first < first or markable.stop > stop:
            markable = _cut(syntax, markable, max(markable.first, first), min(markable.stop, stop))
        spans.setdefault((markable.first, -markable.stop), (markable, number))
    for plate in plates:
        given, origin = spans.get((plate.first, -plate.stop), (None, held.get(plate.first, -1)))
        found = markables[origin] if origin >= 0 else None
        label = _label(syntax, plate, found)
        label.given = given.given if given else None
        if not are_people and not (found and found.semantic_class == "person"):
            label.semantic_class, label.gender = "organisation", "neuter"
        spans[plate.first, -plate.stop] = label, origin
    order = {span: number for number, span in enumerate(sorted(spans))}
    labels = [order[plate.first, -plate.stop] for plate in plates]
    return [spans[span][0] for span in order], [spans[span][1] for span in order], labels


def _cut(syntax: Syntax, markable: Markable, first: int, stop: int) -> Markable:
    cut = replace(markable, first=first, stop=stop)
    if not first <= cut.apposition < stop:
        cut.apposition = -1
    start, end = max(cut.name_tokens[0], first), min(cut.name_tokens[1], stop)
    if cut.name and start < end:
        cut.name_tokens = start, end
        cut.title, cut.name = split_title(syntax.lowers[start:end])
    elif cut.name:
        cut.kind, cut.name, cut.name_tokens = "nominal", (), (0, 0)
    return cut


def _label(syntax: Syntax, plate: Nameplate, found: Markable | None) -> Markable:
    span = (plate.first, plate.stop)
    label = Markable(*span, plate.head, False, "nominal", semantic_class="person", number="singular")
    if not plate.is_name:
        return label
    has_article = syntax.words[plate.first] == "the" and plate.stop > plate.first + 1
    label.kind, label.name_tokens = "name", (plate.first + has_article, plate.stop)
    label.title, label.name = split_title(plate.spelling.lower().split() or syntax.lowers[slice(*span)])
    if label.title in GENDERED_TITLES:
        label.gender = "masculine" if label.title in MASCULINE_TITLES else "feminine"
    elif found and found.gender != "neuter" and not plate.is_role:
        label.gender = found.gender
    label.listed_name = (found and found.listed_name) or plate.spelling
    return label
