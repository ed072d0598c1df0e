"""Write key and response files for the CoNLL-2012 scorer and the CorefUD scorer."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.chain_scores import Clusters
from corefine.evaluate.gold import GoldDocument, Span
from corefine.tables.corefud import TokenizedText, TokenMention, brackets, corefud_lines

_SUFFIXES = (".conll", ".conllu")


def check_free(folder: Path, names: Sequence[str]) -> None:
    for path in (folder / f"{name}{suffix}" for name in ("key", *names) for suffix in _SUFFIXES):
        if path.exists():
            raise CorefineError(f"{path} exists. Choose another folder, or replace it with --force.")


def write_official(
    folder: Path,
    documents: Sequence[GoldDocument],
    responses: Mapping[str, Sequence[Clusters]],
    *,
    singletons: bool,
) -> None:
    """Write key.conll and key.conllu, and such a pair for each response, all over the same tokens."""
    sides = {"key": [document.clusters for document in documents], **responses}
    lines: dict[str, list[str]] = {f"{name}{suffix}": [] for name in sides for suffix in _SUFFIXES}
    for number, document in enumerate(documents):
        kept = {name: [c for c in side[number] if singletons or len(c) > 1] for name, side in sides.items()}
        tokenized = _cut_tokens(document, [span for side in kept.values() for c in side for span in c])
        mentions = {name: tokenized.token_mentions(clusters) for name, clusters in kept.items()}
        sentences = tokenized.sentences([mention for side in mentions.values() for mention in side])
        for name, side in mentions.items():
            lines[f"{name}.conll"] += _conll_lines(document.doc_id, tokenized, sentences, side)
            lines[f"{name}.conllu"] += corefud_lines(document.doc_id, number + 1, tokenized, sentences, side)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in lines.items():
        (folder / name).write_text("".join(content), encoding="utf-8", newline="\n")


def _cut_tokens(document: GoldDocument, mentions: list[Span]) -> TokenizedText:
    """A gold token is cut where a predicted mention starts or ends in it, so that no span is rounded."""
    cuts = sorted({offset for span in mentions for offset in span})
    pieces = {
        piece
        for start, end in document.tokens
        for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    }
    tokens = sorted(piece for piece in pieces if document.text[slice(*piece)].strip())
    starts = [start for start, _ in tokens]
    sentence_starts = [bisect_left(starts, document.tokens[first][0]) for first in document.sentence_starts]
    return TokenizedText(document.text, tokens, sentence_starts)


def _conll_lines(
    doc_id: str, document: TokenizedText, sentences: Sequence[range], mentions: Sequence[TokenMention]
) -> Iterator[str]:
    name = "_".join(doc_id.split())
    labelled = [(first, stop, str(entity), str(entity)) for first, stop, entity in mentions]
    on_token = brackets(labelled, len(document.tokens))
    yield f"#begin document ({name}); part 000\n"
    for sentence in sentences:
        for position, index in enumerate(sentence):
            word = "\u00a0".join(document.text[slice(*document.tokens[index])].split())
            yield f"{name}\t0\t{position}\t{word}\t-\t-\t-\t-\t-\t-\t*\t{'|'.join(on_token[index]) or '-'}\n"
        yield "\n"
    yield "#end document\n"
