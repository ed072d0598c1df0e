"""The labelled turns of a transcript, told from notes, headings and the fields of a form."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import compress, groupby

import numpy as np

from corefine.lexicon import load_lexicon
from corefine.lexicon.titles import GENDERED_TITLES, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.mentions.names import bare
from corefine.numeric.columns import running_total
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS
from corefine.voices.labels import Label, find_labels, find_labels_in_lines
from corefine.voices.quotations import PARTICIPANT_WORDS

Name = tuple[str, ...]
"""The words of a label, in lower case."""

QUESTIONERS = word_set("q question")
ANSWERERS = word_set("a answer ans")
_SALUTATIONS = word_set("dear dearest")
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
_ROLES = word_set(
    "speaker user assistant bot ai system agent court audience host me caller voice interviewer interviewee "
    "journalist reporter guest moderator witness customer patient participant respondent presenter operator"
)
_UNKNOWN = word_set("unknown unidentified")
_UNNAMED = _ROLES | TITLES | QUESTIONERS | ANSWERERS | {"the"}
_TALK = PARTICIPANT_WORDS | word_set("? yes yeah no okay ok hi hello hey thanks please sorry oh")
_NAME_PART = re.compile(r"\d+|[^\s\d_#]+")
_OPENING_TOKENS = 60
_NEAR_PARAGRAPHS = 4
_LEAST_BARE_TURNS = 4


@dataclass(frozen=True, slots=True)
class Turn:
    """In tokens. The label comes first and holds the name; the words run from `first` up to `stop`."""

    name_first: int
    name_stop: int
    head: int
    first: int
    stop: int
    speaker: int
    """Turns with the same number have the same speaker."""
    is_role: bool
    """The label says what the speaker is, and not who: "Interviewer", "Speaker 2", "Q"."""
    is_known: bool
    """False for the like of "Unknown" and "Unidentified man", who may be someone else each time."""


@dataclass(frozen=True, slots=True)
class _Placed:
    """A label in tokens."""

    first: int
    stop: int
    name_first: int
    name_stop: int
    name: Name
    shape: str


def find_turns(syntax: Syntax) -> list[Turn]:
    """The labels that came with the text are taken as they are, and no others are looked for."""
    text, given = syntax.parsed.text, syntax.parsed.speaker_labels
    if given:
        labels = _place(syntax, [Label(start, end + 1, start, end, "given") for start, end in given])
    else:
        labels = _of_speakers(syntax, _place(syntax, list(find_labels(text))))
    if not labels:
        return []
    names = list(dict.fromkeys(label.name for label in labels))
    speakers = {name: number for number, name in enumerate(names)} if given else _identities(names)
    stops = [label.first for label in labels[1:]] + [syntax.size]
    turns: list[Turn] = []
    for label, stop in zip(labels, stops if given else _stops(syntax, labels, stops), strict=True):
        is_known = not _UNKNOWN & set(label.name)
        speaker = speakers[label.name] if is_known else len(speakers) + len(turns)
        name = (label.name_first, label.name_stop, _head(syntax, label))
        turns.append(Turn(*name, label.stop, stop, speaker, _is_role(label.name), is_known))
    return turns


def _place(syntax: Syntax, labels: list[Label]) -> list[_Placed]:
    parsed = syntax.parsed
    placed: list[_Placed] = []
    for label in sorted(labels):
        first, stop = parsed.tokens_at(label.start, label.end)
        name_first, name_stop = parsed.tokens_at(label.name_start, label.name_end)
        name = tuple(_NAME_PART.findall(bare(parsed.text[label.name_start : label.name_end].lower())))
        if name_first < name_stop and (not placed or placed[-1].stop <= first):
            placed.append(_Placed(first, stop, name_first, name_stop, name, label.shape))
    return placed


def _of_speakers(syntax: Syntax, labels: list[_Placed]) -> list[_Placed]:
    labels = [label for label in labels if _may_speak(label.name)]
    if not labels:
        return []
    in_lines = _place(syntax, list(find_labels_in_lines(syntax.parsed.text)))
    taken = {token for label in labels for token in range(label.first, label.stop)}
    in_lines = [label for label in in_lines if label.name_stop - 1 not in taken and _may_speak(label.name)]
    opening = {label.name for label in labels}
    if len(in_lines) < len(labels):
        in_lines = [label for label in in_lines if label.name in opening]
    labels = sorted(labels + in_lines, key=lambda label: label.first)
    speakers = _speaking_names(syntax, labels)
    labels = [label for label in labels if label.name in speakers]
    return labels if any(label.shape != "in_line" for label in labels) else []


def _may_speak(name: Name) -> bool:
    if not name or name[0] in _SALUTATIONS:
        return False
    return name[-1] not in _FIELDS and not (name[0] in _FIELDS and not name[-1].isalpha())


def _speaking_names(syntax: Syntax, labels: list[_Placed]) -> set[Name]:
    """A speaker has a person's name or role and talks, or takes turns and says *I*."""
    first_of = {label.name: label for label in reversed(labels)}
    turns = Counter(label.name for label in labels)
    returns = Counter(name for name, _ in groupby(label.name for label in labels))
    selves, talks, states = _signs_of_speech(syntax, labels)
    people = {name for name, label in first_of.items() if _names_person(syntax, label)}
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
    is_heading = spoken_turns == 1 and syntax.name_types[first_of[min(speakers)].name_stop - 1] != "PERSON"
    if is_heading or not is_exchange or not any(selves[name] or name in recurring for name in speakers):
        speakers = speakers if len(turns) == len(speakers & people) == 2 else set()
    asks = {name for name in turns if len(name) == 1 and name[0] in QUESTIONERS}
    replies = {name for name in turns if len(name) == 1 and name[0] in ANSWERERS}
    return speakers | asks | replies if asks and (replies or speakers - asks) else speakers - replies


