"""The lines of a CoNLL-U file, sentence by sentence."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple


class SentenceLines(NamedTuple):
    comments: dict[str, str]
    rows: list[tuple[int, list[str]]]
    """Each line's number and columns. Either these or the comments may be missing."""


def split_conllu(lines: Iterable[str]) -> Iterator[SentenceLines]:
    sentence = SentenceLines({}, [])
    for number, line in enumerate(chain(lines, [""]), 1):
        if line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            if key == "text" and key in sentence.comments and not sentence.rows:
                yield sentence
                sentence = SentenceLines({}, [])
            sentence.comments[key] = value
        elif line.strip():
            sentence.rows.append((number, line.split("\t")))
        elif sentence.comments or sentence.rows:
            yield sentence
            sentence = SentenceLines({}, [])
