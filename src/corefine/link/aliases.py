"""Other names that a text gives in so many words: "known as Red", "under the pen name Jack Sable"."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.discourse import Discourse
from corefine.names import bare
from corefine.numeric.columns import Ints
from corefine.parse.syntax import Syntax

_CALLING = word_set("call name nickname rename dub christen style baptise baptize bear codename")
_KNOWING = word_set("know refer identify introduce address remember write publish perform trade")
_TAKING = word_set("use adopt take assume choose earn acquire get receive have bear give")
_MARKERS = word_set("alias aka née nee né")
_ASIDE_MARKS = word_set(", ( \" ' -- —")
# One misread sentence must not join two of a book's main characters.
_MANY_MENTIONS = 20


def stated_aliases(discourse: Discourse, form: Ints) -> Iterator[list[int]]:
    """The mention that is given a name, then the uses of that name. `form` numbers each mention's name."""
    syntax, uses = discourse.syntax, defaultdict(list)
    for mention in np.flatnonzero(form >= 0).tolist():
        uses[int(form[mention])].append(mention)
    stated: set[int] = set()
    for mention, markable in enumerate(discourse.markables):
        if not markable.name or markable.listed_name or (token := _bearer(syntax, *markable.name_tokens)) < 0:
            continue
        owner, alias = int(discourse.mention_at[token]), int(form[mention])
        if owner < 0 or alias < 0 or alias in stated or alias == form[owner] or markable.title:
            continue
        theirs, ours = uses[alias], uses.get(int(form[owner]), [])
        is_news = theirs[0] >= min(mention, owner) or ours[:1] == [owner]
        is_safe = len(theirs) < _MANY_MENTIONS or 0 < len(ours) < _MANY_MENTIONS
        if is_news and is_safe and not discourse.markables[owner].coordinated:
            stated.add(alias)
            is_name_itself = markable.first >= markable.name_tokens[0] - 1
            yield [owner, *(use for use in theirs if use != mention or is_name_itself)]


def _bearer(syntax: Syntax, start: int, stop: int) -> int:
    """The head of the phrase that is said to bear the name in these tokens, or -1."""
    before = _word_before(syntax, start)
    if bare(syntax.lowers[before]) in _MARKERS and syntax.words[before - 1] in _ASIDE_MARKS:
        return _word_before(syntax, before)
    if _is_name_noun(syntax, before):
        return _owner_of_name(syntax, before)
    top = next((t for t in range(stop - 1, start - 1, -1) if not start <= syntax.heads[t] < stop), start)
    label, governor = syntax.labels[top], syntax.heads[top]
    if label == "attr":
        noun = syntax.child(governor, ("nsubj",))
        return (
            _possessor(syntax, noun) if _is_name_noun(syntax, noun) and _is_asserted(syntax, governor) else -1
        )
    if label == "oprd" and syntax.lemmas[governor] in _CALLING:
        return _one_named(syntax, governor)
    if label != "pobj":
        return -1
    preposition, verb = syntax.lowers[governor], syntax.heads[governor]
    if (
        preposition == "of"
        and _is_name_noun(syntax, verb)
        and syntax.lowers[syntax.heads[verb]] in ("by", "under")
    ):
        return _owner_of_name(syntax, verb)
    if preposition != "as":
        return -1
    if _is_name_noun(syntax, noun := syntax.child(verb, ("dobj",))):
        return _possessor(syntax, noun)
    # "refers to Ann as Red" does not name its subject.
    is_about_another = syntax.lemmas[verb] == "refer" and syntax.lowers[verb + 2] != "as"
    return _one_named(syntax, verb) if syntax.lemmas[verb] in _KNOWING and not is_about_another else -1


def _word_before(syntax: Syntax, token: int) -> int:
    token -= 1
    while token > 0 and syntax.words[token] in _ASIDE_MARKS:
        token -= 1
    return token


def _is_name_noun(syntax: Syntax, token: int) -> bool:
    word = syntax.words[token]
    is_noun = syntax.tags[token] in ("NN", "FW") and word != "surname"
    return is_noun and word.endswith(("name", "donym", "alias"))


def _possessor(syntax: Syntax, noun: int) -> int:
    """But "her last name" and "its brand name" are not what the owner is called."""
    is_part = syntax.lowers[noun - 1] in ("last", "family", "middle", "brand", "file", "domain")
    return -1 if is_part else syntax.child(noun, ("poss",))


def _owner_of_name(syntax: Syntax, noun: int) -> int:
    """In "her pen name X", "wrote under the name X" and "gave him the nickname X"."""
    if syntax.child(noun, ("poss",)) >= 0:
        return _possessor(syntax, noun)
    governor = syntax.heads[noun]
    if syntax.labels[noun] == "pobj" and syntax.lowers[governor] in ("under", "by"):
        verb = int(syntax.clause[governor])
        is_of_noun = syntax.lowers[governor] == "by" and syntax.tags[syntax.heads[governor]] == "NN"
        if is_of_noun:
            return syntax.heads[governor]
        # Of "books were sold under the name X", nobody can say whose name it is.
        is_active = syntax.child(verb, ("auxpass",)) < 0 or syntax.lemmas[verb] == "know"
        return _doer(syntax, verb) if is_active else -1
    if syntax.labels[noun] != "dobj" or syntax.lemmas[governor] not in _TAKING:
        return -1
    receiver = syntax.child(governor, ("dative", "nsubjpass"))
    return receiver if receiver >= 0 or syntax.lemmas[governor] == "give" else _doer(syntax, governor)


def _one_named(syntax: Syntax, verb: int) -> int:
    """The object of a verb of naming, or the subject where it has none or a reflexive one."""
    named = syntax.child(verb, ("dobj",))
    is_own = syntax.lowers[named].endswith("self") or syntax.lemmas[verb] in ("write", "publish", "perform")
    if named >= 0 and not is_own:
        return named if _is_asserted(syntax, verb) else -1
    # In "Ann, whom we call Red", the subject gives the name.
    is_object_relative = (
        syntax.labels[verb] == "relcl" and syntax.tags[syntax.child(verb, ("nsubj",))] == "PRP"
    )
    return syntax.heads[verb] if is_object_relative and not is_own else _doer(syntax, verb)


def _doer(syntax: Syntax, verb: int) -> int:
    if not _is_asserted(syntax, verb):
        return -1
    while (
        syntax.labels[verb] in ("conj", "advcl", "xcomp") and syntax.child(verb, ("nsubj", "nsubjpass")) < 0
    ):
        verb = syntax.heads[verb]
    if syntax.labels[verb] in ("acl", "relcl"):
        return syntax.heads[verb]
    return syntax.child(verb, ("nsubj", "nsubjpass"))


def _is_asserted(syntax: Syntax, verb: int) -> bool:
    return syntax.child(verb, ("neg",)) < 0 and syntax.lowers[syntax.child(verb, ("mark",))] not in (
        "if",
        "whether",
    )
