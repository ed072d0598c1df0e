"""Read CoNLL-U sentences, and CorefUD documents from them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from corefine.evaluate.gold import GoldDocument, gold_document, in_original, naming_bad_lines, numbered_lines
from corefine.evaluate.gold_brackets import Brackets
from corefine.read.conllu import Sentence, join_sentences, parse_sentences, split_conllu, split_documents
from corefine.read.items import BadLine, ReadError
from corefine.read.jsonl import parse_json
from corefine.tables.original import ORIGINAL

NON_COMMERCIAL_GUM_GENRES = frozenset({"essay", "fiction", "letter", "podcast", "reddit", "whow"})

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]+)")


def read_sentences(path: Path) -> Iterator[Sentence]:
    with naming_bad_lines(path):
        yield from parse_sentences(split_conllu(line for _, line in numbered_lines(path)))


def read_corefud(path: Path) -> Iterator[GoldDocument]:
    fields = ["eid", "etype", "head", "other"]
    blocks = split_conllu(line for _, line in numbered_lines(path))
    with naming_bad_lines(path):
        for number, document in enumerate(split_documents(blocks), 1):
            sentences = list(parse_sentences(document))
            for sentence in sentences:
                if declared := sentence.comments.get("global.Entity"):
                    fields = declared.split("-")
            yield _document(sentences, fields, path, number)


def gum_genre(doc_id: str) -> str:
    """GUM names its documents GUM_genre_title."""
    return doc_id.split("_")[1] if doc_id.startswith("GUM_") else ""


def _document(sentences: list[Sentence], fields: list[str], path: Path, number: int) -> GoldDocument:
    brackets = Brackets(path, fields)
    source = join_sentences(sentences)
    n_tokens = 0
    for word in chain.from_iterable(sentence.words for sentence in sentences):
        first, n_tokens = n_tokens, n_tokens + bool(word.span)
        if entity := _ENTITY.search(word.columns[9]):
            brackets.add(entity[1], first, n_tokens, word.line_number)
    header = sentences[0].comments
    doc_id = header.get("newdoc id") or f"{path.name}:{number}"
    document = gold_document(doc_id, source, *brackets.clusters(list(chain.from_iterable(source.sentences))))
    if header.get(ORIGINAL, "").startswith("{"):
        try:
            document = in_original(document, parse_json(header[ORIGINAL].encode()))
        except ReadError as error:
            cause = f"the comment `{ORIGINAL}` above it is damaged: {error}"
            raise BadLine(sentences[0].words[0].line_number, cause) from error
    return replace(
        document,
        genre=header.get("meta::genre") or gum_genre(doc_id),
        commercial_ok=gum_genre(doc_id) not in NON_COMMERCIAL_GUM_GENRES,
    )
