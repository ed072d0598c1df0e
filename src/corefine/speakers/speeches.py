"""Quotations joined into speeches, each of which has one speaker, and set in the order of their exchange."""

from dataclasses import dataclass

import numpy as np

from corefine.numeric.columns import Flags, Ints
from corefine.parse.syntax import Syntax
from corefine.voices.quotations import Quote
from corefine.voices.tags import DASHES, Tag

_CROWDED_TOKENS = 1000
_MAX_PAUSE_TOKENS = 60


@dataclass(frozen=True, slots=True)
class Speeches:
    """Columns. The speeches within one quotation stand together, after those of the narration."""

    first: Ints
    stop: Ints
    frame: Ints
    """The quotation around the speech, or -1."""
    verb: Ints
    subject: Ints
    """With `verb`, the tokens of its tag, or -1."""
    is_bound: Flags
    """As in `Tag`."""
    crowded: Flags
    """Its paragraph has lost its breaks, or the writer gives no speaker a new one."""
    resumes: Flags
    """It follows straight on the tag of the speech before, and has none of its own."""
    of_quote: Ints
    """The speech of each quotation, and then -1 for none."""

    @property
    def size(self) -> int:
        return len(self.first)

    @property
    def opens(self) -> Flags:
        """It is the first in its frame."""
        return np.append(True, self.frame[1:] != self.frame[:-1])

    def neighbours(self, steps: Ints) -> Ints:
        """A row for each step: the speech so far from each in the same frame, or -1."""
        other = np.arange(self.size) + steps[:, None]
        inside = (other >= 0) & (other < self.size)
        return np.where(inside & (self.frame.take(other, mode="clip") == self.frame), other, -1)


def join_speeches(syntax: Syntax, quotes: list[Quote], chain_at: Ints) -> Speeches:
    """`chain_at` gives the chain of the mention that each token heads, or -1."""
    crowded = _crowded_paragraphs(syntax, quotes)
    rows: list[list[int]] = []
    of_quote = [-1] * (len(quotes) + 1)
    for number in sorted(range(len(quotes)), key=lambda number: quotes[number].parent):
        quote = quotes[number]
        tag, is_crowded = _own_tag(syntax, quote), crowded[syntax.paragraph[quote.first]]
        joins = resumes = False
        if quote.previous >= 0:
            previous, held = quotes[quote.previous], rows[-1][4]
            pause = syntax.words[previous.stop : quote.first]
            in_paragraph = syntax.paragraph[previous.stop - 1] == syntax.paragraph[quote.first]
            is_signed = syntax.words[previous.after.verb] in DASHES
            is_near = in_paragraph and not is_signed and 0 < len(pause) < _MAX_PAUSE_TOKENS
            stops = sum(word in (".", "!", "?") for word in pause) if is_near else -1
            # In "Stop," said Ann, "or I leave," one tag serves both parts.
            interrupts = stops == 0 and previous.after.verb >= 0 and quote.before.subject in (-1, held)
            agrees = tag.subject < 0 or held < 0 or chain_at[tag.subject] == chain_at[held]
            joins = quote.runs_on or interrupts or (is_near and agrees and not is_crowded)
            resumes = stops == 1 and pause[-1] == "." and previous.after.verb >= 0 and tag.verb < 0
        if not joins:
            rows.append([quote.first, quote.stop, quote.parent, *tag, is_crowded, resumes])
        elif rows[-1][4] < 0:
            rows[-1][3:6] = tag
        rows[-1][1], of_quote[number] = quote.stop, len(rows) - 1
    first, stop, frame, verb, subject, *flags = np.array(rows, dtype=np.int64).T
    is_bound, is_crowded, resumes = (column > 0 for column in flags)
    return Speeches(first, stop, frame, verb, subject, is_bound, is_crowded, resumes, np.array(of_quote))


def _own_tag(syntax: Syntax, quote: Quote) -> Tag:
    """Of two tags, the one after a full stop or a question mark may belong to what follows."""
    is_attached = "," in syntax.words[quote.stop - 2 : quote.stop + 1] or syntax.words[quote.stop].islower()
    is_attached |= quote.after.is_bound
    return quote.after if quote.before.verb < 0 or (quote.after.verb >= 0 and is_attached) else quote.before


def _crowded_paragraphs(syntax: Syntax, quotes: list[Quote]) -> Flags:
    crowded = np.diff(syntax.parsed.paragraph_starts, append=syntax.size) > _CROWDED_TOKENS
    for quote in quotes:
        abuts = quote.previous >= 0 and quotes[quote.previous].stop == quote.first
        if abuts and syntax.paragraph[quote.first - 1] == syntax.paragraph[quote.first]:
            crowded[syntax.paragraph[quote.first]] = True
    return crowded
