"""A text with what its user already knows of it: who speaks, or where its tokens lie."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from corefine.errors import CorefineError
from corefine.source.tokens import Span, TokenRange, detokenize, token_ranges

__all__ = ["Source", "Span", "TokenRange", "token_ranges"]

Speaker = str | int | None
_NOBODY = ("", "-")
_UNKNOWN = "Unknown"


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    speaker_labels: tuple[Span, ...] = ()
    """Where `text` names the speaker of a turn. A colon follows, and the turn runs up to the next label."""
    sentences: tuple[tuple[Span, ...], ...] = ()
    """The user's own tokens, if the text was given as such. Speaker labels are not among them."""

    @classmethod
    def from_turns(cls, turns: Iterable[tuple[Speaker, str] | Mapping[str, object]]) -> "Source":
        """Each turn is `(speaker, text)` or has those two keys, and becomes the paragraph "Name: words"."""
        text, labels, _ = _join_turns(_turn(turn, number) for number, turn in enumerate(turns, 1))
        return cls(text, labels)

    @classmethod
    def from_sentences(
        cls,
        sentences: Sequence[Sequence[str]],
        speakers: Sequence[Speaker | Sequence[Speaker]] | None = None,
    ) -> "Source":
        """Lists of tokens, spaced as in print. `speakers` has, for each sentence, a name or one per token."""
        _check_sentences(sentences)
        names = [""] * len(sentences) if speakers is None else _sentence_speakers(speakers, len(sentences))
        turns = [
            (name, [words for _, words in group])
            for name, group in groupby(zip(names, sentences, strict=True), key=lambda pair: pair[0])
        ]
        spaced = [detokenize(group) for _, group in turns]
        text, labels, starts = _join_turns(
            (name, words) for (name, _), (words, _) in zip(turns, spaced, strict=True)
        )
        tokens = (
            (offset + start, offset + end)
            for offset, (_, spans) in zip(starts, spaced, strict=True)
            for start, end in spans
        )
        return cls(text, labels, tuple(tuple(islice(tokens, len(words))) for words in sentences))


def _join_turns(turns: Iterable[tuple[str, str]]) -> tuple[str, tuple[Span, ...], list[int]]:
    """The text, its labels, and where the words of each turn start."""
    paragraphs, starts = [], []
    labels: list[Span] = []
    offset = 0
    for speaker, words in turns:
        # Without a label, the words would count as those of the speaker before.
        name = speaker or (_UNKNOWN if labels and words else "")
        if name:
            labels.append((offset, offset + len(name)))
        paragraphs.append(f"{name}: {words}" if name else words)
        starts.append(offset + len(paragraphs[-1]) - len(words))
        offset += len(paragraphs[-1]) + 2
    return "\n\n".join(paragraphs), tuple(labels), starts


def _turn(turn: object, number: int) -> tuple[str, str]:
    match turn:
        case {"speaker": speaker, "text": str(words)} | [speaker, str(words)]:
            return _name(speaker), words.strip()
        case {"text": str(words)}:
            return "", words.strip()
    raise CorefineError(f"Turn {number} is {turn!r:.60}. Give each turn a `speaker` and a `text` string.")


def _name(speaker: object) -> str:
    if not isinstance(speaker, str | int | None):
        raise CorefineError(f"The speaker {speaker!r:.60} is no name. Give a string or a number.")
    if isinstance(speaker, int):
        return f"Speaker {speaker}"
    name = " ".join((speaker or "").split()).rstrip(": ")
    return "" if name in _NOBODY else name


def _sentence_speakers(speakers: object, n_sentences: int) -> list[str]:
    if not isinstance(speakers, list | tuple) or len(speakers) != n_sentences:
        raise CorefineError(
            f"`speakers` is {speakers!r:.60}. Give a list with an entry for each of {n_sentences} sentences."
        )
    firsts = (next(iter(entry), None) if isinstance(entry, list | tuple) else entry for entry in speakers)
    # CoNLL-2012 writes the spaces of a name as underscores.
    return [_name(first.replace("_", " ") if isinstance(first, str) else first) for first in firsts]


def _check_sentences(sentences: object) -> None:
    for words in sentences if isinstance(sentences, list | tuple) else [sentences]:
        if not isinstance(words, list | tuple):
            raise CorefineError(f"The sentence {words!r:.60} is no list. Give a list of lists of tokens.")
        for word in words:
            if not isinstance(word, str) or not word:
                raise CorefineError(f"The token {word!r:.60} is no word. Give each token as a string.")
