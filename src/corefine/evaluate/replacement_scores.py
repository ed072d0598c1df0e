"""Score resolved text against annotated chains."""

from collections.abc import Iterator, Sequence

from corefine.evaluate.chain_scores import gold_chains, without_pronouns
from corefine.evaluate.gold import GoldDocument, Span
from corefine.mentions.pronouns import DEMONSTRATIVES, PRONOUNS, Person
from corefine.results import Resolution, Substitution

_THIRD_PERSON = {
    word for word, pronoun in PRONOUNS.items() if pronoun.person == Person.THIRD
} - DEMONSTRATIVES


def judged(document: GoldDocument, resolution: Resolution) -> Iterator[tuple[Substitution, bool]]:
    """Each replacement, and whether its source lies in the annotated chain of what it replaces. Both must
    have the annotated edges."""
    chains = gold_chains(document, resolution)
    for row in resolution.substitutions:
        if row.source_id is not None:
            yield row, chains[row.mention_id] is not None and chains[row.mention_id] == chains[row.source_id]


def nameable_pronouns(document: GoldDocument) -> set[Span]:
    """The third-person pronouns whose chain holds more than pronouns: reflexive and quoted ones too."""
    nouns = without_pronouns(document.text, document.clusters)
    return {
        span
        for cluster, named in zip(document.clusters, nouns, strict=True)
        for span in set(cluster) - set(named)
        if named and document.text[slice(*span)].lower() in _THIRD_PERSON
    }


def score_replacements(
    documents: Sequence[GoldDocument], resolutions: Sequence[Resolution]
) -> dict[str, float]:
    made = right = covered = wanted = 0
    for document, resolution in zip(documents, resolutions, strict=True):
        nameable = nameable_pronouns(document)
        wanted += len(nameable)
        for row, is_right in judged(document, resolution):
            made, right = made + 1, right + is_right
            covered += is_right and (row.start, row.end) in nameable
    return {
        "replacements right": 100 * right / max(made, 1),
        "replacement coverage": 100 * covered / max(wanted, 1),
    }
