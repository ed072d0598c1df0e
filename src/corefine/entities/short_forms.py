"""The short form of a mention: no brackets, appositions, relative clauses or possessive ending."""

import re

from corefine.lexicon.name_words import has_dropped_aitch
from corefine.mentions.markable import Markable
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS, PROPER_TAGS

_MAX_TOKENS = 12
_MAX_COMPLEMENT_TOKENS = 5
_MAX_CONJUNCTS = 5
_MAX_CONNECTIVE_TOKENS = 3
_ASIDE_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
_WRAPPED_HYPHEN = re.compile(r"(?<=\w-)\s*\n\s*")


def name_tokens(syntax: Syntax, markable: Markable) -> range:
    """The proper name, without an article."""
    start, end = markable.name_tokens
    if syntax.lowers[start] == "the" and end - start > 1:
        start += 1
    start -= syntax.words[start - 1] == "'" and has_dropped_aitch(syntax.lowers[start])
    if markable.semantic_class != "person" and syntax.lowers[end] == "of":
        stop = _with_complement(syntax, end, markable.stop)
        end = stop if syntax.tags[stop - 1] in PROPER_TAGS else end
    # A number tells one thing from another: "Forerunner 970", "2018 Tour of Oman".
    year = syntax.words[start - 1]
    start -= (
        start > markable.first and len(year) == 4 and year.isdigit() and markable.semantic_class != "person"
    )
    is_numbered = syntax.words[end][:1].isdigit() and start <= syntax.heads[end] < end < markable.stop
    end += is_numbered and markable.semantic_class != "person"
    # A line may break after the hyphen of a double name.
    end += end < markable.stop and syntax.words[end - 1].endswith("-")
    # In "McDonald's opened", the ending is part of the name.
    if end + 1 == markable.stop and syntax.lowers[end] == "'s" and syntax.labels[markable.head] != "poss":
        end += syntax.inside_name[end]
    return range(start, end)


def has_article(syntax: Syntax, markable: Markable) -> bool:
    """Whether one stands right before the name, as in "the Louvre" but not in "the painter Vermeer"."""
    start = markable.name_tokens[0]
    start -= start > markable.first and syntax.words[start - 1].isdigit()
    return syntax.lowers[start] == "the" or (
        start > markable.first and syntax.lowers[start - 1] in ("the", "a", "an")
    )


def short_tokens(syntax: Syntax, markable: Markable) -> list[int]:
    """A noun phrase up to its head, or to the end of a short *of* phrase. Each conjunct is cut likewise."""
    tokens = _noun_group(syntax, markable.first, markable.head, markable.stop)
    if markable.coordinated:
        for conjunct in conjuncts_of(syntax, markable)[1:_MAX_CONJUNCTS]:
            if conjunct <= tokens[-1]:
                continue
            first = max(syntax.left_edges[conjunct], tokens[-1] + 1)
            before = range(max(first - _MAX_CONNECTIVE_TOKENS, tokens[-1] + 1), first)
            tokens += [token for token in before if _connects(syntax, token)]
            tokens += _noun_group(syntax, first, conjunct, markable.stop)
    return tokens


def conjuncts_of(syntax: Syntax, markable: Markable) -> list[int]:
    """Their heads. One that nothing connects to the one before is a slip of the parser."""
    found = [markable.head]
    for head in sorted(syntax.conjuncts(markable.head))[1:]:
        if head >= markable.stop or not any(_connects(syntax, token) for token in range(found[-1], head)):
            break
        found.append(head)
    return found


def _connects(syntax: Syntax, token: int) -> bool:
    """A comma, a conjunction, or a word of "as well as"."""
    return syntax.words[token] in (",", ";", "/") or "cc" in (
        syntax.labels[token],
        syntax.labels[syntax.heads[token]],
    )


def _noun_group(syntax: Syntax, first: int, head: int, stop: int) -> list[int]:
    end = _after_name(syntax, head, stop)
    if syntax.lowers[end] == "of":
        end = _with_complement(syntax, end, stop)
    tokens, depth = [], 0
    for token in range(max(first, head - _MAX_TOKENS), end):
        change = _ASIDE_DEPTH.get(syntax.words[token], 0)
        if token == head or not (depth or change or syntax.words[token] == '"'):
            tokens.append(token)
        depth = max(depth + change, 0)
    return tokens


def _after_name(syntax: Syntax, token: int, stop: int) -> int:
    """The next token, or the first one past the name or date that `token` is part of."""
    end = token + 1
    while end < min(stop, token + _MAX_TOKENS) and syntax.inside_name[end] and syntax.tags[end] != "POS":
        end += 1
    return end


def _with_complement(syntax: Syntax, of: int, stop: int) -> int:
    """Where the phrase ends that `of` opens, if it is short; otherwise `of` itself."""
    noun = syntax.child(of, ("pobj",))
    if noun < of or not (syntax.tags[noun] in NOUN_TAGS or syntax.tags[noun] in ("PRP", "CD")):
        return of
    end = _after_name(syntax, noun, stop)
    return end if end <= min(stop, of + 1 + _MAX_COMPLEMENT_TOKENS) else of


def as_written(syntax: Syntax, tokens: range | list[int]) -> str:
    """The tokens as the text spells them, on one line."""
    parsed = syntax.parsed
    if tokens[-1] - tokens[0] + 1 == len(tokens):
        text = parsed.text[parsed.starts[tokens[0]] : parsed.ends[tokens[-1]]]
        return " ".join((_WRAPPED_HYPHEN.sub("", text) if "\n" in text else text).split())
    return joined(syntax, tokens, [spelling(syntax, token) for token in tokens])


def spelling(syntax: Syntax, token: int) -> str:
    return syntax.parsed.text[syntax.parsed.starts[token] : syntax.parsed.ends[token]]


def joined(syntax: Syntax, tokens: range | list[int], words: list[str]) -> str:
    """`words`, spaced like the tokens that they stand for."""
    pieces = [words[0]]
    for before, token, word in zip(tokens, tokens[1:], words[1:], strict=False):
        hyphenated = syntax.words[before][-1] == "-" and touches_next(syntax, before - 1)
        closed_up = before + 1 == token and (hyphenated or touches_next(syntax, before))
        pieces.append(word if closed_up or word in (",", ";") or syntax.tags[token] == "POS" else " " + word)
    return "".join(pieces)


def touches_next(syntax: Syntax, token: int) -> bool:
    return 0 <= token < syntax.size - 1 and syntax.parsed.ends[token] == syntax.parsed.starts[token + 1]


def opens_sentence(syntax: Syntax, token: int) -> bool:
    """Or a quotation."""
    before = token - 1
    return (
        token == 0
        or syntax.sentence[before] != syntax.sentence[token]
        or syntax.tags[before] in ("``", ".")
        or (
            syntax.tags[before] in ("-LRB-", "''", ":", "NFP")
            and syntax.sentence[before - 1] != syntax.sentence[token]
        )
    )
