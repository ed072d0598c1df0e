"""WebVTT and SRT: cues are joined into sentences, and into a paragraph for each turn."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import pairwise

from corefine.read.items import Document, ReadError
from corefine.read.line_breaks import ends_sentence, opens_sentence
from corefine.read.rolling import repeated_words
from corefine.read.streams import OpenFile, read_text
from corefine.source import Source

_TIME = r"(?:\d{1,9}:){1,2}\d{1,2}(?:[.,]\d{1,9})?"
_TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*-+>[ \t]*({_TIME}).*\n?", re.MULTILINE)
_BLOCK_END = re.compile(r"\n[ \t]*\n")
_NO_CUE = re.compile(r"\s*(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:[ \t]+([^<>\n]*))?>|</v>")
_WORD_TIME = re.compile(f"<{_TIME}>")
_TAG = re.compile(
    rf"</?(?:[bciuv]|font|lang|ruby|rt|span)\b[^<>\n]*>|<{_TIME}>|\{{\\[^{{}}\n]*\}}", re.IGNORECASE
)
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–](?![-\d]))\s*")
_LABEL = re.compile(r"(?:\[([^\[\]]{1,60})\](?::|(?= \w))|((?:[^:]|:(?=[^:()]{0,20}\))){1,80}):)(?:\s+|$)")
_PLAIN_NAME = re.compile(r"[^\W\d][\w.'’-]*(?: [\w.'’#()/-]+){0,3}")
_SMALL_WORD = re.compile(r"(?<!\S)[a-z]+(?!\S)")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪♫].*")
_PAUSE_SECONDS = 3
_LABEL_WORDS = 5


@dataclass(slots=True)
class _Line:
    text: str
    speaker: str = ""
    changes_speaker: bool = False
    opens_cue: bool = False
    after_pause: bool = False
    may_change_speaker: bool = False


def read_subtitles(file: OpenFile) -> Document:
    content = read_text(file.stream)
    if content.strip() and not content.startswith("WEBVTT") and not _TIMING.search(content):
        raise ReadError("unsupported format: no line has times such as 00:00:01,000 --> 00:00:02,000")
    lines = list(_lines(content))
    _find_labels(lines)
    return file.document(Source.from_turns(_turns(lines)))


def _cues(content: str) -> Iterator[tuple[float, float, str]]:
    _, *parts = _TIMING.split(content)
    for at in range(0, len(parts), 3):
        start, end, rest = parts[at : at + 3]
        blocks = _BLOCK_END.split(rest if rest.startswith(" \n") else "\n" + rest)
        if at + 3 < len(parts):
            # The next cue's name or number stands just above its times.
            text, _, name = blocks[-1].removesuffix("\n").rpartition("\n")
            if len(blocks) > 1 or name.strip().isdigit():
                blocks[-1] = text
        kept = [blocks[0], *(block for block in blocks[1:] if not _NO_CUE.match(block))]
        yield _seconds(start), _seconds(end), "\n".join(kept)


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(time.replace(",", ".").split(":")[::-1]))


def _voiced_lines(payload: str) -> list[tuple[str, str]]:
    spoken = ["", *_VOICE.split(payload)]
    return [
        (unescape(voice or "").strip(), text)
        for voice, words in zip(spoken[::2], spoken[1::2], strict=True)
        for line in _TAG.sub("", words).split("\n")
        if (text := " ".join(unescape(line).split()))
    ]


def _lines(content: str) -> Iterator[_Line]:
    cues = [(start, end, _voiced_lines(payload)) for start, end, payload in _cues(content)]
    shown = [[text for _, text in lines] for _, _, lines in cues]
    repeats = repeated_words(shown, has_word_times=_WORD_TIME.search(content) is not None)
    last_end = 0.0
    for (start, end, lines), repeated in zip(cues, repeats, strict=True):
        opens_cue = True
        for voice, line in lines:
            words = line.split()
            if text := " ".join(words[repeated:]):
                opens_cue = opens_cue and not repeated
                mark = _NEW_SPEAKER.match(text)
                paused = opens_cue and start - last_end >= _PAUSE_SECONDS
                yield _Line(text[mark.end() :] if mark else text, voice, bool(mark), opens_cue, paused)
                opens_cue = False
            repeated = max(0, repeated - len(words))
        last_end = end


def _find_labels(lines: list[_Line]) -> None:
    """A label is in capitals, comes again or is one of many, since "Remember: ..." looks like one too.
    Where nearly every cue has one, whatever stands in its place is the name."""
    has_voices = any(line.speaker for line in lines)
    found = [(line, label) for line in lines if not line.speaker and (label := _LABEL.match(line.text))]
    uses = Counter(label[1] or label[2] for _, label in found)
    cues = sum(line.opens_cue for line in lines)
    many, nearly_all = 3 * len(found) >= cues, len(found) > 1 and 3 * len(found) >= 2 * cues
    for line, label in found:
        name = label[1] or label[2]
        is_name = not (name.partition(" ")[0].islower() or name.rpartition(" ")[2].islower())
        is_clause = len(_SMALL_WORD.findall(name)) > 2 and uses[name] == 1
        is_label = (is_name and (many or name.isupper() or uses[name] > 1)) or (many and uses[name] > 1)
        # Without its colon, "[Laughs]" is a sound.
        is_plain = _PLAIN_NAME.fullmatch(name) and (":" in label[0] or name.lower().startswith("speaker"))
        has_place = (
            nearly_all
            and line.opens_cue
            and not is_clause
            and (":" in label[0] or len(uses) > 1 < uses[name])
        )
        if (is_label and is_plain) or has_place:
            line.speaker, line.text = name, line.text[label.end() :]
        elif len(name.split()) <= _LABEL_WORDS:
            line.may_change_speaker = line.opens_cue or is_name
    # A voice covers only its own span.
    for previous, line in pairwise(lines if has_voices else ()):
        line.may_change_speaker |= bool(previous.speaker) or (line.opens_cue and ends_sentence(previous.text))


def _turns(lines: list[_Line]) -> list[tuple[str, str]]:
    # Films part speakers with dashes and name only those out of sight. Transcripts name every speaker.
    names_last = not any(line.changes_speaker and not line.speaker for line in lines)
    has_names = any(line.speaker for line in lines)
    turns: list[tuple[str, list[str]]] = []
    for previous, line in pairwise([_Line(""), *lines]):
        speaker = turns[-1][0] if turns else ""
        lapses = not names_last and line.opens_cue and ends_sentence(previous.text)
        is_new = line.changes_speaker or (line.may_change_speaker and has_names)
        now = line.speaker or ("" if lapses or is_new else speaker)
        if not turns or now != speaker or (is_new and not line.speaker):
            turns.append((now, [line.text]))
        else:
            turns[-1][1].extend(("\n\n" if _stands_apart(previous, line) else " ", line.text))
    return [(speaker, "".join(parts)) for speaker, parts in turns]


def _stands_apart(previous: _Line, line: _Line) -> bool:
    if not previous.text:
        return False
    if ends_sentence(previous.text):
        return line.after_pause and not line.text[:1].islower()
    if _SOUND.fullmatch(previous.text):
        return not line.text[:1].islower()
    return previous.text[-1].isalnum() and (
        line.after_pause or (line.opens_cue and opens_sentence(line.text))
    )
