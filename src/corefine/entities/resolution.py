"""The result for one text, from its linked mentions."""

from corefine.entities.members import find_members
from corefine.entities.naming import Naming, name_chain
from corefine.link.links import Linked, Utterance
from corefine.parse.syntax import Syntax
from corefine.results import Entity, ItDecision, Mention, Quotation, Resolution


def build_resolution(syntax: Syntax, linked: Linked, it: tuple[ItDecision, ...]) -> Resolution:
    """With nothing replaced yet."""
    markables, chains = linked.markables, linked.chains()
    entity_of = [0] * len(markables)
    for entity, chain in enumerate(chains):
        for number in chain:
            entity_of[number] = entity
    namings = [name_chain(syntax, [markables[number] for number in chain]) for chain in chains]
    members = find_members(syntax, markables, chains, entity_of, namings)
    return Resolution(
        syntax.parsed.text,
        syntax.parsed.text,
        _mentions(syntax, linked, entity_of, namings),
        tuple(_entity(entity, len(chain), namings, members[entity]) for entity, chain in enumerate(chains)),
        it,
        tuple(_quotation(syntax, utterance, entity_of) for utterance in linked.utterances),
    )


def _quotation(syntax: Syntax, utterance: Utterance, entity_of: list[int]) -> Quotation:
    speaker, addressee = (
        None if number is None else entity_of[number] for number in (utterance.speaker, utterance.addressee)
    )
    start, end = syntax.parsed.offsets(utterance.first, utterance.stop)
    return Quotation(start, end, speaker, addressee, utterance.confidence, utterance.addressee_confidence)


def _entity(entity: int, n_mentions: int, namings: list[Naming], members: tuple[int, ...]) -> Entity:
    naming = namings[entity]
    name, semantic_class = naming.name, naming.semantic_class
    if members and not naming.source.coordinated:
        *others, last = (namings[member].name for member in members)
        name, semantic_class = f"{', '.join(others)} and {last}", "person"
    return Entity(entity, name, naming.aliases, semantic_class, n_mentions, members)


def _mentions(
    syntax: Syntax, linked: Linked, entity_of: list[int], namings: list[Naming]
) -> tuple[Mention, ...]:
    text, starts, ends = syntax.parsed.text, syntax.parsed.starts.tolist(), syntax.parsed.ends.tolist()
    mentions = []
    for number, (markable, link, entity) in enumerate(
        zip(linked.markables, linked.links, entity_of, strict=True)
    ):
        start, end = markable.given or (starts[markable.first], ends[markable.stop - 1])
        semantic_class, kind, head = markable.semantic_class, markable.kind, markable.head
        if kind == "nominal" and markable.name:
            # "Her son, Sam" is a mention by name.
            kind, head = "name", markable.apposition
        if markable.pronoun and namings[entity].semantic_class != "unknown":
            semantic_class = namings[entity].semantic_class
        mentions.append(
            Mention(
                number,
                entity,
                start,
                end,
                text[start:end],
                text[starts[head] : ends[head]],
                kind,
                semantic_class,
                markable.gender,
                markable.number,
                *((link.antecedent, link.score, link.method) if link else (None, None, None)),
            )
        )
    return tuple(mentions)
