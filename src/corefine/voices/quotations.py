"""Direct speech in quotation marks, told from scare quotes and titles."""

from dataclasses import dataclass

from corefine.mentions.pronouns import PRONOUNS, Person
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS
from corefine.voices.marks import marked_stretches
from corefine.voices.tags import TAG_VERBS, Tag, tag_after, tag_before

PARTICIPANT_WORDS = frozenset(
    word for word, pronoun in PRONOUNS.items() if pronoun.person != Person.THIRD and word != "'s"
)
_LEAST_CLAUSE_WORDS = 4
_LONG_WORDS = 12
_NEAR_TOKENS = 100


@dataclass(frozen=True, slots=True)
class Quote:
    """Tokens, with the marks. A speech that is interrupted, or runs over paragraphs, gives several."""

    first: int
    stop: int
    parent: int
    """The number of the quotation around this one, or -1."""
    previous: int
    """The number of the one before it with the same parent, or -1."""
    runs_on: bool
    """The one before it was not closed, and this one goes on with it."""
    before: Tag
    after: Tag


def find_quotations(syntax: Syntax) -> list[Quote]:
    """In the order of their first tokens."""
    spans = _token_spans(syntax)
    quotes: list[Quote] = []
    closed: list[bool] = []
    around: list[int] = []
    latest: dict[int, int] = {}
    for place, (first, stop, is_closed) in enumerate(spans):
        while around and quotes[around[-1]].stop <= first:
            around.pop()
        parent = around[-1] if around else -1
        previous = latest.get(parent, -1)
        left, right = (quotes[parent].first, quotes[parent].stop) if around else (0, syntax.size)
        left = quotes[previous].stop if previous >= 0 else left
        if stop > right:
            continue
        right = next((min(s[0], right) for s in spans[place + 1 : place + 9] if s[0] >= stop), right)
        before, after = tag_before(syntax, first, left), tag_after(syntax, first, stop - 1, right)
        runs_on = previous >= 0 and not closed[previous] and left == first
        resumes = previous >= 0 and quotes[previous].after.verb >= 0 and first - left < _NEAR_TOKENS
        quote = Quote(first, stop, parent, previous, runs_on, before, after)
        if runs_on or _is_speech(syntax, quote, resumes):
            latest[parent] = len(quotes)
            around.append(len(quotes))
            quotes.append(quote)
            closed.append(is_closed)
    return quotes


def _token_spans(syntax: Syntax) -> list[tuple[int, int, bool]]:
    parsed, spans = syntax.parsed, []
    for start, end, closed in marked_stretches(parsed):
        first, stop = parsed.tokens_at(start, end)
        if stop - first > 1:
            spans.append((first, stop, closed))
    return spans


def _is_speech(syntax: Syntax, quote: Quote, resumes: bool) -> bool:
    first, stop = quote.first, quote.stop
    tokens = [t for t in range(first, min(stop, first + _NEAR_TOKENS)) if syntax.words[t][-1].isalnum()]
    if not tokens:
        return False
    words = [syntax.words[token] for token in tokens]
    leader = syntax.words[first - 1]
    opens_paragraph = syntax.paragraph[first - 1] != syntax.paragraph[first] or not first
    ending = "".join(syntax.words[stop - 2 : stop]).rstrip("\"'»›」』")[-1:]
    exclaims = ending in ("!", "?")
    long_words = [word for word in words if len(word) > 3 or word[0].isupper()]
    is_titled = len(words) > 1 and len(long_words) > 1 and all(not word[0].islower() for word in long_words)
    is_announced = syntax.lemmas[quote.before.verb] in TAG_VERBS and leader in (",", ":")
    if is_announced or syntax.lemmas[first - 1] in ("say", "shout", "cry", "reply", "ask", "answer"):
        return True
    inside_sentence = not opens_paragraph and (leader[-1].isalnum() or leader in ("(", "[", "/", "="))
    if not inside_sentence and syntax.lemmas[quote.after.verb] in TAG_VERBS and not ending.isalnum():
        return True
    is_personal = any(syntax.lowers[token] in PARTICIPANT_WORDS for token in tokens)
    has_clause = any(syntax.tags[token] in FINITE_TAGS for token in tokens)
    if inside_sentence or (leader == "," and not resumes and not exclaims):
        is_long = len(words) >= (_LEAST_CLAUSE_WORDS if has_clause else _LONG_WORDS)
        return not is_titled and ((is_personal and len(words) > 1) or is_long)
    if is_titled:
        return ending in ("!", "?", ".")
    return not ending.isalnum() or has_clause or is_personal or syntax.lemmas[quote.after.verb] in TAG_VERBS
