"""Parts of speech and lemmas. spaCy's rules are slow, so each kind of token goes through them only once."""

import re
from itertools import chain
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from corefine.parse.tags import ADJECTIVE_TAGS, NOUN_TAGS
from corefine.parse.tok2vec import REMEMBERED_WORDS

# The rules look at the dependency label of other tags only.
_OPEN_TAGS = NOUN_TAGS | ADJECTIVE_TAGS | {"RB", "CD"}
_RULED: list[int | str] = ["POS", "MORPH", "LEMMA"]


class LemmaCache:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._open_tags = set(map(nlp.vocab.strings.add, _OPEN_TAGS))
        self._expletive = nlp.vocab.strings.add("expl")
        self._known: dict[tuple[int, ...], list[int]] = {}
        self._lemmatizer = cast(Any, nlp.get_pipe("lemmatizer"))
        # spaCy searches these lists for every word.
        index = self._lemmatizer.lookups.get_table("lemma_index")
        for part_of_speech, lemmas in list(index.items()):
            index[part_of_speech] = frozenset(lemmas)
        self._ruler = cast(Any, nlp.get_pipe("attribute_ruler"))
        self._named = _named_words(self._ruler.patterns)
        self._ruled: dict[tuple[int, ...], list[int]] = {}
        """POS, MORPH and LEMMA as the attribute ruler sets them."""

    def look_up(self, tokens: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """From rows of ORTH, TAG and DEP to rows of POS and LEMMA."""
        words, tags, labels = tokens.T.tolist()
        keys: list[tuple[int, ...]] = [
            (word, tag, 0 if tag in self._open_tags else label, before == self._expletive)
            for word, tag, label, before in zip(words, tags, labels, [0, *labels], strict=False)
        ]
        if len(self._known) > REMEMBERED_WORDS:
            self._known.clear()
        if unseen := list(set(keys).difference(self._known)):
            self._apply_rules(unseen)
        return np.array([self._known[key] for key in keys], dtype=np.uint64).reshape(-1, 2)

    def _apply_rules(self, keys: list[tuple[int, ...]]) -> None:
        vocab = self._nlp.vocab
        words = [vocab.strings[key[0]] for key in keys]
        # The ruler treats alike all words that it does not name, so one stands in for them.
        any_word = vocab.strings.add("word")
        kinds = [
            key if self._named.fullmatch(word.lower()) else (any_word, *key[1:])
            for key, word in zip(keys, words, strict=True)
        ]
        if unseen := list(set(kinds).difference(self._ruled)):
            self._run_ruler(unseen)
        columns: Any = np.array([self._ruled[kind] for kind in kinds], dtype=np.uint64)
        doc = Doc(vocab, words=words).from_array(_RULED, columns)
        lemmatize = self._lemmatizer.lemmatize
        for key, token in zip(keys, doc, strict=True):
            self._known[key] = [token.pos, token.lemma or vocab.strings.add(lemmatize(token)[0])]
        # spaCy would keep every word a second time.
        self._lemmatizer.cache.clear()

    def _run_ruler(self, keys: list[tuple[int, ...]]) -> None:
        vocab = self._nlp.vocab
        # A full stop before each word keeps rules about two words from matching by chance. It can play the
        # *there* of "there is". The rules for the lemmas of "gon na", "let 's" and the like are left out.
        doc = Doc(vocab, words=[word for key in keys for word in (".", vocab.strings[key[0]])])
        for number, (_, tag, label, after_expletive) in enumerate(keys):
            token = doc[2 * number + 1]
            token.tag, token.dep = tag, label
            if after_expletive:
                doc[2 * number].dep_ = "expl"
        self._ruled.update(zip(keys, self._ruler(doc).to_array(_RULED)[1::2].tolist(), strict=True))


def _named_words(rules: list[dict[str, Any]]) -> re.Pattern[str]:
    """The rules of `en_core_web_md` name words by LOWER: one, a list, or an anchored expression."""
    tests = [
        token["LOWER"]
        for rule in rules
        for pattern in rule["patterns"]
        for token in pattern
        if "LOWER" in token
    ]
    tests = [{"IN": [test]} if isinstance(test, str) else test for test in tests]
    choices = ([test["REGEX"]] if "REGEX" in test else map(re.escape, test["IN"]) for test in tests)
    return re.compile("|".join(dict.fromkeys(chain.from_iterable(choices))))
