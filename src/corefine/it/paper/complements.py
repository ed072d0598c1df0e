"""The phrases that complete a verb, found by their tags: the parser often attaches them wrongly."""

from dataclasses import dataclass
from typing import Literal

from corefine.it.context import Context
from corefine.lexicon.word_lists import word_set
from corefine.parse.tags import (
    ADJECTIVE_TAGS,
    ADVERB_TAGS,
    FINITE_TAGS,
    NOUN_TAGS,
    PROPER_TAGS,
    SUBJECTS,
    VERB_TAGS,
)

PhraseKind = Literal["adjective", "noun", "name", "pronoun", "number", "preposition"]

_OPENERS = frozenset({"DT", "PDT", "PRP$"})
_OBJECT_STARTS = frozenset({"DT", "PRP", "PRP$"})
_HEADS = NOUN_TAGS | ADJECTIVE_TAGS | {"CD"}
_INSIDE = _HEADS | ADVERB_TAGS | {"HYPH", "$", "POS", "``"}
_FILLERS = frozenset({"UH", "``", "''", "NFP"})
_MODIFIERS = ADJECTIVE_TAGS | ADVERB_TAGS
_PHRASE_OR_VERB = _INSIDE | VERB_TAGS
_ADVERBIALS = word_set("of_course in_fact at_least no_doubt no_longer kind_of sort_of")
_DEGREES = word_set("a_bit a_little a_lot all_but far_from more_than next_to all_too all_that")
_TIME_ADVERBIALS = word_set("last next today yesterday tomorrow tonight")
_TAKE_BARE_CLAUSE = word_set("wonder surprise secret shame pity thing coincidence time")
_CLOSERS = {",": ",", "(": ")", "[": "]", "--": "--", "-": "-", "—": "—", "–": "–"}
_LONGEST_ASIDE = 15
_NOT_ADVERBS = word_set("enough best better okay ok alright fine long forever")
_NOT_ADVERBS_BEFORE_CLAUSE = _NOT_ADVERBS | word_set("likely hard early late soon much right plain fast")
CONJUNCTIONS = word_set("that if whether because although though while unless whereas so than")


@dataclass(frozen=True, slots=True)
class Phrase:
    kind: PhraseKind
    start: int
    head: int
    stop: int
    inner: "Phrase | None" = None
    """The object of a preposition."""

    @property
    def content_word(self) -> int:
        return self.inner.content_word if self.inner else self.head


def skip_asides(context: Context, at: int) -> int:
    """The first position from `at` on that is no adverb, filler or remark between commas or brackets."""
    words, tags = context.words, context.tags
    while True:
        tag, word = tags[at], words[at]
        pair = f"{word} {words[at + 1]}"
        if pair in _ADVERBIALS or (
            pair in _DEGREES and tags[at + 2] in _MODIFIERS and tags[at + 3] not in NOUN_TAGS
        ):
            at += 2
        elif (tag in ADVERB_TAGS or tag in _FILLERS) and not _is_predicate(context, at):
            at += 1
        elif word in _CLOSERS and tag != "HYPH" and _CLOSERS[word] in words[at + 2 : at + _LONGEST_ASIDE]:
            at = words.index(_CLOSERS[word], at + 2) + 1
        else:
            return at


def _is_predicate(context: Context, at: int) -> bool:
    """An adjective tagged as an adverb, or an adverb that completes the verb: "it is enough to"."""
    word = context.words[at]
    if context.tags[at] in ("RBR", "RBS") and context.words[at + 1] in ("to", "for", "not"):
        return word not in ("more", "less", "most", "later", "further")
    if context.words[at + 1] not in ("to", "for", "that", "if"):
        return word in _NOT_ADVERBS and context.tags[at + 1] not in _PHRASE_OR_VERB
    return word in _NOT_ADVERBS_BEFORE_CLAUSE


def read_phrase(context: Context, start: int) -> Phrase | None:
    """The phrase that starts here, less any phrases and clauses that follow its head."""
    word, tag = context.words[start], context.tags[start]
    if tag == "PRP":
        return Phrase("pronoun", start, start, start + 1)
    if word in ("worth", "okay", "ok", "alright"):
        return Phrase("adjective", start, start, start + 1)
    if word in ("about", "over", "around", "under") and context.tags[start + 1] in ("CD", "$"):
        return _read_plain_phrase(context, start + 1)
    if word == "up" and context.words[start + 1] == "to":
        return Phrase("preposition", start, start, start + 2, _read_plain_phrase(context, start + 2))
    if tag in ("IN", "TO") and word not in CONJUNCTIONS:
        inner = _read_plain_phrase(context, start + 1)
        return Phrase("preposition", start, start, inner.stop, inner) if inner else None
    return _read_plain_phrase(context, start)


def _read_plain_phrase(context: Context, start: int) -> Phrase | None:
    words, tags = context.words, context.tags
    if tags[start] == "PRP":
        return Phrase("pronoun", start, start, start + 1)
    at = start
    while tags[at] in _OPENERS and at < start + 3 and not (words[at] == "that" and words[at - 1] == "this"):
        at += 1
    body = at
    head = 0
    while _continues(context, at, head, determined=body > start):
        if tags[at] in _HEADS or tags[at] in ("VBN", "VBG") or (not head and _is_predicate(context, at)):
            head = at
        at += 1
    if not head:
        return Phrase("pronoun", start, body - 1, body) if body > start and words[start] != "the" else None
    kind: PhraseKind = "noun"
    if tags[head] == "CD" or words[head] in ("%", "percent"):
        kind = "number"
    elif tags[head] in PROPER_TAGS:
        kind = "name"
    elif tags[head] not in NOUN_TAGS and (
        body == start or words[head - 1] == "more" or words[start] in ("no", "all", "that")
    ):
        kind = "adjective"
    return Phrase(kind, start, head, head + 1)


def _continues(context: Context, at: int, head: int, *, determined: bool) -> bool:
    """Does the token belong to the phrase whose head so far is `head`?"""
    tags = context.tags
    tag, before = tags[at], tags[at - 1]
    if before == "HYPH":
        return bool(tag)
    if tag == "VBG" and not determined and tags[at + 1] in _OBJECT_STARTS:
        return False
    if tag in ("VBN", "VBG"):
        return not head and (not determined or tags[at + 1] in _HEADS)
    if head and (head != at - 1 or before in NOUN_TAGS or not determined) and is_gerund_as_noun(context, at):
        return False
    if head and before != "POS" and tag not in ("HYPH", "POS"):
        if before in NOUN_TAGS and tag not in NOUN_TAGS:
            return False
        if context.words[at] in _TIME_ADVERBIALS:
            return False
        # "It is no wonder shoppers are confused".
        if context.words[at - 1] in _TAKE_BARE_CLAUSE and _starts_subject(context, at):
            return False
        # "It is clear prices rose": a subject after an adjective starts a clause.
        if not determined and before in ADJECTIVE_TAGS and _starts_subject(context, at):
            return False
    return tag in _INSIDE


def is_gerund_as_noun(context: Context, at: int) -> bool:
    """The tagger's slip in "a pleasure meeting you"."""
    word = context.words[at]
    if context.tags[at] != "NN" or not word.endswith("ing") or word.endswith("thing"):
        return False
    return context.tags[at + 1] in _OBJECT_STARTS or context.words[at + 1] in ("with", "about")


def _starts_subject(context: Context, at: int) -> bool:
    while context.tags[at] in _HEADS:
        at += 1
    return context.tags[at - 1] in NOUN_TAGS and (
        context.tags[at] in FINITE_TAGS or context.deps[at - 1] in SUBJECTS
    )
