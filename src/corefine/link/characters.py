"""Settle a document's names as a whole, before any pronoun can bridge two of them.

Each form of a person's name goes to one character, or stays open between several, as "Lee" does in a text
about Ann Lee and Tom Lee. The decoder gives each character one chain.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from corefine.lexicon.titles import COURTESIES, OFFICES
from corefine.link.discourse import Discourse
from corefine.link.name_evidence import NARRATOR, answers, genders, meetings, told_apart, totals_of
from corefine.link.name_forms import name_forms, plain_uses, whole_uses
from corefine.link.pairs import Scored
from corefine.link.roles import has_definite_article, role_nouns
from corefine.names import NameIndex, may_be_one, must_differ
from corefine.numeric.columns import Flags

_SIDE_BY_SIDE_SHARE = 0.04
_CLEAR_LEAD, _ONE_LINK = 0.7, 0.5
# Two names with no word in common join on one link only if that can cost few mentions.
_FEW_MENTIONS, _ALIAS_SHARE = 2, 0.3
# Nothing has more names than this, and the limit keeps the cost of a join constant.
_MOST_FORMS = 50
_FREQUENT, _MANY_MENTIONS = 6, 20
_MOSTLY_QUOTED, _LEAST_ANSWERS = 0.75, 2
# "Sir Hugh" and "Dame Edith" have given names.
_BEFORE_SURNAMES = (COURTESIES | OFFICES) - {"sir", "dame"}


@dataclass
class _Character:
    forms: list[int] = field(default_factory=list)
    gender: int = 0
    size: int = 0


class Characters:
    def __init__(self, discourse: Discourse, scored: Scored) -> None:
        self._forms, self.form, self._namesakes, is_doubtful = name_forms(discourse)
        self._uses = self._count(self.form >= 0)
        self._gender = genders(discourse, scored, self.form, self._forms)
        self._support = totals_of(
            self.form[scored.pairs.anaphor], self.form[scored.pairs.antecedent], scored.probability
        )
        self._meetings = meetings(discourse, scored, self.form, self._forms)
        self._told_apart = told_apart(discourse, self.form, self._forms)
        self._lone_uses: Counter[str] = Counter()
        for form, uses in zip(self._forms, self._uses, strict=True):
            if form.is_person and len(form.words) == 1:
                self._lone_uses[form.words[0]] += uses
        self._characters: list[_Character] = []
        self.character = [-1] * len(self._forms)
        """The character of each form; -1 for a form that stays open or is no person's."""
        self.options: dict[int, list[int]] = {}
        """The characters that an open form may stand for."""
        self._settle()
        is_definite = has_definite_article(discourse)
        self._settle_titles(self._count(is_definite))
        self._join_called(answers(discourse, scored, self.form), self._count(discourse.quotation >= 0))
        self.is_plain = self._plain_uses(discourse, is_definite) & ~is_doubtful
        """The mentions that surely stand for the bearer of their name."""
        self.role = role_nouns(discourse)
        """For each mention such as "the cook", if the text has one cook, the number of its noun; else -1."""

    def _count(self, mentions: Flags) -> list[int]:
        """Of each form."""
        return np.bincount(self.form[mentions] + 1, minlength=len(self._forms) + 1)[1:].tolist()

    def _plain_uses(self, discourse: Discourse, is_definite: Flags) -> Flags:
        """The name of a main character means that character, even where the models doubt that it refers."""
        sizes = np.array([*(character.size for character in self._characters), 0])[[*self.character, -1]]
        is_role = np.array([*map(self._is_title, range(len(self._forms))), False]) & (sizes > 0)
        is_plain = plain_uses(discourse) | (whole_uses(discourse) & (sizes >= _MANY_MENTIONS)[self.form])
        return (self.form >= 0) & is_plain & (is_definite | ~is_role[self.form])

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
                or (self._is_title(form) and ours < 0)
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
            or (one, other) in self._told_apart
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
            fitting = [c for c in known if self._fits(number, c) and not self._is_mere_likeness(number, c)]
            chosen = self._choose(number, fitting)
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

    def _is_mere_likeness(self, number: int, character: int) -> bool:
        """Bill may be William Vane, but he is a bare William only if the links say so."""
        forms, words = self._characters[character].forms, self._forms[number].words
        has_other_word = all(len(self._forms[n].words) == 1 and self._forms[n].words != words for n in forms)
        return len(words) == 1 and has_other_word and self._supported([number], forms) < _ONE_LINK

    def _choose(self, number: int, fitting: list[int]) -> int | None:
        """A character, which may be new, or None to leave the form open."""
        fitting = [c for c in fitting if not self._keeps_her_title(c, number)] or fitting
        if len(fitting) == 1:
            return fitting[0]
        form = self._forms[number]
        if fitting and (main := self._main_bearer(number, fitting)) is not None:
            return main
        if fitting:
            sizes = np.array([self._characters[character].size for character in fitting])
            support = np.array([self._supported([number], self._characters[c].forms) for c in fitting])
            support = support + sizes / sizes.sum()
            if (form.title or len(form.words) > 1) and support.max() > _CLEAR_LEAD * support.sum():
                return fitting[int(support.argmax())]
            if not form.title or self._uses[number] <= _FEW_MENTIONS:
                self.options[number] = fitting
                return None
        return self._new_character()

    def _keeps_her_title(self, character: int, number: int) -> bool:
        """In a book that always says "Mrs Vane", a bare "Vane" is one of the men."""
        bare, forms = self._forms[number], self._characters[character].forms
        titled = sum(
            self._uses[n] for n in forms if self._forms[n].words == bare.words and self._forms[n].gender < 0
        )
        return not bare.title and titled >= max(_MANY_MENTIONS, 2 * self._uses[number])

    def _main_bearer(self, number: int, fitting: list[int]) -> int | None:
        """A given name that a book uses throughout is not shared with someone who is named in passing."""
        word, *others = self._forms[number].words
        named = [[self._forms[n].words for n in self._characters[character].forms] for character in fitting]
        is_surname = any(len(words) > 1 and words[-1] == word for forms in named for words in forms)
        if others or is_surname or self._lone_uses[word] < _MANY_MENTIONS:
            return None
        # Surnames are settled later, but they count already.
        surnames = ({words[-1] for words in forms} - {word} for forms in named)
        sizes = np.array([sum(self._lone_uses[surname] for surname in each) for each in surnames])
        sizes = sizes + [self._characters[character].size for character in fitting]
        return fitting[int(sizes.argmax())] if sizes.max() > _CLEAR_LEAD * sizes.sum() else None

    def _settle_titles(self, definite_uses: list[int]) -> None:
        """Where "the Admiral" is frequent, he is one man: Admiral Vane, if the links say so, or a character
        of his own. Among several admirals he stays open."""
        for number, form in enumerate(self._forms):
            if not (form.is_person and self._is_title(number) and definite_uses[number] >= _FREQUENT):
                continue
            fitting = [c for c in range(len(self._characters)) if self._fits(number, c)]
            bearers = [
                c
                for c in fitting
                if any(self._forms[n].title == form.words[-1] for n in self._characters[c].forms)
            ]
            support = {c: self._supported([number], self._characters[c].forms) for c in bearers or fitting}
            least = max(
                _ONE_LINK if bearers else _ALIAS_SHARE * self._uses[number],
                _CLEAR_LEAD * sum(support.values()),
            )
            if chosen := [c for c, total in support.items() if total > least]:
                self._enter(number, chosen[0])
            elif len(bearers) < 2:
                self._enter(number, self._new_character())

    def _join_called(self, answered: list[tuple[int, int]], quoted_uses: list[int]) -> None:
        """The others call "Mr Vane" a man whom the narrator calls Hugh. It is Hugh who answers."""
        votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for called, speaker in answered:
            if speaker == NARRATOR or self.character[speaker] >= 0:
                votes[self.character[called]][
                    speaker if speaker == NARRATOR else self.character[speaker]
                ] += 1
        votes.pop(-1, None)
        for called, speakers in votes.items():
            own = self._characters[called]
            if own.size < _FREQUENT or sum(quoted_uses[n] for n in own.forms) < _MOSTLY_QUOTED * own.size:
                continue
            possible = Counter(
                {c: n for c, n in speakers.items() if c < 0 or self._characters[c].gender * own.gender >= 0}
            )
            for other, n in possible.most_common(1):
                is_clear = n >= _LEAST_ANSWERS and n > possible.total() / 2
                if is_clear and other not in (NARRATOR, called) and self._may_be_called(other, called):
                    self._merge(called, other)

    def _may_be_called(self, character: int, called: int) -> bool:
        """One person has one surname, and one gender."""
        both = [self._characters[each] for each in (character, called)]
        have_surnames = all(
            any(
                self._forms[n].title in _BEFORE_SURNAMES or (self._forms[n].given and self._uses[n] > 1)
                for n in each.forms
            )
            for each in both
        )
        stand_apart = any(self._stand_apart(one, other) for one in both[0].forms for other in both[1].forms)
        return (
            bool(both[0].forms)
            and both[1].gender in (0, both[0].gender)
            and not (have_surnames or stand_apart)
        )

    def _merge(self, character: int, into: int) -> None:
        for number in self._characters[character].forms:
            self._enter(number, into)
        self._characters[character] = _Character()
        for options in self.options.values():
            options[:] = [into if option == character else option for option in options]

    def _new_character(self) -> int:
        self._characters.append(_Character())
        return len(self._characters) - 1

    def _enter(self, number: int, chosen: int) -> None:
        character = self._characters[chosen]
        character.forms.append(number)
        character.gender = character.gender or self._gender[number]
        character.size += self._uses[number]
        self.character[number] = chosen
