"""From the probabilities of candidate antecedents to chains."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.aliases import stated_aliases
from corefine.link.characters import Characters
from corefine.link.codes import CLASS_CODES, Number
from corefine.link.declared import declared_entities
from corefine.link.discourse import Discourse
from corefine.link.links import Link
from corefine.link.pairs import Scored
from corefine.numeric.columns import Ints, among

EAGERNESS = 1.6
"""Where singletons do not count, F1 is highest if a link is made at somewhat less than even odds."""
# The models learned from short documents. Past this many tokens, a name that has stood before joins that
# chain on less evidence than they ask, so that the chains of a long text stay whole.
_OUT_OF_SIGHT = 400
_SEVERAL = word_set("both all each two three")


@dataclass(slots=True)
class _Chain:
    """What no later mention may contradict. Each fact is 0 until a member settles it."""

    gender: int
    number: int
    listed_name: int
    as_date: int
    """1 for the day and -1 for the man, where a text has both a Friday and a man called Friday."""
    forms: dict[int, None]
    """The forms of its names."""

    def admits(self, other: "_Chain") -> bool:
        other_name = self.listed_name and other.listed_name and self.listed_name != other.listed_name
        clash = min(self.gender * other.gender, self.number * other.number, self.as_date * other.as_date)
        return not (clash < 0 or other_name)

    def absorb(self, other: "_Chain") -> None:
        self.gender, self.number = self.gender or other.gender, self.number or other.number
        self.listed_name, self.as_date = self.listed_name or other.listed_name, self.as_date or other.as_date
        if not other.forms.keys() <= self.forms.keys():
            # A new dict, since chains without names share one.
            self.forms = self.forms | other.forms


def decode(discourse: Discourse, scored: Scored, characters: Characters) -> list[Link | None]:
    """Each mention joins the chain whose members are most probable together, if that, times EAGERNESS, is
    more probable than having no antecedent. So one wrong link moves one mention and the
    pronouns that follow it. A name joins the chain of its character, whatever stands near it."""
    # Only a model that learned from singletons has this trait.
    eagerness = 1.0 if "is_mention" in discourse.traits else EAGERNESS
    scored = scored.only(np.lexsort((-scored.probability, scored.pairs.anaphor)))
    pairs = scored.pairs
    antecedents, probabilities = pairs.antecedent.data, scored.probability.data
    needed = ((1 - np.bincount(pairs.anaphor, scored.probability, discourse.size)) / eagerness).tolist()
    bounds = pairs.anaphor.searchsorted(np.arange(discourse.size + 1)).tolist()
    chains, barred = _single_chains(discourse, characters), _barred_antecedents(discourse)
    forms, plain, places = characters.form.tolist(), characters.is_plain.tolist(), discourse.first.tolist()
    keys = _keys(discourse, characters)
    latest_of_key: dict[Hashable, int] = {}
    latest_of_form: dict[int, int] = {}
    links: list[Link | None] = [None] * discourse.size

    def likeliest(anaphor: int, totals: Iterable[list]) -> int:
        own, form = chains[anaphor], forms[anaphor]
        for total, antecedent in sorted(totals, reverse=True):
            chain = chains[antecedent]
            if total <= needed[anaphor]:
                break
            is_barred = barred[anaphor] >= 0 and chains[barred[anaphor]] is chain
            fits_names = form < 0 or characters.may_join(form, chain.forms, forms[antecedent] >= 0)
            if chain.admits(own) and fits_names and not is_barred:
                return antecedent
        earlier = latest_of_form.get(form, -1)
        is_far = places[anaphor] - places[earlier] > _OUT_OF_SIGHT
        return earlier if plain[anaphor] and (is_far or form in characters.options) else -1

    for anaphor, (start, stop) in enumerate(pairwise(bounds)):
        own, key = chains[anaphor], keys[anaphor]
        if start == stop and key is None and not plain[anaphor]:
            continue
        totals: dict[int, list] = {}
        for place in range(start, stop):
            antecedent = antecedents[place]
            totals.setdefault(id(chains[antecedent]), [0.0, antecedent])[0] += probabilities[place]
        chosen = latest_of_key.get(key, -1)
        if chosen >= 0 and own.listed_name:
            links[anaphor] = Link(chosen, 1.0, "names")
        elif chosen >= 0 or (chosen := likeliest(anaphor, totals.values())) >= 0:
            total, antecedent = totals.get(id(chains[chosen]), (0.0, chosen))
            links[anaphor] = Link(antecedent, min(total, 1.0), "model")
        if chosen >= 0:
            chains[anaphor] = chains[chosen]
            chains[anaphor].absorb(own)
        if key is not None:
            latest_of_key[key] = anaphor
        if plain[anaphor]:
            latest_of_form[forms[anaphor]] = anaphor
    _join_returning(links, chains, characters, places)
    return links


def _join_returning(
    links: list[Link | None], chains: list[_Chain], characters: Characters, places: list[int]
) -> None:
    """Join the chains that one name or role started twice. A name that follows a fresh description ("The
    city ... Paris") starts a second chain, which every later mention prefers for being nearer. And when "the
    cook" comes back chapters later, the models cannot see her first chain."""
    members: dict[int, list[int]] = {}
    for mention, chain in enumerate(chains):
        members.setdefault(id(chain), []).append(mention)
    roles = characters.role.tolist()
    holders: dict[Hashable, list[int]] = {}
    for mentions in members.values():
        chain, first, holder = chains[mentions[0]], mentions[0], mentions
        keys: list[Hashable]
        if chain.forms:
            keys = [form for form in chain.forms if len(mentions) > 1 and characters.names_one_thing(form)]
        else:
            nouns = [roles[mention] for mention in mentions if roles[mention] >= 0]
            keys = [("role", mode(nouns))] if nouns else []
        for others in (holders[key] for key in keys if key in holders):
            earlier, last = chains[others[0]], others[bisect_left(others, first) - 1]
            is_due = bool(chain.forms) or places[first] - places[last] > _OUT_OF_SIGHT
            fits_names = all(characters.may_join(form, earlier.forms, False) for form in chain.forms)
            if is_due and fits_names and earlier.admits(chain):
                links[first], holder = Link(last, 0.0, "model"), others
                earlier.absorb(chain)
                break
        for key in keys:
            holders.setdefault(key, holder)


def _barred_antecedents(discourse: Discourse) -> list[int]:
    """In "she trusts her", *her* is not the subject. A subject that is only understood is too often
    mistaken to bar anything."""
    head, subject = discourse.syntax.head, discourse.coargument
    free = discourse.is_pronoun & ~discourse.is_participant & (discourse.traits["reflexive"] == 0)
    is_barred = free & (head[subject] == head[discourse.head])
    return np.where(is_barred, discourse.mention_at[subject], -1).tolist()


def _keys(discourse: Discourse, characters: Characters) -> list[Hashable]:
    """Mentions with one key are one entity: by the user's list, by the text's own words, or by character."""
    bearers = np.array([*characters.character, -1])[
        np.where(characters.is_plain, characters.form, -1)
    ].tolist()
    keys: list[Hashable] = [
        markable.listed_name or (bearer if bearer >= 0 else None)
        for markable, bearer in zip(discourse.markables, bearers, strict=True)
    ]
    renamed: dict[Hashable, Hashable] = {}
    for first, *others in declared_entities(discourse):
        key = keys[first] if keys[first] is not None else ("declared", first)
        for mention in (first, *others):
            keys[mention] = discourse.markables[mention].listed_name or key
    for owner, *uses in stated_aliases(discourse, characters.form):
        key = keys[owner] = keys[owner] if keys[owner] is not None else ("declared", owner)
        for use in uses:
            # The other forms of the alias come along.
            if isinstance(keys[use], int):
                renamed[keys[use]] = renamed.get(key, key)
            keys[use] = key
    return [renamed.get(key, key) for key in keys]


def _single_chains(discourse: Discourse, characters: Characters) -> list[_Chain]:
    words, he_or_she = discourse.words, discourse.is_pronoun & (discourse.gender != 0)
    # A name only suggests a gender; a pronoun, a noun such as *widow* or a whole book states it.
    is_stated = (words.name == 0) | (words.listed_name > 0)
    gender = np.where(
        is_stated, discourse.gender, np.array([*characters.settled_genders(), 0])[characters.form]
    )
    singular = discourse.traits["number"] == Number.SINGULAR
    one_person = he_or_she | (discourse.is_person & (words.name > 0) & singular)
    # *They* alone may be one person; "they both" may not.
    several = discourse.is_pronoun & discourse.syntax.has_word(_SEVERAL)[discourse.stop]
    several &= discourse.traits["number"] == Number.PLURAL
    nameless: dict[int, None] = {}
    forms = ({form: None} if form >= 0 else nameless for form in characters.form.tolist())
    facts = (gender, 1 * several - one_person, words.listed_name, _as_date(discourse))
    return [_Chain(*settled) for settled in zip(*(fact.tolist() for fact in facts), forms, strict=True)]


def _as_date(discourse: Discourse) -> Ints:
    word = discourse.word[discourse.head]
    is_date, is_named = (
        discourse.traits["class"] == CLASS_CODES["date"],
        discourse.is_person & (discourse.words.name > 0),
    )
    both = set(word[is_date].tolist()).intersection(word[is_named].tolist())
    return among(word, list(both)) * (1 * is_date - is_named)
