"""A text with what its user already knows of it: who speaks, or where its tokens lie."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from corefine.errors import CorefineError
from corefine.source.correction import Correction
from corefine.source.mentions import checked_mentions
from corefine.source.tokens import Span, TokenRange, detokenize, token_ranges

__all__ = ["SENDER_FIELD", "UNKNOWN_SPEAKER", "Source", "Span", "TokenRange", "join_turns", "token_ranges"]

Speaker = str | int | None
_NOBODY = ("", "-", "[SPL]")
SENDER_FIELD = "From: "
"""A text that opens with this, and has its only label right after it, is a mail with its true headers."""
UNKNOWN_SPEAKER = "Unknown"
"""The label of a turn that nobody is known to speak. Two such turns need not have one speaker."""


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    speaker_labels: tuple[Span, ...] = ()
    """Where `text` names the speaker of a turn. A colon follows, and the turn runs up to the next label."""
    sentences: tuple[tuple[Span, ...], ...] = ()
    """The user's own tokens, if the text was given as such. Speaker labels are not among them."""
    mentions: tuple[Span, ...] = ()
    """The user's own, in characters. They are always among the mentions of the result, with these edges."""
    corrections: tuple[Correction, ...] = ()
    """Of links and speakers. Those whose words are not at their place are passed over."""

    def __post_init__(self) -> None:
        if self.mentions != ():
            object.__setattr__(self, "mentions", checked_mentions(self.mentions, len(self.text)))

    @classmethod
    def from_turns(cls, turns: Iterable[tuple[Speaker, str] | Mapping[str, object]]) -> "Source":
        """Each turn is `(speaker, text)` or has those two keys, and becomes the paragraph "Name: words"."""
        return join_turns(_turn(turn, number) for number, turn in enumerate(turns, 1))

    @classmethod
    def from_sentences(
        cls,
        sentences: Sequence[Sequence[str]],
        speakers: Sequence[Speaker | Sequence[Speaker]] | None = None,
    ) -> "Source":
        """Lists of tokens, spaced as in print. `speakers` has, for each sentence, a name or one per token."""
        _check_sentences(sentences)
        names = [""] * len(sentences) if speakers is None else _sentence_speakers(speakers, len(sentences))
        turns = []
        for name, group in groupby(zip(names, sentences, strict=True), key=lambda pair: pair[0]):
            turn = [words for _, words in group]
            text, spans = detokenize(turn)
            tokens = iter(spans)
            turns.append((name, cls(text, (), tuple(tuple(islice(tokens, len(words))) for words in turn))))
        return join_turns(turns)


def join_turns(turns: Iterable[tuple[str, Source]]) -> Source:
    """One paragraph for each speaker and their words. The speaker may be empty."""
    paragraphs = []
    labels: list[Span] = []
    sentences: list[tuple[Span, ...]] = []
    offset = 0
    for speaker, turn in turns:
        # Without a label, the words would count as those of the speaker before.
        name = speaker or (UNKNOWN_SPEAKER if labels and turn.text else "")
        label = f"{name}: " if name else ""
        if name:
            labels.append((offset, offset + len(name)))
        paragraphs.append(label + turn.text)
        offset += len(label)
        sentences += (tuple((offset + a, offset + b) for a, b in tokens) for tokens in turn.sentences)
        offset += len(turn.text) + 2
    return Source("\n\n".join(paragraphs), tuple(labels), tuple(sentences))


def _turn(turn: object, number: int) -> tuple[str, Source]:
    match turn:
        case {"speaker": speaker, "text": str(words)} | [speaker, str(words)]:
            return _name(speaker), Source(words.strip())
        case {"text": str(words)}:
            return "", Source(words.strip())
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
