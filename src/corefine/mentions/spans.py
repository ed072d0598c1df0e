"""Where a mention begins and ends: the parse proposes edges on each side, and a model picks one."""

from dataclasses import dataclass

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.mentions.heads import Heads
from corefine.numeric.columns import Features, Flags, Ints, expand_ranges, running_total, total_before
from corefine.parse.syntax import LABELS, Syntax
from corefine.parse.tags import FINITE_TAGS, NOUN_TAGS, PROPER_TAGS

MAX_MENTION_TOKENS = 60
_MAX_EDGES = 10
_PUNCTUATION = ", : . HYPH CC"
_NOUN_PHRASE_TAGS = "NN NNS NNP NNPS CD JJ HYPH POS DT PRP$ $ VBG VBN"


@dataclass(frozen=True, slots=True)
class Edges:
    """The options for one side. `owner` indexes the heads; `token` is the mention's outermost token."""

    owner: Ints
    token: Ints
    features: Features


def left_edges(syntax: Syntax, heads: Heads) -> Edges:
    can_open = ~syntax.has_tag(f"{_PUNCTUATION} POS -RRB- ''")
    parsed = _move_inward(np.maximum(syntax.left_edge[heads.token], heads.token - 20), heads.token, can_open)
    parsed = np.where(heads.pronoun, heads.token, parsed)
    may_grow = syntax.has_tag(f"{_NOUN_PHRASE_TAGS} `` PDT")[parsed - 1] | syntax.inside_name[parsed]
    sentence_start = syntax.sentence_starts[syntax.sentence[heads.token]]
    farthest = np.maximum(parsed - 4 * (may_grow & ~heads.pronoun), sentence_start)
    owner, distance = expand_ranges(np.zeros_like(parsed), heads.token - farthest + 1)
    token = heads.token[owner] - distance
    return _edges(syntax, heads, parsed, owner, token, can_open[token], -1)


def right_edges(syntax: Syntax, heads: Heads) -> Edges:
    can_close = ~syntax.has_tag(f"{_PUNCTUATION} -LRB- `` IN TO PRP$")
    last = syntax.right_edge[heads.token]
    # A conjunct ends before the conjunction and the next conjunct, which hang on it.
    joints = np.flatnonzero(syntax.has_label("conj cc") & (syntax.head < np.arange(syntax.size + 1)))[::-1]
    before_joint = syntax.right_edge.copy()
    before_joint[syntax.head[joints]] = syntax.left_edge[joints] - 1
    last = np.where(heads.coordinated, last, np.maximum(before_joint[heads.token], heads.token))
    limit = np.minimum(
        heads.token + MAX_MENTION_TOKENS, syntax.sentence_starts[syntax.sentence[heads.token] + 1] - 1
    )
    # "you guys" is one mention, but "they both" is a pronoun and a quantifier.
    next_is_noun = syntax.has_tag("NNS")[heads.token + 1] & (syntax.head[heads.token + 1] == heads.token)
    limit = np.where(
        heads.pronoun & syntax.has_tag("PRP PRP$")[heads.token], heads.token + next_is_noun, limit
    )
    parsed = _move_inward(np.minimum(last, limit), heads.token, can_close)
    may_grow = syntax.has_tag("IN TO WDT WP VBN VBG , -LRB- POS NN NNS NNP NNPS CD HYPH '' CC")[parsed + 1]
    farthest = np.minimum(parsed + 16 * (may_grow & ~heads.pronoun), limit)
    owner, token = expand_ranges(heads.token, farthest + 1)
    ends_phrase = np.zeros(syntax.size + 1, dtype=bool)
    ends_phrase[syntax.right_edge[~syntax.has_label("det amod compound aux auxpass nsubj advmod nummod")]] = (
        True
    )
    noun = syntax.has_tag(NOUN_TAGS | {"CD"})
    ends_phrase |= (noun & ~np.roll(noun, -1)) | np.roll(syntax.has_tag(", . :"), -1)
    return _edges(syntax, heads, parsed, owner, token, (can_close & ends_phrase)[token], 1)


def _move_inward(edge: Ints, head: Ints, allowed: Flags) -> Ints:
    while (blocked := ~allowed[edge] & (edge != head)).any():
        edge = edge + blocked * np.sign(head - edge)
    return edge


def _edges(
    syntax: Syntax, heads: Heads, parsed: Ints, owner: Ints, token: Ints, allowed: Flags, side: int
) -> Edges:
    beyond = (token - parsed[owner]) * side > 0
    allowed &= (total_before(allowed, owner) < _MAX_EDGES) & (total_before(allowed & beyond, owner) < 3)
    keep = allowed | (token == heads.token[owner]) | (token == parsed[owner])
    owner, token = owner[keep], token[keep]
    return Edges(owner, token, _edge_features(syntax, heads, parsed[owner], owner, token, side))


