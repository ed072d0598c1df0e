"""Parts of speech and lemmas. spaCy's rules are slow, so each kind of token goes through them only once."""

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from corefine.parse.tags import ADJECTIVE_TAGS, NOUN_TAGS

# The rules look at the dependency label of other tags only.
_OPEN_TAGS = NOUN_TAGS | ADJECTIVE_TAGS | {"RB", "CD"}


class LemmaCache:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._open_tags = np.array([nlp.vocab.strings.add(tag) for tag in _OPEN_TAGS], dtype=np.uint64)
        self._known: dict[tuple[int, ...], list[int]] = {}

    def look_up(self, tokens: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """From rows of ORTH, TAG and DEP to rows of POS and LEMMA."""
        words, tags, labels = tokens.T
        labels = np.where(np.isin(tags, self._open_tags), 0, labels)
        keys = list(zip(words.tolist(), tags.tolist(), labels.tolist(), strict=True))
        if unseen := list(set(keys).difference(self._known)):
            self._apply_rules(unseen)
        return np.array([self._known[key] for key in keys], dtype=np.uint64).reshape(-1, 2)

    def _apply_rules(self, keys: list[tuple[int, int, int]]) -> None:
        vocab = self._nlp.vocab
        # A full stop after each word keeps the few rules about two words from matching by chance.
        doc = Doc(vocab, words=[word for key in keys for word in (vocab.strings[key[0]], ".")])
        for number, (_, tag, label) in enumerate(keys):
            token = doc[2 * number]
            token.tag, token.dep = tag, label
        doc = self._nlp.get_pipe("attribute_ruler")(doc)
        lemmatize = self._nlp.get_pipe("lemmatizer").lemmatize  # type: ignore[attr-defined]
        for number, key in enumerate(keys):
            token = doc[2 * number]
            self._known[key] = [token.pos, token.lemma or vocab.strings.add(lemmatize(token)[0])]
