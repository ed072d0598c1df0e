"""Texts with known speakers, made from LitBank, GUM and quotations.txt."""

import random
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice, pairwise
from pathlib import Path

from corefine.evaluate.datasets import read_archive
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_conllu import read_corefud, read_sentences
from corefine.evaluate.gold_quotations import litbank_span, read_litbank_quotations
from corefine.source import Span

Edit = tuple[int, int, str]

UNKNOWN, NOBODY = -1, -2

_SPEAKS = "said|says|asked|replied|answered|cried|exclaimed|added|returned|continued|inquired|explained"
_WHO = r"(?:he|she|I|(?:the )?(?:[A-Z][a-z]+\.? )?[A-Za-z]+)"
_SHORT_TAG = re.compile(
    rf"""([,?!])(["”’']) (?:(?:{_SPEAKS}) {_WHO}|{_WHO} (?:{_SPEAKS}))(?:,? [a-z]+ly)?\."""
)
_PRONOUN_TAG = re.compile(rf"""([,?!])(["”]) s?he (?:{_SPEAKS})\.""")
_LABELLED = re.compile(r"""\{([\w-]+)>([\w-]+)\}(?=(["“][^"”]*["”]))""")
_SAME_PARAGRAPH_CHARS = 250
_NARRATIVE_CHARS = 500


@dataclass(frozen=True)
class SpokenText:
    """A text with its chains, and the cluster that speaks each stretch for which that is known."""

    source: str
    """The document of which this is a version."""
    text: str
    clusters: list[list[Span]]
    speakers: Mapping[Span, int]
    addressees: Mapping[Span, int] = field(default_factory=dict)
    is_story: bool = False


def edited(spoken: SpokenText, edits: list[Edit]) -> SpokenText:
    """Mentions within the replaced stretches are lost."""
    edits = sorted(edits)
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
    kept = zip([0, *ends], [*(start for start, _, _ in edits), None], strict=True)
    text = "".join(
        spoken.text[a:b] + new for (a, b), new in zip(kept, [*(e[2] for e in edits), ""], strict=True)
    )

    def moved(span: Span) -> Span:
        return span[0] + shifts[bisect_right(ends, span[0])], span[1] + shifts[
            bisect_right(ends, span[1] - 1)
        ]

    def survives(span: Span) -> bool:
        return text[slice(*moved(span))].split() == spoken.text[slice(*span)].split()

    clusters = [[moved(span) for span in cluster if survives(span)] for cluster in spoken.clusters]
    speakers, addressees = (
        {moved(span): who for span, who in people.items()} for people in (spoken.speakers, spoken.addressees)
    )
    return replace(spoken, text=text, clusters=clusters, speakers=speakers, addressees=addressees)


