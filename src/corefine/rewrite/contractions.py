"""What a contracted verb stands for. *'s* and *'d* have two readings each, which the index can count."""

from functools import lru_cache
from typing import NamedTuple

from corefine.index.counting import Counter
from corefine.index.patterns import literal
from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax
from corefine.parse.tags import ADVERB_TAGS, VERB_TAGS

_ONE_READING = {"'re": "are", "'m": "am", "'ve": "have", "'ll": "will"}
_AFTER_WOULD_OR_HAD = {"better": "had", "best": "had", "rather": "would", "sooner": "would", "'ve": "would"}
_ONLY_PERFECT = word_set("been got gotten had")
# "He'd put it away" has both readings.
_OWN_PARTICIPLES = word_set(
    "beat become bet bid broadcast burst cast come cost cut fit forecast hit hurt let overcome put quit read "
    "rid run set shed shut slit split spread thrust upset wed"
)
_SUBJECTS = "he|it|they|this|who|which"
_FRAMES = ("has|had", "is|was", "would|will|can|could")
_SURE_ODDS = 10
# How a verb's complement moves the odds of "has" against "is".
_ODDS_WITH_OBJECT, _ODDS_WITH_CLAUSE, _ODDS_WITH_NEITHER = 25, 1, 0.25
_MAX_ADVERBS = 4
_CACHED_WORDS = 4096


class _Uses(NamedTuple):
    """How often a word follows each kind of auxiliary."""

    perfect: int
    passive: int
    modal: int


def is_contraction(syntax: Syntax, token: int) -> bool:
    return syntax.lowers[token] in _ONE_READING or syntax.lowers[token] in ("'s", "'d")


def after_adverbs(syntax: Syntax, token: int) -> int:
    """The next word that is no adverb."""
    for after in range(token + 1, min(token + 1 + _MAX_ADVERBS, syntax.size)):
        if syntax.tags[after] not in ADVERB_TAGS:
            return after
    return min(token + 1 + _MAX_ADVERBS, syntax.size)


class Contractions:
    def __init__(self, counter: Counter) -> None:
        self._counter = counter
        self._uses = lru_cache(_CACHED_WORDS)(self._count)

    def written_out(self, syntax: Syntax, token: int) -> str | None:
        """The full form of a contracted verb, or None if its reading is not certain."""
        ending = syntax.lowers[token]
        if ending in _ONE_READING:
            return _ONE_READING[ending]
        word, head = after_adverbs(syntax, token), syntax.heads[token]
        # "He's in fact left" and "he's in bed, tired" look alike to the parser.
        is_far_participle = head > word and syntax.tags[head] in ("VBN", "VBD")
        if (
            is_far_participle
            and syntax.labels[token].startswith("aux")
            and syntax.tags[word] not in VERB_TAGS
        ):
            return None
        return self._is_or_has(syntax, word) if ending == "'s" else self._would_or_had(syntax, token, word)

    def _is_or_has(self, syntax: Syntax, token: int) -> str | None:
        word, tag = syntax.lowers[token], syntax.tags[token]
        if word in _ONLY_PERFECT:
            return "has"
        if word == ",":
            return None
        looks_like_participle = word.endswith(("ed", "en", "wn")) or word in _OWN_PARTICIPLES
        may_be_verb = tag in VERB_TAGS or (looks_like_participle and syntax.words[token].islower())
        if not may_be_verb or word.endswith("ing") or word in ("gon", "gonna"):
            return "is"
        if syntax.child(token, ("agent",)) >= 0:
            return "is"
        if syntax.child(token, ("dobj",)) > token:
            odds: float = _ODDS_WITH_OBJECT
        elif max(syntax.child(token, ("ccomp", "xcomp", "oprd")), syntax.child(token, ("dobj",))) >= 0:
            odds = _ODDS_WITH_CLAUSE
        else:
            odds = _ODDS_WITH_NEITHER
        uses = self._uses(word)
        odds *= (uses.perfect + 0.5) / (uses.passive + 0.5)
        return "has" if odds >= _SURE_ODDS else "is" if odds <= 1 / _SURE_ODDS else None

    def _would_or_had(self, syntax: Syntax, ending: int, token: int) -> str | None:
        for between in syntax.lowers[ending + 1 : token + 1]:
            if between in _AFTER_WOULD_OR_HAD:
                return _AFTER_WOULD_OR_HAD[between]
        word, tag = syntax.lowers[token], syntax.tags[token]
        if word in _OWN_PARTICIPLES or not word.isalpha():
            return None
        uses = self._uses(word)
        if uses.modal > uses.perfect:
            return "would"
        is_participle = tag in ("VBN", "VBD") or word.endswith(("ed", "en"))
        return "had" if is_participle and (uses.perfect or word.endswith("ed")) else None

    def _count(self, word: str) -> _Uses:
        if not (word.isascii() and word.isalpha()):
            return _Uses(0, 0, 0)
        patterns = [f"{_SUBJECTS} {frame} {literal(word)}" for frame in _FRAMES]
        return _Uses(*(estimate.count for estimate in self._counter.estimate_many(patterns)))
