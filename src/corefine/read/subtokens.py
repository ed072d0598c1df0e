"""Records that were prepared for BERT and its kin: `sentences` holds segments of word pieces."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from corefine.read.items import ReadError
from corefine.source import Source

_SPECIAL = ("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>")
_STOPS = (".", "?", "!", "/.", "/?")
_CLOSERS = (*_STOPS, "''", "”", "’", ")", "-RRB-")
# Byte-level vocabularies write the bytes that do not print as the characters from U+0100 on.
_BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 0x100))


class _Piece(NamedTuple):
    text: str
    word: int
    sentence: int
    speaker: Any


def from_subtokens(row: Mapping[Any, Any]) -> Source:
    pieces = [piece for piece in _pieces(row) if piece.text not in _SPECIAL]
    is_bytes = any(piece.text.startswith("Ġ") for piece in pieces)
    groups = [list(group) for _, group in groupby(pieces, lambda piece: piece.word)]
    words = [group[0]._replace(text=_join(group, is_bytes)) for group in groups]
    # The words as they were before they were cut, with their case and accents.
    if isinstance(tokens := row.get("tokens"), list) and len(tokens) == len(words):
        words = [word._replace(text=token) for word, token in zip(words, tokens, strict=True)]
    sentences = list(_sentences(words, at_stops=not row.get("sentence_map")))
    return Source.from_sentences(
        [[word.text for word in sentence] for sentence in sentences],
        [sentence[0].speaker for sentence in sentences],
    )


def _pieces(row: Mapping[Any, Any]) -> Iterator[_Piece]:
    segments = row["sentences"]
    if not all(isinstance(one, list) and all(isinstance(text, str) for text in one) for one in segments):
        raise ReadError("'sentences' is no list of lists of strings")
    texts = [text for segment in segments for text in segment]
    speakers = [
        name
        for names, segment in zip(row.get("speakers") or [None] * len(segments), segments, strict=False)
        for name in (names if isinstance(names, list) else [names] * len(segment))
    ]
    columns = {
        "subtoken_map": row["subtoken_map"],
        "sentence_map": row.get("sentence_map") or [at for at, one in enumerate(segments) for _ in one],
        "speakers": speakers,
    }
    for name, column in columns.items():
        if not isinstance(column, list) or len(column) != len(texts):
            raise ReadError(f"{name!r} does not have one entry for each of the {len(texts)} subtokens")
    return map(_Piece, texts, *columns.values())


def _join(pieces: list[_Piece], is_bytes: bool) -> str:
    word = pieces[0].text + "".join(piece.text.removeprefix("##") for piece in pieces[1:])
    if is_bytes:
        word = word.translate(_BYTES).encode("latin-1", "replace").decode(errors="replace")
    return word.replace("▁", "").strip() or "_"


def _sentences(words: list[_Piece], at_stops: bool) -> Iterator[list[_Piece]]:
    """A segment holds many sentences, so without a `sentence_map` the full stops part them."""
    for _, group in groupby(words, lambda word: (word.sentence, at_stops and word.speaker)):
        sentence: list[_Piece] = []
        has_stopped = in_quotes = False
        for word in group:
            closes = word.text in _CLOSERS or (word.text == '"' and in_quotes)
            if has_stopped and not closes:
                yield sentence
                sentence, has_stopped = [], False
            sentence.append(word)
            has_stopped |= at_stops and word.text in _STOPS
            in_quotes ^= word.text == '"'
        yield sentence