def written() -> Iterator[SpokenText]:
    """Model-labelled texts, one on each line. `{Ann>driver}` before a quotation gives the head words of its
    speaker and addressee, with - for nobody."""
    lines = Path(__file__).with_name("quotations.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines):
        text = line.replace("\\n", "\n")
        labels = list(_LABELLED.finditer(text))
        words = sorted({word for label in labels for word in label.group(1, 2)} - {"-"})
        clusters = [[use.span() for use in re.finditer(rf"(?<![\w{{>]){word}\b", text)] for word in words]
        speakers, addressees = (
            {label.span(3): words.index(label[role]) if label[role] in words else NOBODY for label in labels}
            for role in (1, 2)
        )
        spoken = SpokenText(f"written {number}", text, clusters, speakers, addressees)
        yield edited(spoken, [(*label.span(), "") for label in labels])


def litbank(data: Path, split: str) -> Iterator[tuple[GoldDocument, SpokenText]]:
    files = read_archive(data / "gold/litbank/litbank.tar.gz")
    for document, quotations in read_litbank_quotations(data / "gold/litbank/quotations.tar.gz", split):
        # Only the brat files call the clusters what the quotations do.
        rows = [line.split("\t") for line in files[f"coref/tsv/{document.doc_id}.ann"].decode().splitlines()]
        spans = {row[1]: litbank_span(document, *map(int, row[2:6])) for row in rows if row[0] == "MENTION"}
        cluster_at = {span: number for number, cluster in enumerate(document.clusters) for span in cluster}
        named = {
            row[2]: cluster_at[spans[row[1]]]
            for row in rows
            if row[0] == "COREF" and spans[row[1]] in cluster_at
        }
        speakers = {q.spans[0]: named[q.speaker] for q in quotations if q.speaker in named}
        yield document, SpokenText(document.doc_id, document.text, document.clusters, speakers, is_story=True)


def with_paragraphs(document: GoldDocument, spoken: SpokenText, chance: random.Random) -> SpokenText:
    """LitBank has lost its paragraphs. This sets breaks where a printer would, given who speaks: a new
    speaker opens a paragraph, often with a sentence that tells what he or she does."""
    starts = [document.tokens[token][0] for token in document.sentence_starts]
    opener = {start: number for number, cluster in enumerate(spoken.clusters) for start, _ in cluster}
    quotes = [((0, 0), -1), *sorted(spoken.speakers.items()), ((len(spoken.text),) * 2, -1)]
    breaks = []
    for ((_, end), previous), ((start, _), speaker) in pairwise(quotes):
        between = [
            s
            for s in starts
            if end < s <= start and spoken.text[s - 1] == " " and not spoken.text[s].islower()
        ]
        if start == end + 1:
            breaks.append(start)
        elif not between or (
            previous == speaker and start - end < _SAME_PARAGRAPH_CHARS * chance.uniform(0.3, 1.7)
        ):
            continue
        else:
            has_beat = len(between) > 1 and chance.random() < (
                0.6 if opener.get(between[-2]) == speaker else 0.04
            )
            last = between[-2] if has_beat else between[-1]
            breaks += [last, between[0]] if chance.random() < 0.8 else [last]
            for sentence in between[1:-2]:
                if sentence - breaks[-1] > _NARRATIVE_CHARS * chance.uniform(0.5, 2):
                    breaks.append(sentence)
    return edited(spoken, [(start - 1, start, "\n\n") for start in set(breaks) if start])


def with_fewer_tags(spoken: SpokenText, chance: random.Random) -> SpokenText:
    """Later chapters tag fewer speeches than openings do. Tags go where the turns show the speaker."""
    turns: list[int] = []
    edits = []
    for (_, end), speaker in sorted(spoken.speakers.items()):
        if turns[-1:] != [speaker]:
            turns.append(speaker)
            tag = _SHORT_TAG.match(spoken.text, end - 2)
            if tag and turns[-3:-2] == [speaker] and chance.random() < 0.8:
                edits += _removal(tag)
    return edited(spoken, edits)


def without_pronoun_tags(spoken: SpokenText) -> SpokenText:
    """A report may leave out "he said", for the reader can tell who goes on speaking."""
    cluster_at = {start: number for number, cluster in enumerate(spoken.clusters) for start, _ in cluster}
    speakers, edits = {}, []
    for tag in _PRONOUN_TAG.finditer(spoken.text):
        start = spoken.text.rfind('"' if tag[2] == '"' else "“", 0, tag.start())
        if start >= 0 and tag.end(2) + 1 in cluster_at:
            speakers[start, tag.end(2)] = cluster_at[tag.end(2) + 1]
            edits += _removal(tag)
    return edited(replace(spoken, speakers=speakers), edits)


def _removal(tag: re.Match[str]) -> list[Edit]:
    return [(*tag.span(1), tag[1].replace(",", ".")), (tag.end(2), tag.end(), "")]


def gum(data: Path, split: str) -> Iterator[tuple[GoldDocument, list[tuple[str, str]]]]:
    """Each document, with the speaker and addressee of each sentence; "" where there is none."""
    path = data / "gold" / "gum" / f"{split}.conllu.gz"
    comments = (sentence.comments for sentence in read_sentences(path))
    for document in read_corefud(path):
        own = [
            (c.get("speaker", ""), c.get("addressee", ""))
            for c in islice(comments, len(document.sentence_starts))
        ]
        if document.genre != "reddit":
            yield document, own


def plain(document: GoldDocument) -> SpokenText:
    return SpokenText(document.doc_id, document.text, document.clusters, {})


def sentence_spans(document: GoldDocument) -> list[Span]:
    bounds = pairwise([*document.sentence_starts, len(document.tokens)])
    return [(document.tokens[first][0], document.tokens[stop - 1][1]) for first, stop in bounds]


def as_transcript(document: GoldDocument, voices: list[tuple[str, str]]) -> SpokenText | None:
    """With a label before each turn. A speaker is the cluster that holds most of his or her *I*."""
    if document.genre == "fiction" or len({speaker for speaker, _ in voices} - {""}) < 2:
        return None
    spans = sentence_spans(document)
    selves: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for number, cluster in enumerate(document.clusters):
        for start, end in cluster:
            if document.text[start:end].lower() in ("i", "me", "my"):
                selves[voices[bisect_right(spans, (start, len(document.text))) - 1][0]][number] += 1
    clusters, cluster_of = list(document.clusters), {}
    for speaker in sorted({speaker for speaker, _ in voices} - {""}):
        free = [number for number, _ in selves[speaker].most_common(1) if number not in cluster_of.values()]
        cluster_of[speaker] = free[0] if free else len(clusters)
        clusters += [] if free else [[]]
    edits, previous = [], ""
    for (start, _), (speaker, _) in zip(spans, voices, strict=True):
        if speaker and speaker != previous:
            name = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|[_#]", " ", speaker).strip()
            edits.append((start, start, f"\n\n{name}: "))
            previous = speaker
    speakers = {
        span: cluster_of[speaker] for span, (speaker, _) in zip(spans, voices, strict=True) if speaker
    }
    return edited(SpokenText(document.doc_id, document.text, clusters, speakers), edits)


def training_texts(data: Path, split: str, seed: int = 0) -> Iterator[SpokenText]:
    """Only what allows commercial use."""
    chance = random.Random(seed)
    for document, spoken in litbank(data, split):
        if spoken.speakers:
            yield spoken
            yield with_paragraphs(document, spoken, chance)
            yield with_fewer_tags(with_paragraphs(document, spoken, chance), chance)
    for document, _ in gum(data, split):
        if document.commercial_ok and re.search('[,.?!]["”]', document.text):
            yield plain(document)
            if (untagged := without_pronoun_tags(plain(document))).speakers:
                yield untagged


def transcripts(data: Path, split: str) -> Iterator[SpokenText]:
    """Only what allows commercial use."""
    for document, voices in gum(data, split):
        if document.commercial_ok and (transcript := as_transcript(document, voices)):
            yield transcript
