"""The verbs that agree with a subject, and their forms once that subject is a singular noun phrase."""

from corefine.lexicon.inflection import present_and_past
from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import ADVERB_TAGS, FINITE_TAGS, SUBJECTS, VERB_TAGS
from corefine.rewrite.contractions import after_adverbs, is_contraction

_SINGULAR = {"are": "is", "'re": "is", "am": "is", "'m": "is", "were": "was", "'ve": "has"}
_AUXILIARIES = ("aux", "auxpass")
_ANY_SUBJECT = SUBJECTS | {"expl", "csubj", "csubjpass"}
_NOMINATIVES = word_set("i we they thou")
_WITHOUT_THIRD_PERSON = word_set("ai be wanna wan gotta dunno du gon gonna better art hast dost")
_REACH_OF_SUBJECT = 80


def agreeing_number(syntax: Syntax, subject: int) -> str:
    """`singular` or `plural`, if the token is the subject of a verb that shows it; otherwise ""."""
    if syntax.labels[subject] not in SUBJECTS or syntax.child(subject, ("conj",)) >= 0:
        return ""
    finite = _finite(syntax, syntax.heads[subject])
    if syntax.tags[finite] == "VBZ" or syntax.lowers[finite] == "was":
        return "singular"
    return "plural" if syntax.tags[finite] == "VBP" or syntax.lowers[finite] == "were" else ""


def singular_verbs(syntax: Syntax, pronoun: int) -> dict[int, str] | None:
    """The third person singular of each verb that must change when a singular phrase stands for *I*, *we*,
    *you* or *they*. None if it is not certain which verbs are the pronoun's own, or what their forms are."""
    if not _is_lone_subject(syntax, pronoun):
        follows = after_adverbs(syntax, pronoun)
        is_joined = syntax.labels[syntax.role_bearer[pronoun]] in SUBJECTS
        is_misparsed = syntax.tags[follows] == "VBP" and not is_joined and syntax.labels[pronoun] != "pobj"
        return None if is_misparsed or syntax.lowers[follows] in ("am", "'m") else {}
    finite = _own_finite(syntax, pronoun)
    if finite is None:
        return None
    if _is_infinitive(syntax, pronoun, finite):
        return {}
    conjoined = _conjoined_verbs(syntax, finite)
    if conjoined is None:
        return None
    forms = {}
    for verb in (finite, *conjoined):
        form = _third_person(syntax, verb)
        if form is None:
            return None
        if form != syntax.lowers[verb]:
            forms[verb] = form
    return forms


def _finite(syntax: Syntax, verb: int) -> int:
    auxiliary = syntax.child(verb, _AUXILIARIES)
    return verb if auxiliary < 0 else auxiliary


def _clause_of(syntax: Syntax, verb: int) -> int:
    return syntax.heads[verb] if syntax.labels[verb] in _AUXILIARIES else verb


def _is_lone_subject(syntax: Syntax, pronoun: int) -> bool:
    word = syntax.lowers[pronoun]
    if syntax.labels[pronoun] == "conj" or syntax.child(pronoun, ("conj",)) >= 0:
        return False
    return word in _NOMINATIVES or (word in ("you", "ya", "ye") and syntax.labels[pronoun] in SUBJECTS)


def _own_finite(syntax: Syntax, pronoun: int) -> int | None:
    """By the order of words where that tells, since the parser misreads a verb more often."""
    before, after = pronoun - 1 - (syntax.lowers[pronoun - 1] == "n't"), after_adverbs(syntax, pronoun)
    parsed = _finite(syntax, syntax.heads[pronoun]) if syntax.labels[pronoun] in SUBJECTS else None
    if is_contraction(syntax, pronoun + 1):
        return pronoun + 1
    if parsed != before and not _WITHOUT_THIRD_PERSON.isdisjoint(syntax.lowers[pronoun + 1 : after + 1]):
        return None
    if parsed == before:
        # In "where're they", a full form would need a space.
        return None if is_contraction(syntax, before) else before
    if syntax.tags[after] in FINITE_TAGS or (syntax.tags[after] in VERB_TAGS and parsed == after):
        # "Do they know?", with "do" taken for the verb of another clause.
        is_inverted = syntax.lowers[before] in ("do", "have", "are", "were", "am") and not _has_subject(
            syntax, before
        )
        return None if is_inverted and syntax.sentence[before] == syntax.sentence[pronoun] else after
    return parsed if parsed is not None and syntax.tags[parsed] in FINITE_TAGS else None


def _is_infinitive(syntax: Syntax, pronoun: int, verb: int) -> bool:
    """As in "let you go" and "for you to go"."""
    follows_verb = syntax.heads[verb] == pronoun - 1 and syntax.tags[verb] in ("VB", "VBG", "VBN")
    return syntax.lowers[pronoun] not in _NOMINATIVES and follows_verb


def _has_subject(syntax: Syntax, verb: int) -> bool:
    return syntax.child(_clause_of(syntax, verb), _ANY_SUBJECT) >= 0


def _conjoined_verbs(syntax: Syntax, finite: int) -> list[int] | None:
    """The later verbs that share the subject of `finite`, and show its number."""
    own, found = {_clause_of(syntax, finite)}, []
    lends_auxiliary = syntax.tags[finite] == "MD" or syntax.lemmas[finite] == "do"
    stop = min(int(syntax.sentence_starts[syntax.sentence[finite] + 1]), finite + _REACH_OF_SUBJECT)
    # The tags of the verbs in between that a later one could be joined to instead.
    rivals: set[str] = set()
    for verb in range(finite + 1, stop):
        if syntax.tags[verb] not in VERB_TAGS or (clause := _clause_of(syntax, verb)) in own:
            continue
        form = "VBP" if syntax.lowers[verb] in ("were", "are") else syntax.tags[verb]
        if _has_subject(syntax, verb) or not _follows_conjunction(syntax, verb):
            rivals.add(form)
            continue
        is_own = syntax.labels[clause] == "conj" and syntax.heads[clause] in own
        if is_own:
            own.add(clause)
            lends_auxiliary |= syntax.tags[verb] == "MD"
        if form not in ("VB", "VBP") or (form == "VB" and lends_auxiliary):
            continue
        # "I want to sing and dance" may be parsed either way, and "I have it, but wait" is an order.
        may_be_order = form == "VB" and "," in syntax.words[verb - 2 : verb]
        is_certain = not (may_be_order or rivals & {"VB", "VBP"}) if is_own else bool(rivals & {form, "VBP"})
        # After a past, "wound" or "lay" is more likely another past than a present.
        if is_own and syntax.tags[finite] == "VBD" and syntax.lemmas[verb] not in ("be", "have", "do"):
            return None
        if not is_certain:
            return None
        if is_own:
            found.append(verb)
    return found


def _follows_conjunction(syntax: Syntax, verb: int) -> bool:
    before = verb - 1
    while syntax.tags[before] in ADVERB_TAGS:
        before -= 1
    return syntax.tags[before] in ("CC", ",", ":")


def _third_person(syntax: Syntax, verb: int) -> str | None:
    word, tag = syntax.lowers[verb], syntax.tags[verb]
    if word in _SINGULAR:
        return _SINGULAR[word]
    # "I put" does not show its tense.
    present, past = present_and_past(word)
    if word in _WITHOUT_THIRD_PERSON or word == past:
        return None
    if tag in ("VBD", "VBN", "MD") or word in ("got", "'d", "'ll"):
        return word
    return present if tag in ("VB", "VBP") and word == syntax.lemmas[verb] else None
