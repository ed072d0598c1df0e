"""A proper name as a text would say it a second time: with its article, and in its number."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from corefine.entities.short_forms import has_article, name_tokens
from corefine.lexicon.name_words import is_occupation
from corefine.mentions.markable import Markable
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
        is_adjective = syntax.labels[markable.head] in MODIFIERS and name.islower()
        if len(bare(name)) < 2 or is_adjective or name.startswith("Dear "):
            return None
        if "@" in name:
            name = chains.resolution.entities[chains.entity[source]].name
        elif name in (usual := self._usual.of(int(chains.entity[source]))).strays:
            name = usual.usual
        usage = self._usage[chains.entity[source], name]
        article = self._takes_article(source, last, usage)
        looks_plural = self._looks_plural(source, last, article)
        if semantic_class == "person" and not markable.listed_name:
            name = personal_name(name)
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
        """As do "the Beatles" and "Halden Foods", but not "James" or "an Italian"."""
        chains, syntax = self._chains, self._syntax
        name = chains.spellings[source].lower()
        is_people = syntax.tags[last] == "NNPS" and syntax.name_types[last] != "PERSON"
        if is_people or (syntax.name_types[last] == "NORP" and name.endswith("s")):
            return True
        if chains.is_he_or_she[source]:
            return False
        is_gendered = chains.markables[source].gender in ("masculine", "feminine")
        if chains.class_of(source) == "person" and is_gendered and not article:
            return False
        return ends_like_plural(name) or syntax.tags[last] in PLURAL_TAGS

    @cached_property
    def _roles(self) -> set[str]:
        """Labels such as "Interviewer" and "PM", which need an article in a sentence. Where the speaker has
        another name, "Singer" may be a surname and "PM" initials."""
        chains, roles = self._chains, set()
        is_role = {plate.head: plate.is_role for plate in chains.voices.nameplates}
        for written, head, entity in zip(chains.spellings, chains.head.tolist(), chains.entity, strict=True):
            label, name = written.lower(), chains.resolution.entities[entity].name.lower()
            if head in is_role and label[-1:].isalpha():
                is_unnamed = name == label or OFFICES.issuperset(name.split())
                is_post = written == "PM" or (written[0].isupper() and is_occupation(label))
                if is_role[head] or (is_unnamed and is_post):
                    roles.add(label)
        return roles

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
    stands_by_and = {syntax.lowers[first - 1], syntax.lowers[last + 1]} & {"and", "&"}
    is_person = markable.semantic_class == "person" and not looks_plural
    return is_person and bool(stands_by_and)
