"""A proper name as a text would say it a second time: with its article, and in its number."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from corefine.entities.short_forms import has_article, name_tokens, spelling
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import PRONOUNS
from corefine.names import bare
from corefine.parse.syntax import Syntax
from corefine.parse.tags import PLURAL_TAGS
from corefine.rewrite.chains import Chains
from corefine.rewrite.forms import (
    AGENTS,
    MODIFIERS,
    OFFICES,
    Phrase,
    ends_like_plural,
    personal_name,
    possessive_of,
)
from corefine.rewrite.usual_names import UsualNames
from corefine.rewrite.verbs import agreeing_number


class Names:
    def __init__(self, chains: Chains) -> None:
        self._chains, self._syntax = chains, chains.syntax
        self._usual = UsualNames(chains.resolution)

    def phrase(self, source: int, target: int) -> Phrase | None:
        chains, syntax = self._chains, self._syntax
        wanted = chains.markables[target]
        markable, name = chains.markables[source], chains.spellings[source]
        last, semantic_class = name_tokens(syntax, markable)[-1], chains.class_of(source)
        is_adjective = syntax.labels[markable.head] in MODIFIERS and (
            syntax.tags[last] == "JJ" or name.islower()
        )
        is_word = name.startswith("Dear ") or (name.lower() in PRONOUNS and not name.isupper())
        if len(bare(name)) < 2 or is_adjective or is_word:
            return None
        if name in (usual := self._usual.of(int(chains.entity[source]))).strays:
            name = usual.usual
        usage = self._usage[chains.entity[source], name]
        article = self._takes_article(source, last, usage)
        looks_plural = self._looks_plural(source, last, article)
        if semantic_class == "person" and not markable.listed_name:
            name = self._personal(name, last)
        if article and not name.lower().startswith("the "):
            name = f"the {name}"
        if chains.is_defined[target]:
            # A party is one body, as in "Halden Foods sells", but not in "the Tenants agree".
            number = "plural" if looks_plural and article else "singular"
        elif wanted.number == "plural" and _is_one_of_several(syntax, markable, last, looks_plural):
            return None
        else:
            number = self._number(source, wanted, usage, looks_plural, article)
        possessive = possessive_of(name, looks_plural, chains.apostrophe)
        return Phrase(name, possessive, number == "plural", either_number=not number)

    def _number(
        self, source: int, wanted: Markable, usage: Counter[str], looks_plural: bool, article: bool
    ) -> str:
        """That of the verbs that the name takes in place of `wanted`, or "" if the text does not tell."""
        semantic_class = self._chains.class_of(source)
        may_be_plural = looks_plural and usage["singular"] <= usage["plural"]
        if wanted.number == "unknown" and may_be_plural and article:
            return "plural"
        if wanted.number != "plural":
            is_open = usage["plural"] > 0 or (article and semantic_class != "place")
            return "" if may_be_plural and is_open else "singular"
        # The author's own "they are" stands, unless the name is surely singular: so does "Arsenal are".
        is_thing = semantic_class not in (*AGENTS, "unknown")
        if may_be_plural or is_thing or usage["plural"] > usage["singular"]:
            return "plural"
        is_people = semantic_class == "person" and article
        return "singular" if usage["singular"] or not (is_people or semantic_class == "unknown") else ""

    def _takes_article(self, source: int, last: int, usage: Counter[str]) -> bool:
        chains, syntax = self._chains, self._syntax
        markable, name = chains.markables[source], chains.spellings[source].lower()
        if _is_nickname(syntax, markable):
            return usage["article"] > usage["bare"]
        if has_article(syntax, markable) or usage["article"] > usage["bare"] or name in self._roles:
            return True
        if chains.class_of(source) in AGENTS and syntax.name_types[last] != "NORP":
            return OFFICES.issuperset(name.split())
        # "this fine Chromebook" comes back as "the Chromebook", and "a stern Republican" as "the Republican".
        return markable.apposition < 0 and syntax.child(last, ("det",)) >= 0

    def _looks_plural(self, source: int, last: int, article: bool) -> bool:
        """As do "the Beatles", "Halden Foods" and "the Spanish", but not "James" or "an Italian"."""
        chains, syntax = self._chains, self._syntax
        name = chains.spellings[source].lower()
        is_people = syntax.tags[last] == "NNPS" and syntax.name_types[last] != "PERSON"
        if is_people or (syntax.name_types[last] == "NORP" and name.endswith("s")):
            return True
        if chains.is_he_or_she[source]:
            return False
        if chains.class_of(source) == "person":
            if (article or syntax.name_types[last] == "NORP") and name.endswith(("sh", "ch", "ese")):
                return True
            if chains.markables[source].gender in ("masculine", "feminine") and not article:
                return False
        return ends_like_plural(name) or syntax.tags[last] in PLURAL_TAGS

    def _personal(self, name: str, last: int) -> str:
        suffix = last + 1 + (self._syntax.words[last + 1] == ",")
        has_suffix = bare(self._syntax.lowers[suffix]) in ("jr", "sr")
        return personal_name(name) + (f" {spelling(self._syntax, suffix)}" if has_suffix else "")

    @cached_property
    def _roles(self) -> set[str]:
        """Labels such as "Interviewer", which need an article in a sentence."""
        chains = self._chains
        heads = {plate.head for plate in chains.voices.nameplates if plate.is_role}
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
            if name and syntax.labels[markable.head] not in MODIFIERS and not _is_nickname(syntax, markable):
                counts = usage[entity, name]
                counts["article" if has_article(syntax, markable) else "bare"] += 1
                counts[agreeing_number(syntax, markable.head)] += 1
        return usage


def _is_nickname(syntax: Syntax, markable: Markable) -> bool:
    """As "the Captain" is of a listed Tessa Quill. Unlike "the FBI", it shows nothing of the name's use."""
    word = syntax.words[markable.name_tokens[1] - 1]
    return bool(markable.listed_name) and not (word.isupper() or word.lower() in markable.listed_name.lower())


def _is_one_of_several(syntax: Syntax, markable: Markable, last: int, looks_plural: bool) -> bool:
    """As "Moreno" is in "Moreno and colleagues", "Lee & Moreno" and "two authors, Moreno among them"."""
    if markable.apposition > markable.head and markable.number == "plural" and not looks_plural:
        return True
    first = markable.name_tokens[0]
    is_joined = "conj" in (syntax.labels[last], syntax.labels[markable.head]) or (
        max(syntax.child(last, ("conj",)), syntax.child(markable.head, ("conj",))) > last
    )
    stands_by_and = {syntax.lowers[first - 1], syntax.lowers[last + 1]} & {"and", "&"}
    is_person = markable.semantic_class == "person" and not looks_plural
    return is_person and bool(is_joined or stands_by_and)
