"""Where a noun phrase can stand for a pronoun, and what else must then change."""

from corefine.entities.short_forms import opens_sentence, touches_next
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import PRONOUNS, Person
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS, PLURAL_TAGS, SUBJECTS
from corefine.rewrite.chains import Chains
from corefine.rewrite.contractions import Contractions, is_contraction
from corefine.rewrite.forms import ALWAYS_POSSESSIVE, ENDINGS, Phrase, fitted
from corefine.rewrite.idioms import is_fixed_wording
from corefine.rewrite.verbs import agreeing_number, singular_verbs
from corefine.speakers.generic_you import may_mean_anyone

_FLOATING_QUANTIFIERS = word_set("both all each")
_RECIPROCALS = (("each", "other"), ("one", "another"))
_NAMING_VERBS = word_set("call name dub rename term")
_SOMETIMES_POSSESSIVE = word_set("her hir zir eir")

Change = tuple[int, int, str]
"""A start and an end in the text, and what takes that place."""


class Grammar:
    def __init__(self, chains: Chains, contractions: Contractions) -> None:
        self._contractions = contractions
        self._syntax = syntax = chains.syntax
        self._markables, self._chains = chains.markables, chains
        self._calling_sentences = set(
            syntax.sentence[chains.head[chains.voices.vocative[chains.head]]].tolist()
        )
        self._tagged_sentences = {
            (syntax.sentence[m.head], m.pronoun.family)
            for m in chains.markables
            if m.pronoun and _is_question_tag(syntax, m.head)
        }
        self._reflexive_subjects = {
            (syntax.subject[syntax.clause[m.head]], m.pronoun.family)
            for m in chains.markables
            if m.pronoun and m.pronoun.reflexive
        }

    def has_room(self, target: int) -> bool:
        """Whether any noun phrase can stand where the mention does."""
        syntax, markable = self._syntax, self._markables[target]
        token = markable.head
        if not markable.pronoun:
            return True
        if syntax.lowers[token] == "'s" or is_fixed_wording(syntax, token) or _is_being_named(syntax, token):
            return False
        if (
            _is_part_of_word(syntax, token)
            or _is_either_gender(syntax, token)
            or _is_question_tag(syntax, token)
        ):
            return False
        if markable.person == Person.SECOND and self._is_generic(target):
            return False
        # "you two", "we doctors", "he who waits", "it all"
        if syntax.tags[token + 1] in ("CD", "WP") and syntax.heads[token + 1] == token:
            return False
        if syntax.lowers[token : token + 2] == ["it", "all"] and syntax.labels[token + 1] != "predet":
            return False
        return not (
            markable.is_participant
            and syntax.labels[token] in ("nmod", "det", "compound", "appos", "npadvmod")
        )

    def _is_generic(self, you: int) -> bool:
        """Never a contract's "you", nor one in a sentence that calls somebody by name."""
        chains, token = self._chains, self._markables[you].head
        is_addressed = chains.is_defined[you] or self._syntax.sentence[token] in self._calling_sentences
        return not is_addressed and may_mean_anyone(self._syntax, token)

    def words_for(self, target: int, phrase: Phrase) -> str | None:
        """The form of the phrase that fits, if one does."""
        syntax, markable = self._syntax, self._markables[target]
        token = markable.head
        if phrase.either_number and agreeing_number(syntax, token):
            return None
        if _introduces(syntax, token, phrase):
            return None
        if not markable.pronoun:
            if phrase.plural != (markable.number == "plural"):
                return None
            return phrase.possessive if markable.stop > token + 1 else phrase.text
        # "I hurt myself" keeps its subject, since the reflexive stays; and so does "you know, don't you?".
        changes_form = markable.is_participant or _changes_form(markable, phrase)
        if changes_form and (token, markable.pronoun.family) in self._reflexive_subjects:
            return None
        if changes_form and (syntax.sentence[token], markable.pronoun.family) in self._tagged_sentences:
            return None
        if _is_possessive(syntax, token):
            return phrase.possessive
        if _changes_form(markable, phrase) and _needs_plural(syntax, token):
            return None
        if markable.number != "singular" and _is_counted(syntax, token):
            is_partitive = syntax.lowers[token - 1] == "of"
            return phrase.text if phrase.plural and not (is_partitive and " and " in phrase.text) else None
        before = token - 1 - (syntax.lowers[token - 1] == ",")
        stutters = phrase.text.lower().split()[0] == syntax.lowers[before]
        return None if stutters or _may_be_possessive(syntax, token) else phrase.text

    def changes(self, target: int, words: str, phrase: Phrase) -> list[Change] | None:
        """The mention's own, then those of its verbs. None if the verbs cannot surely be made to fit."""
        syntax, markable = self._syntax, self._markables[target]
        token = markable.head
        verbs = self._verbs(markable, words, phrase) if markable.pronoun else {}
        if verbs is None:
            return None
        # In "they both", only the pronoun goes.
        first, stop = (token, token + 1) if markable.pronoun else (markable.first, markable.stop)
        word = syntax.words[first]
        opens_turn = self._chains.voices.turn[token] != self._chains.voices.turn[token - 1]
        is_capital = opens_turn or opens_sentence(syntax, token) if word == "I" else word[0].isupper()
        words = fitted(words, is_capital, syntax.words[stop])
        places = [(first, stop, words), *((verb, verb + 1, new) for verb, new in verbs.items())]
        shouts = len(word) > 1 and word.isupper()
        return [(*syntax.parsed.offsets(*tokens), new.upper() if shouts else new) for *tokens, new in places]

    def _verbs(self, markable: Markable, words: str, phrase: Phrase) -> dict[int, str] | None:
        syntax, token = self._syntax, markable.head
        verbs: dict[int, str] | None = {}
        if _changes_form(markable, phrase) and not _is_possessive(syntax, token):
            verbs = singular_verbs(syntax, token)
        if verbs is None or (verbs and phrase.either_number):
            return None
        for verb, form in verbs.items():
            verbs[verb] = form.capitalize() if syntax.words[verb][0].isupper() else form
        if touches_next(syntax, token) and is_contraction(syntax, token + 1):
            if full := verbs.get(token + 1) or self._contractions.written_out(syntax, token + 1):
                verbs[token + 1] = " " + full
            elif syntax.lowers[token + 1] != "'s" or not _bears_contraction(words):
                return None
        return verbs