def _edge_features(
    syntax: Syntax, heads: Heads, parsed: Ints, owner: Ints, edge: Ints, side: int
) -> Features:
    head = heads.token[owner]
    first, stop = np.minimum(head, edge), np.maximum(head, edge) + 1
    outside = edge + side
    past_punctuation = np.clip(outside + side * syntax.has_tag(", : HYPH")[outside], -1, syntax.size)
    # The widest phrase that starts at each token, seen from the mention.
    widest = np.arange(syntax.size + 1)
    bottom_up = np.array(syntax.top_down[::-1], dtype=np.int64)
    widest[(syntax.left_edge if side > 0 else syntax.right_edge)[bottom_up]] = bottom_up
    next_phrase, first_extra = widest[past_punctuation], widest[parsed + side]

    def within(flags: Flags) -> Ints:
        totals = running_total(flags)
        return totals[stop] - totals[first]

    def children_within(label: str) -> Flags:
        nearest = np.full(syntax.size + 1, -1)
        children = np.flatnonzero(syntax.label == LABELS[label])[::-1]
        nearest[syntax.head[children]] = children
        return (first <= nearest[head]) & (nearest[head] < stop)

    return {
        "length": stop - first,
        "past_parsed": (edge - parsed) * side,
        "parsed_length": (parsed - head) * side,
        "option": total_before(np.ones_like(owner), owner),
        "coordinated": heads.coordinated[owner],
        "head_tag": syntax.tag[head],
        "head_label": syntax.label[head],
        "head_name_type": syntax.name_type[head],
        "governor_tag": syntax.tag[syntax.head[head]],
        "governor_distance": syntax.head[head] - head,
        "has_determiner": syntax.has_child(syntax.has_label("det poss"))[head],
        "first_word": syntax.function_word[syntax.left_edge[head]],
        "word_by_head": syntax.function_word[head + side],
        "tag_by_head": syntax.tag[head + side],
        "edge_tag": syntax.tag[edge],
        "edge_label": syntax.label[edge],
        "edge_word": syntax.function_word[edge],
        "edge_name_type": syntax.name_type[edge],
        "edge_governor": (syntax.head[edge] - head) * side,
        "outside_tag": syntax.tag[outside],
        "outside_word": syntax.function_word[outside],
        "outside_label": syntax.label[outside],
        "outside_name_type": syntax.name_type[outside],
        "next_tag": syntax.tag[past_punctuation],
        "next_word": syntax.function_word[past_punctuation],
        "next_phrase_label": syntax.label[next_phrase],
        "next_phrase_tag": syntax.tag[next_phrase],
        "next_phrase_size": syntax.right_edge[next_phrase] - syntax.left_edge[next_phrase],
        "next_phrase_governor": (syntax.head[next_phrase] - head) * side,
        "next_phrase_governor_tag": syntax.tag[syntax.head[next_phrase]],
        "extra_word": syntax.function_word[parsed + side],
        "extra_tag": syntax.tag[parsed + side],
        "extra_label": syntax.label[first_extra],
        "extra_governor_tag": syntax.tag[syntax.head[first_extra]],
        "past_extra": (edge - (syntax.right_edge if side > 0 else syntax.left_edge)[first_extra]) * side,
        "cuts_name": syntax.inside_name[edge + (side > 0)],
        "outside_head_name": within(~syntax.inside_name),
        "commas": within(syntax.has_tag(",")),
        "dashes": within(syntax.has_tag(":")),
        "conjunctions": within(syntax.has_tag("CC")),
        "prepositions": within(syntax.has_tag("IN")),
        "finite_verbs": within(syntax.has_tag(FINITE_TAGS)),
        "relatives": within(syntax.has_tag("WDT WP WP$ WRB")),
        "open_brackets": within(syntax.has_tag("-LRB-")) - within(syntax.has_tag("-RRB-")),
        "brackets": within(syntax.has_word(word_set("( )"))),
        "square_brackets": within(syntax.has_word(word_set("[ ]"))),
        "quotes": within(syntax.has_tag("`` ''")),
        "not_proper": within(~syntax.has_tag(PROPER_TAGS)),
        "fillers": within(syntax.has_tag("UH")),
        **{f"has_{label}": children_within(label) for label in ("conj", "appos", "relcl", "det", "prep")},
    }


def nested_stops(firsts: Ints, stops: Ints, heads: Ints) -> Ints:
    """Move right edges so that any two spans lie apart or one within the other."""
    first, stop, head = firsts.tolist(), stops.tolist(), heads.tolist()
    enclosing: list[int] = []
    for span in np.lexsort((-stops, firsts)).tolist():
        while enclosing and stop[enclosing[-1]] <= first[span]:
            enclosing.pop()
        if enclosing and stop[span] > stop[enclosing[-1]]:
            if head[span] < stop[enclosing[-1]]:
                stop[span] = stop[enclosing[-1]]
            else:
                for outer in enclosing:
                    stop[outer] = max(stop[outer], stop[span])
        enclosing.append(span)
    return np.array(stop, dtype=np.int64)
