"""Where a name stands in a phrase, and what the words around it say."""

from corefine.lexicon.titles import GENERATIONS, LEGAL_FORMS, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.names import bare, count_titles
from corefine.parse.syntax import Syntax
from corefine.parse.tags import PROPER_TAGS

_NAME_ENDINGS = LEGAL_FORMS | word_set("company jr sr")
_MINOR_WORDS = word_set("the of and for in on & - 's ' \" , .")
_NUMERIC_TYPES = word_set("DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL")
_NO_NAME_TAGS = word_set("IN TO CC POS PRP RB VBD VBZ VBP MD : .")
_ENDEARMENTS = word_set("dear dearest darling poor")
_OTHER = word_set("another other different second third unrelated separate namesake")
_MAX_NAME_TOKENS = 12


def is_name(syntax: Syntax, token: int) -> bool:
    name_type = syntax.name_types[token]
    if name_type in _NUMERIC_TYPES:
        return False
    return syntax.tags[token] in PROPER_TAGS or (name_type != "" and syntax.words[token][0].isupper())


def name_extent(syntax: Syntax, head: int, first: int, stop: int) -> tuple[int, int]:
    """The tokens of the name around `head`, within `first` and `stop`."""
    start, end = head, head + 1
    first, stop = max(first, head - _MAX_NAME_TOKENS), min(stop, head + _MAX_NAME_TOKENS)
    if syntax.name_types[head]:
        while start > first and syntax.inside_name[start]:
            start -= 1
        while end < stop and syntax.inside_name[end]:
            end += 1
    if syntax.name_types[head] == "PERSON":
        # The recogniser may run two people together: "Mary for Henrietta", "Tom's Ann".
        breaks = [token for token in range(start, end) if _breaks_personal_name(syntax, token, head)]
        start = max([start, *(token + 1 for token in breaks if token < head)])
        end = min([end, *(token for token in breaks if token > head)])
    else:
        while start > first and _continues_name(syntax, start - 1, head):
            start -= 1
    while start > first and bare(syntax.lowers[start - 1]) in TITLES and syntax.words[start - 1][0].isupper():
        start -= 1
    while start < head and (syntax.words[start] in ("'", '"') or syntax.lowers[start] in _ENDEARMENTS):
        start += 1
    while end - 1 > head and syntax.lowers[end - 1] in _MINOR_WORDS:
        end -= 1
    suffix = end + (syntax.words[end] == ",")
    if suffix < stop and bare(syntax.lowers[suffix]) in GENERATIONS:
        end = suffix + 1
    return start, end


def _breaks_personal_name(syntax: Syntax, token: int, head: int) -> bool:
    is_particle = syntax.lowers[token] in ("of", "the") or syntax.words[token][0].isupper()
    return not is_particle and syntax.words[head][0].isupper() and syntax.tags[token] in _NO_NAME_TAGS


def _continues_name(syntax: Syntax, token: int, head: int) -> bool:
    return (
        syntax.tags[token] in PROPER_TAGS
        and syntax.labels[token] == "compound"
        and (syntax.name_types[token] in ("", syntax.name_types[head] or "PERSON"))
    )


def split_title(words: list[str]) -> tuple[str, tuple[str, ...]]:
    """From the lower-case tokens of a name to its last title and the words that the models compare."""
    kept = [bare(word) for word in words if word not in _MINOR_WORDS] or words
    start = count_titles(kept)
    while len(kept) > start + 1 and kept[-1] in _NAME_ENDINGS:
        kept.pop()
    return kept[start - 1] if start else "", tuple(kept[start:])


def written_name(syntax: Syntax, markable: Markable) -> str:
    """With the number of a thing, which the recogniser often leaves out: "Apollo 11"."""
    start, end = markable.name_tokens
    if markable.semantic_class != "person":
        end += end < markable.stop and syntax.words[end][:1].isdigit() and start <= syntax.heads[end] < end
    return " ".join(syntax.words[start:end])


def is_namesake(syntax: Syntax, markable: Markable) -> bool:
    """Whether the phrase says that it means another bearer of the name: "a different Chen Yu"."""
    start, end = markable.name_tokens
    if not start <= markable.head < end:
        return False
    return (
        not _OTHER.isdisjoint(syntax.words[markable.first : start])
        or syntax.lowers[markable.first] == "another"
    )
