"""Write chains in the bracket notation of CoNLL-2012 and CorefUD."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corefine.source import Span
from corefine.source.given import GivenLines, GivenSentence

TokenMention = tuple[int, int, int]
"""First token, stop token, entity."""

# The format has a closed list of entity types. A semantic class that is not here is "other".
_ENTITY_TYPES = {
    **{name: name for name in ("person", "place", "animal", "object", "time", "abstract", "event")},
    "organisation": "organization",
    "date": "time",
    "money": "number",
    "quantity": "number",
    "work": "abstract",
}
_SENTENCE_ID = re.compile(r"^# sent_id = d\d+(?=-\d+$)", re.MULTILINE)
_NAMELESS = "# newdoc"
_GIVEN_IDS = "# sentence_ids = as given\n"
"""Tells `renumbered` to leave them alone, even if they look like ours."""
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffd]")
"""The validator takes the replacement character for a broken encoding."""
_ENTITY_ID = re.compile(r"d\d+(?=\.e[^\t\n]*$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class WordSyntax:
    lemma: str = "_"
    upos: str = "X"
    xpos: str = "_"
    head: int | None = None
    """A token's index in the document; None for a root."""


@dataclass(frozen=True)
class TokenizedText:
    text: str
    tokens: Sequence[Span]
    sentence_starts: Sequence[int]
    syntax: Sequence[WordSyntax] = ()

    def token_mentions(self, clusters: Sequence[Sequence[Span]]) -> list[TokenMention]:
        starts, ends = [start for start, _ in self.tokens], [end for _, end in self.tokens]
        return [
            (bisect_right(ends, start), bisect_left(starts, end), entity)
            for entity, cluster in enumerate(clusters)
            for start, end in cluster
        ]

    def sentences(self, mentions: Sequence[TokenMention]) -> list[range]:
        """A mention may not cross sentences, so those that one crosses are joined."""
        crossed = {inside for first, stop, _ in mentions for inside in range(first + 1, stop)}
        bounds = sorted({0, len(self.tokens), *self.sentence_starts} - crossed)
        return [range(first, stop) for first, stop in pairwise(bounds)]


def brackets(mentions: Sequence[tuple[int, int, str, str]], n_tokens: int) -> list[list[str]]:
    """The brackets on each token, for mentions given as (first, stop, entity, text of the opening one)."""
    on_token: list[list[str]] = [[] for _ in range(n_tokens)]
    outermost_first = sorted(mentions, key=lambda mention: (mention[0], -mention[1]))
    # Closing brackets come first, so that a reader cannot pair them with a mention that opens here.
    for first, stop, entity, _ in reversed(outermost_first):
        if stop - first > 1:
            on_token[stop - 1].append(f"{entity})")
    opens = {first for first, stop, _, _ in mentions if stop - first > 1}
    for first, stop, _, opening in outermost_first:
        if stop - first > 1:
            on_token[first].append(f"({opening}")
        else:
            # A one-word mention is innermost: after the brackets that open, or else before those that close.
            on_token[first].insert(len(on_token[first]) if first in opens else 0, f"({opening})")
    return on_token


