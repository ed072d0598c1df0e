"""The syntactic filter on pronouns and the binding of reflexives and reciprocals.

The conditions are numbered as in Lappin and Leass (1994), sections 2.1.1 and 2.1.3.
"""

from corefine.link.paper.domains import Domains
from corefine.mentions.markable import Markable
from corefine.parse.syntax import Syntax

_RECIPROCALS = (["each", "other"], ["one", "another"])


def ruled_out_by(domains: Domains, p: int, n: int, n_is_pronoun: bool) -> int:
    """The condition that forbids pronoun P to corefer with N, or 0. Condition 1 is agreement (filters.py)."""
    if domains.in_argument_domain(p, n):
        return 2  # She likes her.
    if domains.in_adjunct_domain(p, n):
        return 3  # She sat near her.
    # A dependency parse has no node for the verb phrase, so order must show that N lies below P.
    if not n_is_pronoun and p < n and domains.is_contained_in(n, domains.argument_of(p)[0]):
        return 4  # He believes that the man is amusing.
    if domains.in_np_domain(p, n):
        return 5  # John's portrait of him
    if domains.is_contained_in(n, domains.determiner_of(p)):
        return 6  # his portrait of John
    return 0


def bound_by(domains: Domains, a: int, n: int) -> int:
    """The condition under which N may bind the reflexive or reciprocal A, or 0."""
    if _outranks(domains, n, a):
        return 1  # They wanted to see themselves.
    if domains.in_adjunct_domain(a, n):
        return 2  # He worked by himself.
    if domains.in_np_domain(a, n):
        return 3  # Bill's portrait of himself
    q = domains.adjunct_of(a)
    is_picture_noun = q >= 0 and domains.is_noun(q) and not domains.has_noun_determiner(q)
    if is_picture_noun and (domains.in_argument_domain(q, n) or domains.in_adjunct_domain(q, n)):
        return 4  # They told stories about themselves.
    q = domains.determiner_of(a)
    if q >= 0 and (_outranks(domains, n, q) or domains.in_adjunct_domain(q, n)):
        return 5  # John and Mary like each other's portraits.
    return 0


def is_stressed_by(syntax: Syntax, a: int, n: int) -> bool:
    """Not in the paper: the emphatic reflexive of "Ann herself did it" and "Ann did it herself"."""
    if syntax.labels[a] == "appos":
        return syntax.heads[a] == n
    return syntax.labels[a] == "npadvmod" and syntax.subject[syntax.clause[a]] == n


def _outranks(domains: Domains, n: int, phrase: int) -> bool:
    """The phrase is in the argument domain of N, and N fills a higher slot."""
    head, slot = domains.argument_of(phrase)
    return domains.slot_in(n, head) > slot


def is_reciprocal(syntax: Syntax, markable: Markable) -> bool:
    head, lowers = markable.head, syntax.lowers
    return lowers[head] in ("other", "one", "another") and (
        lowers[max(head - 1, 0) : head + 1] in _RECIPROCALS or lowers[head : head + 2] in _RECIPROCALS
    )
