"""The verb after a replaced pronoun: contractions written out, and agreement restored."""

from collections.abc import Iterator

from corefine.lexicon.inflection import present_and_past
from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import SUBJECTS

_CONTRACTIONS = {"s": "is", "re": "are", "m": "am", "ve": "have", "ll": "will", "d": "would"}
_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does"}
_AUXILIARIES = ("aux", "auxpass")
_ONLY_PERFECT = word_set("been got gotten had become come")
_INVARIABLE = word_set("ai be wanna gotta dunno got")
_ADVERBS_SKIPPED = 3


def written_out(syntax: Syntax, token: int) -> str | None:
    """The full form of a contracted verb, or None if the token is not one."""
    full = _CONTRACTIONS.get(syntax.lowers[token].removeprefix("'"))
    if full not in ("is", "would"):
        return full
    verb = token + 1
    while verb < min(token + 1 + _ADVERBS_SKIPPED, syntax.size) and syntax.tags[verb] in ("RB", "DT"):
        if full == "would" and syntax.lowers[verb] in ("better", "best"):
            return "had"
        verb += 1
    is_participle = syntax.tags[verb] in ("VBN", "VBD") and syntax.labels[verb] != "amod"
    if full == "would":
        return "had" if is_participle or syntax.lowers[verb] == "better" else full
    if syntax.lowers[verb] in _ONLY_PERFECT:
        return "has"
    is_active = is_participle and (
        syntax.labels[token] == "aux" or syntax.child(verb, ("dobj", "ccomp")) > verb
    )
    return "has" if is_active else full


def agreeing_number(syntax: Syntax, subject: int) -> str:
    """`singular` or `plural`, if the token is the subject of a verb that shows it; otherwise ""."""
    if syntax.labels[subject] not in SUBJECTS or syntax.child(subject, ("conj",)) >= 0:
        return ""
    auxiliary = syntax.child(syntax.heads[subject], _AUXILIARIES)
    finite = syntax.heads[subject] if auxiliary < 0 else auxiliary
    if syntax.tags[finite] == "VBZ" or syntax.lowers[finite] == "was":
        return "singular"
    return "plural" if syntax.tags[finite] == "VBP" or syntax.lowers[finite] == "were" else ""


def singular_verbs(syntax: Syntax, subject: int) -> Iterator[tuple[int, str]]:
    """Each verb that agrees with `subject` and must change, with its third person singular."""
    if syntax.labels[subject] not in SUBJECTS or syntax.child(subject, ("conj",)) >= 0:
        return
    verbs = [syntax.heads[subject]]
    for verb in verbs:
        verbs += [
            child
            for child in syntax.children[verb]
            if syntax.labels[child] == "conj" and syntax.child(child, SUBJECTS) < 0
        ]
    # In "they can sing and dance", the second verb hangs on the auxiliary of the first.
    shares_auxiliary = syntax.child(verbs[0], _AUXILIARIES) >= 0
    for verb in verbs:
        auxiliary = syntax.child(verb, _AUXILIARIES)
        finite = verb if auxiliary < 0 else auxiliary
        word = written_out(syntax, finite) or syntax.lowers[finite]
        if auxiliary < 0 and shares_auxiliary and syntax.tags[verb] != "VBP":
            continue
        is_present = syntax.tags[finite] == "VBP" or (
            syntax.tags[finite] == "VB" and verb != verbs[0] and syntax.tags[verbs[0]] == "VBP"
        )
        if word in _SINGULAR and (is_present or word not in ("have", "do")):
            yield finite, _SINGULAR[word]
        elif is_present and word == syntax.lemmas[finite] and word not in _INVARIABLE:
            yield finite, present_and_past(word)[0]
