"""Where a mention begins and ends: the parse proposes edges on each side, and a model picks one."""

import numpy as np

from corefine.mentions.edge_features import Edges
from corefine.mentions.heads import Heads
from corefine.numeric.columns import Flags, Ints, expand_ranges, of_next, total_before
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS

MAX_MENTION_TOKENS = 60
_MAX_EDGES = 10
_NO_OPENING = ", : . HYPH CC POS -RRB- ''"
_NO_CLOSING = ", : . HYPH CC -LRB- `` IN TO PRP$"
_NOUN_PHRASE_TAGS = "NN NNS NNP NNPS CD JJ HYPH POS DT PRP$ $ VBG VBN"


def parsed_firsts(syntax: Syntax, heads: Heads) -> Ints:
    """The first token of each head's phrase, by the parse."""
    farthest = np.maximum(syntax.left_edge[heads.token], heads.token - 20)
    return np.where(
        heads.pronoun, heads.token, _move_inward(farthest, heads.token, ~syntax.has_tag(_NO_OPENING))
    )


def left_edges(syntax: Syntax, heads: Heads) -> Edges:
    parsed = parsed_firsts(syntax, heads)
    may_grow = syntax.has_tag(f"{_NOUN_PHRASE_TAGS} `` PDT")[parsed - 1] | syntax.inside_name[parsed]
    sentence_start = syntax.sentence_starts[syntax.sentence[heads.token]]
    farthest = np.maximum(parsed - 4 * (may_grow & ~heads.pronoun), sentence_start)
    owner, distance = expand_ranges(np.zeros_like(parsed), heads.token - farthest + 1)
    token = heads.token[owner] - distance
    return _edges(syntax, heads, parsed, owner, token, ~syntax.has_tag(_NO_OPENING)[token], -1)


def parsed_lasts(syntax: Syntax, heads: Heads) -> Ints:
    """The last token of each head's phrase, by the parse."""
    last = syntax.right_edge[heads.token]
    # A conjunct ends before the conjunction and the next conjunct, which hang on it.
    joints = np.flatnonzero(syntax.has_label("conj cc") & (syntax.head < np.arange(syntax.size + 1)))[::-1]
    before_joint = syntax.right_edge.copy()
    before_joint[syntax.head[joints]] = syntax.left_edge[joints] - 1
    last = np.where(heads.coordinated, last, np.maximum(before_joint[heads.token], heads.token))
    farthest = np.minimum(last, _right_limits(syntax, heads))
    return _move_inward(farthest, heads.token, ~syntax.has_tag(_NO_CLOSING))


def _right_limits(syntax: Syntax, heads: Heads) -> Ints:
    limit = np.minimum(
        heads.token + MAX_MENTION_TOKENS, syntax.sentence_starts[syntax.sentence[heads.token] + 1] - 1
    )
    # "you guys" is one mention, but "they both" is a pronoun and a quantifier.
    next_is_noun = syntax.has_tag("NNS")[heads.token + 1] & (syntax.head[heads.token + 1] == heads.token)
    return np.where(
        heads.pronoun & syntax.has_tag("PRP PRP$")[heads.token], heads.token + next_is_noun, limit
    )


def right_edges(syntax: Syntax, heads: Heads) -> Edges:
    parsed, limit = parsed_lasts(syntax, heads), _right_limits(syntax, heads)
    may_grow = syntax.has_tag("IN TO WDT WP VBN VBG , -LRB- POS NN NNS NNP NNPS CD HYPH '' CC")[parsed + 1]
    farthest = np.minimum(parsed + 16 * (may_grow & ~heads.pronoun), limit)
    owner, token = expand_ranges(heads.token, farthest + 1)
    ends_phrase = np.zeros(syntax.size + 1, dtype=bool)
    ends_phrase[syntax.right_edge[~syntax.has_label("det amod compound aux auxpass nsubj advmod nummod")]] = (
        True
    )
    noun = syntax.has_tag(NOUN_TAGS | {"CD"})
    ends_phrase |= (noun & ~of_next(noun)) | of_next(syntax.has_tag(", . :"))
    return _edges(syntax, heads, parsed, owner, token, (ends_phrase & ~syntax.has_tag(_NO_CLOSING))[token], 1)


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
    return Edges(syntax, heads, parsed, owner[keep], token[keep], side)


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
