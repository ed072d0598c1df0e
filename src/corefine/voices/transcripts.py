"""The labels of a transcript, told from notes, headings and the fields of a form."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress, groupby

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.numeric.columns import running_total
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS
from corefine.voices.labels import Label, find_labels, find_labels_in_lines
from corefine.voices.nameplates import (
    ANSWERERS,
    QUESTIONERS,
    Wording,
    is_written_as_name,
    name_of,
    name_within,
    names_person,
)
from corefine.voices.quotations import PARTICIPANT_WORDS

_SALUTATIONS = word_set("dear dearest hi hello hey")
_FIELDS = word_set(
    "note notes nb ps pps warning caution important tip tips hint example examples update updated "
    "edit source sources from to cc bcc re fw fwd subject subjects topics "
    "date time sent name address email phone title "
    "author authors by contact location summary abstract description pros con cons step chapter part section "
    "figure fig table photo image credit video watch read related also see more disclaimer disclosure "
    "correction background result results conclusion problem solution reason status error info debug "
    "todo action decision present absent attendees apologies tl;dr tldr eta first second third finally "
    "myth fact claim verdict act scene book day item option bonus reminder remember advertisement winner"
)
_TALK = PARTICIPANT_WORDS | word_set("? yes yeah no okay ok hi hello hey thanks please sorry oh")
_END_OF_LINE = re.compile(r"[ \t\r]*\n")
_OPENING_TOKENS = 60
_NEAR_PARAGRAPHS = 4
_LEAST_BARE_TURNS = 4


@dataclass(frozen=True, slots=True)
class Placed:
    """A label in tokens."""

    first: int
    stop: int
    name: Wording
    """Empty if the label opens the turn of someone unknown."""
    label: Label


def given_labels(syntax: Syntax) -> list[Placed]:
    text = syntax.parsed.text
    spans = syntax.parsed.speaker_labels
    return _place(syntax, (Label(a, b + 1, name_within(text, a, b), "given", (a, b)) for a, b in spans))


def speakers_labels(syntax: Syntax) -> list[Placed]:
    """Those that name a speaker, and between them the lines that may open the turn of someone else."""
    found = _place(syntax, find_labels(syntax.parsed.text))
    speaking = _of_a_chat(syntax, found) or _of_speakers(syntax, found)
    if not speaking:
        return []
    label = speaking[0].label
    if len(speaking) == 1 and not label.is_timed and _END_OF_LINE.match(syntax.parsed.text, label.end):
        # It may as well be a salutation.
        return [replace(speaking[0], name=())]
    taken = {placed.first for placed in speaking}
    opens_with_time = ":" in syntax.parsed.text[label.start : label.name[0]]
    others = [
        replace(placed, name=())
        for placed in found
        if placed.first > speaking[0].first
        and placed.first not in taken
        and (opens_with_time if placed.label.shape == "time" else _may_open_turn(syntax, placed))
    ]
    return sorted(speaking + others, key=lambda placed: placed.first)


def _place(syntax: Syntax, labels: Iterable[Label]) -> list[Placed]:
    parsed = syntax.parsed
    placed: list[Placed] = []
    for label in sorted(labels):
        first, stop = parsed.tokens_at(label.start, label.end)
        if not placed or placed[-1].stop <= first:
            placed.append(Placed(first, max(first, stop), name_of(parsed.text[slice(*label.name)]), label))
    return placed


def _may_open_turn(syntax: Syntax, placed: Placed) -> bool:
    """Not "The point is this:", nor words that came to the margin where a line was wrapped."""
    if placed.label.shape == "bare":
        return names_person(syntax, placed.label.name)
    opens_paragraph = syntax.paragraph[placed.first - 1] != syntax.paragraph[placed.first]
    is_wrapped = not opens_paragraph and syntax.words[placed.first - 1][-1].isalnum()
    return not placed.name or not (
        _is_clause(syntax, placed) or (is_wrapped and placed.label.shape == "unread")
    )


def _is_clause(syntax: Syntax, placed: Placed) -> bool:
    first, stop = syntax.parsed.tokens_at(*placed.label.name)
    is_long = len(placed.name) > 2 and not is_written_as_name(syntax.parsed.text[slice(*placed.label.name)])
    return is_long and any(tag in FINITE_TAGS for tag in syntax.tags[first:stop])


def _of_a_chat(syntax: Syntax, labels: list[Placed]) -> list[Placed]:
    """All the labels of a layout with times, if people talk in it: it may be an agenda or a log."""
    layouts = defaultdict(list)
    for placed in labels:
        if placed.label.is_timed:
            layouts[placed.label.shape].append(placed)
    chat = max(layouts.values(), key=len, default=[])
    if len(chat) < 2 or 3 * len(chat) < sum(placed.label.shape in ("colon", "marked") for placed in labels):
        return []
    turns = Counter(placed.name for placed in chat)
    spans = {placed.name: placed.label.name for placed in chat if _may_speak(placed.name)}
    names = {name for name, span in spans.items() if is_written_as_name(syntax.parsed.text[slice(*span)])}
    people = {name for name in names if turns[name] > 1 or names_person(syntax, spans[name])}
    selves, talks, _ = _signs_of_speech(syntax, chat)
    personal = sum(turns[name] if name in people else selves[name] for name in names)
    is_chat = 2 * personal >= len(chat) and 4 * talks.total() >= len(chat)
    # A line of talk may end in a time too.
    is_loose = syntax.parsed.text[chat[0].label.end - 1] not in ":>"
    return [
        placed if not is_loose or placed.name in names or turns[placed.name] > 1 else replace(placed, name=())
        for placed in chat
        if is_chat and not (is_loose and _is_clause(syntax, placed))
    ]


def _of_speakers(syntax: Syntax, labels: list[Placed]) -> list[Placed]:
    text = syntax.parsed.text
    labels = [
        placed
        for placed in labels
        if placed.label.shape != "unread"
        and _may_speak(placed.name)
        and is_written_as_name(text[slice(*placed.label.name)])
    ]
    if not labels:
        return []
    in_lines = _place(syntax, find_labels_in_lines(text))
    taken = {token for placed in labels for token in range(placed.first, placed.stop)}
    in_lines = [placed for placed in in_lines if placed.stop - 1 not in taken and _may_speak(placed.name)]
    opening = {placed.name for placed in labels}
    if len(in_lines) < len(labels):
        in_lines = [placed for placed in in_lines if placed.name in opening]
    labels = sorted(labels + in_lines, key=lambda placed: placed.first)
    speakers = _speaking_names(syntax, labels)
    labels = [placed for placed in labels if placed.name in speakers]
    return labels if any(placed.label.shape != "in_line" for placed in labels) else []


def _may_speak(name: Wording) -> bool:
    if not name or name[0] in _SALUTATIONS:
        return False
    return name[-1] not in _FIELDS and not (name[0] in _FIELDS and not name[-1].isalpha())


def _speaking_names(syntax: Syntax, labels: list[Placed]) -> set[Wording]:
    """A speaker has a person's name or role and talks, or takes turns and says *I*."""
    first_of = {placed.name: placed.label for placed in reversed(labels)}
    turns = Counter(placed.name for placed in labels)
    returns = Counter(name for name, _ in groupby(placed.name for placed in labels))
    selves, talks, states = _signs_of_speech(syntax, labels)
    people = {name for name, label in first_of.items() if names_person(syntax, label.name)}
    recurring = {name for name in turns if returns[name] > 1 and (name in people or len(name) < 3)}
    punctuated = {name for name, label in first_of.items() if label.shape != "bare"}
    speakers = {name for name in people if 3 * talks[name] >= turns[name]}
    speakers |= {name for name in recurring if 2 * selves[name] >= turns[name]}
    if sum(turns[name] for name in speakers) < _LEAST_BARE_TURNS or len(speakers & recurring) < 2:
        speakers &= punctuated
    if speakers:
        # Where one talks, those who answer need show less.
        speakers |= {name for name in people if name in recurring or (name in punctuated and states[name])}
        speakers |= {name for name in punctuated if talks[name] and (name in recurring or len(turns) == 2)}
    spoken_turns = sum(turns[name] for name in speakers)
    is_exchange = len(speakers & recurring) > 1 or 3 * spoken_turns >= 2 * len(labels)
    # One label alone is more often a heading, unless it is a proper name.
    is_heading = spoken_turns == 1 and not _is_recognised(syntax, first_of[min(speakers)])
    if is_heading or not is_exchange or not any(selves[name] or name in recurring for name in speakers):
        speakers = speakers if len(turns) == len(speakers & people) == 2 else set()
    asks = {name for name in turns if len(name) == 1 and name[0] in QUESTIONERS}
    replies = {name for name in turns if len(name) == 1 and name[0] in ANSWERERS}
    return speakers | asks | replies if asks and (replies or speakers - asks) else speakers - replies


