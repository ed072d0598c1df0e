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
        after_expletive = np.append(False, labels[:-1] == self._nlp.vocab.strings.add("expl"))
        labels = np.where(np.isin(tags, self._open_tags), 0, labels)
        keys = list(zip(*(column.tolist() for column in (words, tags, labels, after_expletive)), strict=True))
        if unseen := list(set(keys).difference(self._known)):
            self._apply_rules(unseen)
        return np.array([self._known[key] for key in keys], dtype=np.uint64).reshape(-1, 2)

    def _apply_rules(self, keys: list[tuple[int, ...]]) -> None:
        vocab = self._nlp.vocab
        # A full stop before each word keeps rules about two words from matching by chance. It can play the
        # *there* of "there is". The rules for the lemmas of "gon na", "let 's" and the like are left out.
        doc = Doc(vocab, words=[word for key in keys for word in (".", vocab.strings[key[0]])])
        for number, (_, tag, label, after_expletive) in enumerate(keys):
            token = doc[2 * number + 1]
            token.tag, token.dep = tag, label
            if after_expletive:
                doc[2 * number].dep_ = "expl"
        doc = self._nlp.get_pipe("attribute_ruler")(doc)
        lemmatize = self._nlp.get_pipe("lemmatizer").lemmatize  # type: ignore[attr-defined]
        for number, key in enumerate(keys):
            token = doc[2 * number + 1]
            self._known[key] = [token.pos, token.lemma or vocab.strings.add(lemmatize(token)[0])]
