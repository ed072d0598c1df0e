"""The collections that the catalogue's models learn from and are scored on, each resolved once."""

import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_conllu import read_corefud
from corefine.read.items import Document
from corefine.read.reader import read_documents

COREFINE = Path(sys.executable).with_name("corefine")
# For each source of the corpus, how many documents to take and how far apart.
LABELLED = {
    "allsides_news": (200, 40),
    "wikipedia_recent": (60, 40),
    "wcxb_webpages": (30, 20),
    "congress_press": (20, 40),
    "au_pm_transcripts": (10, 40),
}
_MOST_CHARS = 12_000
_TYPE_TO_TITLE = re.compile(r"(\(\d+)-(?:[^-()|\s]*-){6}([^()|\s]+)")


def documents_of(data: Path, source: str) -> Iterator[Document]:
    records = read_documents(data / "corpus" / f"{source}.jsonl.zst")
    return (record for record in records if isinstance(record, Document))


def is_set_aside(number: int) -> bool:
    """The counts of names come from the other documents, so they know no more of these than of a user's."""
    return number % 20 == 0


def labelled_texts(data: Path) -> Iterator[tuple[str, str]]:
    for source, (size, step) in LABELLED.items():
        for number, document in enumerate(islice(documents_of(data, source), 0, size * step, step)):
            yield f"{source}/{number}", document.text[:_MOST_CHARS]


def gum(data: Path, split: str) -> list[GoldDocument]:
    """With each entity's Wikipedia title in place of its type, where it has one, after a "=" ."""
    with TemporaryDirectory() as folder, gzip.open(data / f"gold/gum/{split}.conllu.gz", "rt") as file:
        path = Path(folder, "titles.conllu")
        path.write_text(_TYPE_TO_TITLE.sub(r"\1-=\2", file.read()), encoding="utf-8")
        return list(read_corefud(path))


def resolved(texts: Iterable[tuple[str, str]], out: Path, fast: bool) -> Path:
    """Results that are already in `out` are used as they are."""
    if not out.exists():
        out.parent.mkdir(parents=True, exist_ok=True)
        records = out.with_suffix(".jsonl")
        records.write_text("".join(json.dumps({"id": id_, "text": text}) + "\n" for id_, text in texts))
        options = ["--workers", "1", *["--fast"] * fast]
        subprocess.run([COREFINE, "resolve", records, "-o", out, *options], check=True, stdout=sys.stderr)
    return out


def resolved_gum(documents: list[GoldDocument], out: Path, fast: bool) -> Path:
    return resolved(((document.doc_id, document.text) for document in documents), out, fast)
