"""Tell the *you* that means the hearer from the one that means anyone, as in "if you boil it, it sets".

These are rules, because the annotated sets often chain both kinds to the hearer.
"""

from collections import defaultdict
from typing import NamedTuple

from corefine.lexicon.word_lists import word_set
from corefine.numeric.columns import Ints, running_total
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS, SUBJECTS
from corefine.speakers.scene import Scene

_HELPERS = word_set("aux auxpass mark advmod neg")
_CONDITIONS = word_set("if when whenever once unless until")
_GENERAL_HELPERS = word_set("can ca could 'd never always usually often sometimes")
_GENERAL_VERBS = word_set("have get need want see find end look take go use")
_PERSONAL_VERBS = word_set("thank mention mean say tell ask agree remember mind welcome join hear")
_ATTITUDES = word_set("know wonder hope ask bet want understand wish")
_SPEAKER = word_set("i me my we us our")
_CROWDS = word_set("guys folks people all both two")
_SHARES = word_set("some all many most one any each both either none those")
_SURE, _LIKELY, _DOUBTFUL, _GENERIC = 0.97, 0.85, 0.3, 0.0
_SHORT_TOKENS, _LONG_TOKENS, _SOON_TOKENS = 25, 60, 40


class _Signs(NamedTuple):
    filler: bool
    """As in "it was, you know, cold"."""
    general: int
    """One for a condition, and one for the like of "you have to" and "you can"."""
    particular: bool
    """As in "you left", "are you" and "I told you"."""


def means_hearer(scene: Scene, mentions: Ints) -> list[float]:
    """For each *you* within speech, a rough probability; 0 if it means anyone, or an audience."""
    if not len(mentions):
        return []
    syntax, voices, tokens = scene.syntax, scene.voices, scene.head[mentions].tolist()
    questions = running_total(syntax.has_word(word_set("?")))
    signs = [_signs(syntax, token) for token in tokens]
    addressed = set(syntax.sentence[scene.head[scene.vocative]].tolist())
    general: defaultdict[int, int] = defaultdict(int)
    for sentence, own in zip(syntax.sentence[tokens].tolist(), signs, strict=True):
        general[sentence] += own.general
        if own.particular:
            addressed.add(sentence)
    to_many = {syntax.sentence[token] for token in tokens if _means_several(syntax, token)}
    chances = []
    for token, own in zip(tokens, signs, strict=True):
        sentence, quote = int(syntax.sentence[token]), voices.quotation[token]
        stretch = voices.quotes[quote] if quote >= 0 else voices.turns[voices.turn[token]]
        end, length = syntax.sentence_starts[sentence + 1], stretch.stop - stretch.first
        if sentence in to_many:
            chances.append(_GENERIC)
        elif own.filler:
            chances.append(_DOUBTFUL)
        elif sentence in addressed or questions[end] > questions[token]:
            chances.append(_SURE)
        elif length < _SHORT_TOKENS or questions[min(stretch.stop, token + _SOON_TOKENS)] > questions[token]:
            chances.append(_LIKELY)
        elif quote >= 0 or voices.turns[voices.turn[token]].is_written:
            # In a story or a letter, people advise each other more than they state general truths.
            chances.append(_DOUBTFUL if general[sentence] > 1 else _LIKELY)
        else:
            chances.append(_GENERIC if length >= _LONG_TOKENS or general[sentence] else _LIKELY)
    return chances


def _means_several(syntax: Syntax, you: int) -> bool:
    """As in "you guys" and "some of you", but not in "I owe you two pounds"."""
    before, after = syntax.lowers[max(you - 2, 0) : you], you + 1
    opens_phrase = syntax.labels[after] in ("det", "predet", "nummod") and syntax.heads[after] > after
    is_share = before[1:] == ["of"] and before[0] in _SHARES
    return is_share or (syntax.lowers[you] == "you" and syntax.lowers[after] in _CROWDS and not opens_phrase)


def _signs(syntax: Syntax, you: int) -> _Signs:
    verb, lowers = int(syntax.clause[you]), syntax.lowers
    has_object = you + 1 < syntax.size and syntax.child(you + 1, ("dobj", "aux")) >= 0
    if lowers[you + 1] in ("know", "see") and not has_object and not lowers[you + 2].isalpha():
        return _Signs(True, 0, False)
    helpers = {lowers[child] for child in syntax.children[verb] if syntax.labels[child] in _HELPERS}
    is_subject = syntax.heads[you] == verb and syntax.labels[you] in SUBJECTS
    is_past = syntax.tags[verb] == "VBD" or (syntax.tags[verb] == "VBN" and syntax.labels[you] == "nsubj")
    is_inverted = is_subject and syntax.tags[you - 1] in FINITE_TAGS and syntax.labels[you - 1] == "aux"
    with_me = any(lowers[child] in ("i", "me") for child in syntax.children[verb])
    above = syntax.heads[verb]
    with_me |= syntax.lemmas[above] in _ATTITUDES and lowers[syntax.subject[above]] == "i"
    is_personal = syntax.lemmas[verb] in _PERSONAL_VERBS
    is_rule = is_subject and (bool(helpers & _GENERAL_HELPERS) or syntax.lemmas[verb] in _GENERAL_VERBS)
    general = bool(helpers & _CONDITIONS) + is_rule
    return _Signs(False, general, is_inverted or with_me or ((is_past or is_personal) and general < 2))


def may_mean_anyone(syntax: Syntax, you: int) -> bool:
    """Stricter than `means_hearer`, since no name may stand for such a *you*. A general truth is in the
    simple present or has a modal. It asks nothing and leaves the speaker out."""
    verb = int(syntax.clause[you])
    if syntax.labels[verb] in ("xcomp", "conj") and syntax.child(verb, SUBJECTS) < 0:
        verb = int(syntax.clause[syntax.heads[verb]])
    if _involves_speaker(syntax, verb):
        return False
    helpers = [child for child in syntax.children[verb] if syntax.labels[child] in ("aux", "auxpass")]
    words = {syntax.lowers[child] for child in syntax.children[verb]}
    if _is_question(syntax, you):
        # "How do you spell it?"
        return syntax.lowers[you - 2] == "how" and syntax.lowers[you - 1] in ("do", "can", "would")
    finite = helpers[0] if helpers else verb
    if syntax.tags[finite] == "VBD":
        return False
    if words & _CONDITIONS or _has_condition(syntax, verb):
        return True
    is_order = syntax.tags[verb] == "VB" and syntax.child(verb, SUBJECTS) < 0
    if is_order:
        return "please" not in words and syntax.lemmas[verb] != "thank"
    has_aspect = syntax.tags[verb] in ("VBG", "VBN") and syntax.lowers[verb] != "got"
    is_state = syntax.lemmas[verb] == "be" and syntax.heads[syntax.heads[you]] in (verb, syntax.heads[verb])
    return syntax.tags[finite] == "MD" or not (has_aspect or is_state)


def _involves_speaker(syntax: Syntax, verb: int) -> bool:
    """As in "I sent you the file" and "you can call me"."""
    return any(syntax.lowers[child] in _SPEAKER for child in syntax.children[verb])


def _has_condition(syntax: Syntax, verb: int) -> bool:
    clauses = (child for child in syntax.children[verb] if syntax.labels[child] == "advcl")
    return any(syntax.lowers[syntax.left_edges[clause]] in _CONDITIONS for clause in clauses)


def _is_question(syntax: Syntax, token: int) -> bool:
    stop = int(syntax.sentence_starts[syntax.sentence[token] + 1])
    return "?" in syntax.words[token : min(stop, token + _LONG_TOKENS)]
