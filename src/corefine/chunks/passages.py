"""Cut one resolved document into passages."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import NAMESPACE_URL, uuid5

from corefine.chunks.cutting import Cuts
from corefine.chunks.first_mentions import FirstMentions
from corefine.chunks.search_text import SearchTexts
from corefine.errors import CorefineError
from corefine.results import Mention, Resolution, Substitution, original_span
from corefine.rewrite.edits import applied
from corefine.rewrite.policy import CHUNK_CHARS, MIN_CONFIDENCE, Policy
from corefine.source import Span

_MAX_NAME_CHARS = 60
_NAMESPACE = uuid5(NAMESPACE_URL, "corefine:chunks")


@dataclass(frozen=True, slots=True)
class ChunkEntity:
    entity_id: int
    name: str
    semantic_class: str


@dataclass(frozen=True, slots=True)
class Chunk:
    chunk_id: int
    """Counts from 0 in each document."""
    start: int
    end: int
    """The passage's place in the document's `text`."""
    text: str
    entities: tuple[ChunkEntity, ...]
    substitutions: tuple[Substitution, ...]
    """`start` and `end` count in the document; `resolved_start` and `resolved_end` in the chunk's `text`."""
    doc_id: str = ""
    source: str = ""
    title: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    search_text: str = ""
    """What to index, where `text` is what to show."""
    uuid: str = ""
    """The same in every run for one `doc_id` and `chunk_id`."""

    def original_span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` came from in the document."""
        return original_span(self.substitutions, start, end, self.start)


def chunk(
    resolution: Resolution,
    size: int = CHUNK_CHARS,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    doc_id: str = "",
    title: str = "",
) -> list[Chunk]:
    """Passages of at most `size` characters, in which each entity is named in full at its first mention."""
    check_options(size, min_confidence)
    first_mentions = FirstMentions(resolution, min_confidence, has_substitutions=True)
    return list(cut(resolution, size, first_mentions, doc_id, title))


def check_options(size: int, min_confidence: float) -> None:
    Policy.of(min_confidence)
    if size < 1:
        raise CorefineError(
            f"A chunk of size {size} holds nothing. Give the most characters, such as {CHUNK_CHARS}."
        )


def cut(
    resolution: Resolution, size: int, first_mentions: FirstMentions, doc_id: str, title: str
) -> Iterator[Chunk]:
    text, mentions = resolution.text, resolution.mentions
    names = ((m.start, m.end) for m in mentions if m.kind == "name" and len(m.text) <= _MAX_NAME_CHARS)
    cuts, starts = Cuts(text, names), [mention.start for mention in mentions]
    search_texts = SearchTexts(resolution, first_mentions.names, title, cuts.headings)
    # Texts that have no id must not share their chunks' ids.
    document = uuid5(_NAMESPACE, ascii(doc_id or text))
    start, number = cuts.next_start(0), 0
    while start < cuts.end:
        room = size
        while True:
            end = cuts.best_end(start, room)
            inside = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
            words, rows = applied(text, first_mentions.edits(inside, start, end), start, end)
            if len(words) <= size:
                break
            # The names took more room than was left.
            room = end - start - 1
        yield Chunk(
            number,
            start,
            end,
            words,
            _entities(resolution, inside, first_mentions),
            rows,
            doc_id,
            title=title,
            search_text=search_texts.of(inside, start, end),
            uuid=str(uuid5(document, str(number))),
        )
        start, number = cuts.next_start(end), number + 1


def _entities(
    resolution: Resolution, inside: Sequence[Mention], first_mentions: FirstMentions
) -> tuple[ChunkEntity, ...]:
    """Those with a proper name or several mentions."""
    numbers = dict.fromkeys(mention.entity_id for mention in inside if first_mentions.is_sure(mention))
    return tuple(
        ChunkEntity(entity.entity_id, first_mentions.names.full_name(entity.entity_id), entity.semantic_class)
        for entity in (resolution.entities[number] for number in numbers)
        if entity.n_mentions > 1 or first_mentions.names.has_name(entity.entity_id)
    )
