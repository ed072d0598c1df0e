"""The named chains of one document: the name that each goes by, and what the text shows of its bearer."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from corefine import names
from corefine.catalogue.spellings import Name, read_name
from corefine.catalogue.store import MAX_ALIASES
from corefine.lexicon.titles import LEGAL_FORMS
from corefine.names.words import acronyms

Row = dict[str, Any]

WEAK_LINK = 0.5
TRAITS = (
    "mentions", "pronouns", "he_or_she", "listed", "titled", "the", "a", "plural", "possessive",
    "whole_mention", "opens_sentence", "opens_line", "ends_line", "capital_before", "capital_after",
    "also_a_noun",
)  # fmt: skip
"""The first three are counts, and the rest shares. `listed` is a link from the user's list of names."""

_MAX_NAME_CHARS = 120
_MENTIONS_LOOKED_AT = 3
_MAX_DESCRIPTIONS = 6
_LONGEST_ACRONYM = 5
_NO_PART_OF_A_NAME = re.compile(r"""^(?:(?:an?|his|her|its|their|our|my|your) |["“‘](?=[^"”’]*$))""")
_ADDRESS = re.compile(r"\w@\w|://")
_SIGNS = {"masculine": 1, "feminine": -1}
_GENDER_MARKS = {1: "m", -1: "f"}


@dataclass(slots=True)
class Bearer:
    entity_id: int
    semantic_class: str
    n_mentions: int
    name: Name
    aliases: list[Name]
    """The spellings that may be `name`, and that no weak link brought."""
    linked: list[str]
    """The words of the unlike names to which the chain has a strong link."""
    pronoun_gender: float
    """The summed scores of the links of *he*, less those of *she*."""
    traits: list[float]
    descriptions: list[str]
    fuller: str = ""
    """The words of the one name in the document that this may be short for."""

    @property
    def is_plural(self) -> bool:
        return self.traits[TRAITS.index("plural")] > 0


def read_bearer(entity: Row, chain: list[Row], text: str, nouns: set[str]) -> Bearer | None:
    """`nouns` are the heads that the document has in lower case."""
    is_person = entity["semantic_class"] == "person"
    spelled = {
        spelling: name
        for spelling in (entity["name"], *entity["aliases"][:MAX_ALIASES])
        if len(spelling) <= _MAX_NAME_CHARS
        and _may_be_a_name(name := read_name(_NO_PART_OF_A_NAME.sub("", spelling), is_person))
    }
    if not spelled:
        return None
    firm = _firmly_linked(list(spelled), chain) if len(spelled) > 1 else spelled
    trusted = [name for spelling, name in spelled.items() if spelling in firm]
    name = _main_name(trusted, entity["semantic_class"])
    listed = any(mention["method"] == "names" for mention in chain)
    is_corrected = any(mention["method"] == "correction" and mention["kind"] == "name" for mention in chain)
    aliases = [
        other
        for other in spelled.values()
        if other.key == name.key
        or (other in trusted and (listed or is_corrected or _is_alias(other, name, entity["semantic_class"])))
    ]
    pronouns = [mention for mention in chain if mention["kind"] == "pronoun"]
    signs = [_SIGNS[m["gender"]] * (m["score"] or 0) for m in pronouns if m["gender"] in _SIGNS]
    titles = [title for alias in aliases for title in alias.parts.titles]
    heads = [mention["head"].lower() for mention in chain if mention["kind"] == "nominal"]
    named = [mention for mention in chain if mention["kind"] == "name"][:_MENTIONS_LOOKED_AT]
    settings = [_setting(mention, name.spelling, text) for mention in named]
    shares = settings[0] if len(named) == 1 else [sum(c) / len(named) for c in zip(*settings, strict=True)]
    return Bearer(
        entity["entity_id"],
        entity["semantic_class"],
        len(chain),
        name,
        aliases,
        [words_of(other.parts) for other in trusted if other not in aliases],
        sum(signs),
        [len(chain), len(pronouns), len(signs), listed, bool(titles), *shares, name.key in nouns],
        list(dict.fromkeys(titles + heads))[:_MAX_DESCRIPTIONS],
    )


def words_of(parts: names.Name) -> str:
    return " ".join(parts.words)


def is_in_capitals(spelling: str) -> bool:
    """As an acronym is: "US" is not "Us"."""
    return spelling.isupper() and len(names.bare(spelling)) <= _LONGEST_ACRONYM


