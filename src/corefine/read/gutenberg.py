"""Part a Project Gutenberg book from the header and the licence around it. All editions word them alike."""

import re

LICENCE_FIELD = "gutenberg_licence"
"""It is long and the same for every book, so searches and chunks leave it out."""

# The longest headers and licences have about 20,000 characters.
_REACH = 40_000
_FLAGS = re.IGNORECASE | re.MULTILINE
_START = re.compile(
    r"^[ \t]*\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*{3,}|.*)", _FLAGS
)
_SMALL_PRINT_END = re.compile(r"^[ \t]*\*END[* ]+THE SMALL PRINT!.*", _FLAGS)
_END = re.compile(
    r"^[ \t]*(?:\*+ ?)?(?:The )?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG", _FLAGS
)
_CREDITS = re.compile(
    r"\s*(?:Produced|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced)) by\b"
    r"(?:.|\n(?!\s*\n)){0,400}$",
    _FLAGS,
)
_FIELD = r"^[ \t]*{}s?: *(\S.*(?:\n(?![\w ]{{1,30}}:)[ \t]*\S.*){{0,3}})"
_HEADLINE = re.compile(
    r"^[ \t*]*(?:The )?Project Gutenberg"
    r"(?:['’]s(?: E-?(?:text|book)(?: of|,)?)?| E-?(?:text|book)(?: of|,|:)?)"
    r" +([^*\n]{1,200}?)(?:,?\s+by +([^*\n]{1,200}?))?[ \t*]*$",
    _FLAGS,
)


def split_book(text: str) -> tuple[str, dict[str, str]]:
    """The book's own text and its fields. Any other text comes back whole, with none."""
    if "gutenberg" not in text[:2000].lower():
        return text, {}
    start = _START.search(text, 0, _REACH) or _SMALL_PRINT_END.search(text, 0, _REACH)
    if start is None:
        return text, {}
    credits = _CREDITS.match(text, start.end())
    first = (credits or start).end()
    # A file may hold several books, and only the last one's licence ends it.
    tail = max(first, len(text) - _REACH)
    end = _END.search(text, max([tail, *(later.end() for later in _START.finditer(text, tail))]))
    last = end.start() if end else len(text)
    if not text[first:last].strip():
        return text, {}
    licence = f"{text[:first].strip()}\n\n{text[last:].strip()}"
    return text[first:last].strip("\n"), _title_and_author(text[: start.start()]) | {LICENCE_FIELD: licence}


def _title_and_author(header: str) -> dict[str, str]:
    """Old headers have no fields, and name the book only in their headline."""
    headline = _HEADLINE.search(header)
    fields = {"title": headline[1], "author": headline[2]} if headline else {}
    for name, joint in (("title", " "), ("author", "; ")):
        if values := re.findall(_FIELD.format(name), header, _FLAGS):
            lines = (line.strip() for value in values for line in value.split("\n"))
            fields[name] = joint.join(dict.fromkeys(lines))
    return {name: value for name, value in fields.items() if value}
