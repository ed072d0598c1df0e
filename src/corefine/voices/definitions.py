"""Where a contract says who *we* and *you* are: Acme Ltd ("we", "us"), or "You" means the Tenant.

The parser is of little use among so many quotation marks and brackets, so this reads the characters.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corefine.lexicon.titles import LEGAL_FORMS
from corefine.mentions.pronouns import PRONOUNS
from corefine.source import Span

_PRONOUN = r"(?i:we|us|ours?|you|yours?)\b"
_OPEN, _CLOSE = r"""["“‘'*]{1,3}""", r"""[,.]?["”’'*]{1,3}"""
_TERM = rf"(?:the\s)?{_OPEN}[\w .&-]{{1,30}}?{_CLOSE}"
_JOIN = r"[,/]?\s{0,3}(?:(?:and|or|and/or)\s)?"
_TERMS = rf"(?:{_TERM}{_JOIN}){{0,4}}?{_OPEN}{_PRONOUN}(?:/{_PRONOUN})*{_CLOSE}(?:{_JOIN}{_TERM}){{0,6}}"
_UNQUOTED = rf"{_PRONOUN}(?:{_JOIN}{_PRONOUN}){{1,3}}"
_CALLED = (
    r"(?:(?:here(?:in)?after|herein|collectively|together|also),?\s)*"
    r"(?:(?:referred\sto|known)(?:\s\w+){0,4}?\sas\s|called\s)?"
)
_CUE = re.compile(rf"""["“‘'*(]{_PRONOUN}(?:[,.]?["”’'*/]|, {_PRONOUN}| (?:or|and) {_PRONOUN})""")
_AFTER_PARTY = re.compile(
    rf"(?:\(|(?:,|\sis|\sare)\s(?=here|ref|call)){_CALLED}(?P<terms>{_TERMS}|{_UNQUOTED}(?=\)))",
    re.IGNORECASE,
)
_BEFORE_PARTY = re.compile(
    rf"(?P<terms>{_TERMS})(?:,?(?:\s\w+){{1,4}}?)??,?\s(?<!\bI\s)(?:shall\s|will\s)?"
    r"(?:means?|refers?\sto|(?:is|are)(?:\s(?:a\s)?references?)?\sto|we(?:\sare|['’]re)\sreferring\sto):?\s+"
)
_OWN_TERM = re.compile(rf"(?:{_OPEN}|^|[,/] ?| or | and )({_PRONOUN})(?! [A-Z])")

_LEGAL_FORM = rf"(?i:{'|'.join(sorted(LEGAL_FORMS | {'l.l.c', 'lp'}))})\b"
_WORD = r"(?:(?:Mrs?|Ms|Dr|St|[A-Z])\.|[A-Z][\w'’&-]*(?:\.\w+)*)"
_NAME = rf"{_WORD}(?:\s(?:(?:of|&)\s)?{_WORD}){{0,7}}?(?:,?\s{_LEGAL_FORM}(?:\.(?=\s?[(,]|\s[a-z]|\s*$))?)*"
_PARTY = rf"(?P<name>(?:[Tt]he\s)?{_NAME}|[Tt]he\s[a-z]+)"
_NAMED_NEXT = re.compile(
    rf"{_PARTY}(?:(?=[.;]|\s*$|\s*\n|\s\(|,\s(?!and|its|{_LEGAL_FORM})|,?\sand\s(?:the\s\w+\s)?{_OPEN})"
    r"|(?<![a-z]{2}\s[a-z])(?=\s(?:of\s\d|whose|registered|a\s)))"
)
_NAMED_LAST = re.compile(rf"(?<![\w'’&.-]){_PARTY}(?:,?\s*|\s\([^()]*\)\s*)$")
_DESCRIPTION = re.compile(
    r"(?:,|\s\()\s?(?:an?|of|with|having|company|which|who)\s|\s(?:of|at)\s\d|,\s\d"
    r"|,?\s(?:whose|registered|incorporated|located|residing|trading|doing)\s"
)
_NEW_PARTY = re.compile(rf"\n\s*\n|[a-z]{{4}}\.\s|;|\b(?i:between)\b|{_CLOSE}\)")
_NO_PARTY = re.compile(r"(?:\b(?:in|at)|\w,|\w\s(?:and|or))\s$")
_REACH = 300


class Definition(NamedTuple):
    start: int
    family: str
    """`we` or `you`."""
    party: Span | None
    """Its name or the noun for it. None if it is several, or only described."""


def find_definitions(text: str) -> Iterator[Definition]:
    end = 0
    for cue in _CUE.finditer(text):
        if cue.start() < end:
            continue
        near = max(cue.start() - _REACH, end), cue.end() + _REACH
        found = (match for form in (_AFTER_PARTY, _BEFORE_PARTY) for match in form.finditer(text, *near))
        if match := next((match for match in found if match.start() <= cue.start() < match.end()), None):
            end = match.end()
            words = _OWN_TERM.findall(match["terms"])
            # Alone, "US" is a country.
            families = {PRONOUNS[word.lower()].family for word in words if words != ["US"]}
            party = (
                _party_before(text, match.start()) if match.re is _AFTER_PARTY else _party_after(text, end)
            )
            yield from (
                Definition(match.start(), family, party if len(families) == 1 else None)
                for family in sorted(families)
            )


def _party_after(text: str, start: int) -> Span | None:
    found = _NAMED_NEXT.match(text, start, start + _REACH)
    return found.span("name") if found else None


def _party_before(text: str, end: int) -> Span | None:
    """A description or an address may come between: Acme Ltd, a company registered in Wales ("we")."""
    start = max(end - _REACH, 0)
    start = max((match.end() for match in _NEW_PARTY.finditer(text, start, end)), default=start)
    for stop in [*(match.start() for match in _DESCRIPTION.finditer(text, start, end)), end]:
        if found := _NAMED_LAST.search(text, start, stop):
            # The end of an address or of a list. After "between", *and* only parts the two sides.
            before = text[start : found.start()]
            is_other_side = before.endswith("and ") and text.endswith(("between", "BETWEEN"), 0, start)
            is_opening = before.strip(", \n") in ("and", "") or (
                before.endswith(", ") and before[:-2].split()[-1].islower()
            )
            return found.span("name") if is_other_side or is_opening or not _NO_PARTY.search(before) else None
    return None
