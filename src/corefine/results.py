"""What corefine says about a text. Field names are the columns of the tables; offsets count code points."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal, get_args

from corefine.source import Span, TokenRange, token_ranges
from corefine.source.tokens import first_owners

METHODS = ("model", "paper", "tree")
"""The ways to link mentions."""

FINDING_TABLES = ("mentions", "entities", "it", "quotations", "substitutions")
"""The tables with any number of rows for each document."""

ItLabel = Literal["referential", "extraposition", "cleft", "other_expletive"]
IT_LABELS: tuple[ItLabel, ...] = get_args(ItLabel)


@dataclass(frozen=True, slots=True)
class Query:
    """A pattern sent to the index. `name` is the count that it gives, such as `n_it`."""

    name: str
    pattern: str
    count: int
    note: str = ""
    """Says so when the pattern was shortened to what the index holds."""


@dataclass(frozen=True, slots=True)
class ItDecision:
    """One pronoun *it*. The verdict and counts are None unless it is a candidate for extraposition."""

    start: int
    end: int
    label: ItLabel
    probability: float
    """The probability that this *it* refers to nothing."""
    rule_verdict: bool | None = None
    n_w: int | None = None
    n_it: int | None = None
    n_others: int | None = None
    n_it_step: int | None = None
    n_others_step: int | None = None
    queries: tuple[Query, ...] = ()
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Mention:
    """A noun phrase, name or referring pronoun. Ids count from 0 in the order of the text."""

    mention_id: int
    entity_id: int
    start: int
    end: int
    text: str
    head: str
    kind: str
    """`name`, `nominal`, `pronoun` or, where a later phrase takes up what it says, `verb`."""
    semantic_class: str
    gender: str
    number: str
    antecedent_id: int | None
    score: float | None
    method: str | None


@dataclass(frozen=True, slots=True)
class Entity:
    """A chain of mentions. Ids count from 0 in the order of first mention."""

    entity_id: int
    name: str
    aliases: tuple[str, ...]
    semantic_class: str
    n_mentions: int
    members: tuple[int, ...]
    """The entities that a plural entity consists of."""


@dataclass(frozen=True, slots=True)
class Quotation:
    """A stretch of direct speech, or a labelled turn. The speaker and addressee are entity ids."""

    start: int
    end: int
    speaker_id: int | None
    addressee_id: int | None
    confidence: float | None
    """The probability that the speaker is right."""
    addressee_confidence: float | None = None
    """The probability that the addressee is right."""


@dataclass(frozen=True, slots=True)
class Substitution:
    """One edit that turns `text` into `resolved_text`."""

    mention_id: int
    """The mention that is replaced, or whose verb is mended."""
    source_id: int | None
    """The mention whose words are used; None for a mended verb."""
    start: int
    end: int
    resolved_start: int
    resolved_end: int
    replacement: str
    confidence: float
    """The probability that the inserted words name the referent."""


def original_span(substitutions: Sequence[Substitution], start: int, end: int, origin: int = 0) -> Span:
    """Where `resolved_text[start:end]` came from in `text`. Part of a replacement gives all that it replaced.

    `origin` is the place in `text` at which the resolved text begins, as a chunk's does.
    """
    if not 0 <= start <= end:
        raise ValueError(
            f"{start} to {end} is no span: give a start from 0, and an end that is not before it"
        )

    def moved(offset: int, n_edits_before: int, side: str) -> int:
        if not n_edits_before:
            return origin + offset
        edit = substitutions[n_edits_before - 1]
        return getattr(edit, side) if offset < edit.resolved_end else edit.end + offset - edit.resolved_end

    key = attrgetter("resolved_start")
    first = moved(start, bisect_right(substitutions, start, key=key), "start")
    return first, moved(end, bisect_left(substitutions, end, key=key), "end") if end > start else first


def _plain(value: Any) -> Any:
    """Tuples as lists, and rows as dicts."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if not hasattr(value, "__dataclass_fields__"):
        return value
    return {
        name: _plain(cell) if isinstance(cell := getattr(value, name), tuple) else cell
        for name in value.__dataclass_fields__
    }


@dataclass(frozen=True, slots=True)
class Resolution:
    text: str
    resolved_text: str
    mentions: tuple[Mention, ...]
    entities: tuple[Entity, ...]
    it: tuple[ItDecision, ...]
    quotations: tuple[Quotation, ...] = ()
    substitutions: tuple[Substitution, ...] = ()
    sentences: tuple[tuple[Span, ...], ...] = ()
    """The tokens of each sentence: the user's own, if the text was given as tokens."""

    def to_dict(
        self,
        *,
        doc_id: str = "",
        source: str = "",
        title: str = "",
        metadata: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """A line of `results.jsonl`: the document's row, with its rows of the other tables inside."""
        return {
            "doc_id": doc_id,
            "source": source,
            "title": title,
            "metadata": dict(metadata or {}),
            "text": self.text,
            "resolved_text": self.resolved_text,
            **{name: _plain(getattr(self, name)) for name in FINDING_TABLES},
        }

    def original_span(self, start: int, end: int) -> Span:
        """Where `resolved_text[start:end]` came from in `text`."""
        return original_span(self.substitutions, start, end)

    def original_offset(self, offset: int) -> int:
        """The place in `text` of a character of `resolved_text`, or the start of what was replaced there."""
        return self.original_span(offset, offset)[0]

    @property
    def chains(self) -> list[list[Mention]]:
        """The mentions of each entity that has more than one."""
        by_entity: list[list[Mention]] = [[] for _ in self.entities]
        for mention in self.mentions:
            by_entity[mention.entity_id].append(mention)
        return [chain for chain in by_entity if len(chain) > 1]

    @property
    def token_clusters(self) -> list[list[TokenRange]]:
        """The chains as inclusive offsets among all tokens of `sentences`, without singletons."""
        mentions = [mention for chain in self.chains for mention in chain]
        ranges = token_ranges(self.sentences, ((mention.start, mention.end) for mention in mentions))
        entity_of = first_owners(ranges, (mention.entity_id for mention in mentions))
        clusters: dict[int, list[TokenRange]] = {}
        for tokens in sorted(entity_of):
            clusters.setdefault(entity_of[tokens], []).append(tokens)
        return [cluster for cluster in clusters.values() if len(cluster) > 1]