def _changes_form(markable: Markable, phrase: Phrase) -> bool:
    """Whether the phrase takes other verbs and reflexives than the pronoun does."""
    return not phrase.plural and (markable.is_participant or markable.number == "plural")


def _bears_contraction(words: str) -> bool:
    """As "Tom's gone" does. In "Ann's car's gone" or "the roof of the barn's gone" it would mislead."""
    return not any(mark in words for mark in (*ENDINGS, " of ", ","))


def _needs_plural(syntax: Syntax, token: int) -> bool:
    """As in "they are good players" and "they help each other"."""
    if syntax.labels[token] not in SUBJECTS:
        return False
    for child in syntax.children[syntax.heads[token]]:
        noun = syntax.child(child, ("pobj",)) if syntax.labels[child] == "prep" else child
        is_reciprocal = (syntax.lowers[noun - 1], syntax.lowers[noun]) in _RECIPROCALS
        is_plural_predicate = syntax.labels[child] == "attr" and syntax.tags[child] in PLURAL_TAGS
        if is_reciprocal or is_plural_predicate or syntax.lowers[child] in _FLOATING_QUANTIFIERS:
            return True
    return False


def _is_possessive(syntax: Syntax, token: int) -> bool:
    word = syntax.lowers[token]
    is_read_so = syntax.labels[token] == "poss" and syntax.tags[token] == "PRP$"
    return word in ALWAYS_POSSESSIVE or (word in _SOMETIMES_POSSESSIVE and is_read_so)


def _may_be_possessive(syntax: Syntax, token: int) -> bool:
    """The tagger and the parser disagree about a *her*."""
    has_sign = syntax.labels[token] == "poss" or syntax.tags[token] == "PRP$"
    return (
        syntax.lowers[token] in _SOMETIMES_POSSESSIVE and has_sign and syntax.words[token + 1][:1].isalnum()
    )


def _introduces(syntax: Syntax, token: int, phrase: Phrase) -> bool:
    """As in "I'm Ann Lee", "my name is Ann" and "it was called Rex", which would then say nothing."""
    owned = syntax.heads[token]
    subject = owned if syntax.labels[token] == "poss" and syntax.lowers[owned] == "name" else token
    said = syntax.child(syntax.heads[subject], ("attr", "oprd")) if syntax.labels[subject] in SUBJECTS else -1
    return syntax.words[said] in phrase.text.split() and not syntax.words[said].islower()


def _is_counted(syntax: Syntax, token: int) -> bool:
    """As in "they all" and "two of them"."""
    if syntax.lowers[token + 1] in _FLOATING_QUANTIFIERS and syntax.labels[token + 1] not in (
        "det",
        "predet",
    ):
        return True
    return (
        token > 1 and syntax.lowers[token - 1] == "of" and syntax.tags[token - 2] in ("DT", "CD", "JJ", "JJS")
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
        and not is_contraction(syntax, token + 1)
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
    """As in "..., isn't she?". A transcript may leave out the comma."""
    verb = token - 1 - (syntax.lowers[token - 1] == "n't")
    if syntax.words[token + 1] != "?" or verb <= 0 or not syntax.tags[verb].startswith(("VB", "MD")):
        return False
    is_auxiliary = syntax.tags[verb] == "MD" or syntax.lemmas[verb] in ("be", "have", "do")
    is_nominative = syntax.lowers[token] in ("he", "she", "they", "we", "i")
    opening = int(syntax.sentence_starts[syntax.sentence[verb]])
    follows_clause = not FINITE_TAGS.isdisjoint(syntax.tags[opening:verb])
    return syntax.words[verb - 1] == "," or (is_auxiliary and is_nominative and follows_clause)
