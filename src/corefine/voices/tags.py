"""Speech tags: the clause beside a quotation that says who speaks it, as in "said Ann", or a signature."""

from itertools import islice, takewhile
from typing import NamedTuple

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS, VERB_TAGS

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
DASHES = word_set("- -- — – ― ~")
_PARTICLES = word_set("on in out up back off")
_IN_PHRASE = word_set("DT JJ JJR JJS NN NNS NNP NNPS PRP$ POS HYPH CD")
_SENTENCE_ENDS = word_set(". ! ?")
_TAG_ENDS = _SENTENCE_ENDS | word_set("\" ' ; :")
_NAMING_VERBS = word_set("say call write think add")
_HEARER_TOKENS = 12
_TAG_TOKENS = 25
_LEAD_TOKENS = 60


class Tag(NamedTuple):
    verb: int = -1
    """Or the dash before a signature."""
    subject: int = -1
    is_bound: bool = False
    """Word order and punctuation make it a tag, whatever its verb: "No," shrugged Felix."""


def tag_after(syntax: Syntax, first: int, last: int, limit: int) -> Tag:
    """The tag that follows the quotation with its marks at `first` and `last`, and ends before `limit`."""
    if (signer := _signer(syntax, first, last + 1, limit)) >= 0:
        return Tag(last + 1, signer, True)
    words, start = syntax.words, last + 1
    goes_on = words[last - 1] in (",", ";") or words[last] == "," or words[start] == ","
    is_set_off = goes_on or not words[last - 1][-1].isalnum()
    is_led = syntax.paragraph[first - 1] == syntax.paragraph[first] and words[first - 1][-1:].isalnum()
    while start < limit and (words[start] in DASHES or words[start] in (",", "(")):
        start += 1
    if start >= limit or syntax.paragraph[start] != syntax.paragraph[last] or syntax.tags[start] == "CC":
        return Tag()
    goes_on |= words[start].islower()
    stopped = words[last - 1] == "." and not goes_on
    for verb in range(start, min(limit, start + (4 if stopped else _TAG_TOKENS))):
        if words[verb] in _SENTENCE_ENDS:
            break
        speaks = syntax.lemmas[verb] in TAG_VERBS and syntax.tags[verb].startswith("VB")
        is_verb = speaks or syntax.tags[verb] in FINITE_TAGS
        is_verb |= verb == start and is_set_off and _may_be_inverted(syntax, verb)
        if not is_verb or (verb > start and syntax.labels[verb] == "aux"):
            continue
        if verb > start + 1 and not speaks and syntax.labels[verb] in ("relcl", "acl"):
            continue
        if not (goes_on or speaks) or (stopped and words[verb + 1] != "."):
            break
        if verb == start:
            # "said Tom" is often parsed with Tom as the object, and "went on Tom" with a preposition.
            phrase = verb + 1 + (syntax.lowers[verb + 1] in _PARTICLES)
            subject = _phrase_head(syntax, phrase, limit)
        else:
            subject = _phrase_head(syntax, start, verb)
            parsed = int(syntax.subject[verb])
            if start <= parsed < verb and (speaks or subject >= 0):
                subject = parsed
        is_bound = goes_on and is_set_off and not is_led and syntax.lemmas[verb] != "be"
        return Tag(verb, subject, is_bound) if subject >= 0 else Tag()
    return Tag()


def _may_be_inverted(syntax: Syntax, token: int) -> bool:
    """The tagger seldom meets a verb before its subject, and takes it for a participle or a plural."""
    word, tag = syntax.words[token], syntax.tags[token]
    before_name = syntax.words[token + 1].istitle() and tag in ("NN", "NNS", "VB")
    return word.islower() and (tag == "VBN" or word.endswith("ed") or before_name)


def _signer(syntax: Syntax, first: int, dash: int, limit: int) -> int:
    """The head of the phrase in "— Ann Lee, Leeds", which ends its paragraph and is no clause; or -1."""
    words = syntax.words
    # Dashes also open the items of a list, and the speeches of some books.
    if words[dash] not in DASHES or words[first] in DASHES or words[first - 1] == words[dash]:
        return -1
    stop = min(limit, int(syntax.paragraph.searchsorted(syntax.paragraph[dash], "right")))
    if stop - dash > _TAG_TOKENS or words[stop - 1] in DASHES:
        return -1
    phrase = takewhile(lambda token: words[token] not in (",", "("), range(dash + 1, stop))
    if any(syntax.tags[token] in FINITE_TAGS and words[token].islower() for token in phrase):
        return -1
    head = _phrase_head(syntax, dash + 1, stop)
    is_line = syntax.paragraph[dash - 1] != syntax.paragraph[dash] or words[dash - 2] in _SENTENCE_ENDS
    return head if is_line or words[dash + 1][0].isupper() else -1


def tag_before(syntax: Syntax, first: int, limit: int) -> Tag:
    """The tag that leads up to the opening mark at `first`, and starts at `limit` or later."""
    words = syntax.words
    last = first - 1
    while last > limit and words[last] in DASHES:
        last -= 1
    same_paragraph = last >= 0 and syntax.paragraph[last] == syntax.paragraph[first]
    if last < limit or words[last] in _SENTENCE_ENDS or not (same_paragraph or words[last][-1] in ",:-—"):
        return Tag()
    # In talk: she was like, "No", and he goes, "Why?"
    lead = last - (words[last] == ",")
    verb = syntax.heads[lead] if words[lead] == "like" else lead
    is_quotative = syntax.lemmas[verb] == "go" or (syntax.lemmas[verb] == "be" and verb < lead)
    if is_quotative and limit <= (subject := int(syntax.subject[verb])) < first:
        return Tag(verb, subject, True)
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


def hearer_of(syntax: Syntax, verb: int, subject: int) -> tuple[int, bool]:
    """The head of the phrase that a tag turns to, or -1; and whether its verb says so itself. It does in
    "Ann told Bo" and "said Ann to Bo", but not in "said Ann, looking at Bo"."""
    if verb < 0:
        return -1, False
    words, tags = syntax.words, syntax.tags
    stop = verb + 1
    while stop < min(verb + _HEARER_TOKENS, syntax.size) and words[stop] not in _TAG_ENDS:
        stop += 1
    has_object = subject < verb and syntax.lemmas[verb] in TAG_VERBS - _NAMING_VERBS
    if has_object and (head := _phrase_head(syntax, verb + 1, stop)) >= 0:
        return head, True
    before = takewhile(lambda token: words[token] not in _TAG_ENDS, range(verb - 1, -1, -1))
    for token in (*range(verb + 1, stop), *islice(before, _HEARER_TOKENS)):
        if syntax.lowers[token] in ("to", "at") and (head := _phrase_head(syntax, token + 1, stop)) >= 0:
            between = tags[min(token, verb) + 1 : max(token, verb)]
            is_own = token > verb or tags[token - 1] in ("CC", ".", ":")
            is_own &= syntax.lowers[token] == "to" and not VERB_TAGS.intersection(between)
            return head, is_own
    return -1, False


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
    return head
