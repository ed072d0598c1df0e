"""Chains that are being redrawn by a user's word on single mentions.

A mention that moves takes along what hangs on it alone. The rest of its old chain stays together.
The user's word on a mention comes at most once, since `fit` leaves out what is overruled.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from corefine.link.links import CORRECTED, DOUBTED_CONFIDENCE, Link, Linked
from corefine.parse.syntax import Syntax


class Redrawing:
    def __init__(self, syntax: Syntax, linked: Linked) -> None:
        self._linked, self._markables = linked, linked.markables
        self.groups = linked.chain_numbers()
        self._unused = count(len(self.groups))
        self._words = [syntax.lowers[markable.head] for markable in linked.markables]
        first_with_word: dict[tuple[int, str], int] = {}
        self._dependents: defaultdict[int, list[int]] = defaultdict(list)
        for number, link in enumerate(linked.links):
            first_with_word.setdefault((self.groups[number], self._words[number]), number)
            if link:
                self._dependents[link.antecedent].append(number)
        self._brings_word = set(first_with_word.values())
        self.said: dict[int, int | None] = {}
        """What the user has linked each mention to."""
        self._said_of: defaultdict[int, set[int]] = defaultdict(set)

    def link(self, mention: int, other: int) -> None:
        if self.groups[mention] != self.groups[other]:
            # "The firm is Acme" says so of all that was known as the firm.
            opens_chain = not self._markables[mention].pronoun and self._members(mention)[0] == mention
            moving = self._members(mention) if opens_chain else self._with_followers([mention])
            self.move(moving, self.groups[other])
        self.tie(mention, other)

    def tie(self, mention: int, other: int) -> None:
        """Only what the user has linked to it goes along."""
        self.move(self.tied([mention]), self.groups[other])
        self.said[mention] = other
        self._said_of[other].add(mention)

    def unlink(self, mention: int) -> None:
        """It opens a chain. A pronoun also leaves the nouns that come after it."""
        for earlier in [each for each in self.tied([mention]) if each < mention]:
            self._unsay(earlier)
        if self._markables[mention].pronoun or self._members(mention)[0] != mention:
            self.move(self._with_followers([mention]))
        self.said[mention] = None

    def untie(self, mention: int, other: int) -> None:
        """Take back one of the user's links, if by those the two are one."""
        # The link that goes must lie between the two.
        for each in (other, mention) if self._leads(other, mention) else (mention, other):
            if other in self.tied([mention]):
                self._unsay(each)

    def part(self, mention: int, other: int) -> None:
        """Nothing happens if the user's own links make them one."""
        if self.groups[mention] == self.groups[other] and other not in (tied := self.tied([mention])):
            self.move(self._with_followers(tied, staying=self.tied([other])))

    def move(self, mentions: Iterable[int], group: int | None = None) -> None:
        """By default to a new chain."""
        group = next(self._unused) if group is None else group
        for mention in mentions:
            self.groups[mention] = group

    def linked(self) -> Linked:
        vouched = {mention: other for mention, other in self.said.items() if other is not None}
        stated = {other: mention for mention, other in vouched.items() if mention < other}
        stated |= {mention: other for mention, other in vouched.items() if other < mention}
        links: list[Link | None] = []
        latest: dict[int, int] = {}
        for number, group in enumerate(self.groups):
            if number in stated:
                links.append(Link(stated[number], 1.0, CORRECTED))
            else:
                links.append(self._remaining_link(number, latest[group]) if group in latest else None)
            latest[group] = number
        doubted = tuple(self._left_behind())
        for number in doubted:
            if link := links[number]:
                links[number] = replace(link, score=min(link.score, DOUBTED_CONFIDENCE))
        return replace(self._linked, links=links, vouched=vouched, doubted=doubted)

    def _left_behind(self) -> Iterator[int]:
        """The pronouns that stay in a chain which one like them has left, up to the chain's next noun."""
        left: dict[int, int] = {}
        for number, old in enumerate(self._linked.chain_numbers()):
            markable = self._markables[number]
            if not markable.pronoun or (number in self.said and self.groups[number] == old):
                left.pop(old, None)
            elif self.groups[number] != old:
                left[old] = markable.family_number
            elif left.get(old) == markable.family_number and not markable.is_participant:
                yield number

    def _remaining_link(self, mention: int, latest: int) -> Link:
        """Back along the old links to a mention that is still in its chain, as sure as all of them."""
        links, group = self._linked.links, self.groups[mention]
        score, link = 1.0, links[mention]
        method = link.method if link else "model"
        while link:
            score *= link.score
            if self.groups[link.antecedent] == group:
                return Link(link.antecedent, score, method)
            link = links[link.antecedent]
        if not links[mention]:
            # The corrected link lies further on, so this one rests on the links that lead there.
            later = (links[each] for each in self._members(mention) if each > mention)
            score = min((link.score for link in later if link), default=score)
        return Link(latest, score, method)

    def _members(self, mention: int) -> list[int]:
        own = self.groups[mention]
        return [number for number, group in enumerate(self.groups) if group == own]

    def _leads(self, mention: int | None, to: int) -> bool:
        """By the user's links, which may run in a circle."""
        seen = set()
        while mention is not None and mention not in seen:
            seen.add(mention)
            mention = self.said.get(mention)
        return to in seen

    def _unsay(self, mention: int) -> None:
        if (other := self.said.pop(mention, None)) is not None:
            self._said_of[other].discard(mention)

    def tied(self, mentions: Iterable[int]) -> set[int]:
        """With all that the user's links make one with them."""
        found = set(waiting := list(mentions))
        while waiting:
            mention = waiting.pop()
            new = {other for other in (self.said.get(mention), *self._said_of[mention]) if other is not None}
            waiting += new - found
            found |= new
        return found

    def _with_followers(self, mentions: Iterable[int], staying: Iterable[int] = ()) -> set[int]:
        found, staying = self.tied(mentions), set(staying)
        waiting = list(found)
        brought = {self._words[mention] for mention in found & self._brings_word}
        while waiting:
            leader = waiting.pop()
            for mention in self._dependents[leader]:
                if (
                    self.groups[mention] == self.groups[leader]
                    and not (mention in found or mention in staying or mention in self.said)
                    and self._follows(mention, leader, brought)
                ):
                    new = self.tied([mention]) - found
                    waiting += new
                    found |= new
        return found

    def _follows(self, mention: int, leader: int, brought: set[str]) -> bool:
        """A noun does if it repeats a word that the moving mentions brought to the chain. An *I* or *you*
        in a quotation goes by who speaks."""
        own, leading, link = self._markables[mention], self._markables[leader], self._linked.links[mention]
        if not own.pronoun:
            return self._words[mention] in brought
        is_by_speaker = own.is_participant and link is not None and link.method == "speaker"
        return not is_by_speaker and (not leading.pronoun or own.family_number == leading.family_number)
