"""Write chains in the bracket notation of CoNLL-2012 and CorefUD."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corefine.source import Span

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
_SENTENCE_ID = re.compile(r"^# sent_id = d\d+", re.MULTILINE)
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
) -> Iterator[str]:
    """`number` makes the ids of sentences and entities unique in the file."""
    text, tokens = document.text, document.tokens
    if not tokens:
        return
    syntax = document.syntax or [WordSyntax()] * len(tokens)
    labelled = []
    for first, stop, entity in mentions:
        parents = (word.head for word in syntax[first:stop])
        head = next((at for at, up in enumerate(parents, 1) if up is None or not first <= up < stop), 1)
        name = f"d{number}.e{entity}"
        entity_type = _ENTITY_TYPES.get(semantic_classes[entity] if semantic_classes else "", "other")
        labelled.append((first, stop, name, f"{name}-{entity_type}-{head}"))
    on_token = brackets(labelled, len(tokens))
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(tokens)] + [" "]
    yield f"{_newdoc(doc_id)}\n# global.Entity = eid-etype-head-other\n"
    for sentence_number, sentence in enumerate(sentences, 1):
        if sentence.start == 0 or gaps[sentence.start - 1].count("\n") > 1:
            yield "# newpar\n"
        forms = [_field(text[slice(*tokens[index])]) for index in sentence]
        spaced = "".join(form + " " * bool(gaps[index]) for form, index in zip(forms, sentence, strict=True))
        yield f"# sent_id = d{number}-{sentence_number}\n# text = {spaced.rstrip()}\n"
        root = next((index for index in sentence if syntax[index].head is None), sentence.start)
        for form, index in zip(forms, sentence, strict=True):
            word = syntax[index]
            parent = root if word.head is None or word.head not in sentence else word.head
            tree = "0\troot" if index == root else f"{parent - sentence.start + 1}\tdep"
            misc = [f"Entity={''.join(on_token[index])}"] if on_token[index] else []
            misc += ["SpaceAfter=No"] * (not gaps[index]) + ["TokenRange={}:{}".format(*tokens[index])]
            described = f"{_field(word.lemma)}\t{word.upos}\t{word.xpos}"
            yield f"{index - sentence.start + 1}\t{form}\t{described}\t_\t{tree}\t_\t{'|'.join(misc)}\n"
        yield "\n"


def renumbered(lines: str, number: int, doc_id: str | None = None) -> str:
    """The lines of one document, as `corefud_lines` gives them for another number and id."""
    newdoc, _, rest = lines.partition("\n")
    sentences = []
    for sentence in rest.split("\n\n"):
        comments, first_word, words = sentence.partition("\n1\t")
        comments = _SENTENCE_ID.sub(f"# sent_id = d{number}", comments)
        sentences.append(comments + first_word + _ENTITY_ID.sub(f"d{number}", words))
    return lines and (newdoc if doc_id is None else _newdoc(doc_id)) + "\n" + "\n\n".join(sentences)


def _newdoc(doc_id: str) -> str:
    return f"# newdoc id = {_field(doc_id)}"


def _field(text: str) -> str:
    """CoNLL-U wants composed accents, no white space but single spaces, and no empty field."""
    return unicodedata.normalize("NFC", " ".join(text.split())) or "_"
