"""The order in which mentions are resolved.

A pronoun that may point ahead ("In his book, Lee ...", "'I agree,' said Lee") takes its turn after the
phrase that it may point to. Every link then goes to a mention that has had its turn.
"""

from itertools import pairwise

from corefine.link.links import Link, Linked
from corefine.mentions.markable import Markable
from corefine.parse.syntax import Syntax
from corefine.parse.tags import SUBJECTS
from corefine.voices.layout import Voices


def resolution_order(syntax: Syntax, voices: Voices, markables: list[Markable]) -> list[Markable]:
    widest = {markable.head: number for number, markable in reversed(list(enumerate(markables)))}
    sentences = syntax.sentence.tolist()
    turns: list[float] = list(range(len(markables)))
    sentence = -1
    for number, markable in enumerate(markables):
        if sentences[markable.head] != sentence:
            sentence, person_before, subject_before = sentences[markable.head], False, False
        human = markable.semantic_class == "person"
        if markable.pronoun is None:
            person_before |= human or (markable.kind == "name" and markable.semantic_class == "unknown")
            subject_before |= syntax.labels[markable.head] in SUBJECTS
            continue
        if markable.is_participant:
            ahead = widest.get(int(voices.speaker[markable.head]), -1)
        elif person_before if human else subject_before:
            continue
        else:
            ahead = widest.get(_subject_ahead(syntax, markable.head), -1)
            if ahead >= 0 and markables[ahead].pronoun:
                continue
        if ahead > number:
            turns[number] = ahead + 0.5
    return [markables[number] for number in sorted(range(len(markables)), key=turns.__getitem__)]


def _subject_ahead(syntax: Syntax, token: int) -> int:
    """The subject of the nearest clause that `token` is fronted to, or -1."""
    verb = token
    while syntax.heads[verb] != verb:
        verb = syntax.heads[verb]
        if token < (subject := int(syntax.subject[verb])) < verb and token < syntax.left_edges[subject]:
            return subject
    return -1


def in_text_order(linked: Linked) -> Linked:
    """The same chains, with every link pointing back in the text."""
    markables, links = linked.markables, linked.links
    order = sorted(
        range(len(markables)), key=lambda number: (markables[number].first, -markables[number].stop)
    )
    place = {number: position for position, number in enumerate(order)}
    turned: list[Link | None] = [None] * len(order)
    for chain in linked.chains():
        chain.sort(key=place.__getitem__)
        # If the first mention has a link, it points ahead, and passes to the mention that has none.
        spare = links[chain[0]]
        for previous, number in pairwise(chain):
            if link := links[number] or spare:
                points_back = link is not spare and place[link.antecedent] < place[number]
                antecedent = link.antecedent if points_back else previous
                turned[place[number]] = Link(place[antecedent], link.score, link.method)
    return Linked([markables[number] for number in order], turned)
