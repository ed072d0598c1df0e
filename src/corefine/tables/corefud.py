"""Write chains in the bracket notation of CoNLL-2012 and CorefUD."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corefine.tables.rows import Findings

Span = tuple[int, int]
TokenMention = tuple[int, int, int]
"""First token, stop token, entity."""


@dataclass(frozen=True, slots=True)
class WordSyntax:
    lemma: str = "_"
    upos: str = "_"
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
    for first, stop, _, opening in outermost_first:
        on_token[first].append(f"({opening}" if stop - first > 1 else f"({opening})")
    return on_token


def corefud_lines(
    doc_id: str,
    number: int,
    document: TokenizedText,
    sentences: Sequence[range],
    mentions: Sequence[TokenMention],
    entity_types: Sequence[str] = (),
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
        labelled.append((first, stop, name, f"{name}-{entity_types[entity] if entity_types else ''}-{head}"))
    on_token = brackets(labelled, len(tokens))
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(tokens)] + [" "]
    yield f"# newdoc id = {' '.join(doc_id.split())}\n# global.Entity = eid-etype-head-other\n"
    for sentence_number, sentence in enumerate(sentences, 1):
        if sentence.start == 0 or gaps[sentence.start - 1].count("\n") > 1:
            yield "# newpar\n"
        forms = [" ".join(text[slice(*tokens[index])].split()) for index in sentence]
        spaced = "".join(form + " " * bool(gaps[index]) for form, index in zip(forms, sentence, strict=True))
        yield f"# sent_id = d{number}-{sentence_number}\n# text = {spaced.rstrip()}\n"
        root = next((index for index in sentence if syntax[index].head is None), sentence.start)
        for form, index in zip(forms, sentence, strict=True):
            word = syntax[index]
            parent = root if word.head is None or word.head not in sentence else word.head
            tree = "0\troot" if index == root else f"{parent - sentence.start + 1}\tdep"
            misc = [f"Entity={''.join(on_token[index])}"] if on_token[index] else []
            misc += ["SpaceAfter=No"] * (not gaps[index]) + ["TokenRange={}:{}".format(*tokens[index])]
            described = f"{word.lemma}\t{word.upos}\t{word.xpos}"
            yield f"{index - sentence.start + 1}\t{form}\t{described}\t_\t{tree}\t_\t{'|'.join(misc)}\n"
        yield "\n"


def corefud_of_findings(found: Mapping[int, Findings]) -> Iterator[str]:
    """Results keep no syntax, so the texts are parsed again."""
    from corefine.parse.parser import load_parser

    parses = load_parser().parse([findings.document.text for findings in found.values()], entities=False)
    for (number, findings), parsed in zip(found.items(), parses, strict=True):
        doc = parsed.doc
        document = TokenizedText(
            parsed.text,
            list(zip(parsed.starts.tolist(), parsed.ends.tolist(), strict=True)),
            [token.i for token in doc if token.is_sent_start],
            [
                WordSyntax(
                    token.lemma_ or "_",
                    token.pos_,
                    token.tag_,
                    None if token.head.i == token.i else token.head.i,
                )
                for token in doc
            ],
        )
        clusters: list[list[Span]] = [[] for _ in findings.entities]
        for mention in findings.mentions:
            clusters[mention.entity_id].append((mention.start, mention.end))
        mentions = document.token_mentions(clusters)
        types = [entity.semantic_class for entity in findings.entities]
        sentences = document.sentences(mentions)
        yield from corefud_lines(findings.document.doc_id, number, document, sentences, mentions, types)
