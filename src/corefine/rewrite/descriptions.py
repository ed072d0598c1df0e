"""A common noun phrase as a text would say it a second time: "A boat that leaked" becomes "the boat"."""

from corefine.entities.short_forms import conjuncts_of, joined, opens_sentence, short_tokens, spelling
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS, NOUN_TAGS, PLURAL_TAGS, PROPER_TAGS, SUBJECTS

# A pronoun that these bind has no one referent: "every guest took their seat".
_QUANTIFIERS = word_set(
    "every each no any either neither which what whatever whose someone somebody anyone anybody everyone "
    "everybody nobody none something anything everything nothing most few fewer more less"
)
_MADE_DEFINITE = {
    **dict.fromkeys(("a", "an", "some", "many", "several", "one", "such"), "the"),
    "another": "the other",
    "both": "the two",
}
_FOCUS_WORDS = word_set("such many quite rather so too only even just also")
_AMOUNTS = word_set("lot lots plenty couple bunch number")
# With no possessor, these are the speaker's own.
_RELATIVES = word_set("mom mum mama mother dad daddy papa father grandma grandpa")
_COUNTABLE = word_set("person animal organisation")
_OPENING_TAGS = NOUN_TAGS | word_set("DT PDT PRP$ CD JJ JJR JJS VBN VBG RB RBS $ FW")
_MAX_TOKENS, _MAX_OWNER_TOKENS = 10, 6
_PROPER_TYPES = word_set("PERSON ORG NORP GPE LOC FAC PRODUCT LANGUAGE")


def repeatable_tokens(syntax: Syntax, source: Markable) -> list[int]:
    """The tokens to say again; none if the phrase picks out no one thing or group."""
    tokens, lowers = short_tokens(syntax, source), syntax.lowers
    if lowers[tokens[0]] in _QUANTIFIERS or lowers[source.head] in _QUANTIFIERS:
        return []
    if not (
        _is_whole_group(syntax, source, tokens)
        if source.coordinated
        else syntax.tags[source.head] in NOUN_TAGS and any(map(str.isalnum, lowers[source.head]))
    ):
        return []
    if len(tokens) > _MAX_TOKENS or syntax.tags[tokens[0]] not in _OPENING_TAGS:
        return []
    if (len(tokens) == 1 and lowers[source.head] in _RELATIVES) or _is_hollow(syntax, source, tokens):
        return []
    # "such a boat", "only the mayor", "so many towns"
    has_focus = tokens[0] != source.head and lowers[tokens[0]] in _FOCUS_WORDS
    if has_focus and (syntax.tags[tokens[1]] in ("DT", "PRP$", "CD") or lowers[tokens[1]] == "many"):
        return tokens[1:]
    # "nearly 30 people", "almost all guests"
    is_counted = syntax.tags[tokens[0] + 1] in ("CD", "DT", "PDT")
    return [] if is_counted and syntax.tags[tokens[0]] == "RB" else tokens


def _is_hollow(syntax: Syntax, source: Markable, tokens: list[int]) -> bool:
    """Cut off from its *of* phrase, "these sorts" or "the rest" says nothing, though "the roof" does."""
    of = source.head + 1
    is_cut = syntax.lowers[of] == "of" and syntax.heads[of] == source.head and of not in tokens
    return is_cut and source.semantic_class in ("abstract", "quantity", "unknown")


def owner_tokens(syntax: Syntax, source: Markable, tokens: list[int]) -> list[int]:
    """Those that can take a possessive ending. In "the roof of the barn's tiles" it would go to the barn, and
    a long phrase or one that has a possessor already cannot bear it."""
    is_amount = syntax.lowers[source.head] in _AMOUNTS
    if not (source.coordinated or is_amount) and syntax.lowers[source.head + 1] == "of":
        tokens = tokens[: tokens.index(source.head) + 1]
        if syntax.tags[tokens[0]] != "DT" or _is_hollow(syntax, source, tokens):
            return []
    possessors = [place for place, token in enumerate(tokens) if syntax.tags[token] == "POS"]
    is_stacked = bool(possessors) and len(tokens) - possessors[0] > 2
    return [] if is_stacked or len(tokens) > _MAX_OWNER_TOKENS else tokens


