"""Where a layout names who speaks or is spoken to: a label, a header, a salutation or a signature."""

import re
from dataclasses import dataclass

from corefine.lexicon.name_words import is_given_name, is_noun, is_personal_name, noun_class
from corefine.lexicon.titles import DEGREES, GENERATIONS, LEGAL_FORMS, PARTICLES, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.names import Name, bare, read_name
from corefine.parse.syntax import Syntax
from corefine.source import Span

Wording = tuple[str, ...]
"""The words in the place for a name, titles too, in lower case."""

QUESTIONERS = word_set("q question")
ANSWERERS = word_set("a answer ans")
UNKNOWN = word_set("unknown unidentified")
_GROUPS = word_set(
    "all everyone everybody both team staff list lists group groups googlegroups folks guys recipients "
    "panelists participants department committee board"
)
_ROLES = word_set(
    "speaker user assistant bot ai system agent court audience host me caller voice interviewer interviewee "
    "journalist reporter guest moderator witness customer patient participant respondent presenter operator "
    "prosecutor"
)
UNNAMED = _ROLES | TITLES | QUESTIONERS | ANSWERERS | {"the"}
_PARTICLES = PARTICLES - {"the", "ten"}
_NAME_PART = re.compile(r"\d+|[^\s\d_#,]+")
_CORE = re.compile(r"[+(]?\d[\d\s().‑-]{5,20}\d|[^\W_](?:.*[^\W_])?")
_ADDITION = re.compile(r" ?[(\[<|] ?\S| [-–—/@·•] | via |,")
_AFTER_SURNAME = re.compile(r", ?([^\W\d_][\w'’-]+)(?: [^\W\d_][\w'’-]*\.?)?(?![\w@ ]*\w)")
_MAX_WORDS = 5


@dataclass(frozen=True, slots=True)
class Nameplate:
    """In tokens."""

    first: int
    stop: int
    head: int
    person: int
    """The same number for each plate and turn of one person."""
    chance: float
    """That it names that person."""
    is_name: bool
    """False for the like of "Unknown", "Q" and "Dear Sir"."""
    is_role: bool
    """It says what the person is, and not who: "Interviewer", "Speaker 2"."""
    is_known: bool
    """False for "Unknown" and "Unidentified man", who may be someone else each time."""
    spelling: str
    """The name as a sentence would have it, where the tokens do not spell that; else empty."""


def nameplate(
    syntax: Syntax, span: Span, person: int, chance: float, is_name: bool = True
) -> Nameplate | None:
    """None if the parser sees nothing there, as of an emoji."""
    first, stop = syntax.parsed.tokens_at(*span)
    if first >= stop or span[0] == span[1]:
        return None
    written = " ".join(syntax.parsed.text[slice(*span)].split())
    name, (surname, _, given) = name_of(written), written.partition(",")
    start, end = syntax.parsed.offsets(first, stop)
    is_glued = syntax.parsed.text[start : span[0]] or syntax.parsed.text[span[1] : end].strip(".")
    is_inverted = any(_may_follow_surname(bare(word) or word) for word in given.split()[:1])
    spelling = f"{given.strip()} {surname}" if is_inverted else written if is_glued else ""
    head = max(range(first, stop), key=lambda token: (syntax.words[token][0].isalpha(), token))
    is_known = not UNKNOWN & set(name)
    is_name &= is_known and "".join(name) not in QUESTIONERS | ANSWERERS
    is_role = all(word in UNNAMED or not word[0].isalpha() for word in name)
    return Nameplate(first, stop, head, person, chance, is_name, is_role, is_known, spelling)


def name_within(text: str, start: int, end: int) -> Span:
    """Of all that stands in the place for a name, the name: "Tom Reed" of "~ Tom Reed, PhD | Acme"."""
    core = _CORE.search(text, start, end)
    if not core or not any(map(str.isalpha, core[0])):
        return core.span() if core else (start, start)
    start, end = core.span()
    addition = _ADDITION.search(text, start, end)
    if not addition:
        return start, end
    surname, given = (
        text[start : addition.start()].lower().split(),
        _AFTER_SURNAME.match(text, addition.start(), end),
    )
    if given and _PARTICLES.issuperset(surname[:-1]) and _may_follow_surname(given[1]):
        return start, given.end()
    return name_within(text, start, addition.start())


def _may_follow_surname(word: str) -> bool:
    """Not a degree, a post or a firm's initials."""
    plain = word.lower()
    if plain in UNNAMED or plain in DEGREES | GENERATIONS | LEGAL_FORMS or not word[0].isupper():
        return False
    return is_given_name(plain) or (word.istitle() and (is_personal_name(plain) or not is_noun(plain)))


def name_of(written: str) -> Wording:
    """A surname that stands before a comma comes last."""
    surname, _, given = bare(written.lower()).partition(",")
    return tuple(_NAME_PART.findall(f"{given} {surname}"))


def is_written_as_name(written: str) -> bool:
    words = written.split()
    return len(words) == 1 or (
        0 < len(words) <= _MAX_WORDS and all(not word[0].islower() or word in _PARTICLES for word in words)
    )


def names_person(syntax: Syntax, span: Span) -> bool:
    """By a name, a title or a role."""
    name = name_of(syntax.parsed.text[slice(*span)])
    first, stop = syntax.parsed.tokens_at(*span)
    words = [word for word in name if word[0].isalpha()] or name
    if not words or first >= stop:
        return False
    if words[0] in TITLES | UNKNOWN or words[-1] in _ROLES:
        return True
    sense = noun_class(words[-1])
    if is_personal_name(words[0]) or sense == "person":
        return len(words) < 4
    is_unknown_word = sense is None and len(words) < 3 and len(words[-1]) > 1 and words[-1][-1] != "s"
    is_recognised = set(syntax.name_types[first:stop]) == {"PERSON"}
    return is_recognised or (is_unknown_word and syntax.tags[stop - 1] == "NNP")


def is_group(written: str) -> bool:
    return not _GROUPS.isdisjoint(re.findall(r"\w+", written.lower()))


def is_proper(name: Wording) -> bool:
    """Unlike "Sir", "Mr President", "Hiring Manager" and "Subjects"."""
    words = [word for word in name if word not in UNNAMED]
    if not words or name[-1] in _ROLES:
        return False
    return (
        name[0] in TITLES
        or is_given_name(words[0])
        or not is_noun(words[-1])
        or (len(words) > 1 and is_personal_name(words[0]))
    )


def read_person(text: str, span: Span) -> Name:
    """The words of an address before its @ may be a name too."""
    written, at, _ = text[slice(*span)].partition("@")
    return read_name(written.replace(".", " ") if at else written, is_person=True)
