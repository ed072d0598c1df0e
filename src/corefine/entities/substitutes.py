"""The phrase that stands in for the pronouns of an entity."""

from dataclasses import dataclass
from functools import cached_property

from corefine.entities.descriptions import definite_form, repeatable_tokens
from corefine.entities.naming import Naming
from corefine.entities.short_forms import has_article, name_tokens
from corefine.lexicon.titles import FEMININE_TITLES, MASCULINE_TITLES, SAINTS, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.mentions.names import bare
from corefine.mentions.pronouns import Person
from corefine.parse.syntax import Ints, Syntax
from corefine.parse.tags import PLURAL_TAGS
from corefine.speakers.speech import read_speech

_ALWAYS_POSSESSIVE = word_set(
    "my mine our ours your yours his hers its their theirs thy thine zirs hirs xyr xyrs"
)
_OFFICES = TITLES - MASCULINE_TITLES - FEMININE_TITLES - SAINTS
_MAX_NESTING = 2


@dataclass(frozen=True, slots=True)
class Substitute:
    text: str
    """As it would stand in the middle of a sentence."""
    possessive: str
    plural: bool
    of_speaker: bool = False
    """It holds a *my* or *your*, and so is true only in the mouth of the same speaker."""


def is_possessive(syntax: Syntax, pronoun: int) -> bool:
    word = syntax.lowers[pronoun]
    return word in _ALWAYS_POSSESSIVE or (
        word in ("her", "hir", "zir", "eir") and syntax.labels[pronoun] == "poss"
    )


def _without_office(name: str) -> str:
    """From "Senator Ann Lee" to "Ann Lee". "Mrs John Lee" and "King Henry VIII" need their titles."""
    words = name.split()
    while len(words) > 2 and bare(words[0].lower()) in _OFFICES:
        words.pop(0)
    return " ".join(words)


def _can_name(naming: Naming, pronoun: Markable) -> bool:
    """Not if the pronoun is at odds with the rest of its chain. A speaker or hearer needs a proper name."""
    source, is_person = naming.source, naming.semantic_class == "person"
    if source.pronoun or (pronoun.gender == "neuter" and is_person and source.name):
        return False
    if pronoun.number == "plural" and naming.is_he_or_she:
        return False
    if pronoun.person == Person.THIRD:
        return True
    if pronoun.number == "plural":
        return source.coordinated or (bool(source.name) and (source.number == "plural" or not is_person))
    return bool(source.name) and is_person


class Substitutes:
    def __init__(
        self, syntax: Syntax, pronouns: dict[int, tuple[Markable, int]], namings: list[Naming]
    ) -> None:
        """`pronouns` gives the mention and the entity at each token that is a pronoun."""
        self._syntax, self._pronouns, self._namings = syntax, pronouns, namings
        self._known: dict[tuple[int, int], Substitute | None] = {}
        text = syntax.parsed.text
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"

    def at(self, token: int, nesting: int = 0) -> Substitute | None:
        """What may stand for the pronoun at `token`, or None if nothing says the same."""
        markable, entity = self._pronouns[token]
        source = self._namings[entity].source
        if not _can_name(self._namings[entity], markable):
            return None
        if (entity, nesting) not in self._known:
            build = self._from_name if source.name else self._from_description
            self._known[entity, nesting] = build(entity, nesting)
        found = self._known[entity, nesting]
        if found is None or (markable.number == "singular" and found.plural and not source.name):
            return None
        if found.of_speaker and self._quotation[token] != self._quotation[source.head]:
            return None
        return found

    @cached_property
    def _quotation(self) -> Ints:
        return read_speech(self._syntax).quotation

    def _from_name(self, entity: int, _: int) -> Substitute | None:
        syntax, naming = self._syntax, self._namings[entity]
        source, name = naming.source, naming.name
        if len(bare(name)) < 2:
            return None
        last, article = name_tokens(syntax, source)[-1], has_article(syntax, source)
        is_person, is_nation = naming.semantic_class == "person", syntax.name_types[last] == "NORP"
        # "the Beatles", "Italians" and "the Spanish", but not "Halden Foods" or "an Italian".
        if syntax.tags[last] in PLURAL_TAGS:
            plural = article or is_nation
        else:
            plural = article and is_nation and name.endswith(("sh", "ch", "ese")) and not naming.is_he_or_she
        if is_person and len(source.name) > 1 and not source.listed_name:
            name = _without_office(name)
        if article and not name.lower().startswith("the "):
            name = f"the {name}"
        sounds_plural = plural or not (is_person or name.endswith(("ss", "us", "is")))
        return Substitute(name, self._possessive(name, sounds_plural), plural)

    def _from_description(self, entity: int, nesting: int) -> Substitute | None:
        syntax, source = self._syntax, self._namings[entity].source
        if not (tokens := repeatable_tokens(syntax, source)):
            return None
        replaced, of_speaker = {}, False
        for token in filter(self._pronouns.__contains__, tokens):
            markable, inner = self._pronouns[token]
            found = self.at(token, nesting + 1) if nesting < _MAX_NESTING and inner != entity else None
            if found:
                replaced[token] = found.possessive if is_possessive(syntax, token) else found.text
            elif not is_possessive(syntax, token):
                return None
            of_speaker |= found.of_speaker if found else markable.is_participant
        text, plural = definite_form(syntax, source, tokens, replaced)
        return Substitute(text, self._possessive(text, plural), plural, of_speaker)

    def _possessive(self, text: str, plural: bool) -> str:
        if text.endswith(("'s", "’s")):
            return text
        return text + self._apostrophe + ("" if plural and text.endswith("s") else "s")
