"""Read CoNLL-2012 files: the word in the fourth column (or the first of two), the brackets in the last."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from corefine.evaluate.gold import GoldDocument, malformed, numbered_lines
from corefine.evaluate.gold_brackets import Brackets
from corefine.source.tokens import detokenize

_BEGIN = re.compile(r"# ?begin document\s*(?:\((.*)\);?|(.*?))\s*(?:part (\d+))?\s*")
_END = re.compile(r"# ?end document")


def read_conll(path: Path) -> Iterator[GoldDocument]:
    return parse_conll(numbered_lines(path), path)


def parse_conll(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[GoldDocument]:
    """Each part of a document stands alone, as it does for the official scorer."""
    doc_id, begun_at = "", 0
    body: list[tuple[int, str]] = []
    for number, line in lines:
        if begin := _BEGIN.fullmatch(line):
            if begun_at:
                break
            name, part = begin[1] or begin[2] or f"{path.name}:{number}", int(begin[3] or 0)
            doc_id, begun_at, body = f"{name}:{part}" if part else name, number, []
        elif begun_at and _END.match(line):
            yield _document(doc_id, body, path)
            begun_at = 0
        elif begun_at:
            body.append((number, line))
        elif line.strip():
            raise malformed(path, number, "CoNLL-2012 needs `#begin document (NAME); part 0` before this")
    if begun_at:
        raise malformed(path, begun_at, f"the document {doc_id} has no `#end document`")


def _document(doc_id: str, body: list[tuple[int, str]], path: Path) -> GoldDocument:
    brackets = Brackets(path)
    sentences: list[list[str]] = []
    sentence_starts: list[int] = []
    n_tokens, in_sentence = 0, False
    for number, line in body:
        if not line.strip():
            in_sentence = False
            continue
        # LitBank leaves the last column empty, so tabs must not be merged.
        columns = line.split("\t") if "\t" in line else line.split()
        if len(columns) != 2 and len(columns) < 5:
            raise malformed(path, number, f"CoNLL-2012 has 5 or more columns, not {len(columns)}")
        if not in_sentence:
            in_sentence = True
            sentences.append([])
            sentence_starts.append(n_tokens)
        word, notation = columns[0 if len(columns) == 2 else 3].strip(), columns[-1].strip()
        if not word:
            raise malformed(path, number, "the word is empty")
        sentences[-1].append(word)
        if notation not in ("-", "_"):
            # GICoref stars the mentions that misgender their entity.
            brackets.add(notation.replace("*", ""), n_tokens, n_tokens + 1, number)
        n_tokens += 1
    text, tokens = detokenize(sentences)
    clusters, types = brackets.clusters(tokens)
    # OntoNotes names its documents genre/source/section/file.
    genre = doc_id.partition("/")[0] if "/" in doc_id else ""
    return GoldDocument(doc_id, genre, text, clusters, tokens, True, sentence_starts, types)
