"""One object for every look-up, over the shipped tables and the user's own."""

from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from corefine.lexicon import wordnet
from corefine.lexicon.gender import GenderCounts, GenderTable, gender_key, read_gender_counts, without_accents
from corefine.lexicon.name_list import KnownName, NameList, read_names
from corefine.lexicon.wordnet import SEMANTIC_CLASSES, NounSense, RecordTable
from corefine.storage.manifest import StoredFormat, sha256_of
from corefine.storage.shipped import PACKAGE_DATA

LEXICON_FOLDER = PACKAGE_DATA / "lexicon"
LEXICON_FORMAT = StoredFormat("lexicon", "lexicon.json", 1, "make lexicon")
_CACHE_SIZE = 1 << 13

Table = TypeVar("Table", GenderTable, RecordTable)


class Lexicon:
    """Letter case does not matter in any look-up but `name`."""

    def __init__(
        self,
        genders: Sequence[GenderTable],
        records: RecordTable,
        names: NameList,
        provenance: dict[str, str],
    ) -> None:
        self._genders = genders
        self._records = records
        self._names = names
        self.lists_names = any(names.entries())
        self.provenance = provenance
        """Checksums of the tables in use."""
        cached = lru_cache(_CACHE_SIZE)
        self.gender_counts = cached(self._gender_counts)
        self.noun = cached(self._noun)
        self.related_verbs = cached(self._related_verbs)
        self.pertainym = cached(self._pertainym)
        self.name = cached(self._name)
        self._ancestors = cached(self._find_ancestors)

    def _gender_counts(self, phrase: str) -> GenderCounts:
        """Zeros if unknown. "arjun !" asks for phrases that start so, "! smith" for those that end so."""
        return _first_counts(self._genders, phrase) or (0, 0, 0, 0)

    def own_gender_counts(self, phrase: str) -> GenderCounts | None:
        """From the user's table alone."""
        return _first_counts(self._genders[:-1], phrase) if len(self._genders) > 1 else None

    def _noun(self, lemma: str) -> NounSense | None:
        synsets = tuple(map(int, self._records.fields(wordnet.SENSES, lemma)))
        if not synsets:
            return None
        first = synsets[0]
        semantic_class, lexname, is_instance, *_ = self._synset(first)
        return NounSense(
            SEMANTIC_CLASSES[semantic_class],
            lexname,
            first,
            self._ancestors(first),
            synsets,
            bool(is_instance),
        )

    def _related_verbs(self, noun: str) -> frozenset[str]:
        """The verbs that a noun derives from, and their synonyms: purchase gives purchase and buy."""
        return frozenset(verb.replace("_", " ") for verb in self._records.fields(wordnet.VERBS, noun))

    def _pertainym(self, adjective: str) -> str | None:
        """The noun that an adjective is about, in lower case: French gives france."""
        return " ".join(self._records.fields(wordnet.PERTAINYM, adjective)).replace("_", " ") or None

    def _name(self, text: str) -> KnownName | None:
        return self._names.get(text)

    def _synset(self, synset: int) -> list[int]:
        return list(map(int, self._records.fields(wordnet.SYNSET, str(synset))))

    def _find_ancestors(self, synset: int) -> frozenset[int]:
        parents = self._synset(synset)[3:]
        return frozenset(parents).union(*map(self._ancestors, parents))


def _first_counts(tables: Sequence[GenderTable], phrase: str) -> GenderCounts | None:
    key = gender_key(phrase)
    spellings = [key] if key.isascii() else [key, without_accents(key)]
    return next(filter(None, (table.get(spelling) for table, spelling in product(tables, spellings))), None)


def load_lexicon(gender_table: Path | None = None, names: Path | None = None) -> Lexicon:
    """The entries of `gender_table` take the place of the shipped ones for the same phrases."""
    LEXICON_FORMAT.open(LEXICON_FOLDER)
    genders = [_load_table(GenderTable, "gender")]
    if gender_table:
        genders.insert(0, GenderTable.from_counts(dict(read_gender_counts(gender_table))))
    name_list = read_names(names) if names else NameList()
    provenance = {"lexicon": LEXICON_FORMAT.checksum(LEXICON_FOLDER)}
    provenance |= {
        key: sha256_of(path) for key, path in (("gender_table", gender_table), ("names", names)) if path
    }
    return Lexicon(genders, _load_table(RecordTable, "wordnet"), name_list, provenance)


def save_lexicon(folder: Path, genders: GenderTable, records: RecordTable, details: dict[str, Any]) -> None:
    files = []
    for prefix, table in (("gender", genders), ("wordnet", records)):
        for array in fields(table):
            files.append(folder / f"{prefix}-{array.name}.npy")
            np.save(files[-1], getattr(table, array.name))
    LEXICON_FORMAT.seal(folder, files, details)


def _load_table(table: type[Table], prefix: str) -> Table:
    paths = (LEXICON_FOLDER / f"{prefix}-{array.name}.npy" for array in fields(table))
    return table(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))