def _is_recognised(syntax: Syntax, label: Label) -> bool:
    return syntax.name_types[syntax.parsed.tokens_at(*label.name)[1] - 1] == "PERSON"


def _signs_of_speech(syntax: Syntax, labels: list[Placed]) -> list[Counter[Wording]]:
    """How many turns of each name open with an *I*, with any sign of talk, and with a sentence."""
    paragraph_stops = np.append(syntax.parsed.paragraph_starts[1:], syntax.size)
    firsts = np.array([placed.stop for placed in labels])
    stops = np.minimum([*(placed.first for placed in labels[1:]), syntax.size], firsts + _OPENING_TOKENS)
    stops = np.minimum(stops, paragraph_stops[syntax.paragraph[firsts]])
    sentences = syntax.has_tag(FINITE_TAGS) | syntax.has_word(word_set(". !"))
    counts = []
    for sign in (syntax.has_word(word_set("i me my")), syntax.has_word(_TALK), sentences):
        totals = running_total(sign)
        counts.append(Counter(placed.name for placed in compress(labels, totals[stops] > totals[firsts])))
    return counts


def turn_stops(syntax: Syntax, labels: list[Placed], is_excerpt: bool) -> list[int]:
    """A turn runs up to the next label, unless the labels are only an excerpt within other prose."""
    following = [placed.first for placed in labels[1:]] + [syntax.size]
    if labels[0].label.shape == "given":
        return following
    named = [placed.name for placed in labels if placed.name]
    own = syntax.paragraph[[placed.stop for placed in labels]]
    paragraph_stops = np.append(syntax.parsed.paragraph_starts[1:], syntax.size)[own]
    extra = syntax.paragraph[np.array(following) - 1] - own
    opens_text = labels[0].first == 0
    is_transcript = not is_excerpt and (len(named) > len(set(named)) or opens_text)
    runs = (extra < _NEAR_PARAGRAPHS) | is_transcript
    runs[-1] = (is_transcript and bool((extra[:-1] > 0).any())) or (opens_text and len(named) != 1)
    return np.where(runs, following, np.minimum(paragraph_stops, following)).tolist()
