"""Words that look like pronouns and stand for no noun phrase: in idioms, formulas, titles and names."""

import re

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import PROPER_TAGS
from corefine.rewrite.forms import ALWAYS_POSSESSIVE

_ASIDES = {"i": word_set("mean guess think suppose know see hope"), "you": word_set("know see")}
_HONOURS = word_set("majesty majesties highness highnesses excellency holiness eminence lordship ladyship")
_WORDS_BEFORE, _WORDS_AFTER = 6, 4
# Read in lemmas, with IT for the pronoun in question.
_IDIOMS_OF_IT = re.compile(
    r"""\b(?:
    as(?:\ \S+){1,4}\ (?:put|see|have|tell|phrase|call|understand)\ IT\ (?:[^\w\s]|to|in|when|$)
    | put\ IT\ (?:\w+ly|this\ way|that\ way|another\ way)
    | (?:make|(?:i|you)\ get|n't\ get)\ IT\ (?:[^\w\s]|$)
    | make\ IT\ (?:to|through|home|big|back|out|past|up\ to|in\ time|on\ time)\b
    | (?:rumou?r|legend|word|tradition|story|luck\ would)\ have\ IT
    | (?:damn|darn|dammit|face|worth|wing|rough|overdo|so\ be|not\ help|n't\ help|that\ be)\ IT
    | (?:forget|mean)\ IT\ (?:[^\w\s]|when|$)
    | (?:take\ IT\ (?:easy|that|from\ i|for\ grant) | call\ IT\ (?:a\ day|a\ night|quit) | hit\ IT\ off)
    | (?:like|believe)\ IT\ or\ not
    | (?:see\ to\ IT\ that | come\ to\ think\ of\ IT | get\ IT\ over\ with | live\ IT\ up)
    | (?:when|if)\ IT\ come\ (?:down\ )?to
    | as\ IT\ (?:be|happen|stand|turn\ out)\ [^\w\s]
    | if\ IT\ (?:have\ )?(?:be\ )?(?:not|n't)\ (?:be\ )?for
    )""",
    re.VERBOSE,
)


def is_fixed_wording(syntax: Syntax, token: int) -> bool:
    return _is_formula(syntax, token) or _is_idiom(syntax, token) or _is_in_name(syntax, token)


def _is_formula(syntax: Syntax, token: int) -> bool:
    """As in "thank you", and "you know" or "I mean" with no object."""
    word, verb = syntax.lowers[token], token + 1
    # "on her own", "the first of its kind", "in its entirety"
    if syntax.lowers[token - 1] in ("on", "of", "in") and _is_bound_noun(syntax, token + 1):
        return True
    if word == "you" and syntax.lowers[token - 1] in ("thank", "mind"):
        return True
    return syntax.lowers[verb] in _ASIDES.get(word, ()) and (
        syntax.words[verb + 1] == ","
        or not any(child > verb and syntax.labels[child] != "punct" for child in syntax.children[verb])
    )


def _is_bound_noun(syntax: Syntax, token: int) -> bool:
    if syntax.lowers[token] == "own":
        return syntax.lowers[token + 1] in ("right", "accord") or syntax.heads[token] < token
    return syntax.lowers[token] in ("kind", "entirety") and syntax.labels[token] == "pobj"


def _is_idiom(syntax: Syntax, token: int) -> bool:
    if syntax.lowers[token] != "it":
        return False
    before = syntax.lemmas[max(token - _WORDS_BEFORE, 0) : token]
    after = syntax.lemmas[token + 1 : token + 1 + _WORDS_AFTER]
    return bool(_IDIOMS_OF_IT.search(" ".join([*before, "IT", *after])))


def _is_in_name(syntax: Syntax, token: int) -> bool:
    """As in "He Lianyu", "Her Majesty", "Henry I" and "Let It Be"."""
    word, after = syntax.words[token], token + 1
    if not word[0].isupper():
        return False
    if syntax.inside_name[token] or syntax.inside_name[after] or syntax.lowers[after] in _HONOURS:
        return True
    can_precede_name = word == "I" or syntax.lowers[token] in (*ALWAYS_POSSESSIVE, "her")
    if not can_precede_name and syntax.words[after].istitle():
        return True
    if word == "I":
        return syntax.tags[token] in (*PROPER_TAGS, "CD")
    same_sentence = token > 0 and syntax.sentence[token - 1] == syntax.sentence[token]
    before = syntax.words[token - 1]
    follows_word = same_sentence and (before[-1].isalpha() or syntax.tags[token - 1] in PROPER_TAGS)
    starts_line = "\n" in syntax.parsed.text[syntax.parsed.ends[token - 1] : syntax.parsed.starts[token]]
    # In a sentence that is all capitals, the capital says nothing.
    return follows_word and not starts_line and not (word.isupper() and before.isupper())
