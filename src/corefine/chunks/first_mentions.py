"""The edits that name each entity of a passage in full, once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from corefine.results import Mention, Resolution, Substitution
from corefine.rewrite.edits import Edit
from corefine.rewrite.forms import ENDINGS, fitted
from corefine.rewrite.usual_names import UsualNames

_QUOTED = re.compile(r'["“](?:[^"“”\n]|\n(?![^\S\n]*\n))*["”]')
_OPENING_MARKS = "\"“„'‘`«‹「『—―-"
_PREDICATE = re.compile(r"(?:\b(?:is|was|be|been|as|became|becomes|called|named|dubbed)|\(|[A-Z]\w*,)\s*\Z")
_GOES_ON = re.compile(r" [A-Z][a-z]|-\w")
_PREDICATE_CHARS = 30
_NO_PLAIN_PRONOUN = re.compile(r"[^\s,.;:!?]|\s+(?:[A-Z]|or\b)")


class FirstMentions:
    def __init__(self, resolution: Resolution, min_confidence: float, has_substitutions: bool) -> None:
        """Without `has_substitutions`, nothing tells which pronouns can be replaced and how."""
        self._resolution, self._least, self._has_substitutions = resolution, min_confidence, has_substitutions
        self.names = UsualNames(resolution)
        self._rows: defaultdict[int, list[Substitution]] = defaultdict(list)
        for row in resolution.substitutions:
            if row.confidence >= min_confidence:
                self._rows[row.mention_id].append(row)
        text = resolution.text
        spoken = [
            (q.start, q.end) for q in resolution.quotations if text[q.start : q.start + 1] in _OPENING_MARKS
        ]
        self._is_quoted = bytearray(len(text))
        for start, end in (*spoken, *(found.span() for found in _QUOTED.finditer(text))):
            self._is_quoted[start:end] = b"\1" * (end - start)

    def is_sure(self, mention: Mention) -> bool:
        """Whether it shows that the passage speaks of its entity."""
        return mention.kind in ("name", "nominal") or mention.mention_id in self._rows

    def edits(self, mentions: Sequence[Mention], start: int, end: int) -> Iterator[Edit]:
        named: set[int] = set()
        described: set[int] = set()
        for mention in mentions:
            entity, is_pronoun = mention.entity_id, mention.kind == "pronoun"
            if entity in named or mention.end > end or mention.kind == "verb":
                continue
            if is_pronoun and entity in described:
                continue
            found = [] if self.names.is_full(mention.text, entity) else self._named(mention)
            if all(start <= edit.start and edit.end <= end for edit in found):
                yield from found
            else:
                found = []
            if found or not is_pronoun:
                described.add(entity)
                words = next((edit.replacement for edit in found if edit.source_id is not None), mention.text)
                if self.names.is_full(words, entity):
                    named.add(entity)

    def _named(self, mention: Mention) -> list[Edit]:
        if rows := self._rows.get(mention.mention_id):
            return list(map(self._in_full, rows))
        confidence = round(self.names.confidence[mention.mention_id], 4)
        is_open = self.names.has_name(mention.entity_id) and not self._is_quoted[mention.start]
        if is_open and confidence >= self._least and (words := self._full_words(mention)):
            source = self.names.source_of(mention.entity_id)
            words = self._fitted(words, mention.text, mention.end)
            return [Edit(mention.mention_id, source, mention.start, mention.end, words, confidence)]
        return []

    def _in_full(self, row: Substitution) -> Edit:
        edit = Edit(row.mention_id, row.source_id, row.start, row.end, row.replacement, row.confidence)
        if row.source_id is None:
            return edit
        source = self._resolution.mentions[row.source_id]
        if self.names.is_full(row.replacement, source.entity_id):
            return edit
        confidence = round(row.confidence * self.names.confidence[row.source_id], 4)
        if confidence >= self._least and (words := self.names.instead_of(row.replacement, source)):
            words = self._fitted(words, row.replacement, row.end)
            return edit._replace(
                source_id=self.names.source_of(source.entity_id), replacement=words, confidence=confidence
            )
        return edit

    def _full_words(self, mention: Mention) -> str | None:
        text = self._resolution.text
        if mention.kind != "pronoun":
            is_said_of_it = _PREDICATE.search(text, max(mention.start - _PREDICATE_CHARS, 0), mention.start)
            if is_said_of_it and (mention.kind == "nominal" or text[mention.start - 1] == "("):
                return None
            # In "the Reagan Library", it is part of another name.
            is_part = not mention.text.endswith(ENDINGS) and _GOES_ON.match(text, mention.end)
            return (
                None if is_part and mention.kind == "name" else self.names.instead_of(mention.text, mention)
            )
        # Only these need no parse to tell their case, and no change of the verb.
        word = mention.text.lower()
        if self._has_substitutions or word not in ("he", "she", "him", "his"):
            return None
        if _NO_PLAIN_PRONOUN.match(text, mention.end):
            return None
        return self.names.in_full(mention.entity_id, possessive=word == "his")

    def _fitted(self, words: str, replaced: str, end: int) -> str:
        is_capital = replaced.split()[0] in ("The", "He", "She", "Him", "His")
        return fitted(words, is_capital, self._resolution.text[end : end + 1])
