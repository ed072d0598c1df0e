"""Read sets that ask which of two candidates a pronoun refers to: GAP and Winogender."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corefine.evaluate.gold import Span, filled_lines, malformed

GAP_COLUMNS = (
    "ID",
    "Text",
    "Pronoun",
    "Pronoun-offset",
    "A",
    "A-offset",
    "A-coref",
    "B",
    "B-offset",
    "B-coref",
)
WINOGENDER_COLUMNS = ("sentid", "sentence")

_PRONOUNS = {
    "masculine": ("he", "him", "his"),
    "feminine": ("she", "her", "hers"),
    "neutral": ("they", "them", "their"),
}
_WINOGENDER_ID = re.compile(r"([^.]+)\.([^.]+)\.([01])\.(male|female|neutral)\.txt")


@dataclass(frozen=True, slots=True)
class PronounCase:
    """In Winogender, A is the occupation and B the other participant, each without its article."""

    case_id: str
    text: str
    pronoun: Span
    a: Span
    a_coref: bool
    b: Span
    b_coref: bool

    @property
    def gender(self) -> str:
        """`masculine`, `feminine` or `neutral`, by the pronoun."""
        word = self.text[slice(*self.pronoun)].lower()
        return next((gender for gender, words in _PRONOUNS.items() if word in words), "neutral")


def read_gap(path: Path) -> Iterator[PronounCase]:
    for number, row in _rows(path, GAP_COLUMNS):
        spans, labels = {}, {}
        for column in ("Pronoun", "A", "B"):
            offset = row[f"{column}-offset"]
            if (
                not offset.isdecimal()
                or not row[column]
                or not row["Text"].startswith(row[column], int(offset))
            ):
                raise malformed(path, number, f"the text does not have {row[column]!r} at offset {offset}")
            spans[column] = (int(offset), int(offset) + len(row[column]))
        for column in ("A", "B"):
            label = row[f"{column}-coref"]
            if label.upper() not in ("TRUE", "FALSE"):
                raise malformed(path, number, f"{column}-coref is {label!r}, not TRUE or FALSE")
            labels[column] = label.upper() == "TRUE"
        yield PronounCase(
            row["ID"], row["Text"], spans["Pronoun"], spans["A"], labels["A"], spans["B"], labels["B"]
        )


def read_winogender(path: Path) -> Iterator[PronounCase]:
    for number, row in _rows(path, WINOGENDER_COLUMNS):
        named = _WINOGENDER_ID.fullmatch(row["sentid"])
        if not named:
            raise malformed(
                path, number, f"{row['sentid']!r} is not OCCUPATION.PARTICIPANT.ANSWER.GENDER.txt"
            )
        occupation, participant, answer, sex = named.groups()
        pronouns = _PRONOUNS[{"male": "masculine", "female": "feminine"}.get(sex, sex)]
        spans = []
        for pattern in ("|".join(pronouns), re.escape(occupation), re.escape(participant)):
            found = re.search(rf"\b(?:{pattern})\b", row["sentence"], re.IGNORECASE)
            if not found:
                raise malformed(path, number, f"the sentence does not have {pattern!r}")
            spans.append(found.span())
        yield PronounCase(
            row["sentid"], row["sentence"], spans[0], spans[1], answer == "0", spans[2], answer == "1"
        )


def _rows(path: Path, required: tuple[str, ...]) -> Iterator[tuple[int, dict[str, str]]]:
    header: list[str] = []
    for number, line in filled_lines(path):
        values = line.split("\t")
        if not header:
            header = values
            if missing := [name for name in required if name not in header]:
                raise malformed(path, number, f"the header lacks the column {missing[0]}")
        elif len(values) != len(header):
            raise malformed(
                path, number, f"there are {len(values)} columns, and the header has {len(header)}"
            )
        else:
            yield number, dict(zip(header, values, strict=True))
