"""The relations in which Lappin and Leass state their conditions (section 2.1), read off a dependency parse.

A phrase is known by its head token. The letters are theirs: P is a pronoun, N and Q are noun phrases and H is
a head.
"""

from corefine.lexicon.word_lists import word_set
from corefine.mentions.pronouns import PRONOUNS
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS, SUBJECTS

# subj > agent > obj > (iobj | pobj)
SUBJECT, AGENT, OBJECT, OBLIQUE = 4, 3, 2, 1
_SLOT_OF_LABEL = {
    "nsubj": SUBJECT,
    "nsubjpass": SUBJECT,
    "dobj": OBJECT,
    "attr": OBJECT,
    "oprd": OBLIQUE,
    "dative": OBLIQUE,
}
_SLOT_OF_PREPOSITION = {"agent": AGENT, "dative": OBLIQUE}
_OBJECT_FORMS = word_set("me us him her them") | {word for word in PRONOUNS if PRONOUNS[word].reflexive}
_RELATIVE_TAGS = ("WP", "WDT")
_NOWHERE = -1, 0


class Domains:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self._heads, self._labels = syntax.heads, syntax.labels

    def in_argument_domain(self, p: int, n: int) -> bool:
        """P and N are both arguments of the same head."""
        return self.slot_in(n, self.argument_of(p)[0]) > 0

    def in_adjunct_domain(self, p: int, n: int) -> bool:
        """N is an argument of a head H, P is the object of a preposition, and that is an adjunct of H."""
        return self.slot_in(n, self.adjunct_of(p)) > 0

    def in_np_domain(self, p: int, n: int) -> bool:
        """N is the determiner of a noun Q, and P is the object of a preposition that depends on Q."""
        q = self.determiner_of(n)
        return q >= 0 and q == self.adjunct_of(p)

    def is_contained_in(self, phrase: int, q: int) -> bool:
        """The phrase is an argument or adjunct of Q, or of a phrase that is contained in Q."""
        syntax = self.syntax
        if q < 0 or not syntax.left_edges[q] <= phrase <= syntax.right_edges[q]:
            return False
        while self._heads[phrase] not in (q, phrase):
            phrase = self._heads[phrase]
        return self._heads[phrase] == q != phrase and self._labels[phrase] != "conj"

    def argument_of(self, phrase: int) -> tuple[int, int]:
        """The head whose argument the phrase is and the slot that it fills, or -1 and 0."""
        phrase = self._first_conjunct(phrase)
        label, head = self._labels[phrase], self._heads[phrase]
        # In "she wants him to go", *him* is the object of the higher verb.
        if (
            label in SUBJECTS
            and self._labels[head] == "ccomp"
            and self.syntax.lowers[phrase] in _OBJECT_FORMS
        ):
            return self._heads[head], OBJECT
        if label == "pobj" and self._labels[head] in _SLOT_OF_PREPOSITION:
            return self._heads[head], _SLOT_OF_PREPOSITION[self._labels[head]]
        return (head, _SLOT_OF_LABEL[label]) if label in _SLOT_OF_LABEL else _NOWHERE

    def adjunct_of(self, phrase: int) -> int:
        """The head that the phrase modifies through a preposition, or -1."""
        phrase = self._first_conjunct(phrase)
        preposition = self._heads[phrase]
        if self._labels[phrase] != "pobj" or self._labels[preposition] != "prep":
            return -1
        head = self._heads[preposition]
        # "proud of him" has the subject of its copula.
        return self._heads[head] if self._labels[head] == "acomp" else head

    def determiner_of(self, phrase: int) -> int:
        """The noun that the phrase determines as a possessive, or -1."""
        return self._heads[phrase] if self._labels[phrase] == "poss" else -1

    def has_noun_determiner(self, q: int) -> bool:
        return self.syntax.child(q, ("poss",)) >= 0

    def is_noun(self, token: int) -> bool:
        return self.syntax.tags[token] in NOUN_TAGS

    def slot_in(self, phrase: int, head: int) -> int:
        """The slot of `head` that the phrase fills, openly or as its understood subject; 0 for none."""
        if head < 0:
            return 0
        own_head, slot = self.argument_of(phrase)
        if own_head == head:
            return slot
        return SUBJECT if self._understood_subject(head) == self._first_conjunct(phrase) else 0

    def _understood_subject(self, verb: int) -> int:
        syntax, label, above = self.syntax, self._labels[verb], self._heads[verb]
        subject = syntax.child(verb, SUBJECTS)
        if label in ("relcl", "acl") and (subject < 0 or syntax.tags[subject] in _RELATIVE_TAGS):
            return self._first_conjunct(above)
        if label == "xcomp" and subject < 0 and syntax.lemmas[above] != "promise":
            controller = syntax.child(above, ("dobj",))
            if controller >= 0:
                return controller
        return int(syntax.subject[verb])

    def _first_conjunct(self, phrase: int) -> int:
        """A later conjunct or an apposition fills the slot of the phrase that it hangs on."""
        while self._labels[phrase] in ("conj", "appos") and self._heads[phrase] != phrase:
            phrase = self._heads[phrase]
        return phrase
