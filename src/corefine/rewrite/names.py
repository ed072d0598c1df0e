"""A proper name as a text would say it a second time: with its article, and in its number."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from corefine.entities.short_forms import has_article, name_tokens, spelling
from corefine.lexicon.titles import GENDERED_TITLES, SAINTS, TITLES
from corefine.mentions.markable import Markable
from corefine.mentions.names import bare
from corefine.mentions.pronouns import PRONOUNS
from corefine.parse.tags import PLURAL_TAGS
from corefine.rewrite.chains import Chains
from corefine.rewrite.forms import AGENTS, MODIFIERS, Phrase, possessive_of
from corefine.rewrite.verbs import agreeing_number

_OFFICES = TITLES - GENDERED_TITLES - SAINTS
_MAX_INITIALS = 3


class Names:
    def __init__(self, chains: Chains) -> None:
        self._chains, self._syntax = chains, chains.syntax

    def phrase(self, source: int, wanted: Markable) -> Phrase | None:
        chains, syntax = self._chains, self._syntax
        markable, name = chains.markables[source], chains.spellings[source]
        last, semantic_class = name_tokens(syntax, markable)[-1], chains.class_of(source)
        is_adjective = syntax.labels[markable.head] in MODIFIERS and (
            syntax.tags[last] == "JJ" or name.islower()
        )
        is_word = name.startswith("Dear ") or (name.lower() in PRONOUNS and not name.isupper())
        if len(bare(name)) < 2 or is_adjective or is_word:
            return None
        usage = self._usage[chains.entity[source], name]
        article = self._takes_article(source, last, usage)
        looks_plural = self._looks_plural(source, last, article)
        may_be_plural = looks_plural and usage["singular"] <= usage["plural"]
        # A thing that the author calls *they* is plural, whatever its name looks like.
        plural = wanted.number != "singular" and (may_be_plural or semantic_class not in (*AGENTS, "unknown"))
        either = (
            may_be_plural and not plural and (usage["plural"] > 0 or (article and semantic_class != "place"))
        )
        if semantic_class == "person" and not markable.listed_name:
            name = self._personal(name, markable, last)
        if article and not name.lower().startswith("the "):
            name = f"the {name}"
        return Phrase(name, possessive_of(name, looks_plural, chains.apostrophe), plural, either)

    def _takes_article(self, source: int, last: int, usage: Counter[str]) -> bool:
        chains, syntax = self._chains, self._syntax
        markable, name = chains.markables[source], chains.spellings[source].lower()
        if has_article(syntax, markable) or usage["article"] > usage["bare"] or name in self._roles:
            return True
        if chains.class_of(source) in AGENTS:
            return _OFFICES.issuperset(name.split())
        # "this fine Chromebook" comes back as "the Chromebook".
        return markable.apposition < 0 and syntax.child(last, ("det",)) >= 0

    def _looks_plural(self, source: int, last: int, article: bool) -> bool:
        """As do "the Beatles", "Halden Foods" and "the Spanish", but not "James" or "an Italian"."""
        chains, syntax = self._chains, self._syntax
        name = chains.spellings[source].lower()
        if chains.is_he_or_she[source]:
            return False
        if chains.class_of(source) == "person":
            if (article or syntax.name_types[last] == "NORP") and name.endswith(("sh", "ch", "ese")):
                return True
            if chains.markables[source].gender in ("masculine", "feminine") and not article:
                return False
        ends_in_s = name.endswith("s") and not name.endswith(("ss", "us", "is", "'s", "’s"))
        return ends_in_s or syntax.tags[last] in PLURAL_TAGS

    def _personal(self, name: str, markable: Markable, last: int) -> str:
        # The capitals of a speaker's label or a byline are no part of the name.
        words = (name.title() if name.isupper() and len(bare(name)) > _MAX_INITIALS else name).split()
        # "Senator Ann Lee" is "Ann Lee", but "Mrs John Lee" and "King Henry VIII" need their titles.
        while len(markable.name) > 1 and len(words) > 2 and bare(words[0].lower()) in _OFFICES:
            words.pop(0)
        suffix = last + 1 + (self._syntax.words[last + 1] == ",")
        if bare(self._syntax.lowers[suffix]) in ("jr", "sr"):
            words.append(spelling(self._syntax, suffix))
        return " ".join(words)

    @cached_property
    def _roles(self) -> set[str]:
        """Labels such as "Interviewer", which need an article in a sentence."""
        chains = self._chains
        heads = {turn.head for turn in chains.voices.turns if turn.is_role}
        labels = zip(chains.spellings, chains.head.tolist(), strict=True)
        return {label.lower() for label, head in labels if head in heads and label[-1:].isalpha()}

    @cached_property
    def _usage(self) -> Mapping[tuple[int, str], Counter[str]]:
        """How the text uses each name of each entity: with an article or bare, and with which verbs."""
        chains, syntax = self._chains, self._syntax
        usage: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for markable, entity, name in zip(
            chains.markables, chains.entity.tolist(), chains.spellings, strict=True
        ):
            if name and syntax.labels[markable.head] not in MODIFIERS:
                counts = usage[entity, name]
                counts["article" if has_article(syntax, markable) else "bare"] += 1
                counts[agreeing_number(syntax, markable.head)] += 1
        return usage
