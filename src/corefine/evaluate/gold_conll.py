"""The chains of CoNLL-2012 files."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from corefine.evaluate.gold import GoldDocument, gold_document, naming_bad_lines, numbered_lines
from corefine.evaluate.gold_brackets import Brackets
from corefine.read.conll import split_parts
from corefine.source import Source


def read_conll(path: Path) -> Iterator[GoldDocument]:
    return parse_conll(numbered_lines(path), path)


def parse_conll(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[GoldDocument]:
    with naming_bad_lines(path):
        for part in split_parts(lines, path.name):
            sentences = part.sentences()
            brackets = Brackets(path)
            for number, token in enumerate(chain.from_iterable(sentences)):
                if token.notation not in ("-", "_"):
                    # GICoref stars the mentions that misgender their entity.
                    brackets.add(token.notation.replace("*", ""), number, number + 1, token.line_number)
            source = Source.from_sentences([[token.word for token in tokens] for tokens in sentences])
            yield gold_document(part.doc_id, source, *brackets.clusters(list(chain(*source.sentences))))
