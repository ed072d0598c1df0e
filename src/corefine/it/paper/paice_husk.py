"""The paper's baseline: Paice and Husk (1987), reconstructed from published descriptions of it.

Their program and their word lists are not available, so the lists here are our own and the figures will
differ from theirs. As in the original, only words are read: no tags and no parse. A construct is bracketed
by *it* and a delimiter, and must pass a word list and limits on length and punctuation.
"""

from corefine.it.context import Context
from corefine.lexicon.word_lists import word_set
from corefine.results import ItLabel

_LONGEST_CONSTRUCT = 25

_TASK_STATUS = word_set(
    """easy easier hard harder difficult impossible possible wise unwise necessary unnecessary essential
    important vital useful helpful convenient desirable advisable appropriate reasonable sensible good better
    best bad wrong right fair safe dangerous usual unusual common customary normal natural rare feasible
    practical simple tempting interesting nice sufficient enough worthwhile worth pointless futile premature
    legal illegal proper prudent preferable tough cheaper expensive time job duty mistake aim intended
    proposed decided hoped planned takes took take remains"""
)
_STATE_OF_KNOWLEDGE = word_set(
    """known unknown certain uncertain clear unclear doubtful doubted debatable questionable question
    obvious evident apparent decided determined established understood seen asked wondered matter matters"""
)
_PREPOSITIONS = word_set(
    "about against at behind by from in into near of on onto over through to toward under upon with without"
)
_IDIOMS = (
    "as it were",
    "as it happens",
    "as it turns out",
    "as it turned out",
    "on the face of it",
    "when it comes to",
    "when it came to",
    "so be it",
    "it is time",
    "it 's time",
)
_ASIDE_VERBS = word_set("seems seemed appears appeared said believed thought hoped argued claimed")
_HARD_STOPS = word_set(". ; : ? !")


def paice_husk(context: Context) -> tuple[ItLabel, str]:
    """The label, and the pattern that gave it."""
    words, it = context.words, context.it
    for idiom in _IDIOMS:
        parts = idiom.split()
        start = it - parts.index("it")
        if words[start : start + len(parts)] == parts:
            return "other_expletive", f'the idiom "{idiom}"'
    if words[it - 1] in _PREPOSITIONS:
        return "referential", "it follows a preposition"
    if words[it - 1] == "," and any(
        words[at] in _ASIDE_VERBS and words[at + 1] == "," for at in (it + 1, it + 2)
    ):
        return "other_expletive", "a remark between commas"
    for at in range(it + 2, min(context.end, it + _LONGEST_CONSTRUCT + 2)):
        if words[at] in _HARD_STOPS:
            break
        if label := _bracket(words[it + 1 : at], words[at]):
            return label, f'the pattern "it ... {words[at]}"'
    return "referential", "no pattern matches"


def _bracket(between: list[str], delimiter: str) -> ItLabel | None:
    # Commas and dashes may only come in pairs.
    if sum(word in (",", "--", "—") for word in between) % 2:
        return None
    if delimiter == "to" and not _TASK_STATUS.isdisjoint(between):
        return "extraposition"
    if delimiter in ("whether", "if", "what", "how", "why", "when", "where"):
        return None if _STATE_OF_KNOWLEDGE.isdisjoint(between) else "extraposition"
    if between[-1] in _PREPOSITIONS:
        return None
    if delimiter == "that":
        return "extraposition"
    return "cleft" if delimiter in ("who", "which") and between[0] in ("is", "was", "'s") else None
