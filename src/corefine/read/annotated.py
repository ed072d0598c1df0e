"""The documents of CoNLL-2012 and CoNLL-U files, in the user's tokens. Their annotation is not looked at."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice

from corefine.read.conll import BEGIN, split_parts
from corefine.read.conllu import given_lines, join_sentences, parse_sentences, split_conllu, split_documents
from corefine.read.items import BadLine, Document, ReadError, Unreadable
from corefine.read.streams import OpenFile, text_lines
from corefine.source import Source, join_turns

OPENING_LINES = 200
_FIRST_WORD = re.compile(r"\d[\d.-]*(?:\t[^\t]*){8,9}")


def is_conll(opening: Sequence[str]) -> bool:
    return bool(BEGIN.fullmatch(next(filter(str.strip, opening), "")))


def is_conllu(opening: Sequence[str]) -> bool:
    rows = (line for line in opening if line.strip() and not line.startswith("#"))
    return bool(_FIRST_WORD.fullmatch(next(rows, "")))


def read_annotated(file: OpenFile) -> Iterator[Document | Unreadable]:
    lines = text_lines(file.stream)
    opening = list(islice(lines, OPENING_LINES))
    if is_conll(opening):
        return _conll_documents(file, chain(opening, lines))
    if is_conllu(opening):
        return _conllu_documents(file, chain(opening, lines))
    if not any(map(str.strip, opening)):
        return iter(())
    raise ReadError(
        "unsupported format: neither CoNLL-2012, which opens with `#begin document`, "
        "nor CoNLL-U, which has 10 columns between tabs; convert it to one of them"
    )


def _conll_documents(file: OpenFile, lines: Iterable[str]) -> Iterator[Document | Unreadable]:
    for part in split_parts(enumerate(lines, 1), file.name):
        try:
            sentences = part.sentences()
        except BadLine as error:
            yield Unreadable(file.source, part.doc_id, str(error))
            continue
        words = [[token.word for token in tokens] for tokens in sentences]
        source = Source.from_sentences(words, [tokens[0].speaker for tokens in sentences])
        yield file.document(source, doc_id=part.doc_id)


def _conllu_documents(file: OpenFile, lines: Iterable[str]) -> Iterator[Document | Unreadable]:
    for number, blocks in enumerate(split_documents(split_conllu(lines)), 1):
        try:
            sentences = list(parse_sentences(blocks))
        except BadLine as error:
            yield Unreadable(file.source, f"document {number}", str(error))
            continue
        header = sentences[0].comments if sentences else {}
        # Where only some sentences have a speaker, they are quotations and not turns.
        if all(sentence.comments.get("speaker") for sentence in sentences):
            turns = groupby(sentences, lambda sentence: sentence.comments["speaker"])
            source = join_turns((speaker, join_sentences(turn)) for speaker, turn in turns)
        else:
            source = join_sentences(sentences)
        fields = {
            key.removeprefix("meta::"): value for key, value in header.items() if key.startswith("meta::")
        }
        document = file.document(source, fields, header.get("newdoc id") or f"{file.name}:{number}")
        yield replace(document, conllu=given_lines(sentences))
