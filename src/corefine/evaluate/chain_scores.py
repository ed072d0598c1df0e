"""Score predicted chains against annotated documents."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument, Span
from corefine.evaluate.metrics import Scores, Tally, calibration_gap, score_document
from corefine.results import Resolution

Clusters = list[list[Span]]

_PRONOUN = re.compile(
    r"i|me|my|mine|we|us|['’]s|ours?|yours?|you|ya|y['’]all|thou|thee|thy|thine|ye|he|him|his|she|hers?|its?"
    r"|they|them|['’]?em|theirs?|this|that|these|those|(my|our|your|thy|him|her|it|them|one)sel(f|ves)"
)


def clusters_of(resolution: Resolution) -> Clusters:
    clusters: Clusters = [[] for _ in resolution.entities]
    for mention in resolution.mentions:
        clusters[mention.entity_id].append((mention.start, mention.end))
    return clusters


def annotatable(document: GoldDocument, clusters: Clusters) -> Clusters:
    """Without the mentions in speaker labels, where those are not among the document's tokens."""
    starts = {start for start, _ in document.tokens}
    labels = (label for label in document.speaker_labels if starts and label[0] not in starts)
    outside = {offset for label in labels for offset in range(*label)}
    kept = ([span for span in cluster if span[0] not in outside] for cluster in clusters)
    return list(filter(None, kept))


def gold_chains(document: GoldDocument, resolution: Resolution) -> list[int | None]:
    """For each mention, the annotated cluster that has its very span."""
    chain_of = {span: number for number, cluster in enumerate(document.clusters) for span in cluster}
    return [chain_of.get((mention.start, mention.end)) for mention in resolution.mentions]


def without_pronouns(text: str, clusters: Clusters) -> Clusters:
    """By the words alone, so that both sides are treated alike. US and IT are names."""

    def is_pronoun(words: str) -> bool:
        return words not in ("US", "IT") and bool(_PRONOUN.fullmatch(words.lower()))

    return [[span for span in cluster if not is_pronoun(text[slice(*span)])] for cluster in clusters]


def score_chains(
    documents: Sequence[GoldDocument], predicted: Sequence[Clusters], *, singletons: bool, by_genre: bool
) -> dict[str, float]:
    genres: dict[str, Scores] = defaultdict(Scores)
    nominal_links = Tally()
    for document, clusters in zip(documents, predicted, strict=True):
        genres[document.genre] += score_document(document.clusters, clusters, singletons=singletons)
        nominal = (without_pronouns(document.text, side) for side in (document.clusters, clusters))
        nominal_links += score_document(*nominal).muc
    scores = sum(genres.values(), Scores())
    figures = {"CoNLL F1": scores.conll}
    for name, tally in {
        "MUC": scores.muc,
        "B-cubed": scores.b_cubed,
        "CEAF-e": scores.ceaf_e,
        "LEA": scores.lea,
        "mention": scores.mentions,
        "non-pronoun MUC": nominal_links,
    }.items():
        figures |= {
            f"{name} precision": tally.precision,
            f"{name} recall": tally.recall,
            f"{name} F1": tally.f1,
        }
    if by_genre:
        figures |= {f"CoNLL F1, {genre or 'no genre'}": genres[genre].conll for genre in sorted(genres)}
    return {name: 100 * value for name, value in figures.items()}


def calibration_of_scores(
    documents: Sequence[GoldDocument], resolutions: Sequence[Resolution]
) -> dict[str, float]:
    """How far `score` lies from the share of links whose two mentions are in one gold chain, in points."""
    scores, right = [], []
    for document, resolution in zip(documents, resolutions, strict=True):
        chains = gold_chains(document, resolution)
        for mention, chain in zip(resolution.mentions, chains, strict=True):
            if mention.antecedent_id is not None and mention.score is not None:
                scores.append(mention.score)
                right.append(chain is not None and chain == chains[mention.antecedent_id])
    return {"calibration error of score": calibration_gap(right, scores)}


def align_response(documents: Sequence[GoldDocument], responses: Sequence[GoldDocument]) -> list[Clusters]:
    """Another system's chains as offsets in the gold text. The two may differ in white space only."""
    if len(documents) != len(responses):
        raise CorefineError(
            f"The response has {len(responses)} documents, not {len(documents)}. Give the gold data's own."
        )
    by_id = {response.doc_id: response for response in responses}
    if len(by_id) == len(responses) and by_id.keys() == {document.doc_id for document in documents}:
        responses = [by_id[document.doc_id] for document in documents]
    aligned = []
    for document, response in zip(documents, responses, strict=True):
        place, theirs = _characters(document), _characters(response)
        if [document.text[at] for at in place] != [response.text[at] for at in theirs]:
            raise CorefineError(
                f"The response {response.doc_id} has other words than {document.doc_id}. Give the same text."
            )
        before = partial(bisect_left, theirs)
        aligned.append(
            [
                [(place[before(start)], place[before(end) - 1] + 1) for start, end in c]
                for c in response.clusters
            ]
        )
    return aligned


def _characters(document: GoldDocument) -> list[int]:
    """The offsets of all that is no white space, and in a token if there are tokens."""
    spans = document.tokens or [(0, len(document.text))]
    return [at for span in spans for at in range(*span) if not document.text[at].isspace()]
