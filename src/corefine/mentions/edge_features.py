"""What the models may know of a possible edge of a mention. Stored models name these features."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.word_lists import word_set
from corefine.mentions.heads import Heads
from corefine.numeric.columns import Flags, Ints, LazyColumns, running_total, total_before
from corefine.parse.syntax import LABELS, Syntax
from corefine.parse.tags import FINITE_TAGS, PROPER_TAGS


class Edges(LazyColumns):
    """The options for one side, which is -1 for the left. `owner` indexes the heads, `token` is the mention's
    outermost token, and `parsed` the one that the parse gives."""

    def __init__(
        self, syntax: Syntax, heads: Heads, parsed: Ints, owner: Ints, token: Ints, side: int
    ) -> None:
        self.syntax, self.heads, self.side = syntax, heads, side
        self.owner, self.token, self.parsed, self.head = owner, token, parsed[owner], heads.token[owner]

    def compute(self, name: str) -> NDArray:
        return _RECIPES[name](self)

    def within(self, flags: Flags) -> Ints:
        """How many lie between the head and the edge, both included."""
        totals = running_total(flags)
        return totals[self["_stop"]] - totals[self["_first"]]


def _widest_phrases(e: Edges) -> Ints:
    """The widest phrase that starts at each token, seen from the mention."""
    widest, bottom_up = np.arange(e.syntax.size + 1), np.array(e.syntax.top_down[::-1], dtype=np.int64)
    widest[(e.syntax.left_edge if e.side > 0 else e.syntax.right_edge)[bottom_up]] = bottom_up
    return widest


def _past_punctuation(e: Edges) -> Ints:
    token = e["_outside"] + e.side * e.syntax.has_tag(", : HYPH")[e["_outside"]]
    return np.minimum(np.maximum(token, -1), e.syntax.size)


def _holds_child(label: str, e: Edges) -> Flags:
    nearest, children = np.full(e.syntax.size + 1, -1), (e.syntax.label == LABELS[label]).nonzero()[0][::-1]
    nearest[e.syntax.head[children]] = children
    return (e["_first"] <= nearest[e.head]) & (nearest[e.head] < e["_stop"])


def _of_token(column: str, token: str, e: Edges) -> Ints:
    return getattr(e.syntax, column)[e[f"_{token}"]]


def _tags_within(tags: str | frozenset[str], e: Edges) -> Ints:
    return e.within(e.syntax.has_tag(tags))


_TOKENS = "head edge governor outside next next_phrase next_phrase_governor extra extra_governor"
_COLUMNS = {"tag": "tag", "label": "label", "word": "function_word", "name_type": "name_type"}
_COUNTED_TAGS: dict[str, str | frozenset[str]] = {
    "commas": ",",
    "dashes": ":",
    "conjunctions": "CC",
    "prepositions": "IN",
    "finite_verbs": FINITE_TAGS,
    "relatives": "WDT WP WP$ WRB",
    "quotes": "`` ''",
    "fillers": "UH",
}
_RECIPES: dict[str, Callable[[Edges], NDArray]] = {
    # The tokens that the features describe. "Extra" is the first one past the parser's edge.
    "_head": lambda e: e.head,
    "_edge": lambda e: e.token,
    "_first": lambda e: np.minimum(e.head, e.token),
    "_stop": lambda e: np.maximum(e.head, e.token) + 1,
    "_governor": lambda e: e.syntax.head[e.head],
    "_outside": lambda e: e.token + e.side,
    "_next": _past_punctuation,
    "_widest": _widest_phrases,
    "_next_phrase": lambda e: e["_widest"][e["_next"]],
    "_next_phrase_governor": lambda e: e.syntax.head[e["_next_phrase"]],
    "_extra": lambda e: e.parsed + e.side,
    "_extra_phrase": lambda e: e["_widest"][e["_extra"]],
    "_extra_governor": lambda e: e.syntax.head[e["_extra_phrase"]],
    **{
        f"{token}_{name}": partial(_of_token, column, token)
        for token in _TOKENS.split()
        for name, column in _COLUMNS.items()
    },
    "extra_label": partial(_of_token, "label", "extra_phrase"),
    "length": lambda e: e["_stop"] - e["_first"],
    "past_parsed": lambda e: (e.token - e.parsed) * e.side,
    "parsed_length": lambda e: (e.parsed - e.head) * e.side,
    "option": lambda e: total_before(np.ones_like(e.owner), e.owner),
    "coordinated": lambda e: e.heads.coordinated[e.owner],
    "governor_distance": lambda e: e["_governor"] - e.head,
    "has_determiner": lambda e: e.syntax.has_child(e.syntax.has_label("det poss"))[e.head],
    "first_word": lambda e: e.syntax.function_word[e.syntax.left_edge[e.head]],
    "word_by_head": lambda e: e.syntax.function_word[e.head + e.side],
    "tag_by_head": lambda e: e.syntax.tag[e.head + e.side],
    "edge_governor": lambda e: (e.syntax.head[e.token] - e.head) * e.side,
    "next_phrase_size": lambda e: (e.syntax.right_edge - e.syntax.left_edge)[e["_next_phrase"]],
    "next_phrase_governor": lambda e: (e["_next_phrase_governor"] - e.head) * e.side,
    "past_extra": lambda e: (
        e.side * (e.token - (e.syntax.right_edge if e.side > 0 else e.syntax.left_edge)[e["_extra_phrase"]])
    ),
    "cuts_name": lambda e: e.syntax.inside_name[e.token + (e.side > 0)],
    "outside_head_name": lambda e: e.within(~e.syntax.inside_name),
    **{name: partial(_tags_within, tags) for name, tags in _COUNTED_TAGS.items()},
    "open_brackets": lambda e: _tags_within("-LRB-", e) - _tags_within("-RRB-", e),
    "brackets": lambda e: e.within(e.syntax.has_word(word_set("( )"))),
    "square_brackets": lambda e: e.within(e.syntax.has_word(word_set("[ ]"))),
    "not_proper": lambda e: e.within(~e.syntax.has_tag(PROPER_TAGS)),
    **{f"has_{label}": partial(_holds_child, label) for label in ("conj", "appos", "relcl", "det", "prep")},
}
