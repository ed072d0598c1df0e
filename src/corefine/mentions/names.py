"""Names: their extent, titles and acronyms."""

from corefine.lexicon.titles import LEGAL_FORMS, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import PROPER_TAGS

_NAME_ENDINGS = LEGAL_FORMS | word_set("company jr sr")
_MINOR_WORDS = word_set("the of and for in on & - 's ' \" , .")
_NUMERIC_TYPES = word_set("DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL")
_NO_NAME_TAGS = word_set("IN TO CC POS PRP RB VBD VBZ VBP MD : .")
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
    while start < head and syntax.words[start] in ("'", '"'):
        start += 1
    while end - 1 > head and syntax.lowers[end - 1] in _MINOR_WORDS:
        end -= 1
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
    """From the lower-case words of a name to its last title and the words that identify it."""
    kept = [bare(word) for word in words if word not in _MINOR_WORDS] or words
    title = ""
    while len(kept) > 1 and kept[0] in TITLES:
        title = kept.pop(0)
    while len(kept) > 1 and kept[-1] in _NAME_ENDINGS:
        kept.pop()
    return title, tuple(kept)


def bare(word: str) -> str:
    return word.replace(".", "")


def initials(words: tuple[str, ...]) -> str:
    """The acronym that a name of several words would have, or ""."""
    return "".join(word[:1] for word in words) if len(words) > 1 else ""
