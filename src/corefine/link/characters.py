"""Settle a document's names as a whole, before any pronoun can bridge two of them.

Each form of a person's name goes to one character, or stays open between several, as "Lee" does in a text
about Ann Lee and Tom Lee. The decoder gives each character one chain.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from corefine.lexicon.titles import OFFICES
from corefine.lexicon.word_lists import word_set
from corefine.link.discourse import Discourse
from corefine.link.name_forms import name_forms, plain_uses
from corefine.link.pairs import Scored
from corefine.names import Name, NameIndex, may_be_one, must_differ
from corefine.numeric.columns import Ints, expand_ranges

# Two names in one clause are two people. In one sentence they often are.
_IN_ONE_SENTENCE = 0.34
_SIDE_BY_SIDE_SHARE = 0.04
_NEIGHBOURS = 6
_CLEAR_LEAD, _CLEAR_GENDER = 0.7, 0.6
# Two names with no word in common join on one link only if that can cost few mentions.
_FEW_MENTIONS, _ALIAS_SHARE = 2, 0.3
# Nothing has more names than this, and the limit keeps the cost of a join constant.
_MOST_FORMS = 50
_FREQUENT, _MANY_MENTIONS = 6, 20
_NAMING_VERBS = word_set("be become call name rename dub know bear")


@dataclass
class _Character:
    forms: list[int] = field(default_factory=list)
    gender: int = 0
    size: int = 0


class Characters:
    def __init__(self, discourse: Discourse, scored: Scored) -> None:
        self._forms, self.form, self._namesakes, is_doubtful = name_forms(discourse)
        self.is_plain = (self.form >= 0) & plain_uses(discourse) & ~is_doubtful
        """The mentions that surely stand for the bearer of their name."""
        self._uses = np.bincount(self.form + 1, minlength=len(self._forms) + 1)[1:].tolist()
        self._gender = _genders(discourse, scored, self.form, self._forms)
        self._support = _totals(
            self.form[scored.pairs.anaphor], self.form[scored.pairs.antecedent], scored.probability
        )
        self._meetings = _meetings(discourse, self.form)
        for pair, weight in _meetings_by_pronoun(discourse, scored, self.form, self._forms).items():
            self._meetings[pair] += weight
        self._characters: list[_Character] = []
        self.character = [-1] * len(self._forms)
        """The character of each form; -1 for a form that stays open or is no person's."""
        self.options: dict[int, list[int]] = {}
        """The characters that an open form may stand for."""
        self._settle()

    def settled_genders(self) -> list[int]:
        """For each form, the gender that no pronoun may contradict, or 0. That of a name with few mentions
        and no title is left to its first pronoun."""
        return [
            self._characters[character].gender
            if character >= 0 and (form.gender or self._characters[character].size >= _MANY_MENTIONS)
            else 0
            for form, character in zip(self._forms, self.character, strict=True)
        ]

    def may_join(self, form: int, held: dict[int, None], by_name: bool) -> bool:
        """Whether a name may enter a chain that holds the forms `held`. Two names of one person need more
        evidence than a pronoun between them, so it matters whether the antecedent is a name."""
        if form in held:
            return True
        if form in self._namesakes or len(held) >= _MOST_FORMS:
            return not held
        ours, theirs = self.character[form], {self.character[other] for other in held} - {-1}
        if ours in theirs or not theirs.isdisjoint(self.options.get(form, ())):
            return True
        own_forms = self._characters[ours].forms if ours >= 0 else [form]
        other_forms = [*held, *(other for character in theirs for other in self._characters[character].forms)]
        if any(self._stand_apart(one, other) for one in own_forms for other in other_forms):
            return False
        if not theirs:
            return all(ours in self.options[other] or by_name for other in held if other in self.options)
        if not self._forms[form].is_person or self._is_title(form):
            return (
                self._uses[form] <= _FEW_MENTIONS
                or self._is_alias(own_forms, other_forms)
                or self._is_title(form)
            )
        return by_name and self._is_alias(own_forms, other_forms)

    def names_one_thing(self, form: int) -> bool:
        """Whether the form is frequent, and all its uses may be taken for one thing."""
        return self._uses[form] >= _FREQUENT and form not in self.options and not self._is_title(form)

    def _is_title(self, form: int) -> bool:
        return self._forms[form].is_only_a_title

    def _is_alias(self, ours: list[int], theirs: list[int]) -> bool:
        fewer = min(sum(self._uses[form] for form in set(forms)) for forms in (ours, theirs))
        return fewer <= _FEW_MENTIONS or self._supported(ours, theirs) >= _ALIAS_SHARE * fewer

    def _supported(self, ours: list[int], theirs: list[int]) -> float:
        return sum(self._support.get((one, other), 0) for one in ours for other in set(theirs))

    def _stand_apart(self, one: int, other: int) -> bool:
        # A thing may be named twice in a breath, as a part and as the whole.
        once = 1 if self._forms[one].is_person or self._forms[other].is_person else 2
        least = max(once, _SIDE_BY_SIDE_SHARE * min(self._uses[one], self._uses[other]))
        return (
            self._meetings.get((one, other), 0) >= least
            or self._gender[one] * self._gender[other] < 0
            or must_differ(self._forms[one], self._forms[other])
        )

    def _settle(self) -> None:
        """The fullest forms first, then given names: "Mrs Lee" can be told from Ann Lee only once "Ann",
        who stands beside her, is known to be Ann Lee."""
        people = [
            n
            for n, form in enumerate(self._forms)
            if form.is_person and not self._is_title(n) and n not in self._namesakes
        ]
        given = {self._forms[n].words[0] for n in people if len(self._forms[n].words) > 1}

        def turn(number: int) -> tuple[int, ...]:
            form = self._forms[number]
            is_short = len(form.words) == 1
            return is_short, is_short and form.words[0] not in given, -bool(form.title), -self._uses[number]

        index: NameIndex[int] = NameIndex()
        for number in sorted(people, key=turn):
            known = index.bearers(self._forms[number])
            chosen = self._choose(number, [character for character in known if self._fits(number, character)])
            if chosen is not None:
                self._enter(number, chosen)
                index.add(self._forms[number], chosen)

    def _fits(self, number: int, character: int) -> bool:
        """Ann Lee and Ann Ray are two, though "Ann" may be either."""
        form = self._forms[number]
        return not any(
            self._stand_apart(number, other)
            or (
                min(len(form.words), len(self._forms[other].words)) > 1
                and not may_be_one(form, self._forms[other])
            )
            for other in self._characters[character].forms
        )

    def _choose(self, number: int, fitting: list[int]) -> int | None:
        """A character, which may be new, or None to leave the form open."""
        if len(fitting) == 1:
            return fitting[0]
        form = self._forms[number]
        if fitting:
            sizes = np.array([self._characters[character].size for character in fitting])
            support = np.array([self._supported([number], self._characters[c].forms) for c in fitting])
            support = support + sizes / sizes.sum()
            if (form.title or len(form.words) > 1) and support.max() > _CLEAR_LEAD * support.sum():
                return fitting[int(support.argmax())]
            if not form.title or self._uses[number] <= _FEW_MENTIONS:
                self.options[number] = fitting
                return None
        self._characters.append(_Character())
        return len(self._characters) - 1

    def _enter(self, number: int, chosen: int) -> None:
        character = self._characters[chosen]
        character.forms.append(number)
        character.gender = character.gender or self._gender[number]
        character.size += self._uses[number]
        self.character[number] = chosen


