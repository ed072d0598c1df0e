"""What a search index should hold of a passage. It need not be grammatical, and nobody reads it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from corefine.results import Mention, Resolution
from corefine.rewrite.edits import Edit, applied
from corefine.rewrite.usual_names import UsualNames
from corefine.source import Span

_MAX_HEADINGS = 2


class SearchTexts:
    def __init__(
        self, resolution: Resolution, names: UsualNames, title: str, headings: Sequence[Span]
    ) -> None:
        self._resolution, self._names, self._title, self._headings = resolution, names, title, headings
        self._described = {m.entity_id for m in resolution.mentions if m.kind in ("name", "nominal")}

    def of(self, mentions: Sequence[Mention], start: int, end: int) -> str:
        """The title, the heading above the passage, and the passage with the names that it leaves unsaid."""
        above = dict.fromkeys([self._title, *self._headings_before(start)])
        passage, _ = applied(self._resolution.text, self._glosses(mentions, end), start, end)
        return "\n".join(line for line in (*above, passage) if line)

    def _headings_before(self, start: int) -> Iterator[str]:
        """The last one, with one that stands right above it."""
        text, stop = self._resolution.text, bisect_right(self._headings, (start, start))
        if stop < len(self._headings) and self._headings[stop][0] == start:
            return
        last = self._headings[max(stop - _MAX_HEADINGS, 0) : stop]
        if len(last) > 1 and not text[last[-2][1] : last[-1][0]].isspace():
            last = last[-1:]
        yield from (text[first:end] for first, end in last)

    def _glosses(self, mentions: Sequence[Mention], end: int) -> Iterator[Edit]:
        """A name after each pronoun, as if the writer had used it each time. A description or a short name
        has words of its own to be found by, so it gets the proper name only if the passage lacks that."""
        names = self._names
        said = {m.entity_id for m in mentions if m.kind == "pronoun" or names.is_full(m.text, m.entity_id)}
        for mention in mentions:
            entity = mention.entity_id
            if mention.kind == "pronoun":
                is_unsaid = entity in self._described
            else:
                is_unsaid = entity not in said and names.has_name(entity)
                is_unsaid &= self._resolution.entities[entity].n_mentions > 1
            if is_unsaid:
                said.add(entity)
                place = min(mention.end, end)
                yield Edit(mention.mention_id, None, place, place, f" ({names.full_name(entity)})", 0.0)
