"""The user's own mentions, which outrank those that corefine finds."""

from dataclasses import replace

from corefine.errors import CorefineError
from corefine.mentions.heads import head_of_span
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import PRONOUNS
from corefine.parse.syntax import Syntax


def with_given(syntax: Syntax, proposed: list[Markable]) -> list[Markable]:
    """A given mention takes the place of one with its head or its tokens, and of any that it would cross."""
    if not syntax.parsed.mentions:
        return proposed
    by_head = {(markable.head, markable.coordinated): markable for markable in proposed}
    by_tokens = {(markable.first, markable.stop): markable for markable in proposed}
    given, replaced = [], set()
    # For each gap between tokens, the narrowest given mention around it.
    around: list[tuple[int, int]] = [(0, syntax.size)] * (syntax.size + 1)
    for span in syntax.parsed.mentions:
        first, stop = syntax.parsed.tokens_at(*span)
        if first >= stop:
            raise CorefineError(f"The mention {list(span)} holds no word. Correct its offsets.")
        head = head_of_span(syntax, first, stop)
        is_pronoun = stop == first + 1 and syntax.lowers[first] in PRONOUNS and syntax.tags[first] != "NNP"
        kind = "pronoun" if is_pronoun else "nominal"
        found = by_tokens.get((first, stop)) or by_head.get(head) or Markable(first, stop, *head, kind)
        replaced.add(id(found))
        given.append(replace(found, first=first, stop=stop, given=span, unparsed=False))
        around[first + 1 : stop] = [(first, stop)] * (stop - first - 1)

    def fits(markable: Markable) -> bool:
        (_, stop), (first, _) = around[markable.first], around[markable.stop]
        return id(markable) not in replaced and markable.stop <= stop and first <= markable.first

    return sorted([*given, *filter(fits, proposed)], key=lambda markable: (markable.first, -markable.stop))