def corefud_lines(
    doc_id: str,
    number: int,
    document: TokenizedText,
    sentences: Sequence[range],
    mentions: Sequence[TokenMention],
    semantic_classes: Sequence[str] = (),
    given: GivenLines | None = None,
) -> Iterator[str]:
    """`number` makes the ids of sentences and entities unique in the file."""
    text, tokens = document.text, document.tokens
    if not tokens:
        return
    syntax = document.syntax or [WordSyntax()] * len(tokens)
    given = given or GivenLines(tuple(_own_lines(document, sentence) for sentence in sentences))
    # The place of a mention's head counts the empty nodes in it.
    nodes = [name for sentence in given.sentences for name, _ in sentence.lines if "-" not in name]
    places = [place for place, name in enumerate(nodes) if "." not in name]
    labelled = []
    for first, stop, entity in mentions:
        parents = enumerate((word.head for word in syntax[first:stop]), first)
        head = next((at for at, up in parents if up is None or not first <= up < stop), first)
        name = f"d{number}.e{entity}"
        entity_type = _ENTITY_TYPES.get(semantic_classes[entity] if semantic_classes else "", "other")
        labelled.append((first, stop, name, f"{name}-{entity_type}-{places[head] - places[first] + 1}"))
    on_token = brackets(labelled, len(tokens))
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(tokens)] + [" "]
    yield f"{_NAMELESS if given.is_nameless else _newdoc(doc_id)}\n# global.Entity = eid-etype-head-other\n"
    if all(sentence.sent_id for sentence in given.sentences):
        yield _GIVEN_IDS
    for sentence_number, (sentence, own) in enumerate(zip(sentences, given.sentences, strict=True), 1):
        if sentence.start == 0 or gaps[sentence.start - 1].count("\n") > 1:
            yield "# newpar\n"
        yield f"# sent_id = {_field(own.sent_id or f'd{number}-{sentence_number}')}\n"
        yield from _sentence_lines(sentence, own, tokens, syntax, gaps, on_token)


def _own_lines(document: TokenizedText, sentence: range) -> GivenSentence:
    forms = (document.text[slice(*document.tokens[index])] for index in sentence)
    return GivenSentence("", tuple((str(place), form) for place, form in enumerate(forms, 1)))


def _sentence_lines(
    sentence: range,
    given: GivenSentence,
    tokens: Sequence[Span],
    syntax: Sequence[WordSyntax],
    gaps: Sequence[str],
    on_token: Sequence[list[str]],
) -> Iterator[str]:
    root = next((index for index in sentence if syntax[index].head is None), sentence.start)
    rows, spaced = [], []
    index = multiword_stop = sentence.start
    for name, written in given.lines:
        form = _field(written)
        if "." in name:
            # An empty node must hang in the enhanced graph, which every sentence of the file must then have.
            rows.append([name, form, *"______", f"{root - sentence.start + 1}:dep", "_"])
        elif "-" in name:
            first, last = map(int, name.split("-"))
            multiword_stop = min(index + last - first + 1, sentence.stop)
            gap = gaps[multiword_stop - 1]
            spaced.append(form + " " * bool(gap))
            rows.append([name, form, *"_______", "_" if gap else "SpaceAfter=No"])
        else:
            word = syntax[index]
            parent = root if word.head is None or word.head not in sentence else word.head
            tree = ("0", "root") if index == root else (str(parent - sentence.start + 1), "dep")
            misc = [f"Entity={''.join(on_token[index])}"] if on_token[index] else []
            if index >= multiword_stop:
                spaced.append(form + " " * bool(gaps[index]))
                misc += ["SpaceAfter=No"] * (not gaps[index])
            misc.append("TokenRange={}:{}".format(*tokens[index]))
            described = _field(word.lemma), word.upos, word.xpos
            rows.append([name, form, *described, "_", *tree, ":".join(tree), "|".join(misc)])
            index += 1
    yield f"# text = {''.join(spaced).rstrip()}\n"
    yield from ("\t".join(row) + "\n" for row in rows)
    yield "\n"


def renumbered(lines: str, number: int, doc_id: str | None = None) -> str:
    """The lines of one document, as `corefud_lines` gives them for another number and id."""
    newdoc, _, rest = lines.partition("\n")
    if f"\n{_GIVEN_IDS}" not in rest:
        rest = _SENTENCE_ID.sub(f"# sent_id = d{number}", rest)
    if doc_id is not None and newdoc != _NAMELESS:
        newdoc = _newdoc(doc_id)
    rows = (row if row.startswith("#") else _ENTITY_ID.sub(f"d{number}", row) for row in rest.split("\n"))
    return lines and "\n".join([newdoc, *rows])


def _newdoc(doc_id: str) -> str:
    return f"# newdoc id = {_field(doc_id)}"


def _field(text: str) -> str:
    """CoNLL-U wants composed accents, single spaces, no control character and no empty field."""
    return unicodedata.normalize("NFC", _CONTROL.sub("_", " ".join(text.split()))) or "_"