def _genders(discourse: Discourse, scored: Scored, form: Ints, forms: list[Name]) -> list[int]:
    """By the title, or else by the pronouns that take a form up, with its usual gender as one more vote."""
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


def _meetings(discourse: Discourse, form: Ints) -> defaultdict[tuple[int, int], float]:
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
    return _totals(
        form[a], form[b], np.where(syntax.clause[head[a]] == syntax.clause[head[b]], 1, _IN_ONE_SENTENCE)
    )


def _are_officials(forms: list[Name]) -> list[bool]:
    return [form.title in OFFICES and len(form.words) == 1 for form in forms]


def _meetings_by_pronoun(
    discourse: Discourse, scored: Scored, form: Ints, forms: list[Name]
) -> defaultdict[tuple[int, int], float]:
    """After "Ann Lee", neither "her mother, Judge Lee" nor "her lawyer advised Judge Lee" means Ann."""
    syntax, head = discourse.syntax, discourse.head
    sure = scored.only((scored.probability > 0.5) & discourse.is_pronoun[scored.pairs.anaphor]).pairs
    meant = np.full(discourse.size + 1, -1)
    meant[sure.anaphor] = form[sure.antecedent]
    officials = np.flatnonzero(np.array([*_are_officials(forms), False])[form])
    subject = discourse.mention_at[syntax.subject[syntax.clause[head[officials]]]]
    is_object = (subject >= 0) & syntax.has_label("dobj dative pobj")[head[officials]]
    others = np.where(is_object, discourse.possessor[subject], discourse.possessor[officials])
    return _totals(form[officials], meant[others], np.ones(len(officials)))


def _totals(one: Ints, other: Ints, weights: np.ndarray) -> defaultdict[tuple[int, int], float]:
    """For each two different forms, in both orders."""
    totals: defaultdict[tuple[int, int], float] = defaultdict(float)
    keep = (one >= 0) & (other >= 0) & (one != other)
    for first, second, weight in zip(
        one[keep].tolist(), other[keep].tolist(), weights[keep].tolist(), strict=True
    ):
        totals[first, second] += weight
        totals[second, first] += weight
    return totals