def _signs_of_speech(syntax: Syntax, labels: list[_Placed]) -> list[Counter[Name]]:
    """How many turns of each name open with an *I*, with any sign of talk, and with a sentence."""
    paragraph_stops = np.append(syntax.parsed.paragraph_starts[1:], syntax.size)
    firsts = np.array([label.stop for label in labels])
    stops = np.minimum([*(label.first for label in labels[1:]), syntax.size], firsts + _OPENING_TOKENS)
    stops = np.minimum(stops, paragraph_stops[syntax.paragraph[firsts]])
    sentences = syntax.has_tag(FINITE_TAGS) | syntax.has_word(word_set(". !"))
    counts = []
    for sign in (syntax.has_word(word_set("i me my")), syntax.has_word(_TALK), sentences):
        totals = running_total(sign)
        counts.append(Counter(label.name for label in compress(labels, totals[stops] > totals[firsts])))
    return counts


def _names_person(syntax: Syntax, label: _Placed) -> bool:
    words = [word for word in label.name if word[0].isalpha()] or label.name
    if words[0] in TITLES | _UNKNOWN or words[-1] in _ROLES:
        return True
    lexicon = _lexicon()
    masculine, feminine, *others = lexicon.gender_counts(f"{words[0]} !")
    sense = lexicon.noun(words[-1])
    if masculine + feminine > 2 * sum(others) or (sense and sense.semantic_class == "person"):
        return len(words) < 4
    is_unknown_word = sense is None and len(words) < 3 and len(words[-1]) > 1 and words[-1][-1] != "s"
    is_recognised = set(syntax.name_types[label.name_first : label.name_stop]) == {"PERSON"}
    return is_recognised or (is_unknown_word and syntax.tags[label.name_stop - 1] == "NNP")


_lexicon = cache(load_lexicon)


def _stops(syntax: Syntax, labels: list[_Placed], following: list[int]) -> list[int]:
    """A turn runs up to the next label, unless the labels are only an excerpt within other prose."""
    own = syntax.paragraph[[label.stop for label in labels]]
    paragraph_stops = np.append(syntax.parsed.paragraph_starts[1:], syntax.size)[own]
    extra = syntax.paragraph[np.array(following) - 1] - own
    is_transcript = len(labels) > len({label.name for label in labels}) or labels[0].first == 0
    runs = (extra < _NEAR_PARAGRAPHS) | is_transcript
    runs[-1] = (is_transcript and bool(extra[:-1].any())) or (labels[0].first == 0 and len(labels) > 1)
    return np.where(runs, following, np.minimum(paragraph_stops, following)).tolist()


def _head(syntax: Syntax, label: _Placed) -> int:
    tokens = range(label.name_first, label.name_stop)
    return max(tokens, key=lambda token: (syntax.words[token][0].isalpha(), token))


def _is_role(name: Name) -> bool:
    return all(word in _UNNAMED or not word[0].isalpha() for word in name)


def _identities(names: list[Name]) -> dict[Name, int]:
    """After the first turn, "Ann Lee" is often "Lee", "Ann" or "AL"."""
    numbers: dict[Name, int] = {}
    fuller: defaultdict[str, list[Name]] = defaultdict(list)
    for name in names:
        words = [word for word in name if word not in TITLES and word != "the"] or name[-1:]
        options = fuller[words[0]] if len(words) == 1 else []
        same = len(options) == 1 and not _differ_in_title(name, options[0])
        numbers[name] = numbers[options[0]] if same else len(numbers)
        if len(name) > 1 and not same and all(word.isalpha() and len(word) > 1 for word in words[-1:]):
            for short in {words[0], words[-1], "".join(word[0] for word in words)} - ANSWERERS - QUESTIONERS:
                fuller[short].append(name)
    return numbers


def _differ_in_title(one: Name, other: Name) -> bool:
    return one[0] != other[0] and {one[0], other[0]} <= GENDERED_TITLES
