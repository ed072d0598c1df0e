"""A resolution as CorefUD: in its own tokens, which may be the user's, with the syntax of a parse."""

from bisect import bisect_right
from itertools import accumulate

from corefine.parse.parsed import ParsedText
from corefine.results import Resolution
from corefine.source import Span, token_ranges
from corefine.source.given import GivenLines
from corefine.source.tokens import first_owners
from corefine.tables.corefud import TokenizedText, WordSyntax, corefud_lines


def corefud_of(
    doc_id: str, number: int, resolution: Resolution, parsed: ParsedText, given: GivenLines | None = None
) -> str:
    sentences = [sentence for sentence in resolution.sentences if sentence]
    tokens = [token for sentence in sentences for token in sentence]
    starts = list(accumulate(map(len, sentences), initial=0))
    document = TokenizedText(resolution.text, tokens, starts, _syntax(tokens, parsed))
    ranges = token_ranges(sentences, ((mention.start, mention.end) for mention in resolution.mentions))
    entity_of = first_owners(ranges, (mention.entity_id for mention in resolution.mentions))
    mentions = [(first, last + 1, entity) for (first, last), entity in entity_of.items()]
    classes = [entity.semantic_class for entity in resolution.entities]
    if given:
        # The scorer pairs the sentences of two files, so none may be joined for a mention that crosses them.
        mentions = [one for one in mentions if one[1] <= starts[bisect_right(starts, one[0])]]
    bounds = document.sentences(mentions)
    return "".join(corefud_lines(doc_id, number, document, bounds, mentions, classes, given))


def _syntax(tokens: list[Span], parsed: ParsedText) -> list[WordSyntax]:
    """A token that covers several parsed words takes after the highest, so that heads still form a tree."""
    words = list(zip(parsed.starts.tolist(), parsed.ends.tolist(), strict=True))
    token_of = token_ranges([tokens], words)
    syntax = []
    for covered in token_ranges([words], tokens):
        if covered is None:
            syntax.append(WordSyntax())
            continue
        first, last = covered
        word = parsed.doc[first]
        if last > first:
            word = min(parsed.doc[first : last + 1], key=lambda inside: len(list(inside.ancestors)))
        parent = None if word.head == word else token_of[word.head.i]
        syntax.append(WordSyntax(word.lemma_, word.pos_, word.tag_, parent[0] if parent else None))
    return syntax
