"""Speech tags: the clause beside a quotation that says who speaks it, as in "said Ann"."""

from typing import NamedTuple

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS

SPEECH_VERBS = word_set(
    "say tell ask reply answer add explain write state note cry shout whisper exclaim continue remark "
    "argue insist admit recall murmur mutter respond comment observe warn suggest announce claim think call "
    "declare repeat inquire demand return begin snap sigh laugh tweet conclude agree protest urge"
)
TAG_VERBS = SPEECH_VERBS | word_set(
    "enquire rejoin retort resume pursue interrupt interpose echo plead beg gasp stammer falter growl groan "
    "moan sob scream shriek yell roar bellow hiss grumble mumble muse wonder reflect assent assure promise "
    "confess concede acknowledge object persist venture query question command order advise remind inform "
    "ejaculate expostulate entreat implore drawl chuckle sneer scoff joke quip boast complain lament breathe "
    "pant sing chant pray swear vow testify stress emphasize emphasise assert counter reiterate recount "
    "proclaim post text speak quoth saith bark blurt grunt snarl snort wail whimper tease offer correct"
)
_IN_PHRASE = word_set("DT JJ JJR JJS NN NNS NNP NNPS PRP$ POS HYPH CD")
_SENTENCE_ENDS = word_set(". ! ?")
_TAG_TOKENS = 25
_LEAD_TOKENS = 60


class Tag(NamedTuple):
    verb: int = -1
    subject: int = -1


def tag_after(syntax: Syntax, last: int, limit: int) -> Tag:
    """The tag that follows the closing mark at `last`, and ends before `limit`."""
    words, start = syntax.words, last + 1
    goes_on = words[last - 1] in (",", ";") or words[last] == "," or words[start] == ","
    while start < limit and words[start] in (",", "-", "--", "—", "–", "("):
        start += 1
    if start >= limit or syntax.paragraph[start] != syntax.paragraph[last] or syntax.tags[start] == "CC":
        return Tag()
    goes_on |= words[start].islower()
    stopped = words[last - 1] == "." and not goes_on
    for verb in range(start, min(limit, start + (4 if stopped else _TAG_TOKENS))):
        if words[verb] in _SENTENCE_ENDS:
            break
        speaks = syntax.lemmas[verb] in TAG_VERBS and syntax.tags[verb].startswith("VB")
        if not (speaks or syntax.tags[verb] in FINITE_TAGS) or (
            verb > start and syntax.labels[verb] == "aux"
        ):
            continue
        if verb > start + 1 and not speaks and syntax.labels[verb] in ("relcl", "acl"):
            continue
        if not (goes_on or speaks) or (stopped and words[verb + 1] != "."):
            break
        if verb == start:
            # "said Tom" is often parsed with Tom as the object, and "went on Tom" with a preposition.
            phrase = verb + 1 + (syntax.lowers[verb + 1] in ("on", "in", "out", "up"))
            subject = _phrase_head(syntax, phrase, limit)
        else:
            subject = _phrase_head(syntax, start, verb)
            parsed = int(syntax.subject[verb])
            if start <= parsed < verb and (speaks or subject >= 0):
                subject = parsed
        return Tag(verb, subject) if subject >= 0 else Tag()
    return Tag()


def tag_before(syntax: Syntax, first: int, limit: int) -> Tag:
    """The tag that leads up to the opening mark at `first`, and starts at `limit` or later."""
    words = syntax.words
    last = first - 1
    while last > limit and words[last] in ("-", "--", "—", "–"):
        last -= 1
    same_paragraph = last >= 0 and syntax.paragraph[last] == syntax.paragraph[first]
    if last < limit or words[last] in _SENTENCE_ENDS or not (same_paragraph or words[last][-1] in ",:-—"):
        return Tag()
    other = Tag()
    for verb in range(last, max(limit, last - _LEAD_TOKENS) - 1, -1):
        if words[verb] in _SENTENCE_ENDS:
            break
        if syntax.tags[verb].startswith("VB") and limit <= (subject := int(syntax.subject[verb])) < first:
            if syntax.lemmas[verb] in TAG_VERBS and syntax.labels[subject] != "nsubjpass":
                return Tag(verb, subject)
            if words[last] in (",", ":") and syntax.tags[verb] in FINITE_TAGS:
                other = Tag(verb, subject)
    return other


def _phrase_head(syntax: Syntax, start: int, limit: int) -> int:
    """The last noun of the simple noun phrase at `start`, or -1. The tags mislead less than the parse."""
    if start < limit and syntax.tags[start] == "PRP":
        return start
    head = -1
    for token in range(start, min(limit, start + _TAG_TOKENS)):
        tag, capital = syntax.tags[token], syntax.words[token].istitle() and token > start
        if not (tag in _IN_PHRASE or capital) or (head >= 0 and tag in ("DT", "PRP$", "PRP")):
            break
        if tag.startswith("NN") or capital:
            head = token
    if head < 0 and start < limit and syntax.words[start].istitle() and syntax.words[start - 1].isalpha():
        return start
    return head