def note_fuller_names(bearers: list[Bearer]) -> None:
    """A surname or acronym that the linker left alone may still have its full name in the document."""
    # "Americans" is not short for "Irish Americans".
    full = [
        b.name.parts
        for b in bearers
        if len(b.name.parts.words) > 1 and not (b.name.parts.is_person and b.is_plural)
    ]
    by_word: defaultdict[str, dict[str, names.Name]] = defaultdict(dict)
    for parts in full:
        for word in (parts.words[0], parts.words[-1]) if parts.is_person else acronyms(parts.words):
            by_word[word].setdefault(words_of(parts), parts)
    for bearer in bearers:
        words = bearer.name.parts.words
        if len(words) == 1 and len(found := by_word.get(words[0], {})) == 1:
            [(fuller, parts)] = found.items()
            if bearer.name.parts.is_person if parts.is_person else is_in_capitals(bearer.name.spelling):
                bearer.fuller = fuller


def form_of(name: Name, gender: int, fuller: str, is_plural: bool = False) -> str:
    """Bearers with one form are judged together. The parser's class counts only for one singular word."""
    parts, mark = name.parts, _GENDER_MARKS.get(gender, "")
    words = [*parts.words, parts.generation] if parts.generation else parts.words
    if len(parts.words) > 1:
        return f"{' '.join(words)}|{mark}|"
    if parts.title:
        return f"{' '.join([parts.title, *words])}|{mark}|{fuller}"
    mark = mark or ("p" if parts.is_person and not is_plural else "t")
    return f"{' '.join(words)}|{mark.upper() if is_in_capitals(name.spelling) else mark}|{fuller}"


def _may_be_a_name(name: Name) -> bool:
    """Not "Vice President", "LLC" or an address. The trees judge the rest."""
    parts = name.parts
    if len(name.key) < 2 or _ADDRESS.search(name.spelling):
        return False
    if parts.is_person and parts.is_only_a_title:
        return name.is_surname
    return not LEGAL_FORMS.issuperset(parts.words)


def _firmly_linked(spellings: list[str], chain: list[Row]) -> set[str]:
    """The commonest spelling, and those that reach it by no weak link."""
    longest_first = sorted(spellings, key=len, reverse=True)
    uses: Counter[str] = Counter()
    groups = {spelling: {spelling} for spelling in spellings}
    # For each mention, the last spelling that strong links lead back to.
    reached: dict[int, str | None] = {}
    for mention in chain:
        before = reached.get(mention["antecedent_id"]) if (mention["score"] or 0) >= WEAK_LINK else None
        own = None
        if mention["kind"] == "name":
            written = " ".join(mention["text"].split())
            own = next((one for one in longest_first if one in written and mention["head"] in one), None)
        if own:
            uses[own] += 1
            if before and before not in groups[own]:
                joined = groups[own] | groups[before]
                groups.update(dict.fromkeys(joined, joined))
        reached[mention["mention_id"]] = own or before
    # A name that no mention spells comes from the user's list.
    unspelled = {spellings[0]} - uses.keys()
    return unspelled | max(groups.values(), key=lambda group: sum(uses[spelling] for spelling in group))


def _main_name(trusted: list[Name], semantic_class: str) -> Name:
    """The chain's own name, unless that is one word and the chain has more of it."""
    main = trusted[0]
    for other in trusted[1:]:
        if len(main.parts.words) > 1:
            break
        is_fuller = len(other.parts.words) > 1 or (other.parts.title and not main.parts.title)
        if is_fuller and _is_alias(main, other, semantic_class):
            main = other
    return main


def _is_alias(one: Name, other: Name, semantic_class: str) -> bool:
    if semantic_class == "place":
        # Harvard is Harvard University, but Mexico is not Mexico City.
        return names.is_acronym(one.parts, other.parts) or names.is_acronym(other.parts, one.parts)
    return names.may_be_one(one.parts, other.parts)


def _setting(mention: Row, spelling: str, text: str) -> list[float]:
    """The traits from `the` to `capital_after`."""
    written = mention["text"]
    at = written.find(spelling)
    start = mention["start"] + max(at, 0)
    end = start + len(spelling if at >= 0 else written)
    before, after = text[max(start - 20, 0) : start].rstrip(" "), text[end : end + 3].lstrip(" ")
    last_word = before.rpartition(" ")[2]
    opens_line = not before or before[-1] in "\r\n"
    return [
        last_word in ("the", "The"),
        last_word in ("a", "an", "A", "An"),
        mention["number"] == "plural",
        after[:2] in ("'s", "’s"),
        written == spelling,
        opens_line or before[-1] in '.!?:"“',
        opens_line,
        not after or after[0] in "\r\n",
        last_word.isalpha() and last_word[0].isupper() and last_word != "The",
        after[:1].isupper(),
    ]
