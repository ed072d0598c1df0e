"""Resolved text: pronouns give way to the names of their entities, and all else stays as it is."""

from corefine.entities.naming import Naming
from corefine.entities.short_forms import opens_sentence, touches_next
from corefine.entities.substitutes import Substitute, Substitutes, is_possessive
from corefine.entities.verbs import singular_verbs, written_out
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import DEMONSTRATIVES, PRONOUNS
from corefine.parse.syntax import Syntax

_FLOATING_QUANTIFIERS = word_set("both all each")
_ASIDES = {"i": word_set("mean guess think suppose know see hope"), "you": word_set("know see")}
_NAMING_VERBS = word_set("call name dub")


def resolve_text(
    syntax: Syntax, markables: list[Markable], entity_of: list[int], namings: list[Naming]
) -> str:
    pronouns = {m.head: (m, entity) for m, entity in zip(markables, entity_of, strict=True) if m.pronoun}
    substitutes = Substitutes(syntax, pronouns, namings)
    reflexive_clauses = {
        (syntax.subject[syntax.clause[token]], markable.person)
        for token, (markable, _) in pronouns.items()
        if markable.pronoun and markable.pronoun.reflexive and markable.is_participant
    }
    edits: dict[int, str] = {}
    for token, (markable, _) in pronouns.items():
        substitute = substitutes.at(token)
        # "I hurt myself" keeps its subject, since the reflexive stays.
        if (
            substitute
            and (token, markable.person) not in reflexive_clauses
            and _fits(syntax, markable, substitute)
        ):
            edits |= _replacement(syntax, markable, substitute)
    parsed, done = syntax.parsed, 0
    pieces: list[str] = []
    for token in sorted(edits):
        pieces += parsed.text[done : parsed.starts[token]], edits[token]
        done = parsed.ends[token]
    return "".join([*pieces, parsed.text[done:]])


def _fits(syntax: Syntax, markable: Markable, substitute: Substitute) -> bool:
    """Whether a noun phrase can stand where the pronoun does."""
    token, lowers = markable.head, syntax.lowers
    word, before, after = lowers[token], lowers[token - 1], lowers[token + 1]
    if PRONOUNS[word].reflexive or word in DEMONSTRATIVES or word == "'s":
        return False
    if _is_part_of_word(syntax, token) or _is_either_gender(syntax, token) or _is_question_tag(syntax, token):
        return False
    if _is_formula(syntax, token) or _is_being_named(syntax, token):
        return False
    # "you two", "we doctors", "he who waits"
    if syntax.tags[token + 1] in ("CD", "WP") and syntax.heads[token + 1] == token:
        return False
    if markable.is_participant and syntax.labels[token] in ("nmod", "det", "compound", "appos", "npadvmod"):
        return False
    counted = (after in _FLOATING_QUANTIFIERS and syntax.labels[token + 1] not in ("det", "predet")) or (
        before == "of"
        and token > 1
        and syntax.tags[token - 2] in ("DT", "CD")
        and not is_possessive(syntax, token)
    )
    if counted and markable.number != "singular":
        return substitute.plural and not (before == "of" and " and " in substitute.text)
    return True


def _is_formula(syntax: Syntax, token: int) -> bool:
    """As in "thank you", and "you know" or "I mean" with no object."""
    word, verb = syntax.lowers[token], token + 1
    if word == "you" and syntax.lowers[token - 1] in ("thank", "mind"):
        return True
    return syntax.lowers[verb] in _ASIDES.get(word, ()) and (
        syntax.words[verb + 1] == ","
        or not any(child > verb and syntax.labels[child] != "punct" for child in syntax.children[verb])
    )


def _is_being_named(syntax: Syntax, token: int) -> bool:
    """As in "we call it Rex"."""
    verb = token - 1
    return syntax.lemmas[verb] in _NAMING_VERBS and syntax.child(verb, ("oprd",)) > token


def _is_part_of_word(syntax: Syntax, token: int) -> bool:
    """As in "he/she", "she-wolf" and "'tis"."""
    before, after = syntax.words[token - 1], syntax.words[token + 1]
    if touches_next(syntax, token - 1) and (before in ("/", "-") or before[-1].isalnum()):
        return True
    return (
        touches_next(syntax, token)
        and (after in ("/", "-") or after[0].isalnum())
        and not written_out(syntax, token + 1)
    )


def _is_either_gender(syntax: Syntax, token: int) -> bool:
    """As in "he or she"."""
    for step in (-1, 1):
        if 0 <= token + 2 * step < syntax.size and syntax.lowers[token + step] == "or":
            pair = (PRONOUNS.get(syntax.lowers[place]) for place in (token, token + 2 * step))
            if {pronoun and pronoun.family for pronoun in pair} == {"he", "she"}:
                return True
    return False


def _is_question_tag(syntax: Syntax, token: int) -> bool:
    """As in "..., isn't she?"."""
    verb = token - 1 - (syntax.lowers[token - 1] == "n't")
    return (
        syntax.words[token + 1] == "?"
        and verb > 0
        and syntax.words[verb - 1] == ","
        and syntax.tags[verb].startswith(("VB", "MD"))
    )


def _replacement(syntax: Syntax, markable: Markable, substitute: Substitute) -> dict[int, str]:
    token = markable.head
    word = syntax.words[token]
    text = substitute.possessive if is_possessive(syntax, token) else substitute.text
    is_capital = opens_sentence(syntax, token) if word == "I" else word[0].isupper()
    if is_capital and text.split()[0].islower():
        text = text[0].upper() + text[1:]
    edits = {token: text}
    if not substitute.plural and (markable.number != "singular" or markable.is_participant):
        for verb, form in singular_verbs(syntax, token):
            edits[verb] = form.capitalize() if syntax.words[verb][0].isupper() else form
    if touches_next(syntax, token) and (full := written_out(syntax, token + 1)):
        edits[token + 1] = " " + edits.get(token + 1, full)
    if len(word) > 1 and word.isupper():
        return {place: new.upper() for place, new in edits.items()}
    return edits
