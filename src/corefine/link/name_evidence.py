"""What a whole document shows of its forms of name: their gender, and which are one person or two."""

from collections import defaultdict

import numpy as np

from corefine.lexicon.titles import COURTESIES, OFFICES
from corefine.lexicon.word_lists import word_set
from corefine.link.discourse import Discourse
from corefine.link.pairs import Scored
from corefine.mentions.pronouns import FAMILIES
from corefine.names import Name
from corefine.numeric.columns import Ints, expand_ranges

Totals = defaultdict[tuple[int, int], float]

# Two names in one clause are two people. In one sentence they often are, and so too if they talk together.
_IN_ONE_SENTENCE, _IN_ONE_EXCHANGE = 0.34, 0.5
_NEIGHBOURS = 6
_CLEAR_GENDER = 0.6
_HABIT, _HABIT_SHARE, _MAIN_SPEAKERS = 6, 0.15, 100
_NAMING_VERBS = word_set("be become call name rename dub know bear")
NARRATOR = -2


def genders(discourse: Discourse, scored: Scored, form: Ints, forms: list[Name]) -> list[int]:
    """By the title, or else by the pronouns that take a form up, with its usual gender as one more vote."""
    if not forms:
        return []
    a, b = scored.pairs.anaphor, scored.pairs.antecedent
    votes = scored.probability * discourse.gender[a] * discourse.is_pronoun[a]

    def total(which: Ints, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(which + 1, weights, len(forms) + 1)[1:]

    usual = total(form, discourse.gender) / total(form) * [min(len(each.words), 2) for each in forms]
    # One pronoun may be all that tells President Lee from Ann Lee.
    doubt = np.where(_are_officials(forms), 0.5, 1)
    leaning = (total(form[b], votes) + usual) / (total(form[b], np.abs(votes)) + np.abs(usual) + doubt)
    voted = (np.sign(leaning) * (np.abs(leaning) > _CLEAR_GENDER)).astype(int).tolist()
    return [each.gender or gender if each.is_person else 0 for each, gender in zip(forms, voted, strict=True)]


def meetings(discourse: Discourse, scored: Scored, form: Ints, forms: list[Name]) -> Totals:
    """How often each two forms are shown to be two things."""
    if len(forms) < 2:
        return defaultdict(float)
    meant = _meant(discourse, scored, form)
    found = _side_by_side(discourse, form)
    for more in (
        _meetings_by_pronoun(discourse, meant, form, forms),
        _in_conversation(discourse, form, forms),
    ):
        for pair, weight in more.items():
            found[pair] += weight
    return found


def told_apart(discourse: Discourse, form: Ints, forms: list[Name]) -> set[tuple[int, int]]:
    """A narrator keeps to one name for a speaker. Where both "said Hugh" and "said Mr Vane" are habits,
    Mr Vane is not Hugh Vane."""
    if len(discourse.voices.quotes) < _HABIT:
        return set()
    said = _speakers(discourse, form)
    tags = np.bincount(said[said >= 0], minlength=len(forms))
    lone = [
        n
        for n in np.argsort(-tags)[:_MAIN_SPEAKERS].tolist()
        if tags[n] >= _HABIT and len(forms[n].words) == 1
    ]
    pairs = {
        (titled, plain)
        for titled in lone
        for plain in lone
        if forms[titled].title in COURTESIES
        and not forms[plain].title
        and forms[titled].words != forms[plain].words
        and min(tags[titled], tags[plain]) >= _HABIT_SHARE * max(tags[titled], tags[plain])
    }
    return pairs | {(other, one) for one, other in pairs}


def answers(discourse: Discourse, scored: Scored, form: Ints) -> list[tuple[int, int]]:
    """Each call of a name, with the form of whoever speaks just before or after it. That may be NARRATOR."""
    calls, paragraph = _calls(discourse, form)
    if not len(calls):
        return []
    meant = np.where(form >= 0, form, _meant(discourse, scored, form)[:-1])
    said = _speakers(discourse, np.where(discourse.family == FAMILIES["i"], NARRATOR, meant))
    return [
        (called, speaker)
        for step in (-1, 1)
        for called, caller, speaker in zip(
            calls.tolist(), said[paragraph].tolist(), said[paragraph + step].tolist(), strict=True
        )
        if speaker not in (-1, caller)
    ]


def _meant(discourse: Discourse, scored: Scored, form: Ints) -> Ints:
    """The form that each pronoun surely takes up, or -1."""
    sure = scored.only((scored.probability > 0.5) & discourse.is_pronoun[scored.pairs.anaphor]).pairs
    meant = np.full(discourse.size + 1, -1)
    meant[sure.anaphor] = form[sure.antecedent]
    return meant


def _speakers(discourse: Discourse, form: Ints) -> Ints:
    """For each paragraph, the form in the tag of its speech, or -1."""
    paragraph = discourse.syntax.paragraph
    firsts = np.array([quote.first for quote in discourse.voices.quotes if quote.parent < 0], dtype=np.int64)
    tagged = np.append(form, -1)[discourse.mention_at[discourse.voices.speaker[firsts]]]
    said = np.full(paragraph[-1] + 2, -1)
    said[paragraph[firsts[tagged != -1]]] = tagged[tagged != -1]
    return said


def _calls(discourse: Discourse, form: Ints) -> tuple[Ints, Ints]:
    """The form and the paragraph of each name by which a speaker calls the hearer."""
    calls = (form >= 0) & discourse.voices.vocative[discourse.head] & (discourse.quotation >= 0)
    return form[calls], discourse.syntax.paragraph[discourse.head[calls]]


def _in_conversation(discourse: Discourse, form: Ints, forms: list[Name]) -> Totals:
    """One speaks after the other, or calls the other by name. But a report may quote "Judge Lee" and go on
    with "Lee"."""
    said, (calls, paragraph) = _speakers(discourse, form), _calls(discourse, form)
    one, other = np.concatenate([said[:-1], calls]), np.concatenate([said[1:], said[paragraph]])
    found = totals_of(one, other, np.full(len(one), _IN_ONE_EXCHANGE))
    return defaultdict(
        float, {(a, b): n for (a, b), n in found.items() if set(forms[a].words).isdisjoint(forms[b].words)}
    )


def _side_by_side(discourse: Discourse, form: Ints) -> Totals:
    """How often two forms stand side by side as different things. One that says what the other is does not
    count: "Clemens, known as Twain"."""
    syntax, head = discourse.syntax, discourse.head
    bearer = syntax.role_bearer
    renames = syntax.has_label("attr oprd appos npadvmod dep ROOT compound nmod poss")
    renames |= renames[bearer] | syntax.has_word(word_set("as"))[syntax.head[bearer]]
    renames |= syntax.has_lemma(_NAMING_VERBS)[syntax.clause] | syntax.has_child(
        syntax.has_word(word_set("or"))
    )
    named = np.flatnonzero((form >= 0) & ~renames[head] & (discourse.traits["bracketed"] == 0))
    places = np.arange(len(named))
    a, b = (named[side] for side in expand_ranges(np.maximum(places - _NEIGHBOURS, 0), places))
    beside = (discourse.sentence[a] == discourse.sentence[b]) & (
        discourse.quotation[a] == discourse.quotation[b]
    )
    beside &= (discourse.first[a] >= discourse.stop[b]) | (discourse.first[b] >= discourse.stop[a])
    a, b = a[beside], b[beside]
    return totals_of(
        form[a], form[b], np.where(syntax.clause[head[a]] == syntax.clause[head[b]], 1, _IN_ONE_SENTENCE)
    )


def _are_officials(forms: list[Name]) -> list[bool]:
    return [form.title in OFFICES and len(form.words) == 1 for form in forms]


def _meetings_by_pronoun(discourse: Discourse, meant: Ints, form: Ints, forms: list[Name]) -> Totals:
    """After "Ann Lee", neither "her mother, Judge Lee" nor "her lawyer advised Judge Lee" means Ann."""
    syntax, head = discourse.syntax, discourse.head
    officials = np.flatnonzero(np.array([*_are_officials(forms), False])[form])
    subject = discourse.mention_at[syntax.subject[syntax.clause[head[officials]]]]
    is_object = (subject >= 0) & syntax.has_label("dobj dative pobj")[head[officials]]
    others = np.where(is_object, discourse.possessor[subject], discourse.possessor[officials])
    return totals_of(form[officials], meant[others], np.ones(len(officials)))


def totals_of(one: Ints, other: Ints, weights: np.ndarray) -> Totals:
    """For each two different forms, in both orders."""
    totals: Totals = defaultdict(float)
    keep = (one >= 0) & (other >= 0) & (one != other)
    for first, second, weight in zip(
        one[keep].tolist(), other[keep].tolist(), weights[keep].tolist(), strict=True
    ):
        totals[first, second] += weight
        totals[second, first] += weight
    return totals
