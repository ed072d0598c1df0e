"""The user's own names and aliases."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corefine.errors import CorefineError
from corefine.lexicon.wordnet import SEMANTIC_CLASSES
from corefine.read.user_files import read_user_lines

GENDERS = ("masculine", "feminine", "neuter", "nonbinary")
_COLUMNS = ("name", "aliases", "class", "gender")
_OTHER_SPELLINGS = {"organization": "organisation", "male": "masculine", "female": "feminine"}


@dataclass(frozen=True, slots=True)
class KnownName:
    name: str
    semantic_class: str | None = None
    gender: str | None = None
    """One of GENDERS."""


class NameList:
    def __init__(self) -> None:
        self._owners: dict[str, KnownName | None] = {}
        self._lower_case: set[str] = set()

    def add(self, known: KnownName, spelling: str) -> None:
        key = _key(spelling)
        # An alias that two names share identifies neither.
        self._owners[key] = known if self._owners.get(key, known) == known else None
        if spelling.islower():
            self._lower_case.add(key)

    def entries(self) -> Iterator[tuple[str, KnownName | None, bool]]:
        """Each spelling, whose it is, and whether it matches in lower case."""
        return ((key, known, key in self._lower_case) for key, known in self._owners.items())

    def get(self, text: str) -> KnownName | None:
        key = _key(text)
        # "us" is not the US, and "bill" is not Bill.
        if text.islower() and key not in self._lower_case:
            return None
        return self._owners.get(key)


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().replace("’", "'").split())


def read_names(path: Path) -> NameList:
    """A CSV or TSV file with a `name` column, and optionally `aliases`, `class` and `gender`."""
    text = "\n".join(read_user_lines(path, "list of names"))
    header_at = re.search(r'^(?:.*[,;\t])? *"?name"? *(?:[,;\t].*)?$', text, re.IGNORECASE | re.MULTILINE)
    if not header_at:
        raise CorefineError(
            f"{path} has no header with a `name` column. Start it with `{','.join(_COLUMNS)}`."
        )
    # With a single column, a tab leaves the comma of "Acme, Inc." alone.
    delimiter = max("\t,;", key=header_at[0].count)
    rows = csv.reader(
        io.StringIO(text[header_at.start() :]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    lines_above = text.count("\n", 0, header_at.start())
    names = NameList()
    try:
        header = [column.strip().lower() for column in next(rows)]
        for row in rows:
            if any(cell.strip() for cell in row[len(header) :]):
                raise ValueError("it has more cells than the header. Put | between aliases")
            _add_row(names, {column: cell.strip() for column, cell in zip(header, row, strict=False)})
    except (ValueError, csv.Error) as error:
        raise CorefineError(f"{path}, line {lines_above + rows.line_num}: {error}.") from error
    return names


def _add_row(names: NameList, row: dict[str, str]) -> None:
    if not any(row.values()):
        return
    if not row.get("name"):
        raise ValueError("the name is empty. Fill it in")
    known = KnownName(row["name"], _choice(row, "class", SEMANTIC_CLASSES), _choice(row, "gender", GENDERS))
    for spelling in (known.name, *re.split(r"[|;]", row.get("aliases", ""))):
        if spelling.strip():
            names.add(known, spelling)


def _choice(row: dict[str, str], column: str, choices: tuple[str, ...]) -> str | None:
    value = row.get(column, "").lower()
    value = _OTHER_SPELLINGS.get(value, value)
    if value and value not in choices:
        raise ValueError(f"{row[column]!r} is no {column}. Use one of {', '.join(choices)}")
    return value or None
