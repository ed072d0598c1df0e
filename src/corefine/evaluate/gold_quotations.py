"""Quotations with their speakers, as LitBank and the Project Dialogism Novel Corpus (PDNC) give them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.evaluate.datasets import read_archive, read_litbank
from corefine.evaluate.gold import GoldDocument, filled_lines, malformed
from corefine.read.streams import decode
from corefine.source import Span

LITBANK_QUOTATIONS = "quotations/tsv/"


@dataclass(frozen=True, slots=True)
class GoldQuotation:
    spans: list[Span]
    """More than one where a speech is interrupted."""
    speaker: str
    addressees: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Character:
    name: str
    aliases: list[str]
    is_minor: bool


@dataclass(frozen=True, slots=True)
class Novel:
    title: str
    text: str
    characters: list[Character]
    quotations: list[GoldQuotation]


def read_novels(path: Path) -> Iterator[Novel]:
    """PDNC, with one novel on each line."""
    for number, line in filled_lines(path):
        try:
            yield _novel(json.loads(line))
        except KeyError as error:
            raise malformed(path, number, f"the field {error} is missing") from error
        except (ValueError, TypeError) as error:
            raise malformed(path, number, f"this is no novel with its quotations ({error})") from error


def _novel(row: dict[str, Any]) -> Novel:
    characters = [Character(c["name"], c["aliases"], c["category"] == "minor") for c in row["characters"]]
    # A quotation may name its speaker by an alias.
    names = {alias: c.name for c in characters for alias in c.aliases} | {c.name: c.name for c in characters}
    quotations = [
        GoldQuotation(
            [(start, end) for start, end in q["spans"]],
            names.get(q["speaker"], q["speaker"]),
            frozenset(names.get(name, name) for name in q.get("addressees", ())),
        )
        for q in row["quotations"]
    ]
    return Novel(row["id"], row["text"], characters, quotations)


def read_litbank_quotations(
    path: Path, split: str, fold: int = 0
) -> list[tuple[GoldDocument, list[GoldQuotation]]]:
    """The texts, chains and folds come from litbank.tar.gz in the same folder."""
    files, found = read_archive(path), []
    for document in read_litbank(path.with_name("litbank.tar.gz"), split, fold):
        name = f"{LITBANK_QUOTATIONS}{document.doc_id}.ann"
        if name not in files:
            raise CorefineError(f"{path} lacks {name}. `make data` fetches LitBank's quotations.")
        rows = [line.split("\t") for line in decode(files[name]).splitlines()]
        speakers = {row[1]: row[2] for row in rows if row[0] == "ATTRIB"}
        quotations = [
            GoldQuotation([litbank_span(document, *map(int, row[2:6]))], speakers[row[1]])
            for row in rows
            if row[0] == "QUOTE"
        ]
        found.append((document, sorted(quotations, key=lambda quotation: quotation.spans)))
    return found


def litbank_span(
    document: GoldDocument, sentence: int, token: int, last_sentence: int, last_token: int
) -> Span:
    starts, tokens = document.sentence_starts, document.tokens
    return tokens[starts[sentence] + token][0], tokens[starts[last_sentence] + last_token][1]
