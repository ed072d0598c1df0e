"""What the user has said of a collection, in corrections and listed names, and which documents it touches.

The ledger keeps a key of each for every document. An update resolves a stored text again if a key differs.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from corefine.corrections.fitting import Corrections, digest
from corefine.parse.pieces import RIDERS
from corefine.read.items import Document
from corefine.run.ledger import Notes, packed_layout
from corefine.run.settings import Settings
from corefine.storage.manifest import sha256_of

_UNSEEN = re.compile(f"[{RIDERS}]")
_LETTERS = re.compile(r"[^\W\d_]+")


class Advice:
    def __init__(self, settings: Settings) -> None:
        self.corrections = Corrections.read(settings.corrections)
        self.checksums = self.corrections.checksums()
        self._listed: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        if settings.names:
            self._list(settings.names)

    def given_to(self, document: Document) -> Document:
        own = self.corrections.of(document.doc_id)
        return replace(document, corrections=own) if own else document

    def notes_on(self, document: Document) -> Notes:
        keys = self.corrections_key(document.doc_id), self.names_key(document.text)
        return Notes(packed_layout(document), *keys)

    def corrections_key(self, doc_id: str) -> bytes | None:
        return digest(own) if (own := self.corrections.of(doc_id)) else None

    def names_key(self, text: str) -> bytes | None:
        """Of the listed spellings whose words the text has in a row."""
        if not self._listed:
            return None
        words = _words(text)
        in_a_row = f" {' '.join(words)} "
        held = {"", *words}
        found = sorted(
            entry
            for word in self._listed.keys() & held
            for spelled, entry in self._listed[word]
            if held.issuperset(spelled) and (len(spelled) < 2 or re.search(_in_order(spelled), in_a_row))
        )
        return hashlib.sha256("\n".join(found).encode()).digest() if found else None

    def _list(self, path: Path) -> None:
        from corefine.lexicon.name_list import read_names

        for entry in read_names(path).entries():
            words = _words(entry[0])
            self._listed[max(words, key=len, default="")].append((words, ascii(entry)))
        self.checksums["names"] = sha256_of(path)


def _in_order(words: list[str]) -> str:
    """A pattern. It passes over short words, since a name is also looked up without its "of" or "the"."""
    return r"(?: \w{1,3}){0,3} ".join(words)


def _words(text: str) -> list[str]:
    """Cut finer than any tokenizer does, so that no match of the list is missed."""
    plain = (
        text.lower() if text.isascii() else _UNSEEN.sub("", unicodedata.normalize("NFKD", text.casefold()))
    )
    return _LETTERS.findall(plain)