def _is_whole_group(syntax: Syntax, source: Markable, tokens: list[int]) -> bool:
    """Not "Ann or Tom", and not a list that was cut short."""
    conjuncts = conjuncts_of(syntax, source)
    is_choice = any(syntax.lowers[token] in ("or", "nor", "but") for token in tokens)
    # In "the people who built HTTP, and HTML", the parser joined the wrong two.
    skips_clause = any(syntax.tags[token] in FINITE_TAGS for token in range(tokens[0], tokens[-1]))
    is_closed = conjuncts[-1] in tokens and any(syntax.tags[token] == "CC" for token in tokens)
    return len(conjuncts) > 1 and is_closed and not (is_choice or skips_clause)


def definite_form(
    syntax: Syntax, source: Markable, tokens: list[int], replaced: dict[int, str]
) -> tuple[str, bool]:
    """The phrase, and whether it is plural. `replaced` has new words for the pronouns within it."""
    words = [replaced.get(token) or _in_mid_sentence(syntax, token) for token in tokens]
    opening, noun = syntax.lowers[tokens[0]], tokens.index(source.head) + 2
    if syntax.lowers[source.head] in _AMOUNTS and words[noun - 1 : noun] == ["of"] and opening != "the":
        # "a lot of boats" comes back as "the boats".
        article = "" if syntax.tags[tokens[noun]] in ("DT", "PRP$", "PRP") else "the "
        return article + joined(syntax, tokens[noun:], words[noun:]), syntax.tags[tokens[-1]] in PLURAL_TAGS
    if opening in _MADE_DEFINITE and tokens[0] != source.head:
        words[0] = _MADE_DEFINITE[opening]
    elif (
        _is_bare_plural(syntax, source.head)
        and (syntax.tags[tokens[0]] == "CD" or not _is_kind(syntax, source))
    ) or _lacks_article(syntax, source, tokens):
        words[0] = f"the {words[0]}"
    for place, token in enumerate(tokens[1:], start=1):
        if syntax.lowers[token] in ("a", "an") and syntax.tags[token - 1] in ("CC", ","):
            words[place] = "the"
    return joined(syntax, tokens, words), source.number == "plural"


def _is_bare_plural(syntax: Syntax, noun: int) -> bool:
    return syntax.tags[noun] == "NNS" and syntax.child(noun, ("det", "poss")) < 0


def _lacks_article(syntax: Syntax, source: Markable, tokens: list[int]) -> bool:
    """As in the headline "Man bites dog"."""
    is_countable = source.semantic_class in _COUNTABLE and syntax.tags[source.head] == "NN"
    return is_countable and not any(syntax.tags[token] in ("DT", "PRP$", "POS", "CD") for token in tokens)


def _is_kind(syntax: Syntax, source: Markable) -> bool:
    """The bare subject of a verb in the present is most often a kind: "cats sleep all day"."""
    verb = syntax.heads[source.head]
    finite = syntax.tags[verb], syntax.tags[syntax.child(verb, ("aux", "auxpass"))]
    is_general = syntax.labels[source.head] in SUBJECTS and ("VBP" in finite or "MD" in finite)
    return is_general or syntax.lowers[source.first] == "people"


def _in_mid_sentence(syntax: Syntax, token: int) -> str:
    word = spelling(syntax, token)
    is_proper = syntax.tags[token] in PROPER_TAGS or syntax.name_types[token] in _PROPER_TYPES
    is_plain = syntax.tags[token] in ("DT", "PRP$") or (not is_proper and opens_sentence(syntax, token))
    return word.lower() if is_plain and word.istitle() and (len(word) > 1 or word == "A") else word
