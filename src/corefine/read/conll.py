"""CoNLL-2012: the word in the fourth column (or the first of two), the brackets in the last."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from corefine.read.items import BadLine

BEGIN = re.compile(r"# ?begin document\s*(?:\((.*)\);?|(.*?))\s*(?:part (\d+))?\s*")
_END = re.compile(r"# ?end document")
_SPEAKER_COLUMN = 9


class Token(NamedTuple):
    line_number: int
    word: str
    speaker: str
    notation: str


@dataclass(slots=True)
class Part:
    """Each part of a document stands alone, as it does for the official scorer."""

    doc_id: str
    begun_at: int
    lines: list[tuple[int, str]] = field(default_factory=list)
    ended: bool = False

    def sentences(self) -> list[list[Token]]:
        if not self.ended:
            raise BadLine(self.begun_at, f"the document {self.doc_id} has no `#end document`")
        runs = groupby(self.lines, lambda numbered: bool(numbered[1].strip()))
        return [[_token(*numbered) for numbered in run] for has_words, run in runs if has_words]


def split_parts(lines: Iterable[tuple[int, str]], file_name: str) -> Iterator[Part]:
    part = None
    for number, line in lines:
        if begin := BEGIN.fullmatch(line):
            if part:
                yield part
            name, index = begin[1] or begin[2] or f"{file_name}:{number}", int(begin[3] or 0)
            part = Part(f"{name}:{index}" if index else name, number)
        elif part and _END.match(line):
            part.ended = True
            yield part
            part = None
        elif part:
            part.lines.append((number, line))
        elif line.strip():
            raise BadLine(number, "CoNLL-2012 needs `#begin document (NAME); part 0` before this")
    if part:
        yield part


def _token(number: int, line: str) -> Token:
    # LitBank leaves the last column empty, so tabs must not be merged.
    columns = line.split("\t") if "\t" in line else line.split()
    if len(columns) != 2 and len(columns) < 5:
        raise BadLine(number, f"CoNLL-2012 has 5 or more columns, not {len(columns)}")
    word = columns[0 if len(columns) == 2 else 3].strip()
    if not word:
        raise BadLine(number, "the word is empty")
    speaker = columns[_SPEAKER_COLUMN].strip(" *") if len(columns) > _SPEAKER_COLUMN + 1 else ""
    return Token(number, word, speaker, columns[-1].strip())
