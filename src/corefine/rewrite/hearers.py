"""Whether a *you* may mean anyone, as in "you can't trust banks". No name may stand for such a one."""

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import SUBJECTS

_CONDITIONS = word_set("if when whenever once unless until")
_SPEAKER = word_set("i me my we us our")
_REACH = 60


def may_mean_anyone(syntax: Syntax, you: int) -> bool:
    """A general truth is in the simple present or has a modal. It asks nothing and leaves the speaker out."""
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
    return "?" in syntax.words[token : min(stop, token + _REACH)]
